/** Runs tasks one at a time, in the order in which they were added. */
export class Queue {
  /** The tasks that are running or waiting. */
  length = 0;
  /** Resolves when those added so far have ended, whether or not they failed. @type {Promise<unknown>} */
  finished = Promise.resolve();

  /** Settles as the task does. @param {() => unknown} task */
  add(task) {
    this.length++;
    const done = this.finished.then(task).finally(() => this.length--);
    this.finished = done.catch(() => {});
    return done;
  }
}

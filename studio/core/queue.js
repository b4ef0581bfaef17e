/** Ways to keep requests from overtaking each other. */

/** Runs tasks one at a time, in the order in which they were added. */
export class Queue {
  /** The tasks that are running or waiting. */
  length = 0;
  /** Resolves when those added so far have ended, whether or not they failed. @type {Promise<unknown>} */
  finished = Promise.resolve();

  /** Settles as the task does. @template T @param {() => T | Promise<T>} task @returns {Promise<T>} */
  add(task) {
    this.length++;
    const done = this.finished.then(task).finally(() => this.length--);
    this.finished = done.catch(() => {});
    return done;
  }
}

/** Makes a task that runs once at a time, and once more if it was asked for meanwhile. @param {() => Promise<void>} task */
export function latestOnly(task) {
  /** @type {Promise<void> | null} */
  let running = null;
  let wanted = false;
  const loop = async () => {
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = null;
    }
  };
  return () => {
    wanted = true;
    return (running ??= loop());
  };
}

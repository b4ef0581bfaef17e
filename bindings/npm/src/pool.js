/**
 * The workers that do the work. One is kept for the next call, and an abort ends its worker at once.
 * @typedef {import("./library.js").Answer} Answer
 * @typedef {import("./requests.js").Request} Request
 * @typedef {object} Thread a worker, as either kind of host has it
 * @property {(request: Request, transferred: ArrayBuffer[]) => void} post
 * @property {(isBusy: boolean) => void} setBusy only a busy one keeps Node.js running
 * @property {() => void} end
 * @typedef {(receive: (answer: Answer) => void) => Thread} ThreadStarter
 * @typedef {{thread: Thread, receive: (answer: Answer) => void, idleTimer?: ReturnType<typeof setTimeout>}} Worker
 */
import {WarpbeatError} from "./error.js";

/** Each holds tens of megabytes. More calls than this wait their turn. */
const MOST_WORKERS = 4;
/** WebAssembly gives memory back only when its worker ends. */
const IDLE_MILLISECONDS = 10_000;

export class Pool {
  /** @type {Set<Worker>} */
  #idle = new Set();
  #busyCount = 0;
  /** The calls that wait, in order. @type {Set<() => void>} */
  #waiting = new Set();
  #startThread;

  /** @param {ThreadStarter} startThread */
  constructor(startThread) {
    this.#startThread = startThread;
  }

  #takeWorker() {
    const [idle] = this.#idle;
    /** @type {Worker} */
    const worker = idle ?? {thread: this.#startThread((answer) => worker.receive(answer)), receive() {}};
    this.#idle.delete(worker);
    clearTimeout(worker.idleTimer);
    worker.thread.setBusy(true);
    this.#busyCount++;
    return worker;
  }

  /** @param {Worker} worker @param {boolean} canServeAgain */
  #giveBack(worker, canServeAgain) {
    const end = () => {
      this.#idle.delete(worker);
      worker.thread.end();
    };
    worker.receive = end; // only a failure comes unasked
    if (canServeAgain) {
      worker.thread.setBusy(false);
      worker.idleTimer = setTimeout(end, IDLE_MILLISECONDS);
      worker.idleTimer.unref?.();
      this.#idle.add(worker);
    } else {
      end();
    }
    this.#busyCount--;
    this.#startWaiting();
  }

  #startWaiting() {
    for (const start of this.#waiting) {
      if (this.#busyCount === MOST_WORKERS) return;
      this.#waiting.delete(start);
      start();
    }
  }

  /**
   * Gives the text that the library wrote.
   * @param {Request} request its samples are given away
   * @param {import("./requests.js").Options} options
   * @returns {Promise<string>}
   */
  run(request, {signal, onProgress}) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      /** @type {Worker | undefined} */
      let worker;

      /** @param {boolean} canServeAgain */
      const finish = (canServeAgain) => {
        signal?.removeEventListener("abort", abort);
        this.#waiting.delete(start);
        if (worker) this.#giveBack(worker, canServeAgain);
        worker = undefined;
      };
      /** @param {unknown} error */
      const fail = (error, canServeAgain = false) => {
        reject(error);
        finish(canServeAgain);
      };
      const abort = () => fail(signal?.reason);
      /** @param {Answer} answer */
      const receive = (answer) => {
        if ("text" in answer) {
          resolve(answer.text);
          finish(true);
        } else if ("code" in answer) {
          fail(new WarpbeatError(answer.code, answer.message), answer.code === "BAD_INPUT");
        } else {
          report(answer.share);
        }
      };
      /** @param {number} share */
      const report = (share) => {
        try {
          onProgress?.(share);
        } catch (error) {
          fail(error);
        }
      };
      const start = () => {
        try {
          worker = this.#takeWorker();
          worker.receive = receive;
          worker.thread.post(request, buffersOf(request));
        } catch (error) {
          fail(new WarpbeatError("FAILED", `Warpbeat's worker could not start: ${error}`));
        }
      };

      signal?.addEventListener("abort", abort);
      this.#waiting.add(start);
      this.#startWaiting();
    });
  }
}

/** @param {Request} request */
const buffersOf = ({input}) => (typeof input === "string" ? [] : input.channels.map(({buffer}) => buffer));

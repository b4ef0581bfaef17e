/** Warpbeat in Node.js. It has the same exports as index.js. */
import {Worker} from "node:worker_threads";
import {makeApi} from "./api.js";

export {WarpbeatError} from "./error.js";
export * from "./play.js";

export const {analyze, generate} = makeApi((receive) => {
  // The program's own flags, such as --input-type, may not suit a worker.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), {execArgv: []});
  worker.on("message", receive);
  worker.on("error", (error) => receive({code: "FAILED", message: `Warpbeat's worker failed: ${error.message}`}));
  return {
    post: (request, transferred) => worker.postMessage(request, transferred),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    end: () => void worker.terminate(),
  };
});

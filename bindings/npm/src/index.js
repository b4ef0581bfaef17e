/**
 * Warpbeat in a browser.
 * @typedef {import("./api.js").Analysis} Analysis
 * @typedef {import("./api.js").LevelFile} LevelFile
 * @typedef {import("./api.js").Options} Options
 * @typedef {import("./api.js").Track} Track
 * @typedef {import("./reader/warpbeat-level.js").Spawn} Spawn
 * @typedef {import("./reader/warpbeat-level.js").Cue} Cue
 */
import {makeApi} from "./api.js";

export {WarpbeatError} from "./error.js";
export * from "./play.js";

export const {analyze, generate} = makeApi((receive) => {
  // Bundlers find a worker only where it is written just so.
  const worker = new Worker(new URL("./browser-worker.js", import.meta.url), {type: "module"});
  worker.onmessage = (event) => receive(event.data);
  worker.onerror = (event) =>
    receive({
      code: "FAILED",
      message: `Warpbeat's worker failed: ${event.message ?? "its files did not load; see the package's README on bundlers"}`,
    });
  return {
    post: (request, transferred) => worker.postMessage(request, transferred),
    setBusy() {},
    end: () => worker.terminate(),
  };
});

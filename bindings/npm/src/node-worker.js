/** The worker of Node.js. */
import {readFileSync} from "node:fs";
import {parentPort} from "node:worker_threads";
import {serve} from "./library.js";

const readModule = async () => new Uint8Array(readFileSync(new URL("./wasm/warpbeat.wasm", import.meta.url)));
parentPort?.on(
  "message",
  serve(readModule, (message) => parentPort?.postMessage(message)),
);

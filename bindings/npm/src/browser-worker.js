/** The worker of a page. */
import {serve} from "./library.js";

async function fetchModule() {
  const response = await fetch(new URL("./wasm/warpbeat.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response.arrayBuffer();
}

const answer = serve(fetchModule, (message) => self.postMessage(message));
self.onmessage = (event) => answer(event.data);

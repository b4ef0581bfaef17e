/**
 * Requests to the public API. Addresses are relative, so a proxy may add a prefix.
 * @typedef {import("./types.js").Track} Track
 */
import {account, askForToken, becomeAccount, credentials, hasToken} from "./account.js";

const UNREACHABLE = "the server cannot be reached; check that it is running";
const POLL_MILLISECONDS = 300;
const RETRY_MILLISECONDS = 2000;

export const AUDIO_TYPES = "audio/*,video/*,.flac,.opus,.m4a,.aif,.aiff";
/** Under this a grid is worth a listen, though no one passage may be in doubt. */
export const DOUBTFUL_CONFIDENCE = 0.62;

export class ApiError extends Error {
  /** @param {number} status 0 if there was no answer @param {string} body */
  constructor(status, body) {
    let detail = status ? `the server answered ${status}` : UNREACHABLE;
    try {
      detail = JSON.parse(body).detail ?? detail;
    } catch {
      // A proxy's own error page says nothing more.
    }
    super(detail);
    this.status = status;
  }
}

/** @type {(error: unknown, status: number) => boolean} */
export const hasStatus = (error, status) => error instanceof ApiError && error.status === status;

/** Whether the server may have done what was asked all the same, or may if it is asked again. @param {unknown} error */
export const isOutage = (error) => error instanceof ApiError && (error.status === 0 || error.status >= 500);

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [content] a Blob goes as it is, and anything else as JSON
 * @param {Record<string, string>} [headers]
 */
export async function requestOnce(method, path, content, headers) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  const response = await fetch(path, {method, body, headers: {...credentials(), ...headers}}).catch(brokeOff);
  if (!response.ok) throw new ApiError(response.status, await response.text().catch(brokeOff));
  return response;
}

/** @returns {never} */
function brokeOff() {
  throw new ApiError(0, "");
}

/** The same, but it asks for a token if it needs one. @param {Parameters<typeof requestOnce>} parts @returns {Promise<Response>} */
export async function request(...parts) {
  try {
    return await requestOnce(...parts);
  } catch (error) {
    if (!hasStatus(error, 401)) throw error;
    await askForToken();
    return request(...parts);
  }
}

/** The same, for an answer in JSON. @param {Parameters<typeof request>} parts @returns {Promise<any>} */
export const call = async (...parts) => (await request(...parts)).json().catch(brokeOff);

/** Gets what may take the server long, and asks again while it is busy or a proxy gives up. @param {string} path @param {AbortSignal} signal */
export async function callPatiently(path, signal) {
  for (;;) {
    try {
      return await call("GET", path);
    } catch (error) {
      if (!hasStatus(error, 503) && !hasStatus(error, 504)) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      signal.throwIfAborted();
    }
  }
}

/** @param {string} path */
export const fetchBytes = async (path) => (await request("GET", path)).arrayBuffer().catch(brokeOff);

/** Learns who is signed in, asking for a token if the server needs one. */
export async function loadAccount() {
  if (account.isKnown) return;
  if (!hasToken() && (await call("GET", "healthz")).needs_token) await askForToken();
  else await becomeAccount(await call("GET", "v1/me"));
}

/** Every page of a list. @param {string} path @returns {Promise<any[]>} */
export async function listAll(path, search = "") {
  const items = [];
  for (let after = ""; after !== null;) {
    const page = await call("GET", `${path}?${new URLSearchParams({limit: "1000", after, search})}`);
    items.push(...page[path.slice(path.lastIndexOf("/") + 1)]);
    after = page.next;
  }
  return items;
}

/** @param {Blob} file @returns {Promise<string>} its id */
export const storeFile = async (file) => (await call("POST", "v1/files", file)).id;

/** Unlike fetch, this tells its progress. @param {File} file @param {(share: number) => void} progress @returns {Promise<Track>} */
export function uploadTrack(file, progress) {
  return new Promise((resolve, reject) => {
    const upload = new XMLHttpRequest();
    upload.open("POST", `v1/tracks?name=${encodeURIComponent(file.name)}`);
    for (const [name, value] of Object.entries(credentials())) upload.setRequestHeader(name, value);
    upload.upload.onprogress = (event) => progress(event.loaded / (event.total || 1));
    upload.onerror = () => reject(new Error("the upload broke off; check the file and that the server is running"));
    upload.onload = () => {
      if (upload.status === 401) resolve(askForToken().then(() => uploadTrack(file, progress)));
      else if (upload.status < 300) resolve(JSON.parse(upload.responseText));
      else reject(new ApiError(upload.status, upload.responseText));
    };
    upload.send(file);
  });
}

/** @param {string} id @param {AbortSignal} [signal] @returns {Promise<Track>} */
export async function readyTrack(id, signal) {
  for (;;) {
    signal?.throwIfAborted();
    const track = await call("GET", `v1/tracks/${id}`);
    if (track.status === "ready") return track;
    if (track.status === "failed") throw new Error(track.error);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

/** @param {string} path */
export const absolute = (path) => new URL(path, location.href).href;

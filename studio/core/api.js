/**
 * The public API, as schemas/openapi.json describes it. Addresses are relative, so a proxy may add a prefix.
 * @typedef {Record<string, any>} Recipe the server checks these, against schemas/recipe.schema.json
 * @typedef {{id: string, title: string, name: string, status: string, progress: number, error: string | null,
 *   summary: {duration: number, bpm: number, confidence: number, warnings: string[]} | null, created: string,
 *   levels: number}} Track
 * @typedef {{name: string, revision: number, published: number | null, track: string, updated: string}} StoredLevel
 * @typedef {{name: string, revision: number, track: string, seed: number, recipe: Recipe, fair: boolean,
 *   published: boolean, ever_published: boolean, author: string | null, note: string | null, created: string,
 *   notes?: string[]}} Revision
 * @typedef {{time: number, duration: number, frequency: number, strength: number}} Peak
 * @typedef {{time: number, duration: number, pitch: number, strength: number}} Note
 * @typedef {{from: number, to?: number, bpm?: number, offset?: number, meter?: number}} GridChange
 * @typedef {{start: number, end: number, about: string, confidence: number, rival?: GridChange}} Doubt
 * @typedef {{start: number, end: number, label: string, role?: string}} Passage
 * @typedef {{track: {duration: number}, peaks: Peak[], melody?: Note[], warnings: string[], sections: Passage[],
 *   phrases?: Passage[],
 *   tempo: {bpm: number, confidence: number, meter: number, offset: number, grid: string, doubts?: Doubt[]},
 *   balance: {name: string, low: number, high: number, excess: number, peaks: number}[]}} Analysis
 * @typedef {{time?: number, position?: string, message: string}} Finding
 * @typedef {{time: number, position: string, end: number, rate: number, strain: number,
 *   expected_hits: number}} Window
 * @typedef {{name: string, moments: number, expected_hits: number}} FormationRisk named after its rule, if it has no formation
 * @typedef {{fair: boolean, faults: Finding[], warnings: Finding[], spawns: number, threats: number, pickups: number,
 *   pickups_met: number, rate: number, density: Window[], hardest: Window | null,
 *   rests: {time: number, position: string, end: number}[], expected_hits: number,
 *   formations: FormationRisk[]}} Report `expected_hits` is how often a model of a player is hit
 * @typedef {{at?: number, x?: number, spawn?: string, path?: string | null, mirror?: boolean | null, from?: null,
 *   warning?: null}} SpawnChanges null removes a member
 * @typedef {{action: "delete", ids: string[]}
 *   | {action: "change", spawns: (SpawnChanges & {id: string})[]}
 *   | {action: "add", spawns: (SpawnChanges & {like?: string})[]}
 *   | {action: "forget"}
 *   | {action: "lock" | "reroll", from: number, to: number, seed?: number}
 *   | {action: "unlock" | "restore", name: string}
 *   | {action: "switch", recipe: string}} Edit
 * @typedef {{recipe: Recipe, notes: string[], placed: string[], breaks_script?: boolean}} EditAnswer
 */
import {askText} from "./dialogs.js";

const TOKEN_KEY = "warpbeat.token";
const UNREACHABLE = "the server cannot be reached; check that it is running";
const POLL_MILLISECONDS = 300;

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

/** @type {Promise<void> | null} */
let asking = null;

export const hasToken = () => localStorage.getItem(TOKEN_KEY) !== null;
export const forgetToken = () => localStorage.removeItem(TOKEN_KEY);

/** Requests that are refused together share one question. */
export function askForToken() {
  asking ??= askText({
    title: "This server needs a token",
    about: hasToken()
      ? "That token is unknown or revoked. Try another."
      : "Whoever runs it can make one with “warpbeat token create NAME”. It stays in this browser until you sign out.",
    label: "Token",
    button: "Sign in",
    input: {type: "password", pattern: "[ -~]+", title: "A token has only plain letters, digits and signs"},
  }).then((token) => {
    asking = null;
    if (!token) throw new Error("this server needs a token");
    localStorage.setItem(TOKEN_KEY, token);
  });
  return asking;
}

/** @returns {Record<string, string>} */
const credentials = () => (hasToken() ? {Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}`} : {});

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [content] a Blob goes as it is, and anything else as JSON
 * @param {Record<string, string>} [headers]
 * @returns {Promise<Response>}
 */
export async function request(method, path, content, headers) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  const response = await fetch(path, {method, body, headers: {...credentials(), ...headers}}).catch(() => {
    throw new ApiError(0, "");
  });
  if (response.ok) return response;
  if (response.status !== 401) throw new ApiError(response.status, await response.text());
  await askForToken();
  return request(method, path, content, headers);
}

/** The same, for an answer in JSON. @param {Parameters<typeof request>} parts @returns {Promise<any>} */
export const call = async (...parts) => (await request(...parts)).json();

/** @param {string} path */
export const fetchBytes = async (path) => (await request("GET", path)).arrayBuffer();

/** Every page of a list. @param {string} path @returns {Promise<any[]>} */
export async function listAll(path) {
  const items = [];
  for (let after = ""; after !== null;) {
    const page = await call("GET", `${path}?limit=1000&after=${encodeURIComponent(after)}`);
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

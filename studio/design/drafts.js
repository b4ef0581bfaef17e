/**
 * Unsaved work, kept in this browser. A draft belongs to one user, one subject and one tab. Its subject is "level/ID",
 * or "track/ID" for a level that has never been saved. A draft whose tab has closed goes to the next that opens its
 * subject.
 * @typedef {import("./design.js").Design} Design
 * @typedef {{request: string, name: string, design: Design}} Attempt a save whose answer never came
 * @typedef {object} Work
 * @property {string} name of the level, or else of the track, as it was last known
 * @property {number} base the revision that it grew from, or 0
 * @property {Design} design
 * @property {string | null} text the recipe as it was typed, which may not be JSON yet
 * @property {Attempt[]} attempts
 * @typedef {Work & {key: string, user: string, subject: string, updated: string, isSetAside?: boolean}} Draft
 */
import {account} from "../core/account.js";
import {listAll} from "../core/api.js";

const PREFIX = "warpbeat.draft.2.";
const RELEASE_1_PREFIX = "warpbeat.draft.1.";
/** In sessionStorage, before a user and a subject: the key of this tab's draft. */
const CLAIM_PREFIX = "warpbeat.claim.";
/** How long other tabs have to say which drafts are theirs. One that is late keeps its own copy all the same. */
const ROLL_CALL_MILLISECONDS = 150;

const tabs = new BroadcastChannel("warpbeat.drafts");
tabs.addEventListener("message", ({data}) => {
  if (data === "roll call") tabs.postMessage(keysIn(sessionStorage, CLAIM_PREFIX).map((key) => sessionStorage[key]));
});

/**
 * The drafts that the browser had no room for, by their keys. They outlast a move to another of the studio's pages.
 * @type {Map<string, string>}
 */
const unwritten = new Map();
window.addEventListener("beforeunload", (event) => unwritten.size && event.preventDefault());

/** @type {(storage: Storage, prefix: string) => string[]} */
const keysIn = (storage, prefix) => Object.keys(storage).filter((key) => key.startsWith(prefix));

/** crypto.randomUUID needs a secure page, which a server on a studio's own network may not be. */
export const randomName = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @param {string} key @returns {Draft} */
const readDraft = (key) => ({...JSON.parse(unwritten.get(key) ?? localStorage.getItem(key) ?? "{}"), key});

/** @param {Omit<Draft, "user" | "updated" | "key">} draft */
const textOf = (draft) => JSON.stringify({...draft, user: account.name, updated: new Date().toISOString()});

/** Throws if the browser has no room. Returns what it wrote. @param {Omit<Draft, "user" | "updated">} draft */
function writeDraft({key, ...draft}) {
  const text = textOf(draft);
  localStorage.setItem(key, text);
  return text;
}

/** The user's, newest first. @param {string} subjectStart */
export const listDrafts = (subjectStart = "") =>
  [...new Set([...keysIn(localStorage, PREFIX), ...unwritten.keys()])]
    .map(readDraft)
    .filter(({user, subject}) => user === account.name && subject.startsWith(subjectStart))
    .sort((a, b) => b.updated.localeCompare(a.updated));

/** @param {Draft} draft */
export function dropDraft({key}) {
  localStorage.removeItem(key);
  unwritten.delete(key);
}

/** Of the editor that opens it. @param {Draft} draft */
export function addressOf({subject, name, key}) {
  const page = subject.replace(/^level\//, () => `level/${name}/`);
  return `#/${page}?draft=${key}`;
}

/** The keys of the drafts that other open tabs have. */
async function claimedElsewhere() {
  /** @type {Set<string>} */
  const keys = new Set();
  /** @param {MessageEvent} event */
  const note = ({data}) => Array.isArray(data) && data.forEach((key) => keys.add(key));
  tabs.addEventListener("message", note);
  tabs.postMessage("roll call");
  await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_MILLISECONDS));
  tabs.removeEventListener("message", note);
  return keys;
}

/** This tab's draft of one subject. */
export class DraftSlot {
  key = PREFIX + randomName();
  /** What this tab last wrote or read there. @type {string | null} */
  #known = null;

  /** @param {string} subject */
  constructor(subject) {
    this.subject = subject;
  }

  get #claim() {
    return `${CLAIM_PREFIX}${account.name}/${this.subject}`;
  }

  /** Whether another tab has written over it or deleted it. */
  get isDisturbed() {
    return localStorage.getItem(this.key) !== this.#known;
  }

  /** Finds the work to go on with. If an open tab has it too, this one takes a copy. @param {string | null} wanted a key */
  async open(wanted) {
    if (!listDrafts(this.subject).length) return undefined;
    const claimed = await claimedElsewhere();
    const drafts = listDrafts(this.subject);
    const draft =
      drafts.find(({key}) => key === wanted) ??
      drafts.find(({key}) => unwritten.has(key)) ??
      drafts.find(({key}) => key === sessionStorage.getItem(this.#claim)) ??
      drafts.find(({key, isSetAside}) => !claimed.has(key) && !isSetAside);
    if (draft && (unwritten.has(draft.key) || !claimed.has(draft.key))) {
      this.key = draft.key;
      this.#known = localStorage.getItem(draft.key);
    }
    return draft;
  }

  /** False if the browser has no room for it. @param {Work} work */
  keep(work) {
    unwritten.delete(this.key);
    if (this.isDisturbed) {
      this.key = PREFIX + randomName();
      this.#known = null;
    }
    try {
      this.#known = writeDraft({...work, key: this.key, subject: this.subject});
      sessionStorage.setItem(this.#claim, this.key);
      return true;
    } catch {
      unwritten.set(this.key, textOf({...work, subject: this.subject}));
      return false;
    }
  }

  release() {
    unwritten.delete(this.key);
    if (!this.isDisturbed) localStorage.removeItem(this.key);
    this.#known = localStorage.getItem(this.key) === null ? null : this.#known;
    sessionStorage.removeItem(this.#claim);
  }

  /** Keeps a copy that waits until it is asked for. @param {Work} work */
  setAside(work) {
    try {
      writeDraft({...work, attempts: [], key: PREFIX + randomName(), subject: this.subject, isSetAside: true});
    } catch {
      throw new Error("the browser has no room to set your changes aside; save them first");
    }
  }
}

/** Release 1 knew a level by its name alone. One on another track is a namesake. @param {string} oldKey @param {Design} design */
async function subjectOfRelease1(oldKey, {track}) {
  const [kind, name] = oldKey.slice(RELEASE_1_PREFIX.length).split("/");
  const levels = kind === "level" ? await listAll("v1/levels", name) : [];
  const level = levels.find((each) => each.name === name && each.track === track);
  return {subject: level ? `level/${level.id}` : `track/${track}`, name: kind === "level" ? name : "New level"};
}

/** Drafts with no owner go to whoever is here first: those of release 1, and those from before the server had tokens. */
export async function adoptOlderDrafts() {
  for (const storage of [localStorage, sessionStorage])
    for (const oldKey of keysIn(storage, RELEASE_1_PREFIX)) {
      const oldText = storage[oldKey];
      const {base, design, brokenText: text} = JSON.parse(oldText);
      const {subject, name} = await subjectOfRelease1(oldKey, design);
      const key = PREFIX + randomName();
      writeDraft({key, subject, name, base: subject.startsWith("level/") ? base : 0, design, text, attempts: []});
      for (const each of [localStorage, sessionStorage]) if (each[oldKey] === oldText) each.removeItem(oldKey);
    }
  for (const draft of account.name ? keysIn(localStorage, PREFIX).map(readDraft) : [])
    if (!draft.user) writeDraft(draft);
}

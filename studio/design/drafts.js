/**
 * Unsaved work, kept in this browser under "level/NAME" or "track/ID". Each tab has a copy of its own for reloads,
 * and shares one that outlives it.
 * @typedef {{track: string, seed: number, recipe: import("../core/api.js").Recipe, script: string}} Design
 * @typedef {{base: number, design: Design, brokenText: string | null}} Draft `base` is the revision that it grew from
 */

const PREFIX = "warpbeat.draft.1.";

/** @param {string} key */
export const hasDraft = (key) => localStorage.getItem(PREFIX + key) !== null;
/** @param {string} key @returns {Draft | null} */
export const readDraft = (key) =>
  JSON.parse(sessionStorage.getItem(PREFIX + key) ?? localStorage.getItem(PREFIX + key) ?? "null");

/** Drops this tab's, and leaves another's alone. @param {string} key */
export function releaseDraft(key) {
  if (localStorage.getItem(PREFIX + key) === sessionStorage.getItem(PREFIX + key))
    localStorage.removeItem(PREFIX + key);
  sessionStorage.removeItem(PREFIX + key);
}

/** @param {string} key */
export function dropDraft(key) {
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(PREFIX + key);
}

/** False if the browser has no room for it. @param {string} key @param {Draft} draft */
export function keepDraft(key, draft) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(PREFIX + key, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} from @param {string} to */
export function moveDraft(from, to) {
  const draft = readDraft(from);
  if (draft && keepDraft(to, draft)) dropDraft(from);
}

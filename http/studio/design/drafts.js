/**
 * Unsaved work, kept in this browser under "level/NAME" or "track/ID".
 * @typedef {{track: string, seed: number, recipe: import("../core/api.js").Recipe, script: string}} Design
 * @typedef {{base: number, design: Design, brokenText: string | null}} Draft `base` is the revision that it grew from
 */

const PREFIX = "warpbeat.draft.1.";

/** @param {string} key */
export const hasDraft = (key) => localStorage.getItem(PREFIX + key) !== null;
/** @param {string} key */
export const dropDraft = (key) => localStorage.removeItem(PREFIX + key);
/** @param {string} key @returns {Draft | null} */
export const readDraft = (key) => JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");

/** False if the browser has no room for it. @param {string} key @param {Draft} draft */
export function keepDraft(key, draft) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(draft));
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

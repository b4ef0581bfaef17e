/**
 * The way back and forward through a level's changes, which this tab keeps over a reload. A recipe with locks is
 * large, so each step holds only the stretch of text in which its state differs from its neighbour's.
 * @typedef {{design: import("./design.js").Design, text: string | null}} State
 * @typedef {{from: number, to: number, choices: import("../core/types.js").Choices}} Merge of the changes between two revisions
 * @typedef {{start: number, length: number, text: string}} Splice
 * @typedef {{splice: Splice, merges: Merge[]}} Step `merges` have been made since, and its state still lacks them
 */
import {account} from "../core/account.js";

const PREFIX = "warpbeat.undo.1.";
const MOST_STEPS = 200;

/** What turns one text into another. @param {string} from @param {string} to @returns {Splice} */
function spliceBetween(from, to) {
  const shorter = Math.min(from.length, to.length);
  let start = 0;
  while (start < shorter && from[start] === to[start]) start++;
  let end = 0;
  while (end < shorter - start && from[from.length - 1 - end] === to[to.length - 1 - end]) end++;
  return {start, length: from.length - start - end, text: to.slice(start, to.length - end)};
}

/** @type {(from: string, splice: Splice) => string} */
const spliced = (from, {start, length, text}) => from.slice(0, start) + text + from.slice(start + length);

/** @type {(state: State) => string} */
const textOf = ({design: {track, seed, recipe, script}, text}) =>
  JSON.stringify({design: {track, seed, recipe, script}, text});

/** @param {string} subject */
const keyOf = (subject) => `${PREFIX}${account.name}/${subject}`;

/**
 * What this tab last had of a subject. `savedAs` is the revision that its state was, or 0 if that was unsaved.
 * @param {string} subject @returns {{present: string, savedAs: number, back: Step[], forward: Step[]} | null}
 */
export const readUndoRecord = (subject) => JSON.parse(sessionStorage.getItem(keyOf(subject)) ?? "null");

/** @param {string} subject */
export const dropUndoRecord = (subject) => sessionStorage.removeItem(keyOf(subject));

export class UndoHistory {
  /** The nearest is last in each. @type {Step[]} */
  #back = [];
  /** @type {Step[]} */
  #forward = [];
  #present;

  /** A record is taken up only if it leads to this very state. @param {State} state @param {ReturnType<typeof readUndoRecord>} record */
  constructor(state, record) {
    this.#present = textOf(state);
    if (record?.present !== this.#present) return;
    this.#back = record.back;
    this.#forward = record.forward;
  }

  /** @param {-1 | 1} direction */
  #steps(direction) {
    return direction < 0 ? this.#back : this.#forward;
  }

  /** @param {-1 | 1} direction back to undo, and forward to redo */
  canStep(direction) {
    return this.#steps(direction).length > 0;
  }

  /** Goes on to a new state. @param {State} state */
  push(state) {
    const next = textOf(state);
    this.#back = [...this.#back.slice(1 - MOST_STEPS), {splice: spliceBetween(next, this.#present), merges: []}];
    this.#forward = [];
    this.#present = next;
  }

  /** Changes the present state, with no step of its own. @param {State} state @param {Merge} [merge] if that is why */
  replace(state, merge) {
    const next = textOf(state);
    for (const step of [this.#back.at(-1), this.#forward.at(-1)])
      if (step) step.splice = spliceBetween(next, spliced(this.#present, step.splice));
    if (merge) for (const step of [...this.#back, ...this.#forward]) step.merges.push(merge);
    this.#present = next;
  }

  /** The revisions that they were of have been deleted. */
  forgetMerges() {
    for (const step of [...this.#back, ...this.#forward]) step.merges = [];
  }

  /** @param {-1 | 1} direction @returns {{state: State, merges: Merge[]} | undefined} */
  peek(direction) {
    const step = this.#steps(direction).at(-1);
    return step && {state: JSON.parse(spliced(this.#present, step.splice)), merges: step.merges};
  }

  /** @param {-1 | 1} direction @param {State} state what `peek` gave, with its merges made */
  step(direction, state) {
    const {splice} = /** @type {Step} */ (this.#steps(direction).pop());
    const next = spliced(this.#present, splice);
    this.#steps(direction < 0 ? 1 : -1).push({splice: spliceBetween(next, this.#present), merges: []});
    this.#present = next;
    this.replace(state);
  }

  /** If the tab has no room, other levels' records go, and then the oldest steps. @param {string} subject @param {number} savedAs */
  keep(subject, savedAs) {
    for (let steps = MOST_STEPS; steps >= 1; steps = Math.floor(steps / 2)) {
      const record = {
        present: this.#present,
        savedAs,
        back: this.#back.slice(-steps),
        forward: this.#forward.slice(-steps),
      };
      try {
        return sessionStorage.setItem(keyOf(subject), JSON.stringify(record));
      } catch {
        for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
      }
    }
  }
}

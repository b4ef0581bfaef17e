/**
 * A level that is being edited: its design, the revision that it grew from, and the way back.
 *
 * Whatever needs the server in order to change the design waits its turn in one queue, and a form's change waits
 * behind those. So each change is made to the result of the one before, and none is lost or made twice.
 * @typedef {import("./design.js").Design} Design
 * @typedef {import("./undo.js").State} State
 * @typedef {import("../core/types.js").StoredLevel} StoredLevel
 */
import {withdraw} from "../core/dialogs.js";
import {Queue} from "../core/queue.js";
import {sameDesign, sameRecipe} from "./design.js";
import {DraftSlot} from "./drafts.js";
import {Previews} from "./previews.js";
import {syntaxError} from "./syntax.js";
import {dropUndoRecord} from "./undo.js";

const GESTURE_MILLISECONDS = 1000;
export const TEXT_IS_BROKEN = "The recipe's text has a mistake. Mend it or revert it under Text first.";
export const TEXT_STOPS_SAVING = `Nothing was saved. ${TEXT_IS_BROKEN}`;
export const SAVE_IS_UNSURE = "The server did not say that it has saved. Your work is safe here; try again.";

export class Session extends EventTarget {
  difficulty = "normal";
  /**
   * The ids of the selected spawns. Selecting makes a new set, and an edit renames the ids within the set that it was
   * asked of. So edits that wait their turn follow their own spawns, whatever is selected meanwhile.
   * @type {Set<string>}
   */
  selection = new Set();
  /** False if the browser had no room for the unsaved work. */
  kept = true;
  /** What is being done with the store, such as "Saving". Only one such thing is done at a time. */
  task = "";
  /** The mistake in the recipe's text, if it has one. @type {ReturnType<typeof syntaxError>} */
  textError = null;
  #gesture = {name: "", time: 0};
  #queue = new Queue();

  /**
   * @param {{stored: StoredLevel | null, saved: Design | null, slot: DraftSlot, work: import("./drafts.js").Work,
   *   undo: import("./undo.js").UndoHistory}} opened
   * @param {AbortSignal} signal
   */
  constructor({stored, saved, slot, work, undo}, signal) {
    super();
    /** The level as the server last told of it; null if it has never been saved, or has been deleted. */
    this.stored = stored;
    /** What the design is when nothing is unsaved. Null if the level has been deleted. */
    this.saved = saved;
    /** The revision that `saved` is. The design has every colleague's change up to it. */
    this.base = work.base;
    this.name = work.name;
    this.design = work.design;
    /** The recipe as it was typed. It stays for as long as it says what the recipe does, or has a mistake. */
    this.text = work.text;
    this.textError = work.text === null ? null : syntaxError(work.text);
    this.attempts = work.attempts;
    this.slot = slot;
    this.undo = undo;
    this.signal = signal;
    this.previews = new Previews(this, signal);
    window.addEventListener("storage", () => this.slot.isDisturbed && this.keep(), {signal});
    window.addEventListener("beforeunload", (event) => this.isEditing && event.preventDefault(), {signal});
  }

  get preview() {
    return this.previews.preview;
  }

  get problem() {
    return this.previews.problem;
  }

  get unsaved() {
    return this.textError !== null || !sameDesign(this.design, this.saved);
  }

  /** Whether someone has saved a revision that the design lacks. */
  get isBehind() {
    return this.stored !== null && this.stored.revision > this.base;
  }

  get isEditing() {
    return this.#queue.length > 0;
  }

  get busy() {
    return this.previews.isComposing || this.isEditing;
  }

  /** @returns {import("./drafts.js").Work} */
  get work() {
    const {name, base, design, text, attempts} = this;
    return {name, base, design, text, attempts};
  }

  notify() {
    this.dispatchEvent(new Event("change"));
  }

  /** Writes down whatever a reload would lose. */
  keep() {
    const hasWork = this.unsaved || this.attempts.length > 0;
    if (!hasWork) this.slot.release();
    this.kept = !hasWork || this.slot.keep(this.work);
    this.undo.keep(this.slot.subject, this.unsaved ? 0 : this.base);
    this.notify();
  }

  /** The design `saved` has become this revision of the level. @param {StoredLevel} level @param {number} revision @param {Design} saved */
  rebase(level, revision, saved) {
    if (this.slot.subject !== `level/${level.id}`) {
      this.slot.release();
      dropUndoRecord(this.slot.subject);
      this.slot = new DraftSlot(`level/${level.id}`);
    }
    Object.assign(this, {stored: level, name: level.name, base: revision, saved, attempts: []});
    withdraw(SAVE_IS_UNSURE);
    this.keep();
  }

  /** Runs it when those before it are done and drawn. @template T @param {() => T | Promise<T>} task */
  enqueue(task) {
    const done = this.#queue.add(async () => {
      await this.previews.done;
      return task();
    });
    this.notify();
    return done.finally(() => this.notify());
  }

  /** Runs it at once, or after the edits that are on their way. @param {() => unknown} task */
  afterEdits(task) {
    return this.isEditing ? this.enqueue(task) : task();
  }

  /** Resolves when nothing is being edited or generated. */
  async settled() {
    while (this.busy) await Promise.all([this.#queue.finished, this.previews.done]);
  }

  /**
   * @param {(design: Design) => void} alter changes a copy
   * @param {string} gesture changes that follow quickly under one name are undone together
   */
  change(alter, gesture = "") {
    return this.afterEdits(() => this.record(this.stateAfter(alter), {gesture}));
  }

  /** Text that is being mended will replace the recipe, and would take a change to it along. @param {(design: Design) => void} alter @returns {State} */
  stateAfter(alter) {
    const design = structuredClone(this.design);
    alter(design);
    if (sameRecipe(design, this.design)) return {design, text: this.text};
    if (this.textError) throw new Error(TEXT_IS_BROKEN);
    return {design, text: null};
  }

  /** Goes on to a state, as a step that can be undone. @param {State} state @param {{gesture?: string, outcome?: import("./previews.js").Outcome}} options */
  record(state, {gesture = "", outcome} = {}) {
    if (sameDesign(state.design, this.design) && state.text === this.text) return this.notify();
    const time = performance.now();
    const goesOn = gesture && gesture === this.#gesture.name && time - this.#gesture.time < GESTURE_MILLISECONDS;
    if (goesOn) this.undo.replace(state);
    else this.undo.push(state);
    this.adopt(state, outcome);
    this.#gesture = {name: gesture, time};
  }

  /** The undo history must be there already. @param {State} state @param {import("./previews.js").Outcome} [outcome] */
  adopt({design, text}, outcome) {
    const isAnother = !sameDesign(design, this.design);
    this.design = design;
    this.text = text;
    this.textError = text === null ? null : syntaxError(text);
    if (!this.textError) [TEXT_IS_BROKEN, TEXT_STOPS_SAVING].forEach(withdraw);
    this.#gesture.name = "";
    if (isAnother) this.previews.refresh(outcome);
    this.keep();
  }

  /** @param {string} text */
  typeRecipe(text) {
    const design = {...this.design};
    if (!syntaxError(text)) {
      design.recipe = JSON.parse(text);
      if (Number.isInteger(design.recipe.seed) && design.recipe.seed >= 0) design.seed = design.recipe.seed;
    }
    this.record({design, text}, {gesture: "recipe"});
  }

  /** Back to what is saved, as a change that can be undone. */
  discard() {
    return this.afterEdits(() => this.saved && this.record({design: this.saved, text: null}));
  }

  /** @param {string} difficulty */
  setDifficulty(difficulty) {
    this.select([]);
    return this.afterEdits(() => {
      this.difficulty = difficulty;
      this.previews.refresh();
    });
  }

  /** @param {string[]} ids */
  select(ids) {
    this.selection = new Set(ids);
    this.notify();
  }

  get selected() {
    return this.spawnsIn(this.selection);
  }

  /** @param {Set<string>} ids */
  spawnsIn(ids) {
    if (!ids.size || !this.preview) return [];
    return this.preview.level.spawns.filter(({id}) => ids.has(id));
  }
}

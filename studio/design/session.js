/**
 * A level that is being edited: its design, the way back, and what the server last made of it.
 * @typedef {import("./drafts.js").Design} Design
 * @typedef {import("../core/api.js").Revision} Revision
 * @typedef {import("../core/api.js").Edit} Edit
 * @typedef {import("../core/api.js").EditAnswer} EditAnswer
 * @typedef {{level: Level, report: import("../core/api.js").Report, flat: import("../core/api.js").Recipe,
 *   analysis: import("../core/api.js").Analysis, track: string}} Preview `flat` has what the recipe extends merged in
 */
import {call, hasStatus, latestOnly, request} from "../core/api.js";
import {reasonOf, showNotes, toast} from "../core/dialogs.js";
import {Queue} from "../core/queue.js";
import {Level} from "../reader/warpbeat-level.js";
import {releaseDraft, keepDraft, readDraft} from "./drafts.js";

export const DIFFICULTIES = ["easy", "normal", "hard", "expert"];
const MOST_UNDOS = 200;
const UNUSABLE = 422;
const GESTURE_MILLISECONDS = 1000;
const SPAWN_ACTIONS = ["add", "change", "delete"];
const TEXT_IS_BROKEN = "The recipe's text is not JSON yet. Mend it or revert it under Text first.";
const OVERTAKEN = "The design changed before your edit was made, so the edit was left out. Make it again.";
const SCRIPT_SET_ASIDE = "The script is commented out. It is still under Text, and Undo brings it back.";

/** @param {Revision} revision @returns {Promise<Design>} */
export async function designOf({track, seed, recipe: stored}) {
  const {script, ...recipe} = stored;
  delete recipe.seed;
  return {track, seed, recipe, script: script ? await (await request("GET", `v1/files/${script}`)).text() : ""};
}

/** @param {string} track @returns {Design} */
export const freshDesign = (track) => ({track, seed: 1, recipe: {extends: "hyperspace@2"}, script: ""});

/** What the server needs to generate it without saving. @param {Design} design */
export const requestFor = ({track, seed, recipe, script}) => ({
  track,
  seed,
  recipe,
  script_text: script.trim() ? script : undefined,
});

/** @param {Level} level @param {import("../core/api.js").Recipe[]} placed as a recipe has them */
function withPlaced({file}, placed) {
  const cause = {rule: "", source: "hand", strength: 1};
  const sketched = placed
    .filter(({id, at, spawn}) => id && Number.isFinite(at) && Object.hasOwn(file.prototypes, spawn))
    .map(({id, at, x = 0.5, spawn}) => ({
      id,
      time: at,
      appear: at - 1.5,
      leave: at + 0.3,
      x,
      prototype: spawn,
      placed: true,
      cause,
    }));
  return new Level({...file, spawns: [...file.spawns, ...sketched].sort((a, b) => a.appear - b.appear)});
}

/** @param {string} script in Lua */
const commentedOut = (script) => script.replace(/^(?=.)/gm, "-- ");

/** Parts of a design that a switch sets aside need more time to read than a notice gives. @param {Edit} edit @param {EditAnswer} answer */
function tellNotes({action}, answer) {
  const notes = answer.breaks_script ? [...answer.notes, SCRIPT_SET_ASIDE] : answer.notes;
  if (!notes.length) return;
  if (action === "switch") showNotes("The level now uses the new recipe", notes);
  else toast(notes.join(" "));
}

export class Session extends EventTarget {
  /** The level on the server; null until it is first saved. @type {import("../core/api.js").StoredLevel | null} */
  stored;
  /** @type {Revision[]} */
  history = [];
  difficulty = "normal";
  /** The last good one. @type {Preview | null} */
  preview = null;
  /** Why the design as it stands makes no level. */
  error = "";
  /**
   * The ids of the selected spawns. Selecting makes a new set, and an edit renames the ids within the set that it was
   * asked of. So edits that wait their turn follow their own spawns, whatever is selected meanwhile.
   * @type {Set<string>}
   */
  selection = new Set();
  /** @type {Design[]} */
  undos = [];
  /** @type {Design[]} */
  redos = [];
  /** False if the browser had no room for the unsaved work. */
  kept = true;
  #gesture = {name: "", time: 0};
  #heardAs = "";
  #generating = false;
  /** Resolves when the preview is that of the design as it stands. */
  #previewed = Promise.resolve();
  /** Edits, and whatever must wait for them. */
  #queue = new Queue();
  /** Counts the changes that did not go through the queue. */
  #directChanges = 0;

  /** @param {import("../core/api.js").StoredLevel | null} stored @param {Design} saved */
  constructor(stored, saved) {
    super();
    this.stored = stored;
    this.saved = saved;
    /** The revision that `saved` is. */
    this.savedBase = stored?.revision ?? 0;
    const draft = readDraft(this.key);
    this.design = draft?.design ?? saved;
    /** The revision that the design grew from, which a save expects to be the newest still. */
    this.base = draft?.base ?? this.savedBase;
    /** Recipe text that does not parse yet. */
    this.brokenText = draft?.brokenText ?? null;
    if (draft) this.keep();
  }

  get key() {
    return this.stored ? `level/${this.stored.name}` : `track/${this.saved.track}`;
  }

  get unsaved() {
    return this.brokenText !== null || JSON.stringify(this.design) !== JSON.stringify(this.saved);
  }

  get busy() {
    return this.#generating || this.#queue.length > 0;
  }

  notify() {
    this.dispatchEvent(new Event("change"));
  }

  keep() {
    const {base, design, brokenText, unsaved} = this;
    this.kept = !unsaved || keepDraft(this.key, {base, design, brokenText});
    if (!unsaved) {
      releaseDraft(this.key);
      this.base = this.savedBase;
    }
    this.notify();
  }

  /**
   * Changes the design at once. Edits that are still waiting were meant for the old one, and are left out.
   * @param {(design: Design) => void} alter changes a copy
   * @param {string} gesture changes that follow quickly under one name are undone together
   */
  change(alter, gesture = "") {
    const design = structuredClone(this.design);
    alter(design);
    this.#record(design, gesture);
    if (this.design === design) this.#directChanges++;
  }

  /**
   * Has the server make an edit, as one step that can be undone. Resolves when the preview shows it.
   * @param {(selected: import("../reader/warpbeat-level.js").Spawn[]) => Edit | undefined} describe is called when the
   *   preview shows every earlier edit, with the spawns that are selected now as they are then
   */
  edit(describe) {
    const {selection} = this;
    const changesBefore = this.#directChanges;
    const checkStillWanted = () => {
      if (this.brokenText !== null) throw new Error(TEXT_IS_BROKEN);
      if (this.#directChanges !== changesBefore) throw new Error(OVERTAKEN);
    };
    return this.#enqueue(async () => {
      await this.#previewed;
      checkStillWanted();
      const edit = describe(this.#spawnsIn(selection));
      if (!edit) return;
      /** @type {EditAnswer} */
      const answer = await call("POST", "v1/edit", {...requestFor(this.design), difficulty: this.difficulty, edit});
      checkStillWanted();
      const script = answer.breaks_script ? commentedOut(this.design.script) : this.design.script;
      this.#record({...this.design, recipe: answer.recipe, script}, "");
      tellNotes(edit, answer);
      await this.#previewed;
      if (!SPAWN_ACTIONS.includes(edit.action)) return;
      selection.clear();
      for (const id of answer.placed) selection.add(id);
    });
  }

  /** @param {() => unknown} task */
  #enqueue(task) {
    const done = this.#queue.add(task);
    this.notify();
    return done.finally(() => this.notify());
  }

  /** Runs it at once, or after the edits that are on their way. @param {() => void} task */
  #afterEdits(task) {
    if (this.#queue.length) this.#enqueue(task);
    else task();
  }

  /** Makes it the design, and keeps the way back. @param {Design} design @param {string} gesture */
  #record(design, gesture) {
    const time = performance.now();
    if (JSON.stringify(design) === JSON.stringify(this.design) || this.#clashesWithText(design)) return this.keep();
    if (!gesture || gesture !== this.#gesture.name || time - this.#gesture.time > GESTURE_MILLISECONDS)
      this.undos = [...this.undos.slice(-MOST_UNDOS), this.design];
    this.redos = [];
    this.#adopt(design);
    this.#gesture = {name: gesture, time};
  }

  /** @param {-1 | 1} direction back to undo, and forward to redo */
  step(direction) {
    this.#afterEdits(() => {
      const [from, to] = direction < 0 ? [this.undos, this.redos] : [this.redos, this.undos];
      const design = from.at(-1);
      if (!design || this.#clashesWithText(design)) return;
      from.pop();
      to.push(this.design);
      this.#adopt(design);
    });
  }

  /** Back to what is saved, as a change that can be undone. */
  discard() {
    this.brokenText = null;
    this.change((design) => Object.assign(design, this.saved));
  }

  /** Text that is being mended will replace the recipe, and would take this change with it. @param {Design} design */
  #clashesWithText({recipe}) {
    const clashes = this.brokenText !== null && JSON.stringify(recipe) !== JSON.stringify(this.design.recipe);
    if (clashes) toast(TEXT_IS_BROKEN, "error");
    return clashes;
  }

  /** @param {Design} design */
  #adopt(design) {
    this.design = design;
    this.#gesture.name = "";
    this.regenerate();
    this.keep();
  }

  /** @param {string} difficulty */
  setDifficulty(difficulty) {
    this.select([]);
    this.#afterEdits(() => {
      this.difficulty = difficulty;
      this.regenerate();
    });
  }

  /** @param {string[]} ids */
  select(ids) {
    this.selection = new Set(ids);
    this.notify();
  }

  get selected() {
    return this.#spawnsIn(this.selection);
  }

  /** @param {Set<string>} ids */
  #spawnsIn(ids) {
    if (!ids.size || !this.preview) return [];
    return this.preview.level.spawns.filter(({id}) => ids.has(id));
  }

  /** Resolves when the preview, or the error, is that of the design as it stands. */
  regenerate() {
    this.#previewed = this.#refreshPreview();
    return this.#previewed;
  }

  #refreshPreview = latestOnly(async () => {
    this.#generating = true;
    this.notify();
    try {
      await this.#generate(this.design);
      this.error = "";
    } catch (error) {
      if (hasStatus(error, UNUSABLE)) await this.#sketch(this.design);
      this.error = reasonOf(error);
    }
    this.#generating = false;
    this.notify();
  });

  /** Resolves when nothing is being edited or generated. */
  async settled() {
    while (this.busy) await Promise.all([this.#queue.finished, this.#previewed]);
  }

  /** The analysis is large, so it is asked for only when something has changed how the track is heard. @param {Design} design */
  async #generate(design) {
    const {tempo, eq, peaks_per_second, midi, extends: base} = design.recipe;
    const heardAs = JSON.stringify([design.track, tempo, eq, peaks_per_second, midi, base]);
    const body = {...requestFor(design), difficulty: this.difficulty, analysis: heardAs !== this.#heardAs};
    const {level, report, recipe: flat, analysis = this.preview?.analysis} = await call("POST", "v1/preview", body);
    this.preview = {level: new Level(level), report, flat, analysis, track: design.track};
    this.#heardAs = heardAs;
  }

  /**
   * What to show for a design that makes no level. Placed spawns that leave no way through must still be there to
   * move, so they are laid over the level that it makes without them.
   * @param {Design} design
   */
  async #sketch(design) {
    const [without, {difficulty}] = [structuredClone(design), this];
    try {
      const layer = without.recipe.difficulties[difficulty];
      const placed = layer.spawns.splice(0);
      await this.#generate(without);
      if (this.preview) this.preview.level = withPlaced(this.preview.level, placed);
    } catch {
      if (this.preview?.level.file.difficulty !== difficulty)
        await this.#generate(freshDesign(design.track)).catch(() => {});
    }
  }

  async start() {
    await this.regenerate();
    if (!this.preview) throw new Error(this.error);
  }
}

/**
 * A level that is being edited: its design, the way back, and what the server last made of it.
 * @typedef {import("./drafts.js").Design} Design
 * @typedef {import("../core/api.js").Revision} Revision
 * @typedef {{level: Level, report: import("../core/api.js").Report, flat: import("../core/api.js").Recipe,
 *   analysis: import("../core/api.js").Analysis, track: string}} Preview `flat` has what the recipe extends merged in
 */
import {call, latestOnly, request} from "../core/api.js";
import {reasonOf} from "../core/dialogs.js";
import {Level} from "../reader/warpbeat-level.js";
import {dropDraft, keepDraft, readDraft} from "./drafts.js";

export const DIFFICULTIES = ["easy", "normal", "hard", "expert"];
const MOST_UNDOS = 200;
const GESTURE_MILLISECONDS = 1000;

/** @param {Revision} revision @returns {Promise<Design>} */
export async function designOf({track, seed, recipe: stored}) {
  const {script, ...recipe} = stored;
  delete recipe.seed;
  return {track, seed, recipe, script: script ? await (await request("GET", `v1/files/${script}`)).text() : ""};
}

/** @param {string} track @returns {Design} */
export const freshDesign = (track) => ({track, seed: 1, recipe: {extends: "hyperspace@1"}, script: ""});

/** What the server needs to generate it without saving. @param {Design} design */
export const briefOf = ({track, seed, recipe, script}) => ({
  track,
  seed,
  recipe,
  script_text: script.trim() ? script : undefined,
});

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
  busy = false;
  /** The ids of the selected spawns. @type {Set<string>} */
  selection = new Set();
  /** @type {Design[]} */
  undos = [];
  /** @type {Design[]} */
  redos = [];
  /** False if the browser had no room for the unsaved work. */
  kept = true;
  #gesture = {name: "", time: 0};
  #heardAs = "";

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
    if (draft) this.undos.push(saved);
  }

  get key() {
    return this.stored ? `level/${this.stored.name}` : `track/${this.saved.track}`;
  }

  get unsaved() {
    return this.brokenText !== null || JSON.stringify(this.design) !== JSON.stringify(this.saved);
  }

  notify() {
    this.dispatchEvent(new Event("change"));
  }

  keep() {
    const {base, design, brokenText} = this;
    this.kept = !this.unsaved || keepDraft(this.key, {base, design, brokenText});
    if (!this.unsaved) {
      dropDraft(this.key);
      this.base = this.savedBase;
    }
    this.notify();
  }

  /**
   * @param {(design: Design) => void} edit changes a copy
   * @param {string} gesture changes that follow quickly under one name are undone together
   */
  change(edit, gesture = "") {
    const [design, time] = [structuredClone(this.design), performance.now()];
    edit(design);
    if (JSON.stringify(design) === JSON.stringify(this.design)) return this.keep();
    if (!gesture || gesture !== this.#gesture.name || time - this.#gesture.time > GESTURE_MILLISECONDS)
      this.undos = [...this.undos.slice(-MOST_UNDOS), this.design];
    this.redos = [];
    this.#adopt(design);
    this.#gesture = {name: gesture, time};
  }

  /** @param {-1 | 1} direction back to undo, and forward to redo */
  step(direction) {
    const [from, to] = direction < 0 ? [this.undos, this.redos] : [this.redos, this.undos];
    const design = from.pop();
    if (!design) return;
    to.push(this.design);
    this.#adopt(design);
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
    this.difficulty = difficulty;
    this.selection.clear();
    this.regenerate();
  }

  /** @param {string[]} ids */
  select(ids) {
    this.selection = new Set(ids);
    this.notify();
  }

  get selected() {
    return this.selection.size ? (this.preview?.level.spawns.filter(({id}) => this.selection.has(id)) ?? []) : [];
  }

  /** Resolves when the preview, or the error, is that of the design as it stands. */
  regenerate = latestOnly(async () => {
    this.busy = true;
    this.notify();
    try {
      await this.#generate(this.design);
      this.error = "";
    } catch (error) {
      this.error = reasonOf(error);
    }
    this.busy = false;
    this.notify();
  });

  /** Resolves when nothing is being generated. */
  async settled() {
    while (this.busy) await new Promise((resolve) => this.addEventListener("change", resolve, {once: true}));
  }

  /** The analysis is large, so it is asked for only when something has changed how the track is heard. @param {Design} design */
  async #generate(design) {
    const {tempo, eq, peaks_per_second, midi, extends: base} = design.recipe;
    const heardAs = JSON.stringify([design.track, tempo, eq, peaks_per_second, midi, base]);
    const body = {...briefOf(design), difficulty: this.difficulty, analysis: heardAs !== this.#heardAs};
    const {level, report, recipe: flat, analysis = this.preview?.analysis} = await call("POST", "v1/preview", body);
    this.preview = {level: new Level(level), report, flat, analysis, track: design.track};
    this.#heardAs = heardAs;
  }

  /** A design that was left broken opens over the plain level, with its error. */
  async start() {
    await this.regenerate();
    if (!this.preview) await this.#generate(freshDesign(this.design.track));
  }
}

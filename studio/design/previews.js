/**
 * What the server makes of a design: its level at one difficulty, and what is wrong with it at any.
 * @typedef {import("./design.js").Design} Design
 * @typedef {import("../core/types.js").Recipe} Recipe
 * @typedef {import("../core/types.js").Check} Check
 * @typedef {object} Preview
 * @property {Level} level
 * @property {import("../core/types.js").Report} report
 * @property {Recipe} flat the recipe, with what it extends merged in
 * @property {Recipe} inherited what it extends, alone
 * @property {import("../core/types.js").Outline} outline
 * @property {import("../core/types.js").EditSummary} edits
 * @property {string} [midi] what became of the MIDI file's tempo map
 * @property {string} track
 * @typedef {{message: string, difficulty?: string, spawn?: string, inScript?: boolean, isOutage?: boolean}} Problem
 * @typedef {{preview?: Preview, problem?: Problem}} Outcome with no preview, the design makes no level
 */
import {ApiError, call, isOutage} from "../core/api.js";
import {reasonOf} from "../core/dialogs.js";
import {sentence} from "../core/format.js";
import {latestOnly} from "../core/queue.js";
import {Level} from "../reader/warpbeat-level.js";
import {requestFor, standInDesign} from "./design.js";

/** The other difficulties are made once the designer pauses, so that they never hold up the one on view. */
const CHECK_DELAY_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 2000;

/** @type {(error: unknown) => boolean} */
const isMistake = (error) => error instanceof ApiError && !isOutage(error);

/**
 * The last level's drums, intensity and envelopes, which the server leaves out of a level that has the same.
 * @type {{hash: string, members: Partial<import("../reader/warpbeat-level.js").LevelFile>}}
 */
let lastSeries = {hash: "", members: {}};

/** The server's answer, with its level whole. @param {Design} design @param {string} difficulty */
async function fetchPreview(design, difficulty) {
  // Another answer may replace `lastSeries` before this one comes.
  const known = lastSeries;
  const body = {...requestFor(design), difficulty, editor: true, known_series: known.hash};
  const answer = await call("POST", "v1/preview", body);
  if (answer.series === known.hash) Object.assign(answer.level, known.members);
  const {drums, intensity, envelopes} = answer.level;
  lastSeries = {hash: answer.series, members: {drums, intensity, envelopes}};
  return answer;
}

/** Throws only if the server cannot say. @param {Design} design @param {string} difficulty @returns {Promise<Outcome>} */
export async function compose(design, difficulty) {
  try {
    const answer = await fetchPreview(design, difficulty);
    const {level, report, recipe: flat, inherited = {}, outline, edits, midi, refusal} = answer;
    return {
      preview: {level: new Level(level), report, flat, inherited, outline, edits, midi, track: design.track},
      problem: refusal && {message: sentence(refusal.message), spawn: refusal.spawn},
    };
  } catch (error) {
    if (!isMistake(error)) throw error;
    return {problem: {message: reasonOf(error)}};
  }
}

/** At every difficulty. Throws only if the server cannot say. @param {Design} design @returns {Promise<Check[]>} */
export async function check(design) {
  try {
    return (await call("POST", "v1/check", requestFor(design))).difficulties;
  } catch (error) {
    if (!isMistake(error)) throw error;
    return [{difficulty: "", warnings: [], error: reasonOf(error)}];
  }
}

export class Previews {
  /** The last that could be made. @type {Preview | null} */
  preview = null;
  /** Whether that is of the design as it stands, or as it stood when the server last answered. */
  isCurrent = false;
  isComposing = false;
  /** Resolves when the preview or the problem is that of the design as it stands. */
  done = Promise.resolve();
  /** @type {Problem | undefined} */
  #problem;
  /** @type {Check[]} */
  #checks = [];
  /** Rises with each design, so that a late answer about an older one is known. */
  #turn = 0;
  #timer = 0;
  #source;
  #signal;

  /** @param {{design: Design, difficulty: string, notify: () => void}} source @param {AbortSignal} signal */
  constructor(source, signal) {
    this.#source = source;
    this.#signal = signal;
  }

  /** At the difficulty on view, or else at the first that has one. @returns {Problem | undefined} */
  get problem() {
    const here = this.#checks.find(({difficulty}) => difficulty === this.#source.difficulty);
    if (this.#problem) return {...this.#problem, inScript: here?.in_script};
    const other = this.#checks.find(({difficulty, error}) => difficulty && error);
    if (!other?.error) return undefined;
    const {difficulty, error, in_script: inScript} = other;
    return {message: `At ${difficulty}: ${error.replace(`at ${difficulty}: `, "")}`, difficulty, inScript};
  }

  /** The design or the difficulty has changed. @param {Outcome} [outcome] if it is known already */
  refresh(outcome) {
    this.#turn++;
    this.#checks = [];
    window.clearTimeout(this.#timer);
    if (outcome?.preview) this.#accept(outcome);
    else this.done = this.#composeLatest();
    return this.done;
  }

  /** @param {Outcome} outcome @param {Preview} [standIn] */
  #accept({preview, problem}, standIn) {
    this.preview = preview ?? standIn ?? this.preview;
    this.isCurrent = !!preview;
    this.#problem = problem;
    window.clearTimeout(this.#timer);
    if (problem?.isOutage) this.#later(() => this.refresh(), RETRY_MILLISECONDS);
    else this.#later(this.#checkLatest, CHECK_DELAY_MILLISECONDS);
  }

  /** @param {() => unknown} task @param {number} milliseconds */
  #later(task, milliseconds) {
    this.#timer = window.setTimeout(() => this.#signal.aborted || task(), milliseconds);
  }

  /** An editor needs some level of the right track to draw, even while the design makes none. @param {Design} design @param {string} difficulty */
  async #standInFor({track}, difficulty) {
    const fits = this.preview?.track === track && this.preview.level.file.difficulty === difficulty;
    return fits
      ? undefined
      : (await compose(standInDesign(track, this.#source.design, this.preview), difficulty)).preview;
  }

  #composeLatest = latestOnly(async () => {
    const {design, difficulty} = this.#source;
    const turn = this.#turn;
    this.isComposing = true;
    this.#source.notify();
    try {
      const outcome = await compose(design, difficulty);
      const standIn = outcome.preview ? undefined : await this.#standInFor(design, difficulty);
      // While a slider is dragged every answer is late, and a late one is better than none.
      if (turn === this.#turn || outcome.preview) this.#accept(outcome, standIn);
    } catch (error) {
      this.#accept({problem: {message: reasonOf(error), isOutage: isOutage(error)}});
    }
    this.isComposing = false;
    this.#source.notify();
  });

  #checkLatest = latestOnly(async () => {
    const turn = this.#turn;
    const checks = await check(this.#source.design).catch(() => []);
    if (turn !== this.#turn) return;
    this.#checks = checks;
    this.#source.notify();
  });
}

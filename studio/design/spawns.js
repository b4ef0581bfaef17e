/**
 * What can be done to the selection, by mouse or keyboard alike.
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 */
import {round} from "../core/format.js";
import {editSpawns} from "./edits.js";

/** The grid's steps to a beat, and their names. @type {[string, string][]} */
export const SNAPS = [
  ["1", "Beat"],
  ["2", "1/2 beat"],
  ["3", "1/3 beat"],
  ["4", "1/4 beat"],
  ["0", "Off"],
];
const FREE_STEP_SECONDS = 0.01;

export class SpawnTools {
  snap = 4;
  /** What is added. Empty for the level's first pickup. */
  chosen = "";

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
  }

  get #level() {
    return /** @type {import("./session.js").Preview} */ (this.session.preview).level;
  }

  get prototype() {
    const {prototypes} = this.#level.file;
    return Object.hasOwn(prototypes, this.chosen) ? this.chosen : Object.keys(prototypes)[0];
  }

  /** @param {number} time */
  snapped(time) {
    const level = this.#level;
    return this.snap && level.hasPulse
      ? level.beatSeconds(Math.round(level.beats(time) * this.snap) / this.snap)
      : time;
  }

  /** @param {number} time @param {number} x */
  add(time, x) {
    editSpawns(this.session, [], [{time: this.snapped(time), x, prototype: this.prototype}]);
  }

  /** The shots of selected enemies, which go where their enemies go. */
  get #shots() {
    const {selection} = this.session;
    return this.#level.spawns.filter(({id, parent}) => selection.has(parent ?? "") && !selection.has(id));
  }

  /** @param {(spawn: Spawn) => Partial<Spawn>} changes */
  alter(changes) {
    const [{selected}, shots] = [this.session, this.#shots];
    const altered = selected.map((spawn) => ({...spawn, ...changes(spawn)}));
    /** @param {Spawn} shot @returns {Spawn} */
    const follow = (shot) => {
      const index = selected.findIndex(({id}) => id === shot.parent);
      const [later, across] = [altered[index].time - selected[index].time, altered[index].x - selected[index].x];
      return {...shot, time: shot.time + later, from: shot.from && [round(shot.from[0] + across), shot.from[1]]};
    };
    if (selected.length) editSpawns(this.session, [...selected, ...shots], [...altered, ...shots.map(follow)]);
  }

  /** @param {number} steps of the snap @param {number} sideways */
  async nudge(steps, sideways) {
    while (this.session.busy) await this.session.settled();
    const level = this.#level;
    /** @param {number} time */
    const later = (time) =>
      this.snap && level.hasPulse
        ? level.beatSeconds(level.beats(time) + steps / this.snap)
        : time + steps * FREE_STEP_SECONDS;
    this.alter(({time, x}) => ({time: later(time), x: x + sideways}));
  }

  /** The copies follow the selection, a whole number of beats later. */
  clone() {
    const [level, selected] = [this.#level, [...this.session.selected, ...this.#shots]];
    if (!selected.length) return;
    const beats = selected.map(({time}) => level.beats(time));
    const shift = Math.floor(Math.max(...beats) - Math.min(...beats) + 0.01) + 1;
    editSpawns(
      this.session,
      [],
      selected.map((spawn, index) => ({...spawn, time: level.beatSeconds(beats[index] + shift)})),
    );
  }

  remove() {
    if (this.session.selected.length) editSpawns(this.session, [...this.session.selected, ...this.#shots], []);
  }

  /** Selects the next in time, from the selection or else from `time`. @param {-1 | 1} direction @param {number} time */
  selectNeighbour(direction, time) {
    const ordered = this.#level.spawns.toSorted((a, b) => direction * (a.time - b.time || a.x - b.x));
    const last = ordered.findLastIndex(({id}) => this.session.selection.has(id));
    const next = last < 0 ? ordered.find((spawn) => direction * (spawn.time - time) >= 0) : ordered[last + 1];
    if (next) this.session.select([next.id]);
    return next;
  }
}

/**
 * What can be done to the selection, by mouse or keyboard alike.
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 * @typedef {import("../core/types.js").SpawnChanges} SpawnChanges
 */
import {clamp, nearestBeat, round} from "../core/format.js";
import {makeEdit} from "./edits.js";

/** The grid's steps to a beat, and their names. @type {[string, string][]} */
export const SNAPS = [
  ["1", "Beat"],
  ["2", "1/2 beat"],
  ["3", "1/3 beat"],
  ["4", "1/4 beat"],
  ["0", "Off"],
];
const FREE_STEP_SECONDS = 0.01;
/** A time this near to a step is on it, or its rounding would add up from one press to the next. */
const ROUNDING_SECONDS = 0.002;
/** Of the arrow keys, in widths of the field. */
const SIDESTEP = 0.02;
/** The server places nothing earlier, unless in a loop. */
const EARLIEST_SECONDS = 0.05;

/** @param {number} x */
const onField = (x) => round(clamp(x, 0, 1));

export class SpawnTools {
  snap = 4;
  /** What is added. Empty for the level's first pickup. */
  chosen = "";

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
  }

  get level() {
    return /** @type {import("./previews.js").Preview} */ (this.session.preview).level;
  }

  get prototype() {
    const {prototypes} = this.level;
    return Object.hasOwn(prototypes, this.chosen) ? this.chosen : Object.keys(prototypes)[0];
  }

  /** @param {number} time */
  snapped(time) {
    return this.snap ? nearestBeat(this.level, time, this.snap) : time;
  }

  /** @param {number} time @param {number} steps of the snap */
  stepped(time, steps) {
    const level = this.level;
    if (!this.snap || !level.hasPulse) return time + steps * FREE_STEP_SECONDS;
    const start = Math.abs(this.snapped(time) - time) < ROUNDING_SECONDS ? this.snapped(time) : time;
    return level.beatSeconds(level.beats(start) + steps / this.snap);
  }

  /** @param {number} time */
  onTrack(time) {
    return clamp(time, this.level.loops ? 0 : EARLIEST_SECONDS, this.level.duration - 1e-3);
  }

  /** @param {number} time */
  addAtPlayhead(time) {
    return this.add(time, this.level.route(time));
  }

  /** @param {number} time @param {number} x */
  add(time, x) {
    const at = round(this.onTrack(this.snapped(time)));
    const spawn = {at, spawn: this.prototype, x: onField(x)};
    return makeEdit(this.session, () => ({action: "add", spawns: [spawn]}));
  }

  /** Does nothing if nothing is selected. @param {(selected: Spawn[]) => import("../core/types.js").Edit} describe */
  editSelected(describe) {
    return makeEdit(this.session, (selected) => (selected.length ? describe(selected) : undefined));
  }

  /** @param {(spawn: Spawn) => SpawnChanges} changesTo */
  alter(changesTo) {
    return this.editSelected((selected) => ({
      action: "change",
      spawns: selected.map((spawn) => ({id: spawn.id, ...changesTo(spawn)})),
    }));
  }

  /** Where a drag has them. @param {Spawn[]} spawns @param {number} later in seconds @param {number} sideways @returns {Spawn[]} */
  dragged(spawns, later, sideways) {
    return spawns.map((spawn) => ({...spawn, time: spawn.time + later, x: clamp(spawn.x + sideways, 0, 1)}));
  }

  /** @param {number} later in seconds @param {number} sideways */
  move(later, sideways) {
    return this.alter(({time, x}) => ({at: round(time + later), x: onField(x + sideways)}));
  }

  /** The server refuses a step off the track. @param {number} steps of the snap @param {number} sidesteps */
  nudge(steps, sidesteps) {
    return this.alter(({time, x}) => ({at: round(this.stepped(time, steps)), x: onField(x + sidesteps * SIDESTEP)}));
  }

  /** The copies follow the selection, a whole number of beats later. */
  clone() {
    return this.editSelected((selected) => {
      const level = this.level;
      const beats = selected.map(({time}) => level.beats(time));
      const shift = Math.floor(Math.max(...beats) - Math.min(...beats) + 0.01) + 1;
      const spawns = selected.map(({id}, index) => ({like: id, at: round(level.beatSeconds(beats[index] + shift))}));
      return {action: "add", spawns};
    });
  }

  remove() {
    return this.editSelected((selected) => ({action: "delete", ids: selected.map(({id}) => id)}));
  }

  /** Selects the next in time, from the selection or else from `time`. @param {-1 | 1} direction @param {number} time */
  selectNeighbour(direction, time) {
    const ordered = this.level.spawns.toSorted((a, b) => direction * (a.time - b.time || a.x - b.x));
    const last = ordered.findLastIndex(({id}) => this.session.selection.has(id));
    const next = last < 0 ? ordered.find((spawn) => direction * (spawn.time - time) >= 0) : ordered[last + 1];
    if (next) this.session.select([next.id]);
    return next;
  }
}

/**
 * The state of a ship game in progress. The files of this folder are rules/ship/ in JavaScript, where each constant
 * is explained. They must give the same bits, which tests/studio/rules.test.js checks by replays.
 * @typedef {import("../reader/warpbeat-level.js").Level} Level
 * @typedef {import("../reader/warpbeat-level.js").Point} Point
 * @typedef {{steer: number, fire: boolean}} Input `steer` is a whole number from -FULL_STEER to FULL_STEER
 * @typedef {{position: Point, velocity: Point}} Missile
 * @typedef {{enemy: number, damage: number, offset: Point, velocity: Point}} DamagedEnemy `enemy` is a spawn's index
 * @typedef {"collect" | "miss" | "crash" | "close call" | "fire" | "damage" | "destroy"} EventKind
 * @typedef {{kind: EventKind, spawn?: number, position: Point, points?: number}} WorldEvent
 */

export const STEP_RATE = 240;
export const STEP_SECONDS = 1 / STEP_RATE;
export const FULL_STEER = 32767;
export const POINTS_STEP = 10;
const COMBO_PER_TIER = 8;
const TOP_MULTIPLIER = 8;
const MOST_MISSILES = 16;
const MOST_DAMAGED_ENEMIES = 64;
const USUAL_SCORE = 100;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** A half goes away from zero, as in C. @type {(value: number) => number} */
export const roundAsC = (value) => Math.sign(value) * Math.round(Math.abs(value)) + 0;

export class World {
  shieldedUntil = 0;
  reloadedAt = 0;
  shotsFired = 0;
  /** Named as a replay's result is. */
  scoreboard = {score: 0, combo: 0, best_combo: 0, collected: 0, missed: 0, hits: 0, destroyed: 0, close_calls: 0};
  /** Only the spawns from `firstSpawn` up to but not including `nextSpawn` can be in flight. */
  firstSpawn = 0;
  nextSpawn = 0;
  /** Slots, which are null while they are free. @type {(Missile | null)[]} */
  missiles = Array(MOST_MISSILES).fill(null);
  /** @type {(DamagedEnemy | null)[]} */
  damagedEnemies = Array(MOST_DAMAGED_ENEMIES).fill(null);
  /** What the last step did. The rules never read these back. @type {WorldEvent[]} */
  events = [];

  /** Starts at a step, with the ship on the route. @param {Level} level @param {number} seed @param {number} step */
  constructor(level, seed, step) {
    this.level = level;
    this.seed = seed;
    this.step = step;
    const routeX = level.route(this.time);
    this.x = clamp(routeX, 0, 1);
    this.velocity = (routeX - level.route(this.time - STEP_SECONDS)) / STEP_SECONDS;
    /** A bit for each spawn: collected, destroyed or never fired. */
    this.removed = new Uint8Array(Math.ceil(level.spawns.length / 8));
    this.indexOfId = new Map(level.spawns.map(({id}, index) => [id, index]));
    while (level.spawns[this.firstSpawn]?.leave < this.time) this.firstSpawn++;
    this.nextSpawn = this.firstSpawn;
  }

  get time() {
    return this.step / STEP_RATE;
  }

  get multiplier() {
    return Math.min(1 + Math.floor(this.scoreboard.combo / COMBO_PER_TIER), TOP_MULTIPLIER);
  }

  /** @param {number} index */
  isRemoved(index) {
    return (this.removed[index >> 3] & (1 << (index & 7))) !== 0;
  }

  /** @param {number} index */
  remove(index) {
    this.removed[index >> 3] |= 1 << (index & 7);
  }

  /** Whether a spawn that has appeared is still on the field. @param {number} index */
  isFlying(index) {
    return this.level.spawns[index].leave >= this.time && !this.isRemoved(index);
  }

  /** @param {number} index */
  prototypeAt(index) {
    return this.level.prototypeOf(this.level.spawns[index]);
  }

  /** Of a pickup or an enemy. @param {number} index */
  scoreOf(index) {
    return this.prototypeAt(index).score ?? USUAL_SCORE;
  }

  /** Scores points at the present multiplier, and lengthens the combo. @param {WorldEvent} event @param {number} points */
  award(event, points) {
    const {scoreboard} = this;
    event.points = points * this.multiplier;
    scoreboard.score += event.points;
    scoreboard.combo++;
    scoreboard.best_combo = Math.max(scoreboard.best_combo, scoreboard.combo);
    this.events.push(event);
  }
}

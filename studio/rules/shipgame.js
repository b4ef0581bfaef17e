/**
 * One go at a level of the ship game: the rules, stepped to the audio's clock, round and round if the level loops.
 * @typedef {import("./world.js").WorldEvent & {clock: number}} Burst something that has just happened
 * @typedef {(world: World) => Partial<import("./world.js").Input>} InputSource
 * @typedef {{time: number, x: number, prototype: string}} Hit where the ship was and what struck it, or a note that
 *   was missed
 */
import {checkStart} from "./start.js";
import {Recording} from "./replay.js";
import {stepWorld} from "./step.js";
import {FULL_STEER, STEP_RATE, STEP_SECONDS, World, clamp, roundAsC} from "./world.js";

export const BURST_SECONDS = 0.5;

/** A replay holds a whole number for the steering, so the rules must be given that. @param {ReturnType<InputSource>} input */
function recordable({steer = 0, fire = false}) {
  if (Number.isNaN(Number(steer))) throw new TypeError(`steer must be a number from -${FULL_STEER} to ${FULL_STEER}`);
  return {steer: roundAsC(clamp(steer, -FULL_STEER, FULL_STEER)), fire: Boolean(fire)};
}

export class ShipGame {
  /** Seconds of the track, running on from lap to lap. */
  clock;
  lapStart = 0;
  /** @type {Hit[]} */
  hits = [];
  /** @type {Burst[]} */
  bursts = [];
  /** The world as the lap before left it. @type {World | undefined} */
  previousLap;

  /** @param {import("../reader/warpbeat-level.js").Level} level @param {number} from */
  constructor(level, from = 0) {
    checkStart(level, "ship", from);
    this.level = level;
    this.from = from;
    this.clock = from;
    this.world = new World(level, level.seed, Math.floor(from * STEP_RATE));
    /** Of the first lap. */
    this.recording = new Recording(this.world);
  }

  /** The furthest that the clock has come. */
  get reached() {
    return this.clock;
  }

  /**
   * Returns what has happened on the way.
   * @param {number} clock
   * @param {InputSource} inputFor is asked once for each step
   */
  advance(clock, inputFor) {
    const {duration, loops} = this.level;
    /** @type {Burst[]} */
    const fresh = [];
    this.clock = Math.max(this.clock, clock);
    while (loops && this.clock - this.lapStart >= duration) {
      while (this.world.time < duration) fresh.push(...this.#step(inputFor));
      this.#startNextLap();
    }
    while (this.world.time < this.clock - this.lapStart) fresh.push(...this.#step(inputFor));
    this.bursts = [...this.bursts, ...fresh].filter((burst) => burst.clock > this.clock - BURST_SECONDS);
    return fresh;
  }

  /** @param {InputSource} inputFor */
  #step(inputFor) {
    const {world} = this;
    const input = recordable(inputFor(world));
    if (!this.previousLap) this.recording.record(input);
    stepWorld(world, input);
    for (const {kind, spawn = 0} of world.events)
      if (kind === "crash")
        this.hits.push({time: world.time, x: world.x, prototype: this.level.spawns[spawn].prototype});
    return world.events.map((event) => ({...event, clock: this.lapStart + world.time}));
  }

  /** Every spawn is back, and the ship, its missiles and the score carry on. */
  #startNextLap() {
    const ended = this.world;
    const world = new World(this.level, ended.seed, 0);
    world.x = ended.x;
    world.velocity = ended.velocity;
    world.shieldedUntil = ended.shieldedUntil - ended.step;
    world.reloadedAt = ended.reloadedAt - ended.step;
    world.shotsFired = ended.shotsFired;
    world.scoreboard = {...ended.scoreboard};
    world.missiles = structuredClone(ended.missiles);
    // The rules count a miss when a pickup leaves, and these would leave after the seam.
    for (let index = ended.firstSpawn; index < ended.nextSpawn; index++) {
      const leavesLater = this.level.spawns[index].leave >= ended.time + STEP_SECONDS;
      if (ended.prototypeAt(index).role === "pickup" && ended.isFlying(index) && leavesLater) world.scoreboard.missed++;
    }
    this.previousLap = ended;
    this.world = world;
    this.lapStart += this.level.duration;
  }

  /**
   * How far an object has been knocked from its path, or null if it has gone.
   * @param {import("../reader/warpbeat-level.js").Spawn} spawn
   * @param {number} lapStart of its own lap
   */
  offsetOf(spawn, lapStart) {
    const laps = Math.round((lapStart - this.lapStart) / this.level.duration);
    const world = laps < 0 ? this.previousLap : this.world;
    const index = world?.indexOfId.get(spawn.id);
    if (laps > 0 || !world || index === undefined) return {x: 0, y: 0};
    if (world.isRemoved(index)) return null;
    return world.damagedEnemies.find((damaged) => damaged?.enemy === index)?.offset ?? {x: 0, y: 0};
  }
}

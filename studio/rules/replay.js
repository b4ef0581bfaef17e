/**
 * Recording a game as the file of schemas/replay.schema.json, which `warpbeat replay` and the viewer play again.
 * @typedef {import("./world.js").World} World
 */
import {foldDoubles, foldWholes, hexadecimal} from "./random.js";
import {roundAsC} from "./world.js";

const FINGERPRINT_STEPS = 1e4;
/** In the order of their numbers in C. */
const ROLES = ["pickup", "hazard", "enemy", "decor"];

/** Tells the level from others. @param {import("./world.js").Level} level */
function fingerprint(level) {
  let key = foldWholes(0n, new TextEncoder().encode(level.file.track.id));
  for (const spawn of level.spawns) {
    const {radius, role} = level.prototypeOf(spawn);
    const values = [spawn.time, spawn.appear, spawn.x, radius, ROLES.indexOf(role)];
    key = foldWholes(
      key,
      values.map((value) => roundAsC(value * FINGERPRINT_STEPS)),
    );
  }
  return key;
}

/** Of all that decides what happens next. @param {World} world */
function hashWorld(world) {
  const {score, combo, best_combo, collected, missed, hits, destroyed, close_calls} = world.scoreboard;
  const numbers = [world.step, world.x, world.velocity, world.shieldedUntil, world.reloadedAt, world.shotsFired];
  numbers.push(score, combo, best_combo, collected, missed, hits, destroyed, close_calls);
  for (const missile of world.missiles)
    if (missile) numbers.push(missile.position.x, missile.position.y, missile.velocity.x, missile.velocity.y);
  for (const damaged of world.damagedEnemies)
    if (damaged) numbers.push(damaged.enemy, damaged.damage, damaged.offset.x, damaged.offset.y);
  return foldWholes(foldDoubles(BigInt(world.seed), numbers), world.removed);
}

/** @param {World} world */
export function resultOf(world) {
  const {score, collected, missed, hits, destroyed, close_calls, best_combo} = world.scoreboard;
  return {score, collected, missed, hits, destroyed, close_calls, best_combo, hash: hexadecimal(hashWorld(world))};
}

export class Recording {
  /** Each change of input, as [step, steer, fire]. @type {number[][]} */
  #inputs = [];
  #world;
  #firstStep;

  /** @param {World} world as it has just been started */
  constructor(world) {
    this.#world = world;
    this.#firstStep = world.step;
  }

  /** @param {import("./world.js").Input} input of the step that the world is about to take */
  record({steer, fire}) {
    const [, lastSteer = 0, lastFire = 0] = this.#inputs.at(-1) ?? [];
    if (steer !== lastSteer || Number(fire) !== lastFire) this.#inputs.push([this.#world.step, steer, Number(fire)]);
  }

  toJSON() {
    const world = this.#world;
    return {
      format: "warpbeat.replay",
      version: 1,
      level: hexadecimal(fingerprint(world.level)),
      seed: world.seed,
      first_step: this.#firstStep,
      last_step: world.step,
      result: resultOf(world),
      inputs: this.#inputs,
    };
  }
}

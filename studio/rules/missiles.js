/**
 * In each step a missile picks the nearest enemy ahead of it, and eases its velocity toward that enemy.
 * @typedef {import("./world.js").World} World
 * @typedef {import("./world.js").Missile} Missile
 * @typedef {import("./world.js").Point} Point
 */
import {random} from "./random.js";
import {POINTS_STEP, STEP_RATE, STEP_SECONDS, clamp, roundAsC} from "./world.js";

const MISSILE_SPEED = 4.5;
const MISSILE_RADIUS = 0.015;
const MISSILE_TURN_RATE = 14;
const HOMING_WIDTH = 0.22;
const HOMING_LEAD = 2;
const LEAST_LAUNCH_DRIFT = 0.3;
const LAUNCH_DRIFT_RANGE = 0.4;
const LATE_KILL_BONUS = 2;
const KNOCK_BACK_SPEED = 2.2;
const SPRING_STIFFNESS = 90;
const SPRING_DAMPING = 11;
const RELOAD_STEPS = STEP_RATE / 5;
const AXES = /** @type {const} */ (["x", "y"]);

/**
 * Returns the hits that the enemy has now taken. If every slot is in use, this one is not remembered.
 * @param {World} world @param {number} enemy @param {Missile} missile
 */
function addDamage({damagedEnemies}, enemy, missile) {
  let slot = damagedEnemies.findIndex((damaged) => damaged?.enemy === enemy);
  if (slot < 0) slot = damagedEnemies.indexOf(null);
  if (slot < 0) return 1;
  const damaged = (damagedEnemies[slot] ??= {enemy, damage: 0, offset: {x: 0, y: 0}, velocity: {x: 0, y: 0}});
  for (const axis of AXES) damaged.velocity[axis] += (KNOCK_BACK_SPEED * missile.velocity[axis]) / MISSILE_SPEED;
  damaged.damage++;
  return damaged.damage;
}

/** @param {World} world @param {number} enemy @param {Point} position @param {Missile} missile */
function hitEnemy(world, enemy, position, missile) {
  if (addDamage(world, enemy, missile) < (world.prototypeAt(enemy).health ?? 1)) {
    world.events.push({kind: "damage", spawn: enemy, position: missile.position});
    return;
  }
  const lateness = clamp(1 - position.y / world.level.file.depth, 0, 1);
  const points = world.scoreOf(enemy) * (1 + LATE_KILL_BONUS * lateness);
  world.remove(enemy);
  world.scoreboard.destroyed++;
  world.award({kind: "destroy", spawn: enemy, position}, POINTS_STEP * roundAsC(points / POINTS_STEP));
}

/** Returns whether it flies on. @param {World} world @param {Missile} missile */
function flyMissile(world, missile) {
  const {level} = world;
  let heading = {x: 0, y: 1};
  let targetDistance = Infinity;
  for (let index = world.firstSpawn; index < world.nextSpawn; index++) {
    const {role, radius} = world.prototypeAt(index);
    if (role !== "enemy" || !world.isFlying(index)) continue;
    const position = level.position(level.spawns[index], world.time);
    const toEnemy = {x: position.x - missile.position.x, y: position.y - missile.position.y};
    const distance = Math.sqrt(toEnemy.x * toEnemy.x + toEnemy.y * toEnemy.y);
    if (distance < radius + MISSILE_RADIUS) {
      hitEnemy(world, index, position, missile);
      return false;
    }
    const isInSight = toEnemy.y > 0 && Math.abs(toEnemy.x) < HOMING_WIDTH + radius;
    if (isInSight && distance < targetDistance) {
      targetDistance = distance;
      heading = {x: (HOMING_LEAD * toEnemy.x) / distance, y: toEnemy.y / distance};
    }
  }
  const {position, velocity} = missile;
  for (const axis of AXES) {
    velocity[axis] += (heading[axis] * MISSILE_SPEED - velocity[axis]) * MISSILE_TURN_RATE * STEP_SECONDS;
    position[axis] += velocity[axis] * STEP_SECONDS;
  }
  return position.y < level.file.depth;
}

/** @param {World} world @returns {Missile} */
function launchMissile(world) {
  const side = world.shotsFired % 2 === 0 ? 1 : -1;
  world.shotsFired++;
  const drift = LEAST_LAUNCH_DRIFT + LAUNCH_DRIFT_RANGE * random(world.seed, world.shotsFired);
  world.reloadedAt = world.step + RELOAD_STEPS;
  world.events.push({kind: "fire", position: {x: world.x, y: 0}});
  return {position: {x: world.x, y: 0}, velocity: {x: side * drift, y: MISSILE_SPEED / 2}};
}

/** @param {World} world @param {boolean} fire */
export function stepMissiles(world, fire) {
  for (const [slot, missile] of world.missiles.entries()) {
    if (missile && !flyMissile(world, missile)) world.missiles[slot] = null;
    if (!missile && fire && world.step >= world.reloadedAt) world.missiles[slot] = launchMissile(world);
  }
}

/** A damped spring pulls each enemy back to its path. @param {World} world */
export function stepKnockBack(world) {
  for (const [slot, damaged] of world.damagedEnemies.entries()) {
    if (!damaged) continue;
    const {offset, velocity} = damaged;
    for (const axis of AXES) {
      velocity[axis] -= (SPRING_STIFFNESS * offset[axis] + SPRING_DAMPING * velocity[axis]) * STEP_SECONDS;
      offset[axis] += velocity[axis] * STEP_SECONDS;
    }
    if (!world.isFlying(damaged.enemy)) world.damagedEnemies[slot] = null;
  }
}

/**
 * A step moves the ship, admits the spawns that have appeared, tests each against the ship, and then flies the
 * missiles.
 * @typedef {import("./world.js").World} World
 */
import {stepKnockBack, stepMissiles} from "./missiles.js";
import {FULL_STEER, POINTS_STEP, STEP_RATE, STEP_SECONDS, clamp} from "./world.js";

const CLOSE_CALL_GAP = 0.05;
const CLOSE_CALL_POINTS = 80;
const SHIELD_STEPS = (STEP_RATE * 3) / 4;

/** @param {World} world @param {number} steer */
function moveShip(world, steer) {
  const {ship} = world.level.file;
  const wantedVelocity = (ship.max_speed * steer) / FULL_STEER;
  const mostChange = ship.acceleration * STEP_SECONDS;
  world.velocity += clamp(wantedVelocity - world.velocity, -mostChange, mostChange);

  const unboundedX = world.x + world.velocity * STEP_SECONDS;
  world.x = clamp(unboundedX, 0, 1);
  if (world.x !== unboundedX) world.velocity = 0;
}

/** @param {World} world */
function admitSpawns(world) {
  const {spawns} = world.level;
  while (spawns[world.nextSpawn]?.appear <= world.time) {
    const {parent} = spawns[world.nextSpawn];
    const shooter = parent === undefined ? undefined : world.indexOfId.get(parent);
    if (shooter !== undefined && world.isRemoved(shooter)) world.remove(world.nextSpawn);
    world.nextSpawn++;
  }
  while (world.firstSpawn < world.nextSpawn && !world.isFlying(world.firstSpawn)) world.firstSpawn++;
}

/**
 * In the step that holds a spawn's crossing, contact is judged at the crossing itself.
 * @param {World} world @param {number} index
 */
function measureContact(world, index) {
  const {level, time} = world;
  const spawn = level.spawns[index];
  const crossing = spawn.crosses !== false && spawn.time > time - STEP_SECONDS && spawn.time <= time;
  const position = level.position(spawn, crossing ? spawn.time : time);
  const shipX = crossing ? world.x - world.velocity * (time - spawn.time) : world.x;

  const across = position.x - shipX;
  const radii = level.file.ship.radius + level.prototypeOf(spawn).radius;
  const touching = across * across + position.y * position.y < radii * radii;
  return {position, sideGap: Math.abs(across) - radii, crossing, touching};
}

/** @param {World} world @param {number} index */
function meetPickup(world, index) {
  const pickup = world.level.spawns[index];
  const {position, touching} = measureContact(world, index);
  const isDue = world.time >= pickup.time || pickup.crosses === false;
  if (touching && isDue) {
    world.remove(index);
    world.scoreboard.collected++;
    world.award({kind: "collect", spawn: index, position}, world.scoreOf(index));
  } else if (pickup.leave < world.time + STEP_SECONDS) {
    world.scoreboard.missed++;
    world.events.push({kind: "miss", spawn: index, position});
  }
}

/** @param {World} world @param {number} index */
function meetThreat(world, index) {
  if (world.step < world.shieldedUntil) return;
  const {position, sideGap, crossing, touching} = measureContact(world, index);
  if (touching) {
    world.remove(index);
    world.scoreboard.hits++;
    world.scoreboard.combo = 0;
    world.shieldedUntil = world.step + SHIELD_STEPS;
    world.events.push({kind: "crash", spawn: index, position});
  } else if (crossing && sideGap < CLOSE_CALL_GAP) {
    const closeness = 1 - sideGap / CLOSE_CALL_GAP;
    world.scoreboard.close_calls++;
    const points = POINTS_STEP * Math.ceil((CLOSE_CALL_POINTS / POINTS_STEP) * closeness);
    world.award({kind: "close call", spawn: index, position}, points);
  }
}

/** @param {World} world */
function meetSpawns(world) {
  for (let index = world.firstSpawn; index < world.nextSpawn; index++) {
    const {role} = world.prototypeAt(index);
    if (role === "decor" || !world.isFlying(index)) continue;
    if (role === "pickup") meetPickup(world, index);
    else meetThreat(world, index);
  }
}

/** @param {World} world @param {import("./world.js").Input} input */
export function stepWorld(world, {steer, fire}) {
  world.events = [];
  world.step++;
  moveShip(world, steer);
  admitSpawns(world);
  meetSpawns(world);
  stepMissiles(world, fire);
  stepKnockBack(world);
}

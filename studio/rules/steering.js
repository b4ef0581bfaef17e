/** Steering toward a place, as a pointer does. */
import {FULL_STEER, STEP_SECONDS, clamp, roundAsC} from "./world.js";

const BRAKING_SHARE = 0.9;

/** The input that gets there soonest and can still stop. @param {import("./world.js").World} world @param {number} x */
export function steerTo(world, x) {
  const {ship} = world.level.file;
  const distance = clamp(x, 0, 1) - world.x;
  const braking = BRAKING_SHARE * ship.acceleration;
  const halfStepChange = (braking * STEP_SECONDS) / 2;
  const stoppable = Math.sqrt(halfStepChange * halfStepChange + 2 * braking * Math.abs(distance)) - halfStepChange;
  const velocity = Math.sign(distance) * Math.min(stoppable, Math.abs(distance) / STEP_SECONDS);
  return roundAsC(clamp(velocity / ship.max_speed, -1, 1) * FULL_STEER);
}

/**
 * The timeline's field in a level of the ship game: the route, and each spawn where it crosses the ship's line.
 * @typedef {import("./lanes.js").Scene} Scene
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 */
import {COLOURS, traceObject} from "../media/paint.js";
import {GRAB_PIXELS, across, down, drawCurve, fieldPixels} from "./lanes.js";

const WIDEST_SECONDS = 0.11; // half a spawn's width, so that neighbours stay apart as the view widens
const SMALLEST_SHAPE = 1.6;
const SHAPES_A_PATH = 40; // a canvas fills many short paths far sooner than one long one

/** @param {Scene} scene @param {Spawn} spawn */
function boxOf(scene, spawn) {
  const radius = scene.level.prototypeOf(spawn).radius * fieldPixels(scene);
  const widest = (WIDEST_SECONDS * scene.width) / scene.view.span;
  return {
    x: across(scene, spawn.time),
    y: down(scene, spawn.x),
    across: Math.max(Math.min(radius, widest), 0.5),
    down: Math.max(Math.min(radius, 3 * widest), 1),
  };
}

/** @param {Scene} scene */
const spawnsInView = ({level, view}) =>
  level.spawns.filter(({time}) => time > view.start - 0.2 && time < view.start + view.span + 0.2);

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Spawn[]} spawns */
function drawSpawns(context, scene, spawns) {
  for (const role of /** @type {const} */ (["decor", "hazard", "enemy", "pickup"])) {
    context.fillStyle = COLOURS[role];
    context.beginPath();
    let count = 0;
    for (const spawn of spawns) {
      if (scene.level.prototypeOf(spawn).role !== role) continue;
      const box = boxOf(scene, spawn);
      if (box.across < SMALLEST_SHAPE)
        context.fillRect(box.x - box.across, box.y - box.down, 2 * box.across, 2 * box.down);
      else traceObject(context, role, box);
      if (++count % SHAPES_A_PATH) continue;
      context.fill();
      context.beginPath();
    }
    context.fill();
  }
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Spawn[]} spawns @param {string} colour @param {number} margin */
function ringSpawns(context, scene, spawns, colour, margin) {
  context.strokeStyle = colour;
  for (const spawn of spawns) {
    const box = boxOf(scene, spawn);
    context.beginPath();
    traceObject(context, scene.level.prototypeOf(spawn).role, {
      ...box,
      across: box.across + margin,
      down: box.down + margin,
    });
    context.stroke();
  }
}

/** @type {import("./lanes.js").FieldView} */
export const spawnField = {
  label: "Timeline. The comma and full stop keys select its spawns.",

  draw(context, scene, {selection, moved, refused}) {
    const {level, view, width} = scene;
    if (view.span < width / 3) drawCurve(context, scene, "#5cc8ff90", (time) => down(scene, level.route(time)));
    const movedIds = new Set(moved.map(({id}) => id));
    const shown = spawnsInView(scene).filter(({id}) => !movedIds.has(id));
    const placed = shown.filter((spawn) => spawn.placed);
    const culprits = shown.filter(({id}) => id === refused);
    drawSpawns(context, scene, [...shown, ...moved]);
    if (view.span < width / 10) ringSpawns(context, scene, placed, "#ffffffb0", 0);
    context.lineWidth = 2;
    ringSpawns(context, scene, culprits, COLOURS.hit, 7);
    ringSpawns(context, scene, moved.length ? moved : shown.filter(({id}) => selection.has(id)), "#fff", 3.5);
  },

  /** Of those under the pointer, the smallest, and of equals the nearest. */
  gripAt(scene, {left, top}) {
    const hits = spawnsInView(scene).flatMap((spawn) => {
      const box = boxOf(scene, spawn);
      const distance = Math.hypot(
        (left - box.x) / (box.across + GRAB_PIXELS),
        (top - box.y) / (box.down + GRAB_PIXELS),
      );
      return distance <= 1 ? {spawn, distance, radius: scene.level.prototypeOf(spawn).radius} : [];
    });
    return hits.sort((a, b) => a.radius - b.radius || a.distance - b.distance).at(0);
  },

  within: (scene, [start, end], [low, high]) =>
    spawnsInView(scene).filter(({time, x}) => time >= start && time <= end && x >= low && x <= high),
};

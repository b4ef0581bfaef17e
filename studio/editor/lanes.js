/**
 * Draws the timeline: time runs across, and each lane shows one thing about it.
 * @typedef {import("../reader/warpbeat-level.js").Level} Level
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 * @typedef {import("../core/types.js").Outline} Outline
 * @typedef {{top: number, height: number}} Lane
 * @typedef {{level: Level, view: import("../media/viewport.js").Viewport, width: number,
 *   lanes: ReturnType<typeof layOutLanes>}} Scene
 */
import {clock} from "../core/format.js";
import {COLOURS, clockStep, sectionColour, traceObject} from "../media/paint.js";
import {countWhile} from "../reader/warpbeat-level.js";

const FIELD_MARGIN = 12;
const WIDEST_SECONDS = 0.11; // half a spawn's width, so that neighbours stay apart as the view widens
const HIT_PIXELS = 7;
const SMALLEST_SHAPE = 1.6;
const SHAPES_A_PATH = 40; // a canvas fills many short paths far sooner than one long one

/** @param {number} height */
export function layOutLanes(height) {
  const spectrum = Math.round((height - 90) * 0.3);
  return {
    ruler: {top: 0, height: 22},
    sections: {top: 22, height: 20},
    regions: {top: 42, height: 18},
    spectrum: {top: 60, height: spectrum},
    field: {top: 60 + spectrum, height: height - 90 - spectrum},
    overview: {top: height - 30, height: 30},
  };
}

/** @type {(scene: Scene, time: number) => number} */
export const across = ({view, width}, time) => ((time - view.start) / view.span) * width;
/** The pixels of the field's whole width. @param {Scene} scene */
export const fieldPixels = ({lanes}) => lanes.field.height - 2 * FIELD_MARGIN;
/** The field's left edge is at the top. @type {(scene: Scene, x: number) => number} */
export const down = (scene, x) => scene.lanes.field.top + FIELD_MARGIN + x * fieldPixels(scene);

/** @param {Scene} scene @param {Spawn} spawn */
export function boxOf(scene, spawn) {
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
export const spawnsInView = ({level, view}) =>
  level.spawns.filter(({time}) => time > view.start - 0.2 && time < view.start + view.span + 0.2);

/** @param {CanvasRenderingContext2D} context @param {Scene} scene */
function drawGrid(context, scene) {
  const {level, view, width, lanes} = scene;
  /** @param {number} time @param {string} label */
  const mark = (time, label) => {
    const x = Math.round(across(scene, time));
    context.fillStyle = label ? "#ffffff26" : "#ffffff0d";
    context.fillRect(x, lanes.spectrum.top, 1, lanes.spectrum.height + lanes.field.height);
    context.fillStyle = COLOURS.faint;
    context.fillRect(x, label ? 6 : 18, 1, label ? 16 : 4);
    if (label) context.fillText(label, x + 4, 11);
  };
  const end = view.start + view.span;
  if (!level.hasPulse) {
    const step = clockStep(width / view.span);
    for (let index = Math.floor(view.start / step); index * step < end; index++)
      mark(index * step, clock(index * step, step < 1 ? 1 : 0));
    return;
  }
  const beats = level.file.beats ?? [];
  const beatPixels = width / (level.beats(end) - level.beats(view.start));
  const barStep = 2 ** Math.max(Math.ceil(Math.log2(12 / beatPixels)), 0);
  for (let index = Math.max(Math.floor(level.beats(view.start)), 0); beats[index]?.time < end; index++) {
    const {time, bar, beat} = beats[index];
    if (beat === 1 && (bar - 1) % barStep === 0) mark(time, String(bar));
    else if (beatPixels > 7) mark(time, "");
  }
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Lane} lane @param {{start: number, end: number}} span @param {string} colour @param {string} label */
function drawBlock(context, scene, {top, height}, {start, end}, colour, label) {
  const [left, right] = [Math.max(across(scene, start), 0), Math.min(across(scene, end), scene.width)];
  if (right <= left) return;
  context.fillStyle = colour;
  context.fillRect(left, top + 1, Math.max(right - left - 1, 1), height - 2);
  context.fillStyle = COLOURS.text;
  if (right - left > 6 * label.length + 8) context.fillText(label, left + 5, top + height / 2 + 1);
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Outline} outline */
function drawForm(context, scene, {sections, phrases = []}) {
  const lane = scene.lanes.sections;
  for (const section of sections) {
    const label = section.role ? `${section.label} · ${section.role}` : section.label;
    drawBlock(context, scene, lane, section, sectionColour(section.label, 28), label);
  }
  context.fillStyle = COLOURS.panel;
  for (const {start} of phrases)
    context.fillRect(across(scene, start) - 1, lane.top + lane.height / 2, 1, lane.height / 2);
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Set<string>} locks names of regions */
function drawPassages(context, scene, locks) {
  const {level, lanes} = scene;
  for (const region of level.file.regions ?? [])
    if (region.name !== level.file.difficulty && region.name !== "script")
      drawBlock(context, scene, lanes.regions, region, locks.has(region.name) ? "#66521f" : "#2c3850", region.name);
  context.fillStyle = COLOURS.cue;
  for (const cue of level.cues) {
    const x = across(scene, cue.time);
    if (x < 0 || x > scene.width) continue;
    context.fillRect(x, lanes.spectrum.top, 1, 14);
    if (scene.view.span < 120) context.fillText(cue.name, x + 4, lanes.spectrum.top + 8);
  }
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {string} colour @param {(time: number) => number} heightAt */
function drawCurve(context, {view, width}, colour, heightAt) {
  context.beginPath();
  for (let x = 0; x <= width; x += 2) context.lineTo(x, heightAt(view.start + (x / width) * view.span));
  context.strokeStyle = colour;
  context.stroke();
}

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

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {import("../core/types.js").Finding[]} findings */
function drawOverview(context, {level, view, width, lanes}, findings) {
  const {top, height} = lanes.overview;
  const scale = width / view.duration;
  for (let x = 0; x < width; x += 2) {
    const tall = 2 + level.envelope("intensity", x / scale) * (height - 10);
    context.fillStyle = sectionColour(
      level.sections[countWhile(level.sections, ({end}) => end < x / scale)]?.label ?? "A",
      36,
    );
    context.fillRect(x, top + height - 2 - tall, 2, tall);
  }
  context.fillStyle = COLOURS.cue;
  for (const {time} of findings) if (time !== undefined) context.fillRect(time * scale - 1, top + 3, 3, 6);
  context.fillStyle = "#ffffff1c";
  context.strokeStyle = COLOURS.faint;
  context.beginPath();
  context.rect(view.start * scale + 0.5, top + 1.5, Math.max(view.span * scale - 1, 2), height - 2);
  context.fill();
  context.stroke();
}

/** A cross where the ship was, and a tick in the overview. @param {CanvasRenderingContext2D} context @param {Scene} scene @param {import("../play/game.js").Hit[]} hits */
function drawHits(context, scene, hits) {
  const {view, width, lanes} = scene;
  context.fillStyle = COLOURS.hit;
  context.beginPath();
  for (const hit of hits) {
    const [x, y] = [across(scene, hit.time), down(scene, hit.x)];
    for (const side of [-HIT_PIXELS, HIT_PIXELS]) {
      context.moveTo(x - side, y - HIT_PIXELS);
      context.lineTo(x + side, y + HIT_PIXELS);
    }
    context.fillRect(x - 1, lanes.ruler.top, 2, lanes.ruler.height);
    context.fillRect((hit.time / view.duration) * width - 1, lanes.overview.top + 2, 2, lanes.overview.height - 4);
  }
  // The dark stroke sets it off from the spawns around it.
  for (const [colour, thickness] of /** @type {const} */ ([
    [COLOURS.ground, 6],
    [COLOURS.hit, 3],
  ])) {
    context.strokeStyle = colour;
    context.lineWidth = thickness;
    context.stroke();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {{spectrogram: import("../media/spectrogram.js").Spectrogram | null, selection: Set<string>, moved: Spawn[],
 *   locks: Set<string>, findings: import("../core/types.js").Finding[], loop: {start: number, end: number} | null,
 *   outline: Outline, hits: import("../play/game.js").Hit[]}} state
 */
export function drawLanes(context, scene, {spectrogram, selection, moved, locks, findings, loop, outline, hits}) {
  const {level, view, width, lanes} = scene;
  context.fillStyle = COLOURS.panel;
  context.fillRect(0, 0, width, lanes.overview.top + lanes.overview.height);
  context.fillStyle = COLOURS.ground;
  context.fillRect(0, lanes.spectrum.top, width, lanes.spectrum.height + lanes.field.height);
  spectrogram?.draw(context, view, {...lanes.spectrum, width});
  for (const doubt of outline.tempo.doubts ?? []) {
    drawBlock(context, scene, lanes.ruler, doubt, "#5c4514", "");
    drawBlock(context, scene, lanes.field, doubt, "#ffc95c0e", "");
  }
  if (loop) drawBlock(context, scene, lanes.ruler, loop, "#1f5878", "");
  drawGrid(context, scene);
  drawForm(context, scene, outline);
  drawPassages(context, scene, locks);
  context.lineWidth = 1.25;
  drawCurve(
    context,
    scene,
    "#ffffffd0",
    (time) => lanes.field.top - 2 - level.envelope("intensity", time) * (lanes.spectrum.height - 6),
  );
  context.save();
  context.beginPath();
  context.rect(0, lanes.field.top, width, lanes.field.height);
  context.clip();
  if (view.span < width / 3) drawCurve(context, scene, "#5cc8ff90", (time) => down(scene, level.route(time)));
  const movedIds = new Set(moved.map(({id}) => id));
  const shown = spawnsInView(scene).filter(({id}) => !movedIds.has(id));
  drawSpawns(context, scene, [...shown, ...moved]);
  if (view.span < width / 10)
    ringSpawns(
      context,
      scene,
      shown.filter(({placed}) => placed),
      "#ffffffb0",
      0,
    );
  context.lineWidth = 2;
  ringSpawns(context, scene, moved.length ? moved : shown.filter(({id}) => selection.has(id)), "#fff", 3.5);
  context.restore();
  context.lineWidth = 1;
  drawOverview(context, scene, findings);
  drawHits(context, scene, hits);
}

/**
 * Draws the timeline: time runs across, and each lane shows one thing about it.
 * @typedef {import("../reader/warpbeat-level.js").Level} Level
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 * @typedef {import("../core/types.js").Outline} Outline
 * @typedef {{top: number, height: number}} Lane
 * @typedef {{level: Level, view: import("../media/viewport.js").Viewport, width: number,
 *   lanes: ReturnType<typeof layOutLanes>}} Scene
 * @typedef {{selection: Set<string>, moved: Spawn[], refused?: string}} Marks `moved` is the selection where a drag
 *   has it, and `refused` the id of a spawn that makes the level unplayable
 * @typedef {{spawn: Spawn, isEnd?: boolean}} Grip what the pointer is on
 * @typedef {object} FieldView one game's way to fill the field
 * @property {string} label
 * @property {(context: CanvasRenderingContext2D, scene: Scene, marks: Marks) => void} draw
 * @property {(scene: Scene, point: {left: number, top: number}, selection: Set<string>) => Grip | undefined} gripAt
 * @property {(scene: Scene, times: number[], xs: number[]) => Spawn[]} within each pair has its lower end first
 */
import {clock} from "../core/format.js";
import {COLOURS, clockStep, sectionColour} from "../media/paint.js";
import {countWhile} from "../reader/warpbeat-level.js";

export const GRAB_PIXELS = 4;
const FIELD_MARGIN = 12;
const WIDEST_LABEL = 160;
const HIT_PIXELS = 7;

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
  if (level.game === "events") return; // its cues fill the field
  context.fillStyle = COLOURS.cue;
  for (const cue of level.cues) {
    const x = across(scene, cue.time);
    if (x < 0 || x > scene.width) continue;
    context.fillRect(x, lanes.spectrum.top, 1, 14);
    if (scene.view.span < 120) context.fillText(cue.name, x + 4, lanes.spectrum.top + 8);
  }
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {string} colour @param {(time: number) => number} heightAt */
export function drawCurve(context, {view, width}, colour, heightAt) {
  context.beginPath();
  for (let x = 0; x <= width; x += 2) context.lineTo(x, heightAt(view.start + (x / width) * view.span));
  context.strokeStyle = colour;
  context.stroke();
}

/** At the field's left edge. @param {CanvasRenderingContext2D} context @param {string} label @param {number} y */
export function drawRowLabel(context, label, y) {
  const wide = Math.min(context.measureText(label).width, WIDEST_LABEL);
  context.fillStyle = `${COLOURS.ground}d0`;
  context.fillRect(0, y - 6.5, wide + 10, 13);
  context.fillStyle = COLOURS.text;
  context.fillText(label, 5, y + 0.5, WIDEST_LABEL);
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

/** A cross where the ship was hit or a note was missed, and a tick in the overview. @param {CanvasRenderingContext2D} context @param {Scene} scene @param {import("../rules/shipgame.js").Hit[]} hits */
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
 * @param {{spectrogram: import("../media/spectrogram.js").Spectrogram | null, field: FieldView, marks: Marks,
 *   locks: Set<string>, findings: import("../core/types.js").Finding[], loop: {start: number, end: number} | null,
 *   outline: Outline, hits: import("../rules/shipgame.js").Hit[]}} state
 */
export function drawLanes(context, scene, {spectrogram, field, marks, locks, findings, loop, outline, hits}) {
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
  field.draw(context, scene, marks);
  context.restore();
  context.lineWidth = 1;
  drawOverview(context, scene, findings);
  drawHits(context, scene, hits);
}

/**
 * The picture of a mix: a ruler, its sections, its spectrogram with the peaks and the melody, and its loudness.
 * @typedef {import("../core/types.js").Analysis} Analysis
 * @typedef {import("../core/types.js").Meters} Meters
 * @typedef {object} Scene
 * @property {import("../media/spectrogram.js").Spectrogram} spectrogram
 * @property {{start: number, span: number}} view
 * @property {Analysis} analysis
 * @property {Meters | undefined} meters
 * @property {{peaks: boolean, melody: boolean}} marks which are drawn
 * @typedef {{width: number, height: number}} Size
 * @typedef {{kind: string, time: number, duration: number, frequency: number}} Tone
 */
import {fitCanvas} from "../core/dom.js";
import {clamp, clock, hertz, hertzOfNote, noteName, signed} from "../core/format.js";
import {COLOURS, clockStep, sectionColour} from "../media/paint.js";

// The lanes' heights, in pixels.
const RULER = 20;
const SECTIONS = 18;
const LOUDNESS = 46;
const TOP = RULER + SECTIONS;

/** The loudness lane runs from a quiet passage to the loudest master. */
const LANE_LUFS = {quietest: -36, loudest: -3};
const C2_HERTZ = 65.406;
/** How far from a mark the pointer still counts as on it, in pixels. */
const REACH = 6;
const TONE_STYLES = {Peak: {colour: "#7ff4ff", height: 3}, Melody: {colour: "#73ff4d", height: 5}};

/** @param {Scene} scene @param {Size} size */
function scales({view, spectrogram}, {width, height}) {
  const bottom = height - LOUDNESS;
  const {quietest, loudest} = LANE_LUFS;
  return {
    bottom,
    across: (/** @type {number} */ time) => ((time - view.start) / view.span) * width,
    down: (/** @type {number} */ hz) => bottom - spectrogram.share(hz) * (bottom - TOP),
    downAt: (/** @type {number} */ lufs) => height - clamp((lufs - quietest) / (loudest - quietest), 0, 1) * LOUDNESS,
  };
}

/** The marks that are on view, with the melody last, as it is drawn. @param {Scene} scene @returns {Tone[]} */
function tonesOnView({analysis, marks, view}) {
  /** @param {{time: number, duration: number}} tone */
  const isOnView = ({time, duration}) => time + duration >= view.start && time <= view.start + view.span;
  const peaks = marks.peaks ? analysis.peaks.filter(isOnView) : [];
  const notes = marks.melody ? (analysis.melody ?? []).filter(isOnView) : [];
  return [
    ...peaks.map((peak) => ({...peak, kind: "Peak"})),
    ...notes.map((note) => ({...note, kind: "Melody", frequency: hertzOfNote(note.pitch)})),
  ];
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Size} size */
function drawRuler(context, scene, size) {
  const {across} = scales(scene, size);
  const step = clockStep(size.width / scene.view.span);
  context.fillStyle = COLOURS.faint;
  for (let index = Math.max(Math.floor(scene.view.start / step), 0); across(index * step) < size.width; index++) {
    context.fillRect(across(index * step), 6, 1, RULER - 6);
    context.fillText(clock(index * step, step < 1 ? 1 : 0), across(index * step) + 4, 10);
  }
}

/** Each is named with the bands that crowd it. @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Size} size */
function drawSections(context, scene, size) {
  const {across} = scales(scene, size);
  for (const {start, end, label, balance = []} of scene.analysis.sections) {
    const [left, right] = [Math.max(across(start), 0), across(end) - 1];
    if (right <= left || left > size.width) continue;
    const crowding = balance.filter(({crowds}) => crowds).map(({name}) => name);
    context.save();
    context.beginPath();
    context.rect(left, RULER, right - left, SECTIONS - 1);
    context.clip();
    context.fillStyle = sectionColour(label, 26);
    context.fill();
    context.fillStyle = COLOURS.text;
    context.fillText(label, left + 5, RULER + SECTIONS / 2);
    context.fillStyle = COLOURS.cue;
    context.fillText(crowding.join(", "), left + 13 + context.measureText(label).width, RULER + SECTIONS / 2);
    context.restore();
  }
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Size} size */
function drawTones(context, scene, size) {
  const {across, down, bottom} = scales(scene, size);
  scene.spectrogram.draw(context, scene.view, {top: TOP, width: size.width, height: bottom - TOP});
  context.fillStyle = "#0e111766";
  if (scene.marks.peaks || scene.marks.melody) context.fillRect(0, TOP, size.width, bottom - TOP);
  context.fillStyle = "#ffffff22";
  for (let hz = C2_HERTZ; down(hz) > TOP; hz *= 2) context.fillRect(0, Math.round(down(hz)), size.width, 1);
  for (const {kind, time, duration, frequency} of tonesOnView(scene)) {
    const {colour, height} = kind === "Peak" ? TONE_STYLES.Peak : TONE_STYLES.Melody;
    const [left, right] = [across(time), across(time + duration)];
    context.fillStyle = colour;
    context.fillRect(left, down(frequency) - height / 2, Math.max(right - left - 1, 1), height);
  }
}

/** The short-term loudness, a line at the first service's target, and what clips in red. @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Size} size */
function drawLoudness(context, scene, size) {
  if (!scene.meters) return;
  const {across, downAt, bottom} = scales(scene, size);
  const {loudness, clipping} = scene.meters;
  const {rate, values} = loudness.short_term;
  const first = Math.max(Math.floor(scene.view.start * rate), 0);
  const last = Math.min(Math.ceil((scene.view.start + scene.view.span) * rate), values.length - 1);
  context.beginPath();
  context.moveTo(across(first / rate), size.height);
  for (let index = first; index <= last; index++) context.lineTo(across(index / rate), downAt(values[index]));
  context.lineTo(across(last / rate), size.height);
  context.fillStyle = "#5cc8ff66";
  context.fill();
  context.fillStyle = "#ffffff55";
  context.fillRect(0, Math.round(downAt(loudness.streaming[0].target)), size.width, 1);
  context.fillStyle = COLOURS.hit;
  for (const {start, end} of clipping)
    context.fillRect(across(start) - 1, bottom + 1, across(end) - across(start) + 2, 5);
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene */
export function drawPicture(canvas, scene) {
  const {context, ...size} = fitCanvas(canvas);
  context.fillStyle = COLOURS.panel;
  context.fillRect(0, 0, size.width, size.height);
  for (const draw of [drawTones, drawRuler, drawSections, drawLoudness]) draw(context, scene, size);
}

/** The labels stand beside the picture, so that they hide none of it. @param {HTMLCanvasElement} canvas @param {Scene} scene */
export function drawLabels(canvas, scene) {
  const {context, ...size} = fitCanvas(canvas);
  const {down, downAt} = scales(scene, size);
  context.fillStyle = COLOURS.panel;
  context.fillRect(0, 0, size.width, size.height);
  for (let hz = C2_HERTZ; down(hz) > TOP + 6; hz *= 2) {
    context.fillStyle = COLOURS.text;
    context.fillText(noteName(hz), 5, down(hz));
    context.fillStyle = COLOURS.faint;
    context.fillText(hertz(hz), 25, down(hz));
  }
  const target = scene.meters?.loudness.streaming[0].target;
  if (target) context.fillText(`${signed(target, 0)} LUFS`, 5, downAt(target));
}

/** @param {Scene} scene @param {Size} size @param {{x: number, y: number}} point */
function toneAt(scene, size, {x, y}) {
  const {across, down} = scales(scene, size);
  /** @param {Tone} tone */
  const distanceTo = ({time, duration, frequency}) =>
    Math.hypot(x - clamp(x, across(time), across(time + duration)), y - down(frequency));
  const near = tonesOnView(scene).filter((tone) => distanceTo(tone) <= REACH);
  return near.toReversed().sort((a, b) => distanceTo(a) - distanceTo(b))[0];
}

/** What is under the pointer. Only a mark is given a note's name. @param {Scene} scene @param {Size} size @param {{x: number, y: number}} point */
export function describePoint(scene, size, point) {
  const {bottom} = scales(scene, size);
  const time = scene.view.start + (point.x / size.width) * scene.view.span;
  if (point.y < TOP || time < 0 || time > scene.analysis.track.duration) return "";
  if (point.y > bottom) {
    const curve = scene.meters?.loudness.short_term;
    const lufs = curve?.values[Math.round(time * curve.rate)];
    return lufs === undefined ? "" : `${signed(lufs)} LUFS over the 3 s to ${clock(time, 1)}`;
  }
  const tone = toneAt(scene, size, point);
  if (tone) return `${tone.kind} ${noteName(tone.frequency)} · ${hertz(tone.frequency)} · from ${clock(tone.time, 2)}`;
  return `${hertz(scene.spectrogram.frequency((bottom - point.y) / (bottom - TOP)))} · ${clock(time, 2)}`;
}

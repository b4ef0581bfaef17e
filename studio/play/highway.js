/**
 * Draws a chart's lanes with the notes falling to their keys, for the editor's preview and for a game alike.
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Note
 * @typedef {import("../rules/keysgame.js").NoteState} NoteState
 * @typedef {object} Sight
 * @property {import("../reader/warpbeat-level.js").Level} level
 * @property {number} clock
 * @property {number} speed at 1, a note enters at its `appear`
 * @property {(lane: number) => boolean} isDown
 * @property {(note: Note, lapStart: number) => NoteState} stateOf
 * @property {Set<string>} [selection]
 * @typedef {{context: CanvasRenderingContext2D, left: number, lane: number, line: number, height: number}} Pen the
 *   lanes' left edge, the width of one, and the y at which a note is due
 */
import {fitCanvas, h} from "../core/dom.js";
import {clamp} from "../core/format.js";
import {COLOURS, laneColour} from "../media/paint.js";
import {keyLabels} from "./keyboard.js";

const WIDEST_LANE_PIXELS = 104;
/** Wider lanes are more than the eye takes in at once, and would run under the score. */
const WIDEST_PIXELS = 620;
/** A share of the canvas's height. */
const LINE = 0.85;
/** Shares of a lane's width. */
const HEAD_HEIGHT = 0.22;
const HEAD_MARGIN = 0.05;
const BODY_MARGIN = 0.2;
/** A loop may be shorter than a note is in view. */
const MOST_LAPS_AHEAD = 8;
const MISSED = "#596275";

/** @type {(width: number, lanes: number) => number} */
const laneWidth = (width, lanes) => Math.min(Math.min(width, WIDEST_PIXELS) / lanes, WIDEST_LANE_PIXELS);

/** @param {Pen} pen @param {Sight} sight */
function drawLanes({context, left, lane: wide, line, height}, {level, isDown}) {
  context.font = `600 ${Math.min(0.3 * wide, 0.4 * (height - line))}px system-ui, sans-serif`;
  context.textAlign = "center";
  for (const [lane, label] of keyLabels(level.lanes).entries()) {
    const [x, colour] = [left + lane * wide, laneColour(lane, level.lanes)];
    context.fillStyle = COLOURS.panel;
    context.fillRect(x + 1, 0, wide - 2, height);
    if (isDown(lane)) {
      const glow = context.createLinearGradient(0, line / 2, 0, line);
      glow.addColorStop(0, `${colour}00`);
      glow.addColorStop(1, `${colour}50`);
      context.fillStyle = glow;
      context.fillRect(x + 1, 0, wide - 2, height);
    }
    context.fillStyle = isDown(lane) ? COLOURS.text : COLOURS.faint;
    context.fillText(label, x + wide / 2, line + 0.6 * (height - line));
  }
  context.fillStyle = COLOURS.text;
  context.fillRect(left, line - 1.5, level.lanes * wide, 3);
}

/** @param {Pen} pen @param {Sight} sight @param {Note} note @param {number} lapStart */
function drawNote({context, left, lane: wide, line, height}, sight, note, lapStart) {
  const {lane = 0, time, appear, duration = 0} = note;
  /** @param {number} moment */
  const yOf = (moment) => line * (1 - (sight.speed * (lapStart + moment - sight.clock)) / (time - appear));
  const [tail, tall] = [yOf(time + duration), HEAD_HEIGHT * wide];
  if (yOf(time) < -tall || tail > height + tall) return;
  const state = sight.stateOf(note, lapStart);
  if (state === "done") return;
  const head = state === "held" ? line : yOf(time);
  const x = left + lane * wide;
  context.fillStyle = state === "missed" ? MISSED : laneColour(lane, sight.level.lanes);
  if (tail < head) {
    context.globalAlpha = state === "held" ? 0.9 : 0.5;
    context.fillRect(x + BODY_MARGIN * wide, tail, (1 - 2 * BODY_MARGIN) * wide, head - tail);
    context.globalAlpha = 1;
    context.fillRect(x + BODY_MARGIN * wide, tail - 1.5, (1 - 2 * BODY_MARGIN) * wide, 3);
  }
  context.beginPath();
  context.roundRect(x + HEAD_MARGIN * wide, head - tall / 2, (1 - 2 * HEAD_MARGIN) * wide, tall, tall / 4);
  context.fill();
  context.strokeStyle = "#fff";
  context.lineWidth = 2;
  if (sight.selection?.has(note.id)) context.stroke();
}

/** The starts of the laps whose notes may be in view. @param {Sight} sight */
function lapsInView({level: {loops, duration, spawns}, clock, speed}) {
  if (!loops) return [0];
  const longest = spawns.reduce((most, {time, appear}) => Math.max(most, time - appear), 0) / speed;
  const first = Math.max(Math.floor(clock / duration) - 1, 0);
  const count = Math.min(Math.ceil(longest / duration), MOST_LAPS_AHEAD) + 2;
  return Array.from({length: count}, (_, index) => (first + index) * duration);
}

export class Highway {
  /** @param {string} label */
  constructor(label) {
    this.element = h("canvas", {class: "field-view", role: "img", "aria-label": label});
  }

  /** Beside the lanes, it is the nearest. @param {MouseEvent} event @param {number} lanes */
  laneOf({clientX}, lanes) {
    const {left, width} = this.element.getBoundingClientRect();
    return clamp(Math.floor((clientX - left - width / 2) / laneWidth(width, lanes) + lanes / 2), 0, lanes - 1);
  }

  /** @param {Sight} sight */
  draw(sight) {
    const {context, width, height} = fitCanvas(this.element);
    const {lanes, spawns} = sight.level;
    const lane = laneWidth(width, lanes);
    const pen = {context, left: (width - lanes * lane) / 2, lane, line: LINE * height, height};
    context.fillStyle = COLOURS.ground;
    context.fillRect(0, 0, width, height);
    drawLanes(pen, sight);
    for (const lapStart of lapsInView(sight)) for (const note of spawns) drawNote(pen, sight, note, lapStart);
  }
}

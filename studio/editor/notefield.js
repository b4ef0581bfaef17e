/**
 * The timeline's field in a chart: a row for each lane, with its taps and holds, and a line through each chord.
 * @typedef {import("./lanes.js").Scene} Scene
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Note
 * @typedef {{x: number, end: number, y: number, across: number, down: number}} NoteBox the middle of its head with
 *   that head's radii, and the x at which it ends
 */
import {endOf} from "../design/notes.js";
import {COLOURS, laneColour} from "../media/paint.js";
import {laneName} from "../play/keyboard.js";
import {GRAB_PIXELS, across, down, drawRowLabel, fieldPixels} from "./lanes.js";

const WIDEST_SECONDS = 0.035; // half a head's width, so that the quickest notes of one key stay apart
const WIDEST_PIXELS = 5;
const TALLEST_PIXELS = 16;
/** Half a head's height, as a share of its row's. */
const HEAD_SHARE = 0.34;
/** From a selected tap's head to the handle that draws it out into a hold. */
const HANDLE_PIXELS = 10;
/** Nearer notes than a level's rounding can part are one chord. */
const CHORD_SECONDS = 0.003;
/** With fewer pixels to a second, chords' lines and placed notes' outlines would only blur the picture. */
const DETAIL_PIXELS = 10;

/** @type {(scene: Scene) => number} */
const rowPixels = (scene) => fieldPixels(scene) / scene.level.lanes;
/** @type {(scene: Scene, lane: number) => number} */
const middleOf = (scene, lane) => down(scene, (lane + 0.5) / scene.level.lanes);

/** @param {Scene} scene @param {Note} note @returns {NoteBox} */
function boxOf(scene, note) {
  const widest = (WIDEST_SECONDS * scene.width) / scene.view.span;
  return {
    x: across(scene, note.time),
    end: across(scene, endOf(note)),
    y: middleOf(scene, note.lane ?? 0),
    across: Math.max(Math.min(widest, WIDEST_PIXELS), 0.5),
    down: Math.min(HEAD_SHARE * rowPixels(scene), TALLEST_PIXELS),
  };
}

/** The x of what is dragged to change its length. @type {(note: Note, box: NoteBox) => number} */
const handleOf = (note, box) => (note.duration ? box.end : box.x + box.across + HANDLE_PIXELS);

/** @param {Scene} scene */
const notesInView = ({level, view}) =>
  level.spawns.filter((note) => endOf(note) > view.start - 0.2 && note.time < view.start + view.span + 0.2);

/** @param {CanvasRenderingContext2D} context @param {Scene} scene */
function drawRows(context, scene) {
  for (let lane = 0; lane < scene.level.lanes; lane++) {
    context.fillStyle = "#ffffff09";
    context.fillRect(0, middleOf(scene, lane) - rowPixels(scene) / 2 + 1, scene.width, rowPixels(scene) - 2);
    drawRowLabel(context, laneName(lane, scene.level.lanes), middleOf(scene, lane));
  }
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Note[]} notes */
function drawChords(context, scene, notes) {
  const ordered = notes.toSorted((a, b) => a.time - b.time);
  context.fillStyle = "#dde3ee70";
  for (const [index, note] of ordered.entries()) {
    const before = ordered[index - 1];
    if (!before || note.time - before.time > CHORD_SECONDS) continue;
    const [from, to] = [boxOf(scene, before), boxOf(scene, note)];
    context.fillRect(to.x - 0.5, from.y, 1, to.y - from.y);
  }
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Note} note */
function drawNote(context, scene, note) {
  const box = boxOf(scene, note);
  context.fillStyle = laneColour(note.lane ?? 0, scene.level.lanes);
  context.fillRect(box.x - box.across, box.y - box.down, 2 * box.across, 2 * box.down);
  if (!note.duration) return;
  context.fillRect(box.end - 1, box.y - 0.6 * box.down, 2, 1.2 * box.down);
  context.globalAlpha = 0.5;
  context.fillRect(box.x, box.y - 0.45 * box.down, box.end - box.x, 0.9 * box.down);
  // In a loop, what lies past the seam is held at the start.
  const lap = (scene.level.duration * scene.width) / scene.view.span;
  if (scene.level.loops) context.fillRect(box.x - lap, box.y - 0.45 * box.down, box.end - box.x, 0.9 * box.down);
  context.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} context @param {NoteBox} box @param {string} colour @param {number} margin */
function outline(context, box, colour, margin) {
  const left = box.x - box.across - margin;
  const right = Math.max(box.end, box.x + box.across) + margin;
  context.strokeStyle = colour;
  context.strokeRect(left, box.y - box.down - margin, right - left, 2 * (box.down + margin));
}

/** @param {CanvasRenderingContext2D} context @param {Scene} scene @param {Note} note */
function drawSelected(context, scene, note) {
  const box = boxOf(scene, note);
  outline(context, box, "#fff", 2.5);
  context.fillStyle = "#fff";
  context.beginPath();
  context.arc(handleOf(note, box), box.y, 3, 0, 2 * Math.PI);
  context.fill();
}

/** @type {import("./lanes.js").FieldView} */
export const noteField = {
  label: "Timeline. The comma and full stop keys select its notes.",

  draw(context, scene, {selection, moved, refused}) {
    const movedIds = new Set(moved.map(({id}) => id));
    const notes = [...notesInView(scene).filter(({id}) => !movedIds.has(id)), ...moved];
    const isDetailed = scene.width / scene.view.span > DETAIL_PIXELS;
    drawRows(context, scene);
    if (isDetailed) drawChords(context, scene, notes);
    for (const note of notes) drawNote(context, scene, note);
    context.lineWidth = 1;
    for (const note of notes) if (note.placed && isDetailed) outline(context, boxOf(scene, note), COLOURS.cue, 0.5);
    context.lineWidth = 2;
    for (const note of notes) {
      if (note.id === refused) outline(context, boxOf(scene, note), COLOURS.hit, 6);
      if (selection.has(note.id)) drawSelected(context, scene, note);
    }
  },

  /** A head comes before a handle, and a handle before a hold's body. Of equals, the nearest. */
  gripAt(scene, {left, top}, selection) {
    const grips = notesInView(scene).flatMap((spawn) => {
      const box = boxOf(scene, spawn);
      if (Math.abs(top - box.y) > Math.min(box.down + GRAB_PIXELS, rowPixels(scene) / 2)) return [];
      const [toHead, toHandle] = [Math.abs(left - box.x), Math.abs(left - handleOf(spawn, box))];
      const hasHandle = spawn.duration || selection.has(spawn.id);
      if (toHead <= box.across + 1) return {spawn, rank: 0, distance: toHead};
      if (hasHandle && toHandle <= GRAB_PIXELS && toHandle < toHead)
        return {spawn, isEnd: true, rank: 1, distance: toHandle};
      const isOnIt =
        left >= box.x - box.across - GRAB_PIXELS && left <= Math.max(box.end, box.x + box.across + GRAB_PIXELS);
      return isOnIt ? {spawn, rank: 2, distance: toHead} : [];
    });
    return grips.sort((a, b) => a.rank - b.rank || a.distance - b.distance).at(0);
  },

  /** Whatever the box touches. */
  within(scene, [start, end], [low, high]) {
    const reach = HEAD_SHARE / scene.level.lanes;
    return notesInView(scene).filter(
      (note) => note.time <= end && endOf(note) >= start && note.x + reach >= low && note.x - reach <= high,
    );
  },
};

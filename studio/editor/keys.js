/**
 * The editor's keyboard shortcuts.
 * @typedef {import("../panels/context.js").Context} Editor
 * @typedef {import("../reader/warpbeat-level.js").Level} Level
 * @typedef {Record<string, () => unknown>} Actions by key, in small letters
 */
import {ask, attempt} from "../core/dialogs.js";
import {h, isForControl, modifiersOf} from "../core/dom.js";
import {DIFFICULTIES} from "../core/format.js";
import {wordsFor} from "../core/games.js";
import {step} from "../design/merging.js";
import {NoteTools} from "../design/notes.js";
import {save} from "../design/saving.js";

/** The keys that go on working while they are held. */
const REPEATING = /^(Arrow|[-+=,.[\]zy]$)/i;

/** @type {Record<string, string[][]>} */
const HELP_BY_GAME = {
  ship: [
    ["↑ ↓", "Move the selection across the field"],
    ["A", "Add a spawn at the playhead, or double-click the field"],
    ["Drag", "Move a spawn, freely with Alt; or select several"],
  ],
  keys: [
    ["↑ ↓", "Move the selection a lane"],
    ["H, Shift ← →", "Make a hold or a tap; move a hold's end"],
    ["A", "Add a note at the playhead, or double-click a lane"],
    ["Ctrl C, Ctrl V", "Copy the selection; paste it at the playhead"],
    ["Drag", "Move a note or a hold's end, freely with Alt; or select several"],
  ],
  events: [[", .", "Go to the cue before or after"]],
};

/** @param {Level} level */
function helpFor(level) {
  const {noun, play} = wordsFor(level);
  const editing = play && [
    ["F", play.title],
    [", .", `Select the ${noun} before or after`],
    ["D, Delete", "Clone or delete the selection"],
  ];
  return [
    ["Space", "Play or pause. Enter presses a button or ticks a box."],
    ["← →", `Back or on a beat, or with Shift a bar.${play ? " With a selection, move it." : ""}`],
    ["[ ]", "The section before or after"],
    ...(editing ?? []),
    ...HELP_BY_GAME[level.game],
    ["L", "Loop the section, or Shift-drag on the ruler"],
    ["+ − 0", "Zoom in, out, or to fit. The wheel zooms, and pans with Shift."],
    ["1 to 4", "Choose the difficulty"],
    ["Ctrl Z, Ctrl Y", "Undo and redo"],
    ["Ctrl S", "Save"],
  ];
}

/** @param {Level} level */
export const showKeys = (level) =>
  ask(
    "Keyboard and mouse",
    h(
      "dl",
      "facts",
      helpFor(level).flatMap(([keys, does]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, does)]),
    ),
    ["Done"],
    "",
  );

/** @param {Editor} editor @returns {Actions} */
function cueActions(editor) {
  const [{cues}, {time}] = [editor.preview.level, editor.player];
  return {
    ",": () => editor.goTo(cues.findLast((cue) => cue.time < time - 1e-3)?.time ?? time),
    ".": () => editor.goTo(cues.find((cue) => cue.time > time + 1e-3)?.time ?? time),
  };
}

/** @param {Editor} editor @param {boolean} hasShift @returns {Actions} */
function spawnActions(editor, hasShift) {
  const {session, player, view, tools} = editor;
  const {time} = player;
  /** @param {-1 | 1} direction */
  const neighbour = (direction) => view.reveal(tools.selectNeighbour(direction, time)?.time ?? time);
  /** @param {-1 | 1} direction */
  const nudge = (direction) =>
    hasShift && tools instanceof NoteTools ? tools.nudgeEnds(direction) : tools.nudge(direction, 0);
  return {
    ...(session.selection.size && {
      arrowleft: () => nudge(-1),
      arrowright: () => nudge(1),
      arrowup: () => tools.nudge(0, -1),
      arrowdown: () => tools.nudge(0, 1),
    }),
    ...(tools instanceof NoteTools && {h: () => tools.toggleHolds()}),
    ",": () => neighbour(-1),
    ".": () => neighbour(1),
    a: () => tools.addAtPlayhead(time),
    d: () => tools.clone(),
    delete: () => tools.remove(),
    backspace: () => tools.remove(),
    escape: () => session.select([]),
    f: () => editor.fly(),
  };
}

/** Text that is selected on the page is copied as usual. @param {Editor} editor @returns {Actions} */
function clipboardActions({session, tools, player}) {
  if (!(tools instanceof NoteTools)) return {};
  const isCopyingNotes =
    session.selection.size > 0 && !String(getSelection()) && !document.activeElement?.matches("input");
  return {...(isCopyingNotes && {c: () => tools.copy()}), v: () => tools.paste(player.time)};
}

/** @param {Editor} editor @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function actionFor(editor, event) {
  const {key, shiftKey} = event;
  const {session, player, view} = editor;
  const [{level}, {time}] = [editor.preview, player];
  /** @param {number} direction */
  const advance = (direction) => {
    const {bar} = level.barBeat(time + direction * 0.01);
    const beat = direction > 0 ? Math.floor(level.beats(time + 0.01)) + 1 : Math.ceil(level.beats(time - 0.01)) - 1;
    return editor.goTo(
      shiftKey ? level.seconds({bar: bar + Math.max(direction, 0), beat: 1}) : level.beatSeconds(beat),
    );
  };
  /** @type {Actions} */
  const actions = modifiersOf(event).command
    ? {z: () => step(session, shiftKey ? 1 : -1), y: () => step(session, 1), ...clipboardActions(editor)}
    : {
        " ": () => player.toggle(),
        arrowleft: () => advance(-1),
        arrowright: () => advance(1),
        home: () => editor.goTo(0),
        "[": () => editor.goTo(level.sectionAt(time - 0.5)?.start ?? 0),
        "]": () => editor.goTo(level.sectionAt(time + 0.01)?.end ?? time),
        ...(wordsFor(level).play ? spawnActions(editor, shiftKey) : cueActions(editor)),
        l: () => editor.toggleLoop(),
        "+": () => view.zoom(1.5, time),
        "=": () => view.zoom(1.5, time),
        "-": () => view.zoom(1 / 1.5, time),
        0: () => view.show(0, Infinity),
        "?": () => showKeys(level),
        ...Object.fromEntries(DIFFICULTIES.map((name, index) => [index + 1, () => session.setDifficulty(name)])),
      };
  return actions[key.toLowerCase()];
}

/** @param {Editor} editor @param {KeyboardEvent} event */
export function handleKey(editor, event) {
  const {command, alt} = modifiersOf(event);
  if (command && event.key.toLowerCase() === "s") {
    event.preventDefault();
    if (!event.repeat && !document.querySelector("dialog")) attempt(() => save(editor));
    return;
  }
  const action = !isForControl(event) && !alt && actionFor(editor, event);
  if (!action) return;
  event.preventDefault();
  // A key that is held would queue more edits than the server has made by the time it is let go.
  if (!event.repeat || (REPEATING.test(event.key) && !editor.session.isEditing)) attempt(action);
}

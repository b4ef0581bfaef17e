/** The editor's keyboard shortcuts. */
import {ask, attempt} from "../core/dialogs.js";
import {h, isForControl, modifiersOf} from "../core/dom.js";
import {DIFFICULTIES} from "../core/format.js";
import {step} from "../design/merging.js";
import {save} from "../design/saving.js";

const SIDESTEP = 0.02;
/** The keys that go on working while they are held. */
const REPEATING = /^(Arrow|[-+=,.[\]zy]$)/i;

const HELP = [
  ["Space", "Play or pause. Enter presses a button or ticks a box."],
  ["F", "Fly the level yourself, from the playhead"],
  ["← →", "Back or on a beat, or with Shift a bar. With a selection, move it."],
  ["↑ ↓", "Move the selection across the field"],
  ["[ ]", "The section before or after"],
  [", .", "Select the spawn before or after"],
  ["A", "Add a spawn at the playhead, or double-click the field"],
  ["D, Delete", "Clone or delete the selection"],
  ["L", "Loop the section, or Shift-drag on the ruler"],
  ["+ − 0", "Zoom in, out, or to fit. The wheel zooms, and pans with Shift."],
  ["1 to 4", "Choose the difficulty"],
  ["Ctrl Z, Ctrl Y", "Undo and redo"],
  ["Ctrl S", "Save"],
  ["Drag", "Move a spawn, freely with Alt; or select several"],
];

export const showKeys = () =>
  ask(
    "Keyboard and mouse",
    h(
      "dl",
      "facts",
      HELP.flatMap(([keys, does]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, does)]),
    ),
    ["Done"],
    "",
  );

/** @param {import("../panels/context.js").Context} editor @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function actionFor(editor, event) {
  const {key, shiftKey} = event;
  const {session, player, view, tools} = editor;
  const [{level}, {time}] = [editor.preview, player];
  /** @param {number} direction */
  const advance = (direction) => {
    if (session.selection.size) return tools.nudge(direction, 0);
    const {bar} = level.barBeat(time + direction * 0.01);
    const beat = direction > 0 ? Math.floor(level.beats(time + 0.01)) + 1 : Math.ceil(level.beats(time - 0.01)) - 1;
    return editor.goTo(
      shiftKey ? level.seconds({bar: bar + Math.max(direction, 0), beat: 1}) : level.beatSeconds(beat),
    );
  };
  /** @param {-1 | 1} direction */
  const neighbour = (direction) => view.reveal(tools.selectNeighbour(direction, time)?.time ?? time);
  /** @type {Record<string, () => unknown>} */
  const actions = modifiersOf(event).command
    ? {z: () => step(session, shiftKey ? 1 : -1), y: () => step(session, 1)}
    : {
        " ": () => player.toggle(),
        arrowleft: () => advance(-1),
        arrowright: () => advance(1),
        ...(session.selection.size && {
          arrowup: () => tools.nudge(0, -SIDESTEP),
          arrowdown: () => tools.nudge(0, SIDESTEP),
        }),
        home: () => editor.goTo(0),
        "[": () => editor.goTo(level.sectionAt(time - 0.5)?.start ?? 0),
        "]": () => editor.goTo(level.sectionAt(time + 0.01)?.end ?? time),
        ",": () => neighbour(-1),
        ".": () => neighbour(1),
        a: () => tools.add(time, level.route(time)),
        d: () => tools.clone(),
        delete: () => tools.remove(),
        backspace: () => tools.remove(),
        escape: () => session.select([]),
        f: () => editor.fly(),
        l: () => editor.toggleLoop(),
        "+": () => view.zoom(1.5, time),
        "=": () => view.zoom(1.5, time),
        "-": () => view.zoom(1 / 1.5, time),
        0: () => view.show(0, Infinity),
        "?": showKeys,
        ...Object.fromEntries(DIFFICULTIES.map((name, index) => [index + 1, () => session.setDifficulty(name)])),
      };
  return actions[key.toLowerCase()];
}

/** @param {import("../panels/context.js").Context} editor @param {KeyboardEvent} event */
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

/** The editor's keyboard shortcuts. */
import {ask, attempt} from "../core/dialogs.js";
import {h, isForControl} from "../core/dom.js";
import {save} from "../design/saving.js";
import {DIFFICULTIES} from "../design/session.js";

const SIDESTEP = 0.02;

const HELP = [
  ["Space", "Play or pause"],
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
function actionFor(editor, {key, shiftKey, ctrlKey, metaKey}) {
  const {session, player, view, tools} = editor;
  const [{level}, {time}] = [editor.preview, player];
  /** @param {number} direction */
  const step = (direction) => {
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
  const actions =
    ctrlKey || metaKey
      ? {z: () => session.step(shiftKey ? 1 : -1), y: () => session.step(1)}
      : {
          " ": () => player.toggle(),
          arrowleft: () => step(-1),
          arrowright: () => step(1),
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
  const saves = (event.ctrlKey || event.metaKey) && event.key === "s" && !document.querySelector("dialog");
  const action = saves ? () => save(editor.session) : !isForControl(event) && !event.altKey && actionFor(editor, event);
  if (!action) return;
  event.preventDefault();
  if (saves && event.target instanceof HTMLInputElement) event.target.blur(); // which commits what was typed
  attempt(action);
}

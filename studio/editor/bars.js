/**
 * The editor's two bars: the level's name and state, and the transport.
 * @typedef {import("../panels/context.js").Context} Editor
 */
import {badge, button, homeBar, iconButton, playButton, select} from "../core/controls.js";
import {h} from "../core/dom.js";
import {publish, save} from "../design/saving.js";
import {DIFFICULTIES} from "../design/session.js";
import {showKeys} from "./keys.js";
import {SNAPS} from "../design/spawns.js";

/** @param {import("../design/session.js").Session} session */
function states({stored, base, unsaved, kept}) {
  const {published} = stored ?? {};
  return [
    !stored
      ? !unsaved && badge("Not saved")
      : published === base
        ? badge(`Published: revision ${base}`, "good")
        : badge(`Draft: revision ${base}`),
    !!published && published !== base && badge(`Games get revision ${published}`, "good"),
    unsaved && badge(kept ? "Unsaved changes" : "Too large to keep in the browser: save it", kept ? "warn" : "bad"),
  ];
}

/** @param {Editor} editor */
export function titleBar({session, track}) {
  const {stored, unsaved, error, base} = session;
  return homeBar(
    h("h1", {}, stored?.name ?? track.title),
    stored && h("span", "hint title", track.title),
    states(session),
    unsaved &&
      button("Discard", () => session.discard(), {
        class: "link",
        title: "Back to what is saved. Undo brings your changes back.",
      }),
    h("span", "spacer"),
    iconButton("Undo", "M6 3L3 6l3 3M3 6h6a3.5 3.5 0 010 7H7", () => session.step(-1), {
      disabled: !session.undos.length,
    }),
    iconButton("Redo", "M10 3l3 3-3 3M13 6H7a3.5 3.5 0 000 7h2", () => session.step(1), {
      disabled: !session.redos.length,
    }),
    button("Save", () => save(session), {disabled: !!error || (!!stored && !unsaved)}),
    button("Publish", () => publish(session), {
      class: "primary",
      disabled: !!error || (!unsaved && stored?.published === base),
    }),
  );
}

/** @param {Editor} editor */
export function transport(editor) {
  const {session, player, view, tools} = editor;
  /** @param {string} label @param {HTMLElement} control */
  const labelled = (label, control) => h("label", "row hint", label, control);
  return [
    h(
      "div",
      {class: "segments", role: "group", "aria-label": "Difficulty"},
      DIFFICULTIES.map((name) =>
        button(name, () => session.setDifficulty(name), {"aria-pressed": String(name === session.difficulty)}),
      ),
    ),
    button("Loop", () => editor.toggleLoop(), {"aria-pressed": String(!!player.loop), title: "Loop this section (L)"}),
    labelled(
      "Click",
      select(
        [
          ["", "Off"],
          ["beats", "Beats"],
          ["spawns", "Spawns"],
        ],
        editor.clickOn,
        (value) => editor.setClick(value),
      ),
    ),
    editor.preview.level.hasPulse &&
      labelled(
        "Snap",
        select(SNAPS, String(tools.snap), (value) => Object.assign(tools, {snap: Number(value)})),
      ),
    h("span", "spacer"),
    h("span", {class: "busy", role: "status", "aria-label": "Composing", hidden: !session.busy}),
    iconButton("Zoom out", "M3 8h10", () => view.zoom(1 / 1.5, player.time)),
    iconButton("Zoom in", "M3 8h10M8 3v10", () => view.zoom(1.5, player.time)),
    button("Fit", () => view.show(0, Infinity), {title: "Show the whole track (0)"}),
    button("?", showKeys, {"aria-label": "Keyboard and mouse", title: "Keyboard and mouse (?)"}),
  ];
}

/** @param {Editor} editor */
export const playControl = ({player}) => playButton(player.playing, () => player.toggle());

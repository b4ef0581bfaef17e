/**
 * The editor's two bars: the level's name and state, and the transport.
 * @typedef {import("../panels/context.js").Context} Editor
 */
import {ifWritable} from "../core/account.js";
import {
  REPEATS,
  accountBar,
  badge,
  button,
  homeBar,
  iconButton,
  playButton,
  segments,
  select,
} from "../core/controls.js";
import {h} from "../core/dom.js";
import {DIFFICULTIES, sentence} from "../core/format.js";
import {wordsFor} from "../core/games.js";
import {step} from "../design/merging.js";
import {publish, save} from "../design/saving.js";
import {SNAPS} from "../design/spawns.js";
import {showKeys} from "./keys.js";

/** @param {import("../design/session.js").Session} session */
function states({stored, saved, base, unsaved}) {
  const published = stored?.published;
  const isOnAir = published === base;
  return [
    !saved && badge("Deleted", "bad"),
    !stored && saved && !unsaved && badge("Not saved"),
    stored && (isOnAir ? badge(`Published: revision ${base}`, "good") : badge(`Draft: revision ${base}`)),
    !!published && !isOnAir && badge(`Games get revision ${published}`, "good"),
    unsaved && badge("Unsaved changes", "warn"),
  ];
}

/** Its parts keep their places, whatever comes and goes in them. @param {Editor} editor */
export function titleBar(editor) {
  const {session, track} = editor;
  const {stored, saved, unsaved, undo} = session;
  const discard = button("Discard", () => session.discard(), {
    class: "link",
    title: "Back to what is saved. Undo brings your changes back.",
    hidden: !unsaved || !saved,
  });
  return homeBar(
    h("h1", {title: session.name}, stored || !saved ? session.name : track.title),
    h("span", "hint title track", stored && track.title),
    h("div", "row states", states(session)),
    discard,
    h("span", "spacer"),
    iconButton("Undo", "M6 3L3 6l3 3M3 6h6a3.5 3.5 0 010 7H7", () => step(session, -1), {
      disabled: !undo.canStep(-1) && !session.isEditing,
      ...REPEATS,
    }),
    iconButton("Redo", "M10 3l3 3-3 3M13 6H7a3.5 3.5 0 000 7h2", () => step(session, 1), {
      disabled: !undo.canStep(1),
      ...REPEATS,
    }),
    button("Save", () => save(editor), ifWritable()),
    button("Publish", () => publish(editor), {class: "primary", ...ifWritable()}),
    accountBar(),
  );
}

/** @param {Editor} editor */
export function transport(editor) {
  const {session, player, view, tools} = editor;
  const {noun, play} = wordsFor(editor.preview.level);
  /** @param {string} label @param {HTMLElement} control */
  const labelled = (label, control) => h("label", "row hint", label, control);
  return [
    play ? button(play.verb, () => editor.fly(), {title: `${play.title} (F)`}) : h("span", {hidden: true}),
    segments("Difficulty", DIFFICULTIES, session.difficulty, (name) => session.setDifficulty(name)),
    button("Loop", () => editor.toggleLoop(), {"aria-pressed": String(!!player.loop), title: "Loop this section (L)"}),
    labelled(
      "Click",
      select(
        [
          ["", "Off"],
          ["beats", "Beats"],
          ["spawns", sentence(`${noun}s`)],
        ],
        editor.clickOn,
        (value) => editor.setClick(value),
      ),
    ),
    play &&
      editor.preview.level.hasPulse &&
      labelled(
        "Snap",
        select(SNAPS, String(tools.snap), (value) => Object.assign(tools, {snap: Number(value)})),
      ),
    h("span", "spacer"),
    h("span", {class: "hint task", role: "status"}, session.task && `${session.task}…`),
    h("span", {class: "busy", role: "status", "aria-label": "Composing", hidden: !session.busy}),
    iconButton("Zoom out", "M3 8h10", () => view.zoom(1 / 1.5, player.time), REPEATS),
    iconButton("Zoom in", "M3 8h10M8 3v10", () => view.zoom(1.5, player.time), REPEATS),
    button("Fit", () => view.show(0, Infinity), {title: "Show the whole track (0)"}),
    button("?", () => showKeys(editor.preview.level), {
      "aria-label": "Keyboard and mouse",
      title: "Keyboard and mouse (?)",
    }),
  ];
}

/** @param {Editor} editor */
export const playControl = ({player}) => playButton(player.playing, () => player.toggle());

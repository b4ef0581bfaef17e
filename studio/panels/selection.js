/**
 * What the inspector says of the selection in any game.
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 */
import {button, hint} from "../core/controls.js";
import {h} from "../core/dom.js";
import {hertz, midiName, noteName, percent} from "../core/format.js";

/** @type {Record<string, string>} */
const SOUNDS = {
  kick: "a kick drum",
  snare: "a snare",
  hat: "a hi-hat",
  onset: "the start of a sound",
  peak: "a tone",
  melody: "a note of the melody",
  midi: "a MIDI note",
  section: "the start of a section",
  above: "a rise in the music's intensity",
  below: "a fall in the music's intensity",
};

/** @param {Spawn} spawn */
function explain({cause, parent, lane}) {
  if (!cause) return "";
  const shot = parent ? " An enemy fires it." : "";
  if (cause.source === "hand") return `Placed by hand.${shot}`;
  if (cause.source === "script") return `Placed by the script.${shot}`;
  const pitch =
    cause.note !== undefined
      ? `, ${midiName(cause.note)}`
      : cause.frequency
        ? `, ${noteName(cause.frequency)} at ${hertz(cause.frequency)}`
        : "";
  const formation = cause.formation
    ? `, in the ${lane === undefined ? "formation" : "pattern"} “${cause.formation}”`
    : "";
  return `Here because of ${SOUNDS[cause.source] ?? `a ${cause.source}`}${pitch}, of strength ${percent(cause.strength)}. The rule “${cause.rule}” put it here${formation}.${shot}`;
}

/** @param {Spawn} spawn */
export const whyItIsThere = (spawn) => h("p", {class: "why", title: spawn.id}, explain(spawn));

/** @param {import("./context.js").Context} context */
export const cloneAndDelete = ({tools, preview}) =>
  h(
    "div",
    "row",
    button("Clone", () => tools.clone()),
    button("Delete", () => tools.remove()),
    hint(`At ${preview.level.file.difficulty} only`),
  );

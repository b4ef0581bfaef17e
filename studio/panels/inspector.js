/**
 * Beside the panels: the selected spawns and why they are there, or else the section at the playhead.
 * @typedef {import("./context.js").Context} Context
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 * @typedef {import("../core/types.js").SpawnChanges} SpawnChanges
 */
import {badge, button, checkbox, field, group, hint, numberBox, select} from "../core/controls.js";
import {h} from "../core/dom.js";
import {clock, counted, hertz, midiName, noteName, percent, place} from "../core/format.js";
import {editOver, lockSection, rerollSection, takeBackFrom} from "../design/sections.js";
import {namesAt} from "../design/settings.js";
import {aboutFlight} from "./flown.js";

/** @type {Record<string, string>} */
const SOUNDS = {
  kick: "a kick drum",
  snare: "a snare",
  hat: "a hi-hat",
  onset: "the start of a sound",
  peak: "a tone",
  melody: "a note of the melody",
  midi: "a MIDI note",
};

/** @param {Spawn} spawn */
function explain({cause, parent}) {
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
  const formation = cause.formation ? `, in the formation “${cause.formation}”` : "";
  return `Here because of ${SOUNDS[cause.source] ?? `a ${cause.source}`}${pitch}, of strength ${percent(cause.strength)}. The rule “${cause.rule}” put it here${formation}.${shot}`;
}

/** A shot that is given a path no longer flies from its enemy. @param {string} name @param {Spawn} spawn @returns {SpawnChanges} */
function changePath(name, spawn) {
  const path = name === "straight" ? null : name;
  return spawn.from ? {path, from: null, warning: null} : {path};
}

/** @param {Context} context @param {Spawn[]} selected */
function aboutSpawns(context, selected) {
  const {tools} = context;
  const {level} = context.preview;
  const [first] = selected;
  const one = selected.length === 1;
  /** @param {"prototype" | "path"} key @param {string[]} names @param {(name: string, spawn: Spawn) => SpawnChanges} changes */
  const choose = (key, names, changes) => {
    const mixed = selected.some((spawn) => spawn[key] !== first[key]);
    const value = mixed ? "" : (first[key] ?? "straight");
    return select(
      mixed ? [["", "Several"], ...names] : [...new Set([...names, value])],
      value,
      (name) => name && tools.alter((spawn) => changes(name, spawn)),
    );
  };
  return group(
    one
      ? [`${first.prototype} at ${place(level, first.time)}`, badge(level.prototypeOf(first).role)]
      : counted(selected.length, "spawn"),
    one && h("p", {class: "why", title: first.id}, explain(first)),
    field(
      "Kind",
      choose("prototype", Object.keys(level.file.prototypes), (name) => ({spawn: name})),
    ),
    field(
      "Path",
      choose("path", ["straight", ...namesAt(context, ["paths"])], changePath),
      first.path && checkbox("Mirror", !!first.mirror, (mirror) => tools.alter(() => ({mirror}))),
    ),
    one &&
      field(
        "Across",
        numberBox(first.x, (x = first.x) => tools.alter(() => ({x})), {min: 0, max: 1}),
      ),
    h(
      "div",
      "row",
      button("Clone", () => tools.clone()),
      button("Delete", () => tools.remove()),
      hint(`At ${level.file.difficulty} only`),
    ),
  );
}

/** @param {Context} context */
function aboutSection({session, preview: {level}, player}) {
  const section = level.sectionAt(player.time + 1e-3);
  if (!section) return null;
  const lock = editOver(session, section, "locks");
  const reroll = editOver(session, section, "rerolls");
  const locked = !!lock?.isWhole;
  const count = level.spawns.filter(({time}) => time >= section.start && time < section.end).length;
  return group(
    [`Section ${section.label}`, lock && badge(locked ? "Locked" : "Partly locked", "warn")],
    hint(
      `${clock(section.start)} to ${clock(section.end)} · ${counted(count, "spawn")} · intensity ${percent(section.intensity)}`,
    ),
    h(
      "div",
      "row",
      button("Reroll", () => rerollSection(session, section), {disabled: locked, title: "Compose this section anew"}),
      !locked &&
        button("Lock", () => lockSection(session, section), {
          title: "A locked section stays as it is, whatever else changes",
        }),
      lock && button("Unlock", () => takeBackFrom(session, "locks", lock, section), {title: `Release “${lock.name}”`}),
      !locked &&
        reroll &&
        button("Restore", () => takeBackFrom(session, "rerolls", reroll, section), {
          title: `Take back “${reroll.name}”`,
        }),
    ),
  );
}

/** @param {Context} context */
export function inspector(context) {
  const {session, preview, player, tools} = context;
  const {selected} = session;
  if (selected.length) return aboutSpawns(context, selected);
  return [
    h("div", {hidden: !context.flown}, aboutFlight(context)),
    aboutSection(context),
    group(
      "Add a spawn",
      h(
        "div",
        "row",
        select(
          Object.keys(preview.level.file.prototypes),
          tools.prototype,
          (chosen) => Object.assign(tools, {chosen}),
          {"aria-label": "Kind to add"},
        ),
        button("Add at playhead", () => tools.add(player.time, preview.level.route(player.time))),
      ),
      hint("Or double-click the field. Click a spawn to see why it is there."),
      h(
        "div",
        "row legend",
        ["pickup", "hazard", "enemy", "route"].map((name) => h("span", name, name)),
      ),
    ),
  ];
}

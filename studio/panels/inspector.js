/**
 * Beside the panels: the selected spawns and why they are there, or else the section at the playhead.
 * @typedef {import("./context.js").Context} Context
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 * @typedef {import("../core/types.js").SpawnChanges} SpawnChanges
 */
import {badge, button, checkbox, field, group, hint, numberBox, select} from "../core/controls.js";
import {h} from "../core/dom.js";
import {clock, counted, percent, place} from "../core/format.js";
import {wordsFor} from "../core/games.js";
import {NoteTools} from "../design/notes.js";
import {editOver, lockSection, rerollSection, takeBackFrom} from "../design/sections.js";
import {namesAt} from "../design/settings.js";
import {aboutCues} from "./cues.js";
import {aboutFlight} from "./flown.js";
import {addingNotes, aboutNotes} from "./notes.js";
import {cloneAndDelete, whyItIsThere} from "./selection.js";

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
    one && whyItIsThere(first),
    field(
      "Kind",
      choose("prototype", Object.keys(level.prototypes), (name) => ({spawn: name})),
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
    cloneAndDelete(context),
  );
}

/** @param {Context} context */
function aboutSection({session, preview: {level}, player}) {
  const section = level.sectionAt(player.time + 1e-3);
  if (!section) return null;
  const {noun, play} = wordsFor(level);
  const count = (play ? level.spawns : level.cues).filter(
    ({time}) => time >= section.start && time < section.end,
  ).length;
  const facts = hint(
    `${clock(section.start)} to ${clock(section.end)} · ${counted(count, noun)} · intensity ${percent(section.intensity)}`,
  );
  if (!play) return group(`Section ${section.label}`, facts);
  const lock = editOver(session, section, "locks");
  const reroll = editOver(session, section, "rerolls");
  const locked = !!lock?.isWhole;
  return group(
    [`Section ${section.label}`, lock && badge(locked ? "Locked" : "Partly locked", "warn")],
    facts,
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
const addingSpawns = ({preview, player, tools}) =>
  group(
    "Add a spawn",
    h(
      "div",
      "row",
      select(Object.keys(preview.level.prototypes), tools.prototype, (chosen) => Object.assign(tools, {chosen}), {
        "aria-label": "Kind to add",
      }),
      button("Add at playhead", () => tools.addAtPlayhead(player.time)),
    ),
    hint("Or double-click the field. Click a spawn to see why it is there."),
    h(
      "div",
      "row legend",
      ["pickup", "hazard", "enemy", "route"].map((name) => h("span", name, name)),
    ),
  );

/** @param {Context} context */
export function inspector(context) {
  const {session, preview, tools} = context;
  const {selected} = session;
  const isChart = tools instanceof NoteTools;
  if (preview.level.game === "events") return [aboutSection(context), aboutCues(context)];
  if (selected.length) return isChart ? aboutNotes(context, tools, selected) : aboutSpawns(context, selected);
  return [
    h("div", {hidden: !context.flown}, aboutFlight(context)),
    aboutSection(context),
    isChart ? addingNotes(context, tools) : addingSpawns(context),
  ];
}

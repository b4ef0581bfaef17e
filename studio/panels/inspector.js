/**
 * Beside the panels: the selected spawns and why they are there, or else the section at the playhead.
 * @typedef {import("./context.js").Context} Context
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 */
import {badge, button, checkbox, field, group, hint, numberBox, select} from "../core/controls.js";
import {h} from "../core/dom.js";
import {clock, counted, hertz, midiName, noteName, percent, place} from "../core/format.js";
import {lockSection, regionsOver, removeRegions, rerollSection} from "../design/edits.js";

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

/** @param {Context} context @param {Spawn[]} selected */
function aboutSpawns({preview: {level, flat}, tools}, selected) {
  const [first] = selected;
  const one = selected.length === 1;
  /** @param {"prototype" | "path"} key @param {string[]} names @param {(name: string) => Partial<Spawn>} changes */
  const choose = (key, names, changes) => {
    const mixed = selected.some((spawn) => spawn[key] !== first[key]);
    const value = mixed ? "" : (first[key] ?? "straight");
    return select(
      mixed ? [["", "Several"], ...names] : names,
      value,
      (name) => name && tools.alter(() => changes(name)),
    );
  };
  return group(
    one
      ? [`${first.prototype} at ${place(level, first.time)}`, badge(level.prototypeOf(first).role)]
      : counted(selected.length, "spawn"),
    one && h("p", {class: "why", title: first.id}, explain(first)),
    field(
      "Kind",
      choose("prototype", Object.keys(level.file.prototypes), (prototype) => ({prototype})),
    ),
    field(
      "Path",
      choose("path", ["straight", ...Object.keys(flat.paths ?? {})], (name) => ({
        path: name === "straight" ? undefined : name,
        from: undefined,
      })),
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
  const [locks, rerolls] = [regionsOver(session, section, "lock"), regionsOver(session, section, "reroll")];
  const locked = locks.length > 0;
  const count = level.spawns.filter(({time}) => time >= section.start && time < section.end).length;
  return group(
    [`Section ${section.label}`, locked && badge("Locked", "warn")],
    hint(
      `${clock(section.start)} to ${clock(section.end)} · ${counted(count, "spawn")} · intensity ${percent(section.intensity)}`,
    ),
    h(
      "div",
      "row",
      button("Reroll", () => rerollSection(session, level, section), {
        disabled: locked,
        title: "Compose this section anew",
      }),
      button(
        locked ? "Unlock" : "Lock",
        () => (locked ? removeRegions(session, locks) : lockSection(session, level, section)),
        {title: "A locked section stays as it is, whatever else changes"},
      ),
      !locked &&
        rerolls.length > 0 &&
        button("Restore", () => removeRegions(session, rerolls), {title: "Go back to the level's own seed"}),
    ),
  );
}

/** @param {Context} context */
export function inspector(context) {
  const {session, preview, player, tools} = context;
  const {selected} = session;
  if (selected.length) return aboutSpawns(context, selected);
  return [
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

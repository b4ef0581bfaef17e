/**
 * The settings of the whole track, and a form for each region that differs from it.
 * @typedef {import("./context.js").Context} Context
 * @typedef {(key: string, usual?: unknown) => Setting} Settings of one region, or of the whole track
 */
import {button, checkbox, group, hint, iconButton, numberBox} from "../core/controls.js";
import {h} from "../core/dom.js";
import {DIFFICULTIES, clock, nearestBeat} from "../core/format.js";
import {takeBack} from "../design/sections.js";
import {Setting, listOf, namesAt, removeEverywhere, writeAt} from "../design/settings.js";
import {Chooser} from "./chooser.js";
import {nameField, numberField, sectionsField, settingField, timeField} from "./fields.js";

const WHOLE_TRACK = "Whole track";

/** @type {[string, import("./fields.js").Limits][]} */
const SETTINGS = [
  ["Density", {min: 0, max: 10, title: "A factor on the rate"}],
  ["Rate", {min: 0, max: 100, title: "The most moments that a rule takes in a second"}],
  ["Share", {min: 0, max: 1, title: "The most of a bar's sounds that a rule takes"}],
  ["Spacing", {min: 0.03, max: 30, title: "The least seconds between two moments"}],
  ["Warning", {min: 0.1, max: 30, title: "The seconds for which a spawn is in view before it arrives"}],
  ["Gap", {min: 0, max: 0.5, title: "The room between the ship and a formation's threats"}],
  ["Effort", {min: 0.05, max: 1, title: "How hard a formation makes the ship move"}],
  ["Risk", {min: 0.0005, max: 1, title: "The most expected hits for each of a formation's moments"}],
  ["Recovery", {min: 0, max: 30, title: "The least seconds between a formation's accents"}],
];

/**
 * The nearest beat, in seconds: a bar's number would slide off its music if the grid were corrected. It is rounded down,
 * so that the beat lies after the edge.
 * @param {Context} context @param {number} time
 */
function positionOf({preview: {level}}, time) {
  const beat = nearestBeat(level, time);
  return Math.floor((beat >= 0 && beat < level.duration ? beat : time) * 100) / 100;
}

/** @param {Settings} setting @param {string} placeholder @param {number} seconds */
const settingFields = (setting, placeholder, seconds) =>
  SETTINGS.map(([label, limits]) =>
    numberField(label, setting(label.toLowerCase()), {...limits, placeholder}, seconds),
  );

/** @param {string} label @param {Setting} setting a list of names @param {string[]} names @param {string[]} usual those that apply if there is no list */
function tickList(label, setting, names, usual) {
  /** @param {unknown} value */
  const ticked = (value) => (value === undefined ? usual : listOf(value));
  /** @param {string} name @param {boolean} isWanted */
  const toggle = (name, isWanted) =>
    setting.update((value) => {
      const wanted = names.filter((each) => (each === name ? isWanted : ticked(value).includes(each)));
      if (!wanted.length && usual.length) throw new Error("a region needs a difficulty; remove it if you want none");
      return wanted.join() === usual.join() && setting.inherited === undefined ? undefined : wanted;
    });
  const boxes = names.map((name) =>
    checkbox(name, ticked(setting.value).includes(name), (isWanted) => toggle(name, isWanted)),
  );
  return h(
    "div",
    {class: "field", role: "group", "aria-label": label},
    h("span", {}, label),
    h("span", "row wrap", boxes),
  );
}

/** @param {Context} context @param {Settings} setting @param {{start: number, end: number}} span */
function whereFields(context, setting, span) {
  const {session, player, preview} = context;
  const isBySection = setting("section").value !== undefined;
  const other = isBySection
    ? {from: positionOf(context, span.start), to: positionOf(context, span.end)}
    : {section: preview.level.sectionAt((span.start + span.end) / 2)?.label ?? "A"};
  const swap = () =>
    session.change(({recipe}) => {
      for (const key of ["section", "from", "to"]) {
        const {path, inherited} = setting(key);
        removeEverywhere(recipe, path);
        writeAt(recipe, path, Reflect.get(other, key) ?? (inherited === undefined ? undefined : null));
      }
    });
  /** @param {string} label */
  const edge = (label) => {
    const end = setting(label.toLowerCase());
    const here = iconButton(`${label} the playhead`, "M8 6v8M5 2h6L8 6z", () =>
      end.update(() => positionOf(context, player.time)),
    );
    return timeField(label, end, {placeholder: "17:1 or seconds"}, here);
  };
  return [
    h(
      "div",
      {class: "group", "data-key": isBySection},
      isBySection ? sectionsField(setting("section"), "B or drop") : [edge("From"), edge("To")],
    ),
    h("div", "row", button(isBySection ? "Give it times instead" : "Give it sections instead", swap, {class: "link"})),
  ];
}

/** @param {Context} context @param {string} name */
function regionForm(context, name) {
  const {level} = context.preview;
  /** @type {Settings} */
  const setting = (key, usual) => new Setting(context, ["regions", name, key], usual);
  const span = level.file.regions?.find((region) => region.name === name) ?? {start: 0, end: level.duration};
  const seed = setting("seed");
  const seedBox = numberBox(seed.value, seed.set, {
    min: 0,
    max: 2 ** 32 - 1,
    step: 1,
    placeholder: "the level's",
    "aria-label": "Seed",
  });
  return [
    group(
      "Where and what",
      whereFields(context, setting, span),
      tickList("At", setting("only"), DIFFICULTIES, DIFFICULTIES),
      tickList("Mute", setting("mute"), namesAt(context, ["rules"]), []),
      nameField("Formation", setting("formation"), [["", "Any"], ...namesAt(context, ["formations"])]),
      settingField("Seed", seed, seedBox),
    ),
    group("Settings here", settingFields(setting, "same", span.end - span.start)),
  ];
}

/** @param {Context} context @param {string} name @param {"locks" | "rerolls"} kind */
function aboutEdit({session, preview}, name, kind) {
  const span = preview.level.file.regions?.find((region) => region.name === name);
  return group(
    kind === "locks" ? "A lock" : "A reroll",
    span && hint(`From ${clock(span.start)} to ${clock(span.end)}.`),
    h(
      "div",
      "row",
      button(kind === "locks" ? "Unlock" : "Restore", () => takeBack(session, kind, name)),
    ),
  );
}

export class RegionsPanel {
  #chooser = new Chooser("region");

  /** It starts as the loop, or else as the section at the playhead. @param {Context} context @param {string[]} names */
  #add(context, names) {
    const {player, preview} = context;
    const {start, end} = player.loop ??
      preview.level.sectionAt(player.time + 1e-3) ?? {start: 0, end: preview.level.duration};
    const about = `A region is a span with settings of its own. This one starts as ${clock(start)} to ${clock(end)}.`;
    return this.#chooser.add(context, names, about, (name) => ({
      name,
      from: positionOf(context, start),
      to: positionOf(context, end),
    }));
  }

  /** @param {Context} context @param {string} name @param {"locks" | "rerolls" | undefined} kind */
  #form(context, name, kind) {
    if (kind) return [aboutEdit(context, name, kind)];
    if (name !== WHOLE_TRACK) return regionForm(context, name);
    const fields = settingFields(
      (key) => new Setting(context, [key], key === "density" ? 1 : undefined),
      "",
      context.preview.level.duration,
    );
    return [group("How busy it is", fields.slice(0, 4)), group("How hard it is", fields.slice(4))];
  }

  /** @param {Context} context */
  render(context) {
    const names = [WHOLE_TRACK, ...namesAt(context, ["regions"])];
    const name = this.#chooser.chosenOf(names);
    const kind = /** @type {const} */ (["locks", "rerolls"]).find((each) => context.preview.edits[each].includes(name));
    const add = () => this.#add(context, names);
    /** @param {string} wanted */
    const reveal = (wanted) => {
      const region = context.preview.level.file.regions?.find((each) => each.name === wanted);
      if (region) context.view.reveal(region.start);
    };
    return [
      this.#chooser.render(context, {names, chosen: name, add, canDrop: !kind, onChoose: reveal}),
      h("div", {class: "columns", "data-key": name}, this.#form(context, name, kind)),
    ];
  }
}

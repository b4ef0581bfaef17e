/**
 * The settings of the whole track, and a form for each region that differs from it.
 * @typedef {import("./context.js").Context} Context
 * @typedef {(key: string, usual?: unknown) => Setting} Settings of one region, or of the whole track
 */
import {button, group, hint, iconButton, numberBox} from "../core/controls.js";
import {h} from "../core/dom.js";
import {DIFFICULTIES, clock, nearestBeat} from "../core/format.js";
import {wordsFor} from "../core/games.js";
import {propose} from "../design/edits.js";
import {takeBack} from "../design/sections.js";
import {Setting, namesAt, removeEverywhere, writeAt} from "../design/settings.js";
import {Chooser} from "./chooser.js";
import {isSeeded} from "./level.js";
import {nameField, sectionsField, settingField, tickList, timeField} from "./fields.js";
import {BUSYNESS, HARDNESS, PATTERNS, tuningFields} from "./tuning.js";

const WHOLE_TRACK = "Whole track";

/**
 * The nearest beat, in seconds: a bar's number would slide off its music if the grid were corrected. It is rounded down,
 * so that the beat lies after the edge.
 * @param {Context} context @param {number} time
 */
function positionOf({preview: {level}}, time) {
  const beat = nearestBeat(level, time);
  return Math.floor((beat >= 0 && beat < level.duration ? beat : time) * 100) / 100;
}

/** @param {Context} context @param {Settings} setting @param {{start: number, end: number}} span */
function whereFields(context, setting, span) {
  const {session, player, preview} = context;
  const isBySection = setting("section").value !== undefined;
  const other = isBySection
    ? {from: positionOf(context, span.start), to: positionOf(context, span.end)}
    : {section: preview.level.sectionAt((span.start + span.end) / 2)?.label ?? "A"};
  const repeats = setting("repeat", 1).value;
  const notes =
    repeats > 1 ? [`It now plays ${repeats} times. It will play once in each section ${other.section}.`] : [];
  const swap = () =>
    propose(
      session,
      {title: `Give it ${isBySection ? "times" : "sections"} instead?`, verb: "Change it", notes},
      ({recipe}) => {
        // A section says where it occurs, so the repeats go with the times.
        for (const key of ["section", "from", "to", ...(isBySection ? [] : ["repeat", "every"])]) {
          const {path, inherited} = setting(key);
          removeEverywhere(recipe, path);
          writeAt(recipe, path, Reflect.get(other, key) ?? (inherited === undefined ? undefined : null));
        }
      },
    );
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
      tickList("At", setting("only"), DIFFICULTIES, {
        usual: DIFFICULTIES,
        ifNone: "a region needs a difficulty; remove it if you want none",
      }),
      tickList("Mute", setting("mute"), namesAt(context, ["rules"])),
      level.game === "ship" &&
        nameField("Formation", setting("formation"), [["", "Any"], ...namesAt(context, ["formations"])]),
      level.game === "keys" && nameField("Pattern", setting("pattern"), [["", "Any"], ...PATTERNS]),
      isSeeded(context) && settingField("Seed", seed, seedBox),
    ),
    group(
      "Settings here",
      tuningFields([...BUSYNESS, ...HARDNESS[level.game]], setting, "same", span.end - span.start),
    ),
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
    /** @type {Settings} */
    const setting = (key) => new Setting(context, [key], key === "density" ? 1 : undefined);
    const hardness = tuningFields(HARDNESS[context.preview.level.game], setting, "");
    return [
      group("How busy it is", tuningFields(BUSYNESS, setting, "")),
      hardness.length > 0 && group("How hard it is", hardness),
    ];
  }

  /** @param {Context} context */
  render(context) {
    const names = [WHOLE_TRACK, ...namesAt(context, ["regions"])];
    const name = this.#chooser.chosenOf(names);
    const {level, edits} = context.preview;
    // In a level of events, a reroll that is left from another game is a region like any other.
    const kind =
      wordsFor(level).play && /** @type {const} */ (["locks", "rerolls"]).find((each) => edits[each].includes(name));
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

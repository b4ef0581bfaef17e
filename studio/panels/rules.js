/**
 * A form for each rule. It shows the rule with what it inherits, and writes only what is changed.
 * @typedef {import("./context.js").Context} Context
 * @typedef {(key: string, usual?: unknown) => Setting} Settings of one rule
 */
import {field, group, numberBox, select, slider, tickBox} from "../core/controls.js";
import {h} from "../core/dom.js";
import {wordsFor} from "../core/games.js";
import {Setting, isObject, listOf, namesAt} from "../design/settings.js";
import {Chooser} from "./chooser.js";
import {cueing} from "./cues.js";
import {
  curveButton,
  nameField,
  numberField,
  scopeButton,
  sectionsField,
  settingField,
  tickList,
  timeField,
} from "./fields.js";
import {SourcesForm} from "./sources.js";
import {CHORDS_AND_HOLDS, PATTERNS, tuningFields} from "./tuning.js";

const PLACES = ["gray", "pitch", "melody", "sweep", "zigzag", "random", "kit"];
const WEIGHTS = {min: 0, max: 3, step: 0.1};

/** @param {Settings} setting */
const limits = (setting) => [
  numberField("Strength", setting("strength"), {
    min: 0,
    max: 1,
    placeholder: "0 to 1",
    title: "The least strength, from 0 to 1",
  }),
  numberField("Rate", setting("rate"), {min: 0, max: 100, placeholder: "a second", title: "The most moments a second"}),
  numberField("Density", setting("density"), {min: 0, max: 10, placeholder: "1", title: "Multiplies the rate"}),
  timeField("Gap", setting("min_gap"), {
    placeholder: "0.2 or 1/2",
    title: "The least time between moments: seconds, or beats as 1/2",
  }),
  sectionsField(setting("section"), "all"),
];

/**
 * A slider for each name of a choice.
 * @param {Context} context @param {Setting} choice
 * @param {string[]} [all] every name that there is, if the choice is of all of them unless it is given
 */
function weights(context, choice, all) {
  /** @param {unknown} value */
  const listed = (value) => (value === undefined ? (all ?? []) : listOf(value));
  /** @param {string} name */
  const weigh = (name) => {
    const isWeighed = isObject(choice.value);
    const weight = new Setting(context, [...choice.path, name]);
    const value = isWeighed ? (weight.value ?? 0) : Number(listed(choice.value).includes(name));
    // A name or a list of names has no weights yet, so they are written for all of them at once.
    const setAll = (/** @type {number} */ wanted) =>
      choice.update((names) => ({
        ...(isObject(names) ? names : Object.fromEntries(listed(names).map((each) => [each, 1]))),
        [name]: wanted,
      }));
    const control =
      typeof value === "number"
        ? slider(value, isWeighed ? weight.set : setAll, {...WEIGHTS, "aria-label": name, title: String(value)})
        : curveButton(name, weight, {min: 0, max: 100});
    return settingField(name, weight, control);
  };
  const names = all ?? (isObject(choice.value) ? namesAt(context, choice.path) : listOf(choice.value));
  return h("div", "pairs", names.map(weigh));
}

/** @param {Setting} setting of a rule's `place` */
function placing(setting) {
  const place = setting.value;
  const kind = typeof place === "string" ? place : PLACES.find((name) => isObject(place) && name in place);
  const range = (kind && isObject(place) && place[kind]) || [0, 1];
  /** @type {(string | [string, string])[]} */
  const options = kind
    ? PLACES
    : [["", typeof place === "number" ? `Always at ${place}` : "Its own; see Text"], ...PLACES];
  const isNarrowed = Array.isArray(range) && range.join() !== "0,1";
  /** The range stays. @param {string} name */
  const choose = (name) => name && setting.set(isNarrowed ? {[name]: range} : name);
  /** @param {number} end */
  const edge = (end) =>
    numberBox(
      range[end],
      (value = end) => setting.set({...(isObject(place) && place), [String(kind)]: range.with(end, value)}),
      {min: 0, max: 1, "aria-label": end ? "To" : "From"},
    );
  return [
    settingField("Place", setting, select(options, kind ?? "", choose, {"aria-label": "Place"})),
    !!kind && Array.isArray(range) && range.every(Number.isFinite) && field("Between", edge(0), edge(1)),
  ];
}

/** @param {Context} context @param {Settings} setting */
const spawning = (context, setting) =>
  group(
    "Spawns",
    nameField("Kind", setting("spawn"), namesAt(context, ["prototypes"])),
    nameField("Path", setting("path", "straight"), ["straight", ...namesAt(context, ["paths"])]),
    placing(setting("place", "gray")),
  );

/** @param {Context} context @param {Settings} setting */
function charting(context, setting) {
  const {lanes} = context.preview.level;
  const all = Array.from({length: lanes}, (_, lane) => lane);
  const lane = setting("lane");
  const options = {usual: all, ifNone: "a rule needs a lane; untick the rule if you want no notes from it"};
  return [
    group("How often each pattern plays", weights(context, setting("patterns"), PATTERNS)),
    group(
      "Its notes",
      h("div", "row", tickList("Lanes", lane, all, options), h("span", "spacer"), scopeButton(lane, "lanes")),
      tuningFields(CHORDS_AND_HOLDS, setting, "same"),
    ),
  ];
}

/** What a rule makes of its moments. In any game it may put cues there. @param {Context} context @param {Settings} setting */
function making(context, setting) {
  const {game} = context.preview.level;
  /** @param {string[]} keys */
  const hasAny = (...keys) => keys.some((key) => setting(key).value !== undefined);
  const cues = (game === "events" || hasAny("cue")) && cueing(context, setting);
  if (game === "events" || (cues && !hasAny("spawn", "formations", "patterns", "lane"))) return [cues];
  if (game === "keys") return [...charting(context, setting), cues];
  if (!hasAny("formations")) return [spawning(context, setting), cues];
  return [group("How often each formation plays", weights(context, setting("formations"))), cues];
}

/** @param {Context} context @param {string} name */
function newRule({preview}, name) {
  const {game, prototypes} = preview.level;
  if (game === "events") return {name, on: "kick", cue: name, extra: true};
  if (game === "keys") return {name, on: "kick", patterns: "drums", min_gap: "1/1"};
  const kinds = Object.keys(prototypes);
  const spawn = kinds.find((kind) => prototypes[kind].role === "hazard") ?? kinds[0];
  return {name, on: "kick", spawn, place: "gray", min_gap: "1/1"};
}

export class RulesPanel {
  #chooser = new Chooser("rule");
  #sources = new SourcesForm();

  /** @param {Context} context */
  render(context) {
    const names = namesAt(context, ["rules"]);
    /** @param {string} each */
    const enabled = (each) => new Setting(context, ["rules", each, "enabled"], true);
    const name = this.#chooser.chosenOf(
      names,
      names.find((each) => enabled(each).value),
    );
    const about = `A rule turns sounds into ${wordsFor(context.preview.level).noun}s. This one starts on the kick drum.`;
    const list = this.#chooser.render(context, {
      names,
      chosen: name,
      add: () => this.#chooser.add(context, names, about, (wanted) => newRule(context, wanted)),
      before: (each) =>
        tickBox(enabled(each).value, (value) => enabled(each).update(() => value), {"aria-label": `Enable ${each}`}),
    });
    /** @type {Settings} */
    const setting = (key, usual) => new Setting(context, ["rules", name, key], usual);
    if (!name) return [list];
    const sources = setting("on");
    return [
      list,
      h(
        "div",
        {class: "columns", "data-key": name},
        group(["Listens to", scopeButton(sources, "listening")], this.#sources.render(sources), limits(setting)),
        making(context, setting),
      ),
    ];
  }
}

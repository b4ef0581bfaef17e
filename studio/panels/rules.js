/**
 * A form for each rule. It shows the rule with what it inherits, and writes only what is changed.
 * @typedef {import("./context.js").Context} Context
 * @typedef {(key: string, usual?: unknown) => Setting} Settings of one rule
 */
import {field, group, numberBox, select, slider, tickBox} from "../core/controls.js";
import {h} from "../core/dom.js";
import {Setting, isObject, listOf, namesAt} from "../design/settings.js";
import {Chooser} from "./chooser.js";
import {curveButton, nameField, numberField, scopeButton, sectionsField, settingField, timeField} from "./fields.js";
import {SourcesForm} from "./sources.js";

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

/** @param {Context} context @param {Setting} formations */
function weights(context, formations) {
  /** @param {string} name */
  const weigh = (name) => {
    const weight = new Setting(context, [...formations.path, name], 1);
    // A name or a list of names has no weights yet, so they are written for all of them at once.
    const setAll = (/** @type {number} */ value) =>
      formations.update((names) => ({
        ...(isObject(names) ? names : Object.fromEntries(listOf(names).map((each) => [each, 1]))),
        [name]: value,
      }));
    const control =
      typeof weight.value === "number"
        ? slider(weight.value, isObject(formations.value) ? weight.set : setAll, {
            ...WEIGHTS,
            "aria-label": name,
            title: String(weight.value),
          })
        : curveButton(name, weight, {min: 0, max: 100});
    return settingField(name, weight, control);
  };
  const names = isObject(formations.value) ? namesAt(context, formations.path) : listOf(formations.value);
  return group("How often each formation plays", h("div", "pairs", names.map(weigh)));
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

/** @param {Context} context @param {string} name */
function newRule({preview}, name) {
  const {prototypes} = preview.level.file;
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
    const about = "A rule turns sounds into spawns. This one starts on the kick drum.";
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
    const [sources, formations] = [setting("on"), setting("formations")];
    return [
      list,
      h(
        "div",
        {class: "columns", "data-key": name},
        group(["Listens to", scopeButton(sources, "listening")], this.#sources.render(sources), limits(setting)),
        formations.value ? weights(context, formations) : spawning(context, setting),
      ),
    ];
  }
}

/**
 * A form for each rule. It shows the rule with what it inherits, and writes only what is changed.
 * @typedef {import("../core/api.js").Recipe} Recipe
 * @typedef {import("./context.js").Context} Context
 * @typedef {(key: string) => (value: unknown) => void} Setter
 */
import {button, checkbox, field, group, hint, numberBox, select, slider, textBox} from "../core/controls.js";
import {askText} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {listOf, put} from "../design/settings.js";

const SOURCES = ["kick", "snare", "hat", "onset", "peak", "melody", "beat", "downbeat", "subdivision", "midi"];
const PLACES = ["gray", "pitch", "sweep", "zigzag", "random", "kit"];
const IN_TEXT = "Several; see Text";

/** @type {(source: string | Recipe) => string | undefined} */
const kindOf = (source) => (typeof source === "string" ? source : SOURCES.find((kind) => kind in source));

/** A choice as weights. @param {unknown} choice @returns {Recipe} */
const weightsOf = (choice) =>
  choice?.constructor === Object
    ? /** @type {Recipe} */ (choice)
    : Object.fromEntries(listOf(choice).map((name) => [name, 1]));

/** @param {unknown} value @param {string[]} names @param {(value: unknown) => void} set */
const chooseOne = (value, names, set) =>
  typeof value === "string"
    ? select(names, value, set)
    : select([["", IN_TEXT], ...names], "", (name) => name && set(name));

/** @param {Recipe} rule @param {Setter} set */
function listening(rule, set) {
  const sources = listOf(rule.on);
  /** @param {string} kind @param {boolean} wanted */
  const toggle = (kind, wanted) =>
    set("on")(wanted ? [...sources, kind] : sources.filter((source) => kindOf(source) !== kind));
  /** @param {string} label @param {string} key @param {import("../core/dom.js").Props} props */
  const number = (label, key, props) =>
    field(
      label,
      typeof (rule[key] ?? 0) === "number"
        ? numberBox(rule[key], set(key), {min: 0, ...props})
        : hint("A curve; see Text"),
    );
  return group(
    "Listens to",
    h(
      "div",
      "checks",
      SOURCES.map((kind) =>
        checkbox(
          kind,
          sources.some((source) => kindOf(source) === kind),
          (wanted) => toggle(kind, wanted),
        ),
      ),
    ),
    h(
      "div",
      "pairs",
      number("Strength", "strength", {max: 1, placeholder: "0 to 1", title: "The least strength, from 0 to 1"}),
      number("Rate", "rate", {placeholder: "a second", title: "The most moments a second"}),
      number("Density", "density", {placeholder: "1", title: "Multiplies the rate"}),
      field(
        "Gap",
        rule.min_gap instanceof Object
          ? hint("A curve; see Text")
          : textBox(rule.min_gap, (text) => set("min_gap")(text && isFinite(Number(text)) ? Number(text) : text), {
              placeholder: "0.2 or 1/2",
              title: "The least time between moments: seconds, or beats as 1/2",
            }),
      ),
      field(
        "Sections",
        textBox(
          listOf(rule.section).join(" "),
          (text) => set("section")(text.toUpperCase().match(/\w+/g) ?? undefined),
          {placeholder: "all"},
        ),
      ),
    ),
  );
}

/** @param {Recipe} rule @param {Recipe} flat @param {Setter} set */
function spawning(rule, flat, set) {
  if (rule.formations) {
    const weights = weightsOf(rule.formations);
    /** @param {string} name */
    const weigh = (name) =>
      field(
        name,
        typeof weights[name] === "number"
          ? slider(weights[name], (weight) => set("formations")({...weights, [name]: weight}), {
              min: 0,
              max: 3,
              step: 0.1,
            })
          : hint("A curve"),
      );
    return group("How often each formation plays", h("div", "pairs", Object.keys(weights).map(weigh)));
  }
  const place = rule.place ?? "gray";
  const kind = typeof place === "string" ? place : PLACES.find((name) => place instanceof Object && name in place);
  const range = (kind && place[kind]) || [0, 1];
  /** @param {number} end */
  const edge = (end) =>
    numberBox(
      range[end],
      (value = end) => set("place")({...(place instanceof Object && place), [String(kind)]: range.with(end, value)}),
      {min: 0, max: 1, "aria-label": end ? "To" : "From"},
    );
  return group(
    "Spawns",
    field("Kind", chooseOne(rule.spawn, Object.keys(flat.prototypes ?? {}), set("spawn"))),
    field("Path", chooseOne(rule.path ?? "straight", ["straight", ...Object.keys(flat.paths ?? {})], set("path"))),
    field("Place", chooseOne(kind, PLACES, set("place"))),
    kind && range.every(Number.isFinite) && field("Between", edge(0), edge(1)),
  );
}

export class RulesPanel {
  #chosen = "";

  /** @param {Context} context */
  render({session, preview: {flat}}) {
    const own = listOf(session.design.recipe.rules);
    const names = [...new Set([...listOf(flat.rules), ...own].map(({name}) => name))];
    /** The preview may lag behind the design, or have failed. @param {string} name @returns {Recipe} */
    const merged = (name) => ({
      ...listOf(flat.rules).find((rule) => rule.name === name),
      ...own.find((rule) => rule.name === name),
    });
    const name = names.includes(this.#chosen)
      ? this.#chosen
      : (names.find((each) => merged(each).enabled !== false) ?? names[0]);
    /** @param {string} ruleName @returns {Setter} */
    const setter = (ruleName) => (key) => (value) =>
      session.change(({recipe}) => {
        const rules = listOf(recipe.rules);
        if (!rules.some((rule) => rule.name === ruleName)) rules.push({name: ruleName});
        put(
          rules.find((rule) => rule.name === ruleName),
          key,
          value,
        );
        put(
          recipe,
          "rules",
          rules.filter((rule) => Object.keys(rule).length > 1),
        );
      }, `${ruleName}.${key}`);
    /** @param {string} wanted */
    const choose = (wanted) => {
      this.#chosen = wanted;
      session.notify();
    };
    const add = async () => {
      const wanted = await askText({
        title: "Add a rule",
        about: "A rule turns sounds into spawns. This one starts on the kick drum.",
        label: "Name",
        button: "Add",
        input: {pattern: "[^@#]+"},
      });
      if (names.includes(wanted)) throw new Error(`there is already a rule called “${wanted}”`);
      if (!wanted) return;
      const kinds = Object.keys(flat.prototypes ?? {});
      const spawn = kinds.find((kind) => flat.prototypes[kind].role === "hazard") ?? kinds[0];
      this.#chosen = wanted;
      session.change(({recipe}) =>
        put(recipe, "rules", [
          ...listOf(recipe.rules),
          {name: wanted, on: "kick", spawn, place: "gray", min_gap: "1/1"},
        ]),
      );
    };
    const drop = () =>
      session.change(({recipe}) =>
        put(
          recipe,
          "rules",
          listOf(recipe.rules).filter((rule) => rule.name !== name),
        ),
      );
    /** @param {string} each */
    const item = (each) =>
      h(
        "li",
        "row",
        h("input", {
          type: "checkbox",
          "aria-label": `Enable ${each}`,
          checked: merged(each).enabled !== false,
          onchange: () => setter(each)("enabled")(merged(each).enabled === false),
        }),
        button(each, () => choose(each), {"aria-pressed": String(each === name)}),
      );
    const mine = own.find((rule) => rule.name === name);
    return [
      h(
        "div",
        "chooser",
        h("ul", {}, names.map(item)),
        h("div", "row wrap", button("Add rule", add), mine && button(mine.spawn && mine.on ? "Remove" : "Reset", drop)),
      ),
      name && listening(merged(name), setter(name)),
      name && spawning(merged(name), flat, setter(name)),
    ];
  }
}

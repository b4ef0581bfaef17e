/**
 * Fields that show a setting as it applies at the difficulty on view, and say at which difficulties that is.
 * @typedef {import("../design/settings.js").Setting} Setting
 * @typedef {import("../core/dom.js").Child} Child
 * @typedef {{min: number, max: number, step?: number, placeholder?: string, title?: string, isProperty?: boolean}} Limits
 */
import {button, checkbox, field, iconButton, numberBox, select, textBox} from "../core/controls.js";
import {confirmNotes} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {DIFFICULTIES, timeOrSeconds} from "../core/format.js";
import {listOf} from "../design/settings.js";
import {askCurve, describeCurve} from "./curves.js";

/** @param {Setting} setting @param {string} label */
export function scopeButton(setting, label) {
  const {isOverridden, overriddenElsewhere: others, difficulty} = setting;
  const props = {class: "scope", "aria-label": `Where ${label} applies`, "aria-pressed": String(isOverridden)};
  const share = async () => {
    const note = `The values at ${others.join(", ")} are replaced.`;
    if (!others.length || (await confirmNotes(`Use this ${label} at every difficulty?`, [note], "Use it")))
      await setting.share();
  };
  if (isOverridden)
    return button(difficulty, share, {
      ...props,
      title: `This is ${difficulty}'s own value. Press to use it at every difficulty.`,
    });
  const sharing = DIFFICULTIES.filter((each) => !others.includes(each));
  return button(others.length ? `${sharing.length} of 4` : "all", () => setting.override(), {
    ...props,
    disabled: setting.value === undefined,
    title: `This applies at ${sharing.join(", ")}. Press to give ${difficulty} a value of its own.`,
  });
}

/** @param {string} label @param {Setting} setting @param {Child[]} controls */
export const settingField = (label, setting, ...controls) =>
  field(label, ...controls, scopeButton(setting, label.toLowerCase()));

/** Opens the form for a curve. @param {string} label @param {Setting} setting @param {Limits} limits @param {number} [seconds] that it spans */
export function curveButton(label, setting, limits, seconds = setting.preview.level.duration) {
  const {value} = setting;
  const edit = async () => {
    const answer = await askCurve(label, value, {...limits, seconds});
    if (answer !== undefined) await setting.update(() => answer);
  };
  return value instanceof Object
    ? button(describeCurve(value), edit, {class: "curve", "aria-label": `${label} curve`, title: describeCurve(value)})
    : iconButton(`Make ${label.toLowerCase()} a curve`, "M2 12c5 0 7-8 12-8", edit);
}

/** A number, or a curve. @param {string} label @param {Setting} setting @param {Limits} limits @param {number} [seconds] */
export const numberField = (label, setting, limits, seconds) =>
  settingField(
    label,
    setting,
    !(setting.value instanceof Object) && numberBox(setting.value, setting.set, {...limits, "aria-label": label}),
    curveButton(label, setting, limits, seconds),
  );

/** Seconds, or any other way to write a time. @param {string} label @param {Setting} setting @param {import("../core/dom.js").Props} props @param {Child[]} more */
export const timeField = (label, setting, props, ...more) =>
  settingField(
    label,
    setting,
    setting.value instanceof Object
      ? curveButton(label, setting, {min: 0, max: 3600})
      : textBox(setting.value, (text) => setting.set(timeOrSeconds(text)), {...props, "aria-label": label}),
    ...more,
  );

/** Labels or roles of sections. @param {Setting} setting @param {string} placeholder */
export function sectionsField(setting, placeholder) {
  /** A label is a capital, and a role is a word. @param {string} text */
  const parse = (text) =>
    text.match(/[^\s,]+/g)?.map((word) => (word.length > 2 ? word.toLowerCase() : word.toUpperCase()));
  const box = textBox([setting.value ?? []].flat().join(" "), (text) => setting.set(parse(text)), {
    placeholder,
    title: "Labels or roles, such as B or drop",
    "aria-label": "Sections",
  });
  return settingField("Sections", setting, box);
}

/** One of some names. @param {string} label @param {Setting} setting @param {(string | [string, string])[]} names */
export function nameField(label, setting, names) {
  const {value = ""} = setting;
  const isSeveral = value instanceof Object;
  /** @type {(string | [string, string])[]} */
  const other = names.some((name) => [name].flat()[0] === value)
    ? []
    : [isSeveral ? ["several", "Several; see Text"] : [value, value || "None"]];
  const choose = (/** @type {string} */ name) => (isSeveral && name === "several") || setting.set(name);
  return settingField(
    label,
    setting,
    select([...other, ...names], isSeveral ? "several" : value, choose, {"aria-label": label}),
  );
}

/**
 * @template {string | number} T
 * @param {string} label @param {Setting} setting a list @param {T[]} choices
 * @param {{usual?: T[], ifNone?: string, nameOf?: (choice: T) => string}} options `usual` apply if there is no list,
 *   and `ifNone` says why the last cannot be unticked
 */
export function tickList(label, setting, choices, {usual = [], ifNone, nameOf = String} = {}) {
  /** @param {unknown} value */
  const ticked = (value) => (value === undefined ? usual : listOf(value));
  /** @param {T} choice @param {boolean} isWanted */
  const toggle = (choice, isWanted) =>
    setting.update((value) => {
      const wanted = choices.filter((each) => (each === choice ? isWanted : ticked(value).includes(each)));
      if (!wanted.length && ifNone) throw new Error(ifNone);
      return wanted.join() === usual.join() && setting.inherited === undefined ? undefined : wanted;
    });
  const boxes = choices.map((choice) =>
    checkbox(nameOf(choice), ticked(setting.value).includes(choice), (isWanted) => toggle(choice, isWanted)),
  );
  return h(
    "div",
    {class: "field", role: "group", "aria-label": label},
    h("span", {}, label),
    h("span", "row wrap", boxes),
  );
}

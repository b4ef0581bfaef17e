/**
 * The panels' parts for cues: a rule's cue and its properties, and the cues at the playhead.
 * @typedef {import("./context.js").Context} Context
 * @typedef {import("./rules.js").Settings} Settings
 */
import {button, group, hint, iconButton, textBox, tickBox} from "../core/controls.js";
import {askText} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {place, round} from "../core/format.js";
import {Setting, isObject, namesAt, removeEverywhere, writeAt} from "../design/settings.js";
import {countWhile} from "../reader/warpbeat-level.js";
import {curveButton, settingField} from "./fields.js";

const ANY_NUMBER = {min: -1e9, max: 1e9, isProperty: true};
const CURVE_KEYS = ["curve", "intensity"];

/** @type {(value: any) => boolean} */
const isCurve = (value) => isObject(value) && CURVE_KEYS.some((key) => Array.isArray(value[key]));

/** What is typed is JSON if it can be, and otherwise text. @param {string} text */
function parseValue(text) {
  try {
    return JSON.parse(text) ?? text;
  } catch {
    return text;
  }
}

/** Text that would be read as something else is shown in quotes. @param {unknown} value */
const showValue = (value) => (typeof value === "string" && parseValue(value) === value ? value : JSON.stringify(value));

/** @param {Context} context @param {string[]} path @param {string} name */
function propertyField(context, path, name) {
  const setting = new Setting(context, [...path, name]);
  const {value} = setting;
  const remove = () =>
    context.session.change(({recipe}) => {
      removeEverywhere(recipe, setting.path);
      if (setting.inherited !== undefined) writeAt(recipe, setting.path, null);
    });
  return settingField(
    name,
    setting,
    !isCurve(value) && textBox(showValue(value), (text) => setting.set(parseValue(text)), {"aria-label": name}),
    (isCurve(value) || typeof value === "number") && curveButton(name, setting, ANY_NUMBER),
    iconButton(`Remove ${name}`, "M4 4l8 8M12 4l-8 8", remove),
  );
}

/** @param {Context} context @param {Setting} properties */
function propertyFields(context, {path}) {
  const names = namesAt(context, path);
  const add = async () => {
    const about = "A value of your own, which your game gets with each of the rule's cues.";
    const name = await askText({title: "Add a property", about, label: "Name", button: "Add"});
    if (names.includes(name)) throw new Error(`there is already a property called “${name}”`);
    if (name) await new Setting(context, [...path, name]).update((value) => value ?? 1);
  };
  return [...names.map((name) => propertyField(context, path, name)), h("div", "row", button("Add property", add))];
}

/** The two cannot go together. @param {Settings} setting */
function sharingFields(setting) {
  const [extra, fill] = [setting("extra", false), setting("fill", false)];
  /** @param {string} label @param {Setting} flag @param {Setting} other @param {string} meaning */
  const flagField = (label, flag, other, meaning) =>
    settingField(
      label,
      flag,
      tickBox(flag.value, (value) => flag.update(() => value), {
        "aria-label": label,
        disabled: other.value && !flag.value,
      }),
      h("span", "hint spacer", meaning),
    );
  return [
    flagField("Extra", extra, fill, "Takes no room from other rules"),
    flagField("Fill", fill, extra, "Makes up what others leave"),
  ];
}

/** @param {Context} context @param {Settings} setting */
export function cueing(context, setting) {
  const cue = setting("cue");
  /** @param {string} name */
  const rename = (name) => {
    if (name || cue.inherited) return cue.set(name);
    context.session.notify();
    throw new Error("a cue needs a name");
  };
  return group(
    "Cue",
    settingField("Name", cue, textBox(cue.value, rename, {"aria-label": "Cue name"})),
    context.preview.level.game === "events" && sharingFields(setting),
    propertyFields(context, setting("properties")),
  );
}

/** The cues of the last moment that the playhead has reached. @param {import("../reader/warpbeat-level.js").Level} level @param {number} time */
function cuesAt({cues}, time) {
  const end = countWhile(cues, (cue) => cue.time <= time + 1e-3);
  const start = countWhile(cues, (cue) => cue.time < cues[end - 1]?.time);
  return cues.slice(start, end);
}

/** @param {Context} context */
export function aboutCues({preview: {level}, player}) {
  const cues = player.playing ? [] : cuesAt(level, player.time);
  /** @param {import("../reader/warpbeat-level.js").Cue} cue */
  const facts = ({duration, properties = {}}) => [
    ...(duration ? [`for ${round(duration, 2)} s`] : []),
    ...Object.entries(properties).map(([name, value]) => `${name} ${showValue(value)}`),
  ];
  return group(
    cues.length ? `Cues at ${place(level, cues[0].time)}` : "Cues",
    h(
      "dl",
      "facts why",
      cues.flatMap((cue) => [h("dt", {}, cue.name), h("dd", {}, facts(cue).join(", "))]),
    ),
    hint("Rules make the cues, so change them under Rules. The comma and full stop keys go from cue to cue."),
  );
}

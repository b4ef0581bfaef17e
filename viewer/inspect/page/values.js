/**
 * The look's values as controls.
 * @typedef {import("./types.js").Value} Value
 * @typedef {import("./types.js").Entry} Entry
 * @typedef {import("./tuning.js").Tuning} Tuning
 * @typedef {Event & {target: HTMLInputElement}} InputChange
 */
import {h} from "../../../studio/core/dom.js";

const SLIDER_STEPS = 200; // at least; about one for each of its pixels

/** @param {unknown} value @returns {value is string} */
const isColour = (value) => typeof value === "string" && /^#[\da-f]{6}$/i.test(value);

/** A number, with a decimal point or comma, or else a formula or a colour. @param {string} typed */
function parse(typed) {
  const text = typed.trim();
  const number = Number(text.replace(/^(-?\d*),(\d+)$/, "$1.$2"));
  return text && Number.isFinite(number) ? number : text;
}

/** Without a range of its own, a slider starts half way along. @param {Entry} entry @param {Tuning} tuning */
function sliderRange({name, saved, min, max}, tuning) {
  const [least, greatest] = tuning.savedExtent(name, Number(saved) || 0);
  const reach = 2 * Math.max(-least, greatest) || 1;
  const low = min ?? (least < 0 || (max ?? 1) <= 0 ? -reach : 0);
  const high = max ?? Math.max(reach, low + 1);
  return {min: low, max: high, step: Number(`1e${Math.floor(Math.log10((high - low || 1) / SLIDER_STEPS))}`)};
}

/** The slider or the colour picker, if the value suits one. @param {Entry} entry @param {Value} value @param {Tuning} tuning */
function picker(entry, value, tuning) {
  const {name, saved} = entry;
  if (isColour(saved))
    return h("input", {
      type: "color",
      "aria-label": `${name}: colour`,
      value: (isColour(value) ? value : saved).toLowerCase(),
      oninput: (/** @type {InputChange} */ {target}) => tuning.set(name, target.value),
    });
  const hasRange = entry.min !== undefined && entry.max !== undefined && !Array.isArray(saved);
  if (typeof saved !== "number" && !hasRange) return null;
  const range = sliderRange(entry, tuning);
  return h("input", {
    type: "range",
    "aria-label": `${name}: slider`,
    ...range,
    value: [value, saved].find((each) => typeof each === "number") ?? (range.min + range.max) / 2,
    oninput: (/** @type {InputChange} */ {target}) => tuning.set(name, target.valueAsNumber),
  });
}

/** One box, or one for each part of a vector. @param {Entry} entry @param {Value} value @param {Tuning} tuning */
function textBoxes({name}, value, tuning) {
  const draft = tuning.drafts.get(name);
  const texts = draft?.texts ?? [value].flat().map(String);
  /** @param {number} index @param {string} text */
  const type = (index, text) => {
    const typed = texts.with(index, text);
    tuning.set(name, Array.isArray(value) ? typed.map(parse) : parse(text), typed);
  };
  return texts.map((text, index) =>
    h("input", {
      "aria-label": Array.isArray(value) ? `${name}: ${"xyzw"[index]}` : name,
      "aria-invalid": String(!!draft?.mistake),
      class: typeof value === "string" ? "formula" : "",
      spellcheck: "false",
      autocomplete: "off",
      value: text,
      oninput: (/** @type {InputChange} */ {target}) => type(index, target.value),
      onkeydown: (/** @type {KeyboardEvent} */ {key}) => void (key === "Escape" && tuning.drafts.delete(name)),
    }),
  );
}

/** Under its control, a mistake need not say which value it is in. @param {string} mistake @param {string} name */
function withoutOwnPlace(mistake, name) {
  const place = [`values.${name}: `, `values.${name}.value: `].find((each) => mistake.startsWith(each));
  return mistake.slice(place?.length);
}

/** @param {Entry} entry @param {unknown} inSection its value in this section, if it has its own @param {Tuning} tuning */
function control(entry, inSection, tuning) {
  const {name, about, is_changed: isChanged, saved} = entry;
  const draft = tuning.drafts.get(name);
  const value = draft?.value ?? entry.value;
  const reset = h(
    "button",
    {
      class: "link",
      hidden: !isChanged && !draft?.mistake,
      title: `Back to ${saved}`,
      "aria-label": `Reset ${name}`,
      onclick: () => tuning.reset(name),
    },
    "Reset",
  );
  return h(
    "li",
    {"data-key": name, class: isChanged ? "control changed" : "control"},
    h("div", "row", h("code", {}, name), h("span", {class: "hint about", title: about}, about), reset),
    h("div", "row inputs", picker(entry, value, tuning), textBoxes(entry, value, tuning)),
    draft?.mistake && h("p", {class: "problem", role: "alert"}, withoutOwnPlace(draft.mistake, name)),
    draft?.mistake && h("p", "hint", `It stays ${entry.value}`),
    inSection !== undefined && h("p", "hint", `This section sets it to ${JSON.stringify(inSection)} instead`),
  );
}

/** @param {import("./types.js").Look} look @param {Tuning} tuning */
function actions(look, tuning) {
  const changes = look.values.filter((entry) => entry.is_changed).length;
  const isFile = look.kind === "file";
  const disabled = !changes;
  return h(
    "div",
    "row",
    isFile && h("button", {class: "primary", disabled, onclick: () => tuning.save()}, "Save"),
    h("button", {class: isFile ? "" : "primary", disabled, onclick: () => tuning.download(look)}, "Download"),
    h("button", {disabled: disabled && !tuning.hasMistakes, onclick: () => tuning.reset()}, "Reset all"),
    h("span", "spacer"),
    changes > 0 && h("span", "badge warn", `${changes} unsaved`),
  );
}

/** @param {import("./types.js").State} state @param {Tuning} tuning */
export const valuesPanel = ({look, in_section: section}, tuning) => [
  h(
    "div",
    "group head",
    h(
      "div",
      "row",
      h("h2", {class: "title", title: look.name}, look.name.split("/").at(-1)),
      h("span", "badge", look.kind),
    ),
    actions(look, tuning),
    section.look && h("p", "banner news", `This section shows ${section.look}, which these values do not change.`),
    look.notes.map((note) => h("p", "banner news", note)),
    tuning.failure && h("p", {class: "banner", role: "alert"}, tuning.failure),
  ),
  h(
    "ul",
    {"data-key": look.id},
    look.values.map((entry) => control(entry, new Map(Object.entries(section.values ?? {})).get(entry.name), tuning)),
  ),
  !look.values.length && h("p", "hint", 'This look has no "values". Those that you give it become controls here.'),
];

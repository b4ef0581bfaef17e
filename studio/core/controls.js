/**
 * The controls that every page uses.
 * @typedef {import("./dom.js").Child} Child
 * @typedef {import("./dom.js").Props} Props
 * @typedef {Event & {target: HTMLInputElement}} FieldEvent
 */
import {account, signOut} from "./account.js";
import {attempt, toast} from "./dialogs.js";
import {h} from "./dom.js";

/** For a button that people press several times quickly, and mean each. */
export const REPEATS = {"data-repeats": true};

/**
 * A double click is one click. Its second half may land on whatever the first has put there, as Unlock after Lock.
 * @param {Child} label @param {() => unknown} action @param {Props} [props]
 */
export function button(label, action, props) {
  /** @param {MouseEvent & {currentTarget: HTMLElement}} event */
  const onclick = ({detail: clicks, currentTarget}) => {
    if (clicks < 2 || "repeats" in currentTarget.dataset) attempt(action);
  };
  return h("button", {type: "button", onclick, ...props}, label);
}

/** The control keeps what was chosen while the change is on its way. @param {HTMLElement} control @param {() => unknown} change */
async function whileBusy(control, change) {
  control.ariaBusy = "true";
  await attempt(change);
  control.ariaBusy = null;
}

/** Buttons of which one is pressed. @param {string} label @param {string[]} names @param {string} value @param {(name: string) => unknown} set */
export const segments = (label, names, value, set) =>
  h(
    "div",
    {class: "segments", role: "group", "aria-label": label},
    names.map((name) => button(name, () => set(name), {"aria-pressed": String(name === value)})),
  );

/** @param {string} label @param {string} outline an SVG path in 16 by 16 @param {() => unknown} action @param {Props} [props] */
export const iconButton = (label, outline, action, props) =>
  button(h("svg", {viewBox: "0 0 16 16", "aria-hidden": "true"}, h("path", {d: outline})), action, {
    class: "icon",
    "aria-label": label,
    title: label,
    ...props,
  });

/** @param {string} label @param {Child[]} controls */
export const field = (label, ...controls) => h("label", "field", h("span", {}, label), h("span", "row", ...controls));

/** @param {Child} title @param {Child[]} children */
export const group = (title, ...children) => h("section", "group", h("h3", {}, title), ...children);

/** @param {Child[]} children */
export const hint = (...children) => h("p", "hint", ...children);

/** @param {string} text @param {"good" | "warn" | "bad" | ""} tone */
export const badge = (text, tone = "") => h("span", `badge ${tone}`, text);

/**
 * @param {(string | [string, string])[]} options a value, or a value and its label
 * @param {string} value
 * @param {(value: string) => unknown} set
 * @param {Props} [props]
 */
export const select = (options, value, set, props) =>
  h(
    "select",
    {
      value,
      onchange: (/** @type {FieldEvent} */ event) => whileBusy(event.target, () => set(event.target.value)),
      ...props,
    },
    options.map((option) => {
      const [key, label] = typeof option === "string" ? [option, option] : option;
      return h("option", {value: key}, label);
    }),
  );

/** An empty box gives undefined. @param {number | undefined} value @param {(value: number | undefined) => unknown} set @param {Props} [props] */
export const numberBox = (value, set, props) =>
  h("input", {
    type: "number",
    step: "any",
    ...props,
    value,
    onchange: (/** @type {FieldEvent} */ {target}) =>
      target.reportValidity() && whileBusy(target, () => set(target.value === "" ? undefined : target.valueAsNumber)),
  });

/** @param {string | undefined} value @param {(value: string) => unknown} set @param {Props} [props] */
export const textBox = (value, set, props) =>
  h("input", {
    spellcheck: "false",
    ...props,
    value,
    onchange: (/** @type {FieldEvent} */ {target}) => whileBusy(target, () => set(target.value.trim())),
  });

/** @param {number} value @param {(value: number) => unknown} set @param {{min: number, max: number, step: number} & Props} props */
export const slider = (value, set, props) =>
  h("input", {
    type: "range",
    ...props,
    value,
    oninput: (/** @type {FieldEvent} */ event) => whileBusy(event.target, () => set(event.target.valueAsNumber)),
  });

/** Space plays the track, so Enter ticks it. @param {boolean} checked @param {(checked: boolean) => unknown} set @param {Props} [props] */
export const tickBox = (checked, set, props) =>
  h("input", {
    type: "checkbox",
    ...props,
    checked,
    onchange: (/** @type {FieldEvent} */ {target}) => whileBusy(target, () => set(target.checked)),
    onkeydown: (/** @type {KeyboardEvent & FieldEvent} */ {key, target}) => key === "Enter" && target.click(),
  });

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} set */
export const checkbox = (label, checked, set) => h("label", "check", tickBox(checked, set), label);

/** Text to copy. The clipboard needs HTTPS or localhost, so the text can be selected too. @param {string} label @param {string} text */
export const copyable = (label, text) =>
  h(
    "div",
    "row copyable",
    h("input", {
      readonly: true,
      value: text,
      "aria-label": label,
      onfocus: (/** @type {FieldEvent} */ event) => event.target.select(),
    }),
    button(
      "Copy",
      async () => {
        if (!navigator.clipboard) throw new Error("this page may not use the clipboard; select the text and copy it");
        await navigator.clipboard.writeText(text);
        toast(`${label} copied.`);
      },
      {"aria-label": `Copy ${label.toLowerCase()}`},
    ),
  );

/** What a page shows in place of its content. @param {string} title @param {Child[]} children */
export const placeholder = (title, ...children) => h("div", "placeholder", h("h2", {}, title), ...children);

/** @param {Child[]} children */
export const homeBar = (...children) => [
  h("a", {class: "home", href: "#/", title: "Library"}, h("img", {src: "studio/icon.svg", alt: ""}), "Warpbeat"),
  ...children.flat(2),
];

export const accountBar = () =>
  h(
    "div",
    {class: "row account", role: "group", "aria-label": "Account", hidden: !account.name},
    h("span", {class: "title hint", title: `Signed in as ${account.name}`}, account.name),
    account.readOnly && badge("Read-only", "warn"),
    button("Sign out", signOut, {title: "Unsaved work stays in this browser, for you alone."}),
  );

/** @param {boolean} playing @param {() => unknown} toggle */
export const playButton = (playing, toggle) =>
  iconButton(playing ? "Pause" : "Play", playing ? "M5 3v10M11 3v10" : "M5 3v10l8-5z", toggle, {
    class: "icon play",
    ...REPEATS,
  });

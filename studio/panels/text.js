/** The recipe as JSON and the script as Lua, with each error marked on its line. */
import {button} from "../core/controls.js";
import {h} from "../core/dom.js";
import {tidyJson} from "../core/format.js";
import {lineOfError, syntaxError} from "./places.js";

const LINE_PIXELS = 18; // as style/editor.css has it
const SCRIPT_HINT = `-- Lua, for what rules cannot say:
wait("9:1")
for step = 1, 16 do
  spawn("gem", 0.5 + 0.3 * math.sin(step / 2))
  wait("1/2")
end`;

/**
 * @param {string} label
 * @param {import("../core/dom.js").Props & {value: string}} props
 * @param {(text: string) => void} set
 * @param {{line: number, message: string} | null} error
 * @param {import("../core/dom.js").Child} [remedy]
 */
function codeBox(label, props, set, error, remedy) {
  const count = props.value.split("\n").length;
  /** @param {Event & {target: HTMLTextAreaElement}} event */
  const onscroll = ({target}) => target.parentElement?.style.setProperty("--scrolled", `${-target.scrollTop}px`);
  /** @param {MouseEvent & {target: HTMLElement}} event */
  const reveal = ({target}) =>
    target
      .closest("section")
      ?.querySelector("textarea")
      ?.scrollTo(0, ((error?.line ?? 0) - 3) * LINE_PIXELS);
  const oninput = (/** @type {Event & {target: HTMLTextAreaElement}} */ event) => set(event.target.value);
  return h(
    "section",
    "group code",
    h("h3", {}, label),
    h(
      "div",
      "sheet",
      h("div", {class: "mark", hidden: !error?.line, style: {top: `${((error?.line ?? 1) - 1) * LINE_PIXELS}px`}}),
      h("pre", {"aria-hidden": "true"}, Array.from({length: count}, (_, index) => index + 1).join("\n")),
      h("textarea", {
        "aria-label": label,
        "aria-invalid": String(!!error),
        spellcheck: "false",
        wrap: "off",
        oninput,
        onscroll,
        ...props,
      }),
    ),
    error &&
      h(
        "div",
        {class: "row problem", role: "alert"},
        error.line > 0 && h("button", {class: "link", onclick: reveal}, `Line ${error.line}`),
        h("span", "spacer", error.message),
        remedy,
      ),
  );
}

export class TextPanel {
  /** The designer's own layout stays for as long as it says what the recipe does. */
  #typed = {text: "", meaning: ""};

  /** @param {import("./context.js").Context} context */
  render({session}) {
    const {recipe, script} = session.design;
    const text =
      session.brokenText ?? (this.#typed.meaning === JSON.stringify(recipe) ? this.#typed.text : tidyJson(recipe));
    /** @param {string} typed */
    const setRecipe = (typed) => {
      session.brokenText = syntaxError(typed) && typed;
      if (session.brokenText !== null) return session.keep();
      const parsed = JSON.parse(typed);
      this.#typed = {text: typed, meaning: JSON.stringify(parsed)};
      session.change(
        (design) =>
          Object.assign(design, {
            recipe: parsed,
            seed: Number.isInteger(parsed.seed) && parsed.seed >= 0 ? parsed.seed : design.seed,
          }),
        "recipe",
      );
    };
    /** @param {string} typed */
    const setScript = (typed) => session.change((design) => Object.assign(design, {script: typed}), "script");
    const inScript = /^script(?::(\d+))?: (.*)/is.exec(session.error);
    const inRecipe =
      session.error && !inScript ? {line: lineOfError(text, session.error), message: session.error} : null;
    const revert = session.brokenText !== null && button("Revert", () => setRecipe(tidyJson(recipe)));
    return [
      codeBox("Recipe", {value: text}, setRecipe, session.brokenText === null ? inRecipe : syntaxError(text), revert),
      codeBox(
        "Script",
        {value: script, placeholder: SCRIPT_HINT},
        setScript,
        inScript && {line: Number(inScript[1] ?? 0), message: inScript[2]},
      ),
    ];
  }
}

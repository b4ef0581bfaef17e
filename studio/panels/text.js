/** The recipe as JSON and the script as Lua, with each error marked on its line. */
import {button} from "../core/controls.js";
import {toast} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {tidyJson} from "../core/format.js";
import {lineOfError} from "../design/syntax.js";

const LINE_PIXELS = 18; // as style/editor.css has it
/** What the example script does in each game. @type {Record<string, string>} */
const SCRIPT_STEPS = {
  ship: 'spawn("gem", 0.5 + 0.3 * math.sin(step / 2))',
  keys: "press(step % 2)",
  events: 'cue("flash")',
};
/** @param {string} game */
const scriptHint = (game) => `-- Lua, for what rules cannot say:
wait("9:1")
for step = 1, 16 do
  ${SCRIPT_STEPS[game]}
  wait("1/2")
end`;

/** @param {KeyboardEvent} event */
const isTyping = ({key, ctrlKey, metaKey}) => !ctrlKey && !metaKey && /^(.|Enter|Backspace|Delete)$/u.test(key);

/** @param {Event} event */
function refuseIfReadOnly({target}) {
  if (target instanceof HTMLTextAreaElement && target.readOnly)
    toast("That was not typed, since an edit was still on its way. Type it again.", "error");
}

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
        onkeydown: (/** @type {KeyboardEvent} */ event) => isTyping(event) && refuseIfReadOnly(event),
        onpaste: refuseIfReadOnly,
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

/** @param {import("../design/previews.js").Problem} problem */
function inScript({message}) {
  const line = /\bscript:(\d+):/i.exec(message)?.[1];
  return {line: Number(line ?? 0), message: message.replace(/script(:\d+)?: /i, "")};
}

/** @param {import("./context.js").Context} context */
export function textPanel({session, preview}) {
  const {design, problem, textError} = session;
  const text = session.text ?? tidyJson(design.recipe);
  const mistake = problem && !problem.isOutage ? problem : null;
  const inRecipe =
    mistake && !mistake.inScript && !textError
      ? {line: lineOfError(text, mistake.message), message: mistake.message}
      : null;
  const revert =
    textError && button("Revert", () => session.record({design, text: null}), {title: "Undo brings your text back"});
  /** @param {string} script */
  const setScript = (script) => session.change((copy) => Object.assign(copy, {script}), "script");
  // An edit that is on its way will replace the recipe, so nothing can be typed meanwhile.
  const readonly = session.isEditing;
  return [
    codeBox("Recipe", {value: text, readonly}, (typed) => session.typeRecipe(typed), textError ?? inRecipe, revert),
    codeBox(
      "Script",
      {value: design.script, readonly, placeholder: scriptHint(preview.level.game)},
      setScript,
      mistake?.inScript ? inScript(mistake) : null,
    ),
  ];
}

/** Notices and questions. */
import {h} from "./dom.js";
import {sentence} from "./format.js";

const NOTICE_MILLISECONDS = 4000;
const ERROR_MILLISECONDS = 10000;

/** @param {unknown} error */
export const reasonOf = (error) => sentence(error instanceof Error ? error.message : String(error));

/** @param {string} message @param {"note" | "error"} kind @param {() => unknown} [undo] is offered beside it */
export function toast(message, kind = "note", undo = undefined) {
  const offer = undo && h("button", {class: "link", onclick: () => attempt(undo)}, "Undo");
  const element = h("div", {class: `toast row ${kind}`, onclick: () => element.remove()}, message, offer);
  const shelf = document.getElementById("toasts");
  withdraw(message);
  if (kind === "note") shelf?.querySelector(".note")?.remove();
  shelf?.append(element);
  setTimeout(() => element.remove(), kind === "error" || undo ? ERROR_MILLISECONDS : NOTICE_MILLISECONDS);
}

/** Takes down a notice that has stopped being true. @param {string} message */
export function withdraw(message) {
  for (const notice of document.querySelectorAll(".toast")) if (notice.textContent === message) notice.remove();
}

/** Runs what a user asked for, and tells them if it fails. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(reasonOf(error), "error");
  }
}

/**
 * Resolves to the label of the button that was pressed, or to "" if it was dismissed. The first is the default.
 * @param {string} title
 * @param {import("./dom.js").Child} content
 * @param {string[]} buttons
 * @param {string} dismissal the label of the button that dismisses it, if it should have one
 * @returns {Promise<string>}
 */
export function ask(title, content, buttons, dismissal = "Cancel") {
  const row = h(
    "div",
    "row buttons",
    buttons.map((label, index) => h("button", {class: !index && "primary", value: label}, label)),
    dismissal &&
      h(
        "button",
        {type: "button", onclick: (/** @type {MouseEvent} */ event) => event.detail < 2 && dialog.close("")},
        dismissal,
      ),
  );
  const dialog = h("dialog", {"aria-label": title}, h("form", {method: "dialog"}, h("h2", {}, title), content, row));
  // The second half of a double click must not answer the question that its first half asked.
  dialog.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  window.addEventListener("hashchange", () => dialog.close(""), {once: true});
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector("input")?.select();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    }),
  );
}

/**
 * Says what an action will do, and resolves to whether to go on.
 * @param {string} title @param {string[]} notes @param {string} verb
 */
export async function confirmNotes(title, notes, verb) {
  const items = notes.map((note) => h("li", {}, sentence(note)));
  return (await ask(title, h("ul", "notes", items), [verb])) !== "";
}

/**
 * Resolves to the text, or to "" if it was dismissed.
 * @param {{title: string, about?: string, label: string, button: string, input?: import("./dom.js").Props}} options
 */
export async function askText({title, about, label, button, input}) {
  const field = h("input", {required: true, spellcheck: "false", autocomplete: "off", ...input});
  const answer = await ask(title, [about && h("p", {}, about), h("label", "stacked", label, field)], [button]);
  return answer && field.value.trim();
}

/** @param {string} title @param {string} value @param {string} button @param {string} [about] */
export const askName = (title, value, button, about = "Games fetch a level by its name.") =>
  askText({
    title,
    about,
    label: "Name",
    button,
    input: {value, maxlength: 64, pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]*", title: "Letters, digits, dots and dashes"},
  });

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), ERROR_MILLISECONDS);
}

/** @param {string} accept @returns {Promise<File[]>} */
export function chooseFiles(accept, multiple = false) {
  return new Promise((resolve) => {
    const input = h("input", {type: "file", accept, multiple, onchange: () => resolve([...(input.files ?? [])])});
    input.addEventListener("cancel", () => resolve([]));
    input.click();
  });
}

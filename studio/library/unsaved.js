/** All of the user's unsaved work in this browser, so that none is stranded by a rename or a deletion. */
import {button, hint} from "../core/controls.js";
import {confirmNotes} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {slug, when} from "../core/format.js";
import {addressOf, dropDraft, listDrafts} from "../design/drafts.js";
import {downloadDesign} from "../design/files.js";

/** @param {import("../design/drafts.js").Draft} draft @param {() => void} redraw */
function draftRow(draft, redraw) {
  const {key, name, base, updated, isSetAside, design} = draft;
  const remove = async () => {
    if (await confirmNotes(`Delete your unsaved work on “${name}”?`, ["This cannot be undone."], "Delete"))
      dropDraft(draft);
    redraw();
  };
  return h(
    "li",
    {class: "row", "data-key": key},
    h("span", "name", name),
    h(
      "div",
      "spacer",
      hint(
        [base ? `from revision ${base}` : "a new level", isSetAside && "set aside", when(updated)]
          .filter(Boolean)
          .join(" · "),
      ),
    ),
    h("a", {class: "button", href: addressOf(draft)}, "Open"),
    button("Download recipe", () => downloadDesign(slug(name), design)),
    button("Delete", remove),
  );
}

/** @param {() => void} redraw */
export function unsavedWork(redraw) {
  const drafts = listDrafts();
  return h(
    "section",
    {class: "unsaved group", "aria-label": "Unsaved work", hidden: !drafts.length},
    h("h2", {}, "Unsaved work in this browser"),
    h(
      "ul",
      "group",
      drafts.map((draft) => draftRow(draft, redraw)),
    ),
  );
}

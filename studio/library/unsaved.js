/** All of the user's unsaved work in this browser, so that none is stranded by a rename or a deletion. */
import {button, hint} from "../core/controls.js";
import {confirmNotes} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {slug, when} from "../core/format.js";
import {fetchLevel} from "../design/design.js";
import {addressOf, dropDraft, listDrafts} from "../design/drafts.js";
import {downloadDesign} from "../design/files.js";

/** @typedef {Map<string, import("../core/types.js").StoredLevel | null>} Levels by their drafts' subjects; null if deleted */

/** A draft has the name that its level had when it was written. @returns {Promise<Levels>} */
export async function fetchLevelsOfDrafts() {
  const levels = new Map();
  for (const {subject} of listDrafts("level/"))
    if (!levels.has(subject)) levels.set(subject, await fetchLevel(subject.slice("level/".length)));
  return levels;
}

/** @param {import("../design/drafts.js").Draft} draft @param {Levels} levels @param {() => void} redraw */
function draftRow(draft, levels, redraw) {
  const {key, subject, base, updated, isSetAside, design} = draft;
  const level = levels.get(subject);
  const name = level?.name ?? draft.name;
  const origin = base ? `from revision ${base}` : "a new level";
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
        [level === null ? "its level has been deleted" : origin, isSetAside && "set aside", when(updated)]
          .filter(Boolean)
          .join(" · "),
      ),
    ),
    h("a", {class: "button", href: addressOf(draft)}, "Open"),
    button("Download recipe", () => downloadDesign(slug(name), design)),
    button("Delete", remove),
  );
}

/** @param {Levels} levels @param {() => void} redraw */
export function unsavedWork(levels, redraw) {
  const drafts = listDrafts();
  return h(
    "section",
    {class: "unsaved group", "aria-label": "Unsaved work", hidden: !drafts.length},
    h("h2", {}, "Unsaved work in this browser"),
    h(
      "ul",
      "group",
      drafts.map((draft) => draftRow(draft, levels, redraw)),
    ),
  );
}

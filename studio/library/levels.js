/**
 * A level's row in the library. Each request names the level that the row showed, so it never acts on a namesake or on
 * a revision that the designer has not seen.
 * @typedef {import("../core/types.js").StoredLevel} StoredLevel
 * @typedef {() => Promise<void>} Refresh
 */
import {ifWritable} from "../core/account.js";
import {hasStatus, request} from "../core/api.js";
import {badge, button, iconButton} from "../core/controls.js";
import {askName, confirmNotes, toast} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {listDrafts} from "../design/drafts.js";

export const PENCIL = "M3 13l1-3 7-7 2 2-7 7z";
export const BIN = "M3 4.5h10M6 4V2.5h4V4M4.5 5l.5 8.5h6l.5-8.5";

/** @param {StoredLevel} level @param {Refresh} refresh @param {() => Promise<unknown>} act */
async function unlessChanged({name}, refresh, act) {
  try {
    await act();
  } catch (error) {
    if (!hasStatus(error, 412) && !hasStatus(error, 404)) throw error;
    throw new Error(`someone has just changed “${name}”, so nothing was done; look at it again`);
  } finally {
    await refresh();
  }
}

/** @param {StoredLevel} level @param {string} name @param {Refresh} refresh */
const setName = (level, name, refresh) =>
  unlessChanged(level, refresh, () => request("PATCH", `v1/levels/${level.name}?if_id=${level.id}`, {name}));

/** @param {StoredLevel} level @param {Refresh} refresh */
async function rename(level, refresh) {
  const name = await askName("Rename the level", level.name, "Rename");
  if (!name || name === level.name) return;
  await setName(level, name, refresh);
  toast(`“${level.name}” is now “${name}”.`, "note", () => setName({...level, name}, level.name, refresh));
}

/** @param {StoredLevel} level @param {Refresh} refresh */
async function remove(level, refresh) {
  const {id, name, revision} = level;
  const notes = ["All of its revisions go too. This cannot be undone."];
  if (listDrafts(`level/${id}`).length) notes.push("Your unsaved changes to it stay, under Unsaved work.");
  if (!(await confirmNotes(`Delete “${name}”?`, notes, "Delete"))) return;
  const headers = {"If-Match": `"${revision}"`};
  await unlessChanged(level, refresh, () => request("DELETE", `v1/levels/${name}?if_id=${id}`, undefined, headers));
}

/** @param {StoredLevel} level @param {Refresh} refresh */
async function unpublish(level, refresh) {
  const {id, name, published} = level;
  const note = `Games get revision ${published} now. Its address and its play link will stop working.`;
  if (!(await confirmNotes(`Unpublish “${name}”?`, [note], "Unpublish"))) return;
  await unlessChanged(level, refresh, () =>
    request("POST", `v1/levels/${name}/unpublish?if_id=${id}&if_published=${published}`),
  );
}

/** @param {StoredLevel} level @param {Refresh} refresh */
export function levelRow(level, refresh) {
  const {id, name, revision, published} = level;
  const fixed = published ? {disabled: true, title: "Games depend on it. Unpublish it first."} : ifWritable();
  return h(
    "li",
    {class: "row wrap", "data-key": id, "aria-label": name},
    h("a", {class: "name", href: `#/level/${name}/${id}`}, name),
    h(
      "span",
      "row spacer states",
      published ? badge("Published", "good") : badge("Draft"),
      published !== null && published !== revision && badge("Newer draft"),
      listDrafts(`level/${id}`).length > 0 && badge("Unsaved changes", "warn"),
    ),
    h(
      "span",
      "row",
      published !== null && [
        h("a", {class: "button", href: `#/play/${name}`, "aria-label": `Play ${name}`}, "Play"),
        button("Unpublish", () => unpublish(level, refresh), {"aria-label": `Unpublish ${name}`, ...ifWritable()}),
      ],
      iconButton(`Rename ${name}`, PENCIL, () => rename(level, refresh), fixed),
      iconButton(`Delete ${name}`, BIN, () => remove(level, refresh), fixed),
    ),
  );
}

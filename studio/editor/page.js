/**
 * The editor's page: it opens the session, and keeps the address and the track in step with it.
 * @typedef {import("../design/session.js").Session} Session
 */
import {listAll, readyTrack} from "../core/api.js";
import {attempt, toast} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {openSession} from "../design/opening.js";
import {Editor} from "./editor.js";

/**
 * The address has the level's name, for people, and its entry in the history has the id, for a reload.
 * @param {Session} session
 */
function followName(session) {
  let shown = "";
  const follow = () => {
    const {stored, slot} = session;
    const address = stored ? `#/level/${stored.name}` : location.hash.split("?")[0];
    if (shown === address + slot.subject) return;
    shown = address + slot.subject;
    history.replaceState({levelId: stored?.id ?? history.state?.levelId}, "", address);
  };
  follow();
  session.addEventListener("change", follow, {signal: session.signal});
}

/**
 * A new mix, or an old revision, brings another track, and so another player and timeline.
 * @param {import("../design/saving.js").Desk} desk
 * @param {import("../panels/context.js").StoredRecipe[]} recipes
 */
async function followTrack(desk, recipes) {
  const {session} = desk;
  const page = h("div", "page");
  let shown = "";
  let leaving = new AbortController();
  const follow = async () => {
    const id = session.preview?.track ?? "";
    if (id === shown) return;
    shown = id;
    try {
      const track = await readyTrack(id, session.signal);
      if (id !== shown) return;
      leaving.abort();
      leaving = new AbortController();
      const editor = new Editor(desk, track, recipes, AbortSignal.any([session.signal, leaving.signal]));
      page.replaceChildren(...editor.elements);
    } catch (error) {
      shown = ""; // so that the next change tries again
      throw error;
    }
  };
  await follow();
  session.addEventListener("change", () => attempt(follow), {signal: session.signal});
  return page;
}

/** @param {Session} session @param {string} eq from the mix's page, and empty if it is flat there */
async function takeEq(session, eq) {
  const old = session.design.recipe.eq;
  await session.change(({recipe}) => (eq ? (recipe.eq = eq) : delete recipe.eq));
  if (old && old !== eq) toast(`The EQ is now ${eq ? "as" : "flat, as"} on the mix's page. Undo brings back ${old}.`);
}

/**
 * @param {"level" | "track"} kind
 * @param {string[]} keys a track's id, or a level's name and perhaps its id
 * @param {URLSearchParams} query `draft` asks for one piece of unsaved work, and `eq` comes from the mix's page
 * @param {AbortSignal} signal
 */
export async function showEditor(kind, [key, id], query, signal) {
  const wanted = kind === "track" ? {track: key} : {name: key, id: id ?? history.state?.levelId};
  const [opened, recipes] = await Promise.all([openSession(wanted, query.get("draft"), signal), listAll("v1/recipes")]);
  const {session, isRestored, copyOf} = opened;
  signal.throwIfAborted();
  if (isRestored)
    toast(
      `Your unsaved changes are back.${session.isBehind ? ` They grew from revision ${session.base}, so the screen lacks what was saved since.` : ""}`,
    );
  if (copyOf)
    toast(`The stored recipe “${copyOf}” has changed or gone. The level carries its own copy, as it was saved.`);
  const eq = query.get("eq");
  if (eq !== null) await attempt(() => takeEq(session, eq));
  followName(session);
  return [await followTrack(opened, recipes)];
}

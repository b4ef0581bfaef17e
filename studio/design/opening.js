/**
 * Opening a level or a track for editing, with whatever this user has left unsaved.
 * @typedef {import("../core/types.js").StoredLevel} StoredLevel
 */
import {call, hasStatus, readyTrack} from "../core/api.js";
import {toast} from "../core/dialogs.js";
import {Colleagues} from "./colleagues.js";
import {fetchLevel, fetchRevision, freshDesign} from "./design.js";
import {DraftSlot} from "./drafts.js";
import {Session} from "./session.js";
import {UndoHistory, readUndoRecord} from "./undo.js";

const MIX_IS_GONE =
  "The mix that your unsaved changes use has been deleted, so they are set aside under History. Add that audio file again to open them.";
const TRACK_IS_GONE = "its track has been deleted. Add the same audio file again, and your unsaved work will open";

/** An id outlasts a rename, and is never a namesake's. Null if that level is gone. @param {string} name @param {string} [id] @returns {Promise<StoredLevel | null>} */
const findLevel = (name, id) => (id ? fetchLevel(id) : call("GET", `v1/levels/${name}`));

/** A draft that unsaved work grew from may have been deleted. Then the one before it is the best there is to merge from. @param {StoredLevel} stored @param {number} base */
async function fetchBase(stored, base) {
  try {
    return await fetchRevision(stored, base);
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    const {revisions} = await call("GET", `v1/levels/${stored.name}/revisions?limit=1&after=${base}`);
    toast(
      `Revision ${base}, which your unsaved changes grew from, has been deleted. Check the level once you have merged.`,
      "error",
    );
    return revisions.length
      ? fetchRevision(stored, revisions[0].revision)
      : {design: freshDesign(stored.track), copyOf: undefined};
  }
}

/** Work on a mix that has gone must not keep a saved level from opening. @param {DraftSlot} slot @param {string | null} key @param {StoredLevel | null} stored */
async function openDraft(slot, key, stored) {
  const draft = await slot.open(key);
  if (!draft || !stored || draft.design.track === stored.track) return draft;
  try {
    await call("GET", `v1/tracks/${draft.design.track}`);
    return draft;
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    slot.setAside(draft);
    slot.release();
    toast(MIX_IS_GONE, "error");
    return undefined;
  }
}

/**
 * This tab's way back, even if the revision that it last showed is no longer the one that opens.
 * @param {import("./undo.js").State} state
 * @param {ReturnType<typeof readUndoRecord>} record
 * @param {number} revision that the state is, or 0 if it is unsaved
 */
function resumeUndo(state, record, revision) {
  if (!revision || !record?.savedAs) return new UndoHistory(state, record);
  const undo = new UndoHistory(JSON.parse(record.present), record);
  undo.replace(state, record.savedAs === revision ? undefined : {from: record.savedAs, to: revision, choices: {}});
  return undo;
}

/**
 * @param {{track: string} | {name: string, id?: string}} wanted
 * @param {string | null} draftKey of one that is asked for
 * @param {AbortSignal} signal
 */
export async function openSession(wanted, draftKey, signal) {
  const isLevel = "name" in wanted;
  const stored = isLevel ? await findLevel(wanted.name, wanted.id) : null;
  const slot = new DraftSlot(isLevel ? `level/${stored?.id ?? wanted.id}` : `track/${wanted.track}`);
  const draft = await openDraft(slot, draftKey, stored);
  const record = readUndoRecord(slot.subject);
  const base = stored ? (draft?.base ?? stored.revision) : 0;
  const revision = stored && (await fetchBase(stored, base));
  let saved = isLevel ? (revision?.design ?? null) : freshDesign(wanted.track);

  /** @type {import("./undo.js").State | null} */
  let state = draft ?? (saved && {design: saved, text: null});
  // The server keeps what a recipe says. This tab also knows how it was typed.
  if (!draft && stored && record?.savedAs === base && !revision?.copyOf) {
    state = JSON.parse(record.present);
    saved = state?.design ?? saved;
  }
  if (!state) throw new Error("this level has been deleted");

  const track = await readyTrack(state.design.track, signal).catch((error) => {
    throw draft && hasStatus(error, 404) ? new Error(TRACK_IS_GONE) : error;
  });
  const name = stored?.name ?? (isLevel ? wanted.name : track.title);
  const work = {name, base, design: state.design, text: state.text, attempts: draft?.attempts ?? []};
  const undo = resumeUndo(state, record, draft ? 0 : base);
  signal.throwIfAborted();
  const session = new Session({stored, saved, slot, work, undo}, signal);
  const colleagues = new Colleagues(session);
  session.keep();
  await Promise.all([session.previews.refresh(), colleagues.refresh()]);
  if (!session.preview) throw new Error(session.problem?.message);
  colleagues.startPolling();
  return {session, colleagues, isRestored: !!draft && session.unsaved, copyOf: revision?.copyOf};
}

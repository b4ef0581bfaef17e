/**
 * The changes that the server makes, or is asked about first. Each is one step to undo, and is made only once the
 * server has said what comes of it.
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("./design.js").Design} Design
 * @typedef {import("../core/types.js").Edit} Edit
 */
import {call, isOutage} from "../core/api.js";
import {confirmNotes, toast} from "../core/dialogs.js";
import {carryToMix, requestFor} from "./design.js";
import {randomName} from "./drafts.js";
import {check, compose} from "./previews.js";
import {TEXT_IS_BROKEN} from "./session.js";

const TAG_LENGTH = 8;
const SPAWN_ACTIONS = ["add", "change", "delete"];
const SCRIPT_SET_ASIDE = "The script will be commented out. It stays under Text, and Undo brings it back.";

/** @param {string} script in Lua */
const commentedOut = (script) => script.replace(/^(?=.)/gm, "-- ");

/** @template T @param {Session} session @param {() => Promise<T>} task */
const inTurn = (session, task) =>
  session.enqueue(async () => {
    try {
      if (session.problem?.isOutage) await session.previews.refresh();
      return await task();
    } catch (error) {
      if (error instanceof Error && isOutage(error)) error.message = `That change was not made: ${error.message}`;
      throw error;
    }
  });

/** Records the state only once its level has come, so that what is recorded is what is drawn. @param {Session} session @param {import("./undo.js").State} state */
async function recordComposed(session, state) {
  session.record(state, {outcome: await compose(state.design, session.difficulty)});
  await session.previews.done;
}

/**
 * Has the server make an edit. Resolves when the preview shows it.
 * @param {Session} session
 * @param {(selected: import("../reader/warpbeat-level.js").Spawn[]) => Edit | undefined} describe is called when the
 *   preview shows every earlier edit, with the spawns that are selected now as they are then
 */
export function makeEdit(session, describe) {
  const {selection} = session;
  return inTurn(session, async () => {
    if (session.textError) throw new Error(TEXT_IS_BROKEN);
    const edit = describe(session.spawnsIn(selection));
    if (!edit) return;
    const {design, difficulty} = session;
    // By its tag, a merge knows a new spawn in every copy of this work, and from any that a colleague adds.
    const tag = edit.action === "add" ? randomName().slice(0, TAG_LENGTH) : undefined;
    /** @type {import("../core/types.js").EditAnswer} */
    const answer = await call("POST", "v1/edit", {...requestFor(design), difficulty, edit: {...edit, tag}});
    const notes = answer.breaks_script ? [...answer.notes, SCRIPT_SET_ASIDE] : answer.notes;
    const dropsSomething = edit.action === "switch" && notes.length > 0;
    if (dropsSomething && !(await confirmNotes("Switch the recipe?", notes, "Switch"))) return;
    const script = answer.breaks_script ? commentedOut(design.script) : design.script;
    await recordComposed(
      session,
      session.stateAfter((copy) => Object.assign(copy, {recipe: answer.recipe, script})),
    );
    if (notes.length && !dropsSomething) toast(notes.join(" "));
    if (!SPAWN_ACTIONS.includes(edit.action)) return;
    selection.clear();
    for (const id of answer.placed) selection.add(id);
  });
}

/** The errors and warnings that only `after` has. @param {Design} before @param {Design} after */
export async function newTroubles(before, after) {
  const [old, fresh] = await Promise.all([before, after].map(check));
  /** @param {import("../core/types.js").Check[]} checks */
  const troubles = (checks) =>
    new Set(
      checks.flatMap(({error, warnings}) =>
        error ? `No level could be made until this is mended: ${error}` : warnings,
      ),
    );
  const known = troubles(old);
  return [...troubles(fresh)].filter((trouble) => !known.has(trouble));
}

/**
 * Makes a change that may take something away from the rest of the design, and says so first. Resolves to whether it
 * was made.
 * @param {Session} session
 * @param {{title: string, verb: string, notes?: string[]}} question `notes` are what the caller knows will go
 * @param {(design: Design) => void} alter
 */
export const propose = (session, {title, verb, notes = []}, alter) =>
  inTurn(session, async () => {
    const state = session.stateAfter(alter);
    const all = [...notes, ...(await newTroubles(session.design, state.design))];
    if (all.length && !(await confirmNotes(title, all, verb))) return false;
    await recordComposed(session, state);
    return true;
  });

/** @param {Session} session @param {string} track */
export const swapMix = (session, track) =>
  inTurn(session, async () => {
    if (session.textError) throw new Error(TEXT_IS_BROKEN);
    const {design, notes} = await carryToMix(session.design, track);
    if (await confirmNotes("Use the new mix?", notes, "Use it")) await recordComposed(session, {design, text: null});
  });

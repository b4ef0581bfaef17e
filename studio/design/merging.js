/**
 * Bringing a colleague's revisions into the design, and stepping back and forward without losing them again.
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("./design.js").Design} Design
 * @typedef {import("../core/types.js").Clash} Clash
 * @typedef {import("../core/types.js").Choices} Choices
 * @typedef {{base: Design, mine: Design, theirs: Design}} Versions
 */
import {isOutage} from "../core/api.js";
import {ask, confirmNotes, toast} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {carryToMix, fetchRevision, sameDesign, sameRecipe} from "./design.js";
import {newTroubles} from "./edits.js";
import {mergerOf} from "./merger.js";
import {TEXT_IS_BROKEN} from "./session.js";
import {listOf} from "./settings.js";

/**
 * If one of the two has taken a new mix, the other's edits are carried to it. Where that cannot be done, the mixes
 * are left to clash.
 * @param {Versions} versions @returns {Promise<{versions: Versions, notes: string[]}>}
 */
async function onOneMix(versions) {
  const newMixes = new Set([versions.mine.track, versions.theirs.track].filter((id) => id !== versions.base.track));
  const [mix] = newMixes;
  const hasOneSide = sameDesign(versions.base, versions.mine) || sameDesign(versions.base, versions.theirs);
  if (newMixes.size !== 1 || hasOneSide) return {versions, notes: []};
  try {
    const [base, mine, theirs] = await Promise.all(
      [versions.base, versions.mine, versions.theirs].map((design) => carryToMix(design, mix)),
    );
    const notes = [...mine.notes, ...theirs.notes].filter((note) => !base.notes.includes(note));
    return {versions: {base: base.design, mine: mine.design, theirs: theirs.design}, notes};
  } catch (error) {
    if (isOutage(error)) throw error;
    return {versions, notes: []};
  }
}

/** Resolves to null if the designer gives up. @param {Clash[]} clashes @param {string} colleague @returns {Promise<Choices | null>} */
async function askAboutClashes(clashes, colleague) {
  /** @param {Clash} clash @param {"mine" | "theirs" | "both"} side */
  const cell = (clash, side) =>
    h(
      "td",
      {},
      h(
        "label",
        "row",
        h("input", {
          type: "radio",
          name: clash.id,
          "data-side": side,
          required: true,
          "aria-label": `${clash.about}: ${side}`,
        }),
        h("pre", {}, side === "both" ? "Keep both" : clash[side] || "Taken out"),
      ),
    );
  const sides = ["Yours", "Theirs", ...(clashes.some((clash) => clash.may_keep_both) ? ["Both"] : [])];
  const table = h(
    "table",
    "clashes",
    h(
      "tr",
      {},
      h("td"),
      sides.map((side) => h("th", {scope: "col"}, side)),
    ),
    clashes.map((clash) =>
      h(
        "tr",
        {},
        h("th", {scope: "row"}, clash.about),
        cell(clash, "mine"),
        cell(clash, "theirs"),
        clash.may_keep_both && cell(clash, "both"),
      ),
    ),
  );
  /** @param {string} side */
  const radios = (side) => /** @type {HTMLInputElement[]} */ ([...table.querySelectorAll(`[data-side=${side}]`)]);
  /** @param {string} side @param {string} label */
  const all = (side, label) =>
    h("button", {type: "button", onclick: () => radios(side).forEach((radio) => (radio.checked = true))}, label);
  const about = `${colleague} Where you both changed the same thing, choose which to keep. All else is merged. If you take theirs, Undo brings yours back.`;
  const shortcuts = clashes.length > 1 && h("div", "row", all("mine", "All mine"), all("theirs", "All theirs"));
  if (!(await ask("You both changed this", [h("p", {}, about), table, shortcuts], ["Merge"]))) return null;
  /** @param {string} side */
  const chosen = (side) =>
    radios(side)
      .filter(({checked}) => checked)
      .map(({name}) => name);
  return {take_theirs: chosen("theirs"), keep_both: chosen("both")};
}

/** A colleague's lanes, prototypes or paths may lack what an edit of mine uses. @param {Design} mine @param {Design} merged */
async function editsLeftUnused(mine, merged) {
  /** @param {Design} design */
  const provided = ({recipe}) => JSON.stringify([recipe.lanes, recipe.prototypes, recipe.paths]);
  if (provided(mine) === provided(merged)) return [];
  return (await newTroubles(mine, merged)).filter((trouble) => trouble.includes("is set aside"));
}

/** Typed text stays unless the recipe has moved on from it. @param {import("./undo.js").State} state @param {Design} design */
const withDesign = (state, design) => ({design, text: sameRecipe(design, state.design) ? state.text : null});

/**
 * Merges the newest revision into the design. Resolves to false if the designer gives up.
 * @param {Session} session @param {string} news who saved it
 */
export const bringIn = (session, news) =>
  session.enqueue(async () => {
    const {stored, saved, base} = session;
    if (!stored || !saved || !session.isBehind) return true;
    if (session.textError) throw new Error(TEXT_IS_BROKEN);
    const {design: theirs} = await fetchRevision(stored, stored.revision);
    const {versions, notes} = await onOneMix({base: saved, mine: session.design, theirs});
    if (notes.length && !(await confirmNotes("One of you has taken a new mix", notes, "Merge"))) return false;
    const merge = await mergerOf(versions);
    const {design, clashes, setAside} = await merge({});
    if (setAside.length && !(await confirmNotes("One of you has switched the recipe", setAside, "Merge"))) return false;
    const choices = clashes.length ? await askAboutClashes(clashes, news) : {};
    if (!choices) return false;
    // Taking theirs is a step of its own, so that Undo brings back what it gave up.
    const keeping = {keep_both: choices.keep_both};
    const [kept, chosen] = clashes.length
      ? await Promise.all([keeping, choices].map(async (each) => (await merge(each)).design))
      : [design, design];
    const unused = await editsLeftUnused(versions.mine, chosen);
    if (unused.length && !(await confirmNotes("The merge sets edits aside", unused, "Merge"))) return false;
    if (session.base !== base) return true; // it was this editor's own lost save, or the level has gone
    const state = withDesign(session, chosen);
    session.undo.replace(withDesign(session, kept), {from: base, to: stored.revision, choices: keeping});
    if (!sameDesign(kept, chosen)) session.undo.push(state);
    session.select([]);
    session.adopt(state);
    session.rebase(session.stored ?? stored, stored.revision, theirs);
    return true;
  });

/** An older state with the revisions that have been merged since. @param {Session["stored"]} stored @param {Design} design @param {import("./undo.js").Merge[]} merges */
async function withMerges(stored, design, merges) {
  /** @type {string[]} */
  const overruled = [];
  for (const {from, to, choices} of merges) {
    const [base, theirs] = await Promise.all([from, to].map((revision) => fetchRevision(stored, revision)));
    const {versions} = await onOneMix({base: base.design, mine: design, theirs: theirs.design});
    const merged = await (await mergerOf(versions))(choices);
    design = merged.design;
    const kept = [...(choices.take_theirs ?? []), ...(choices.keep_both ?? [])];
    overruled.push(...merged.clashes.filter(({id}) => !kept.includes(id)).map(({about}) => about));
  }
  return {design, overruled};
}

/**
 * What a colleague's merge with another mix set aside stays so, even when this design goes back to the old mix.
 * @param {Design} own before the colleagues' revisions are merged in @param {Design} merged
 */
function noteOnSetAside(own, merged) {
  const known = new Set(listOf(own.recipe.unplaced).map((record) => JSON.stringify(record)));
  const stranded = listOf(merged.recipe.unplaced).filter((record) => !known.has(JSON.stringify(record)));
  const named = stranded.map(({kind, was_at: place}) => (place ? `${kind} at ${place}` : kind));
  return stranded.length ? `A colleague's work stays set aside, under “unplaced” in Text: ${named.join("; ")}.` : "";
}

/** Undoes or redoes one of the designer's own changes. @param {Session} session @param {-1 | 1} direction */
export function step(session, direction) {
  /** @param {import("./undo.js").State} state */
  const goTo = (state) => {
    session.undo.step(direction, state);
    session.adopt(state);
  };
  const next = session.undo.peek(direction);
  if (!session.isEditing && !next?.merges.length) return next && goTo(next.state);
  return session.enqueue(async () => {
    const {state, merges = []} = session.undo.peek(direction) ?? {};
    if (!state) return;
    const {design, overruled} = await withMerges(session.stored, state.design, merges);
    const notes = [
      overruled.length > 0 && `This takes the place of a colleague's change: ${overruled.join("; ")}.`,
      design.track !== session.design.track && noteOnSetAside(state.design, design),
    ].filter(Boolean);
    goTo(withDesign(state, design));
    if (notes.length) toast(notes.join(" "));
  });
}

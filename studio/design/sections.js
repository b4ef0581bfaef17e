/**
 * What can be done to a section.
 * @typedef {import("./session.js").Session} Session
 * @typedef {{start: number, end: number}} Span
 * @typedef {Span & {name: string, share: number, isWhole: boolean}} Cover a region, and how much of a section lies under it
 */
import {confirmNotes} from "../core/dialogs.js";
import {clock} from "../core/format.js";
import {makeEdit} from "./edits.js";
import {randomSeed} from "./settings.js";

/** A region that reaches no further than this into a section only touches its edge. */
const SAME_EDGE_SECONDS = 0.1;
/** The core takes edges this close as the same: it is WB_SAME_MOMENT, and a test holds the two together. */
const SAME_MOMENT_SECONDS = 0.03;

/**
 * Of the recipe's own locks or rerolls, the one that lies over most of a section; of equals, the newest. Their edges
 * differ once the sections have been redrawn.
 * @param {Session} session
 * @param {Span} section
 * @param {"locks" | "rerolls"} kind
 * @returns {Cover | undefined}
 */
export function editOver({preview}, section, kind) {
  /** @type {Cover | undefined} */
  let best;
  for (const {name, start, end} of preview?.level.file.regions ?? []) {
    const seconds = Math.min(end, section.end) - Math.max(start, section.start);
    if (!preview?.edits[kind].includes(name) || seconds <= SAME_EDGE_SECONDS) continue;
    const share = seconds / (section.end - section.start);
    const isWhole = Math.max(start - section.start, section.end - end) <= SAME_MOMENT_SECONDS;
    if (!best || share >= best.share) best = {name, start, end, share, isWhole};
  }
  return best;
}

/** @param {Session} session @param {Span} section */
export const lockSection = (session, {start, end}) => makeEdit(session, () => ({action: "lock", from: start, to: end}));

/** @param {Session} session @param {Span} section */
export const rerollSection = (session, {start, end}) =>
  makeEdit(session, () => ({action: "reroll", from: start, to: end, seed: randomSeed()}));

/** Takes away one lock or one reroll, unless that has been done meanwhile. @param {Session} session @param {"locks" | "rerolls"} kind @param {string} name */
export const takeBack = (session, kind, name) =>
  makeEdit(session, () =>
    session.preview?.edits[kind].includes(name) ? {action: kind === "locks" ? "unlock" : "restore", name} : undefined,
  );

/**
 * The same from a section. A lock or a reroll goes whole, so it asks first if that reaches into another section.
 * @param {Session} session @param {"locks" | "rerolls"} kind @param {Cover} cover @param {Span} section
 */
export async function takeBackFrom(session, kind, cover, section) {
  const reachesOut = Math.max(section.start - cover.start, cover.end - section.end) > SAME_EDGE_SECONDS;
  const [noun, verb] = kind === "locks" ? ["lock", "Unlock"] : ["reroll", "Restore"];
  const span = `${clock(cover.start, 1)} to ${clock(cover.end, 1)}`;
  const note = `The ${noun} “${cover.name}” runs from ${span}, beyond this section. All of it will go.`;
  if (!reachesOut || (await confirmNotes(`${verb} more than this section?`, [note], verb)))
    await takeBack(session, kind, cover.name);
}

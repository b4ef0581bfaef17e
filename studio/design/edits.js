/**
 * The edits that a recipe holds, as the panels show them. Only the server makes or removes one: see `Session.edit`.
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("../core/api.js").Recipe} Recipe
 * @typedef {{start: number, end: number}} Span
 * @typedef {{name: string, share: number}} Cover a region, and the share of a section that lies under it
 */
import {listOf} from "./settings.js";

/** A region that reaches no further than this into a section only touches its edge. */
const SAME_EDGE_SECONDS = 0.1;

/** Release 1 marked an edit by its id alone. @param {Recipe} spawn */
const isEdit = (spawn) => spawn.edit === true || /^edit-/.test(spawn.id);

/** @param {Recipe} region */
const isLock = (region) => region.locked === true;

/** Release 1 marked a reroll by its name alone. @param {Recipe} region */
const isReroll = (region) => !isLock(region) && (region.edit === true || /^reroll [\d.]+ s/.test(region.name));

/** At the difficulty that is shown. A move counts as one of each. @param {Session} session */
export function countEdits({design, difficulty}) {
  const layer = design.recipe.difficulties?.[difficulty];
  const placed = listOf(layer?.spawns).filter(isEdit);
  const deleted = listOf(layer?.deleted);
  const deletedByRelease1 = listOf(layer?.remove);
  return {placed: placed.length, deleted: deleted.length + deletedByRelease1.length};
}

/**
 * Of the recipe's own regions of one kind, the one that lies over most of a section; of equals, the newest.
 * Their edges differ once the sections have been redrawn.
 * @param {Session} session
 * @param {Span} section
 * @param {(region: Recipe) => boolean} isOfKind
 * @returns {Cover | undefined}
 */
function regionOver({design, preview}, section, isOfKind) {
  const own = listOf(design.recipe.regions).filter(isOfKind);
  const names = new Set(own.map(({name}) => name));
  /** @type {Cover | undefined} */
  let best;
  for (const {name, start, end} of preview?.level.file.regions ?? []) {
    const seconds = Math.min(end, section.end) - Math.max(start, section.start);
    if (!names.has(name) || seconds <= SAME_EDGE_SECONDS) continue;
    const share = seconds / (section.end - section.start);
    if (!best || share >= best.share) best = {name, share};
  }
  return best;
}

/** @param {Session} session @param {Span} section */
export const lockOver = (session, section) => regionOver(session, section, isLock);

/** @param {Session} session @param {Span} section */
export const rerollOver = (session, section) => regionOver(session, section, isReroll);

/**
 * A design is all that a level is made from.
 * @typedef {import("../core/types.js").Recipe} Recipe
 * @typedef {{track: string, seed: number, recipe: Recipe, script: string}} Design never changed once it is in use
 */
import {call, request} from "../core/api.js";
import {GAMES} from "../core/games.js";

const PAST_EVERY_EVENT = 1e15;

/** @type {WeakMap<Design, string>} */
const texts = new WeakMap();

/** @param {Design} design */
function textOf(design) {
  const {track, seed, recipe, script} = design;
  if (!texts.has(design)) texts.set(design, JSON.stringify([track, seed, recipe, script]));
  return texts.get(design);
}

/** @type {(a: Design, b: Design | null) => boolean} */
export const sameDesign = (a, b) => b !== null && textOf(a) === textOf(b);

/** @type {(a: Design, b: Design) => boolean} */
export const sameRecipe = (a, b) => JSON.stringify(a.recipe) === JSON.stringify(b.recipe);

/** @param {string} track @returns {Design} */
export const freshDesign = (track) => ({track, seed: 1, recipe: {extends: GAMES.ship.builtIn}, script: ""});

/** @param {string} id of a stored file */
export const fetchScript = async (id) => (await request("GET", `v1/files/${id}`)).text();

/** Under the name that it has now. Null if it has been deleted. @param {string} id @returns {Promise<import("../core/types.js").StoredLevel | null>} */
export const fetchLevel = async (id) => (await call("GET", `v1/activity/${id}?after=${PAST_EVERY_EVENT}`)).level;

/**
 * What makes a revision again today. `copyOf` names a stored recipe that no longer does, and has been copied in.
 * @param {{id: string} | null} stored its name is looked up anew, since that may have passed to another level
 * @param {number} revision @returns {Promise<{design: Design, copyOf?: string}>}
 */
export async function fetchRevision(stored, revision) {
  const name = stored && (await fetchLevel(stored.id))?.name;
  if (!name) throw new Error("the level has been deleted");
  const {
    track,
    seed,
    recipe: own,
    copy_of: copyOf,
  } = await call("GET", `v1/levels/${name}/revisions/${revision}/design`);
  const {script, ...recipe} = own;
  if (recipe.seed !== seed) delete recipe.seed;
  return {design: {track, seed, recipe, script: script ? await fetchScript(script) : ""}, copyOf};
}

/** What the server needs to generate it without saving. @param {Design} design */
export const requestFor = ({track, seed, recipe, script}) => ({
  track,
  seed,
  recipe,
  script_text: script.trim() ? script : undefined,
});

/** Moves its edits to a new mix. @param {Design} design @param {string} mix @returns {Promise<{design: Design, notes: string[]}>} */
export async function carryToMix(design, mix) {
  if (design.track === mix) return {design, notes: []};
  const {recipe, notes} = await call("POST", "v1/remix", {...requestFor(design), mix});
  return {design: {...design, track: mix, recipe}, notes};
}

/** @type {[string, string][]} */
export const BUILT_IN = [
  ["hyperspace@2", "Hyperspace: dodge and collect"],
  ["harvest@2", "Harvest: carve the spectrum"],
  ["assault@2", "Assault: enemy waves"],
  ["keys@1", "Keys: a chart of taps and holds"],
  ["events@1", "Events: cues for your own game"],
  ["hyperspace@1", "Hyperspace, first version"],
  ["harvest@1", "Harvest, first version"],
  ["assault@1", "Assault, first version"],
];

/**
 * The built-in recipe that it extends, with its version. A stored recipe for the ship may be called keys or events,
 * and then has that name to itself.
 * @param {Recipe} recipe
 * @param {Recipe} [inherited] what the server found under the name
 */
export function builtInOf({extends: base}, inherited) {
  const name = String(base).toLowerCase();
  const builtIn = BUILT_IN.find(([each]) => each === name || each.startsWith(`${name}@`))?.[0];
  const isNamesake = gameOfBuiltIn(builtIn) !== "ship" && inherited && (inherited.game ?? "ship") === "ship";
  return isNamesake ? undefined : builtIn;
}

/** @param {string | undefined} name with its version */
const gameOfBuiltIn = (name) => Object.keys(GAMES).find((game) => GAMES[game].builtIn === name) ?? "ship";

/**
 * What is drawn while a design makes no level. It is of the design's own game, so that the forms stay that game's.
 * @param {string} track @param {Design} design @param {import("./previews.js").Preview | null} last that could be made
 * @returns {Design}
 */
export function standInDesign(track, {recipe}, last) {
  const base = builtInOf(recipe);
  const inherited = base ? gameOfBuiltIn(base) : (last?.level.game ?? "ship");
  const game = Object.hasOwn(GAMES, recipe.game) ? recipe.game : inherited;
  return {...freshDesign(track), recipe: {extends: GAMES[game].builtIn}};
}

/** @param {Design} design @param {Recipe} [inherited] */
export const extendsStored = ({recipe}, inherited) =>
  typeof recipe.extends === "string" && !builtInOf(recipe, inherited);

/**
 * The settings that forms write straight into the recipe.
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("../core/api.js").Recipe} Recipe
 */

/** @type {(value: unknown) => any[]} */
export const listOf = (value) => [value].flat().filter((item) => item !== undefined && item !== null);

/** Sets a member, and removes it if there is nothing in it. @param {Recipe} owner @param {string} key @param {unknown} value */
export function put(owner, key, value) {
  const empty = value === undefined || value === "" || (value instanceof Object && !Object.keys(value).length);
  if (empty) delete owner[key];
  else owner[key] = value;
}

export const randomSeed = () => 2 + Math.floor(Math.random() * 99998);

/** @param {Session} session @param {number} seed */
export const reseed = (session, seed) =>
  session.change((design) => {
    design.seed = seed;
    delete design.recipe.seed;
  });

/** @param {Session} session @param {Recipe} changes @param {string} gesture empty for a step that is undone alone */
export const correctTempo = (session, changes, gesture = "tempo") =>
  session.change(({recipe}) => {
    put(recipe, "tempo", JSON.parse(JSON.stringify({...recipe.tempo, ...changes})));
  }, gesture);

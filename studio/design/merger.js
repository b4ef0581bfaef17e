/**
 * Merging three versions of a design, of which some may have switched their recipe.
 *
 * A switch sets aside what the new recipe cannot use, which a plain merge would read as removing it. So the versions
 * are switched to one recipe, merged there, and the result is switched to the recipe that the merge chose.
 * @typedef {import("./design.js").Design} Design
 * @typedef {import("./merging.js").Versions} Versions
 * @typedef {import("../core/types.js").Choices} Choices
 * @typedef {{design: Design, clashes: import("../core/types.js").Clash[], setAside: string[]}} Merged
 */
import {call, isOutage} from "../core/api.js";
import {requestFor, sameDesign} from "./design.js";

/** @param {Design} design @param {string} base @returns {Design} */
const extending = (design, base) => ({...design, recipe: {...design.recipe, extends: base}});

/** The script is left out, since it may run only with the other recipe. @param {Design} design @param {string} base */
async function switched(design, base) {
  if (design.recipe.extends === base) return {design, notes: []};
  const edit = {action: "switch", recipe: base};
  /** @type {import("../core/types.js").EditAnswer} */
  const {recipe, notes} = await call("POST", "v1/edit", {...requestFor({...design, script: ""}), edit});
  return {design: {...design, recipe}, notes};
}

/** The recipe in which to merge them, or undefined if they need none. @param {Versions} versions @returns {string | undefined} */
function commonBase({base, mine, theirs}) {
  if (sameDesign(base, mine) || sameDesign(base, theirs)) return undefined;
  const names = [base, mine, theirs].map(({recipe}) => recipe.extends);
  if (new Set(names).size === 1 || names.some((name) => typeof name !== "string")) return undefined;
  return mine.recipe.extends === theirs.recipe.extends ? mine.recipe.extends : base.recipe.extends;
}

/** @param {Versions} versions @param {Choices} choices @returns {Promise<Merged>} */
const mergePlainly = async (versions, choices) => ({
  ...(await call("POST", "v1/merge", {...versions, ...choices})),
  setAside: [],
});

/** Each keeps the name of its own recipe, so that the merge chooses among those. @param {Versions} versions @param {string} common */
async function inOneRecipe(versions, common) {
  const [base, mine, theirs] = await Promise.all(
    [versions.base, versions.mine, versions.theirs].map(async (design) =>
      extending((await switched(design, common)).design, design.recipe.extends),
    ),
  );
  return {base, mine, theirs};
}

/** A recipe with a mistake in it cannot be switched. @template T @param {Promise<T>} attempt */
const unlessMistaken = (attempt) =>
  attempt.catch((error) => {
    if (isOutage(error)) throw error;
    return undefined;
  });

/** @param {Versions} versions @returns {Promise<(choices: Choices) => Promise<Merged>>} */
export async function mergerOf(versions) {
  const common = commonBase(versions);
  const alike = common && (await unlessMistaken(inOneRecipe(versions, common)));
  if (!common || !alike) return (choices) => mergePlainly(versions, choices);
  return async (choices) => {
    const {design, clashes} = await mergePlainly(alike, choices);
    const result = await unlessMistaken(switched(extending(design, common), design.recipe.extends));
    return result ? {design: result.design, clashes, setAside: result.notes} : mergePlainly(versions, choices);
  };
}

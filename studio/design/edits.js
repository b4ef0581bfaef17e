/**
 * What the mouse does, written into the recipe so that it survives regeneration. An edit of a spawn goes into its
 * difficulty's layer. Times are in seconds, so that edits stay on their sounds when the grid is mended.
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("../core/api.js").Recipe} Recipe
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 * @typedef {import("../reader/warpbeat-level.js").Level} Level
 * @typedef {{start: number, end: number}} Span
 */
import {call} from "../core/api.js";
import {clamp, round} from "../core/format.js";
import {DIFFICULTIES, requestFor} from "./session.js";

export const EARLIEST_SECONDS = 0.05;
const SAME_EDGE_SECONDS = 0.1;
const SECTION_REGION = /^(reroll|lock) [\d.]+ s$/;

/** @type {(value: unknown) => any[]} */
export const listOf = (value) => [value].flat().filter((item) => item !== undefined && item !== null);

/** Sets a member, and removes it if there is nothing in it. @param {Recipe} owner @param {string} key @param {unknown} value */
export function put(owner, key, value) {
  const empty = value === undefined || value === "" || (value instanceof Object && !Object.keys(value).length);
  if (empty) delete owner[key];
  else owner[key] = value;
}

/** @param {Recipe} recipe @param {string} difficulty @param {(layer: Recipe) => void} edit */
function editLayer(recipe, difficulty, edit) {
  const layers = recipe.difficulties ?? {};
  const layer = layers[difficulty] ?? {};
  edit(layer);
  put(layers, difficulty, layer);
  put(recipe, "difficulties", layers);
}

/** Takes a spawn out of the lists that are this difficulty's alone. @param {Recipe} recipe @param {string} difficulty @param {string} id */
function takeOwn(recipe, difficulty, id) {
  const locked = listOf(recipe.regions).flatMap((region) =>
    listOf(region.regions).filter(({only}) => only === difficulty),
  );
  for (const holder of [recipe.difficulties?.[difficulty], ...locked]) {
    const entry = listOf(holder?.spawns).find((spawn) => spawn.id === id);
    if (!entry) continue;
    put(
      holder,
      "spawns",
      listOf(holder.spawns).filter((spawn) => spawn !== entry),
    );
    return entry;
  }
  return null;
}

/** @param {Recipe} recipe */
const nextEditNumber = (recipe) =>
  1 +
  [...JSON.stringify(recipe).matchAll(/"edit-(\d+)"/g)].reduce((most, match) => Math.max(most, Number(match[1])), 0);

/**
 * Removes some spawns and places others, as one step, and selects what was placed.
 * @param {Session} session
 * @param {Spawn[]} removed
 * @param {(Partial<Spawn> & Pick<Spawn, "time" | "x" | "prototype">)[]} placed one that has a removed one's id is that one, changed
 */
export function editSpawns(session, removed, placed) {
  const {difficulty, preview} = session;
  session.change(({recipe}) => {
    let number = nextEditNumber(recipe);
    const own = new Map(removed.map(({id}) => [id, takeOwn(recipe, difficulty, id)]));
    const gone = removed.map(({id}) => id).filter((id) => !own.get(id));
    const ids = placed.map(({id}) => (id && own.get(id) ? id : `edit-${number++}`));
    const entries = placed.map((spawn, index) => {
      const before = spawn.from && preview?.level.spawns.find(({id}) => id === spawn.id);

      return {
        id: ids[index],
        at: round(clamp(spawn.time, EARLIEST_SECONDS, (preview?.level.duration ?? Infinity) - 1e-3)),
        spawn: spawn.prototype,
        x: round(clamp(spawn.x, 0, 1)),
        path: spawn.path,
        mirror: spawn.mirror || undefined,
        from: spawn.from,
        parent: spawn.parent && (ids[placed.findIndex(({id}) => id === spawn.parent)] ?? spawn.parent),
        warning: before && round(before.time - before.appear),
        duration: spawn.duration,
        properties: spawn.properties,
        extra: true,
      };
    });
    editLayer(recipe, difficulty, (layer) => {
      put(layer, "remove", [...new Set([...listOf(layer.remove), ...gone])]);
      put(layer, "spawns", [...listOf(layer.spawns), ...JSON.parse(JSON.stringify(entries))]);
    });
    session.selection = new Set(ids.filter((_, index) => !ids.includes(entries[index].parent ?? "")));
  });
}

/** How many spawns this difficulty's layer places and removes. @param {Session} session */
export function countEdits({design, difficulty}) {
  const layer = design.recipe.difficulties?.[difficulty];
  return {placed: listOf(layer?.spawns).length, removed: listOf(layer?.remove).length};
}

/** @param {Session} session */
export const forgetEdits = (session) =>
  session.change(({recipe}) =>
    editLayer(recipe, session.difficulty, (layer) => {
      delete layer.spawns;
      delete layer.remove;
    }),
  );

/** A new seed, grid or lock leaves nothing for the removals in its span to remove. @param {Recipe} recipe @param {Level} level @param {Span} span */
function dropRemovals(recipe, level, {start, end}) {
  const regions = new Set(level.file.regions?.map(({name}) => name));
  /** @param {string} id */
  const stays = (id) => {
    const [, rule, first, beat] = /^(.*)@([\d.]+)(?::([\d.]+))?/.exec(id) ?? [];
    const time = (beat ? level.seconds({bar: Number(first), beat: Number(beat)}) : Number(first)) + 1e-3;
    return regions.has(rule) || !(time >= start && time < end);
  };
  for (const difficulty of DIFFICULTIES)
    editLayer(recipe, difficulty, (layer) => put(layer, "remove", listOf(layer.remove).filter(stays)));
}

export const randomSeed = () => 2 + Math.floor(Math.random() * 99998);

/** @param {Session} session @param {number} seed */
export const reseed = (session, seed) =>
  session.change((design) => {
    design.seed = seed;
    delete design.recipe.seed;
  });

/** The locks or rerolls of the recipe's own that hold a section's middle. @param {Session} session @param {Span} span @param {"lock" | "reroll"} kind */
export function regionsOver({design, preview}, {start, end}, kind) {
  const middle = (start + end) / 2;
  const here = preview?.level.file.regions?.filter((region) => region.start <= middle && middle < region.end) ?? [];
  return listOf(design.recipe.regions).filter(
    (region) =>
      here.some(({name}) => name === region.name) &&
      (kind === "lock" ? region.locked : SECTION_REGION.test(region.name) && !region.locked),
  );
}

/** @param {Session} session @param {Recipe[]} regions */
export const removeRegions = (session, regions) =>
  session.change(({recipe}) =>
    put(
      recipe,
      "regions",
      listOf(recipe.regions).filter(({name}) => !regions.some((other) => other.name === name)),
    ),
  );

/** A name that no region has. @param {Recipe} recipe @param {string} kind @param {number} start */
function regionName(recipe, kind, start) {
  const name = `${kind} ${round(start, 1)} s`;
  return listOf(recipe.regions).some((region) => region.name === name)
    ? `${kind} ${round(start + Math.random() / 20)} s`
    : name;
}

/** @param {Session} session @param {Level} level @param {Span} span */
export function rerollSection(session, level, span) {
  const same = regionsOver(session, span, "reroll").find(
    ({from, to}) => Math.abs(from - span.start) < SAME_EDGE_SECONDS && Math.abs(to - span.end) < SAME_EDGE_SECONDS,
  );
  session.change(({recipe}) => {
    recipe.regions = listOf(recipe.regions).filter(({name}) => name !== same?.name);
    const name = regionName(recipe, "reroll", span.start);
    recipe.regions.push({name, from: round(span.start), to: round(span.end), seed: randomSeed()});
    dropRemovals(recipe, level, span);
  });
}

/** @param {Session} session @param {Level} level @param {Span} span */
export async function lockSection(session, level, span) {
  const {design} = session;
  const name = regionName(design.recipe, "lock", span.start);
  const locked = await call("POST", "v1/lock", {
    ...requestFor(design),
    name,
    from: round(span.start),
    to: round(span.end),
  });
  session.change(({recipe}) => {
    recipe.regions = [...listOf(recipe.regions), locked.recipe.regions.at(-1)];
    dropRemovals(recipe, level, span);
  });
}

/** @param {Session} session @param {Recipe} changes @param {string} gesture empty for a step that is undone alone */
export const correctTempo = (session, changes, gesture = "tempo") =>
  session.change(({recipe}) => {
    put(recipe, "tempo", JSON.parse(JSON.stringify({...recipe.tempo, ...changes})));
    if (session.preview) dropRemovals(recipe, session.preview.level, {start: -Infinity, end: Infinity});
  }, gesture);

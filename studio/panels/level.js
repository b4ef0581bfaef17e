/** The level as a whole: its recipe, seed and density, and the ways to take it out of the studio. */
import {absolute, hasToken} from "../core/api.js";
import {button, copyable, field, group, hint, numberBox, select, slider, textBox} from "../core/controls.js";
import {chooseFiles} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {counted, percent} from "../core/format.js";
import {countEdits} from "../design/edits.js";
import {downloadLevel, downloadRecipe, gameUrl, importFiles} from "../design/saving.js";
import {put, randomSeed, reseed} from "../design/settings.js";

/** @type {[string, string][]} */
const BUILT_IN = [
  ["hyperspace@2", "Hyperspace: dodge and collect"],
  ["harvest@2", "Harvest: carve the spectrum"],
  ["assault@2", "Assault: enemy waves"],
];

/** @param {import("./context.js").Context} context */
function composition({session, preview, recipes}) {
  const {recipe, seed} = session.design;
  const base = BUILT_IN.find(([name]) => name === `${recipe.extends}@2`)?.[0] ?? recipe.extends ?? "";
  const known = [...BUILT_IN.map(([name]) => name), ...recipes].includes(base);
  const density = recipe.density ?? preview.flat.density ?? 1;
  const {placed, deleted} = countEdits(session);
  /** @param {string} key */
  const set = (key) => (/** @type {unknown} */ value) =>
    session.change((design) => put(design.recipe, key, value), key);
  return group(
    "Composition",
    field(
      "Recipe",
      select(
        [...BUILT_IN, ...recipes, ...(known ? [] : [/** @type {[string, string]} */ ([base, base || "Its own"])])],
        base,
        (name) => session.edit(() => ({action: "switch", recipe: name})),
      ),
    ),
    field(
      "Seed",
      numberBox(seed, (value = 1) => reseed(session, value), {min: 0, max: 2 ** 32 - 1, step: 1, "aria-label": "Seed"}),
      button("Reroll all", () => reseed(session, randomSeed()), {
        title: "A new seed. Locked and rerolled sections stay.",
      }),
    ),
    typeof density === "number"
      ? field(
          "Density",
          slider(density, set("density"), {min: 0.25, max: 2, step: 0.05, "aria-label": "Density"}),
          h("span", "value", percent(density)),
        )
      : field("Density", hint("A curve; see Text")),
    field("Analysis EQ", textBox(recipe.eq, set("eq"), {placeholder: "80:-12,300:0,4k:+3"})),
    placed + deleted > 0 &&
      h(
        "div",
        "row hint",
        `At ${session.difficulty}: ${counted(placed, "spawn")} placed, ${deleted} deleted`,
        button("Forget", () => session.edit(() => ({action: "forget"}))),
      ),
  );
}

/** @param {import("./context.js").Context} context */
function outside({session}) {
  const {stored, base, difficulty, unsaved} = session;
  const token =
    hasToken() && !session.history.find(({revision}) => revision === base)?.ever_published ? "WARPBEAT_TOKEN=… " : "";
  const command = `${token}warpbeat play ${absolute(`v1/levels/${stored?.name}/revisions/${base}`)} --difficulty ${difficulty}`;
  return group(
    "Use it",
    field(
      "In a game",
      stored?.published ? copyable("Game URL", gameUrl(session)) : hint("Publish to get its address."),
    ),
    field(
      "To fly it",
      stored && !unsaved ? copyable("Viewer command", command) : hint("Save to get the command that flies it."),
    ),
    h(
      "div",
      "row wrap",
      button("Download level", () => downloadLevel(session), {disabled: !!session.error}),
      button("Download recipe", () => downloadRecipe(session)),
      button("Import recipe", async () => importFiles(session, await chooseFiles(".json,.lua,.mid,.midi", true))),
    ),
  );
}

/** @param {import("./context.js").Context} context */
export const levelPanel = (context) => [composition(context), outside(context)];

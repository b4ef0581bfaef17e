/**
 * The level as a whole: its recipe, seed and density, and the ways to take it out of the studio.
 * @typedef {import("./context.js").Context} Context
 */
import {hasToken} from "../core/account.js";
import {absolute} from "../core/api.js";
import {button, copyable, field, group, hint, numberBox, select, slider, textBox} from "../core/controls.js";
import {chooseFiles, confirmNotes} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {counted, percent} from "../core/format.js";
import {wordsFor} from "../core/games.js";
import {BUILT_IN, builtInOf} from "../design/design.js";
import {makeEdit, propose} from "../design/edits.js";
import {downloadLevel, downloadRecipe, importFiles} from "../design/files.js";
import {gameUrl, playUrl} from "../design/saving.js";
import {Setting, put, randomSeed, reseed} from "../design/settings.js";
import {curveButton, settingField} from "./fields.js";

const LANE_COUNTS = [2, 3, 4, 5, 6, 7, 8].map(String);
const USUAL_LANES = 4;

/** What each session's recipe has extended, which stays in the list to be switched back to. @type {WeakMap<object, Set<string>>} */
const formerBases = new WeakMap();

/** A stored recipe is chosen with its version, so that a colleague's next version changes nothing here unasked. @param {Context} context */
function recipeField({session, preview, recipes}) {
  const {recipe} = session.design;
  const builtIn = builtInOf(recipe, preview.inherited);
  const base = builtIn ?? (typeof recipe.extends === "string" ? recipe.extends : "");
  const newest = recipes.map(({name, version}) => `${name}@${version}`);
  const isListed = !!builtIn || newest.includes(base);
  const newer = !isListed && base.includes("@") && newest.find((each) => each.split("@")[0] === base.split("@")[0]);
  /** @type {(string | [string, string])[]} */
  const options = [...BUILT_IN.filter(([name]) => !newest.includes(name)), ...newest];
  const earlier = formerBases.get(session) ?? new Set();
  formerBases.set(session, base ? earlier.add(base) : earlier);
  options.push(...[...earlier].filter((name) => !options.some((option) => [option].flat()[0] === name)));
  if (!base) options.push(["", "Its own"]);
  /** @param {string} name */
  const choose = (name) => makeEdit(session, () => ({action: "switch", recipe: name}));
  return field("Recipe", select(options, base, choose, {"aria-label": "Recipe"}), newer && hint(`${newer} is newer`));
}

/** Nothing in a level of events is left to chance, unless by a script. @param {Context} context */
export const isSeeded = ({session, preview}) =>
  preview.level.game !== "events" || !!session.design.script.trim() || !!preview.flat.script;

/** Notes and locks in a lane that goes are set aside, so it asks first. @param {Context} context */
function lanesField(context) {
  const lanes = new Setting(context, ["lanes"], USUAL_LANES);
  /** @param {string} count */
  const choose = (count) =>
    propose(
      context.session,
      {title: `Use ${count} lanes?`, verb: "Use them"},
      lanes.writer(() => Number(count)),
    );
  return settingField("Lanes", lanes, select(LANE_COUNTS, String(lanes.value), choose, {"aria-label": "Lanes"}));
}

/** @param {Context} context */
function densityField(context) {
  const density = new Setting(context, ["density"], 1);
  const {value} = density;
  const range = {min: Math.min(0.25, value), max: Math.max(2, value), step: 0.05, "aria-label": "Density"};
  return settingField(
    "Density",
    density,
    typeof value === "number" && [slider(value, density.set, range), h("span", "value", percent(value))],
    curveButton("Density", density, {min: 0, max: 10}),
  );
}

/** @param {Context} context */
function handEdits({session, preview}) {
  const {placed, deleted} = preview.edits;
  const {noun, play} = wordsFor(preview.level);
  const summary = `At ${session.difficulty}: ${counted(placed, noun)} placed, ${deleted} deleted`;
  const forget = async () => {
    const notes = [`${summary}. All of that is taken back.`, "Locks, rerolls and the other difficulties stay."];
    if (await confirmNotes("Forget these edits?", notes, "Forget")) await makeEdit(session, () => ({action: "forget"}));
  };
  return play && placed + deleted > 0 && h("div", "row hint", summary, button("Forget", forget));
}

/** @param {Context} context */
function composition(context) {
  const {session, preview} = context;
  const {recipe, seed} = session.design;
  /** @param {string} eq */
  const setEq = (eq) => session.change((design) => put(design.recipe, "eq", eq));
  return group(
    "Composition",
    recipeField(context),
    preview.level.game === "keys" && lanesField(context),
    isSeeded(context) &&
      field(
        "Seed",
        numberBox(seed, (value = 1) => reseed(session, value), {
          min: 0,
          max: 2 ** 32 - 1,
          step: 1,
          "aria-label": "Seed",
        }),
        button("Reroll all", () => reseed(session, randomSeed()), {
          title: "A new seed. Locked and rerolled sections stay.",
        }),
      ),
    densityField(context),
    field(
      "Analysis EQ",
      textBox(recipe.eq ?? preview.inherited.eq, setEq, {
        placeholder: "80:-12,300:0,4k:+3",
        "aria-label": "Analysis EQ",
      }),
    ),
    handEdits(context),
  );
}

/** @param {Context} context */
function outside({session, preview}) {
  const {play} = wordsFor(preview.level);
  const {stored, base, difficulty, unsaved} = session;
  const token = hasToken() && stored?.published !== base ? "WARPBEAT_TOKEN=… " : "";
  const command = `${token}warpbeat play ${absolute(`v1/levels/${stored?.name}/revisions/${base}`)} --difficulty ${difficulty}`;
  const importChosen = async () => importFiles(session, await chooseFiles(".json,.lua,.mid,.midi", true));
  return group(
    "Use it",
    field(
      "In a game",
      stored?.published ? copyable("Game URL", gameUrl(session)) : hint("Publish to get its address."),
    ),
    play &&
      field(
        "For anyone",
        stored?.published ? copyable("Play link", playUrl(stored.name)) : hint("Publish to get its page."),
      ),
    play &&
      field("Viewer", stored && !unsaved ? copyable("Viewer command", command) : hint("Save to get its command.")),
    h(
      "div",
      "row wrap",
      button("Download level", () => downloadLevel(session)),
      button("Download recipe", () => downloadRecipe(session)),
      button("Import recipe", importChosen),
    ),
  );
}

/** @param {Context} context */
export const levelPanel = (context) => [composition(context), outside(context)];

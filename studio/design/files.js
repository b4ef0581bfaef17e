/**
 * Levels and recipes as files, out of the studio and into it.
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("./design.js").Design} Design
 */
import {fetchBytes, storeFile} from "../core/api.js";
import {download, toast} from "../core/dialogs.js";
import {commitTyping} from "../core/dom.js";
import {tidyJson} from "../core/format.js";
import {extendsStored, fetchScript, freshDesign, sameDesign} from "./design.js";
import {propose} from "./edits.js";
import {fileName} from "./saving.js";
import {TEXT_IS_BROKEN} from "./session.js";
import {syntaxError} from "./syntax.js";

/** The preview of the design as it stands, once it has come. @param {Session} session */
export async function finishedPreview(session) {
  commitTyping();
  await session.settled();
  if (session.textError) throw new Error(TEXT_IS_BROKEN);
  if (!session.preview || !session.previews.isCurrent) throw new Error("there is no level yet; the banner says why");
  return session.preview;
}

/** @param {Session} session */
export async function downloadLevel(session) {
  const {level, report} = await finishedPreview(session);
  if (!report.fair) throw new Error("this level is not fair yet; the banner says why");
  download(`${fileName(session)}.${level.file.difficulty}.json`, JSON.stringify(level.file));
}

/** With its script and MIDI beside it, as `warpbeat generate --recipe` takes them. @param {string} name @param {Design} design */
export async function downloadDesign(name, {seed, recipe, script}) {
  const files = {script: script.trim() ? `${name}.lua` : undefined, midi: recipe.midi ? `${name}.mid` : undefined};
  download(`${name}.recipe.json`, `${tidyJson({format: "warpbeat.recipe", version: 1, ...recipe, seed, ...files})}\n`);
  if (files.script) download(files.script, script);
  if (files.midi) download(files.midi, await fetchBytes(`v1/files/${recipe.midi}`));
}

/** Only the server has its stored recipes, so what is inherited from one is written out. @param {Session} session */
export async function downloadRecipe(session) {
  commitTyping();
  await session.settled();
  if (session.textError) throw new Error(TEXT_IS_BROKEN);
  if (!extendsStored(session.design, session.preview?.inherited))
    return downloadDesign(fileName(session), session.design);
  const {flat} = await finishedPreview(session);
  const {design} = session;
  const script = design.script.trim() || !flat.script ? design.script : await fetchScript(flat.script);
  return downloadDesign(fileName(session), {...design, recipe: flat, script});
}

/** @param {File} file @returns {Promise<import("../core/types.js").Recipe>} */
async function readRecipe(file) {
  const text = await file.text();
  const mistake = syntaxError(text);
  if (mistake) throw new Error(`${file.name}, line ${mistake.line}: ${mistake.message}`);
  const recipe = JSON.parse(text);
  if ((recipe.format ?? "warpbeat.recipe") !== "warpbeat.recipe") throw new Error(`${file.name}: is not a recipe`);
  return recipe;
}

/** What an import takes the place of. @param {Design} design @param {{json?: File, lua?: File, midi?: File}} files */
function replacedBy(design, {json, lua, midi}) {
  const hasOwnRecipe = !sameDesign({...design, seed: 1, script: ""}, freshDesign(design.track));
  return [
    json &&
      hasOwnRecipe &&
      `${json.name} replaces the whole recipe, with its edits, locks and corrections of the grid.`,
    (json || lua) && design.script.trim() && (lua ? `${lua.name} replaces the script.` : "The script goes."),
    (json || midi) &&
      design.recipe.midi &&
      (midi ? `${midi.name} replaces the MIDI file.` : "The MIDI file is detached."),
  ].filter((note) => typeof note === "string" && note !== "");
}

/** A recipe, a script and a MIDI file, in any combination. @param {Session} session @param {File[]} files */
export async function importFiles(session, files) {
  if (!files.length) return;
  const [json, lua, midi] = [/\.json$/i, /\.lua$/i, /\.(midi?|rmi)$/i].map((kind) =>
    files.find(({name}) => kind.test(name)),
  );
  const unused = files.find((file) => ![json, lua, midi].includes(file));
  if (unused)
    throw new Error(
      `${unused.name}: only one recipe (.json), one script (.lua) and one MIDI file (.mid) can be imported here`,
    );
  const given = json && (await readRecipe(json));
  const missing = [!lua && given?.script, !midi && given?.midi].filter(Boolean);
  if (missing.length) throw new Error(`${json?.name}: needs ${missing.join(" and ")}; choose them together`);
  const [script, midiId] = [await lua?.text(), midi && (await storeFile(midi))];
  const names = files.map(({name}) => name).join(", ");
  const notes = /** @type {string[]} */ (replacedBy(session.design, {json, lua, midi}));
  const isImported = await propose(session, {title: `Import ${names}?`, verb: "Import", notes}, (design) => {
    if (given) {
      const {seed = design.seed, ...recipe} = given;
      for (const key of recipe.version > 1 ? ["script"] : ["script", "format", "version"]) delete recipe[key];
      Object.assign(design, {seed, recipe, script: ""});
    }
    design.script = script ?? design.script;
    if (midiId) design.recipe.midi = midiId;
  });
  if (isImported) toast(`Imported ${names}. ${midi ? describeMidi(session) : ""}`);
}

/** @type {Record<string, string>} */
const MIDI_USES = {
  grid: "The MIDI file's tempo map is the grid.",
  corrected: "The MIDI file's tempo map is not used, because you have corrected the grid.",
  loose: "The MIDI file's tempo map is not used, because its notes were not played to it.",
  unmatched: "The MIDI file does not match the audio. Its tempo map is not used, and its notes keep their own times.",
};

/** What has become of the attached file. @param {Session} session */
export const describeMidi = ({preview, previews}) => (previews.isCurrent && MIDI_USES[preview?.midi ?? ""]) || "";

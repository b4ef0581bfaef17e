/**
 * Between the editor and the store: saving, clashes, publishing, new mixes, and recipes as files.
 * @typedef {import("./session.js").Session} Session
 * @typedef {import("../core/api.js").Revision} Revision
 */
import {absolute, call, fetchBytes, hasStatus, listAll, storeFile} from "../core/api.js";
import {copyable} from "../core/controls.js";
import {ask, askName, download, showNotes, toast} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {slug, tidyJson, when} from "../core/format.js";
import {releaseDraft} from "./drafts.js";
import {designOf} from "./session.js";

const STALE = 412;

/** @param {Session} session */
export const gameUrl = ({stored, difficulty}) =>
  absolute(`v1/levels/${stored?.name}/timeline?difficulty=${difficulty}`);

/** @param {Session} session */
const fileName = ({stored, preview}) => stored?.name ?? slug(preview?.level.file.track.title ?? "");

/** @param {Session} session */
export async function refreshHistory(session, name = session.stored?.name) {
  if (!name) return;
  [session.stored, session.history] = await Promise.all([
    call("GET", `v1/levels/${name}`),
    listAll(`v1/levels/${name}/revisions`),
  ]);
  session.notify();
}

/** @param {Session} session @param {Revision} revision @param {import("./drafts.js").Design} design */
async function adoptRevision(session, revision, design) {
  const {key} = session;
  Object.assign(session, {saved: design, base: revision.revision, savedBase: revision.revision});
  session.stored = {
    published: null,
    ...session.stored,
    name: revision.name,
    revision: revision.revision,
    track: design.track,
    updated: revision.created,
  };
  releaseDraft(key);
  if (location.hash === `#/${key}`) history.replaceState(null, "", `#/${session.key}`);
  session.keep();
  await refreshHistory(session);
}

/** Resolves to "" if the designer gives up. @param {Session} session @param {string} verb @param {string} [about] */
async function askFreeName(session, verb, about) {
  const taken = new Set((await listAll("v1/levels")).map(({name}) => name));
  let name = fileName(session);
  for (let number = 2; taken.has(name); number++) name = `${fileName(session)}-${number}`;
  for (;;) {
    name = await askName("Name the level", name, verb, about);
    if (!taken.has(name)) return name;
    about = `There is already a level called “${name}”. Choose another name.`;
  }
}

/**
 * Resolves to where the design should go instead, or to null.
 * @param {Session} session
 * @param {string} verb
 * @param {boolean} existed false if the save was to create the level
 * @returns {Promise<{name: string, base: number} | null>}
 */
async function settleClash(session, verb, existed) {
  if (!existed || !(await listAll("v1/levels")).some(({name}) => name === session.stored?.name)) {
    const about = existed ? "Someone has deleted or renamed this level." : "Someone has just taken that name.";
    return {name: await askFreeName(session, verb, about), base: 0};
  }
  await refreshHistory(session);
  const [theirs] = session.history;
  const [over, beside] = ["Save mine on top", "Save mine as a new level"];
  const choice = await ask(
    "Someone else has saved this level",
    [
      h(
        "p",
        {},
        `${theirs.author ?? "Someone"} saved revision ${theirs.revision} on ${when(theirs.created)}, while you were editing revision ${session.base}.`,
      ),
      h("p", {}, "Either way nothing is lost: theirs stays in the history, where you can open it."),
    ],
    [over, beside],
  );
  if (choice === over) return {name: theirs.name, base: theirs.revision};
  const name = choice && (await askFreeName(session, verb));
  return name ? {name, base: 0} : null;
}

/** Resolves to false if the designer gives up. @param {Session} session */
export async function save(session, verb = "Save") {
  await session.settled();
  if (session.brokenText !== null)
    throw new Error("the recipe's text is not JSON yet; mend it or revert it under Text");
  if (session.stored && !session.unsaved) return true;
  const {design} = session;
  const {track, seed, recipe} = design;
  /** @type {{name: string, base: number} | null} */
  let target = {name: session.stored?.name ?? (await askFreeName(session, verb)), base: session.base};
  while (target?.name) {
    const script = design.script.trim() ? await storeFile(new Blob([design.script])) : undefined;
    /** @type {Record<string, string>} */
    const condition = target.base ? {"If-Match": `"${target.base}"`} : {"If-None-Match": "*"};
    try {
      const revision = await call("PUT", `v1/levels/${target.name}`, {track, seed, recipe, script}, condition);
      await adoptRevision(session, revision, design);
      toast(`Saved as revision ${revision.revision}.`);
      return true;
    } catch (error) {
      if (!hasStatus(error, STALE)) throw error;
      target = await settleClash(session, verb, target.base > 0);
    }
  }
  return false;
}

/** @param {Session} session @param {number | null} revision null unpublishes */
export async function setPublished(session, revision) {
  const path = `v1/levels/${session.stored?.name}`;
  await (revision ? call("POST", `${path}/publish`, {revision}) : call("POST", `${path}/unpublish`));
  await refreshHistory(session);
}

/** @param {Session} session */
export async function publish(session) {
  if (!(await save(session, "Publish"))) return;
  await setPublished(session, session.base);
  const about = `Games now get revision ${session.base} at this address, with no token. All four difficulties are there.`;
  ask("Published", [h("p", {}, about), copyable("Game URL", gameUrl(session))], ["Done"], "");
}

/** It becomes the design, as a change that can be undone. @param {Session} session @param {number} number */
export async function openRevision(session, number) {
  const design = await designOf(await call("GET", `v1/levels/${session.stored?.name}/revisions/${number}`));
  if (number === session.stored?.revision) Object.assign(session, {saved: design, savedBase: number});
  session.change((copy) => Object.assign(copy, design));
}

/** The server moves the edits to the new mix's bars, and saves that as a revision. @param {Session} session @param {string} track */
export async function swapMix(session, track) {
  if (!(await save(session))) return;
  /** @type {Revision} */
  const revision = await call(
    "POST",
    `v1/levels/${session.stored?.name}/remix`,
    {track},
    {"If-Match": `"${session.base}"`},
  );
  const design = await designOf(revision);
  session.change((copy) => Object.assign(copy, design));
  await adoptRevision(session, revision, design);
  showNotes("The level now uses the new mix", revision.notes ?? []);
}

/** @param {Session} session */
export const downloadLevel = (session) =>
  download(`${fileName(session)}.${session.difficulty}.json`, JSON.stringify(session.preview?.level.file));

/** With its script and MIDI beside it, as `warpbeat generate --recipe` takes them. @param {Session} session */
export async function downloadRecipe(session) {
  const [{seed, recipe, script}, name] = [session.design, fileName(session)];
  const files = {script: script.trim() ? `${name}.lua` : undefined, midi: recipe.midi ? `${name}.mid` : undefined};
  download(`${name}.recipe.json`, `${tidyJson({format: "warpbeat.recipe", version: 1, ...recipe, seed, ...files})}\n`);
  if (files.script) download(files.script, script);
  if (files.midi) download(files.midi, await fetchBytes(`v1/files/${recipe.midi}`));
}

/** A recipe, a script and a MIDI file, in any combination. @param {Session} session @param {File[]} files */
export async function importFiles(session, files) {
  if (!files.length) return;
  const [json, lua, midi] = [/\.json$/i, /\.lua$/i, /\.(midi?|rmi)$/i].map((kind) =>
    files.find(({name}) => kind.test(name)),
  );
  if (!json && !lua && !midi)
    throw new Error("only a recipe (.json), a script (.lua) or MIDI (.mid) can be imported here");
  const given = await json?.text().then((text) => {
    try {
      return JSON.parse(text);
    } catch (error) {
      throw new Error(`${json.name}: is not JSON (${error instanceof Error && error.message})`);
    }
  });
  if (json && (given?.constructor !== Object || (given.format ?? "warpbeat.recipe") !== "warpbeat.recipe"))
    throw new Error(`${json.name}: is not a recipe`);
  const missing = [!lua && given?.script, !midi && given?.midi].filter(Boolean);
  if (missing.length) throw new Error(`${json?.name}: needs ${missing.join(" and ")}; choose them together`);
  const [script, midiId] = [await lua?.text(), midi && (await storeFile(midi))];
  session.change((design) => {
    if (given) {
      const {seed = design.seed, ...recipe} = given;
      for (const key of recipe.version > 1 ? ["script"] : ["script", "format", "version"]) delete recipe[key];
      Object.assign(design, {seed, recipe, script: ""});
    }
    design.script = script ?? design.script;
    if (midiId) design.recipe.midi = midiId;
  });
  toast(`Imported ${[json, lua, midi].flatMap((file) => file?.name ?? []).join(", ")}.`);
}

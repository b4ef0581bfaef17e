/**
 * Saving and publishing. Each request says what the editor believes of the level, so one that has been overtaken
 * changes nothing, and is thought through again.
 * @typedef {import("./session.js").Session} Session
 * @typedef {{session: Session, colleagues: import("./colleagues.js").Colleagues}} Desk
 */
import {account} from "../core/account.js";
import {absolute, call, hasStatus, isOutage, listAll, storeFile} from "../core/api.js";
import {copyable} from "../core/controls.js";
import {ask, askName, confirmNotes, toast} from "../core/dialogs.js";
import {commitTyping, h} from "../core/dom.js";
import {slug} from "../core/format.js";
import {describeEvent} from "./colleagues.js";
import {extendsStored, fetchRevision, sameDesign} from "./design.js";
import {addressOf} from "./drafts.js";
import {bringIn} from "./merging.js";
import {SAVE_IS_UNSURE, TEXT_STOPS_SAVING} from "./session.js";

/** The level is not as the request believed, or no longer has that name. @param {unknown} error */
const isOvertaken = (error) => hasStatus(error, 412) || hasStatus(error, 404);
/** A level that changes this often under one request is better left to the designer. */
const MOST_TRIES = 8;

/** @param {Session} session */
export const gameUrl = ({name, difficulty}) => absolute(`v1/levels/${name}/timeline?difficulty=${difficulty}`);
/** @param {string} name */
export const playUrl = (name) => absolute(`#/play/${name}`);
/** @param {Session} session */
export const fileName = ({stored, name}) => stored?.name ?? slug(name);

/** Who saved the revision that the design lacks. @param {Desk} desk */
export function whoIsAhead({session, colleagues}) {
  const event = colleagues.last("save");
  return event ? describeEvent(event) : `Someone saved revision ${session.stored?.revision}.`;
}

/** Does nothing if another task is under way. @param {Session} session @param {string} task @param {() => Promise<unknown>} act */
async function alone(session, task, act) {
  if (session.task) return toast(`${session.task} is still under way.`);
  commitTyping();
  session.task = task;
  session.notify();
  try {
    await act();
  } finally {
    session.task = "";
    session.notify();
  }
}

/** Goes round again for as long as the request is overtaken. @param {Desk} desk @param {() => Promise<void>} act */
async function withFreshState({session, colleagues}, act) {
  if (account.readOnly) throw new Error("your token is read-only; download the recipe to keep your changes");
  for (let tries = 1; ; tries++) {
    await colleagues.refresh();
    await session.settled();
    try {
      return await act();
    } catch (error) {
      if (!isOvertaken(error) || tries === MOST_TRIES) throw error;
    }
  }
}

/** @param {Session} session */
function checkSavable({textError, problem}) {
  if (textError) throw new Error(TEXT_STOPS_SAVING);
  if (problem && !problem.isOutage)
    throw new Error("nothing was saved, since the design makes no fair level yet; the banner says why");
}

/** Resolves to "" if the designer gives up. @param {Session} session @param {string} verb */
async function askFreeName(session, verb) {
  /** @param {string} search */
  const namesLike = async (search) => (await listAll("v1/levels", search)).map((level) => level.name);
  const taken = await namesLike(fileName(session));
  let name = fileName(session);
  for (let number = 2; taken.includes(name); number++) name = `${fileName(session)}-${number}`;
  let about = session.saved ? undefined : "The level has been deleted, so this saves a new one.";
  for (;;) {
    name = await askName("Name the level", name, verb, about);
    if (!name || !(await namesLike(name)).includes(name)) return name;
    about = `There is already a level called “${name}”. Choose another name.`;
  }
}

/** Makes the design the newest revision. Resolves to false if the designer gives up. @param {Desk} desk @param {string} verb */
async function store({session, colleagues}, verb) {
  checkSavable(session);
  const {design, stored} = session;
  const {request, headers, query} = colleagues.conditions();
  const name = stored?.name ?? (await askFreeName(session, verb));
  if (!name) return false;
  const script = design.script.trim() ? await storeFile(new Blob([design.script])) : undefined;
  session.attempts = [...session.attempts, {request, name, design}];
  session.keep();
  try {
    /** @type {import("../core/types.js").Revision} */
    const {
      level_id: id,
      revision,
      created,
    } = await call("PUT", `v1/levels/${name}?${query}`, {...design, script}, headers);
    const published = stored?.published ?? null;
    session.rebase({name, revision, published, track: design.track, updated: created, id}, revision, design);
    return true;
  } catch (error) {
    if (isOutage(error)) throw new Error(SAVE_IS_UNSURE);
    session.attempts = session.attempts.filter((attempt) => attempt.request !== request);
    session.keep();
    throw error;
  }
}

/** A stored recipe may have changed between the preview and the save. Resolves to whether the screen was true. @param {Session} session */
async function showWhatIsSaved(session) {
  if (!extendsStored(session.design, session.preview?.inherited) || session.unsaved) return true;
  const shown = JSON.stringify(session.preview?.level.file.spawns);
  const {design} = await fetchRevision(session.stored, session.base);
  await session.settled();
  if (session.unsaved) return true;
  if (design.recipe.extends !== session.design.recipe.extends) {
    session.saved = design;
    session.record({design, text: null});
  }
  await session.previews.refresh();
  if (shown === JSON.stringify(session.preview?.level.file.spawns)) return true;
  toast(`The stored recipe has changed. The screen now shows revision ${session.base} as it is saved.`, "error");
  return false;
}

/** @param {Desk} desk */
export function save(desk) {
  const {session} = desk;
  let merged = "";
  return alone(session, "Saving", () =>
    withFreshState(desk, async () => {
      while (session.isBehind && session.unsaved) {
        const news = whoIsAhead(desk);
        if (!(await bringIn(session, news))) return;
        merged = ` ${news} That is merged in.`;
        await session.settled();
      }
      if (session.stored && !session.unsaved) return toast(`All is saved, as revision ${session.base}.${merged}`);
      if (!(await store(desk, "Save"))) return;
      toast(`Saved as revision ${session.base}.${merged}`);
      await showWhatIsSaved(session);
    }),
  );
}

/** Merges the newest revision without saving. @param {Desk} desk */
export const catchUp = (desk) =>
  alone(desk.session, "Merging", async () => {
    await desk.colleagues.refresh();
    await bringIn(desk.session, whoIsAhead(desk));
  });

/** @param {Desk} desk @param {number | null} revision null unpublishes @param {number | null} replaced the one that games are believed to get */
async function putOnAir({session, colleagues}, revision, replaced) {
  const {headers, query} = colleagues.conditions();
  query.set("if_published", String(replaced ?? 0));
  const path = `v1/levels/${session.name}/${revision ? "publish" : "unpublish"}?${query}`;
  await call("POST", path, revision ? {revision} : undefined, headers);
  await colleagues.refresh();
}

/** @param {Desk} desk */
function whatIsOnAir({session, colleagues}) {
  const event = colleagues.last("publish", "unpublish");
  const published = session.stored?.published;
  return [event && describeEvent(event), published ? `Games get revision ${published} now.` : "Games get nothing now."]
    .filter(Boolean)
    .join(" ");
}

/**
 * Resolves to whether to publish the revision on the screen, although there is a newer one. Unsaved changes have to be
 * merged first: saving them as they are would take the colleague's work out of the level.
 * @param {Desk} desk
 */
async function askAboutNewer(desk) {
  const {session} = desk;
  const {published} = /** @type {import("../core/types.js").StoredLevel} */ (session.stored);
  const news = whoIsAhead(desk);
  const [merge, older] = ["Bring theirs in first", `Publish revision ${session.base}`];
  const about = [
    `${news} Your screen grew from revision ${session.base}, and lacks that work.`,
    published && published > session.base && `Publishing yours takes revision ${published} off the air.`,
  ];
  const answer = await ask(
    "There is a newer revision",
    about.filter(Boolean).map((text) => h("p", {}, text)),
    session.unsaved ? [merge] : [merge, older],
  );
  if (answer === merge && (await bringIn(session, news)))
    toast(`Revision ${session.base} is merged in. Nothing is published yet: look it over, then publish.`);
  return answer === older;
}

/** @param {Session} session */
const showAddresses = (session) =>
  ask(
    "Published",
    [
      h(
        "p",
        {},
        `Games now get revision ${session.base} at this address, with no token. All four difficulties are there.`,
      ),
      copyable("Game URL", gameUrl(session)),
      h("p", {}, "Anyone who can reach this server can play it in a browser here:"),
      copyable("Play link", playUrl(session.name)),
    ],
    ["Done"],
    "",
  );

/** Publishes what is on the screen. @param {Desk} desk */
export function publish(desk) {
  const {session} = desk;
  let seen = session.stored?.published ?? null;
  return alone(session, "Publishing", () =>
    withFreshState(desk, async () => {
      checkSavable(session);
      const {stored} = session;
      const published = stored?.published ?? null;
      const isSurprise = published !== seen && (session.unsaved || published !== session.base);
      if (session.isBehind && !(await askAboutNewer(desk))) return;
      if (
        !session.isBehind &&
        isSurprise &&
        !(await confirmNotes("Publish all the same?", [whatIsOnAir(desk)], "Publish"))
      )
        return;
      seen = published;
      if ((!stored || session.unsaved) && !(await store(desk, "Publish"))) return;
      if (!(await showWhatIsSaved(session))) return;
      await putOnAir(desk, session.base, published);
      showAddresses(session);
    }),
  );
}

/** @param {Desk} desk @param {number | null} revision null unpublishes @param {string} verb */
export function setPublished(desk, revision, verb) {
  const {session} = desk;
  const title = revision
    ? `${verb === "Roll back" ? "Roll back to" : verb} revision ${revision}?`
    : `Unpublish “${session.name}”?`;
  const result = revision
    ? `They will get revision ${revision} from their next fetch.`
    : "Its address and its play link will stop working.";
  return alone(session, revision ? "Publishing" : "Unpublishing", () =>
    withFreshState(desk, async () => {
      if (!session.stored) throw new Error("the level has been deleted");
      const {published} = session.stored;
      if (published !== revision && !(await confirmNotes(title, [whatIsOnAir(desk), result], verb))) return;
      await putOnAir(desk, revision, published);
      toast(revision ? `Games now get revision ${revision}.` : "It is unpublished.");
    }),
  );
}

/** It becomes the design, as a change that can be undone. Unsaved work is set aside first. @param {Session} session @param {number} number */
export const openRevision = (session, number) =>
  session.enqueue(async () => {
    const {design} = await fetchRevision(session.stored, number);
    const losesWork = session.unsaved && (session.textError || !sameDesign(session.design, design));
    const note = "Your unsaved changes will be set aside. History lists them until you open or delete them.";
    if (losesWork && !(await confirmNotes(`Open revision ${number}?`, [note], "Open"))) return;
    if (losesWork) session.slot.setAside(session.work);
    const state = {design, text: null};
    const {stored, base} = session;
    session.record(state);
    if (!session.isBehind || number !== stored?.revision) return;
    session.undo.replace(state, {from: base, to: number, choices: {}});
    session.rebase(stored, number, design);
  });

/** Goes on with other unsaved work. What is on the screen is set aside first. @param {Session} session @param {import("./drafts.js").Draft} draft */
export const openDraft = (session, draft) =>
  session.enqueue(() => {
    if (session.unsaved) session.slot.setAside(session.work);
    session.slot.release();
    location.hash = addressOf(draft);
  });

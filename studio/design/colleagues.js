/**
 * Keeps an open editor in step with the store: who has saved, published, unpublished, renamed or deleted its level.
 * @typedef {import("../core/types.js").LevelEvent} LevelEvent
 * @typedef {LevelEvent & {isOwn?: boolean}} Deed `isOwn` if this editor asked for it, or its user did before it opened
 * @typedef {{level: import("../core/types.js").StoredLevel | null, events: LevelEvent[]}} Activity
 */
import {account} from "../core/account.js";
import {call, listAll, requestOnce} from "../core/api.js";
import {latestOnly} from "../core/queue.js";
import {randomName} from "./drafts.js";

const POLL_MILLISECONDS = 2000;

/** @param {Deed} event */
function doerOf({author, isOwn}) {
  if (isOwn) return "You";
  return author === account.name ? `${author}, in another window,` : (author ?? "Someone");
}

/** @param {Deed} event */
export function describeEvent(event) {
  const {action, name, revision} = event;
  const deeds = {
    save: `saved revision ${revision}`,
    publish: `published revision ${revision}`,
    unpublish: "unpublished this level",
    rename: `renamed this level to “${name}”`,
    delete: "deleted this level",
  };
  return `${doerOf(event)} ${deeds[action]}.`;
}

export class Colleagues {
  /** What others have done since the editor opened, or since the designer dismissed it. @type {LevelEvent[]} */
  news = [];
  /** All that is known of, oldest first. @type {Deed[]} */
  #events = [];
  /** @type {Set<string>} */
  #ownRequests = new Set();
  #isQuiet = false;
  #isPolling = false;
  #session;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#session = session;
    for (const {request} of session.attempts) this.#ownRequests.add(request);
  }

  /** An outage or a revoked token is met by whatever the designer does next, so polling says nothing of them. */
  startPolling() {
    const {signal} = this.#session;
    this.#isPolling = true;
    this.news = [];
    const poll = () => this.#session.task || this.#look(true).catch(() => {});
    const timer = setInterval(poll, POLL_MILLISECONDS);
    window.addEventListener("focus", poll, {signal});
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** The last event of that kind. @param {LevelEvent["action"][]} actions */
  last(...actions) {
    return this.#events.findLast(({action}) => actions.includes(action));
  }

  /** The query and headers by which a change fails if the level is not as this editor believes. */
  conditions() {
    const {stored} = this.#session;
    const request = randomName();
    this.#ownRequests.add(request);
    /** @type {Record<string, string>} */
    const headers = stored ? {"If-Match": `"${stored.revision}"`} : {"If-None-Match": "*"};
    return {request, headers, query: new URLSearchParams({request, ...(stored && {if_id: stored.id})})};
  }

  /** Resolves when the session knows the store as it is now. */
  refresh() {
    return this.#look(false);
  }

  /** @param {boolean} isQuiet it asks for no token */
  #look(isQuiet) {
    this.#isQuiet = isQuiet;
    return this.#lookLatest();
  }

  /** @param {string} id @param {number} after @returns {Promise<Activity>} */
  async #activity(id, after) {
    const path = `v1/activity/${id}?after=${after}`;
    return this.#isQuiet ? (await requestOnce("GET", path)).json() : call("GET", path);
  }

  #lookLatest = latestOnly(async () => {
    const session = this.#session;
    const {stored, base} = session;
    if (!stored) return this.#isQuiet ? undefined : this.#findCreatedLevel();
    const activity = await this.#activity(stored.id, this.#events.at(-1)?.number ?? 0);
    if (session.base === base) this.#learn(activity); // or else a save has overtaken this answer
  });

  /** A first save may have gone through although its answer never came. */
  async #findCreatedLevel() {
    for (const {name, request} of this.#session.attempts) {
      const level = (await listAll("v1/levels", name)).find((each) => each.name === name);
      const activity = level && (await this.#activity(level.id, 0));
      if (activity?.events.some((/** @type {LevelEvent} */ event) => event.request === request))
        return this.#learn(activity);
    }
  }

  /** @param {Activity} activity */
  #learn({level, events}) {
    const session = this.#session;
    if (!events.length && JSON.stringify(level) === JSON.stringify(session.stored)) return;
    /** @param {LevelEvent} event */
    const isOwn = ({request, author}) =>
      this.#ownRequests.has(request ?? "") || (!this.#isPolling && author === account.name);
    const deeds = events.map((event) => ({...event, isOwn: isOwn(event)}));
    this.#events.push(...deeds);
    this.news.push(...deeds.filter((deed) => !deed.isOwn));
    for (const {request, revision} of events) {
      const attempt = session.attempts.find((each) => each.request === request);
      if (level && attempt && revision) session.rebase(level, revision, attempt.design);
    }
    session.stored = level;
    if (level) session.name = level.name;
    if (!level) {
      Object.assign(session, {saved: null, base: 0, attempts: []});
      this.#events = [];
      session.undo.forgetMerges();
    }
    session.keep();
  }
}

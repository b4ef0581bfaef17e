/**
 * The first page: tracks, their levels, and a place to drop more.
 * @typedef {import("../core/types.js").Track} Track
 */
import {account, ifWritable} from "../core/account.js";
import {AUDIO_TYPES, call, fetchBytes, request} from "../core/api.js";
import {accountBar, button, homeBar, placeholder} from "../core/controls.js";
import {chooseFiles, reasonOf, toast} from "../core/dialogs.js";
import {h, isForControl, render} from "../core/dom.js";
import {counted} from "../core/format.js";
import {latestOnly} from "../core/queue.js";
import {trackCard, uploadCard} from "./cards.js";
import {fetchLevelsOfDrafts, unsavedWork} from "./unsaved.js";
import {startUploads, uploadEvents, uploads} from "./uploads.js";

const PAGE = 30;
const TICK_MILLISECONDS = 400;
const IDLE_TICKS = 12; // between looks at what others have done

const addSample = async () => startUploads([new File([await fetchBytes("studio/slipstream.ogg")], "slipstream.ogg")]);

/** The tracks that match the search, as the server ranks them. */
class Shelf {
  element = h("div", "cards");
  /** @type {{track: Track, levels: import("../core/types.js").StoredLevel[]}[]} */
  #results = [];
  #total = 0;
  /** @type {import("./unsaved.js").Levels} */
  #levelsOfDrafts = new Map();
  /** What the results are for, which may lag behind `words`. */
  #searched = "";
  #pages = 1;
  #ticks = 0;
  #trouble = "";
  /** @type {Map<string, string | undefined>} */
  #thumbnails = new Map();

  /** @param {string} words */
  constructor(words) {
    this.words = words;
  }

  /** An image cannot send a token, so the page fetches it. @param {Track} track */
  #thumbnailOf({id, status}) {
    if (status === "ready" && !this.#thumbnails.has(id)) {
      this.#thumbnails.set(id, undefined);
      request("GET", `v1/tracks/${id}/thumbnail.png`)
        .then(async (response) => this.#thumbnails.set(id, URL.createObjectURL(await response.blob())))
        .then(this.draw, () => this.#thumbnails.delete(id));
    }
    return this.#thumbnails.get(id);
  }

  #nothingFound() {
    if (this.#searched)
      return placeholder("Nothing matches", h("p", {}, `No track or level has “${this.#searched}” in its name.`));
    return placeholder(
      "No tracks yet",
      h("p", {}, "Add a song, and Warpbeat composes a level from it."),
      button("Try the sample", addSample, {class: "primary", ...ifWritable()}),
    );
  }

  draw = () => {
    const showMore = () => {
      this.#pages++;
      return this.refresh();
    };
    render(
      this.element,
      h("p", {class: "banner", role: "alert", hidden: !this.#trouble}, this.#trouble),
      h("div", {hidden: !!this.#searched, class: "cards"}, unsavedWork(this.#levelsOfDrafts, this.draw)),
      h(
        "div",
        "cards",
        [...uploads].map((upload) => uploadCard(upload, () => uploads.delete(upload) && this.draw())),
      ),
      this.#results.map(({track, levels}) => trackCard(track, levels, this.#thumbnailOf(track), this.refreshQuietly)),
      this.#results.length < this.#total && button(`Show more of ${counted(this.#total, "track")}`, showMore),
      !this.#results.length && !uploads.size && this.#nothingFound(),
    );
  };

  refresh = latestOnly(async () => {
    const search = this.words.trim();
    const results = [];
    for (let count = 0, after = ""; count < this.#pages && after !== null; count++) {
      const page = await call(
        "GET",
        `v1/search?${new URLSearchParams({search, limit: String(PAGE), ...(after && {after})})}`,
      );
      results.push(...page.results);
      this.#total = page.total;
      after = page.next;
    }
    if (!search) this.#levelsOfDrafts = await fetchLevelsOfDrafts();
    [this.#results, this.#searched, this.#trouble] = [results, search, ""];
    this.draw();
  });

  /** @param {unknown} error */
  #complain = (error) => {
    this.#trouble = reasonOf(error);
    this.draw();
  };

  /** A failure is shown above the list, until a later look succeeds. */
  refreshQuietly = () => this.refresh().catch(this.#complain);

  #poll = latestOnly(async () => {
    if (++this.#ticks % IDLE_TICKS === 0) return this.refresh();
    const waiting = this.#results.filter(({track}) => track.status === "queued" || track.status === "analyzing");
    if (this.#trouble || !waiting.length) return;
    for (const result of waiting) result.track = await call("GET", `v1/tracks/${result.track.id}`);
    this.draw();
  });

  /** @param {AbortSignal} signal */
  watch(signal) {
    const timer = setInterval(() => document.hidden || this.#poll().catch(this.#complain), TICK_MILLISECONDS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      for (const address of this.#thumbnails.values()) URL.revokeObjectURL(address ?? "");
    });
    uploadEvents.addEventListener("progress", this.draw, {signal});
    uploadEvents.addEventListener("stored", this.refreshQuietly, {signal});
    window.addEventListener("storage", this.draw, {signal});
  }
}

/** The words go into the address, so that Back and a reload keep them. @param {Shelf} shelf @param {AbortSignal} signal */
function searchBox(shelf, signal) {
  const oninput = () => {
    shelf.words = box.value;
    history.replaceState(null, "", box.value ? `#/?${new URLSearchParams({q: box.value})}` : "#/");
    shelf.refreshQuietly();
  };
  const box = h("input", {
    type: "search",
    placeholder: "Search tracks and levels",
    "aria-label": "Search",
    value: shelf.words,
    oninput,
  });
  /** @param {KeyboardEvent} event */
  const focus = (event) => {
    if (event.key !== "/" || isForControl(event)) return;
    event.preventDefault();
    box.focus();
  };
  window.addEventListener("keydown", focus, {signal});
  return box;
}

/** @param {AbortSignal} signal */
function dropZone(signal) {
  const zone = button(
    [
      h("strong", {}, "Drop audio files here, or choose them"),
      h("span", "hint", "WAV, AIFF, FLAC, Ogg, Opus, MP3 and more"),
    ],
    async () => startUploads(await chooseFiles(AUDIO_TYPES, true)),
    {class: "dropzone", ...ifWritable()},
  );
  /** @param {DragEvent} event */
  const drop = (event) => {
    zone.classList.remove("over");
    if (account.readOnly) toast("Your token is read-only, so you cannot add tracks.", "error");
    else startUploads([...(event.dataTransfer?.files ?? [])]);
  };
  window.addEventListener("dragover", () => zone.classList.add("over"), {signal});
  window.addEventListener("dragleave", () => zone.classList.remove("over"), {signal});
  window.addEventListener("drop", drop, {signal});
  return zone;
}

/** @param {URLSearchParams} query @param {AbortSignal} signal */
export async function showLibrary(query, signal) {
  const shelf = new Shelf(query.get("q") ?? "");
  await shelf.refresh();
  signal.throwIfAborted();
  shelf.watch(signal);
  return [
    h("header", "bar", homeBar(h("span", "spacer"), searchBox(shelf, signal), accountBar())),
    h("main", "library", h("div", "column", dropZone(signal), shelf.element)),
  ];
}

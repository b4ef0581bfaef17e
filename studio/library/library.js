/** The first page: tracks, their levels, and a place to drop more. */
import {AUDIO_TYPES, call, fetchBytes, forgetToken, hasToken, latestOnly, listAll, request} from "../core/api.js";
import {button, homeBar, placeholder} from "../core/controls.js";
import {chooseFiles, reasonOf} from "../core/dialogs.js";
import {h, isForControl, render} from "../core/dom.js";
import {counted} from "../core/format.js";
import {trackCard, uploadCard} from "./cards.js";
import {startUploads, uploadEvents, uploads} from "./uploads.js";

const PAGE = 30;
const TICK_MILLISECONDS = 400;
const IDLE_TICKS = 12; // between looks at what others have done

/** @param {AbortSignal} signal */
export async function showLibrary(signal) {
  /** @type {import("../core/api.js").Track[]} */
  let tracks = [];
  /** @type {import("../core/api.js").StoredLevel[]} */
  let levels = [];
  /** @type {Map<string, string | undefined>} */
  const thumbnails = new Map();
  let [shown, ticks, trouble] = [PAGE, 0, ""];
  const list = h("div", "cards");
  const search = h("input", {
    type: "search",
    placeholder: "Search tracks and levels",
    "aria-label": "Search",
    oninput: draw,
  });
  const add = async () => startUploads(await chooseFiles(AUDIO_TYPES, true));

  const addSample = async () => startUploads([new File([await fetchBytes("studio/slipstream.ogg")], "slipstream.ogg")]);

  /** An image cannot send a token, so the page fetches it. @param {import("../core/api.js").Track} track */
  function thumbnailOf({id, status}) {
    if (status === "ready" && !thumbnails.has(id)) {
      thumbnails.set(id, undefined);
      request("GET", `v1/tracks/${id}/thumbnail.png`)
        .then(async (response) => thumbnails.set(id, URL.createObjectURL(await response.blob())))
        .then(draw, () => thumbnails.delete(id));
    }
    return thumbnails.get(id);
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = tracks
      .map((track) => ({track, own: levels.filter((level) => level.track === track.id)}))
      .filter(({track, own}) => {
        const text = [track.title, track.name, ...own.map((level) => level.name)].join(" ").toLowerCase();
        return words.every((word) => text.includes(word));
      });
    const dismiss = (/** @type {import("./uploads.js").Upload} */ upload) => () => uploads.delete(upload) && draw();
    const showMore = () => {
      shown += PAGE;
      draw();
    };
    render(
      list,
      h("p", {class: "banner", role: "alert", hidden: !trouble}, trouble),
      h(
        "div",
        "cards",
        [...uploads].map((upload) => uploadCard(upload, dismiss(upload))),
      ),
      found.slice(0, shown).map(({track, own}) => trackCard(track, own, thumbnailOf(track), refresh)),
      found.length > shown && button(`Show more of ${counted(found.length, "track")}`, showMore),
      !found.length &&
        !uploads.size &&
        (tracks.length
          ? placeholder("Nothing matches", h("p", {}, `No track or level has “${search.value}” in its name.`))
          : placeholder(
              "No tracks yet",
              h("p", {}, "Add a song, and Warpbeat composes a level from it."),
              button("Try the sample", addSample, {class: "primary"}),
            )),
    );
  }

  const refresh = latestOnly(async () => {
    [tracks, levels] = await Promise.all([listAll("v1/tracks"), listAll("v1/levels")]);
    tracks.sort((a, b) => b.created.localeCompare(a.created));
    trouble = "";
    draw();
  });

  /** @param {unknown} error */
  function complain(error) {
    trouble = reasonOf(error);
    draw();
  }

  const poll = latestOnly(async () => {
    if (++ticks % IDLE_TICKS === 0) return refresh();
    const waiting = tracks.slice(0, shown).filter(({status}) => status === "queued" || status === "analyzing");
    if (trouble || !waiting.length) return;
    for (const track of waiting) Object.assign(track, await call("GET", `v1/tracks/${track.id}`));
    draw();
  });

  await refresh();
  signal.throwIfAborted();
  const timer = setInterval(() => document.hidden || poll().catch(complain), TICK_MILLISECONDS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    for (const address of thumbnails.values()) URL.revokeObjectURL(address ?? "");
  });
  uploadEvents.addEventListener("progress", draw, {signal});
  uploadEvents.addEventListener("stored", () => refresh().catch(complain), {signal});

  const zone = button(
    [
      h("strong", {}, "Drop audio files here, or choose them"),
      h("span", "hint", "WAV, AIFF, FLAC, Ogg, Opus, MP3 and more"),
    ],
    add,
    {class: "dropzone"},
  );
  window.addEventListener("dragover", () => zone.classList.add("over"), {signal});
  window.addEventListener("dragleave", () => zone.classList.remove("over"), {signal});
  window.addEventListener(
    "drop",
    (event) => {
      zone.classList.remove("over");
      startUploads([...(event.dataTransfer?.files ?? [])]);
    },
    {signal},
  );
  window.addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "/" || isForControl(event)) return;
      event.preventDefault();
      search.focus();
    },
    {signal},
  );
  const signOut = () => {
    forgetToken();
    location.reload();
  };
  return [
    h("header", "bar", homeBar(h("span", "spacer"), search, hasToken() && button("Sign out", signOut))),
    h("main", "library", h("div", "column", zone, list)),
  ];
}

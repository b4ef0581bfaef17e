/**
 * A track with its levels, as a row of the library.
 * @typedef {import("../core/types.js").Track} Track
 * @typedef {import("./levels.js").Refresh} Refresh
 */
import {ifWritable} from "../core/account.js";
import {DOUBTFUL_CONFIDENCE, request} from "../core/api.js";
import {badge, button, iconButton} from "../core/controls.js";
import {askText, confirmNotes, toast} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {clock, percent, round, sentence} from "../core/format.js";
import {listDrafts} from "../design/drafts.js";
import {BIN, PENCIL, levelRow} from "./levels.js";
import {enqueueUpload} from "./uploads.js";

/** @param {Track} track */
function facts({summary, status, progress, error}) {
  if (status === "failed") return h("p", {class: "problem", role: "alert"}, error);
  if (!summary)
    return status === "queued"
      ? h("div", "row hint", h("progress"), "Waiting its turn")
      : h("div", "row hint", h("progress", {value: progress}), `Listening, ${percent(progress)}`);
  return h(
    "div",
    "row hint",
    `${clock(summary.duration)} · ${summary.bpm ? `${round(summary.bpm, 2)} BPM` : "no pulse"}`,
    summary.bpm > 0 && summary.confidence < DOUBTFUL_CONFIDENCE && badge("Check the beats", "warn"),
  );
}

/** @param {Track} track */
function warnings({summary, refresh_error: refreshError}) {
  const all = [...(summary?.warnings ?? []), ...(refreshError ? [`it could not be heard again: ${refreshError}`] : [])];
  return h(
    "ul",
    {class: "warnings warn", "aria-label": "Warnings", hidden: !all.length},
    all.map((text) => h("li", {}, sentence(text))),
  );
}

/** @param {Track} track @param {Refresh} refresh */
async function rename({id, title}, refresh) {
  /** @param {string} wanted */
  const setTitle = (wanted) => request("PATCH", `v1/tracks/${id}`, {title: wanted}).then(refresh);
  const wanted = await askText({title: "Rename the track", label: "Title", button: "Rename", input: {value: title}});
  if (!wanted || wanted === title) return;
  await setTitle(wanted);
  toast(`“${title}” is now “${wanted}”.`, "note", () => setTitle(title));
}

/** @param {Track} track @param {Refresh} refresh */
async function remove({id, title, status}, refresh) {
  const notes = ["Its audio and analysis leave the server."];
  if (listDrafts().some(({design}) => design.track === id))
    notes.push("Your unsaved work on it stays listed, but opens only if you upload the same file again.");
  if (status !== "failed" && !(await confirmNotes(`Delete “${title}”?`, notes, "Delete"))) return;
  await request("DELETE", `v1/tracks/${id}`);
  await refresh();
}

/** @param {Track} track @param {import("../core/types.js").StoredLevel[]} levels @param {string | undefined} thumbnail @param {Refresh} refresh */
export function trackCard(track, levels, thumbnail, refresh) {
  const {id, title} = track;
  const hasDraft = listDrafts(`track/${id}`).some(({isSetAside}) => !isSetAside);
  return h(
    "article",
    {class: "card", "data-key": id, "aria-label": title},
    h("div", "thumbnail", thumbnail && h("img", {src: thumbnail, alt: ""})),
    h(
      "div",
      "about",
      h("h2", {title}, title),
      facts(track),
      warnings(track),
      h(
        "div",
        "row wrap",
        track.status === "ready" && [
          h(
            "a",
            {class: levels.length ? "button" : "button primary", href: `#/track/${id}`},
            hasDraft ? "Resume unsaved level" : "New level",
          ),
          h("a", {class: "button", href: `#/mix/${id}`}, "See the mix"),
          iconButton("Rename the track", PENCIL, () => rename(track, refresh), ifWritable()),
        ],
        iconButton(
          "Delete the track",
          BIN,
          () => remove(track, refresh),
          track.levels ? {disabled: true, title: "Levels use it."} : ifWritable(),
        ),
      ),
    ),
    h(
      "ul",
      "levels",
      levels.map((level) => levelRow(level, refresh)),
    ),
  );
}

/** @param {import("./uploads.js").Upload} upload @param {() => void} dismiss */
export function uploadCard(upload, dismiss) {
  const {file, share, error} = upload;
  const choices = h(
    "div",
    "row",
    file.size > 0 && button("Retry", () => enqueueUpload(upload)),
    button("Dismiss", dismiss),
  );
  return h(
    "article",
    {class: "card", "aria-label": file.name},
    h("div", "thumbnail"),
    h(
      "div",
      "about",
      h("h2", {}, file.name),
      error
        ? [h("p", {class: "problem", role: "alert"}, error), choices]
        : h("div", "row hint", h("progress", {value: share}), `Uploading, ${percent(share)}`),
    ),
  );
}

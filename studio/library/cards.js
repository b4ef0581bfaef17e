/**
 * A track with its levels, as a row of the library.
 * @typedef {import("../core/api.js").Track} Track
 * @typedef {import("../core/api.js").StoredLevel} StoredLevel
 */
import {DOUBTFUL_CONFIDENCE, request} from "../core/api.js";
import {badge, button, iconButton} from "../core/controls.js";
import {ask, askName, askText} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {clock, percent, round} from "../core/format.js";
import {dropDraft, hasDraft, moveDraft} from "../design/drafts.js";

const PENCIL = "M3 13l1-3 7-7 2 2-7 7z";
const BIN = "M3 4.5h10M6 4V2.5h4V4M4.5 5l.5 8.5h6l.5-8.5";

/** @param {string} name @param {string} about */
const confirmDeletion = (name, about) => ask(`Delete “${name}”?`, h("p", {}, about), ["Delete"]);

/** @param {StoredLevel} level @param {() => Promise<void>} refresh */
function levelRow({name, revision, published}, refresh) {
  const rename = async () => {
    const wanted = await askName("Rename the level", name, "Rename");
    if (!wanted || wanted === name) return;
    await request("PATCH", `v1/levels/${name}`, {name: wanted});
    moveDraft(`level/${name}`, `level/${wanted}`);
    await refresh();
  };
  const remove = async () => {
    if (!(await confirmDeletion(name, "All of its revisions go too. This cannot be undone."))) return;
    await request("DELETE", `v1/levels/${name}`, undefined, {"If-Match": `"${revision}"`});
    dropDraft(`level/${name}`);
    await refresh();
  };
  const fixed = published ? {disabled: true, title: "Games depend on it. Unpublish it first."} : {};
  return h(
    "li",
    {class: "row", "data-key": name},
    h("a", {class: "name", href: `#/level/${name}`}, name),
    published ? badge("Published", "good") : badge("Draft"),
    published !== null && published !== revision && badge("Newer draft"),
    hasDraft(`level/${name}`) && badge("Unsaved changes", "warn"),
    h("span", "spacer"),
    iconButton(`Rename ${name}`, PENCIL, rename, fixed),
    iconButton(`Delete ${name}`, BIN, remove, fixed),
  );
}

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

/** @param {Track} track @param {StoredLevel[]} levels @param {string | undefined} thumbnail @param {() => Promise<void>} refresh */
export function trackCard(track, levels, thumbnail, refresh) {
  const {id, title} = track;
  const rename = async () => {
    const wanted = await askText({title: "Rename the track", label: "Title", button: "Rename", input: {value: title}});
    if (wanted) await request("PATCH", `v1/tracks/${id}`, {title: wanted}).then(refresh);
  };
  const remove = async () => {
    if (track.status !== "failed" && !(await confirmDeletion(title, "Its audio and analysis leave the server.")))
      return;
    await request("DELETE", `v1/tracks/${id}`);
    dropDraft(`track/${id}`);
    await refresh();
  };
  const opening = hasDraft(`track/${id}`) ? "Resume unsaved level" : "New level";
  return h(
    "article",
    {class: "card", "data-key": id, "aria-label": title},
    h("div", "thumbnail", thumbnail && h("img", {src: thumbnail, alt: ""})),
    h(
      "div",
      "about",
      h("h2", {title}, title),
      facts(track),
      h(
        "div",
        "row",
        track.status === "ready" && [
          h("a", {class: levels.length ? "button" : "button primary", href: `#/track/${id}`}, opening),
          h("a", {class: "button", href: `#/mix/${id}`}, "See the mix"),
          iconButton("Rename the track", PENCIL, rename),
        ],
        iconButton("Delete the track", BIN, remove, track.levels ? {disabled: true, title: "Levels use it."} : {}),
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
export const uploadCard = ({file, share, error}, dismiss) =>
  h(
    "article",
    {class: "card", "aria-label": file.name},
    h("div", "thumbnail"),
    h(
      "div",
      "about",
      h("h2", {}, file.name),
      error
        ? [h("p", {class: "problem", role: "alert"}, error), h("div", "row", button("Dismiss", dismiss))]
        : h("div", "row hint", h("progress", {value: share}), `Uploading, ${percent(share)}`),
    ),
  );

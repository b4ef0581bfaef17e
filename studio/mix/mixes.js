/**
 * The musician's page: one mix, or two side by side. The EQ and the reference are kept in its address, so they outlast
 * a reload and belong to no other song.
 * @typedef {import("../core/types.js").Track} Track
 */
import {call, callPatiently, fetchBytes, listAll, readyTrack} from "../core/api.js";
import {accountBar, button, checkbox, field, group, hint, homeBar, segments, select} from "../core/controls.js";
import {download, reasonOf} from "../core/dialogs.js";
import {everyFrame, h, isForControl, keepSpaceForPlaying, modifiersOf, render} from "../core/dom.js";
import {slug} from "../core/format.js";
import {Spectrogram} from "../media/spectrogram.js";
import {equaliser, tidyEq} from "./equaliser.js";
import {differenceRows} from "./figures.js";
import {Side} from "./side.js";
import {Transport} from "./transport.js";

const SKIP_SECONDS = 5;
const ZOOM_STEP = 1.5;
const SCOPES = ["Whole mix", "This section"];

/** @param {string[]} ids @param {{eq: string, reference: string}} settings */
function addressOf(ids, {eq, reference}) {
  const query = String(new URLSearchParams(Object.entries({eq, reference}).filter(([, value]) => value)));
  return `#/mix/${ids.filter(Boolean).join("/")}${query && `?${query}`}`;
}

/** @param {Track[]} tracks @returns {[string, string][]} */
const optionsFor = (tracks) => tracks.map(({id, title}) => [id, title]);

/** @param {Transport} transport @param {AbortSignal} signal */
function listenToKeys(transport, signal) {
  /** @param {number} by */
  const skip = (by) => {
    const {player, view} = transport.heard;
    player.seek(player.time + by);
    view.reveal(player.time);
  };
  /** @param {number} factor */
  const zoom = (factor) => transport.heard.view.zoom(factor, transport.heard.player.time);
  /** @type {Record<string, () => void>} */
  const actions = {
    " ": () => transport.toggle(transport.heard),
    x: () => transport.hearOther(),
    "+": () => zoom(ZOOM_STEP),
    "=": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    arrowleft: () => skip(-SKIP_SECONDS),
    arrowright: () => skip(SKIP_SECONDS),
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const key = event.key.toLowerCase();
    const {command, alt} = modifiersOf(event);
    if (!Object.hasOwn(actions, key) || isForControl(event) || command || alt) return;
    event.preventDefault();
    if (!event.repeat || ![" ", "x"].includes(key)) actions[key]();
  };
  window.addEventListener("keydown", onKey, {signal});
  keepSpaceForPlaying(signal);
}

/** @param {Track[]} tracks two @param {import("../core/types.js").Comparison} comparison */
function describeComparison([first, second], comparison) {
  const isMatched = comparison.first.loudness !== null && comparison.second.loudness !== null;
  return [
    hint(`${second.title}, over ${first.title}${isMatched ? ", at equal loudness" : ""}.`),
    h("table", {class: "balance", "aria-label": "Difference"}, h("tbody", {}, differenceRows(comparison))),
    !isMatched && hint("One of them is silent, so they are not matched in loudness."),
    !comparison.shared.length && hint("They share too little music to be aligned, so they share the clock."),
  ];
}

/** Aligns and matches two mixes, and gives the element that tells of it. @param {Transport} transport @param {AbortSignal} signal */
function startComparing(transport, signal) {
  const tracks = transport.sides.map(({track}) => track);
  const element = h("section", "group");
  /** @param {import("../core/dom.js").Child} content */
  const show = (content) =>
    render(
      element,
      h("h3", {}, "Difference"),
      h(
        "div",
        "row",
        button("Hear the other (X)", () => transport.hearOther(), {"data-repeats": true}),
      ),
      content,
    );
  const compare = async () => {
    show(hint("They are not aligned or matched in loudness yet…"));
    try {
      const comparison = await callPatiently(`v1/tracks/${tracks[0].id}/comparison?with=${tracks[1].id}`, signal);
      transport.match(comparison);
      show(describeComparison(tracks, comparison));
    } catch (error) {
      show([h("p", {class: "problem", role: "alert"}, reasonOf(error)), button("Try again", compare)]);
    }
  };
  compare();
  return element;
}

/** @param {Track} track */
function midiDownloads({id, title}) {
  /** @param {string} label @param {string} part */
  const offer = (label, part) =>
    button(label, async () => download(`${slug(title)}.${part}.mid`, await fetchBytes(`v1/tracks/${id}/${part}.mid`)));
  return group(
    "Into your DAW",
    hint(`${title} as MIDI. Start it together with the audio.`),
    h("div", "row", offer("Tempo map", "tempo"), offer("Melody", "melody"), offer("Drums", "drums")),
  );
}

/** @param {Side[]} sides @param {Track[]} others that may be the reference */
function settingsPanel(sides, others) {
  const [{settings, track}] = sides;
  const element = h("div", "settings");
  /** @param {Partial<import("./side.js").Settings>} changes */
  function change(changes) {
    Object.assign(settings, changes);
    const ids = sides.map((side) => side.track.id);
    history.replaceState(null, "", addressOf(ids, settings));
    for (const side of sides) side.judge();
    draw();
  }
  /** An empty EQ is sent too, to take the place of one in unsaved work. */
  const startLevel = () => (location.hash = `#/track/${track.id}?${new URLSearchParams({eq: settings.eq})}`);
  function draw() {
    const {reference, bySection, marks, eq} = settings;
    const references = select([["", "An even slope"], ...optionsFor(others)], reference, (id) =>
      change({reference: id}),
    );
    render(
      element,
      group(
        "Balance",
        field("Against", references),
        segments("Balance of", SCOPES, SCOPES[Number(bySection)], (name) => change({bySection: name === SCOPES[1]})),
      ),
      equaliser(eq, (wanted) => change({eq: wanted}), startLevel),
      group(
        "Marks",
        checkbox("Peaks, in blue", marks.peaks, (peaks) => change({marks: {...marks, peaks}})),
        checkbox("The melody, in green", marks.melody, (melody) => change({marks: {...marks, melody}})),
        hint(
          "A peak is a tone that stands out from its moment. Space plays. The wheel zooms, as + and − do, and with Shift it scrolls.",
        ),
      ),
      midiDownloads(track),
    );
  }
  draw();
  return element;
}

/** @param {string} id @param {import("./side.js").Settings} settings @param {AbortSignal} signal */
async function loadSide(id, settings, signal) {
  const track = await readyTrack(id, signal);
  const [spectrogram, analysis] = await Promise.all([Spectrogram.fetch(id), call("GET", `v1/tracks/${id}/analysis`)]);
  signal.throwIfAborted();
  return new Side(track, spectrogram, analysis, settings, signal);
}

/** @param {string[]} ids of one track or two @param {URLSearchParams} query @param {AbortSignal} signal */
export async function showMixes(ids, query, signal) {
  /** @type {Track[]} */
  const ready = (await listAll("v1/tracks")).filter(({status}) => status === "ready");
  const others = ready.filter(({id}) => id !== ids[0]).sort((a, b) => a.title.localeCompare(b.title));
  const reference = others.find(({id}) => id === query.get("reference"))?.id ?? "";
  const settings = {eq: tidyEq(query.get("eq") ?? ""), reference, bySection: false, marks: {peaks: true, melody: true}};
  const sides = await Promise.all(ids.slice(0, 2).map((id) => loadSide(id, settings, signal)));
  const transport = new Transport(sides);
  for (const side of sides) {
    side.transport = transport;
    side.render();
  }
  document.title = `${sides[0].track.title} · Warpbeat`;
  listenToKeys(transport, signal);
  everyFrame(signal, () => transport.frame());
  const compare = select(
    [["", others.length ? "Nothing" : "Upload another mix first"], ...optionsFor(others)],
    ids[1] ?? "",
    (id) => (location.hash = addressOf([ids[0], id], settings)),
    {disabled: !others.length},
  );
  const bar = homeBar(h("h1", {}, "The mix"), h("span", "spacer"), h("label", "row hint", "Compare with", compare));
  const aside = h(
    "aside",
    "settings",
    sides.length === 2 && startComparing(transport, signal),
    settingsPanel(sides, others),
  );
  return [
    h("header", "bar", bar, accountBar()),
    h(
      "main",
      "mixes",
      sides.map(({element}) => element),
      aside,
    ),
  ];
}

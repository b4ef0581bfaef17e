/** The musician's page: one mix, or two side by side, and the analysis EQ. */
import {call, listAll, readyTrack} from "../core/api.js";
import {accountBar, button, checkbox, copyable, group, hint, homeBar, select, slider} from "../core/controls.js";
import {everyFrame, h, isForControl, keepSpaceForPlaying, modifiersOf, render} from "../core/dom.js";
import {hertz} from "../core/format.js";
import {Spectrogram} from "../media/spectrogram.js";
import {Viewport} from "../media/viewport.js";
import {Side} from "./side.js";

const EQ_HERTZ = [45, 120, 350, 1000, 2800, 5000, 10000];
const WIDEST_GAIN_DB = 24;
const FIRST_VIEW_SECONDS = 40;

/** They stay while other mixes are opened. */
let gains = EQ_HERTZ.map(() => 0);

/** @param {string[]} ids of one track or two @param {AbortSignal} signal */
export async function showMixes(ids, signal) {
  const tracks = await Promise.all(ids.slice(0, 2).map((id) => readyTrack(id, signal)));
  const others = (await listAll("v1/tracks")).filter(({id, status}) => status === "ready" && id !== ids[0]);
  const view = new Viewport(Math.max(...tracks.map(({summary}) => summary?.duration ?? 0)), FIRST_VIEW_SECONDS);
  const shared = {view, eq: "", showPeaks: true, showMelody: true, listen};
  const sides = await Promise.all(
    tracks.map(async (track) => {
      const [spectrogram, analysis] = await Promise.all([
        Spectrogram.fetch(track.id),
        call("GET", `v1/tracks/${track.id}/analysis`),
      ]);
      return new Side(track, spectrogram, analysis, shared, signal);
    }),
  );
  const controls = h("aside", "equaliser");
  let heard = sides[0];

  /** Going over to the other mix keeps the place, for comparing by ear. @param {Side} side */
  function listen(side) {
    if (side !== heard && heard.player.playing) {
      heard.player.toggle();
      side.player.seek(heard.player.time);
    }
    heard = side;
    side.player.toggle();
  }

  /** @param {number[]} wanted */
  function setGains(wanted) {
    gains = wanted;
    shared.eq = gains.some(Boolean) ? gains.map((gain, index) => `${EQ_HERTZ[index]}:${gain}`).join(",") : "";
    for (const side of sides) side.reanalyse();
    draw();
  }

  function startLevel() {
    location.hash = `#/track/${ids[0]}${shared.eq && `?${new URLSearchParams({eq: shared.eq})}`}`;
  }

  function draw() {
    /** @param {number} gain @param {number} index */
    const band = (gain, index) =>
      h(
        "label",
        "field",
        h("span", {}, hertz(EQ_HERTZ[index])),
        slider(gain, (value) => setGains(gains.with(index, value)), {
          min: -WIDEST_GAIN_DB,
          max: WIDEST_GAIN_DB,
          step: 1,
          "aria-label": hertz(EQ_HERTZ[index]),
        }),
        h("span", "value", `${gain > 0 ? "+" : ""}${gain} dB`),
      );
    render(
      controls,
      group(
        "Analysis EQ",
        hint("It changes what the peak finder hears, and so the level. The audio stays as it is."),
        gains.map(band).reverse(),
        h(
          "div",
          "row",
          button("Flat", () => setGains(gains.map(() => 0)), {disabled: !shared.eq}),
          button(shared.eq ? "Make a level with it" : "Make a level", startLevel),
        ),
        shared.eq && copyable("EQ option", `--eq ${shared.eq}`),
      ),
      group(
        "Peaks",
        checkbox("Mark them", shared.showPeaks, (wanted) => (shared.showPeaks = wanted)),
        hint(
          "A peak is a tone that stands out from its moment. Levels are built on them. A band that is 3 dB over the even slope that fits the mix crowds the others.",
        ),
      ),
      group(
        "Melody",
        checkbox("Draw it in green", shared.showMelody, (wanted) => (shared.showMelody = wanted)),
        hint("The lead, sung or played, as one note at a time."),
        hint("Space plays, the wheel zooms, and + and − do too."),
      ),
    );
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const {time} = heard.player;
    /** @param {number} by */
    const skip = (by) => {
      heard.player.seek(time + by);
      view.reveal(time + by);
    };
    const [closer, farther] = [1.5, 1 / 1.5].map((factor) => () => view.zoom(factor, time));
    const action = {
      " ": () => listen(heard),
      "+": closer,
      "=": closer,
      "-": farther,
      ArrowLeft: () => skip(-5),
      ArrowRight: () => skip(5),
    }[event.key];
    const {command, alt} = modifiersOf(event);
    if (!action || isForControl(event) || command || alt) return;
    event.preventDefault();
    if (!event.repeat || event.key !== " ") action();
  }

  setGains(gains);
  document.title = `${tracks[0].title} · Warpbeat`;
  window.addEventListener("keydown", onKey, {signal});
  keepSpaceForPlaying(signal);
  everyFrame(signal, () => sides.forEach((side) => side.frame()));
  const compare = select(
    [
      ["", others.length ? "Nothing" : "Upload another mix first"],
      ...others.map(({id, title}) => /** @type {[string, string]} */ ([id, title])),
    ],
    ids[1] ?? "",
    (id) => (location.hash = `#/mix/${ids[0]}${id && `/${id}`}`),
    {disabled: !others.length},
  );
  return [
    h(
      "header",
      "bar",
      homeBar(
        h("h1", {}, "The mix"),
        h("span", "spacer"),
        h("label", "row hint", "Compare with", compare),
        accountBar(),
      ),
    ),
    h(
      "main",
      "mixes",
      sides.map(({element}) => element),
      controls,
    ),
  ];
}

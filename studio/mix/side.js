/** One mix: its spectrogram against notes, its peaks and melody, and the balance of its bands. */
import {call} from "../core/api.js";
import {badge, playButton} from "../core/controls.js";
import {reasonOf} from "../core/dialogs.js";
import {drag, fitCanvas, h, render} from "../core/dom.js";
import {clock, counted, hertz, hertzOfNote, noteName, percent, round} from "../core/format.js";
import {latestOnly} from "../core/queue.js";
import {COLOURS, clockStep} from "../media/paint.js";
import {Player} from "../media/player.js";

const RULER = 20;
const CROWDING_DB = 3;
const WIDEST_DB = 12;
const C1_HERTZ = 32.703;

/**
 * It spawns nothing. Its rule names the melody, so that a track which was stored without one gets it.
 * @param {string} eq
 */
const hearingRecipe = (eq) => ({
  extends: "hyperspace@2",
  density: 0,
  eq: eq || undefined,
  rules: [{name: "tune", on: "melody", spawn: "gem", enabled: false}],
});

export class Side {
  #canvas = h("canvas", {role: "img", "aria-label": "Spectrogram with peaks"});
  #playhead = h("div", "playhead");
  #heading = h("div", "row");
  #readout = h("span", "readout");
  #balance = h("table", "balance");
  element = h(
    "section",
    "side",
    this.#heading,
    h("div", "timeline", this.#canvas, this.#playhead, this.#readout),
    this.#balance,
  );
  #drawn = "";
  #error = "";
  #heardWith = "";

  /**
   * @param {import("../core/types.js").Track} track
   * @param {import("../media/spectrogram.js").Spectrogram} spectrogram
   * @param {import("../core/types.js").Analysis} analysis
   * @param {{view: import("../media/viewport.js").Viewport, eq: string, showPeaks: boolean, showMelody: boolean,
   *   listen: (side: Side) => void}} shared
   * @param {AbortSignal} signal
   */
  constructor(track, spectrogram, analysis, shared, signal) {
    this.track = track;
    this.spectrogram = spectrogram;
    this.analysis = analysis;
    this.shared = shared;
    this.player = new Player(`v1/tracks/${track.id}/audio`, analysis.track.duration, signal);
    this.player.onchange = () => this.render();
    shared.view.listenTo(this.#canvas);
    /** @param {PointerEvent} event */
    const scrub = (event) => this.player.scrub(shared.view.timeAt(this.#canvas, event));
    this.#canvas.onpointerdown = (event) => {
      scrub(event);
      drag(scrub);
    };
    this.#canvas.onpointermove = (event) => {
      const hz = spectrogram.frequency(1 - (event.offsetY - RULER) / (this.#canvas.clientHeight - RULER));
      render(
        this.#readout,
        event.offsetY > RULER &&
          `${noteName(hz)} · ${hertz(hz)} · ${clock(shared.view.timeAt(this.#canvas, event), 2)}`,
      );
    };
    this.#canvas.onpointerleave = () => render(this.#readout);
    this.render();
    if (!analysis.melody) this.reanalyse();
  }

  /** Finds the peaks again through the EQ. */
  reanalyse = latestOnly(async () => {
    const {eq} = this.shared;
    if (eq === this.#heardWith && this.analysis.melody) return;
    const recipe = hearingRecipe(eq);
    try {
      this.analysis = (await call("POST", "v1/preview", {track: this.track.id, recipe, analysis: true})).analysis;
      [this.#heardWith, this.#error] = [eq, ""];
    } catch (error) {
      this.#error = reasonOf(error);
    }
    this.render();
  });

  render() {
    const {balance, peaks, tempo} = this.analysis;
    render(
      this.#heading,
      playButton(this.player.playing, () => this.shared.listen(this)),
      h("h2", {}, this.track.title),
      h("span", "hint", `${tempo.bpm ? `${round(tempo.bpm, 2)} BPM` : "No pulse"} · ${counted(peaks.length, "peak")}`),
      this.#error && h("span", {class: "problem", role: "alert"}, this.#error),
    );
    /** @param {import("../core/types.js").Analysis["balance"][number]} band */
    const row = ({name, low, high, excess, peaks: share}) => {
      const width = 50 * Math.min(Math.abs(excess) / WIDEST_DB, 1);
      const bar = h("div", {
        class: excess >= CROWDING_DB && "hot",
        style: {width: `${width}%`, marginLeft: `${excess < 0 ? 50 - width : 50}%`},
      });
      return h(
        "tr",
        {"aria-label": name},
        h("th", {title: `${hertz(low)} to ${hertz(high)}`}, name),
        h("td", "meter centred", bar),
        h("td", "value", `${excess > 0 ? "+" : ""}${excess.toFixed(1)} dB`),
        h("td", "flag", excess >= CROWDING_DB && badge("crowds", "warn")),
        h("td", "meter", h("div", {class: "peaks", style: {width: percent(share)}})),
        h("td", "value", percent(share)),
      );
    };
    const head = h(
      "tr",
      "hint",
      h("td", {}, "Band"),
      h("td", {colspan: 3}, "Above or below the slope"),
      h("td", {colspan: 2}, "Peaks won"),
    );
    render(this.#balance, h("tbody", {}, head, balance.toReversed().map(row)));
    this.#drawn = "";
  }

  frame() {
    const {view, showPeaks, showMelody} = this.shared;
    const {clientWidth, clientHeight} = this.#canvas;
    /** @param {number} time */
    const across = (time) => ((time - view.start) / view.span) * clientWidth;
    if (this.player.playing) view.follow(this.player.time);
    this.#playhead.style.transform = `translateX(${across(this.player.time)}px)`;
    const state = [view.version, showPeaks, showMelody, clientWidth, clientHeight].join();
    if (state === this.#drawn || !clientWidth) return;
    this.#drawn = state;
    const {context, width, height} = fitCanvas(this.#canvas);
    /** @param {number} hz */
    const down = (hz) => height - this.spectrogram.share(hz) * (height - RULER);
    context.fillStyle = COLOURS.panel;
    context.fillRect(0, 0, width, RULER);
    this.spectrogram.draw(context, view, {top: RULER, width, height: height - RULER});
    context.fillStyle = "#0e111766";
    if (showPeaks || showMelody) context.fillRect(0, RULER, width, height);
    context.fillStyle = COLOURS.faint;
    const step = clockStep(width / view.span);
    for (let index = Math.floor(view.start / step); across(index * step) < width; index++) {
      context.fillRect(across(index * step), 6, 1, RULER - 6);
      context.fillText(clock(index * step, step < 1 ? 1 : 0), across(index * step) + 4, 10);
    }
    for (const {time, duration, frequency} of showPeaks ? this.analysis.peaks : []) {
      const [left, right] = [across(time), across(time + duration)];
      if (right < 0 || left > width) continue;
      context.fillStyle = "#7ff4ff";
      context.fillRect(left, down(frequency) - 1.5, Math.max(right - left - 1, 1), 3);
    }
    for (const {time, duration, pitch} of (showMelody && this.analysis.melody) || []) {
      const [left, right] = [across(time), across(time + duration)];
      if (right < 0 || left > width) continue;
      context.fillStyle = "#73ff4d";
      context.fillRect(left, down(hertzOfNote(pitch)) - 2.5, Math.max(right - left - 1, 1), 5);
    }
    context.fillStyle = "#0e1117c8";
    context.fillRect(0, RULER, 78, height);
    for (let hz = C1_HERTZ * 2; down(hz) > RULER + 6; hz *= 2) {
      context.fillStyle = "#ffffff22";
      context.fillRect(78, Math.round(down(hz)), width, 1);
      context.fillStyle = COLOURS.text;
      context.fillText(noteName(hz), 6, down(hz));
      context.fillStyle = COLOURS.faint;
      context.fillText(hertz(hz), 28, down(hz));
    }
  }
}

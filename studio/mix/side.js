/**
 * One mix on the page: its picture, its meters, its balance and its findings.
 * @typedef {import("../core/types.js").Analysis} Analysis
 * @typedef {object} Settings what the mixes on a page share
 * @property {string} eq
 * @property {string} reference the id of a track, or empty for the even slope
 * @property {boolean} bySection the balance is that of the section at the playhead
 * @property {{peaks: boolean, melody: boolean}} marks
 */
import {call, callPatiently} from "../core/api.js";
import {badge, button, hint, playButton} from "../core/controls.js";
import {reasonOf} from "../core/dialogs.js";
import {drag, h, render} from "../core/dom.js";
import {counted, round, signed} from "../core/format.js";
import {latestOnly} from "../core/queue.js";
import {Player} from "../media/player.js";
import {Viewport} from "../media/viewport.js";
import {balanceRows, findingButtons, meterTiles} from "./figures.js";
import {describePoint, drawLabels, drawPicture} from "./picture.js";

const FIRST_VIEW_SECONDS = 40;
/** A finding is played from this long before it, so that the ear can settle. */
const LEAD_SECONDS = 1;

export class Side {
  #labels = h("canvas", {class: "labels", "aria-hidden": "true"});
  #canvas = h("canvas", {role: "img", "aria-label": "Spectrogram with peaks"});
  #playhead = h("div", "playhead");
  #heading = h("div", "row");
  #readout = h("span", "readout");
  #figures = h("div", "figures");
  element = h(
    "section",
    "side",
    this.#heading,
    h("div", "picture", this.#labels, h("div", "timeline", this.#canvas, this.#playhead, this.#readout)),
    this.#figures,
  );
  /** The page sets it, once it has all its sides. @type {import("./transport.js").Transport | undefined} */
  transport;
  /** @type {import("../core/types.js").Meters | undefined} */
  #meters;
  /** At the playhead. @type {import("../core/types.js").Passage | undefined} */
  #section;
  #errors = {analysis: "", meters: ""};
  /** The query that the analysis answers. A stored one from release 1 answers none. @type {string | undefined} */
  #judgedWith;
  #gainDb = 0;
  #drawn = "";
  #signal;

  /**
   * @param {import("../core/types.js").Track} track
   * @param {import("../media/spectrogram.js").Spectrogram} spectrogram
   * @param {Analysis} analysis as it is stored
   * @param {Settings} settings
   * @param {AbortSignal} signal
   */
  constructor(track, spectrogram, analysis, settings, signal) {
    this.track = track;
    this.spectrogram = spectrogram;
    this.analysis = analysis;
    this.settings = settings;
    this.#signal = signal;
    this.#judgedWith = analysis.yardstick && analysis.melody ? "" : undefined;
    this.view = new Viewport(analysis.track.duration, FIRST_VIEW_SECONDS);
    this.player = new Player(`v1/tracks/${track.id}/audio`, analysis.track.duration, signal);
    this.player.onchange = () => this.render();
    this.element.ariaLabel = track.title;
    this.#listenToPointer();
    this.#fetchMeters();
    this.judge();
  }

  /** @returns {import("./picture.js").Scene} */
  get #scene() {
    const {spectrogram, view, analysis, settings} = this;
    return {spectrogram, view, analysis, meters: this.#meters, marks: settings.marks};
  }

  #listenToPointer() {
    const canvas = this.#canvas;
    this.view.listenTo(canvas);
    /** @param {PointerEvent} event */
    const scrub = (event) => this.transport?.scrub(this, this.view.timeAt(canvas, event));
    canvas.onpointerdown = (event) => {
      scrub(event);
      drag(scrub);
    };
    canvas.onpointermove = ({offsetX: x, offsetY: y}) =>
      render(
        this.#readout,
        describePoint(this.#scene, {width: canvas.clientWidth, height: canvas.clientHeight}, {x, y}),
      );
    canvas.onpointerleave = () => render(this.#readout);
  }

  async #fetchMeters() {
    this.#errors.meters = "";
    this.render();
    try {
      this.#meters = await callPatiently(`v1/tracks/${this.track.id}/meters`, this.#signal);
    } catch (error) {
      this.#errors.meters = reasonOf(error);
    }
    this.#drawn = "";
    this.render();
  }

  /** Has the server hear it again, through the EQ and against the reference. */
  judge = latestOnly(async () => {
    const {eq, reference} = this.settings;
    const query = eq || reference ? String(new URLSearchParams({eq, reference})) : "";
    try {
      if (query !== this.#judgedWith) this.analysis = await call("GET", `v1/tracks/${this.track.id}/mix?${query}`);
      this.#judgedWith = query;
      this.#errors.analysis = "";
    } catch (error) {
      this.#errors.analysis = reasonOf(error);
    }
    this.#section = undefined;
    this.#drawn = "";
    this.render();
  });

  /** @param {number} decibels */
  setGain(decibels) {
    this.#gainDb = decibels;
    this.player.setVolume(10 ** (decibels / 20));
    this.render();
  }

  #renderHeading() {
    const {peaks, tempo} = this.analysis;
    const {transport} = this;
    const isOneOfTwo = transport?.sides.length === 2;
    render(
      this.#heading,
      playButton(this.player.playing, () => transport?.toggle(this)),
      h("h2", {}, this.track.title),
      isOneOfTwo && transport.heard === this && badge("Heard", "good"),
      this.#gainDb < 0 && badge(`${signed(this.#gainDb)} dB`),
      !isOneOfTwo &&
        h(
          "span",
          "hint",
          `${tempo.bpm ? `${round(tempo.bpm, 2)} BPM` : "No pulse"} · ${counted(peaks.length, "peak")}`,
        ),
    );
  }

  /** @param {string} message @param {() => unknown} retry */
  #problem(message, retry) {
    return h("div", {class: "row problem", role: "alert", hidden: !message}, message, button("Try again", retry));
  }

  render() {
    this.#renderHeading();
    const meters = this.#meters;
    // After a failure, the balance is still that of the settings before.
    const judged = this.#errors.analysis ? undefined : this.analysis;
    const findings = [...(meters?.findings ?? []), ...(judged?.findings ?? [])];
    const section = this.settings.bySection ? this.#section : undefined;
    render(
      this.#figures,
      this.#problem(this.#errors.analysis, this.judge),
      this.#problem(this.#errors.meters, () => this.#fetchMeters()),
      h(
        "div",
        "tiles",
        meters ? meterTiles(meters) : !this.#errors.meters && hint("Measuring loudness, stereo and key…"),
      ),
      h("table", "balance", h("tbody", {}, judged && balanceRows(judged, meters, section))),
      h(
        "div",
        {class: "faults", role: "group", "aria-label": "Findings"},
        findingButtons(findings, (time) => this.transport?.playFrom(this, time - LEAD_SECONDS)),
        meters &&
          judged?.findings &&
          !findings.length &&
          hint(`No fault was found${judged.options.eq ? ", with the EQ" : ""}.`),
      ),
    );
  }

  /** @param {number} time of the playhead */
  frame(time) {
    const {view, settings, analysis} = this;
    const {clientWidth, clientHeight} = this.#canvas;
    this.#playhead.style.transform = `translateX(${((time - view.start) / view.span) * clientWidth}px)`;
    const section = analysis.sections.findLast(({start}) => start <= time);
    if (section !== this.#section) {
      this.#section = section;
      this.render();
    }
    const state = [view.version, settings.marks.peaks, settings.marks.melody, clientWidth, clientHeight].join();
    if (state === this.#drawn || !clientWidth) return;
    this.#drawn = state;
    drawPicture(this.#canvas, this.#scene);
    drawLabels(this.#labels, this.#scene);
  }
}

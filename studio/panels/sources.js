/**
 * What a rule listens to: a box to tick for each kind of source, and the settings of those that are ticked.
 * @typedef {import("../core/types.js").Recipe} Recipe
 * @typedef {string | Recipe} Source
 * @typedef {import("../design/settings.js").Setting} Setting
 */
import {checkbox, hint, numberBox, select} from "../core/controls.js";
import {h} from "../core/dom.js";
import {listOf, put} from "../design/settings.js";

const SOUNDS = ["kick", "snare", "hat", "onset", "peak", "melody", "beat", "downbeat", "subdivision", "midi"];
const KINDS = [...SOUNDS, "section", "above", "below"];
/** The intensities that the music must pass, if a source gives none. @type {Record<string, number>} */
const USUAL_THRESHOLDS = {above: 0.7, below: 0.3};
const HEARD_HERTZ = [20, 20000];
const MIDI_NOTES = [0, 127];
const USUAL_SUBDIVISION = 2;

/** @type {(source: Source) => string} */
const kindOf = (source) => (typeof source === "string" ? source : (KINDS.find((kind) => kind in source) ?? ""));

/** @type {(source: Source) => Recipe} */
const spelledOut = (source) =>
  typeof source === "string" ? {[source]: source === "subdivision" ? USUAL_SUBDIVISION : true} : source;

/**
 * The two ends of a range. With both empty there is no range.
 * @param {string} kind @param {string} unit @param {number[]} widest
 * @param {(alter: (source: Recipe) => void) => unknown} change @param {Recipe} source
 */
function rangeBoxes(kind, unit, widest, change, source) {
  /** @param {Recipe} owner */
  const rangeOf = (owner) => (Array.isArray(owner[kind]) ? owner[kind] : widest);
  /** @param {number} end */
  const box = (end) => {
    const range = rangeOf(source);
    /** @param {number | undefined} value */
    const set = (value = widest[end]) =>
      change((copy) => {
        const wanted = rangeOf(copy).with(end, value);
        copy[kind] = wanted.join() === widest.join() || wanted;
      });
    return numberBox(range[end] === widest[end] ? undefined : range[end], set, {
      min: widest[0],
      max: widest[1],
      placeholder: String(widest[end]),
      "aria-label": `${kind} ${end ? "up to" : "from"}`,
    });
  };
  return [box(0), "to", box(1), unit];
}

/** @param {Recipe} source @param {(alter: (source: Recipe) => void) => unknown} change */
function narrowing(source, change) {
  const kind = kindOf(source);
  if (kind === "peak") return rangeBoxes(kind, "Hz", HEARD_HERTZ, change, source);
  if (kind === "melody") return rangeBoxes(kind, "MIDI", MIDI_NOTES, change, source);
  if (kind === "onset") {
    const band = typeof source.onset === "string" ? source.onset : "";
    const set = (/** @type {string} */ wanted) => change((copy) => (copy.onset = wanted || true));
    return [select([["", "any band"], "low", "mid", "high"], band, set, {"aria-label": "onset band"})];
  }
  if (kind in USUAL_THRESHOLDS) {
    const threshold = typeof source[kind] === "number" ? source[kind] : undefined;
    const limits = {min: 0, max: 1, placeholder: String(USUAL_THRESHOLDS[kind]), "aria-label": `${kind} intensity`};
    return [numberBox(threshold, (value) => change((copy) => (copy[kind] = value ?? true)), limits), "intensity"];
  }
  if (kind !== "subdivision") return [];
  const set = (parts = USUAL_SUBDIVISION) => change((copy) => (copy.subdivision = parts));
  return [numberBox(source.subdivision, set, {min: 1, max: 16, step: 1, "aria-label": "Parts of a beat"}), "to a beat"];
}

/** @param {Setting} setting @param {Source} given @param {number} index */
function sourceRow(setting, given, index) {
  const source = spelledOut(given);
  const kind = kindOf(source);
  /** @param {(source: Recipe) => void} alter */
  const change = (alter) =>
    setting.update((value) => {
      const sources = structuredClone(listOf(value));
      if (kindOf(sources[index] ?? "") !== kind) return value;
      sources[index] = spelledOut(sources[index]);
      alter(sources[index]);
      return sources;
    });
  const weight = numberBox(source.weight, (value) => change((copy) => put(copy, "weight", value)), {
    min: 0,
    max: 100,
    placeholder: "1",
    title: "Its weight: how much it counts against the others",
    "aria-label": `${kind} weight`,
  });
  const fallback = source.fallback && h("span", {title: "It counts only where the others leave a gap"}, "in gaps");
  return h(
    "li",
    {class: "row hint", "data-key": kind},
    h("span", "kind", kind),
    "×",
    weight,
    narrowing(source, change),
    fallback,
  );
}

export class SourcesForm {
  /** The sources that have been unticked, by rule and kind, so that ticking brings their settings back. @type {Map<string, Source[]>} */
  #unticked = new Map();

  /** In the order of those that are inherited, so that unticking and ticking leaves no trace. @param {Setting} setting @param {string} kind @param {boolean} isWanted */
  #toggle(setting, kind, isWanted) {
    const key = JSON.stringify([setting.path, kind]);
    const inherited = listOf(setting.inherited);
    /** @param {Source[]} sources */
    const ofKind = (sources) => sources.filter((source) => kindOf(source) === kind);
    /** @param {Source} source */
    const rank = (source) => [...inherited.map(kindOf), kindOf(source)].indexOf(kindOf(source));
    return setting.update((value) => {
      const sources = listOf(value);
      if (ofKind(sources).length) this.#unticked.set(key, ofKind(sources));
      const former = this.#unticked.get(key) ?? ofKind(inherited);
      const added = !isWanted ? [] : former.length ? former : [kind === "subdivision" ? spelledOut(kind) : kind];
      const wanted = [...sources.filter((source) => kindOf(source) !== kind), ...added].sort(
        (a, b) => rank(a) - rank(b),
      );
      return JSON.stringify(wanted) === JSON.stringify(inherited) && inherited.length ? setting.inherited : wanted;
    });
  }

  /** @param {Setting} setting of a rule's `on` */
  render(setting) {
    const sources = listOf(setting.value);
    const kinds = sources.map(kindOf);
    return [
      h(
        "div",
        "checks",
        KINDS.map((kind) => checkbox(kind, kinds.includes(kind), (isWanted) => this.#toggle(setting, kind, isWanted))),
      ),
      h(
        "ul",
        "sources",
        sources.map((source, index) => sourceRow(setting, source, index)),
      ),
      !sources.length && hint("It listens to nothing, so it makes nothing."),
    ];
  }
}

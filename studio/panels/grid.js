/**
 * Mending the beats, attaching MIDI, and swapping in a new mix.
 * @typedef {import("./context.js").Context} Context
 */
import {account, ifWritable} from "../core/account.js";
import {AUDIO_TYPES, DOUBTFUL_CONFIDENCE, listAll, readyTrack, storeFile, uploadTrack} from "../core/api.js";
import {REPEATS, badge, button, checkbox, field, group, hint, numberBox, select} from "../core/controls.js";
import {ask, chooseFiles, toast} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {percent, round} from "../core/format.js";
import {propose, swapMix} from "../design/edits.js";
import {describeMidi} from "../design/files.js";
import {correctTempo, gridChangesOf} from "../design/settings.js";
import {HIGHEST_BPM, LONGEST_METER, LOWEST_BPM, SHORTEST_METER, changesGroup, doubtsGroup} from "./passages.js";

/** A change starts on a beat, whose time is rounded. */
const SAME_BEAT_SECONDS = 0.01;
const FEWEST_TAPS = 4;
const LONGEST_TAP_MILLISECONDS = 2500;

/** The slope of a line through the taps, which one uneven tap hardly moves. @param {number[]} taps in milliseconds */
function tappedBpm(taps) {
  const middle = (taps.length - 1) / 2;
  const slope =
    taps.reduce((sum, tap, index) => sum + (index - middle) * tap, 0) /
    taps.reduce((sum, _, index) => sum + (index - middle) ** 2, 0);
  return Math.round(60000 / slope);
}

/**
 * The tempo and the meter that the whole grid's fields stand for. A passage with its own may be most of the track, so
 * these are taken from the first bar outside such passages.
 * @param {Context} context
 */
function wholeGridOf({session, preview: {level, outline}}) {
  const {bpm, meter, stretches} = outline.tempo;
  /** @param {"bpm" | "meter"} key */
  const beatsOutside = (key) => {
    const passages = gridChangesOf(session).filter((change) => change[key]);
    if (!passages.length) return [];
    return (level.file.beats ?? []).filter(({time}) =>
      passages.every(({from, to = Infinity}) => time < from - SAME_BEAT_SECONDS || time >= to),
    );
  };
  const [first] = beatsOutside("bpm");
  const stretch = first && stretches.findLast(({start}) => start <= Math.max(first.time, 0) + SAME_BEAT_SECONDS);
  const counts = beatsOutside("meter").slice(0, 2 * LONGEST_METER);
  return {
    bpm: session.design.recipe.tempo?.bpm ?? stretch?.bpm ?? bpm,
    meter: counts.length > LONGEST_METER ? Math.max(...counts.map(({beat}) => beat)) : meter,
  };
}

export class GridPanel {
  /** @type {number[]} */
  #taps = [];
  #mixProgress = "";

  /** @param {Context} context */
  #tap({session}) {
    const now = performance.now();
    this.#taps = [...(now - (this.#taps.at(-1) ?? 0) < LONGEST_TAP_MILLISECONDS ? this.#taps : []), now];
    const bpm = tappedBpm(this.#taps);
    session.notify();
    return this.#taps.length >= FEWEST_TAPS && bpm <= HIGHEST_BPM && correctTempo(session, {bpm});
  }

  /** @param {Context} context */
  #beats(context) {
    const {
      session,
      player,
      preview: {level, outline},
    } = context;
    const {offset, confidence, grid, doubts} = outline.tempo;
    const {bpm, meter} = wholeGridOf(context);
    const own = session.design.recipe.tempo;
    /** The first downbeat that is whole bars before a count of beats. @param {number} count */
    const downbeatAt = (count) => {
      const bars = Math.floor((count - level.beats(0) + 0.01) / meter);
      return round(Math.max(level.beatSeconds(count - bars * meter), 0), 4);
    };
    /** @param {string} label @param {number} factor */
    const scale = (label, factor) =>
      button(label, () => correctTempo(session, {bpm: round(bpm * factor, 2)}), {
        disabled: bpm * factor < LOWEST_BPM || bpm * factor > HIGHEST_BPM,
      });
    const state = own
      ? badge("Corrected")
      : !bpm
        ? badge("No pulse found", "warn")
        : confidence < DOUBTFUL_CONFIDENCE || doubts?.length
          ? badge(`Only ${percent(confidence)} sure: listen to it`, "warn")
          : badge(`${percent(confidence)} sure, ${grid}`, "good");
    return group(
      ["Beats", state],
      field(
        "Tempo",
        numberBox(bpm || undefined, (value) => correctTempo(session, {bpm: value}), {
          min: LOWEST_BPM,
          max: HIGHEST_BPM,
          "aria-label": "BPM",
        }),
        scale("Half", 0.5),
        scale("Double", 2),
        button(
          this.#taps.length % FEWEST_TAPS && this.#taps.length < FEWEST_TAPS ? `Tap ${this.#taps.length}` : "Tap",
          () => this.#tap(context),
          {title: "Tap four beats or more", ...REPEATS},
        ),
      ),
      field(
        "Bar 1 at",
        numberBox(own?.offset ?? (bpm ? offset : undefined), (value) => correctTempo(session, {offset: value}), {
          min: 0,
          max: level.duration,
          "aria-label": "Offset in seconds",
        }),
        button("Shift half a beat", () => correctTempo(session, {offset: downbeatAt(level.beats(offset) + 0.5)}), {
          disabled: !bpm,
        }),
        button(
          "Downbeat here",
          () => correctTempo(session, {offset: downbeatAt(Math.round(level.beats(player.time)))}),
          {disabled: !bpm, title: "The beat nearest the playhead starts a bar"},
        ),
      ),
      field(
        "Beats a bar",
        numberBox(own?.meter ?? (meter || undefined), (value) => correctTempo(session, {meter: value}), {
          min: SHORTEST_METER,
          max: LONGEST_METER,
          step: 1,
        }),
      ),
      checkbox("The track is a loop", !!own?.loop, (wanted) => correctTempo(session, {loop: wanted || undefined})),
      own?.loop && outline.warnings.filter((text) => text.startsWith("The loop ")).map((text) => hint(text)),
      h(
        "div",
        "row",
        checkbox("Hear a click on the beats", context.clickOn === "beats", (wanted) =>
          context.setClick(wanted ? "beats" : ""),
        ),
        own && button("Back to what was heard", () => session.change(({recipe}) => delete recipe.tempo)),
      ),
    );
  }

  /** @param {Context} context */
  async #chooseMix({session, track}) {
    const others = (await listAll("v1/tracks")).filter(({id, status}) => status === "ready" && id !== track.id);
    let chosen = others[0]?.id;
    const [use, upload] = ["Use this track", "Upload a file"];
    const answers = [chosen && use, !account.readOnly && upload].filter((label) => typeof label === "string");
    const answer = await ask(
      "Swap in a new mix",
      [
        h("p", {}, "Your edits follow their bars into the new mix. You will see what becomes of them first."),
        chosen &&
          h(
            "label",
            "stacked",
            "Track",
            select(
              others.map(({id, title}) => [id, title]),
              chosen,
              (id) => (chosen = id),
            ),
          ),
      ],
      answers,
    );
    const [file] = answer === upload ? await chooseFiles(AUDIO_TYPES) : [];
    if (answer !== use && !file) return;
    /** @param {string} text */
    const tell = (text) => {
      this.#mixProgress = text;
      session.notify();
    };
    try {
      if (file) chosen = (await uploadTrack(file, (share) => tell(`Uploading, ${percent(share)}`))).id;
      tell("Listening…");
      await readyTrack(chosen);
      await swapMix(session, chosen);
    } finally {
      tell("");
    }
  }

  /** @param {Context} context */
  #sources(context) {
    const {session, track} = context;
    const attach = async () => {
      const [file] = await chooseFiles(".mid,.midi,.rmi");
      if (!file) return;
      const midi = await storeFile(file);
      const question = {title: `Attach ${file.name}?`, verb: "Attach"};
      if (await propose(session, question, ({recipe}) => (recipe.midi = midi)))
        toast(`${file.name} is attached. ${describeMidi(session)}`);
    };
    const detach = () =>
      propose(session, {title: "Detach the MIDI file?", verb: "Detach"}, ({recipe}) => delete recipe.midi);
    const attached = !!session.design.recipe.midi;
    return group(
      "Sources",
      h(
        "div",
        "row",
        button(attached ? "Replace MIDI" : "Attach MIDI", attach, ifWritable()),
        attached && button("Detach", detach),
      ),
      hint(describeMidi(session) || "Rules can spawn on its notes, and its tempo map becomes the grid if it fits."),
      h(
        "div",
        "row",
        button("Swap in a new mix", () => this.#chooseMix(context), {disabled: !!this.#mixProgress}),
        h("a", {class: "button", href: `#/mix/${track.id}`}, "See the mix"),
      ),
      this.#mixProgress && h("div", "row hint", h("progress"), this.#mixProgress),
    );
  }

  /** @param {Context} context */
  render(context) {
    return [
      this.#beats(context),
      h("div", "group", doubtsGroup(context), changesGroup(context), this.#sources(context)),
    ];
  }
}

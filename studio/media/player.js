/** Playback on the Web Audio clock. Sound and clicks are scheduled ahead in pieces, which also makes loops seamless. */
import {attempt, toast, withdraw} from "../core/dialogs.js";
import {clamp} from "../core/format.js";
import {countWhile} from "../reader/warpbeat-level.js";
import {RATE, Tape} from "./tape.js";

const AHEAD_SECONDS = 1.5; // a hidden tab's timers run once a second
const PIECE_SECONDS = 0.5;
const LEAD_SECONDS = 0.04;
const GRAIN_SECONDS = 0.09;
const CLICK_SECONDS = 0.03;
const HEADROOM = 0.8; // for clicks over the music
const CLICK_GAIN = 0.6;
const BEEP_GAIN = 0.25;
const TICK_MILLISECONDS = 100;
const WAKING_MILLISECONDS = 5000; // wireless headphones can take a few seconds
const NO_SOUND = "The browser has not started its sound, so nothing can play. Check that it has a sound device.";

/** @typedef {{time: number, accent: boolean}} Click */

/** A tone that dies away. @param {GainNode} output @param {{frequency: number, start: number, seconds: number, gain: number}} tone */
function sound(output, {frequency, start, seconds, gain}) {
  const tone = new OscillatorNode(output.context, {frequency});
  const level = new GainNode(output.context);
  level.gain.setValueAtTime(gain, start).exponentialRampToValueAtTime(0.01, start + seconds);
  tone.connect(level).connect(output);
  tone.start(start);
  tone.stop(start + seconds);
}

/** With no sound device, a context waits for one and never fails. @param {AudioContext} context */
async function wake(context) {
  const timer = setTimeout(() => toast(NO_SOUND, "error"), WAKING_MILLISECONDS);
  await context.resume().finally(() => clearTimeout(timer));
  withdraw(NO_SOUND);
}

export class Player {
  playing = false;
  /** @type {{start: number, end: number} | null} */
  loop = null;
  /** Called when it starts, stops, seeks or changes its loop. */
  onchange = () => {};
  /** @type {Click[]} */
  #clicks = [];
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {GainNode | undefined} */
  #output;
  /**
   * What is scheduled: the context's time of each piece, the track's, and the laps of the loop before it.
   * @type {{at: number, from: number, to: number, laps: number}[]}
   */
  #pieces = [];
  #rest = 0;
  #volume = 1;
  #tape;

  /** @param {string} audio the address of an Ogg @param {number} duration @param {AbortSignal} signal */
  constructor(audio, duration, signal) {
    this.duration = duration;
    this.#tape = new Tape(audio);
    signal.addEventListener("abort", () => {
      this.#silence();
      this.#context?.close();
    });
  }

  /**
   * The time that was being heard, and how often the loop had come round since it last started or sought.
   * @param {number} stamp now or a moment ago, as `performance.now` and an event's `timeStamp` count
   */
  positionAt(stamp) {
    const context = this.#context;
    if (!this.playing || !context) return {time: this.#rest, laps: 0};
    const {contextTime = 0, performanceTime = 0} = context.getOutputTimestamp();
    const now = Math.min(contextTime + (stamp - performanceTime) / 1000, context.currentTime);
    const piece = this.#pieces.findLast(({at}) => at <= now);
    return {time: piece ? Math.min(piece.from + now - piece.at, piece.to) : this.#rest, laps: piece?.laps ?? 0};
  }

  get time() {
    return this.positionAt(performance.now()).time;
  }

  /** Gets ready to play from where it is. Browsers allow that only in answer to a key or a click. */
  async prepare() {
    await Promise.all([wake(this.#openContext()), this.#tape.chunkAt(this.time)]);
  }

  /** Decodes the sound at a time, so that playing from there starts at once. @param {number} time */
  preload(time) {
    if (time < this.duration) this.#tape.preload(time);
  }

  /** @param {number} volume from 0 to 1 */
  setVolume(volume) {
    this.#volume = volume;
    if (this.#output) this.#output.gain.value = HEADROOM * volume;
  }

  pause() {
    if (this.playing) this.toggle();
  }

  /** Over the music, at once. @param {number} frequency @param {number} seconds */
  beep(frequency, seconds) {
    if (this.#output)
      sound(this.#output, {frequency, start: this.#output.context.currentTime, seconds, gain: BEEP_GAIN});
  }

  toggle() {
    const [time, {loop}] = [this.time, this];
    this.playing = !this.playing;
    const outside = loop ? time < loop.start || time >= loop.end : time >= this.duration - 0.01;
    this.seek(this.playing && outside ? (loop?.start ?? 0) : time);
  }

  /** @param {number} time */
  seek(time) {
    this.#rest = clamp(time, 0, this.duration);
    this.#silence();
    if (this.playing) attempt(() => this.#run(this.#rest, this.duration));
    this.onchange();
  }

  /** Seeks, and while paused sounds a grain of what is there. @param {number} time */
  scrub(time) {
    this.seek(time);
    if (!this.playing) attempt(() => this.#run(this.#rest, Math.min(this.#rest + GRAIN_SECONDS, this.duration)));
  }

  /** @param {{start: number, end: number} | null} loop */
  setLoop(loop) {
    const {time} = this;
    this.loop = loop && loop.end - loop.start > GRAIN_SECONDS ? loop : null;
    this.seek(this.loop && (time < this.loop.start || time >= this.loop.end) ? this.loop.start : time);
  }

  /** They are heard from the next piece that is scheduled. @param {Click[]} clicks */
  setClicks(clicks) {
    this.#clicks = clicks.toSorted((a, b) => a.time - b.time);
  }

  #openContext() {
    return (this.#context ??= new AudioContext({sampleRate: RATE}));
  }

  #silence() {
    this.#output?.disconnect();
    this.#output = undefined;
    this.#pieces = [];
  }

  /** Schedules until `end`, or until another run takes the output over. @param {number} from @param {number} end */
  async #run(from, end) {
    const context = this.#openContext();
    const output = (this.#output = new GainNode(context, {gain: HEADROOM * this.#volume}));
    const current = () => this.#output === output;
    const whole = (/** @type {number} */ time) => Math.round(time * RATE) / RATE;
    output.connect(context.destination);
    try {
      const tape = this.#tape;
      await wake(context);
      let at = 0;
      let laps = 0;
      for (from = whole(from); current();) {
        const more = from < whole(end);
        if (!more && context.currentTime >= at) break;
        if (!more || at > context.currentTime + AHEAD_SECONDS) {
          await new Promise((resolve) => setTimeout(resolve, TICK_MILLISECONDS));
          continue;
        }
        const {buffer, start, end: chunkEnd} = await tape.chunkAt(from);
        if (!current()) return;
        if (this.playing && chunkEnd < end) tape.chunkAt(chunkEnd).catch(() => {}); // its own turn reports a failure
        const loop = this.playing && this.loop && from < whole(this.loop.end) ? this.loop : null;
        const to = whole(Math.min(from + PIECE_SECONDS, chunkEnd, end, loop?.end ?? end));
        if (at < context.currentTime + 0.005) at = whole(context.currentTime + LEAD_SECONDS);
        const source = new AudioBufferSourceNode(context, {buffer});
        source.connect(output);
        source.start(at, Math.max(from - start, 0), to - from);
        if (this.playing) this.#scheduleClicks(output, at, from, to);
        this.#pieces = [...this.#pieces.filter((piece) => piece.at > at - 2 * AHEAD_SECONDS), {at, from, to, laps}];
        at += to - from;
        const wraps = loop && to >= whole(Math.min(loop.end, end));
        from = wraps ? whole(loop.start) : to;
        if (wraps) laps++;
      }
    } finally {
      if (current() && this.playing) {
        this.playing = false;
        this.seek(from);
      }
    }
  }

  /** @param {GainNode} output @param {number} at @param {number} from @param {number} to */
  #scheduleClicks(output, at, from, to) {
    /** The edges are rounded to samples, and a click on one belongs to the piece after it. @param {number} time */
    const before = (time) => countWhile(this.#clicks, (click) => click.time < time - 1 / RATE);
    for (const {time, accent} of this.#clicks.slice(before(from), before(to)))
      sound(output, {
        frequency: accent ? 1760 : 1175,
        start: at + time - from,
        seconds: CLICK_SECONDS,
        gain: CLICK_GAIN,
      });
  }
}

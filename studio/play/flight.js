/**
 * A game on the screen, on the audio's clock. The editor's test flight and a level's public page both use it.
 * @typedef {import("../reader/warpbeat-level.js").Level} Level
 * @typedef {(stamp: number) => number | null} ClockAt the audio's clock at an event's `timeStamp`, running on from lap
 *   to lap; null until the music starts
 * @typedef {ShipRun | KeysRun} Run the part of it that is one game's
 */
import {button} from "../core/controls.js";
import {everyFrame, h, render} from "../core/dom.js";
import {clock} from "../core/format.js";
import {readGamepads} from "./controls.js";
import {KeysRun} from "./keysrun.js";
import {ShipRun} from "./shiprun.js";

/** The picture stands still this long first, so that the player can find the ship and the keys. */
const COUNTDOWN_MILLISECONDS = 1500;
const COUNTS = 3;
/** The audio stops within this of the track's end. */
const END_SECONDS = 0.05;

export class Flight {
  hasEnded = false;
  #scores = h("div", "scores");
  #countdown = h("div", "countdown");
  #stop = () => {};
  #player;

  /** @param {Level} level @param {import("../media/player.js").Player} player @param {number} from @param {string} stopLabel */
  constructor(level, player, from, stopLabel) {
    /** @type {Run} */
    this.run = level.game === "keys" ? new KeysRun(level, from) : new ShipRun(level, from, player);
    this.#player = player;
    const stop = button(`${stopLabel} (Esc)`, () => this.#stop(), {class: "stop"});
    this.element = h("div", `flight ${level.game}`, this.run.elements, this.#scores, this.#countdown, stop);
  }

  draw() {
    const {run} = this;
    const {game} = run;
    if (!this.element.clientWidth) return;
    run.draw();
    render(
      this.#scores,
      h("output", {"aria-label": "Score", "aria-live": "off"}, run.score.toLocaleString("en")),
      h("span", {}, run.status),
      h("span", {}, `${clock(game.clock - game.lapStart)} / ${clock(game.level.duration)}`),
    );
  }

  /** A game that nobody watches would go on being hit. @param {AbortSignal} signal */
  #listenForStop(signal) {
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      this.#stop();
    };
    window.addEventListener("keydown", onKey, {signal});
    window.addEventListener("blur", () => this.#stop(), {signal});
    document.addEventListener("visibilitychange", () => this.#stop(), {signal});
    let wasDown = true;
    everyFrame(signal, () => {
      const {start} = readGamepads();
      if (start && !wasDown) this.#stop();
      wasDown = start;
    });
  }

  /** Plays on until the track ends, the player stops it, or the signal does. It can be played again. @param {AbortSignal} outer */
  async play(outer) {
    const {run} = this;
    const {game} = run;
    const {loops, duration} = game.level;
    const player = this.#player;
    const stopping = new AbortController();
    const signal = AbortSignal.any([outer, stopping.signal]);
    const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
    let startsAt = Infinity;
    let hasStarted = false;
    /** @param {number} stamp */
    const audioClockAt = (stamp) => {
      const {time, laps} = player.positionAt(stamp);
      return lapStart + laps * duration + time;
    };
    this.#stop = () => stopping.abort();
    this.#listenForStop(signal);
    run.begin(signal, (stamp) => (hasStarted ? audioClockAt(stamp) : null));
    const {lapStart} = game;
    player.pause();
    player.setLoop(loops ? {start: 0, end: duration} : null);
    player.seek(game.clock - lapStart);

    everyFrame(signal, () => {
      const count = Math.ceil(((startsAt - performance.now()) / COUNTDOWN_MILLISECONDS) * COUNTS);
      render(this.#countdown, count > 0 && [h("b", {}, count > COUNTS ? "Loading…" : count), run.howTo]);
      if (count <= 0 && !hasStarted) player.toggle();
      hasStarted ||= count <= 0;
      run.poll();
      if (hasStarted) run.advance(audioClockAt(performance.now()));
      if (hasStarted && !player.playing) this.#stop();
      this.draw();
    });
    try {
      await Promise.race([player.prepare(), stopped]);
      startsAt = performance.now() + COUNTDOWN_MILLISECONDS;
      await stopped;
    } finally {
      this.#stop();
      player.pause();
      this.hasEnded = !loops && player.time >= duration - END_SECONDS;
      if (run instanceof KeysRun) run.end(this.hasEnded);
      render(this.#countdown);
    }
  }
}

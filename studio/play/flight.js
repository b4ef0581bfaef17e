/**
 * A game on the screen, on the audio's clock. The editor's test flight and a level's public page both use it.
 * @typedef {import("../reader/warpbeat-level.js").Level} Level
 */
import {button} from "../core/controls.js";
import {everyFrame, h, render} from "../core/dom.js";
import {clock} from "../core/format.js";
import {Controls, readGamepads} from "./controls.js";
import {Field} from "./field.js";
import {Game} from "./game.js";

/** The picture stands still this long first, so that the player can find the ship and the keys. */
const COUNTDOWN_MILLISECONDS = 1500;
const COUNTS = 3;

export const HOW_TO_FLY = "Steer with ← →, the mouse, a finger or a stick. Fire with Space, a click or a button.";

/** Hertz and seconds. @type {Record<string, [number, number]>} */
const SOUNDS = {collect: [2093, 0.04], crash: [82, 0.3], destroy: [220, 0.12]};

export class Flight {
  #field = new Field("The game");
  #scores = h("div", "scores");
  #countdown = h("div", "countdown");
  #stop = () => {};
  #player;

  /** @param {Level} level @param {import("../media/player.js").Player} player @param {number} from @param {string} stopLabel */
  constructor(level, player, from, stopLabel) {
    this.game = new Game(level, from);
    this.#player = player;
    const stop = button(`${stopLabel} (Esc)`, () => this.#stop(), {class: "stop"});
    this.element = h("div", "flight", this.#field.element, this.#scores, this.#countdown, stop);
  }

  get hasEnded() {
    const {level, clock: reached} = this.game;
    return !level.loops && reached >= level.duration - 0.05;
  }

  draw() {
    const {game} = this;
    const {world, level} = game;
    if (!this.#field.element.clientWidth) return;
    this.#field.draw({
      level,
      clock: game.clock,
      shipX: world.x,
      isShielded: world.step < world.shieldedUntil && world.scoreboard.hits > 0,
      offsetOf: (spawn, lapStart) => game.offsetOf(spawn, lapStart),
      bursts: game.bursts,
      missiles: world.missiles.filter((missile) => missile !== null),
    });
    render(
      this.#scores,
      h("output", {"aria-label": "Score", "aria-live": "off"}, world.scoreboard.score.toLocaleString("en")),
      h("span", {}, `×${world.multiplier} · hits ${world.scoreboard.hits}`),
      h("span", {}, `${clock(world.time)} / ${clock(level.duration)}`),
    );
  }

  /** @param {Controls} controls @param {number} lapStart of the lap in which the audio was started */
  #advance(controls, lapStart) {
    const {game} = this;
    const {time, laps} = this.#player.position;
    controls.poll();
    const happened = game.advance(lapStart + laps * game.level.duration + time, (world) => controls.inputFor(world));
    for (const kind of new Set(happened.map((each) => each.kind))) if (SOUNDS[kind]) this.#player.beep(...SOUNDS[kind]);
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

  /** Plays on until the track ends, the player stops it, or the signal does. It can be run again. @param {AbortSignal} outer */
  async run(outer) {
    const {game} = this;
    const player = this.#player;
    const {lapStart} = game;
    const stopping = new AbortController();
    const signal = AbortSignal.any([outer, stopping.signal]);
    const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
    this.#stop = () => stopping.abort();
    this.#listenForStop(signal);
    const controls = new Controls(this.#field.element, (event) => this.#field.xOf(event), signal);
    player.pause();
    player.setLoop(game.level.loops ? {start: 0, end: game.level.duration} : null);
    player.seek(game.clock - lapStart);

    let startsAt = Infinity;
    let hasStarted = false;
    everyFrame(signal, () => {
      const count = Math.ceil(((startsAt - performance.now()) / COUNTDOWN_MILLISECONDS) * COUNTS);
      render(this.#countdown, count > 0 && [h("b", {}, count > COUNTS ? "Loading…" : count), HOW_TO_FLY]);
      if (count <= 0 && !hasStarted) player.toggle();
      hasStarted ||= count <= 0;
      if (hasStarted) this.#advance(controls, lapStart);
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
      render(this.#countdown);
    }
  }
}

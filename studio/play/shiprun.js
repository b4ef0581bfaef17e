/** A level of the ship game on the screen: its field, its controls and its sounds. */
import {counted} from "../core/format.js";
import {Controls} from "./controls.js";
import {Field} from "./field.js";
import {ShipGame} from "../rules/shipgame.js";

/** Hertz and seconds. @type {Record<string, [number, number]>} */
const SOUNDS = {collect: [2093, 0.04], crash: [82, 0.3], destroy: [220, 0.12]};

export class ShipRun {
  #field = new Field("The game");
  elements = [this.#field.element];
  goal = "Collect the green, dodge the red, and shoot the purple.";
  howTo = "Steer with ← →, the mouse, a finger or a stick. Fire with Space, a click or a button.";
  /** @type {Controls | undefined} */
  #controls;
  #player;

  /** @param {import("../reader/warpbeat-level.js").Level} level @param {number} from @param {import("../media/player.js").Player} player */
  constructor(level, from, player) {
    this.game = new ShipGame(level, from);
    this.#player = player;
  }

  /** @param {AbortSignal} signal */
  begin(signal) {
    this.#controls = new Controls(this.#field.element, (event) => this.#field.xOf(event), signal);
  }

  poll() {
    this.#controls?.poll();
  }

  /** @param {number} clock */
  advance(clock) {
    const controls = /** @type {Controls} */ (this.#controls);
    const happened = this.game.advance(clock, (world) => controls.inputFor(world));
    for (const kind of new Set(happened.map((each) => each.kind))) if (SOUNDS[kind]) this.#player.beep(...SOUNDS[kind]);
  }

  draw() {
    const {game} = this;
    const {world, level} = game;
    this.#field.draw({
      level,
      clock: game.clock,
      shipX: world.x,
      isShielded: world.step < world.shieldedUntil && world.scoreboard.hits > 0,
      offsetOf: (spawn, lapStart) => game.offsetOf(spawn, lapStart),
      bursts: game.bursts,
      missiles: world.missiles.filter((missile) => missile !== null),
    });
  }

  get score() {
    return this.game.world.scoreboard.score;
  }

  get status() {
    const {multiplier, scoreboard} = this.game.world;
    return `×${multiplier} · hits ${scoreboard.hits}`;
  }

  get results() {
    const {collected, missed, hits, destroyed, close_calls, best_combo} = this.game.world.scoreboard;
    return {
      Collected: `${collected} of ${collected + missed}`,
      Hits: hits,
      Destroyed: destroyed,
      "Close calls": close_calls,
      "Best combo": best_combo,
    };
  }

  /** For the editor, afterwards. */
  get summary() {
    const {score, collected, missed} = this.game.world.scoreboard;
    const marks = counted(this.game.hits.length, "hit");
    return {
      marks,
      marksLabel: "Hits",
      notice: this.game.hits.length ? `${marks}, marked on the timeline.` : "You were not hit.",
      words: `${score.toLocaleString("en")} points, and ${collected} of ${counted(collected + missed, "pickup")}`,
    };
  }
}

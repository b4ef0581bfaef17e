/** The ship game: its controls and its picture. ShipGame has the rules. */
import {FULL_STEER, ShipGame, steerTo} from "../src/index.js";
import {Field} from "./field.js";

const COLOURS = {pickup: "#5ef2b0", hazard: "#ff6b6b", enemy: "#c58bff", decor: "#46506e"};
const MISSILE_RADIUS = 0.008;
const BURST_GROWTH = 0.3; // of the field's width, each second

export class ShipPlayer {
  help =
    "Collect the green, dodge the red, shoot the purple. Steer with ← → or the pointer. Fire with Space or a press.";
  /** @type {Set<string>} */
  #held = new Set();
  /** Across the field, unless a key has steered since it moved. @type {number | undefined} */
  #pointerX;
  #game;
  #field;

  /** @param {import("../src/index.js").Level} level @param {HTMLCanvasElement} canvas @param {unknown} _clockAt @param {AbortSignal} signal */
  constructor(level, canvas, _clockAt, signal) {
    this.#game = new ShipGame(level, 0);
    this.#field = new Field(level, canvas);
    /** @param {KeyboardEvent} event */
    const pressKey = (event) => {
      if (!["ArrowLeft", "ArrowRight", "Space"].includes(event.code)) return;
      event.preventDefault();
      this.#held.add(event.code);
      if (event.code !== "Space") this.#pointerX = undefined;
    };
    /** @param {PointerEvent} event */
    const point = (event) =>
      (this.#pointerX = (event.clientX - canvas.getBoundingClientRect().left) / canvas.clientWidth);
    addEventListener("keydown", pressKey, {signal});
    addEventListener("keyup", (event) => this.#held.delete(event.code), {signal});
    addEventListener("blur", () => this.#held.clear(), {signal});
    addEventListener("pointermove", point, {signal});
    canvas.addEventListener("pointerdown", () => this.#held.add("Pointer"), {signal});
    addEventListener("pointerup", () => this.#held.delete("Pointer"), {signal});
  }

  get score() {
    const {score, collected, hits} = this.#game.world.scoreboard;
    return `${score} points\nCollected ${collected}, hits ${hits}`;
  }

  /** @param {number} clock */
  advance(clock) {
    const held = this.#held;
    const direction = Number(held.has("ArrowRight")) - Number(held.has("ArrowLeft"));
    this.#game.advance(clock, (world) => ({
      steer: this.#pointerX === undefined ? direction * FULL_STEER : steerTo(world, this.#pointerX),
      fire: held.has("Space") || held.has("Pointer"),
    }));
    this.#draw();
  }

  #draw() {
    const field = this.#field;
    const {level, world, clock, bursts} = this.#game;
    field.begin(clock);
    for (const burst of bursts) {
      const radius = BURST_GROWTH * Math.max(clock - burst.clock, 0);
      if (burst.kind === "crash") field.disc(burst.position, 2 * radius, "#ff6b6b30");
      if (burst.kind === "collect" || burst.kind === "destroy") field.disc(burst.position, radius / 2, "#ffffff14");
    }
    for (const spawn of field.objects) {
      const offset = this.#game.offsetOf(spawn, 0);
      if (!offset) continue;
      const {x, y} = level.position(spawn, clock);
      const {radius, role} = level.prototypeOf(spawn);
      field.disc({x: x + offset.x, y: y + offset.y}, radius, COLOURS[role]);
    }
    for (const missile of world.missiles) if (missile) field.disc(missile.position, MISSILE_RADIUS, "#ffe08a");
    field.disc({x: world.x, y: 0}, level.file.ship.radius, "#ffffff");
  }
}

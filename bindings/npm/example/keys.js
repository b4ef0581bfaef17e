/** The keys game: its controls and its picture. KeysGame has the rules. */
import {JUDGEMENTS, KeysGame} from "../src/index.js";
import {Field} from "./field.js";

const KEYS = ["KeyD", "KeyF", "KeyJ", "KeyK"];
const COLOURS = {waiting: "#7dc8ff", held: "#5ef2b0", missed: "#46506e"};
const NOTE_HEIGHT = 0.024; // of the field

export class KeysPlayer {
  help = "Press D, F, J and K, or tap a lane, as each note reaches the line. Hold the long ones.";
  #game;
  #field;

  /**
   * @param {import("../src/index.js").Level} level
   * @param {HTMLCanvasElement} canvas
   * @param {(moment: number) => number} clockAt
   * @param {AbortSignal} signal
   */
  constructor(level, canvas, clockAt, signal) {
    this.#game = new KeysGame(level, 0);
    this.#field = new Field(level, canvas);
    /** Each is judged at its own time, not at the next frame's. @param {number} lane @param {boolean} isDown @param {Event} event */
    const setKey = (lane, isDown, event) => {
      if (lane in KEYS && this.#game.keysDown[lane] !== isDown)
        this.#game.setKey(lane, isDown, clockAt(event.timeStamp));
    };
    /** @param {PointerEvent} event */
    const laneOf = (event) => Math.floor((KEYS.length * event.offsetX) / canvas.clientWidth);
    addEventListener("keydown", (event) => setKey(KEYS.indexOf(event.code), true, event), {signal});
    addEventListener("keyup", (event) => setKey(KEYS.indexOf(event.code), false, event), {signal});
    canvas.addEventListener("pointerdown", (event) => setKey(laneOf(event), true, event), {signal});
    canvas.addEventListener("pointerup", (event) => setKey(laneOf(event), false, event), {signal});
  }

  get score() {
    const {score, verdicts} = this.#game.judge;
    const last = verdicts.at(-1);
    return `${score.score} points\nCombo ${score.combo}${last ? `, ${JUDGEMENTS[last.judgement]}` : ""}`;
  }

  /** @param {number} clock */
  advance(clock) {
    const [game, field] = [this.#game, this.#field];
    const width = 1 / KEYS.length;
    game.advance(clock);
    field.begin(clock);
    for (const [lane, isDown] of game.keysDown.entries())
      field.bar((lane + 0.5) * width, 0.97 * width, -1, 1, isDown ? "#ffffff22" : "#ffffff08");
    for (const note of field.objects) {
      const state = game.stateOf(note, 0);
      if (state === "done") continue;
      const head = state === "held" ? 0 : game.level.position(note, clock).y;
      const tail = game.level.position(note, clock - (note.duration ?? 0)).y;
      field.bar(note.x, width / 3, head, Math.max(tail, head), COLOURS[state]);
      field.bar(note.x, 0.9 * width, head - NOTE_HEIGHT / 2, head + NOTE_HEIGHT / 2, COLOURS[state]);
    }
  }
}

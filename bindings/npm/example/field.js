/** Draws a level's field, and keeps the list of the objects that are on it. */

const LINE_SHARE = 0.9; // of the height: where the ship flies, and where a note is played

export class Field {
  /** @type {import("../src/index.js").Spawn[]} */
  objects = [];
  #level;
  #due;
  #context;

  /** @param {import("../src/index.js").Level} level @param {HTMLCanvasElement} canvas */
  constructor(level, canvas) {
    this.#level = level;
    this.#due = level.cursor(0);
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.line = LINE_SHARE * canvas.height;
    /** The pixels in one of the field's own units. */
    this.scale = {x: canvas.width, y: this.line / level.depth};
  }

  /** Brings the objects up to date, and clears the picture. The line flashes on each beat. @param {number} clock */
  begin(clock) {
    const fresh = this.#due(clock).flatMap(({spawn}) => spawn ?? []);
    this.objects = [...this.objects, ...fresh].filter((spawn) => spawn.leave >= clock);
    const {width, height} = this.#context.canvas;
    const beats = this.#level.beats(clock);
    this.#context.clearRect(0, 0, width, height);
    this.#context.fillStyle = `rgb(125 200 255 / ${0.7 - 0.55 * (beats - Math.floor(beats))})`;
    this.#context.fillRect(0, this.line - 2, width, 4);
  }

  /** @param {{x: number, y: number}} point @param {number} radius @param {string} colour */
  disc({x, y}, radius, colour) {
    this.#context.beginPath();
    this.#context.arc(x * this.scale.x, this.line - y * this.scale.y, radius * this.scale.x, 0, 2 * Math.PI);
    this.#context.fillStyle = colour;
    this.#context.fill();
  }

  /** @param {number} x its middle @param {number} width @param {number} low @param {number} high @param {string} colour */
  bar(x, width, low, high, colour) {
    const {scale} = this;
    this.#context.fillStyle = colour;
    this.#context.fillRect(
      (x - width / 2) * scale.x,
      this.line - high * scale.y,
      width * scale.x,
      (high - low) * scale.y,
    );
  }
}

/** The live preview of a level of events: a lamp for each name, which lights as its cues pass. */
import {fitCanvas, h} from "../core/dom.js";
import {cuesByName} from "../core/games.js";
import {COLOURS, cueColour} from "../media/paint.js";
import {countWhile} from "../reader/warpbeat-level.js";

const FADE_SECONDS = 0.25;
const UNLIT = 0.14;
const LABEL_PIXELS = 16;
const MOST_LAMPS = 24; // more would leave no room for their names

export class Lamps {
  element = h("canvas", {class: "field-view", role: "img", "aria-label": "Preview of the cues, a lamp for each name"});
  /** @type {import("../reader/warpbeat-level.js").Level | undefined} */
  #level;
  /** @type {ReturnType<typeof cuesByName>} */
  #lamps = [];

  /** @param {import("../reader/warpbeat-level.js").Level} level @param {number} clock */
  draw(level, clock) {
    if (level !== this.#level) this.#lamps = cuesByName(level).slice(0, MOST_LAMPS);
    this.#level = level;
    const {context, width, height} = fitCanvas(this.element);
    context.fillStyle = COLOURS.ground;
    context.fillRect(0, 0, width, height);
    context.textAlign = "center";
    const columns = Math.ceil(Math.sqrt(this.#lamps.length));
    const [wide, tall] = [width / columns, height / Math.ceil(this.#lamps.length / columns)];
    for (const [index, {name, cues}] of this.#lamps.entries()) {
      const last = cues[countWhile(cues, ({time}) => time <= clock + 1e-3) - 1];
      const since = last ? Math.max(clock - last.time - (last.duration ?? 0), 0) : Infinity;
      const x = ((index % columns) + 0.5) * wide;
      const y = (Math.floor(index / columns) + 0.5) * tall - LABEL_PIXELS / 2;
      const radius = Math.max(0.3 * Math.min(wide, tall - LABEL_PIXELS), 2);
      context.globalAlpha = Math.max(1 - since / FADE_SECONDS, UNLIT);
      context.fillStyle = cueColour(index);
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
      context.globalAlpha = 1;
      context.fillStyle = COLOURS.faint;
      context.fillText(name, x, y + radius + 0.75 * LABEL_PIXELS, wide - 6);
    }
  }
}

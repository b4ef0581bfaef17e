/** The stretch of a track that a canvas shows. */
import {clamp} from "../core/format.js";

const SHORTEST_SECONDS = 0.5;
/** A move by less of the span is under a pixel. */
const UNSEEN_SHARE = 2e-4;

export class Viewport {
  start = 0;
  /** Rises with each change, so that a canvas can tell when to redraw. */
  version = 0;
  #followed = NaN;

  /** @param {number} duration @param {number} span */
  constructor(duration, span) {
    this.duration = Math.max(duration, SHORTEST_SECONDS);
    this.span = Math.min(span, this.duration);
  }

  /** @param {number} start */
  show(start, span = this.span) {
    this.span = clamp(span, SHORTEST_SECONDS, this.duration);
    this.start = clamp(start, 0, this.duration - this.span);
    this.version++;
  }

  /** Shows what another track's view does, even beyond this one's ends. @param {number} start @param {number} span */
  mirror(start, span) {
    if (Math.abs(start - this.start) + Math.abs(span - this.span) < UNSEEN_SHARE * span) return;
    this.start = start;
    this.span = span;
    this.version++;
  }

  /** Keeps `about` where it is. @param {number} factor above 1 to come closer @param {number} about */
  zoom(factor, about) {
    const span = clamp(this.span / factor, SHORTEST_SECONDS, this.duration);
    const share = this.holds(about) ? (about - this.start) / this.span : 0.5;
    this.show(this.start + share * (this.span - span), span);
  }

  /** @param {number} time */
  holds(time) {
    return time >= this.start && time <= this.start + this.span;
  }

  /** @param {number} time */
  reveal(time) {
    if (!this.holds(time)) this.show(time - this.span / 4);
  }

  /** Turns the page when the playhead leaves it, unless the user has scrolled away. @param {number} time */
  follow(time) {
    if (time !== this.#followed && this.holds(this.#followed) && !this.holds(time)) this.show(time - this.span / 20);
    this.#followed = time;
  }

  /** @param {Element} canvas @param {MouseEvent} event */
  timeAt(canvas, event) {
    const box = canvas.getBoundingClientRect();
    return this.start + ((event.clientX - box.left) / box.width) * this.span;
  }

  /** The wheel zooms, and pans if it turns sideways or with Shift. @param {HTMLElement} canvas */
  listenTo(canvas) {
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const [across, down] = [event.deltaX, event.deltaY];
      if (event.shiftKey || Math.abs(across) > Math.abs(down))
        this.show(this.start + ((across || down) / canvas.clientWidth) * this.span);
      else this.zoom(Math.exp(-down * (event.ctrlKey ? 0.01 : 0.002)), this.timeAt(canvas, event));
    });
  }
}

/** A player's own settings for charts, which the browser keeps. */
import {REPEATS, iconButton} from "../core/controls.js";
import {h} from "../core/dom.js";
import {clamp, round} from "../core/format.js";

export class Preference {
  #key;
  #options;

  /**
   * @param {string} label
   * @param {{usual: number, min: number, max: number, step: number, title: string, show: (value: number) => string}} options
   */
  constructor(label, options) {
    this.label = label;
    this.#key = `warpbeat.keys.1.${label.toLowerCase()}`;
    this.#options = options;
    const kept = Number.parseFloat(localStorage.getItem(this.#key) ?? "");
    this.value = Number.isFinite(kept) ? clamp(kept, options.min, options.max) : options.usual;
  }

  /** @param {number} direction */
  step(direction) {
    const {min, max, step} = this.#options;
    this.value = round(clamp(this.value + direction * step, min, max));
    try {
      localStorage.setItem(this.#key, String(this.value));
    } catch {
      // With no room, it lasts for this game.
    }
  }

  render() {
    const {label, value} = this;
    return h(
      "div",
      {class: "row", title: this.#options.title},
      h("span", "spacer", label),
      iconButton(`Less ${label.toLowerCase()}`, "M3 8h10", () => this.step(-1), REPEATS),
      h("output", {"aria-label": label}, this.#options.show(value)),
      iconButton(`More ${label.toLowerCase()}`, "M3 8h10M8 3v10", () => this.step(1), REPEATS),
    );
  }
}

export const scrollSpeed = () =>
  new Preference("Speed", {
    usual: 1,
    min: 0.5,
    max: 4,
    step: 0.1,
    title: "How fast the notes fall (F3 and F4, or − and +)",
    show: (value) => `×${value.toFixed(1)}`,
  });

/** In milliseconds. */
export const soundDelay = () =>
  new Preference("Delay", {
    usual: 0,
    min: -300,
    max: 300,
    step: 5,
    title: "Raise it if you are always late, as with wireless headphones",
    show: (value) => `${value} ms`,
  });

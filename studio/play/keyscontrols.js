/** The keyboard, fingers, a mouse or a gamepad, as presses of a chart's lanes, each at the time that its event has. */
import {connectedGamepads} from "./controls.js";
import {lanesOfButtons, lanesOfKeys} from "./keyboard.js";

/** A gamepad's time that is older is not of this change, or is on another clock. */
const STALE_MILLISECONDS = 500;

export class KeysControls {
  /** The lane that each key, pointer or button holds down. @type {Map<string, number>} */
  #holders = new Map();
  #lanes;
  #onKey;

  /**
   * @param {import("./highway.js").Highway} highway
   * @param {number} lanes
   * @param {(lane: number, isDown: boolean, stamp: number) => void} onKey `stamp` is as `performance.now` counts
   * @param {AbortSignal} signal
   */
  constructor(highway, lanes, onKey, signal) {
    this.#lanes = lanes;
    this.#onKey = onKey;
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      const lane = lanesOfKeys(lanes).get(event.code);
      if (lane === undefined || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (!event.repeat) this.#press(event.code, lane, event.timeStamp);
    };
    /** Firefox would press the focused button as Space is let go. @param {KeyboardEvent} event */
    const release = (event) => {
      if (this.#holders.has(event.code)) event.preventDefault();
      this.#release(event.code, event.timeStamp);
    };
    /** @param {PointerEvent} event */
    const touch = (event) => this.#press(`pointer ${event.pointerId}`, highway.laneOf(event, lanes), event.timeStamp);
    /** @param {PointerEvent} event */
    const lift = (event) => this.#release(`pointer ${event.pointerId}`, event.timeStamp);
    window.addEventListener("keydown", press, {signal});
    window.addEventListener("keyup", release, {signal});
    highway.element.addEventListener("pointerdown", touch, {signal});
    // A finger that holds a note is no request for a menu.
    highway.element.addEventListener("contextmenu", (event) => event.preventDefault(), {signal});
    window.addEventListener("pointerup", lift, {signal});
    window.addEventListener("pointercancel", lift, {signal});
  }

  /** @param {number} lane */
  #isDown(lane) {
    return [...this.#holders.values()].includes(lane);
  }

  /** @param {string} holder @param {number} lane @param {number} stamp */
  #press(holder, lane, stamp) {
    if (this.#holders.has(holder)) return;
    const wasDown = this.#isDown(lane);
    this.#holders.set(holder, lane);
    if (!wasDown) this.#onKey(lane, true, stamp);
  }

  /** @param {string} holder @param {number} stamp */
  #release(holder, stamp) {
    const lane = this.#holders.get(holder);
    this.#holders.delete(holder);
    if (lane !== undefined && !this.#isDown(lane)) this.#onKey(lane, false, stamp);
  }

  /** Once for each frame. A gamepad sends no events, but says when it last changed. */
  poll() {
    const pads = connectedGamepads();
    const now = performance.now();
    const stamps = pads
      .map(({timestamp}) => timestamp)
      .filter((stamp) => stamp > now - STALE_MILLISECONDS && stamp <= now);
    const changed = stamps.length ? Math.max(...stamps) : now;
    for (const [button, lane] of lanesOfButtons(this.#lanes)) {
      if (pads.some(({buttons}) => buttons[button]?.pressed)) this.#press(`button ${button}`, lane, changed);
      else this.#release(`button ${button}`, changed);
    }
  }
}

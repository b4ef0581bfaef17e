/** The keyboard, a mouse, a finger or a gamepad, as the rules' input. They steer as they do in the viewer. */
import {steerTo} from "../rules/steering.js";
import {FULL_STEER, STEP_RATE} from "../rules/world.js";

/** A key asks for this share of the top speed at once, and for all of it after this long, by a parabola. */
const KEY_TAP_SHARE = 0.1;
const KEY_FULL_SPEED_SECONDS = 0.18;
/** A stick rests a little off centre. Beyond that, a line and a parabola are blended for fine control. */
const STICK_DEAD_ZONE = 0.12;
const STICK_LINEAR_SHARE = 0.35;

/** Keys by their places, whatever the layout. */
const LEFT_KEYS = ["ArrowLeft", "KeyA"];
const RIGHT_KEYS = ["ArrowRight", "KeyD"];
const FIRE_KEYS = ["Space", "ArrowUp", "KeyW"];
/** Buttons of the standard gamepad. Those before `firing` are the face buttons, shoulders and triggers. */
const PAD = {firing: 8, start: 9, left: 14, right: 15};

/** @param {number} stick from -1 to 1 */
function stickSteering(stick) {
  const push = Math.max(Math.abs(stick) - STICK_DEAD_ZONE, 0) / (1 - STICK_DEAD_ZONE);
  return Math.sign(stick) * push * (STICK_LINEAR_SHARE + (1 - STICK_LINEAR_SHARE) * push);
}

/** Some browsers offer none to a page that is not secure. */
export const connectedGamepads = () => (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);

/** All of them count as one. */
export function readGamepads() {
  const pads = connectedGamepads();
  /** @param {number} button */
  const isDown = (button) => pads.some(({buttons}) => buttons[button]?.pressed);
  return {
    stick: pads.map(({axes}) => axes[0]).find((push) => Math.abs(push) > STICK_DEAD_ZONE) ?? 0,
    direction: Number(isDown(PAD.right)) - Number(isDown(PAD.left)),
    fire: pads.some(({buttons}) => buttons.slice(0, PAD.firing).some(({pressed}) => pressed)),
    start: isDown(PAD.start),
  };
}

export class Controls {
  /** @type {Set<string>} */
  #keys = new Set();
  /** Across the field, or null if something else has steered since it moved. @type {number | null} */
  #pointerX = null;
  #isPressing = false;
  /** For how many steps a direction has been held, with its sign. */
  #heldSteps = 0;
  #pad = readGamepads();

  /** @param {HTMLElement} surface @param {(event: PointerEvent) => number} xOf @param {AbortSignal} signal */
  constructor(surface, xOf, signal) {
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (![...LEFT_KEYS, ...RIGHT_KEYS, ...FIRE_KEYS].includes(event.code) || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.#keys.add(event.code);
    };
    /** A finger fires for as long as it steers. @param {PointerEvent} event */
    const point = (event) => {
      this.#pointerX = xOf(event);
      this.#isPressing = event.buttons > 0;
    };
    window.addEventListener("keydown", press, {signal});
    window.addEventListener("keyup", ({code}) => this.#keys.delete(code), {signal});
    surface.addEventListener("pointerdown", point, {signal});
    surface.addEventListener("pointermove", point, {signal});
    window.addEventListener("pointerup", () => (this.#isPressing = false), {signal});
    window.addEventListener("pointercancel", () => (this.#isPressing = false), {signal});
  }

  /** Once for each frame. */
  poll() {
    this.#pad = readGamepads();
  }

  /** @param {string[]} codes */
  #isDown(codes) {
    return codes.some((code) => this.#keys.has(code));
  }

  /** A share of the top speed, from -1 to 1. The keys come before the stick. */
  #steering() {
    const direction = Number(this.#isDown(RIGHT_KEYS)) - Number(this.#isDown(LEFT_KEYS)) || this.#pad.direction;
    if (direction * this.#heldSteps <= 0) this.#heldSteps = 0;
    this.#heldSteps += direction;
    if (!direction) return stickSteering(this.#pad.stick);
    const held = Math.min(Math.abs(this.#heldSteps) / (KEY_FULL_SPEED_SECONDS * STEP_RATE), 1);
    return direction * (KEY_TAP_SHARE + (1 - KEY_TAP_SHARE) * held * held);
  }

  /** Once for each step. @param {import("../rules/world.js").World} world */
  inputFor(world) {
    const steering = this.#steering();
    if (steering) this.#pointerX = null;
    return {
      steer: this.#pointerX === null ? Math.trunc(steering * FULL_STEER) + 0 : steerTo(world, this.#pointerX),
      fire: this.#isDown(FIRE_KEYS) || this.#isPressing || this.#pad.fire,
    };
  }
}

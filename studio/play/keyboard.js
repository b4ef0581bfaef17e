/** Which key and which button of a gamepad plays each lane. Keys are known by their places, whatever the layout. */

/** From the middle outwards. The middle of an odd number of lanes is a thumb's. */
const KEYS = {left: ["KeyF", "KeyD", "KeyS", "KeyA"], middle: "Space", right: ["KeyJ", "KeyK", "KeyL", "Semicolon"]};
/** Of the standard gamepad: shoulder, trigger, and then the pad or the face buttons. All can be down together. */
const BUTTONS = {left: [4, 6, 12, 14], middle: 0, right: [5, 7, 3, 1]};
/** Four lanes can also be played as in the dance games. */
const DANCING_KEYS = ["ArrowLeft", "ArrowDown", "ArrowUp", "ArrowRight"];
const DANCING_BUTTONS = [14, 12, 3, 1];

/** What is printed on each key, where the browser tells. @type {Map<string, string>} */
let printed = new Map();
Reflect.get(globalThis.navigator ?? {}, "keyboard")
  ?.getLayoutMap?.()
  .then((/** @type {Map<string, string>} */ layout) => (printed = layout))
  .catch(() => {}); // the labels are then those of a US keyboard

/** @template T @param {{left: T[], middle: T, right: T[]}} hands @param {number} lanes */
function spread({left, middle, right}, lanes) {
  const fingers = Math.floor(lanes / 2);
  return [...left.slice(0, fingers).reverse(), ...(lanes % 2 ? [middle] : []), ...right.slice(0, fingers)];
}

/** @template T @param {T[]} own @param {T[]} dancing @returns {Map<T, number>} */
function byLane(own, dancing) {
  const layouts = own.length === dancing.length ? [own, dancing] : [own];
  return new Map(layouts.flatMap((layout) => layout.map((control, lane) => [control, lane])));
}

/** The lane of each key's code. @param {number} lanes */
export const lanesOfKeys = (lanes) => byLane(spread(KEYS, lanes), DANCING_KEYS);
/** The lane of each button's number. @param {number} lanes */
export const lanesOfButtons = (lanes) => byLane(spread(BUTTONS, lanes), DANCING_BUTTONS);

/** @param {number} lanes */
export const keyLabels = (lanes) =>
  spread(KEYS, lanes).map(
    (code) => printed.get(code)?.trim().toUpperCase() || code.replace("Key", "").replace("Semicolon", ";"),
  );

/** Its number in a recipe, and its key. @param {number} lane @param {number} lanes */
export const laneName = (lane, lanes) => `${lane} · ${keyLabels(lanes)[lane]}`;

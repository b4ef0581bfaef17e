/**
 * The form for a curve, which is a number that changes with time or with the music.
 * @typedef {{along: string, ease: string, times: (string | number)[], values: number[]}} Curve `along` is the key that
 *   the recipe has for it, and `times` count only along "curve"
 * @typedef {import("./fields.js").Limits & {seconds: number}} Bounds
 */
import {REPEATS, button, field, hint, iconButton, numberBox, select, textBox} from "../core/controls.js";
import {ask} from "../core/dialogs.js";
import {h, render} from "../core/dom.js";
import {clamp, percent, round, timeOrSeconds} from "../core/format.js";

/** @type {[string, string][]} */
const AXES = [
  ["curve", "Time"],
  ["intensity", "The music's intensity"],
  ["drive", "Its drive, which changes more slowly"],
];
/** How far a curve has come between two points. @type {Record<string, (share: number) => number>} */
const EASES = {
  linear: (share) => share,
  smoothstep: (share) => share * share * (3 - 2 * share),
  smootherstep: (share) => share ** 3 * (share * (6 * share - 15) + 10),
  step: (share) => Math.floor(share),
};
const FEWEST_POINTS = 2;
const [WIDE, TALL] = [480, 80];
const STEPS_A_SEGMENT = 24;

/** @param {any} value of a setting @param {Bounds} bounds @returns {Curve} */
function readCurve(value, {min, max, seconds}) {
  const flat = clamp(typeof value === "number" ? value : 1, min, max);
  const points = [
    [0, flat],
    [round(seconds, 1), flat],
  ];
  const source = Array.isArray(value) ? {curve: value} : value instanceof Object ? value : {curve: points};
  const [along] = AXES.find(([key]) => key in source) ?? AXES[0];
  const ease = source.ease ?? "linear";
  /** @type {any[]} */
  const items = source[along] ?? points;
  if (along === "curve")
    return {along, ease, times: items.map(([time]) => time), values: items.map(([, each]) => each)};
  return {
    along,
    ease,
    times: items.map((_, index) => round((seconds * index) / (items.length - 1 || 1), 1)),
    values: [...items],
  };
}

/** A bare list in a property would be the designer's own data. @param {Curve} curve @param {Bounds} bounds */
function writeCurve({along, ease, times, values}, {isProperty}) {
  const items = along === "curve" ? values.map((value, index) => [times[index], value]) : values;
  if (ease !== "linear") return {[along]: items, ease};
  return along === "curve" && !isProperty ? items : {[along]: items};
}

/** @param {unknown} value */
export function describeCurve(value) {
  const {along, values} = readCurve(value, {min: 0, max: 1, seconds: 0});
  return `${values[0]} to ${values.at(-1)} by ${along === "curve" ? "time" : along}`;
}

/** Points are spread evenly unless all their times are in seconds. @param {Curve} curve */
function sketch({along, ease, times, values}) {
  const isToScale = along === "curve" && times.every(Number.isFinite) && times[0] !== times.at(-1);
  const places = isToScale ? times.map(Number) : values.map((_, index) => index);
  const [first, last] = [Math.min(...places), Math.max(...places)];
  const highest = Math.max(...values) || 1;
  const points = values.map((value, index) => [
    ((places[index] - first) / (last - first || 1)) * WIDE,
    TALL * (1 - value / highest),
  ]);
  const line = points.slice(1).flatMap(([x, y], index) => {
    const [fromX, fromY] = points[index];
    const shares = Array.from({length: STEPS_A_SEGMENT + 1}, (_, step) => step / STEPS_A_SEGMENT);
    return shares.map((share) => [
      fromX + (x - fromX) * share,
      fromY + (y - fromY) * (EASES[ease] ?? EASES.linear)(share),
    ]);
  });
  return h(
    "svg",
    {
      class: "path sketch",
      viewBox: `-8 -8 ${WIDE + 16} ${TALL + 16}`,
      role: "img",
      "aria-label": "Sketch of the curve",
    },
    h("rect", {width: WIDE, height: TALL}),
    line.length > 0 && h("path", {class: "curve", d: `M${line.join("L")}`}),
    h(
      "g",
      {},
      points.map(([cx, cy]) => h("circle", {cx, cy, r: 3})),
    ),
  );
}

/** @param {Curve} curve is changed in place @param {Bounds} bounds @param {() => void} redraw */
function curveForm(curve, {min, max, seconds, isProperty}, redraw) {
  const {times, values} = curve;
  /** @template T @param {(value: T) => unknown} change */
  const changing = (change) => (/** @type {T} */ value) => {
    change(value);
    redraw();
  };
  /** @param {number} value @param {number} index */
  const row = (value, index) => {
    const when =
      curve.along === "curve"
        ? textBox(
            String(times[index]),
            changing((text) => (times[index] = timeOrSeconds(text))),
            {required: true, "aria-label": `Time ${index + 1}`},
          )
        : h("span", "hint", `At ${percent(index / (values.length - 1 || 1))}`);
    const remove = changing(() => [times, values].forEach((list) => list.splice(index, 1)));
    return h(
      "li",
      "row",
      when,
      numberBox(
        value,
        changing((typed) => (values[index] = typed ?? value)),
        {min, max, required: true, "aria-label": `Value ${index + 1}`},
      ),
      iconButton(`Remove point ${index + 1}`, "M4 4l8 8M12 4l-8 8", () => remove(null), {
        disabled: values.length <= FEWEST_POINTS,
      }),
    );
  };
  // A new point goes before the last, since a curve usually ends where it should.
  const add = changing(() => {
    const [from, to] = times.slice(-2).map(Number);
    times.splice(-1, 0, round((from + to) / 2, 1) || round(seconds / 2, 1));
    values.splice(-1, 0, round(values.slice(-2).reduce((sum, value) => sum + value) / Math.min(values.length, 2)));
  });
  return [
    field(
      "Follows",
      select(
        AXES.filter(([key]) => !isProperty || key !== "drive"),
        curve.along,
        changing((along) => (curve.along = along)),
      ),
    ),
    field(
      "Easing",
      select(
        Object.keys(EASES),
        curve.ease,
        changing((ease) => (curve.ease = ease)),
      ),
    ),
    sketch(curve),
    h("ul", "group points", values.map(row)),
    h(
      "div",
      "row",
      button("Add point", () => add(null), REPEATS),
      curve.along === "curve" && hint("A time is seconds, or a bar and a beat, as 17:1."),
    ),
  ];
}

/** Resolves to the curve, to a number in its place, or to undefined. @param {string} label @param {unknown} value @param {Bounds} bounds */
export async function askCurve(label, value, bounds) {
  const curve = readCurve(value, bounds);
  const form = h("div", "group curve-form");
  const redraw = () => render(form, curveForm(curve, bounds, redraw));
  redraw();
  const answer = await ask(
    `${label} as a curve`,
    form,
    value instanceof Object ? ["Apply", "Use one number"] : ["Apply"],
  );
  if (answer === "Apply") return writeCurve(curve, bounds);
  return answer ? round(curve.values.reduce((sum, each) => sum + each) / curve.values.length) : undefined;
}

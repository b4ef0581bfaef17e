/**
 * A path's Bézier curves, with handles to drag. It lies as the timeline does: an object flies from the right to the
 * ship's line on the left.
 * @typedef {import("../core/types.js").Recipe} Recipe
 * @typedef {import("./context.js").Context} Context
 * @typedef {import("../design/settings.js").Setting} Setting
 * @typedef {[number, number]} Pair x in widths of the field, and y from 1 (far) to 0 (the ship)
 */
import {button, hint} from "../core/controls.js";
import {attempt} from "../core/dialogs.js";
import {drag, h} from "../core/dom.js";
import {clamp, counted, round} from "../core/format.js";
import {isObject, listOf, namesAt} from "../design/settings.js";
import {Chooser} from "./chooser.js";
import {scopeButton} from "./fields.js";

const [WIDE, TALL] = [500, 170]; // the drawing's units to the depth, and to the field's width
const KEY_STEP = 0.02;
/** A point that is dropped this near the ship's line was meant for it. */
const SNAP_SHARE = 0.04;
const NEW_PATH = {
  points: [
    [0.3, 1],
    [0.3, 0.6],
    [0, 0.4],
    [0, 0],
  ],
};

/** @type {(point: Pair) => [number, number]} */
const drawn = ([x, y]) => [y * WIDE, x * TALL];

/** Every point once: a later leg may repeat its start, or leave it out. @param {Recipe[]} legs @returns {Pair[]} */
const pointsOf = (legs) => legs.flatMap(({points = []}, index) => points.slice(index ? points.length % 3 : 0));

/** A point on the curve takes its handles with it. @param {Recipe | Recipe[]} path @param {number} index @param {Pair} to */
function withPoint(path, index, [x, y]) {
  const legs = structuredClone(listOf(path));
  for (const leg of legs.slice(1)) if (leg.points) leg.points = leg.points.slice(leg.points.length % 3);
  const points = pointsOf(legs);
  const shift = [clamp(x, -0.6, 0.6) - points[index][0], clamp(y, -0.05, 1.1) - points[index][1]];
  for (const point of index % 3 ? [points[index]] : points.slice(Math.max(index - 1, 0), index + 2))
    point.splice(0, 2, round(point[0] + shift[0], 2), round(point[1] + shift[1], 2));
  return Array.isArray(path) ? legs : legs[0];
}

/** @param {Recipe | Recipe[]} path @param {(path: Recipe) => unknown} set */
function drawing(path, set) {
  const points = pointsOf(listOf(path));
  /** @param {Pair} point @param {number} index */
  const handle = (point, index) => {
    /** @param {PointerEvent & {target: SVGCircleElement}} event */
    const onpointerdown = ({target}) => {
      const matrix = target.getScreenCTM()?.inverse();
      drag(({clientX, clientY}) => {
        const {x, y} = new DOMPoint(clientX, clientY).matrixTransform(matrix);
        const snaps = index % 3 === 0 && Math.abs(x / WIDE) < SNAP_SHARE;
        attempt(() => set(withPoint(path, index, [y / TALL, snaps ? 0 : x / WIDE])));
      });
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      const step = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]}[event.key];
      if (!step) return;
      event.preventDefault();
      attempt(() => set(withPoint(path, index, [point[0] + step[0] * KEY_STEP, point[1] + step[1] * KEY_STEP])));
    };
    const [cx, cy] = drawn(point);
    const label = `${index % 3 ? "Handle" : "Point"} ${index + 1}`;
    return h("circle", {
      class: index % 3 ? "handle" : "anchor",
      cx,
      cy,
      r: 6,
      tabindex: 0,
      role: "slider",
      "aria-label": label,
      "aria-valuetext": point.join(", "),
      onpointerdown,
      onkeydown,
    });
  };
  const arms = points.map((point, index) =>
    index % 3 ? `M${drawn(point)}L${drawn(points[index % 3 === 1 ? index - 1 : index + 1] ?? point)}` : "",
  );
  return h(
    "svg",
    {class: "path", viewBox: `-50 ${-0.65 * TALL} ${WIDE + 115} ${1.3 * TALL}`},
    h("rect", {x: 0, y: -TALL / 2, width: WIDE, height: TALL}),
    h("path", {class: "ship", d: `M0,${-TALL / 2}v${TALL}`}),
    h("text", {x: 0, y: 0.6 * TALL}, "ship"),
    h("text", {x: WIDE, y: 0.6 * TALL}, "far"),
    h("path", {class: "arms", d: arms.join("")}),
    points.length % 3 === 1 &&
      points.length > 1 &&
      h("path", {class: "curve", d: `M${drawn(points[0])}C${points.slice(1).map(drawn).join(" ")}`}),
    h("g", {}, points.map(handle)),
  );
}

/** A recipe may change some of a path's keys, and inherit its points. @param {Setting} setting */
const pathOf = ({value, inherited}) => (isObject(value) && isObject(inherited) ? {...inherited, ...value} : value);

/** Nothing that flies it can touch the ship. Bosses do so on purpose. @param {Pair[]} points */
const endsShort = (points) => points.length > 0 && points.every(([, y], index) => index % 3 || y > 0);

/** @param {Context} context @param {Setting} setting @param {string} name */
function aboutPath({preview}, setting, name) {
  const points = pointsOf(listOf(pathOf(setting)));
  const flown = preview.level.spawns.filter(({path}) => path === name).length;
  const reach = () =>
    setting.update(() => withPoint(pathOf(setting), points.length - 1, [points[points.length - 1][0], 0]));
  const shortfall = h(
    "span",
    {class: setting.isOwn ? "warn" : "hint", role: "alert"},
    "It ends short of the ship's line, so what flies it cannot touch the ship.",
  );
  return h(
    "div",
    "row wrap",
    scopeButton(setting, name),
    hint(`Flown by ${counted(flown, "spawn")}.`),
    endsShort(points) && [shortfall, button("End it on the line", reach, {class: "link"})],
  );
}

export class PathsPanel {
  #chooser = new Chooser("path");

  /** @param {Context} context */
  render(context) {
    const names = namesAt(context, ["paths"]);
    const name = this.#chooser.chosenOf(names);
    const setting = this.#chooser.settingOf(context, name);
    const add = () =>
      this.#chooser.add(context, [...names, "straight"], "Then give it to a rule or to a spawn.", () => NEW_PATH);
    const isDrawable =
      name && pointsOf(listOf(pathOf(setting))).every((point) => Array.isArray(point) && point.every(Number.isFinite));
    return [
      this.#chooser.render(context, {names, chosen: name, add}),
      isDrawable
        ? h("div", "group drawing", drawing(pathOf(setting), setting.set), aboutPath(context, setting, name))
        : hint("There is no path to show."),
    ];
  }
}

/** The live preview: the level as a game gets it from the standalone reader, with the ship on the proven route. */
import {fitCanvas, h} from "../core/dom.js";
import {COLOURS, sectionColour, traceObject} from "../media/paint.js";

const SHIP_FROM_BOTTOM = 30;
const MARGIN = 16;
const FAR_SCALE = 0.42;
const BEAT_LINES_SECONDS = 1.8;
const SPARK_SECONDS = 0.25;

export class Flight {
  element = h("canvas", {class: "flight", role: "img", "aria-label": "Preview of the ship flying the route"});
  /** @type {import("../reader/warpbeat-level.js").Level | undefined} */
  #level;
  /** @type {ReturnType<import("../reader/warpbeat-level.js").Level["cursor"]>} */
  #cursor = () => [];
  /** @type {{spawn: import("../reader/warpbeat-level.js").Spawn, lapStart: number}[]} */
  #flying = [];
  #time = 0;
  #drawn = "";

  invalidate() {
    this.#drawn = "";
  }

  /** @param {import("../reader/warpbeat-level.js").Level} level @param {number} time */
  #advance(level, time) {
    if (level !== this.#level || time < this.#time)
      [this.#level, this.#cursor, this.#flying] = [level, level.cursor(time), []];
    this.#time = time;
    const fresh = this.#cursor(time).flatMap(({spawn, lapStart}) => (spawn ? {spawn, lapStart} : []));
    this.#flying = [...this.#flying, ...fresh].filter(({spawn, lapStart}) => spawn.leave >= time - lapStart);
  }

  /** @param {import("../reader/warpbeat-level.js").Level} level @param {number} time @param {Set<string>} selection */
  frame(level, time, selection) {
    const state = [time, this.element.clientWidth, this.element.clientHeight].join();
    if (state === this.#drawn || !this.element.clientWidth) return;
    this.#drawn = state;
    this.#advance(level, time);
    const {context, width, height} = fitCanvas(this.element);
    const {depth, ship} = level.file;
    /** In perspective, so that the whole depth fits. @param {{x: number, y: number}} point */
    const project = ({x, y}) => {
      const scale = 1 / (1 + (Math.max(y, -0.3 * depth) / depth) * (1 / FAR_SCALE - 1));
      const rise = ((1 - scale) / (1 - FAR_SCALE)) * (height - SHIP_FROM_BOTTOM - 10);
      return {
        x: width / 2 + (x - 0.5) * (width - 2 * MARGIN) * scale,
        y: height - SHIP_FROM_BOTTOM - rise,
        unit: (width - 2 * MARGIN) * scale,
      };
    };
    /** @param {[number, number][]} points */
    const trace = (points) => {
      context.beginPath();
      for (const point of points.map(([x, y]) => project({x, y}))) context.lineTo(point.x, point.y);
    };
    context.fillStyle = COLOURS.ground;
    context.fillRect(0, 0, width, height);
    trace([
      [0, -1],
      [0, depth],
      [1, depth],
      [1, -1],
    ]);
    context.fillStyle = sectionColour(level.sectionAt(time)?.label ?? "A", 11 + 3 * level.envelope("intensity", time));
    context.fill();
    context.lineWidth = 1;
    for (
      let beat = Math.ceil(level.beats(time));
      level.hasPulse && level.beatSeconds(beat) < time + BEAT_LINES_SECONDS;
      beat++
    ) {
      const y = ((level.beatSeconds(beat) - time) / BEAT_LINES_SECONDS) * depth;
      trace([
        [0, y],
        [1, y],
      ]);
      context.strokeStyle = "#ffffff14";
      context.stroke();
    }
    trace([
      [0, 0],
      [1, 0],
    ]);
    context.strokeStyle = "#5cc8ff60";
    context.stroke();
    context.lineWidth = 2;
    for (const {spawn, lapStart} of this.#flying.toReversed()) {
      const age = time - lapStart - spawn.time;
      const {role, radius} = level.prototypeOf(spawn);
      const taken = role === "pickup" && age > 0 && Math.abs(level.route(spawn.time) - spawn.x) <= ship.radius + radius;
      const spark = taken ? age / SPARK_SECONDS : 0;
      const {x, y, unit} = project(taken ? {x: spawn.x, y: 0} : level.position(spawn, time - lapStart));
      const size = radius * unit * (1 + 2 * spark);
      context.globalAlpha = Math.max(1 - spark, 0);
      context.beginPath();
      traceObject(context, role, {x, y, across: size, down: size});
      context.fillStyle = COLOURS[role];
      context.strokeStyle = taken ? COLOURS.pickup : "#fff";
      if (!taken) context.fill();
      if (taken || selection.has(spawn.id)) context.stroke();
    }
    const {x, y, unit} = project({x: level.route(time), y: 0});
    const size = Math.max(ship.radius * unit, 4);
    context.globalAlpha = 1;
    context.beginPath();
    traceObject(context, "enemy", {x, y, across: size, down: -1.2 * size});
    context.fillStyle = COLOURS.accent;
    context.fill();
  }
}

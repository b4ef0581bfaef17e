/**
 * Draws the field in perspective, for the editor's preview and for a game alike. The picture is a function of the
 * clock and of what it is given, and reads the level only as any game would.
 * @typedef {import("../reader/warpbeat-level.js").Level} Level
 * @typedef {import("../reader/warpbeat-level.js").Point} Point
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 * @typedef {object} Sight
 * @property {Level} level
 * @property {number} clock
 * @property {number} shipX
 * @property {boolean} [isShielded]
 * @property {(spawn: Spawn, lapStart: number) => Point | null} offsetOf from its path, or null if it has gone
 * @property {import("../rules/shipgame.js").Burst[]} bursts
 * @property {import("../rules/world.js").Missile[]} [missiles]
 * @property {Set<string>} [selection]
 * @typedef {{context: CanvasRenderingContext2D, project: (point: Point) => Point & {unit: number}}} Pen `unit` is the
 *   pixels of the field's width there
 */
import {fitCanvas, h} from "../core/dom.js";
import {COLOURS, sectionColour, traceObject} from "../media/paint.js";
import {BURST_SECONDS} from "../rules/shipgame.js";

/** The far end looks this share as wide as the ship's line. */
const FAR_SCALE = 0.36;
/** Shares of the canvas's height. */
const SHIP_LINE = 0.86;
const FAR_LINE = 0.06;
/** The field is no wider than these shares of the canvas's width and height, so the eye can hold it. */
const WIDEST_OF_WIDTH = 0.9;
const WIDEST_OF_HEIGHT = 1.05;
/** Nothing is drawn nearer than this share of the depth behind the ship, where the perspective would blow up. */
const NEAREST = -0.3;
/** How long the floor's lines and the spectrum beside it take to come from the far end. */
const FLOOR_SECONDS = 1.8;
const POST_SECONDS = 0.05;
/** Objects fade in over this share of the depth. */
const FADE_SHARE = 0.08;
const SPARKS = 9;

/** @type {Record<string, string>} */
const BURST_COLOURS = {collect: COLOURS.pickup, crash: COLOURS.hazard, damage: "#fff", destroy: COLOURS.enemy};

/** @param {Pen} pen @param {[number, number][]} points */
function trace({context, project}, ...points) {
  context.beginPath();
  for (const [x, y] of points) {
    const point = project({x, y});
    context.lineTo(point.x, point.y);
  }
}

/** @param {Level} level @param {number} clock */
const trackTime = (level, clock) => (level.loops ? clock % level.duration : clock);

/** Posts on both sides show the music that is coming: bass beside the field, and treble outside it. @param {Pen} pen @param {Sight} sight @param {string} label */
function drawPosts({context, project}, {level, clock}, label) {
  for (let post = Math.floor((clock + FLOOR_SECONDS) / POST_SECONDS); post * POST_SECONDS > clock - 0.3; post--) {
    const share = (post * POST_SECONDS - clock) / FLOOR_SECONDS;
    /** @type {const} */ (["high", "mid", "low"]).forEach((band, row) => {
      const loudness = level.envelope(band, trackTime(level, post * POST_SECONDS));
      const outward = 0.06 + 0.16 * (2 - row);
      context.fillStyle = sectionColour(label, 14 + 30 * loudness * (1 - 0.7 * share));
      for (const side of [-outward, 1 + outward]) {
        const {x, y, unit} = project({x: side, y: share * level.file.depth});
        const tall = unit * (0.005 + 0.16 * loudness * loudness);
        context.fillRect(x - 0.008 * unit, y - tall, 0.016 * unit, tall);
      }
    });
  }
}

/** @param {Pen} pen @param {Sight} sight */
function drawFloor(pen, sight) {
  const {context} = pen;
  const {level, clock} = sight;
  const {depth} = level.file;
  const time = trackTime(level, clock);
  const label = level.sectionAt(time)?.label ?? "A";
  drawPosts(pen, sight, label);
  trace(pen, [0, -depth], [0, depth], [1, depth], [1, -depth]);
  context.fillStyle = sectionColour(label, 10 + 3 * level.envelope("intensity", time));
  context.fill();
  context.lineWidth = 1.5;
  context.strokeStyle = sectionColour(label, 42);
  context.stroke();
  context.lineWidth = 1;
  const lastBeat = level.hasPulse ? level.beats(time + FLOOR_SECONDS) : -Infinity;
  for (let beat = Math.ceil(level.beats(time)); beat < lastBeat; beat++) {
    const y = ((level.beatSeconds(beat) - time) / FLOOR_SECONDS) * depth;
    trace(pen, [0, y], [1, y]);
    context.strokeStyle = level.file.beats?.[beat]?.beat === 1 ? "#ffffff30" : "#ffffff12";
    context.stroke();
  }
  trace(pen, [0, 0], [1, 0]);
  context.strokeStyle = "#5cc8ff70";
  context.stroke();
}

/** A pickup glows, and a threat is dark with a bright edge, as in the viewer. @param {Pen} pen @param {string} role @param {Point} place @param {number} radius */
function drawObject({context, project}, role, place, radius) {
  const {x, y, unit} = project(place);
  const colour = COLOURS[/** @type {keyof COLOURS} */ (role)];
  /** @param {number} scale */
  const shape = (scale) => {
    context.beginPath();
    traceObject(context, role, {x, y, across: radius * unit * scale, down: radius * unit * scale});
  };
  if (role === "pickup") {
    shape(1.6);
    context.fillStyle = `${colour}28`;
    context.fill();
  }
  shape(1);
  context.fillStyle = role === "pickup" ? colour : `${colour}55`;
  context.fill();
  context.lineWidth = Math.max(0.004 * unit, 1.25);
  context.strokeStyle = colour;
  context.stroke();
}

/** @param {Pen} pen @param {Sight} sight */
function drawBursts({context, project}, {bursts, clock}) {
  for (const {kind, position, points, clock: start} of bursts) {
    const age = (clock - start) / BURST_SECONDS;
    const {x, y, unit} = project(position);
    context.globalAlpha = Math.max(1 - age, 0);
    context.fillStyle = BURST_COLOURS[kind] ?? COLOURS.cue;
    const reach = unit * (kind === "crash" || kind === "destroy" ? 0.16 : 0.07) * Math.sqrt(age);
    for (let spark = 0; kind in BURST_COLOURS && spark < SPARKS; spark++) {
      const angle = 2 * Math.PI * (spark / SPARKS + start);
      context.fillRect(x + reach * Math.cos(angle), y + reach * Math.sin(angle), 0.007 * unit, 0.007 * unit);
    }
    if (points) context.fillText(`+${points}`, x + 0.04 * unit, y - 0.05 * unit * (1 + age));
  }
  context.globalAlpha = 1;
}

/** @param {Pen} pen @param {Sight} sight */
function drawShip(pen, {level, shipX, isShielded, missiles = []}) {
  const {context, project} = pen;
  context.strokeStyle = COLOURS.accent;
  context.lineWidth = 3;
  for (const {position, velocity} of missiles) {
    trace(pen, [position.x, position.y], [position.x - 0.02 * velocity.x, position.y - 0.02 * velocity.y]);
    context.stroke();
  }
  const {x, y, unit} = project({x: shipX, y: 0});
  const size = Math.max(level.file.ship.radius * unit, 4);
  context.beginPath();
  traceObject(context, "enemy", {x, y, across: size, down: -1.2 * size});
  context.fillStyle = COLOURS.accent;
  context.fill();
  if (!isShielded) return;
  context.beginPath();
  context.arc(x, y, 1.8 * size, 0, 2 * Math.PI);
  context.lineWidth = 2;
  context.strokeStyle = COLOURS.hazard;
  context.stroke();
}

export class Field {
  /** @type {Level | undefined} */
  #level;
  /** @type {ReturnType<Level["cursor"]>} */
  #cursor = () => [];
  /** @type {{spawn: Spawn, lapStart: number}[]} */
  #flying = [];
  #clock = 0;

  /** @param {string} label */
  constructor(label) {
    this.element = h("canvas", {class: "field-view", role: "img", "aria-label": label});
  }

  get #nearWidth() {
    return Math.min(WIDEST_OF_WIDTH * this.element.clientWidth, WIDEST_OF_HEIGHT * this.element.clientHeight);
  }

  /** The place on the ship's line that a pointer is over. @param {MouseEvent} event */
  xOf({clientX}) {
    const box = this.element.getBoundingClientRect();
    return 0.5 + (clientX - box.left - box.width / 2) / this.#nearWidth;
  }

  /** @param {Level} level @param {number} clock */
  #advance(level, clock) {
    if (level !== this.#level || clock < this.#clock) {
      this.#cursor = level.cursor(clock);
      this.#flying = [];
    }
    this.#level = level;
    this.#clock = clock;
    const fresh = this.#cursor(clock).flatMap(({spawn, lapStart}) => (spawn ? {spawn, lapStart} : []));
    this.#flying = [...this.#flying, ...fresh].filter(({spawn, lapStart}) => spawn.leave >= clock - lapStart);
  }

  /** @param {Pen} pen @param {Sight} sight */
  #drawObjects(pen, {level, clock, offsetOf, selection}) {
    const {context} = pen;
    const {depth} = level.file;
    for (const {spawn, lapStart} of this.#flying.toReversed()) {
      const offset = offsetOf(spawn, lapStart);
      if (!offset) continue;
      const {x, y} = level.position(spawn, clock - lapStart);
      const {role, radius} = level.prototypeOf(spawn);
      context.globalAlpha = Math.min(Math.max((1 - y / depth) / FADE_SHARE, 0.15), 1);
      drawObject(pen, role, {x: x + offset.x, y: y + offset.y}, radius);
      context.strokeStyle = "#fff";
      context.lineWidth = 2;
      if (selection?.has(spawn.id)) context.stroke();
    }
    context.globalAlpha = 1;
  }

  /** @param {Sight} sight */
  draw(sight) {
    this.#advance(sight.level, sight.clock);
    const {context, width, height} = fitCanvas(this.element);
    const nearWidth = this.#nearWidth;
    /** @param {Point} point */
    const project = ({x, y}) => {
      const scale = 1 / (1 + Math.max(y / sight.level.file.depth, NEAREST) * (1 / FAR_SCALE - 1));
      const rise = ((1 - scale) / (1 - FAR_SCALE)) * (SHIP_LINE - FAR_LINE);
      return {x: width / 2 + (x - 0.5) * nearWidth * scale, y: (SHIP_LINE - rise) * height, unit: nearWidth * scale};
    };
    const pen = {context, project};
    context.fillStyle = COLOURS.ground;
    context.fillRect(0, 0, width, height);
    drawFloor(pen, sight);
    this.#drawObjects(pen, sight);
    drawBursts(pen, sight);
    drawShip(pen, sight);
  }
}

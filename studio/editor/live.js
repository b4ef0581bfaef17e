/**
 * The live preview: the level at the playhead, as it looks when it is played without a mistake.
 * @typedef {import("../reader/warpbeat-level.js").Level} Level
 */
import {h} from "../core/dom.js";
import {Field} from "../play/field.js";
import {BURST_SECONDS} from "../rules/shipgame.js";
import {Highway} from "../play/highway.js";
import {Lamps} from "./lamps.js";

const ON_ITS_PATH = {x: 0, y: 0};
/** A tap's key shows as down for this long. */
const TAP_SECONDS = 0.08;

/** The ship is on the proven route. @param {Level} level @param {number} clock @returns {import("../play/field.js").Sight} */
function onTheRoute(level, clock) {
  /** @param {import("../reader/warpbeat-level.js").Spawn} spawn */
  const isMet = (spawn) => {
    const {role, radius} = level.prototypeOf(spawn);
    return role === "pickup" && Math.abs(level.route(spawn.time) - spawn.x) <= level.file.ship.radius + radius;
  };
  const justMet = level.spawns.filter(
    (spawn) => spawn.time < clock && spawn.time > clock - BURST_SECONDS && isMet(spawn),
  );
  return {
    level,
    clock,
    shipX: level.route(clock),
    offsetOf: (spawn, lapStart) => (spawn.time < clock - lapStart && isMet(spawn) ? null : ON_ITS_PATH),
    bursts: justMet.map(({time, x}) => ({kind: "collect", position: {x, y: 0}, points: 0, clock: time})),
  };
}

/** Every key is pressed on time. @param {Level} level @param {number} clock @returns {import("../play/highway.js").Sight} */
function onTime(level, clock) {
  const down = level.spawns.filter(({time, duration}) => time <= clock && clock < time + (duration || TAP_SECONDS));
  return {
    level,
    clock,
    speed: 1,
    isDown: (lane) => down.some((note) => note.lane === lane),
    stateOf({time, duration = 0}, lapStart) {
      if (clock - lapStart <= time) return "waiting";
      return clock - lapStart < time + duration ? "held" : "done";
    },
  };
}

export class LivePreview {
  #views = {
    ship: new Field("Preview of the ship flying the route"),
    keys: new Highway("Preview of the chart as it is played"),
    events: new Lamps(),
  };
  element = h("div", "live");
  #drawn = "";

  invalidate() {
    this.#drawn = "";
  }

  /** @param {Level} level @param {number} clock @param {Set<string>} selection */
  frame(level, clock, selection) {
    const state = [clock, level.game, this.element.clientWidth, this.element.clientHeight].join();
    if (state === this.#drawn || !this.element.clientWidth) return;
    this.#drawn = state;
    const {ship, keys, events} = this.#views;
    const {element} = {keys, events}[level.game] ?? ship;
    if (!element.isConnected) this.element.replaceChildren(element);
    if (level.game === "ship") ship.draw({...onTheRoute(level, clock), selection});
    else if (level.game === "keys") keys.draw({...onTime(level, clock), selection});
    else events.draw(level, clock);
  }
}

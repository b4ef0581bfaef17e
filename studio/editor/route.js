/** The live preview: the field at the playhead, with the ship on the proven route. */
import {Field} from "../play/field.js";
import {BURST_SECONDS} from "../play/game.js";

const ON_ITS_PATH = {x: 0, y: 0};

export class RoutePreview {
  #field = new Field("Preview of the ship flying the route");
  element = this.#field.element;
  #drawn = "";

  invalidate() {
    this.#drawn = "";
  }

  /** @param {import("../reader/warpbeat-level.js").Level} level @param {number} clock @param {Set<string>} selection */
  frame(level, clock, selection) {
    const state = [clock, this.element.clientWidth, this.element.clientHeight].join();
    if (state === this.#drawn || !this.element.clientWidth) return;
    this.#drawn = state;
    /** @param {import("../reader/warpbeat-level.js").Spawn} spawn */
    const isMet = (spawn) => {
      const {role, radius} = level.prototypeOf(spawn);
      return role === "pickup" && Math.abs(level.route(spawn.time) - spawn.x) <= level.file.ship.radius + radius;
    };
    const justMet = level.spawns.filter(
      (spawn) => spawn.time < clock && spawn.time > clock - BURST_SECONDS && isMet(spawn),
    );
    this.#field.draw({
      level,
      clock,
      selection,
      shipX: level.route(clock),
      offsetOf: (spawn, lapStart) => (spawn.time < clock - lapStart && isMet(spawn) ? null : ON_ITS_PATH),
      bursts: justMet.map(({time, x}) => ({kind: "collect", position: {x, y: 0}, points: 0, clock: time})),
    });
  }
}

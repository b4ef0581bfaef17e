/** The clock, and the signals as meters. */
import {h} from "../../../studio/core/dom.js";
import {clamp, clock} from "../../../studio/core/format.js";

const NEVER = 1000; // as viewer/music/signals.h has it
const BAND = /^(bass|mid|treb)(_att)?$/;
const LOUDEST_BAND = 4; // times what is ordinary; no band goes higher
const SHARE = /^(kick|snare|hat|onset|melody|pitch|intensity|build|progress)$|_(level|phase)$/;
const WHOLE = /^(section|section_label|note|has_beats)$/;

/** @param {string} label @param {import("../../../studio/core/dom.js").Leaf[]} parts */
const reading = (label, ...parts) => h("span", "reading", h("span", "hint", label), parts);

/** @param {number} count @param {number} lit */
const lamps = (count, lit) =>
  h(
    "span",
    "lamps",
    Array.from({length: count}, (_, index) => h("i", index === lit ? "lit" : "")),
  );

/** A live input has beats, but no bar lines to count from. @param {import("./types.js").State} state */
function beatReading({clock: {bar, beat, meter = 0}, signals}) {
  if (beat !== undefined) {
    const whole = Math.floor(beat);
    return reading("bar", h("b", "position", `${bar}:${whole}`), lamps(Math.max(meter, whole), whole - 1));
  }
  if (!signals.has_beats) return reading("no pulse");
  return reading("beat", h("b", "position", Math.floor(signals.beat)), lamps(1, signals.beat_phase < 0.5 ? 0 : -1));
}

/** @param {import("./types.js").State} state */
export function clockPanel(state) {
  const {time, duration, title, section, role} = state.clock;
  const length = duration !== undefined && h("span", "hint", `of ${clock(duration)}`);
  return [
    reading("time", h("b", "time", clock(time, 2)), length),
    beatReading(state),
    section && reading("section", h("b", {}, section), role && h("span", "badge", role)),
    h("span", "title hint", title ?? "Live input"),
  ];
}

/** A bar that is this share full. @param {number} share */
export const meter = (share) => h("span", "meter", h("i", {style: {scale: `${clamp(share, 0, 1)} 1`}}));

/** @param {string} name @param {number} value */
function signalText(name, value) {
  if (value === NEVER) return "never";
  return value.toFixed(WHOLE.test(name) ? 0 : 2);
}

/** @param {Record<string, number>} signals */
export function signalsPanel(signals) {
  const names = Object.keys(signals);
  const metered = names.filter((name) => BAND.test(name) || SHARE.test(name));
  /** @param {string} name @param {HTMLElement} [bar] */
  const row = (name, bar) => h("li", {}, h("code", {}, name), bar, h("span", "value", signalText(name, signals[name])));
  return [
    h("h2", {}, "Signals"),
    h(
      "ul",
      "meters",
      metered.map((name) => row(name, meter(signals[name] / (BAND.test(name) ? LOUDEST_BAND : 1)))),
    ),
    h(
      "ul",
      "numbers",
      names.filter((name) => !metered.includes(name)).map((name) => row(name)),
    ),
  ];
}

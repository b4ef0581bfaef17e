/** Numbers, times and messages as people read them. */

export const DIFFICULTIES = ["easy", "normal", "hard", "expert"];

const NOTES = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"];
const WIDEST_LINE = 110;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(value: number, digits?: number) => number} */
export const round = (value, digits = 3) => Number(value.toFixed(digits));
/** @type {(share: number) => string} */
export const percent = (share) => `${Math.round(share * 100)}%`;
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(stamp: string) => string} */
export const when = (stamp) => new Date(stamp).toLocaleString(undefined, {dateStyle: "medium", timeStyle: "medium"});
/** With a true minus, and a plus over zero. @type {(value: number, digits?: number) => string} */
export const signed = (value, digits = 1) => (value > 0 ? "+" : "") + value.toFixed(digits).replace("-", "−");
/** @type {(hz: number) => string} */
export const hertz = (hz) => (hz < 1000 ? `${Math.round(hz)} Hz` : `${round(hz / 1000, 1)} kHz`);
/** @type {(note: number) => string} */
export const midiName = (note) => `${NOTES[note % 12]}${Math.floor(note / 12) - 1}`;
/** @type {(note: number) => number} */
export const hertzOfNote = (note) => 440 * 2 ** ((note - 69) / 12);
/** @type {(hz: number) => string} */
export const noteName = (hz) => midiName(Math.round(69 + 12 * Math.log2(hz / 440)));

/** The server's messages also serve the command line. @type {[RegExp, string][]} */
const FLAGS_IN_THE_STUDIO = [
  [/give --midi or set "midi"/, "attach a MIDI file under Grid"],
  [/To take it: --change \S+/, "The editor offers it on the timeline."],
  [/(?<=^Set aside until you switch back: .*) \([^(]*unknown key "\w+".*\)\.$/, ", which is for another game."],
];

/** One of the server's messages, for someone in the studio. @param {string} message */
export function sentence(message) {
  const text = FLAGS_IN_THE_STUDIO.reduce((sofar, [flag, words]) => sofar.replace(flag, words), message);
  return text.replace(/^[a-z]+\b(?![.:[_])/, (word) => word[0].toUpperCase() + word.slice(1));
}

/** As 1:05, or 1:05.25. @param {number} seconds */
export function clock(seconds, digits = 0) {
  const whole = round(Math.max(seconds, 0), digits);
  return `${Math.floor(whole / 60)}:${(whole % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

/** As bar:beat, or as seconds with no pulse. @param {import("../reader/warpbeat-level.js").Level} level @param {number} time */
export function place(level, time) {
  if (!level.hasPulse) return `${round(time, 2)} s`;
  const {bar, beat} = level.barBeat(time + 1e-3);
  return `${bar}:${round(beat, 2)}`;
}

/** A title as a name that a URL can hold. @param {string} title */
export function slug(title) {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join("-").slice(0, 48) ?? "level";
}

/** JSON with each value on one line if it fits. @param {unknown} value @returns {string} */
export function tidyJson(value, indent = "") {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const list = Array.isArray(value);
  const items = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => (list ? "" : `${JSON.stringify(key)}: `) + tidyJson(item, `${indent}  `));
  const [open, close] = list ? "[]" : "{}";
  const line = open + items.join(", ") + close;
  if (!items.length || (indent && indent.length + line.length <= WIDEST_LINE && !line.includes("\n"))) return line;
  return `${open}\n${items.map((item) => `${indent}  ${item}`).join(",\n")}\n${indent}${close}`;
}

/** A recipe writes seconds as a number, and other times as text. @param {string} text */
export const timeOrSeconds = (text) => (text && Number.isFinite(Number(text)) ? Number(text) : text);

/**
 * The time of the nearest beat, or of the nearest part of one. With no pulse, it is the time itself.
 * @param {import("../reader/warpbeat-level.js").Level} level @param {number} time @param {number} parts of a beat
 */
export const nearestBeat = (level, time, parts = 1) =>
  level.hasPulse ? level.beatSeconds(Math.round(level.beats(time) * parts) / parts) : time;

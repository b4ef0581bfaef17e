/**
 * The numbers that the whole track, a region and a rule can each set, for each game.
 * @typedef {{key: string, label: string, limits: import("./fields.js").Limits}} Tuning
 */
import {numberField} from "./fields.js";

/** @type {(label: string, min: number, max: number, title: string, key?: string) => Tuning} */
const tuning = (label, min, max, title, key = label.toLowerCase()) => ({key, label, limits: {min, max, title}});

export const BUSYNESS = [
  tuning("Density", 0, 10, "A factor on the rate"),
  tuning("Rate", 0, 100, "The most moments that a rule takes in a second"),
  tuning("Share", 0, 1, "The most of a bar's sounds that a rule takes"),
  tuning("Spacing", 0.03, 30, "The least seconds between two moments"),
];

export const CHORDS_AND_HOLDS = [
  tuning("Chords", 0, 1, "The most of a phrase's moments that are chords"),
  tuning("Recovery", 0, 30, "The least seconds between two chords"),
  tuning("Holds", 0, 1, "The most of a phrase's moments that are holds"),
  tuning("Shortest", 0.1, 30, "The least seconds that a rule's hold lasts", "shortest_hold"),
  tuning("Overlap", 0, 64, "The most moments that are played while a hold is down"),
];

/** @type {Record<string, Tuning[]>} */
export const HARDNESS = {
  ship: [
    tuning("Warning", 0.1, 30, "The seconds for which a spawn is in view before it arrives"),
    tuning("Gap", 0, 0.5, "The room between the ship and a formation's threats"),
    tuning("Effort", 0.05, 1, "How hard a formation makes the ship move"),
    tuning("Risk", 0.0005, 1, "The most expected hits for each of a formation's moments"),
    tuning("Recovery", 0, 30, "The least seconds between a formation's accents"),
  ],
  keys: [tuning("Warning", 0.1, 30, "The seconds for which a note is in view before its time"), ...CHORDS_AND_HOLDS],
  events: [],
};

export const PATTERNS = ["melody", "drums", "stream", "roll", "trill", "jumps", "jacks"];

/** @param {Tuning[]} tunings @param {import("./rules.js").Settings} setting @param {string} placeholder @param {number} [seconds] that a curve spans */
export const tuningFields = (tunings, setting, placeholder, seconds) =>
  tunings.map(({key, label, limits}) => numberField(label, setting(key), {...limits, placeholder}, seconds));

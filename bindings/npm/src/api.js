/**
 * The two calls, on the workers of either kind of host.
 * @typedef {import("./requests.js").Options} Options
 * @typedef {import("./requests.js").Track} Track
 * @typedef {import("./reader/warpbeat-level.js").LevelFile} LevelFile
 * @typedef {object} Analysis all that was heard; these are its main keys, and analysis.schema.json has them all
 * @property {"warpbeat.analysis"} format
 * @property {number} version
 * @property {{id: string, title: string, artist?: string, duration: number}} track
 * @property {string[]} warnings
 * @property {{bpm: number, confidence: number, meter: number, alternatives: number[],
 *   doubts: {start: number, end: number, about: "beats" | "bars"}[]}} tempo
 * @property {{time: number, bar: number, beat: number, confidence: number}[]} beats
 * @property {{time: number, strength: number, band: string, drums: string[]}[]} onsets
 * @property {{time: number, duration: number, pitch: number, strength: number}[]} melody
 * @property {{start: number, end: number, label: string, intensity: number, role?: string}[]} sections
 */
import {Pool} from "./pool.js";
import {samplesOf, settingsOf, textOf} from "./requests.js";

/** @param {import("./pool.js").ThreadStarter} startThread */
export function makeApi(startThread) {
  const pool = new Pool(startThread);
  return {
    /**
     * Listens to a track, and gives the object that `warpbeat analyze` writes.
     * @param {Track | import("./requests.js").AudioBufferLike} track
     * @param {Options} [options]
     * @returns {Promise<Analysis>}
     */
    async analyze(track, options = {}) {
      return JSON.parse(await pool.run({settings: settingsOf(options), input: samplesOf(track)}, options));
    },

    /**
     * Composes a level, and gives the object that `warpbeat generate` writes. `new Level` reads that.
     * @param {Analysis | string} analysis
     * @param {Options} [options]
     * @returns {Promise<LevelFile>}
     */
    async generate(analysis, options = {}) {
      return JSON.parse(await pool.run({settings: settingsOf(options), input: textOf(analysis)}, options));
    },
  };
}

/**
 * What the viewer answers.
 * @typedef {number | string | (number | string)[]} Value
 * @typedef {{name: string, value: Value, saved: Value, is_changed: boolean, min?: number, max?: number, about?: string}} Entry
 * @typedef {{id: string, name: string, kind: "file" | "shader" | "built-in", values: Entry[], notes: string[]}} Look
 * @typedef {{look?: string, values?: Record<string, unknown>}} SectionEntry of the look's "sections"
 * @typedef {object} Clock
 * @property {number} time
 * @property {string} section
 * @property {string | null} role
 * @property {string} [title] a live input has none of these
 * @property {number} [duration]
 * @property {number} [bar]
 * @property {number} [beat] from 1, with its phase as the fraction
 * @property {number} [meter]
 * @typedef {{name: string, cpu_ms: number, gpu_ms?: number}} Pass
 * @typedef {{id: string, prototype: string, role: string, x: number, due: number}} Spawn
 * @typedef {object} State
 * @property {Clock} clock
 * @property {Record<string, number>} signals
 * @property {number} frame_ms
 * @property {Pass[]} passes
 * @property {Record<string, number>} counts
 * @property {Look} look
 * @property {SectionEntry} in_section
 * @property {{count: number, first: Spawn[]}} [spawns]
 * @property {string} [problem]
 * @typedef {{name: string, width: number, height: number, png: string}} Picture
 */
export {};

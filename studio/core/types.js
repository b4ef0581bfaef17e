/**
 * What the public API sends, as schemas/openapi.json describes it.
 * @typedef {Record<string, any>} Recipe the server checks these, against schemas/recipe.schema.json
 * @typedef {{id: string, title: string, name: string, status: string, progress: number, error: string | null,
 *   summary: {duration: number, bpm: number, confidence: number, warnings: string[]} | null, created: string,
 *   levels: number, refresh_error?: string | null}} Track
 * @typedef {{id: string, name: string, revision: number, published: number | null, track: string,
 *   updated: string}} StoredLevel
 * @typedef {{name: string, level_id: string, revision: number, track: string, seed: number, fair: boolean,
 *   published: boolean, ever_published: boolean, author: string | null, note: string | null, created: string,
 *   changes?: string[] | null}} Revision
 * @typedef {{number: number, action: "save" | "publish" | "unpublish" | "rename" | "delete", name: string,
 *   revision: number | null, author: string | null, request: string | null, created: string}} LevelEvent
 * @typedef {{time: number, duration: number, frequency: number, strength: number}} Peak
 * @typedef {{time: number, duration: number, pitch: number, strength: number}} Note
 * @typedef {{from: number, to?: number, bpm?: number, offset?: number, meter?: number}} GridChange
 * @typedef {{start: number, end: number, about: string, confidence: number, rival?: GridChange}} Doubt
 * @typedef {{start: number, end: number, label: string, role?: string,
 *   balance?: {name: string, excess: number, crowds: boolean}[]}} Passage
 * @typedef {{warnings: string[], sections: Passage[], phrases?: Passage[],
 *   tempo: {bpm: number, confidence: number, meter: number, offset: number, grid: string, doubts?: Doubt[], stretches: {start: number, bpm: number}[]}}} Outline
 * @typedef {Outline & {track: {duration: number}, peaks: Peak[], melody?: Note[],
 *   options: {eq?: string}, yardstick?: {slope?: number, reference?: {title: string}}, findings?: MixFinding[],
 *   balance: (Band & {excess: number, peaks: number, crowds?: boolean})[]}} Analysis
 * @typedef {{name: string, low: number, high: number}} Band
 * @typedef {{kind: string, time: number, message: string}} MixFinding
 * @typedef {{correlation: number | null, width: number | null}} StereoImage
 * @typedef {{loudness: {integrated: number | null, range: number, true_peak: number | null,
 *     short_term: {rate: number, values: number[]}, streaming: {service: string, target: number, turn_down: number}[]},
 *   clipping: {start: number, end: number}[], stereo: StereoImage & {channels: number, bands: StereoImage[]},
 *   key: {name: string, confidence: number} | null, findings: MixFinding[]}} Meters
 * @typedef {{loudness: number | null, gain: number}} MatchedMix
 * @typedef {{first: MatchedMix, second: MatchedMix, bands: (Band & {difference: number | null})[],
 *   shared: {first: [number, number], second: [number, number]}[]}} Comparison
 * @typedef {{time?: number, position?: string, message: string}} Finding
 * @typedef {{time: number, position: string, end: number, rate: number, strain: number,
 *   expected_hits: number}} Window only the ship game has `expected_hits`
 * @typedef {{name: string, moments: number, expected_hits: number}} FormationRisk named after its rule, if it has no formation
 * @typedef {{fair: boolean, faults: Finding[], warnings: Finding[], spawns: number, threats: number, pickups: number,
 *   pickups_met: number, rate: number, density: Window[], hardest: Window | null,
 *   rests: {time: number, position: string, end: number}[], expected_hits: number,
 *   formations: FormationRisk[], chords: number, holds: number, lane_notes: number[], cues: number}} Report
 *   `expected_hits` is how often a model of a player is hit, and each count is there only for its own game
 * @typedef {{at?: number, x?: number, spawn?: string, path?: string | null, mirror?: boolean | null, from?: null,
 *   warning?: null, lane?: number, duration?: number | null}} SpawnChanges null removes a member
 * @typedef {{action: "delete", ids: string[]}
 *   | {action: "change", spawns: (SpawnChanges & {id: string})[]}
 *   | {action: "add", spawns: (SpawnChanges & {like?: string})[]}
 *   | {action: "forget"}
 *   | {action: "lock" | "reroll", from: number, to: number, seed?: number}
 *   | {action: "unlock" | "restore", name: string}
 *   | {action: "switch", recipe: string}} Edit
 * @typedef {{recipe: Recipe, notes: string[], placed: string[], breaks_script?: boolean}} EditAnswer
 * @typedef {{placed: number, deleted: number, locks: string[], rerolls: string[]}} EditSummary
 * @typedef {{difficulty: string, warnings: string[], error?: string, in_script?: boolean}} Check
 * @typedef {{id: string, about: string, mine: string | null, theirs: string | null, may_keep_both: boolean}} Clash
 * @typedef {{take_theirs?: string[], keep_both?: string[]}} Choices the ids of the clashes that do not go the designer's way
 */
export {};

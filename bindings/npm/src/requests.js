/**
 * Checks the arguments of `analyze` and `generate`, and turns them into a message for a worker. The library checks
 * what it can see; this refuses what would be lost on the way there.
 *
 * @typedef {object} Track
 * @property {ArrayLike<number>[]} channels from 1 to 8, of equal length, where full scale is 1
 * @property {number} sampleRate from 8000 to 384000
 * @property {string} [title]
 * @property {string} [artist]
 * @property {string} [id] up to 64 bytes that name the sound; the default is a hash of some of the samples
 *
 * @typedef {{numberOfChannels: number, sampleRate: number, getChannelData(channel: number): Float32Array}} AudioBufferLike
 *
 * @typedef {object} Options the program's flags of the same names, which override the recipe
 * @property {string | object} [recipe] a built-in recipe's name, the name of one of `files`, or a recipe itself
 * @property {Record<string, string | object>} [files] what the recipe extends, and the bytes of its MIDI file, by name
 * @property {"easy" | "normal" | "hard" | "expert"} [difficulty]
 * @property {number} [seed]
 * @property {number} [bpm]
 * @property {number} [offset] the seconds at which bar 1 starts
 * @property {number} [meter] the beats in a bar
 * @property {boolean} [loop] the track repeats; `analyze` must be told
 * @property {(share: number) => void} [onProgress] is given a share that rises to 1
 * @property {AbortSignal} [signal] stops the work, and rejects with its reason
 *
 * @typedef {Omit<Track, "channels"> & {channels: Float32Array<ArrayBuffer>[]}} Samples
 * @typedef {{recipe?: string, files: [string, Uint8Array][], difficulty?: string, seed?: number, bpm?: number,
 *   offset?: number, meter?: number, loop?: boolean}} Settings
 * @typedef {{input: Samples | string, settings: Settings}} Request `input` is a track, or an analysis as JSON
 */
import {WarpbeatError} from "./error.js";

const LARGEST_INT = 2 ** 31 - 1;
/** The library would say so too, but only after it had been given that much. */
const MOST_MINUTES = 120;
const LOWEST_RATE = 8000; // under which the rate is the mistake, and the library names it

/** @typedef {{test: (value: unknown) => boolean, rule: string}} Check */

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @type {(value: unknown) => value is string} */
const isText = (value) => typeof value === "string" && !value.includes("\0");
/** @type {(low: number, high: number) => (value: unknown) => boolean} */
const isWhole = (low, high) => (value) => Number.isInteger(value) && Number(value) >= low && Number(value) <= high;

/** @type {Check} */
const TEXT = {test: isText, rule: "a string with no NUL in it"};
/** @type {Record<string, Check>} */
const OPTIONS = {
  recipe: {test: (value) => isText(value) || isObject(value), rule: "a name, a recipe or its JSON"},
  files: {test: (value) => isObject(value) && !(value instanceof Map), rule: "an object with a key for each file"},
  difficulty: {test: isText, rule: '"easy", "normal", "hard" or "expert"'},
  seed: {test: isWhole(0, 2 ** 32 - 1), rule: "a whole number from 0 to 4294967295"},
  bpm: {test: (value) => Number.isFinite(value) && Number(value) > 0, rule: "a number of beats a minute"},
  offset: {test: (value) => Number.isFinite(value) && Number(value) >= 0, rule: "a number of seconds, from 0"},
  meter: {test: isWhole(1, LARGEST_INT), rule: "a whole number of beats"},
  loop: {test: (value) => typeof value === "boolean", rule: "true or false"},
  onProgress: {test: (value) => typeof value === "function", rule: "a function"},
  signal: {test: (value) => isObject(value) && "aborted" in value, rule: "an AbortSignal"},
};

/** @type {(message: string) => never} */
const refuse = (message) => {
  throw new WarpbeatError("BAD_INPUT", message);
};

/** A value that is null counts as not given. @param {string} name @param {unknown} value @param {Check} check */
function checkIfGiven(name, value, {test, rule}) {
  if (value !== undefined && value !== null && !test(value)) refuse(`${name} must be ${rule}`);
}

/** @param {unknown} value */
function bytesOf(value) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice();
  if (value instanceof ArrayBuffer) return new Uint8Array(value).slice();
  return new TextEncoder().encode(typeof value === "string" ? value : JSON.stringify(value));
}

/** @param {Options} options @returns {Settings} */
export function settingsOf(options) {
  if (!isObject(options)) refuse('the options must be an object, such as {difficulty: "hard"}');
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(OPTIONS, name))
      refuse(`there is no option "${name}"; they are ${Object.keys(OPTIONS).join(", ")}`);
    checkIfGiven(name, value, OPTIONS[name]);
  }
  /** @type {Options} */
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null));
  const {recipe, files = {}, difficulty, seed, bpm, offset, meter, loop} = given;
  return {
    recipe: typeof recipe === "object" ? JSON.stringify(recipe) : recipe,
    files: Object.entries(files).map(([name, content]) => [name, bytesOf(content)]),
    difficulty,
    seed,
    bpm,
    offset,
    meter,
    loop,
  };
}

/** Whole numbers are refused, since their full scale is not 1. @param {unknown} channel */
function isChannel(channel) {
  if (Array.isArray(channel)) return channel.every((sample) => typeof sample === "number");
  return /Float(32|64)Array/.test(Object.prototype.toString.call(channel));
}

/** @param {AudioBufferLike} buffer @returns {Track} */
function trackOf(buffer) {
  const channels = Array.from({length: buffer.numberOfChannels}, (_, index) => buffer.getChannelData(index));
  return {channels, sampleRate: buffer.sampleRate};
}

/** The samples are copied, so the caller keeps its own. @param {Track | AudioBufferLike} given @returns {Samples} */
export function samplesOf(given) {
  if (typeof given !== "object" || given === null || !("channels" in given || "getChannelData" in given))
    refuse("the track must be an AudioBuffer or {channels, sampleRate}; decode a file first");
  const misplaced = Object.keys(given).find((name) => Object.hasOwn(OPTIONS, name));
  if (misplaced) refuse(`"${misplaced}" belongs in the options, which come after the track`);

  const {channels, sampleRate, title, artist, id} = "getChannelData" in given ? trackOf(given) : given;
  if (!Array.isArray(channels) || channels.length === 0 || !channels.every(isChannel))
    refuse("channels must be a list that has a Float32Array for each channel");
  if (channels.some(({length}) => length !== channels[0].length)) refuse("the channels must be of equal length");
  if (!isWhole(1, LARGEST_INT)(sampleRate)) refuse("sampleRate must be a whole number of samples a second");
  if (sampleRate >= LOWEST_RATE && channels[0].length / sampleRate > 60 * MOST_MINUTES)
    throw new WarpbeatError("OVER_LIMIT", `the track is longer than the limit of ${MOST_MINUTES} minutes; split it`);
  for (const [name, value] of Object.entries({title, artist, id})) checkIfGiven(name, value, TEXT);
  return {
    channels: channels.map((channel) => new Float32Array(channel)),
    sampleRate,
    title: title ?? undefined,
    artist: artist ?? undefined,
    id: id ?? undefined,
  };
}

/** @param {unknown} analysis */
export function textOf(analysis) {
  if (isText(analysis)) return analysis;
  if (analysis instanceof Promise) refuse("the analysis is still a promise; await it");
  if (!isObject(analysis) || ArrayBuffer.isView(analysis))
    refuse("the analysis must be what analyze gives, or its JSON as a string");
  return JSON.stringify(analysis);
}

/** Gets a level and its audio, from the service or from a bundle, and plays that audio. */
import {Level} from "./warpbeat-level.js";

const START_DELAY_SECONDS = 0.1; // so that the sound starts exactly when it is told to

/** @param {string | URL} url */
async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}

/** @param {Response} timeline @param {Response} audio */
async function read(timeline, audio) {
  return {level: Level.parse(await timeline.arrayBuffer()), audio: await audio.arrayBuffer()};
}

/** The link names this very revision's audio, whatever is published meanwhile. @param {string} url */
export async function fromService(url) {
  const timeline = await get(url);
  const link = /<(.*?)>/.exec(timeline.headers.get("Link") ?? "")?.[1] ?? "audio";
  return read(timeline, await get(new URL(link, url)));
}

/** At normal, if the level has that difficulty. @param {string} folder @param {string | null} name */
export async function fromBundle(folder, name) {
  /** @type {{levels: {name: string, audio: {path: string}, timelines: Record<string, {path: string}>}[]}} */
  const index = await (await get(`${folder}index.json`)).json();
  const entry = index.levels.find((level) => level.name === name) ?? index.levels[0];
  const [timeline, audio] = await Promise.all(
    [entry.timelines.normal ?? Object.values(entry.timelines)[0], entry.audio].map(({path}) =>
      get(folder + path.split("/").map(encodeURIComponent).join("/")),
    ),
  );
  return read(timeline, audio);
}

/**
 * Call it from a click, since a page may not make sound before one. `clock` gives the time of what is being heard,
 * and runs on from lap to lap of a loop.
 * @param {Level} level
 * @param {ArrayBuffer} audio
 */
export async function playAudio(level, audio) {
  const sound = new AudioContext();
  const buffer = await sound.decodeAudioData(audio.slice(0)); // a copy, since decoding uses it up
  const source = new AudioBufferSourceNode(sound, {buffer, loop: level.loops, loopEnd: level.duration});
  const start = sound.currentTime + START_DELAY_SECONDS;
  source.connect(sound.destination);
  source.start(start);
  return {clock: () => sound.currentTime - (sound.outputLatency ?? 0) - start, stop: () => sound.close()};
}

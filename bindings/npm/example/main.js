/**
 * Takes a dropped song to a level, and plays it. Any host of static files can serve the package's folder.
 * With a bundler, import from "warpbeat".
 */
import {Level, analyze, generate} from "../src/index.js";
import {KeysPlayer} from "./keys.js";
import {ShipPlayer} from "./ship.js";

const START_DELAY_SECONDS = 0.2; // so that the sound starts exactly when it is told to
const ANALYSED_RATE = 44100; // the browser decodes to this, so Warpbeat need not resample

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
/** @param {string} text */
const say = (text) => (element("status").value = text);

/** @type {{title: string, buffer: AudioBuffer, analysis: import("../src/index.js").Analysis} | undefined} */
let song;
/** Ends whatever is going on: listening to a song, or playing it. */
let activity = new AbortController();
let isPlaying = false;

function startActivity() {
  activity.abort();
  activity = new AbortController();
  return activity.signal;
}

/** @param {File} file */
async function decode(file) {
  try {
    return await new OfflineAudioContext(1, 1, ANALYSED_RATE).decodeAudioData(await file.arrayBuffer());
  } catch {
    throw new Error("this browser cannot play it. Try an MP3, WAV or M4A file");
  }
}

/** A song that cannot be read leaves the one before it ready. @param {File} file */
async function listenTo(file) {
  const signal = startActivity();
  const progress = element("progress");
  say(`Listening to ${file.name}…`);
  element("play").disabled = true;
  progress.removeAttribute("value");
  progress.hidden = false;
  try {
    const buffer = await decode(file);
    const analysis = await analyze(buffer, {signal, onProgress: (share) => (progress.value = share)});
    song = {title: file.name.replace(/(.)\.\w+$/, "$1"), buffer, analysis};
    const {bpm, doubts} = analysis.tempo;
    say(
      `${song.title}: ${bpm ? `${Math.round(bpm)} BPM` : "no steady beat"}${doubts.length ? ", unsure in places" : ""}.`,
    );
    element("score").textContent = "";
  } catch (error) {
    if (signal.aborted) return;
    say(`${file.name}: ${/** @type {Error} */ (error).message}.${song ? ` ${song.title} is still ready.` : ""}`);
  }
  progress.hidden = true;
  element("play").disabled = !song;
  element("play").focus();
}

/** Returns the time of what was being heard at a moment of `performance.now()`. @param {AudioContext} sound @param {AudioBuffer} buffer */
function startSound(sound, buffer) {
  const source = new AudioBufferSourceNode(sound, {buffer});
  const start = sound.currentTime + START_DELAY_SECONDS;
  source.connect(sound.destination);
  source.start(start);
  return (/** @type {number} */ moment) => {
    const {contextTime = 0, performanceTime = 0} = sound.getOutputTimestamp();
    return (contextTime ? contextTime + (moment - performanceTime) / 1000 : 0) - start;
  };
}

/** @param {NonNullable<typeof song>} song */
async function play({title, buffer, analysis}) {
  const signal = startActivity();
  const sound = new AudioContext(); // in the click, since a page may not make sound before one
  isPlaying = true;
  element("play").textContent = "Stop";
  element("play").blur(); // or Space would press it
  signal.addEventListener("abort", () => {
    sound.close();
    isPlaying = false;
    element("play").textContent = "Play";
    say(`${title}: stopped.`);
  });

  const [recipe, difficulty] = [element("recipe").value, element("difficulty").value];
  const level = new Level(await generate(analysis, {recipe, difficulty, signal}));
  if (level.spawns.length === 0) throw new Error(`${title} is too quiet or too short to make a level.`);
  const clockAt = startSound(sound, buffer);
  const player = new (level.game === "keys" ? KeysPlayer : ShipPlayer)(level, element("field"), clockAt, signal);
  say(`${title}: playing ${level.spawns.length} ${level.game === "keys" ? "notes" : "objects"}.`);
  element("help").textContent = player.help;
  element("field").scrollIntoView();

  const frame = () => {
    if (signal.aborted) return;
    const clock = clockAt(performance.now());
    player.advance(clock);
    element("score").textContent = player.score;
    if (clock < level.duration) return void requestAnimationFrame(frame);
    activity.abort();
    say(`${title}: finished.`);
  };
  frame();
}

/** @param {Error} error */
function failPlaying(error) {
  if (error.name === "AbortError") return;
  activity.abort();
  say(error.message);
}

element("play").onclick = () => (isPlaying ? activity.abort() : song && play(song).catch(failPlaying));
element("song").onchange = () => element("song").files[0] && listenTo(element("song").files[0]);
window.ondragover = (event) => event.preventDefault();
window.ondrop = (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (file) listenTo(file);
};

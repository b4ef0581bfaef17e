/**
 * Plays a level, with the ship on its proven route. A loop plays until the page is closed.
 * Serve this folder, and open one of:
 *   index.html?url=http://127.0.0.1:8080/v1/levels/slipstream/timeline
 *   index.html?bundle=levels/&level=slipstream
 * The browser's cache keeps the level by its ETag.
 */
import {Level} from "./warpbeat-level.js";

const COLOURS = {pickup: "aquamarine", hazard: "salmon", enemy: "violet", decor: "gray"};
const SHIP_LINE = 680;
const START_DELAY_SECONDS = 0.1; // so that the sound starts exactly when it is told to

const options = new URLSearchParams(location.search);
const [button, output] = [document.getElementsByTagName("button")[0], document.getElementsByTagName("output")[0]];
const canvas = document.getElementsByTagName("canvas")[0];

/** @param {string | URL} url */
async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}

/** The link names this very revision's audio, whatever is published meanwhile. @param {string} url */
async function fromService(url) {
  const timeline = await get(url);
  return [timeline, await get(new URL(/<(.*?)>/.exec(timeline.headers.get("Link") ?? "")?.[1] ?? "audio", url))];
}

/** @param {string} folder @param {string | null} name */
async function fromBundle(folder, name) {
  /** @type {{levels: {name: string, audio: {path: string}, timelines: Record<string, {path: string}>}[]}} */
  const index = await (await get(`${folder}index.json`)).json();
  const entry = index.levels.find((level) => level.name === name) ?? index.levels[0];
  return Promise.all(
    [entry.timelines.normal, entry.audio].map(({path}) =>
      get(folder + path.split("/").map(encodeURIComponent).join("/")),
    ),
  );
}

/** @param {Level} level @param {AudioContext} sound @param {AudioBuffer} buffer */
function play(level, sound, buffer) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const source = new AudioBufferSourceNode(sound, {buffer, loop: level.loops, loopEnd: level.duration});
  const start = sound.currentTime + START_DELAY_SECONDS;
  const due = level.cursor(0);
  /** @type {{spawn: import("./warpbeat-level.js").Spawn, lapStart: number}[]} */
  let objects = [];
  let spawned = 0;
  /** @param {{x: number, y: number}} point @param {number} radius @param {string} colour */
  const disc = ({x, y}, radius, colour) => {
    context.beginPath();
    context.arc(x * canvas.width, SHIP_LINE * (1 - y / level.file.depth), radius * canvas.width, 0, 2 * Math.PI);
    context.fillStyle = colour;
    context.fill();
  };
  const frame = () => {
    const now = sound.currentTime - (sound.outputLatency ?? 0) - start;
    const fresh = due(now).flatMap(({spawn, lapStart}) => (spawn ? {spawn, lapStart} : []));
    objects = [...objects, ...fresh].filter(({spawn, lapStart}) => spawn.leave >= now - lapStart);
    spawned += fresh.length;
    const lap = Math.max(Math.floor(now / level.duration), 0) + 1;
    const progress = level.loops ? `lap ${lap}, ${spawned}` : `${spawned} of ${level.spawns.length}`;
    output.value = `${level.file.track.title}: ${progress} spawned`;
    context.fillStyle = "#111";
    context.fillRect(0, 0, canvas.width, canvas.height);
    for (const {spawn, lapStart} of objects) {
      const {radius, role} = level.prototypeOf(spawn);
      disc(level.position(spawn, now - lapStart), radius, COLOURS[role]);
    }
    disc({x: level.route(now), y: 0}, level.file.ship.radius, "skyblue");
    if (level.loops || now < level.duration) requestAnimationFrame(frame);
  };
  source.connect(sound.destination);
  source.start(start);
  frame();
}

try {
  const bundle = options.get("bundle");
  const [timeline, audio] = await (bundle
    ? fromBundle(bundle, options.get("level"))
    : fromService(options.get("url") ?? "http://127.0.0.1:8080/v1/levels/slipstream/timeline"));
  const [level, bytes] = [new Level(await timeline.json()), await audio.arrayBuffer()];
  output.value = level.file.track.title;
  button.disabled = false;
  button.onclick = async () => {
    button.disabled = true;
    const sound = new AudioContext();
    play(level, sound, await sound.decodeAudioData(bytes));
  };
} catch (error) {
  output.value = String(error);
}

/**
 * Plays a level, with the ship on its proven route. Serve this folder, and open one of:
 *   index.html?url=http://127.0.0.1:8080/v1/levels/slipstream/timeline
 *   index.html?bundle=levels/&level=slipstream
 * The browser's cache keeps the level by its ETag.
 */
import {Level} from "./warpbeat-level.js";

const COLOURS = {pickup: "aquamarine", hazard: "salmon", enemy: "violet", decor: "gray"};
const SHIP_LINE = 680;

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
  const [source, start, due] = [new AudioBufferSourceNode(sound, {buffer}), sound.currentTime + 0.1, level.cursor(0)];
  /** @type {Level["spawns"]} */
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
    const fresh = due(now).flatMap(({spawn}) => spawn ?? []);
    objects = [...objects, ...fresh].filter(({leave}) => leave >= now);
    output.value = `${level.file.track.title}: ${(spawned += fresh.length)} of ${level.spawns.length} spawned`;
    context.fillStyle = "#111";
    context.fillRect(0, 0, canvas.width, canvas.height);
    for (const spawn of objects)
      disc(level.position(spawn, now), level.prototypeOf(spawn).radius, COLOURS[level.prototypeOf(spawn).role]);
    disc({x: level.route(now), y: 0}, level.file.ship.radius, "skyblue");
    if (now < level.duration) requestAnimationFrame(frame);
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

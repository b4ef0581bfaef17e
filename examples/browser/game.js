/**
 * Plays a level, with the ship on its proven route, or with a chart's notes falling to a line.
 * A loop plays until the page is closed.
 * Serve this folder, and open one of:
 *   index.html?url=http://127.0.0.1:8080/v1/levels/slipstream/timeline
 *   index.html?bundle=levels/&level=slipstream
 * The browser's cache keeps the level by its ETag.
 */
import {fromBundle, fromService, playAudio} from "./source.js";

const COLOURS = {pickup: "aquamarine", hazard: "salmon", enemy: "violet", decor: "gray"};
const SHIP_LINE = 680;

const options = new URLSearchParams(location.search);
const [button, output] = [document.getElementsByTagName("button")[0], document.getElementsByTagName("output")[0]];
const canvas = document.getElementsByTagName("canvas")[0];

/** @param {import("./warpbeat-level.js").Level} level @param {() => number} clock */
function play(level, clock) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const due = level.cursor(0);
  /** @type {{spawn: import("./warpbeat-level.js").Spawn, lapStart: number}[]} */
  let objects = [];
  let spawned = 0;
  /** In pixels. @param {number} y */
  const top = (y) => SHIP_LINE * (1 - y / level.depth);
  /** @param {{x: number, y: number}} point @param {number} radius @param {string} colour */
  const disc = ({x, y}, radius, colour) => {
    context.beginPath();
    context.arc(x * canvas.width, top(y), radius * canvas.width, 0, 2 * Math.PI);
    context.fillStyle = colour;
    context.fill();
  };
  const frame = () => {
    const now = clock();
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
      const head = level.position(spawn, now - lapStart);
      if (level.game === "keys" && spawn.duration) {
        const tail = level.position(spawn, now - lapStart - spawn.duration);
        context.fillStyle = "teal";
        context.fillRect(
          (head.x - radius / 2) * canvas.width,
          top(tail.y),
          radius * canvas.width,
          top(head.y) - top(tail.y),
        );
      }
      disc(head, radius, COLOURS[role]);
    }
    context.fillStyle = "skyblue";
    if (level.game === "keys") context.fillRect(0, SHIP_LINE, canvas.width, 2);
    if (level.game === "ship") disc({x: level.route(now), y: 0}, level.file.ship.radius, "skyblue");
    if (level.loops || now < level.duration) requestAnimationFrame(frame);
  };
  frame();
}

try {
  const bundle = options.get("bundle");
  const {level, audio} = await (bundle
    ? fromBundle(bundle, options.get("level"))
    : fromService(options.get("url") ?? "http://127.0.0.1:8080/v1/levels/slipstream/timeline"));
  output.value = level.file.track.title;
  button.disabled = false;
  button.onclick = async () => {
    button.disabled = true;
    play(level, (await playAudio(level, audio)).clock);
  };
} catch (error) {
  output.value = String(error);
}

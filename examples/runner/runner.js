/**
 * A runner whose hurdles, lights and skies are the cues of recipe.json. Serve the folder above this one, and open:
 *   runner/                  for the bundle in runner/levels/; ?level=NAME picks one of its levels
 *   runner/?url=http://127.0.0.1:8080/v1/levels/NAME/timeline
 */
import {fromBundle, fromService, playAudio} from "../browser/source.js";
import {draw} from "./picture.js";
import {Run} from "./run.js";

const [heading] = document.getElementsByTagName("h1");
const [output] = document.getElementsByTagName("output");
const [button] = document.getElementsByTagName("button");
const [canvas] = document.getElementsByTagName("canvas");

/** @param {import("../browser/warpbeat-level.js").Level} level @param {ArrayBuffer} audio */
async function play(level, audio) {
  button.disabled = true;
  const {clock, stop} = await playAudio(level, audio);
  const run = new Run(level);
  canvas.onpointerdown = () => run.jump(clock());
  window.onkeydown = (event) => {
    if (event.code !== "Space") return;
    event.preventDefault();
    if (!event.repeat) run.jump(clock());
  };

  let isOver = false;
  while (!isOver) {
    const now = clock();
    run.advance(now);
    draw(canvas, level, run, now);
    output.value = `${run.cleared} cleared, ${run.hit} hit`;
    isOver = !level.loops && now > level.duration && run.hurdles.length === 0;
    await new Promise(requestAnimationFrame);
  }

  stop();
  canvas.onpointerdown = null;
  window.onkeydown = null;
  button.textContent = "Play again";
  button.disabled = false;
}

/** @param {unknown} error */
function showError(error) {
  output.value = String(error);
}

try {
  const options = new URLSearchParams(location.search);
  const url = options.get("url");
  const {level, audio} = await (url ? fromService(url) : fromBundle("levels/", options.get("level")));
  if (!level.cues.some(({name}) => name === "jump"))
    throw new Error('the level has no "jump" cues; make it with recipe.json');
  heading.textContent = level.file.track.title;
  output.value = "";
  draw(canvas, level, new Run(level), 0);
  button.onclick = () => play(level, audio).catch(showError);
  button.disabled = false;
} catch (error) {
  showError(error);
}

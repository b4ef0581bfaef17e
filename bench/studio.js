/** Times the studio in Chromium: node bench/studio.js URL LEVEL... */
import {execFileSync} from "node:child_process";
import {chromium} from "playwright-core";

/**
 * From a change to the frame that shows it. It runs in the page.
 * @param {"seed" | "spawn" | "grid" | "eq"} kind
 * @returns {Promise<number[]>}
 */
async function timeChanges(kind) {
  const frame = () => new Promise(requestAnimationFrame);
  /** @param {string} label @param {number | string} value */
  const type = (label, value) =>
    Object.assign(document.querySelector(`input[aria-label="${label}"]`) ?? new EventTarget(), {value}).dispatchEvent(
      new Event("change"),
    );
  /** @param {string} key */
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  /** @type {Record<string, (turn: number) => unknown>} */
  const changes = {
    seed: (turn) => type("Seed", 2 + turn),
    spawn: (turn) => press(turn % 2 ? "ArrowUp" : "ArrowDown"),
    grid: (turn) => type("Offset in seconds", 0.01 * (turn + 1)),
    eq: (turn) => type("Analysis EQ", `80:${-1 - turn},300:0`),
  };
  const times = [];
  for (let turn = 0; turn < 9; turn++) {
    // Each turn takes the next spawn, since the first move of one costs more than a later move.
    if (kind === "spawn") press(".");
    // A designer looks at the result, and meanwhile the other difficulties are checked.
    await new Promise((resolve) => setTimeout(resolve, 1500));
    const began = performance.now();
    changes[kind](turn);
    do await frame();
    while (!document.querySelector(".busy[hidden]"));
    times.push(performance.now() - began);
  }
  return times;
}

/** Zooms out to the whole track and back in, a step each frame. It runs in the page. */
async function timeFrames() {
  const times = [];
  for (let step = 0, last = performance.now(); step < 240; step++) {
    const deltaY = step < 120 ? 20 : -24;
    document.querySelector(".stage canvas")?.dispatchEvent(new WheelEvent("wheel", {deltaY, clientX: 600}));
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - last);
    last = performance.now();
  }
  return times;
}

/** @param {number[]} times @param {number} share */
const quantile = (times, share) => times.sort((a, b) => a - b)[Math.floor(share * times.length)].toFixed(0);

const [url, ...levels] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
});
for (const level of levels) {
  const page = await browser.newPage({viewport: {width: 1280, height: 720}});
  await page.goto(`${url}/#/level/${level}`, {waitUntil: "networkidle"});
  await page.locator(".stage canvas").waitFor();
  const frames = await page.evaluate(timeFrames);
  console.log(`${level}: zooming frames take ${quantile(frames, 0.5)} ms, 99% within ${quantile(frames, 0.99)} ms`);
  for (const kind of /** @type {const} */ (["seed", "spawn", "grid", "eq"])) {
    // A corrected grid that is not saved would be fitted again for each EQ.
    if (kind === "eq") await page.getByRole("button", {name: "Discard"}).click();
    await page.getByRole("tab", {name: kind === "grid" ? "Grid" : "Level"}).click();
    console.log(
      `${level}: a change of ${kind} shows after ${quantile(await page.evaluate(timeChanges, kind), 0.5)} ms`,
    );
  }
  await page.close();
}
await browser.close();

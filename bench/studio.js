/** Times the studio in Chromium: node bench/studio.js URL LEVEL... */
import {execFileSync} from "node:child_process";
import {chromium} from "playwright-core";

/** From a new seed to the frame that shows it. It runs in the page. @returns {Promise<number[]>} */
async function timeChanges() {
  const frame = () => new Promise(requestAnimationFrame);
  const [seed, busy] = ["input[aria-label=Seed]", ".busy"].map((selector) => document.querySelector(selector));
  const times = [];
  for (let value = 2; value < 11 && seed instanceof HTMLInputElement && busy instanceof HTMLElement; value++) {
    const began = performance.now();
    seed.value = String(value);
    seed.dispatchEvent(new Event("change"));
    do await frame();
    while (!busy.hidden);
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
  const [changes, frames] = [await page.evaluate(timeChanges), await page.evaluate(timeFrames)];
  console.log(
    `${level}: a change shows after ${quantile(changes, 0.5)} ms; zooming frames take ${quantile(frames, 0.5)} ms, 99% within ${quantile(frames, 0.99)} ms`,
  );
  await page.close();
}
await browser.close();

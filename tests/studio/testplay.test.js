/** Playing a chart in the editor, and on its own page. */
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {readFileSync} from "node:fs";
import {after, test} from "node:test";
import {PROGRAM, downloaded, pointInLane, press, shows, startSampleStudio, until} from "./support.js";

const {studio, editing, newLevel} = await startSampleStudio();
after(() => studio.stop());

const NOTES = [
  {at: 1, lane: 0},
  {at: 2.2, lane: 0},
  {at: 2.2, lane: 3, duration: 0.4},
  {at: 2.5, lane: 1},
  {at: 2.8, lane: 2},
];
const CHART = {extends: "keys@1", density: 0, spawns: NOTES};

/** Keeps when the page first starts a sound, and from where, as its clock and the track's have it. */
function watchAudio() {
  const {start} = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (at, offset, seconds) {
    window.lastStart = {context: this.context, at, offset};
    return start.call(this, at, offset, seconds);
  };
}

/**
 * Sends each key only after its time has passed, stamped with that time, so a slow machine changes nothing.
 * The letters are those of a Dvorak keyboard.
 */
async function strike(events) {
  const trackTime = () => {
    const {context, at, offset} = window.lastStart ?? {};
    const {contextTime, performanceTime} = context?.getOutputTimestamp() ?? {};
    return offset + contextTime - at + (performance.now() - performanceTime) / 1000;
  };
  for (const [time, type, code] of events) {
    while (!(trackTime() > time + 0.15)) await new Promise((resolve) => setTimeout(resolve, 5));
    const event = new KeyboardEvent(type, {code, key: {KeyD: "e", KeyK: "t"}[code], bubbles: true});
    Object.defineProperty(event, "timeStamp", {value: performance.now() - 1000 * (trackTime() - time)});
    document.activeElement.dispatchEvent(event);
  }
}

test("a test play starts at the playhead, judges keys by their stamps, marks the misses, and replays in C", () =>
  editing(
    async (page) => {
      await page.mouse.click(...(await pointInLane(page, 1.7, 1)));
      await page.evaluate(watchAudio);
      await page.keyboard.press("f");
      await page.getByRole("dialog", {name: "Test play"}).waitFor();
      await page.keyboard.press("F4");
      await shows(page.getByLabel("Speed", {exact: true}), "×1.1");
      await page.evaluate(strike, [
        [2.13, "keydown", "KeyD"],
        [2.2, "keydown", "KeyK"],
        [2.25, "keyup", "KeyD"],
        [2.57, "keydown", "ArrowDown"],
        [2.6, "keyup", "KeyK"],
        [2.62, "keyup", "ArrowDown"],
      ]);
      await shows(page, /0:0[4-9] \//);
      await page.keyboard.press("Escape");
      await shows(page, "1 miss, marked on the timeline");
      await shows(page.getByLabel("Misses"), "tap at 2:3");
      const downloads = [];
      page.on("download", (download) => downloads.push(download.path()));
      await press(page, "Download replay");
      await until(() => downloads.length === 2);
      const files = await Promise.all(downloads);
      const {result, start} = JSON.parse(readFileSync(files[1], "utf8"));
      assert.deepEqual(JSON.parse(execFileSync(PROGRAM, ["replay", ...files])), result);
      assert.ok(Math.abs(start - 1700) < 30);
      assert.deepEqual([result.hits, result.miss, result.best_combo, result.strays], [3, 1, 4, 0]);
      assert.ok(result.early >= 1 && result.late >= 1, JSON.stringify(result));
      assert.equal(await page.getByText("Unsaved changes").count(), 0);
    },
    {recipe: CHART},
  ));

test("anyone can play a published chart, with keys, fingers or a gamepad, and pause it", async () => {
  const name = await newLevel({...CHART, lanes: 5});
  await studio.api("POST", `v1/levels/${name}/publish`, {revision: 1});
  const act = async (page) => {
    await shows(page, "Play with D F Space J K");
    await press(page, "Play");
    await shows(page, /0:0[1-9] \//);
    await page.keyboard.press("Space");
    await page.touchscreen.tap(10, 500);
    await page.evaluate(async () => {
      const buttons = Object.assign([], {7: {pressed: true}});
      navigator.getGamepads = () => [null, {axes: [0], buttons, timestamp: performance.now()}];
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      navigator.getGamepads = () => [];
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    });
    await page.keyboard.press("Escape");
    await shows(page, "Accuracy");
    const {inputs} = await downloaded(page, "Download replay");
    assert.deepEqual(inputs.map(([, lane, down]) => `${lane} ${down}`).sort(), [
      "0 0",
      "0 1",
      "2 0",
      "2 1",
      "4 0",
      "4 1",
    ]);
    await page.getByRole("button", {name: "Resume"}).waitFor();
  };
  await studio.visit(`#/play/${name}`, act, undefined, {hasTouch: true});
});

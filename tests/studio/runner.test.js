/** The example runner, on cues that its own recipe makes. */
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {readFileSync} from "node:fs";
import {join} from "node:path";
import {after, test} from "node:test";
import {JUMP_SECONDS} from "../../examples/runner/run.js";
import {PROGRAM, press, shows, startStudio} from "./support.js";

const RECIPE = "examples/runner/recipe.json";
const START_DELAY_SECONDS = 0.1;

const studio = await startStudio();
after(() => studio.stop());
const bundle = join(studio.folder, "levels");
const exportBundle = (track, ...flags) =>
  execFileSync(PROGRAM, ["export", track, "--bundle", bundle, ...flags], {stdio: "ignore"});
const jumpsOf = (level) => level.cues.filter(({name}) => name === "jump").map(({time}) => time);
const bundled = (name) => JSON.parse(readFileSync(join(bundle, name, "normal.json"), "utf8"));
exportBundle(studio.sound("drop.wav", "trim", 21.7, 14), "--recipe", RECIPE);

/** Opens the page, with the examples and the bundle served beside the studio. */
const visitRunner = (query, act) =>
  studio.visit("", async (page) => {
    await page.route(`${studio.url}examples/**`, (route) => {
      const path = new URL(route.request().url()).pathname.slice(1);
      return route.fulfill({path: path.replace("examples/runner/levels", bundle).replace(/\/$/, "/index.html")});
    });
    await page.goto(`${studio.url}examples/runner/${query}`);
    await act(page);
  });

/** Starts a run on an audio clock that stands still. Returns a function that sets that clock. */
async function playOnHeldClock(page, button = "Play") {
  await page.evaluate(() => {
    window.audioTime = 0;
    Object.defineProperty(BaseAudioContext.prototype, "currentTime", {get: () => window.audioTime});
    Object.defineProperty(AudioContext.prototype, "outputLatency", {get: () => 0});
  });
  await press(page, button);
  await shows(page, /^0 cleared, 0 hit/);
  return (time) => page.evaluate((value) => (window.audioTime = value), time + START_DELAY_SECONDS);
}

test("the recipe has ten lines, and leaves time to land between jumps", () => {
  const text = readFileSync(RECIPE, "utf8");
  const {spacing} = JSON.parse(text);
  assert.ok(text.trimEnd().split("\n").length <= 10 && spacing > JUMP_SECONDS);
  assert.ok(readFileSync("docs/events.md", "utf8").includes(text));
  const jumps = jumpsOf(bundled("drop"));
  assert.ok(jumps.length >= 10);
  for (let i = 1; i < jumps.length; i++) assert.ok(jumps[i] - jumps[i - 1] >= spacing - 0.002);
});

test("a runner who never jumps hits a hurdle as the sound plays", () =>
  visitRunner("", async (page) => {
    await press(page, "Play");
    await shows(page, /^0 cleared, [1-9]\d* hit/);
  }));

test("presses near the cues clear every hurdle, and a second run starts afresh", () =>
  visitRunner("?level=drop", async (page) => {
    const jumps = jumpsOf(bundled("drop"));
    let setClock = await playOnHeldClock(page);
    for (const [index, time] of jumps.entries()) {
      await setClock(time + (index % 2 ? -0.09 : 0.09));
      await page.keyboard.press("Space");
    }
    await setClock(99);
    await shows(page, `${jumps.length} cleared, 0 hit`);

    setClock = await playOnHeldClock(page, "Play again");
    await setClock(jumps[0] - 0.2);
    await page.keyboard.press("Space");
    await setClock(jumps[2]);
    await page.locator("canvas").click();
    await setClock(99);
    await shows(page, `1 cleared, ${jumps.length - 1} hit`);
  }));

test("a loop brings its hurdles again in each lap", async () => {
  exportBundle(studio.sound("loop.wav", "trim", 21.818, 7.273), "--loop", "--recipe", RECIPE);
  const [first] = jumpsOf(bundled("loop"));
  await visitRunner("?level=loop", async (page) => {
    const setClock = await playOnHeldClock(page);
    await setClock(first + 7.273);
    await page.keyboard.press("Space");
    await setClock(first + 7.273 + JUMP_SECONDS);
    await shows(page, `1 cleared, ${jumpsOf(bundled("loop")).length} hit`);
  });
});

test("a level from another recipe is refused", async () => {
  exportBundle(studio.sound("ship.wav", "trim", 21.7, 4));
  await visitRunner("?level=ship", (page) => shows(page, 'has no "jump" cues'));
});

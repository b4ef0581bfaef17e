/** Test flights in the editor, and a published level's own page. */
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {readFileSync} from "node:fs";
import {after, test} from "node:test";
import {PROGRAM, downloaded, pointOf, press, shows, startSampleStudio, until} from "./support.js";

const {studio, editing: editingAs, newLevel} = await startSampleStudio({token: "secret"});
after(() => studio.stop());

/** A block at each edge, so that a ship is hit only if it steers there. */
const EDGES = {extends: "hyperspace@2", density: 0, spawns: [0, 1].map((x) => ({at: 12, spawn: "block", x}))};
const editing = (act, device) =>
  editingAs(act, {token: "secret", recipe: EDGES, expected: /willReadFrequently/, ...device});

/** Flies from 10 s until it is hit, and gives the replay with the files that it is in. */
async function flyIntoAnEdge(page, steer) {
  await page.mouse.click(...(await pointOf(page, {time: 10, x: -0.3})));
  await page.keyboard.press("f");
  await page.getByRole("dialog", {name: "Test flight"}).waitFor();
  await steer();
  await shows(page, "hits 1");
  await page.keyboard.press("Escape");
  const downloads = [];
  page.on("download", (download) => downloads.push(download.path()));
  await press(page, "Download replay");
  await until(() => downloads.length === 2);
  const files = await Promise.all(downloads);
  return {files, replay: JSON.parse(readFileSync(files[1], "utf8"))};
}

const steeredTo = ({inputs}) => Math.sign(inputs.find(([, steer]) => steer)[1]);

test("a flight starts at the playhead, its hits are marked, and its replay plays the same in C", () =>
  editing(async (page) => {
    const crossAt = await pointOf(page, {time: 12, x: -0.3});
    const marks = () =>
      page.locator(".stage canvas").evaluate((canvas, left) => {
        const {data} = canvas.getContext("2d").getImageData(left - 8, 2, 16, 1);
        return data.filter((red, index) => index % 4 === 0 && red > 200).length;
      }, crossAt[0]);
    assert.equal(await marks(), 0);
    const {files, replay} = await flyIntoAnEdge(page, async () => {
      await page.keyboard.down("ArrowLeft");
      await page.keyboard.down("Space");
    });
    assert.ok(Math.abs(replay.first_step / 240 - 10) < 0.05);
    assert.deepEqual([steeredTo(replay), replay.result.hits, replay.inputs.some(([, , fire]) => fire)], [-1, 1, true]);
    assert.equal(JSON.parse(execFileSync(PROGRAM, ["replay", ...files])).hash, replay.result.hash);
    await shows(page.getByLabel("Hits"), "block at 7:");
    assert.ok((await marks()) > 0);
    await shows(page.getByLabel("Playhead", {exact: true}), /0:(09\.9|10\.0)/);
    assert.equal(await page.getByText("Unsaved changes").count(), 0);
  }));

test("a mouse steers", () =>
  editing(async (page) => {
    assert.equal(steeredTo((await flyIntoAnEdge(page, () => page.mouse.move(1270, 500))).replay), 1);
  }));

test("a finger steers", () =>
  editing(
    async (page) => {
      assert.equal(steeredTo((await flyIntoAnEdge(page, () => page.touchscreen.tap(10, 500))).replay), -1);
    },
    {hasTouch: true},
  ));

test("a gamepad steers", () =>
  editing(async (page) => {
    const plugIn = () =>
      page.evaluate(() => {
        navigator.getGamepads = () => [null, {axes: [1, 0], buttons: []}];
      });
    assert.equal(steeredTo((await flyIntoAnEdge(page, plugIn)).replay), 1);
  }));

test("a game stands still while the audio's clock does", () =>
  editing(async (page) => {
    await page.evaluate(() => {
      const {resume} = AudioContext.prototype;
      AudioContext.prototype.resume = function () {
        return resume.call((window.audio = this));
      };
    });
    await press(page, "Fly");
    await shows(page, "0:01 /");
    await page.evaluate(() => window.audio.suspend());
    await page.waitForTimeout(2000);
    assert.match(await page.locator(".scores").textContent(), /0:0[12] \//);
  }));

async function playPublished(page) {
  await press(page, "Play");
  await shows(page, "0:01 /");
  await page.keyboard.press("Escape");
  return downloaded(page, "Download replay");
}

test("a browser whose sound never starts says so", () =>
  editing(async (page) => {
    await page.evaluate(() => (AudioContext.prototype.resume = () => new Promise(() => {})));
    await press(page, "Fly");
    await shows(page, "has not started its sound");
  }));

test("anyone can play a published level from its link, and no draft", async () => {
  await studio.visit("#/play/slipstream", async (page) => {
    await press(page, "hard");
    await until(() => page.url().endsWith("?difficulty=hard"));
    const paused = await playPublished(page);
    await press(page, "Resume");
    await shows(page, "0:03 /");
    await page.keyboard.press("Escape");
    const resumed = await downloaded(page, "Download replay");
    assert.ok(resumed.first_step === 0 && resumed.last_step > paused.last_step);
  });
  await studio.visit(
    `#/play/${await newLevel()}`,
    (page) => shows(page, "No level is published under this name"),
    /status of 404/,
  );
});

for (const [browser, disable] of [
  ["says that it cannot decode Ogg", () => (HTMLMediaElement.prototype.canPlayType = () => "")],
  ["only fails to", () => {}],
])
  test(`a browser that ${browser} gets the same sound as WAV`, () =>
    studio.visit("#/play/slipstream", async (page) => {
      await page.addInitScript(disable);
      await page.addInitScript(() => {
        const {decodeAudioData} = BaseAudioContext.prototype;
        window.decodeAnything = decodeAudioData;
        BaseAudioContext.prototype.decodeAudioData = function (bytes) {
          const isOgg = new TextDecoder().decode(bytes.slice(0, 4)) === "OggS";
          return isOgg ? Promise.reject(new DOMException("", "EncodingError")) : decodeAudioData.call(this, bytes);
        };
      });
      await page.reload();
      assert.ok((await playPublished(page)).last_step > 100);
      const worst = await page.evaluate(async () => {
        const {Tape, RATE} = await import("/studio/media/tape.js");
        const address = "/v1/levels/slipstream/revisions/1/audio";
        const bytes = await (await fetch(address)).arrayBuffer();
        const whole = (await window.decodeAnything.call(new OfflineAudioContext(2, 1, RATE), bytes)).getChannelData(0);
        const {buffer, start} = await new Tape(address).chunkAt(25);
        return buffer
          .getChannelData(0)
          .reduce(
            (most, sample, index) =>
              Math.max(most, Math.abs(sample - Math.min(Math.max(whole[start * RATE + index], -1), 1))),
            0,
          );
      });
      assert.ok(worst < 1e-3, String(worst));
    }));

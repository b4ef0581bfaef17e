/** The musician's page. */
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {after, test} from "node:test";
import {carry} from "../../studio/mix/transport.js";
import {goHome, press, previewAfter, shows, startStudio, until} from "./support.js";

const studio = await startStudio();
after(() => studio.stop());

async function upload(name, ...effects) {
  const {id} = await studio.api(
    "POST",
    `v1/tracks?name=${name}.wav`,
    readFileSync(studio.sound("sound.wav", ...effects)),
  );
  await until(async () => (await studio.api("GET", `v1/tracks/${id}`)).status === "ready");
  await studio.api("PATCH", `v1/tracks/${id}`, {title: name});
  return id;
}

const DELAY = 3;
const plain = await upload("plain", "trim", 7.3, 25, "gain", -12);
const boxy = await upload("boxy", "trim", 7.3, 25, "gain", -12, "equalizer", 350, "1o", 16);
const louder = await upload("louder", "trim", 7.3, 25, "gain", -6, "pad", DELAY);
const clipped = await upload("clipped", "trim", 7.3, 25, "gain", 2);

const side = (page, name) => page.getByRole("region", {name});
const picture = (page, name) => side(page, name).getByRole("img");
const crowding = (scope) =>
  scope
    .locator(".figures tr", {has: scope.page().locator(".badge")})
    .evaluateAll((rows) => rows.map((row) => row.ariaLabel));
const crowds = (scope, names) => until(async () => String(await crowding(scope)) === String(names));

/** Runs in the page. It notes each piece of sound that is scheduled, with its time in the track and its gain. */
function noteSounds() {
  window.sounds = [];
  const {connect, start} = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.connect = function (output) {
    this.output = output;
    return connect.call(this, output);
  };
  AudioBufferSourceNode.prototype.start = function (...times) {
    window.sounds.push({from: times[1], gain: this.output.gain.value});
    return start.apply(this, times);
  };
}

/** The time that the picture names under the playhead, or under a point. */
async function timeAt(page, name, x) {
  const box = await picture(page, name).boundingBox();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  await page.mouse.move(x ?? (await side(page, name).locator(".playhead").boundingBox()).x + 0.5, box.y + 42);
  const [, minutes, seconds] = /(\d+):([\d.]+)$/.exec(await side(page, name).locator(".readout").textContent());
  return 60 * minutes + Number(seconds);
}

test("the balance is the server's, against the slope or a reference, and outlasts a reload", () =>
  studio.visit(`#/mix/${boxy}`, async (page) => {
    await crowds(side(page, "boxy"), ["low mids"]);
    await shows(page.getByLabel("Findings"), "The low mids band crowds the whole mix");
    await press(page, "This section");
    await shows(page, "Section A, over the slope");
    assert.doesNotMatch(await page.getByRole("row", {name: "low mids"}).textContent(), /%/);
    await page.getByLabel("Against").selectOption(plain);
    await shows(page, "over the reference.");
    await page.reload();
    await shows(page, "Whole mix, over the reference");
    const {balance} = await studio.api("GET", `v1/tracks/${boxy}/mix?reference=${plain}`);
    await shows(page.getByRole("row", {name: "low mids"}), `+${balance[2].excess.toFixed(1)} dB`);
  }));

test("a reference that is refused leaves no figures of the one before", async () => {
  const silence = await upload("silence", "trim", 0, 2, "vol", 0);
  await studio.visit(
    `#/mix/${boxy}?reference=${plain}`,
    async (page) => {
      await shows(page, "over the reference.");
      await page.getByLabel("Against").selectOption(silence);
      await shows(page.getByRole("alert"), "is silent");
      assert.equal(await page.getByText("over the reference").count(), 0);
      await page.getByLabel("Against").selectOption("");
      await shows(page, "over the slope.");
    },
    /422/,
  );
});

test("the meters are shown, and a finding plays when it is clicked", () =>
  studio.visit(`#/mix/${clipped}`, async (page) => {
    const {loudness, key, findings} = await studio.api("GET", `v1/tracks/${clipped}/meters`);
    await shows(page.getByLabel("Loudness"), `−${(-loudness.integrated).toFixed(1)} LUFS`);
    await shows(page.getByLabel(/^Key/), key.mode);
    await shows(page, `${loudness.streaming[0].turn_down.toFixed(1)} dB on Spotify`);
    await page.getByRole("button", {name: findings[0].message}).click();
    await press(page, "Pause");
    const lead = findings[0].time - (await timeAt(page, "clipped"));
    assert.ok(findings[0].time > 10 && lead < 1.1 && lead > -5, `${lead}`);
  }));

test("meters that fail say so, and can be asked for again", () =>
  studio.visit(
    "",
    async (page) => {
      await page.route("**/meters", (route) => route.abort(), {times: 1});
      await page.getByRole("article", {name: "plain"}).getByRole("link", {name: "See the mix"}).click();
      await shows(page.getByRole("alert"), "cannot be reached");
      await press(page, "Try again");
      await shows(page, "No fault was found");
    },
    /ERR_FAILED/,
  ));

test("two mixes share one playhead, playing or paused, and are equally loud", () =>
  studio.visit(`#/mix/${plain}`, async (page) => {
    await page.evaluate(noteSounds);
    await page.getByLabel("Compare with").selectOption(louder);
    await shows(page, "at equal loudness");
    const differences = await page.getByRole("table", {name: "Difference"}).locator(".value").allTextContents();
    assert.ok(differences.length === 7 && differences.every((text) => /^.?0\.[012] dB$/.test(text)), `${differences}`);
    const assertTogether = async () => {
      const apart = (await timeAt(page, "louder")) - (await timeAt(page, "plain"));
      assert.ok(Math.abs(apart - DELAY) < 0.15, `${apart}`);
    };
    const lastGain = async () => {
      await page.evaluate(() => (window.sounds = []));
      await page.waitForFunction(() => window.sounds.length);
      return page.evaluate(() => window.sounds.at(-1).gain);
    };

    await picture(page, "plain").click({position: {x: 60, y: 100}});
    await assertTogether();
    await page.keyboard.press("Space");
    const quiet = await lastGain();
    await page.keyboard.press("x");
    await side(page, "louder").getByRole("button", {name: "Pause"}).waitFor();
    assert.equal(await page.getByRole("button", {name: "Pause"}).count(), 1);
    assert.ok(Math.abs(20 * Math.log10((await lastGain()) / quiet) + 6) < 0.15);
    await page.keyboard.press("Space");
    await assertTogether();

    await picture(page, "louder").click({position: {x: 120, y: 100}});
    const clicked = await timeAt(page, "louder");
    await page.mouse.wheel(0, -400);
    await page.keyboard.press("x");
    await shows(side(page, "plain"), "Heard");
    await assertTogether();
    assert.ok(Math.abs((await timeAt(page, "louder")) - clicked) < 0.15);
    const across = async (name) =>
      (await side(page, name).locator(".playhead").boundingBox()).x - (await picture(page, name).boundingBox()).x;
    assert.ok(Math.abs((await across("plain")) - (await across("louder"))) < 2, "the pictures show the same music");
  }));

test("a time is carried over a cut, and beyond the music that is shared", () => {
  const passages = [
    {from: [2, 10], to: [0, 8]},
    {from: [20, 30], to: [8, 13]},
  ];
  const carried = [0, 5, 15, 24, 32].map((time) => carry(passages, time).time);
  assert.deepEqual(carried, [-2, 3, 8, 10, 14]);
});

test("the readout names the peak under the pointer, and no label covers the start", () =>
  studio.visit(`#/mix/${plain}`, async (page) => {
    await page.getByLabel("The melody, in green").uncheck();
    const {peaks, track} = await studio.api("GET", `v1/tracks/${plain}/analysis`);
    const peak = peaks.reduce((longest, each) => (each.duration > longest.duration ? each : longest));
    const box = await picture(page, "plain").boundingBox();
    const labels = await page.locator(".labels").boundingBox();
    assert.ok(labels.x + labels.width <= box.x + 0.5 && (await timeAt(page, "plain", box.x + 1)) < 0.1);
    const named = [];
    for (let y = 40; y < box.height - 46; y += 2) {
      await page.mouse.move(box.x + (box.width * (peak.time + peak.duration / 2)) / track.duration, box.y + y);
      named.push(await page.locator(".readout").textContent());
    }
    const own = named.filter((text) => text.startsWith("Peak") && text.includes(` ${Math.round(peak.frequency)} Hz`));
    assert.ok(own.length >= 2 && new Set(own).size === 1, `${own}`);
    assert.match(named[0], /^[\d.]+ kHz · /);
  }));

test("the EQ outlasts a reload, and reaches no other song, nor a level after Flat", () =>
  studio.visit(`#/mix/${boxy}`, async (page) => {
    const slider = page.getByRole("slider", {name: "350 Hz"});
    await crowds(side(page, "boxy"), ["low mids"]);
    await slider.fill("-24");
    await until(async () => !(await crowding(side(page, "boxy"))).includes("low mids"));
    await slider.press("Space");
    await press(page, "Pause");
    await page.reload();
    await shows(page, "with the EQ");
    assert.equal(await slider.inputValue(), "-24");
    assert.match((await previewAfter(page, () => press(page, "Make a level with it"))).sent.recipe.eq, /350:-24/);

    await page.goBack();
    await press(page, "Flat");
    await crowds(side(page, "boxy"), ["low mids"]);
    await press(page, "Make a level");
    await shows(page, "The EQ is now flat");
    assert.equal(await page.getByLabel("Analysis EQ").inputValue(), "");

    await page.goBack();
    await slider.fill("-24");
    await goHome(page);
    await page.getByRole("article", {name: "plain"}).getByRole("link", {name: "See the mix"}).click();
    await side(page, "plain").waitFor();
    assert.equal(await slider.inputValue(), "0");
  }));

test("the melody downloads as MIDI", () =>
  studio.visit(`#/mix/${plain}`, async (page) => {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Melody")]);
    assert.equal(download.suggestedFilename(), "plain.melody.mid");
    assert.match(readFileSync(await download.path(), "latin1"), /^MThd[^]*Melody/);
  }));

test("at 1024 by 768, nothing of two mixes spills out of its place", () =>
  studio.visit(
    `#/mix/${boxy}/${clipped}`,
    async (page) => {
      await shows(page, "at equal loudness");
      await until(async () => (await page.getByLabel("True peak").count()) === 2);
      const spilling = await page
        .locator(".side, .tiles, .tile, .finding, .figures, aside")
        .evaluateAll((all) =>
          all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className),
        );
      assert.deepEqual(spilling, []);
    },
    undefined,
    {viewport: {width: 1024, height: 768}},
  ));

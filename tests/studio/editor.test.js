/** Each of the editor's tools, on the sample. */
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {after, test} from "node:test";
import {
  BEAT,
  PROGRAM,
  SAMPLE,
  answer,
  choose,
  downloaded,
  dragFrom,
  fill,
  openTab,
  placed,
  pointOf,
  press,
  previewAfter,
  recipeChoice,
  shows,
  startSampleStudio,
  until,
  within,
} from "./support.js";

const {studio, track, editing} = await startSampleStudio();
after(() => studio.stop());

const ids = ({level}) => level.spawns.map(({id}) => id).sort();

test("a spawn says why it is there, and can be deleted, added, cloned and undone", () =>
  editing(async (page, first) => {
    const atMomentOf = ({time}, prototype) =>
      first.level.spawns.filter((spawn) => spawn.time === time && spawn.prototype === prototype);
    const rock = first.level.spawns.find(
      (spawn) => spawn.prototype === "pylon" && atMomentOf(spawn, "pylon").length > 1,
    );
    await page.mouse.click(...(await pointOf(page, rock)));
    await shows(page, `in the formation “${rock.cause.formation}”`);
    const less = await previewAfter(page, () => page.keyboard.press("Delete"));
    assert.deepEqual(
      ids(less),
      ids(first).filter((id) => id !== rock.id),
    );

    await page.getByLabel("Kind to add").selectOption("gem");
    const added = await previewAfter(page, async () => page.mouse.dblclick(...(await pointOf(page, rock))));
    const [rival] = atMomentOf(rock, "shard"); // no route meets both pickups
    const staying = ids(less).filter((id) => id !== rival.id);
    const [{id: gem}] = placed(added);
    assert.deepEqual(ids(added), [...staying, gem].sort(), "the other hazard at its moment stays");
    const cloned = await previewAfter(page, () => page.keyboard.press("d"));
    const [one, two] = placed(cloned);
    assert.deepEqual([two.prototype, Math.round((two.time - one.time) / BEAT)], ["gem", 1]);
    const nudged = await previewAfter(page, () => page.keyboard.press("ArrowRight"));
    assert.ok(Math.abs(nudged.level.spawns.find(({id}) => id === two.id).time - two.time - BEAT / 4) < 0.002);

    const reseeded = await previewAfter(page, () => fill(page.getByLabel("Seed", {exact: true}), 9));
    assert.equal(reseeded.level.seed, 9);
    assert.ok(ids(reseeded).includes(one.id) && ids(reseeded).includes(two.id));
    for (const earlier of [nudged, cloned, added, less, first])
      assert.deepEqual((await previewAfter(page, () => press(page, "Undo"))).level, earlier.level);
    assert.deepEqual((await previewAfter(page, () => page.keyboard.press("Control+y"))).level, less.level);
  }));

test("the smallest spawn wins a click, and a box selects several", () =>
  editing(
    async (page) => {
      await page.mouse.click(...(await pointOf(page, {time: 10, x: 0.29})));
      await shows(page, "shard at");
      await dragFrom(page, await pointOf(page, {time: 9, x: 0}), await pointOf(page, {time: 11, x: 1}));
      await shows(page, "2 spawns");
    },
    {
      recipe: {
        extends: "hyperspace",
        density: 0,
        spawns: [
          {at: 10, spawn: "block", x: 0.29},
          {at: 10, spawn: "shard", x: 0.3, id: "small"},
        ],
        prototypes: {shard: {role: "decor"}},
      },
    },
  ));

test("a locked section outlives a new seed, and its spawns can still be deleted", () =>
  editing(async (page, first) => {
    await page.keyboard.press("]");
    await shows(page, "Section B");
    await previewAfter(page, () => press(page, "Lock"));
    const reseeded = await previewAfter(page, () => press(page, "Reroll all"));
    assert.deepEqual(within(reseeded.level, 7.28, 21.8), within(first.level, 7.28, 21.8));
    await openTab(page, "Grid");
    assert.deepEqual(
      within((await previewAfter(page, () => press(page, "Half"))).level, 7.28, 21.8),
      within(first.level, 7.28, 21.8),
    );
    await previewAfter(page, () => press(page, "Undo"));
    assert.notDeepEqual(within(reseeded.level, 22, 98), within(first.level, 22, 98));
    await page.keyboard.press(".");
    const less = await previewAfter(page, () => page.keyboard.press("Delete"));
    assert.equal(within(less.level, 7.27, 21.8).length, within(reseeded.level, 7.27, 21.8).length - 1);
    assert.equal((await previewAfter(page, () => press(page, "Unlock"))).sent.recipe.regions, undefined);
  }));

test("the forms change the recipe, density, difficulty, rules and paths", () =>
  editing(async (page, first) => {
    const thin = await previewAfter(page, () => page.getByRole("slider", {name: "Density"}).fill("0.5"));
    assert.ok(thin.report.rate < 0.7 * first.report.rate);
    assert.equal((await previewAfter(page, () => press(page, "expert"))).level.difficulty, "expert");
    const assault = await previewAfter(page, () => recipeChoice(page).selectOption("assault@2"));
    assert.ok(assault.level.spawns.every(({cause}) => cause.rule === "waves"));
    await openTab(page, "Rules");
    await previewAfter(page, () => page.getByLabel("Enable waves").uncheck());
    await press(page, "Add rule");
    await page.getByLabel("Name", {exact: true}).fill("mine");
    await previewAfter(page, () => answer(page, "Add"));
    await previewAfter(page, () => page.getByLabel("snare", {exact: true}).check());
    await previewAfter(page, () => page.getByLabel("kick", {exact: true}).uncheck());
    const own = await previewAfter(page, () =>
      page.getByRole("tabpanel").getByRole("combobox", {name: "Path"}).selectOption("swoop"),
    );
    assert.deepEqual(
      new Set(own.level.spawns.map(({cause, path}) => `${cause.rule} ${cause.source} ${path}`)),
      new Set(["mine snare swoop"]),
    );

    await openTab(page, "Paths");
    await press(page, "swoop");
    const {x, y} = await page.getByLabel("Handle 2").boundingBox();
    const bent = await previewAfter(page, () => dragFrom(page, [x + 4, y + 4], [x + 4, y - 60]));
    const [was, is] = [own, bent].map(({level}) => level.paths.swoop.legs[0].points);
    assert.ok(is[1][0] < was[1][0] - 0.2);
    assert.deepEqual(is.slice(2), was.slice(2));
  }));

test("errors in the recipe and the script are shown on their lines, and a reload loses nothing", () =>
  editing(
    async (page) => {
      await openTab(page, "Text");
      const [recipe, script] = ["Recipe", "Script"].map((name) => page.getByRole("textbox", {name}));
      await previewAfter(page, () => script.fill("wait(3)\nspawn('gme', 0.5)"));
      await shows(page.locator(".code").last(), /Line 2.*no prototype "gme"/);
      const scripted = await previewAfter(page, () => script.fill("wait(3)\nspawn('gem', 0.5)"));
      assert.ok(scripted.level.spawns.some(({cause, time}) => cause.source === "script" && time === 3));
      await recipe.fill('{"extends": "hyperspace",\n"rules": [\n{"name": "k", "spawn": "gem",\n"on": "kik"}]}');
      await shows(page.locator(".code").first(), /Line 4.*did you mean "kick"/);
      const broken = '{"extends": "hyperspace",\n\n"density" 2}';
      await recipe.fill(broken);
      await shows(page, /Line 3.*Expected ':'/);
      await press(page, "Reroll");
      await shows(page, "Mend it or revert it");
      await page.reload();
      await openTab(page, "Text");
      assert.deepEqual([await recipe.inputValue(), await script.inputValue()], [broken, "wait(3)\nspawn('gem', 0.5)"]);
      await previewAfter(page, () => recipe.fill('{"extends": "hyperspace", "density": 2}'));
      await page.keyboard.press("Control+s");
      await shows(page, "Saved as revision 2");
      await page.reload();
      await openTab(page, "Text");
      assert.match(await script.inputValue(), /gem/);
      assert.equal(await page.getByText("Unsaved changes").count(), 0);
    },
    {expected: /status of 422/},
  ));

test("the grid can be shifted, given a downbeat, typed and tapped, and MIDI attached", () =>
  editing(async (page) => {
    const downbeat = ({level}) => level.beats.find(({bar}) => bar === 1).time / BEAT;
    await openTab(page, "Grid");
    assert.ok(Math.abs(downbeat(await previewAfter(page, () => press(page, "Shift half a beat"))) - 0.5) < 0.01);
    await page.mouse.click(...(await pointOf(page, {time: 22.6 * BEAT, x: -0.3})));
    assert.ok(Math.abs(downbeat(await previewAfter(page, () => press(page, "Downbeat here"))) - 2.5) < 0.01);
    assert.equal((await previewAfter(page, () => fill(page.getByLabel("BPM", {exact: true}), 88))).level.tempo.bpm, 88);
    const tapped = await previewAfter(page, () =>
      page.getByRole("button", {name: "Tap"}).evaluate((button) => {
        const real = performance.now;
        for (const time of [0, 590, 1210, 1800]) {
          performance.now = () => 1e7 + time;
          button.click();
        }
        performance.now = real;
      }),
    );
    assert.equal(tapped.level.tempo.bpm, 100);
    assert.equal((await previewAfter(page, () => press(page, "Back to what was heard"))).level.tempo.bpm, 132);
    const withMidi = await previewAfter(page, () =>
      choose(page, () => press(page, "Attach MIDI"), "samples/slipstream.mid"),
    );
    assert.match(withMidi.recipe.midi, /^[0-9a-f]{64}$/);
  }));

test("a passage's grid can be corrected twice, undone and removed", () =>
  editing(async (page) => {
    const tempos = ({outline}) => outline.tempo.stretches.map(({bpm}) => bpm);
    await openTab(page, "Grid");
    await page.mouse.click(...(await pointOf(page, {time: 32.1 * BEAT, x: -0.3})));
    await previewAfter(page, () => press(page, "Correct the grid from here on"));
    await press(page, "Correct the grid from here on");
    assert.equal(await page.getByLabel("BPM there").count(), 1);
    assert.deepEqual(tempos(await previewAfter(page, () => fill(page.getByLabel("BPM there"), 100))), [132, 100]);
    assert.deepEqual(tempos(await previewAfter(page, () => press(page, "Remove"))), [132]);
    await previewAfter(page, () => press(page, "Undo"));
    await page.getByLabel("BPM there").waitFor();
  }));

test("a new mix takes the edits with it", () =>
  editing(
    async (page) => {
      await openTab(page, "Grid");
      await press(page, "Swap in a new mix");
      const later = studio.sound("later.wav", "trim", 4 * BEAT * 4);
      await choose(page, () => answer(page, "Upload a file"), later);
      await shows(page, /Bars 5 to \d+ are now 1 to/);
      const {level} = await previewAfter(page, () => answer(page, "Use it"));
      await shows(page, "Unsaved changes");
      assert.ok(Math.abs(level.spawns.find(({id}) => id === "edit-1").time - (30 - 16 * BEAT)) < 0.02);
    },
    {
      recipe: {
        extends: "hyperspace",
        difficulties: {normal: {spawns: [{id: "edit-1", at: 30, spawn: "gem", extra: true}]}},
      },
    },
  ));

test("a wall with no way through stays there to be mended, even after a reload", () =>
  editing(
    async (page) => {
      await page.getByLabel("Kind to add").selectOption("wall");
      await page.mouse.dblclick(...(await pointOf(page, {time: 1, x: 0.5})));
      await shows(page, /"edit-1-\w+"/);
      await page.reload();
      await press(page, "Show it");
      const mended = await previewAfter(page, () => page.keyboard.press("Delete"));
      assert.ok(mended.report.fair);
    },
    {recipe: {extends: "hyperspace", prototypes: {wall: {role: "hazard", radius: 0.6}}}, expected: /status of 422/},
  ));

test("a boss takes its shots with it", () =>
  editing(async (page, first) => {
    const boss = first.level.spawns.find(({prototype}) => prototype === "carrier");
    const shotsOf = ({level}, id) =>
      level.spawns
        .filter(({parent}) => parent === id)
        .map(({time}) => time)
        .sort((a, b) => a - b);
    await press(page, "Fit");
    const clearOfItsEscort = {time: boss.time, x: boss.x - 0.025};
    await page.mouse.click(...(await pointOf(page, clearOfItsEscort, first.level.track.duration)));
    await shows(page, "carrier at");
    const moved = await previewAfter(page, () => page.keyboard.press("ArrowRight"));
    const [before, after] = [shotsOf(first, boss.id), shotsOf(moved, "edit-1")];
    assert.ok(before.length > 5 && before.every((time, index) => Math.abs(after[index] - time - BEAT / 4) < 0.003));
    const {level, report} = await previewAfter(page, () => page.keyboard.press("Delete"));
    const others = first.level.spawns.filter(({id, parent}) => id !== boss.id && parent !== boss.id);
    assert.deepEqual(ids({level}), others.map(({id}) => id).sort());
    assert.deepEqual(report.warnings, []);
  }));

test("a recipe of the wrong shape breaks no panel", () =>
  editing(
    async (page) => {
      const odd = [null, 7, "x", [null], [[1]], {toString: 1}];
      for (const value of odd) {
        const keys = ["rules", "regions", "paths", "tempo", "eq", "density", "difficulties", "seed", "midi"];
        await openTab(page, "Text");
        const text = JSON.stringify({extends: "hyperspace", ...Object.fromEntries(keys.map((key) => [key, value]))});
        await previewAfter(page, () => page.getByRole("textbox", {name: "Recipe"}).fill(text));
        for (const tab of ["Level", "Rules", "Regions", "Paths", "Grid", "Report"]) await openTab(page, tab);
      }
      assert.ok((await previewAfter(page, () => press(page, "Discard"))).report.fair);
    },
    {expected: /status of 422|cannot be parsed/},
  ));

test("a warning leads to its moment", () =>
  editing(
    async (page, {report}) => {
      await openTab(page, "Report");
      const {position} = report.warnings.find(({message}) => message.includes("past the end"));
      await press(page.locator(".findings"), position);
      await shows(page.getByLabel("Playhead", {exact: true}), "0:50.00");
    },
    {recipe: {extends: "hyperspace", regions: [{name: "r", from: 40, to: 42, spawns: [{at: 10, spawn: "gem"}]}]}},
  ));

test("the report gives expected hits in all, by passage and by formation", () =>
  editing(async (page) => {
    const {report} = await previewAfter(page, () => press(page, "expert"));
    assert.ok(report.density.some((window) => window.expected_hits > 0));
    await openTab(page, "Report");
    await shows(page.getByRole("heading", {name: "Expected hits"}), report.expected_hits.toFixed(2));
    const columns = page.getByRole("img", {name: "Hits over time"}).locator("div");
    const titles = await columns.evaluateAll((all) => all.map(({title}) => title));
    assert.deepEqual(
      titles.map((title) => Number(title.split(" ")[1])),
      report.density.map((window) => window.expected_hits),
    );
    const riskiestFirst = report.formations.toSorted((a, b) => b.expected_hits - a.expected_hits);
    assert.ok(riskiestFirst[0].expected_hits > 0);
    assert.deepEqual(
      await page.getByRole("table", {name: "Expected hits by formation"}).locator("td").allTextContents(),
      riskiestFirst.flatMap(({name, moments, expected_hits: hits}) => [name, String(moments), hits.toFixed(2)]),
    );
  }));

test("an imported recipe downloads as one that makes the same level on the command line", () =>
  editing(async (page) => {
    const {level} = await previewAfter(page, () =>
      choose(page, () => press(page, "Import recipe"), "docs/examples/shaped.json"),
    );
    assert.deepEqual(await downloaded(page, "Download level"), level);
    const path = join(studio.folder, "recipe.json");
    writeFileSync(path, JSON.stringify(await downloaded(page, "Download recipe")));
    assert.deepEqual(JSON.parse(execFileSync(PROGRAM, ["generate", SAMPLE, "--recipe", path])).spawns, level.spawns);
    await choose(page, () => press(page, "Import recipe"), "docs/examples/midi.json");
    await shows(page, "needs ../../samples/slipstream.mid");
  }));

test("it plays, loops and clicks on the beats", () =>
  editing(async (page) => {
    await page.evaluate(() => {
      window.started = [];
      for (const kind of [OscillatorNode, AudioBufferSourceNode]) {
        const {start} = kind.prototype;
        kind.prototype.start = function (...times) {
          window.started.push(times);
          start.apply(this, times);
        };
      }
    });
    await page.getByLabel("Click").selectOption("beats");
    await page.keyboard.down("Shift");
    await dragFrom(
      page,
      await pointOf(page, {time: 8 * BEAT, x: -0.3}),
      await pointOf(page, {time: 10 * BEAT, x: -0.3}),
    );
    await page.keyboard.up("Shift");
    await press(page, "Play");
    const seen = new Set();
    await until(
      async () =>
        seen.add(await page.locator(".clock b").textContent()) &&
        seen.has("3:2") &&
        (await page.evaluate(() => window.started.length > 16)),
    );
    await press(page, "Pause");
    seen.delete("3:3"); // the loop's very end
    assert.deepEqual([...seen].sort(), ["3:1", "3:2"]);
    const started = await page.evaluate(() => window.started);
    const pieces = started.filter((times) => times.length === 3);
    const clicks = started.filter((times) => times.length === 1);
    assert.ok(clicks.length > 5);
    for (const [time] of clicks) {
      const [at, offset] = pieces.findLast(([start]) => start <= time + 1e-4);
      const beats = (offset + time - at) / BEAT;
      assert.ok(
        [8, 9].some((beat) => Math.abs(beats - beat) < 0.005),
        `a click at beat ${beats}`,
      );
    }
  }));

test("chunks of the audio are the whole track's, to the sample", () =>
  studio.visit("", async (page) => {
    const worst = await page.evaluate(async (id) => {
      const {Tape, RATE} = await import("/studio/media/tape.js");
      const bytes = await (await fetch(`/v1/tracks/${id}/audio`)).arrayBuffer();
      const whole = (await new OfflineAudioContext(2, 1, RATE).decodeAudioData(bytes.slice(0))).getChannelData(0);
      const [tape, errors] = [new Tape(`/v1/tracks/${id}/audio`), []];
      for (let time = 0; time < 97; time += 10) {
        const {buffer, start, end} = await tape.chunkAt(time);
        const [samples, first] = [buffer.getChannelData(0), Math.round(start * RATE)];
        let error = 0;
        for (let index = time * RATE; index < Math.min(end, 97.9) * RATE; index++)
          error = Math.max(error, Math.abs(samples[index - first] - whole[index]));
        errors.push(error);
      }
      return errors;
    }, track);
    assert.ok(worst.length === 10 && worst.every((error) => error < 1e-5), String(worst));
  }));

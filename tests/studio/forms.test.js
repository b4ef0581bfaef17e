/** The forms tell the truth, and say first what they will drop. */
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {after, test} from "node:test";
import {
  BEAT,
  answer,
  choose,
  dragFrom,
  fill,
  giveName,
  goToSectionB,
  hides,
  openTab,
  placed,
  pointOf,
  press,
  previewAfter,
  shows,
  startSampleStudio,
  until,
  within,
} from "./support.js";

const {studio, editing, opening} = await startSampleStudio();
after(() => studio.stop());

const box = (page, name) => page.getByRole("tabpanel").getByLabel(name, {exact: true});
const causes = ({level}, rule) => level.spawns.filter(({cause}) => cause.rule === rule).map(({cause}) => cause);
const withRule = (rule) => ({
  extends: "hyperspace@2",
  rules: [
    {name: "phrases", enabled: false},
    {name: "mine", spawn: "gem", ...rule},
  ],
});

test("a rule's last source can be unticked, so that a melody rule lands on the melody alone", () =>
  editing(
    async (page) => {
      await openTab(page, "Rules");
      assert.deepEqual(causes(await previewAfter(page, () => box(page, "kick").uncheck()), "mine"), []);
      await shows(page, "It listens to nothing");
      const tune = await previewAfter(page, () => box(page, "melody").check());
      assert.deepEqual(new Set(causes(tune, "mine").map(({source}) => source)), new Set(["melody"]));
    },
    {recipe: withRule({on: "kick"})},
  ));

test("peaks have a range of hertz, which unticking and ticking keeps", () =>
  editing(
    async (page) => {
      await openTab(page, "Rules");
      await previewAfter(page, () => fill(box(page, "peak from"), 400));
      const ranged = await previewAfter(page, () => fill(box(page, "peak up to"), 900));
      const heard = causes(ranged, "mine");
      assert.ok(heard.length > 10 && heard.every(({frequency}) => frequency >= 400 && frequency <= 900));
      await previewAfter(page, () => box(page, "peak").uncheck());
      assert.deepEqual((await previewAfter(page, () => box(page, "peak").check())).sent.recipe, ranged.sent.recipe);
    },
    {recipe: withRule({on: "peak"})},
  ));

test("an inherited source that is unticked and ticked leaves no trace", () =>
  editing(async (page) => {
    await openTab(page, "Rules");
    for (const kind of ["onset", "peak"]) await previewAfter(page, () => box(page, kind).uncheck());
    await page.reload();
    await openTab(page, "Rules");
    for (const kind of ["peak", "onset"]) await previewAfter(page, () => box(page, kind).check());
    await hides(page.getByRole("banner"), "Unsaved changes");
  }));

test("a field shows the value of the difficulty on view, and changes that one", () =>
  editing(
    async (page) => {
      const [density, scope] = [page.getByRole("slider", {name: "Density"}), page.getByLabel("Where density applies")];
      assert.deepEqual([await density.inputValue(), await scope.textContent()], ["0.5", "3 of 4"]);
      await previewAfter(page, () => press(page, "hard"));
      assert.deepEqual([await density.inputValue(), await scope.textContent()], ["1.5", "hard"]);
      const {recipe} = (await previewAfter(page, () => density.fill("1.25"))).sent;
      assert.deepEqual([recipe.density, recipe.difficulties], [0.5, {hard: {density: 1.25}}]);
      assert.deepEqual((await previewAfter(page, () => scope.click())).sent.recipe, {
        extends: "hyperspace@2",
        density: 1.25,
      });
    },
    {recipe: {extends: "hyperspace@2", density: 0.5, difficulties: {hard: {density: 1.5}}}},
  ));

test("a path's end snaps to the ship's line, and one that ends short says so", () =>
  editing(async (page) => {
    await openTab(page, "Paths");
    const end = page.getByRole("slider", {name: /^Point/}).last();
    const dragEnd = async (right) => {
      const {x, y, width} = await end.boundingBox();
      const {sent} = await previewAfter(page, () =>
        dragFrom(page, [x + width / 2, y + 4], [x + width / 2 + right, y + 24]),
      );
      return [sent.recipe.paths.swoop].flat().at(-1).points.at(-1)[1];
    };
    assert.equal(await dragEnd(5), 0);
    assert.ok((await dragEnd(60)) > 0);
    await shows(page, "It ends short of the ship's line");
    await previewAfter(page, () => press(page, "End it on the line"));
    await hides(page, "It ends short of the ship's line");
  }));

test("removing a path that is in use asks first", () =>
  editing(
    async (page) => {
      await openTab(page, "Paths");
      await press(page, "bend");
      await press(page, "Remove");
      await shows(page.getByRole("dialog"), /No level could be made.*"bend"/);
      await answer(page, "Cancel");
      assert.equal(await page.getByText("Unsaved changes").count(), 0);
    },
    {
      recipe: {
        ...withRule({on: "downbeat", path: "bend"}),
        paths: {
          bend: {
            points: [
              [0.2, 1],
              [0.2, 0.6],
              [0, 0.4],
              [0, 0],
            ],
          },
        },
      },
      expected: /status of 422/,
    },
  ));

test("clones that would pass the end are refused, and none piles up there", () =>
  editing(
    async (page) => {
      await press(page, "Fit");
      await dragFrom(page, await pointOf(page, {time: 90, x: 0}, 97.9), await pointOf(page, {time: 97.5, x: 1}, 97.9));
      await shows(page, "2 spawns");
      await press(page, "Clone");
      await shows(page.locator(".toast.error"), "the track's end");
      assert.equal(placed(await previewAfter(page, () => page.reload())).length, 2);
    },
    {
      recipe: {extends: "hyperspace@2", density: 0, spawns: [93, 96].map((at) => ({at, spawn: "gem", x: 0.5}))},
      expected: /status of 422/,
    },
  ));

test("Attach MIDI says whether its tempo map is used, and no message names a flag", () =>
  editing(
    async (page) => {
      await openTab(page, "Grid");
      await previewAfter(page, () => choose(page, () => press(page, "Attach MIDI"), "samples/slipstream.mid"));
      await shows(page.locator(".toast"), "tempo map is not used, because you have corrected the grid");
      await previewAfter(page, () => press(page, "Back to what was heard"));
      await shows(page.getByRole("tabpanel"), "tempo map is the grid");
      await previewAfter(page, () => press(page, "Detach"));
      await openTab(page, "Rules");
      await previewAfter(page, () => box(page, "midi").check());
      await shows(page, "attach a MIDI file under Grid");
      assert.doesNotMatch(await page.locator("body").innerText(), /--[a-z]/);
    },
    {recipe: {extends: "hyperspace@2", tempo: {bpm: 66}}, expected: /status of 422/},
  ));

test("a script's error at another difficulty is shown, in the script's box", () =>
  editing(
    async (page) => {
      await openTab(page, "Text");
      const script = "wait(3)\nif difficulty == 'expert' then\n  spawn('gme', 0.5)\nend";
      await previewAfter(page, () => page.getByRole("textbox", {name: "Script"}).fill(script));
      await shows(page.locator(".code").last(), /Line 3.*expert.*no prototype "gme"/);
      assert.equal(await page.locator(".code").first().getByRole("alert").count(), 0);
      await previewAfter(page, () => press(page, "Show expert"));
      await shows(page.locator(".code").last(), /Line 3.*no prototype "gme"/);
    },
    {expected: /status of 422/},
  ));

test("a region is made, shaped and removed in its form", () =>
  editing(async (page, first) => {
    await goToSectionB(page);
    await openTab(page, "Regions");
    await press(page, "Add region");
    const made = await previewAfter(page, () => giveName(page, "calm", "Add"));
    assert.deepEqual(made.sent.recipe.regions, [{name: "calm", from: 7.27, to: 21.81}], "seconds outlast a new grid");
    const thin = await previewAfter(page, () => fill(box(page, "Density"), 0.3));
    assert.ok(within(thin.level, 7.3, 21.8).length < 0.7 * within(first.level, 7.3, 21.8).length);
    assert.deepEqual(within((await previewAfter(page, () => box(page, "phrases").check())).level, 7.3, 21.8), []);
    const bySection = await previewAfter(page, () => press(page, "Give it sections instead"));
    assert.deepEqual(bySection.sent.recipe.regions, [{name: "calm", density: 0.3, mute: ["phrases"], section: "B"}]);
    assert.deepEqual((await previewAfter(page, () => box(page, "normal").uncheck())).level.spawns, first.level.spawns);
    await previewAfter(page, () => press(page, "Remove"));
    await hides(page, "Unsaved changes");
  }));

test("a number becomes a curve, and a curve a number", () =>
  editing(async (page, first) => {
    const dialog = page.getByRole("dialog");
    await press(page, "Make density a curve");
    await answer(page, "Add point");
    await fill(dialog.getByLabel("Time 2"), "29:1");
    for (const point of [1, 2]) await fill(dialog.getByLabel(`Value ${point}`), 0);
    const rising = await previewAfter(page, () => answer(page, "Apply"));
    assert.deepEqual(rising.sent.recipe.density.slice(0, 2), [
      [0, 0],
      ["29:1", 0],
    ]);
    assert.ok(within(first.level, 0, 50).length > 0 && within(rising.level, 0, 50).length === 0);
    await press(page, "Density curve");
    await dialog.getByLabel("Follows").selectOption("intensity");
    await dialog.getByLabel("Easing").selectOption("smoothstep");
    const following = await previewAfter(page, () => answer(page, "Apply"));
    assert.deepEqual(following.sent.recipe.density, {intensity: [0, 0, 1], ease: "smoothstep"});
    await press(page, "Density curve");
    assert.equal((await previewAfter(page, () => answer(page, "Use one number"))).sent.recipe.density, 0.333);
  }));

test("a doubt is on the timeline, and one click there takes its rival reading", async () => {
  const even = studio.sound("even.wav", "trim", 12 * 4 * BEAT + 0.2, BEAT, "repeat", 47);
  const {id} = await studio.api("POST", "v1/tracks", readFileSync(even));
  await until(async () => (await studio.api("GET", `v1/tracks/${id}`)).status === "ready");
  await studio.api("PUT", "v1/levels/doubtful", {track: id});
  await opening("doubtful", async (page, first) => {
    const taken = await previewAfter(page, () => page.locator(".timeline").getByRole("button", {name: "Try"}).click());
    assert.deepEqual(taken.sent.recipe.tempo.changes, [first.outline.tempo.doubts[0].rival]);
    assert.deepEqual(taken.outline.tempo.doubts, []);
    await previewAfter(page, () => press(page, "Undo"));
    await openTab(page, "Grid");
    assert.deepEqual((await previewAfter(page, () => press(page, "Use the other reading"))).level, taken.level);
    await hides(page, "In doubt");
  });
});

test("correcting the grid twice from one beat keeps the correction, and Double doubles the rest", () =>
  editing(async (page) => {
    const tempos = ({outline}) => outline.tempo.stretches.map(({bpm}) => Math.round(bpm));
    await openTab(page, "Grid");
    await page.mouse.click(...(await pointOf(page, {time: 24.1 * BEAT, x: -0.3})));
    await previewAfter(page, () => press(page, "Correct the grid from here on"));
    await previewAfter(page, () => fill(box(page, "BPM there"), 110));
    await previewAfter(page, () => fill(box(page, "Meter there"), 3));
    await press(page, "Correct the grid from here on");
    await shows(page, "already corrected from");
    assert.equal(Math.round(await box(page, "BPM").inputValue()), 132);
    assert.equal(await box(page, "Beats a bar").inputValue(), "4");
    assert.deepEqual(tempos(await previewAfter(page, () => press(page, "Double"))), [264, 110]);
    assert.deepEqual(tempos(await previewAfter(page, () => press(page, "Half"))), [132, 110]);
  }));

test("another place keeps a rule's range", () =>
  editing(
    async (page) => {
      await openTab(page, "Rules");
      const {sent} = await previewAfter(page, () => box(page, "Place").selectOption("sweep"));
      assert.deepEqual(sent.recipe.rules[1].place, {sweep: [0.3, 0.6]});
    },
    {recipe: withRule({on: "kick", place: {gray: [0.3, 0.6]}})},
  ));

test("a region that repeats can be given sections instead, once it has said that the repeats go", () =>
  editing(
    async (page) => {
      await openTab(page, "Regions");
      await press(page, "pulse");
      await press(page, "Give it sections instead");
      await shows(page.getByRole("dialog"), "It now plays 3 times");
      const {sent, level} = await previewAfter(page, () => answer(page, "Change it"));
      assert.deepEqual(sent.recipe.regions, [{name: "pulse", density: 0.5, section: "B"}]);
      assert.ok(level.regions.some(({name}) => name === "pulse"));
    },
    {recipe: {extends: "hyperspace@2", regions: [{name: "pulse", from: 8, to: 10, every: 4, repeat: 3, density: 0.5}]}},
  ));

test("removing a region, or importing a recipe, names what would go unseen", async () => {
  const {id: midi} = await studio.api("POST", "v1/files", readFileSync("samples/slipstream.mid"));
  const regions = [{name: "ambush", from: 20, to: 30, spawns: [{at: 2, spawn: "gem"}]}];
  await editing(
    async (page) => {
      await choose(page, () => press(page, "Import recipe"), "docs/examples/drums.json");
      await shows(page, "The MIDI file is detached");
      await answer(page, "Cancel");
      await openTab(page, "Regions");
      await press(page, "ambush");
      await press(page, "Remove");
      await shows(page, "It holds 1 spawn");
    },
    {recipe: {extends: "hyperspace@2", midi, regions}},
  );
});

test("an older stored recipe stays in the list after a switch away from it", async () => {
  for (const depth of [4, 6]) await studio.api("PUT", "v1/recipes/older", {extends: "hyperspace", depth});
  await editing(
    async (page) => {
      for (const name of ["older@2", "older@1"]) {
        const {sent} = await previewAfter(page, () => box(page, "Recipe").selectOption(name));
        assert.equal(sent.recipe.extends, name);
      }
    },
    {recipe: {extends: "older@1"}},
  );
});

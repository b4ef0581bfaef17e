/** Edits hold when they are repeated, undone, hurried, or followed by a change of grid or recipe. */
import assert from "node:assert/strict";
import {after, test} from "node:test";
import {
  BEAT,
  answer,
  dragFrom,
  fill,
  goToSectionB,
  hold,
  openTab,
  pointOf,
  press,
  previewAfter,
  recipeChoice,
  selectShard,
  shows,
  spawnOf,
  startSampleStudio,
  until,
  within,
} from "./support.js";

const {studio, track, editing} = await startSampleStudio();
after(() => studio.stop());

const nextFrame = (page) => page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));

const holdEdits = (page) => hold(page, "**/v1/edit");

test("a deleted spawn stays deleted when the grid is nudged, until that is forgotten", () =>
  editing(async (page, first) => {
    const shard = await selectShard(page, first);
    const onItsSound = ({level}) =>
      level.spawns.filter(({time, prototype}) => prototype === "shard" && Math.abs(time - shard.time) < 0.02);
    await previewAfter(page, () => page.keyboard.press("Delete"));
    await openTab(page, "Grid");
    const nudged = await previewAfter(page, () => fill(page.getByLabel("Offset in seconds"), 0.005));
    assert.notDeepEqual(nudged.level.beats, first.level.beats);
    assert.deepEqual(onItsSound(nudged), []);
    await openTab(page, "Level");
    await shows(page, "0 spawns placed, 1 deleted");
    await press(page, "Forget");
    const forgotten = await previewAfter(page, () => answer(page, "Forget"));
    assert.equal(onItsSound(forgotten).length, 1);
    assert.equal(forgotten.sent.recipe.difficulties, undefined);
  }));

test("a lock and a reroll can each be taken back", () =>
  editing(async (page, first) => {
    await goToSectionB(page);
    await previewAfter(page, () => press(page, "Lock"));
    const unlocked = await previewAfter(page, () => press(page, "Unlock"));
    assert.deepEqual(unlocked.level, first.level);
    const once = await previewAfter(page, () => press(page, "Reroll"));
    const twice = await previewAfter(page, () => press(page, "Reroll"));
    assert.notDeepEqual(within(once.level, 7.28, 21.8), within(first.level, 7.28, 21.8));
    assert.notDeepEqual(within(twice.level, 7.28, 21.8), within(once.level, 7.28, 21.8));
    for (const earlier of [once, first])
      assert.deepEqual((await previewAfter(page, () => press(page, "Restore"))).level, earlier.level);
  }));

test("locking twice is locking once, and says so", () =>
  editing(async (page) => {
    await goToSectionB(page);
    const release = await holdEdits(page);
    await press(page, "Lock");
    await press(page, "Lock");
    const locked = await previewAfter(page, release);
    await shows(page, "locked already");
    assert.equal(locked.sent.recipe.regions.length, 1);
  }));

test("a lock and a reroll whose edges are no longer a section's are taken back only after a question", () =>
  editing(
    async (page) => {
      await goToSectionB(page);
      await shows(page, "Partly locked");
      await press(page, "Unlock");
      await shows(page, /“lock 3.0 s” runs from .* beyond this section/);
      await answer(page, "Cancel");
      await shows(page, "Partly locked");
      await press(page, "Unlock");
      await previewAfter(page, () => answer(page, "Unlock"));
      await press(page, "Restore");
      const restored = await previewAfter(page, () => answer(page, "Restore"));
      assert.equal(restored.sent.recipe.regions, undefined);
    },
    {
      recipe: {
        extends: "hyperspace@2",
        regions: [
          {name: "reroll 18.0 s", from: 18, to: 30, seed: 5, edit: true},
          {name: "lock 3.0 s", from: 3, to: 10, locked: true, edit: true},
        ],
      },
    },
  ));

test("a section with one beat outside its lock is only partly locked", () =>
  editing(async (page, first, name) => {
    const {start, end} = first.level.sections[1];
    const regions = [{name: "most", from: start + 0.45, to: end, locked: true, edit: true}];
    await studio.api("PUT", `v1/levels/${name}`, {track, recipe: {extends: "hyperspace@2", regions}});
    await previewAfter(page, () => press(page, "Bring it in"));
    await goToSectionB(page);
    await shows(page, "Partly locked");
  }));

test("a section is shown as locked just when the core would call it locked already", () =>
  editing(async (page, first, name) => {
    const {start, end} = first.level.sections[1];
    await goToSectionB(page);
    for (const [inset, isLocked] of [
      [0.025, true],
      [0.035, false],
    ]) {
      const regions = [{name: "nearly", from: start + inset, to: end - inset, locked: true, edit: true}];
      const design = {track, recipe: {extends: "hyperspace@2", regions}};
      const {notes} = await studio.api("POST", "v1/edit", {...design, edit: {action: "lock", from: start, to: end}});
      assert.equal(notes.join().includes("locked already"), isLocked);
      await studio.api("PUT", `v1/levels/${name}`, design);
      await previewAfter(page, () => press(page, "Bring it in"));
      await page.getByText(isLocked ? "Locked" : "Partly locked", {exact: true}).waitFor();
    }
  }));

test("quick nudges all count, in order, and each is one step to undo", () =>
  editing(async (page, first) => {
    const shard = await selectShard(page, first);
    const release = await holdEdits(page);
    for (const key of ["ArrowRight", "ArrowRight", "ArrowDown", "Escape"]) await page.keyboard.press(key);
    const nudged = await previewAfter(page, release);
    const moved = spawnOf(nudged, "edit-1");
    assert.ok(Math.abs(moved.time - shard.time - BEAT / 2) < 0.003);
    assert.ok(Math.abs(moved.x - shard.x - 0.02) < 0.001);
    assert.equal(nudged.level.spawns.filter(({placed}) => placed).length, 1);
    await shows(page, "Add a spawn"); // the answers did not select it again
    assert.equal(spawnOf(await previewAfter(page, () => press(page, "Undo")), "edit-1").x, shard.x);
    const once = spawnOf(await previewAfter(page, () => press(page, "Undo")), "edit-1");
    assert.ok(Math.abs(once.time - shard.time - BEAT / 4) < 0.003);
    assert.deepEqual((await previewAfter(page, () => press(page, "Undo"))).level, first.level);
  }));

test("an undo takes back an edit that has not been answered yet", () =>
  editing(async (page, first) => {
    const shard = await selectShard(page, first);
    const release = await holdEdits(page);
    await page.keyboard.press("Delete");
    await page.keyboard.press("Control+z");
    assert.deepEqual((await previewAfter(page, release)).level, first.level);
    assert.equal(spawnOf(await previewAfter(page, () => press(page, "Redo")), shard.id), undefined);
  }));

test("a change that is made while an edit awaits its answer follows that edit", () =>
  editing(async (page, first, name) => {
    const shard = await selectShard(page, first);
    const release = await holdEdits(page);
    await page.keyboard.press("Delete");
    await page.getByRole("slider", {name: "Density"}).fill("0.5");
    release();
    await press(page, "Save");
    await shows(page, "Saved as revision 2");
    const {recipe} = await studio.api("GET", `v1/levels/${name}/revisions/2`);
    assert.deepEqual([recipe.density, recipe.difficulties.normal.deleted.map(({at}) => at)], [0.5, [shard.time]]);
  }));

test("a dragged spawn stays where it was dropped while the answer is awaited", () =>
  editing(
    async (page, first) => {
      const shard = await selectShard(page, first);
      const target = {time: shard.time, x: shard.x < 0.5 ? 0.95 : 0.05};
      const dropped = await pointOf(page, target);
      const colourThere = async () => {
        await nextFrame(page);
        return page.locator(".stage canvas").evaluate((canvas, [left, top]) => {
          const box = canvas.getBoundingClientRect();
          return [...canvas.getContext("2d").getImageData(left - box.left, top - box.top, 1, 1).data];
        }, dropped);
      };
      const empty = await colourThere();
      const release = await holdEdits(page);
      await dragFrom(page, await pointOf(page, shard), dropped);
      await page.locator(".busy:not([hidden])").waitFor();
      assert.notDeepEqual(await colourThere(), empty);
      assert.ok(Math.abs(spawnOf(await previewAfter(page, release), "edit-1").x - target.x) < 0.01);
    },
    {expected: /willReadFrequently/},
  ));

test("the inspector changes a spawn's kind, path and place, and says why an edit is refused", () =>
  editing(
    async (page, first) => {
      await selectShard(page, first);
      const inspector = page.getByLabel("Inspector");
      const changed = async (act) => spawnOf(await previewAfter(page, act), "edit-1");
      const pick = (name, option) => changed(() => inspector.getByRole("combobox", {name}).selectOption(option));
      assert.equal((await pick("Kind", "gem")).prototype, "gem");
      assert.equal((await pick("Path", "swoop")).path, "swoop");
      assert.equal((await changed(() => inspector.getByRole("checkbox", {name: "Mirror"}).click())).mirror, true);
      assert.equal((await pick("Path", "straight")).path, undefined);
      assert.equal((await changed(() => fill(inspector.getByLabel("Across"), 0.25))).x, 0.25);

      await page.mouse.click(...(await pointOf(page, {time: 1, x: 0})));
      await press(page, "Fit");
      await previewAfter(page, async () => page.mouse.dblclick(...(await pointOf(page, {time: 97.7, x: 0}, 97.9))));
      await press(page, "Clone");
      await shows(page.locator(".toast.error"), "the track's end");
    },
    {expected: /status of 422/},
  ));

test("a switch of recipe keeps the edits that fit, and sets a script that breaks aside", () =>
  editing(
    async (page) => {
      const script = "wait(3)\nspawn('cell', 0.5)";
      await previewAfter(page, () => press(page, "Add at playhead"));
      await openTab(page, "Text");
      await previewAfter(page, () => page.getByRole("textbox", {name: "Script"}).fill(script));
      await openTab(page, "Level");
      await recipeChoice(page).selectOption("hyperspace@2");
      await shows(page.getByRole("dialog"), "The script will be commented out");
      await answer(page, "Cancel");
      await until(async () => (await recipeChoice(page).inputValue()) === "assault@2");
      await recipeChoice(page).selectOption("hyperspace@2");
      const switched = await previewAfter(page, () => answer(page, "Switch"));
      assert.equal(switched.sent.recipe.extends, "hyperspace@2");
      assert.equal(switched.sent.script_text, "-- wait(3)\n-- spawn('cell', 0.5)");
      assert.equal(switched.level.spawns.find(({id}) => id.startsWith("edit-1-")).prototype, "shard");
      const {sent} = await previewAfter(page, () => press(page, "Undo"));
      assert.deepEqual([sent.recipe.extends, sent.script_text], ["assault@2", script]);
    },
    {recipe: {extends: "assault@2"}},
  ));

test("release 1's edits still hold, and can be taken back", async () => {
  const {level: plain} = await studio.api("POST", "v1/preview", {track, recipe: {extends: "hyperspace@1"}});
  const removed = plain.spawns.find(({time}) => time > 60);
  const recipe = {
    extends: "hyperspace@1",
    regions: [{name: "reroll 7.3 s", from: 7.272, to: 21.818, seed: 5}],
    difficulties: {normal: {remove: [removed.id], spawns: [{id: "edit-1", at: 3, spawn: "gem", extra: true}]}},
  };
  await editing(
    async (page, first) => {
      assert.equal(await recipeChoice(page).inputValue(), "hyperspace@1");
      assert.equal(spawnOf(first, removed.id), undefined);
      await goToSectionB(page);
      await shows(page, "1 spawn placed, 1 deleted");
      await press(page, "Forget");
      await previewAfter(page, () => answer(page, "Forget"));
      const restored = await previewAfter(page, () => press(page, "Restore"));
      assert.deepEqual(restored.level.spawns, plain.spawns);
    },
    {recipe},
  );
});

/** One request at a time, and visibly: hurried clicks, slow answers and outages neither double nor lose anything. */
import assert from "node:assert/strict";
import {after, test} from "node:test";
import {
  answer,
  doubleClick,
  downloaded,
  dragFrom,
  fill,
  giveName,
  goToSectionB,
  hides,
  hold,
  openTab,
  placed,
  pointOf,
  press,
  previewAfter,
  recipeChoice,
  recipeText,
  selectShard,
  setSeed,
  shows,
  startSampleStudio,
  until,
  within,
} from "./support.js";

const {studio, track, editing, revisionsOf} = await startSampleStudio();
after(() => studio.stop());

const OUTAGE = /ERR_FAILED|ERR_CONNECTION/;
const isSave = (route) => route.request().method() === "PUT";

/** The next save reaches the server, but its answer is lost. */
async function loseAnswerToSave(page) {
  let isLost = false;
  await page.route("**/v1/levels/*", async (route) => {
    if (isLost || !isSave(route)) return route.continue();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
}

test("a double click on Save, Publish, Lock or Add does it once", () =>
  editing(async (page, first, name) => {
    await goToSectionB(page);
    const locked = await previewAfter(page, () => doubleClick(page, "Lock"));
    assert.deepEqual(within(locked.level, 0, 99), within(first.level, 0, 99));
    await shows(page, "Locked");
    await page.mouse.click(...(await pointOf(page, {time: 2, x: -0.3})));
    const added = await previewAfter(page, () => doubleClick(page, "Add at playhead"));
    assert.equal(placed(added).length, placed(locked).length + 1);
    await doubleClick(page, "Save");
    await shows(page, "Saved as revision 2");
    await doubleClick(page, "Publish");
    await answer(page, "Done");
    assert.equal((await revisionsOf(name)).length, 2);
    assert.deepEqual(await studio.api("GET", `v1/levels/${name}/timeline`), added.level);
    assert.equal(await page.locator(".toast.error, .banner:visible").count(), 0);
  }));

test("a double click on a dialog's button adds no spawn under it", () =>
  studio.visit(`#/track/${track}`, async (page) => {
    await setSeed(page, 5);
    await press(page, "Save");
    await doubleClick(page.getByRole("dialog"), "Save");
    await shows(page, "Saved as revision 1");
    await press(page, "Save");
    await shows(page, "All is saved, as revision 1");
  }));

test("two slow clicks on Add, or on Save, do it once too", () =>
  editing(
    async (page, _, name) => {
      await page.mouse.click(...(await pointOf(page, {time: 2, x: -0.3})));
      const releaseEdits = await hold(page, "**/v1/edit");
      for (let click = 0; click < 2; click++) await press(page, "Add at playhead");
      assert.equal(placed(await previewAfter(page, releaseEdits)).length, 1);
      await shows(page, "There is already a shard");
      const releaseSaves = await hold(page, "**/v1/levels/*");
      await press(page, "Save");
      await shows(page, "Saving…");
      await press(page, "Save");
      await shows(page, "Saving is still under way");
      releaseSaves();
      await shows(page, "Saved as revision 2");
      assert.equal((await revisionsOf(name)).length, 2);
    },
    {expected: /status of 422/},
  ));

test("Download waits for the level that is being composed", () =>
  editing(async (page) => {
    const release = await hold(page, "**/v1/preview");
    await fill(page.getByLabel("Seed", {exact: true}), 7);
    const level = downloaded(page, "Download level");
    await page.waitForTimeout(300);
    release();
    assert.equal((await level).seed, 7);
  }));

test("a level is whole though its series are sent only once", () =>
  editing(async (page, first) => {
    const {series, sent} = await setSeed(page, "7");
    assert.deepEqual([sent.known_series, series], [first.series, first.series]);
    const whole = await studio.api("POST", "v1/preview", {...sent, known_series: undefined});
    assert.equal(JSON.stringify(await downloaded(page, "Download level")), JSON.stringify(whole.level));
  }));

test("a drag during an outage says that it was not made, and leaves no trace", () =>
  editing(
    async (page, first) => {
      const shard = await selectShard(page, first);
      await page.route("**/v1/**", (route) => route.abort());
      await dragFrom(page, await pointOf(page, shard), await pointOf(page, {time: shard.time + 1, x: 0.5}));
      await shows(page, "That change was not made");
      assert.equal(await page.getByText("Unsaved changes").count(), 0);
      await fill(page.getByLabel("Seed", {exact: true}), 3);
      await shows(page, "The timeline is out of date");
      const back = await previewAfter(page, () => page.unrouteAll());
      assert.deepEqual([back.level.seed, placed(back)], [3, []]);
      await hides(page, "The timeline is out of date");
    },
    {expected: OUTAGE},
  ));

test("the first click on Save after typing saves what was typed", () =>
  editing(async (page, _, name) => {
    await page.getByLabel("Seed", {exact: true}).fill("42");
    await page.getByRole("button", {name: "Save"}).click({delay: 200});
    await shows(page, "Saved as revision 2");
    await page.getByLabel("Seed", {exact: true}).fill("43");
    await page.keyboard.press("Control+s");
    await shows(page, "Saved as revision 3");
    assert.deepEqual(
      (await revisionsOf(name)).map(({seed}) => seed),
      [43, 42, 1],
    );
  }));

test("a save whose answer was lost is known as one's own, also after a reload and more changes", () =>
  editing(
    async (page, _, name) => {
      await setSeed(page, 5);
      await loseAnswerToSave(page);
      await press(page, "Save");
      await shows(page, "did not say that it has saved");
      await setSeed(page, 6);
      await page.reload();
      await press(page, "Save");
      await shows(page, /^Saved as revision 3\.$/);
      assert.deepEqual(
        (await revisionsOf(name)).map(({seed}) => seed),
        [6, 5, 1],
      );
      assert.equal(await page.getByText("Someone").count(), 0);
    },
    {expected: OUTAGE},
  ));

test("a first save whose answer was lost makes one level", () =>
  studio.visit(
    `#/track/${track}`,
    async (page) => {
      await setSeed(page, 5);
      await loseAnswerToSave(page);
      await press(page, "Save");
      await giveName(page, "only-once", "Save");
      await shows(page, "did not say that it has saved");
      await press(page, "Save");
      await shows(page, "All is saved, as revision 1");
      assert.equal(await page.locator(".toast.error").count(), 0, "the notice is no longer true");
      await until(() => page.url().endsWith("#/level/only-once"));
    },
    OUTAGE,
  ));

test("Harvest, a nudge and then Assault says what it drops, and makes a level", () =>
  editing(async (page) => {
    await previewAfter(page, () => recipeChoice(page).selectOption("harvest@2"));
    await page.locator(".stage canvas").focus();
    await page.keyboard.press(".");
    await previewAfter(page, () => page.keyboard.press("ArrowDown"));
    await recipeChoice(page).selectOption("assault@2");
    await shows(page.getByRole("dialog"), /bit/);
    const {level, report} = await previewAfter(page, () => answer(page, "Switch"));
    assert.ok(report.fair && level.spawns.some(({cause}) => cause.rule === "waves"));
  }));

test("unticking and ticking a rule leaves no trace, so Harvest then plays Harvest", () =>
  editing(async (page) => {
    await openTab(page, "Rules");
    await previewAfter(page, () => page.getByLabel("Enable phrases").uncheck());
    await previewAfter(page, () => page.getByLabel("Enable phrases").check());
    await hides(page, "Unsaved changes");
    await openTab(page, "Level");
    const {level} = await previewAfter(page, () => recipeChoice(page).selectOption("harvest@2"));
    assert.deepEqual(new Set(level.spawns.map(({cause}) => cause.rule)), new Set(["tones"]));
  }));

test("typing while an edit is on its way is refused aloud, and the caret stays", () =>
  editing(async (page) => {
    await openTab(page, "Text");
    const release = await hold(page, "**/v1/edit");
    await page.mouse.dblclick(...(await pointOf(page, {time: 1, x: 0.3})));
    await recipeText(page).evaluate((box) => {
      box.focus();
      box.setSelectionRange(1, 1);
    });
    await page.keyboard.type("a");
    await shows(page, "That was not typed");
    await previewAfter(page, release);
    const {sent} = await previewAfter(page, () => page.keyboard.insertText('"density": 0.8,'));
    assert.equal(sent.recipe.density, 0.8);
  }));

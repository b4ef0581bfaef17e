/** Two people at one level. */
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {after, test} from "node:test";
import {
  BEAT,
  PROGRAM,
  SAMPLE,
  addAt,
  answer,
  choose,
  downloaded,
  dragFrom,
  giveName,
  goHome,
  hides,
  openLevel,
  openTab,
  placed,
  pointOf,
  press,
  previewAfter,
  recipeText,
  saveAs,
  setSeed,
  shows,
  startSampleStudio,
  until,
} from "./support.js";

const {studio, track, newLevel, opening, revisionsOf} = await startSampleStudio({token: "secret"});
after(() => studio.stop());

const [ANA, BEN] = ["ana", "ben"].map((name) => studio.tokenFor(name));
const header = (page) => page.getByRole("banner");
const news = (page) => page.getByLabel("Colleagues");
const served = (name) => studio.api("GET", `v1/levels/${name}/timeline`);
const setDensity = (page, value) =>
  previewAfter(page, () => page.getByRole("slider", {name: "Density"}).fill(String(value)));

/** `act` gets Ana's page, Ben's, and the name of the level that both have open. */
async function together(act, expected) {
  const name = await newLevel();
  await opening(name, (ana) => opening(name, (ben) => act(ana, ben, name), {token: BEN, expected}), {
    token: ANA,
    expected,
  });
}

async function publish(page) {
  await press(page, "Publish");
  await answer(page, "Done");
}

test("an open editor learns who saved, published, unpublished and renamed", () =>
  together(async (ana, ben, name) => {
    await shows(ana.getByLabel("Account"), "ana");
    await setSeed(ben, 2);
    await publish(ben);
    await shows(news(ana), "ben saved revision 2. ben published revision 2.");
    await shows(header(ana), "Games get revision 2");
    assert.equal((await previewAfter(ana, () => press(ana, "Bring it in"))).level.seed, 2);
    await shows(header(ana), "Published: revision 2");

    await goHome(ben);
    await press(ben, `Unpublish ${name}`);
    await answer(ben, "Unpublish");
    await shows(news(ana), "ben unpublished this level");
    await shows(header(ana), "Draft: revision 2");
    await press(ben, `Rename ${name}`);
    await giveName(ben, "renamed", "Rename");
    await shows(news(ana), "ben renamed this level to “renamed”");
    await shows(header(ana), "renamed");
    assert.ok(ana.url().endsWith("#/level/renamed"));
    await press(ana, "Dismiss");
    await news(ana).waitFor({state: "hidden"});
  }));

test("Publish from an editor that is out of date asks, even before it has heard", () =>
  together(async (ana, ben, name) => {
    await setSeed(ben, 2);
    await publish(ben);
    await press(ana, "Publish");
    await shows(ana.getByRole("dialog"), "takes revision 2 off the air");
    await answer(ana, "Cancel");
    assert.equal((await served(name)).seed, 2);
    await press(ana, "Publish");
    await answer(ana, "Publish revision 1");
    await answer(ana, "Done");
    assert.equal((await served(name)).seed, 1);
    await shows(header(ben), "Games get revision 1");
  }));

test("undoing a new mix says that a colleague's spawn stays set aside", () =>
  together(async (ana, ben) => {
    await openTab(ana, "Grid");
    await press(ana, "Swap in a new mix");
    await choose(ana, () => answer(ana, "Upload a file"), studio.sound("cut.wav", "trim", 16 * BEAT, 30));
    await previewAfter(ana, () => answer(ana, "Use it"));
    await saveAs(ana, 2);
    await addAt(ben, {time: 1, x: 0.3});
    await press(ben, "Save");
    await answer(ben, "Merge");
    await shows(news(ana), "ben saved revision 3");
    await previewAfter(ana, () => press(ana, "Bring it in"));
    await press(ana, "Undo");
    await shows(ana, /A colleague's work stays set aside.*spawn at 1:3/);
  }));

test("Publish never saves over a colleague's revision", () =>
  together(async (ana, ben, name) => {
    await addAt(ben, {time: 2, x: 0.7});
    await saveAs(ben, 2);
    await addAt(ana, {time: 1, x: 0.3});
    await press(ana, "Publish");
    await shows(ana.getByRole("dialog"), "lacks that work");
    const answers = await ana.getByRole("dialog").getByRole("button").allTextContents();
    assert.deepEqual(answers, ["Bring theirs in first", "Cancel"]);
    await answer(ana, "Bring theirs in first");
    await shows(ana, "Nothing is published yet");
    await publish(ana);
    assert.equal(placed({level: await served(name)}).length, 2);
  }));

test("saves that touch different things are merged, and Undo takes back only one's own", () =>
  together(async (ana, ben, name) => {
    await addAt(ana, {time: 1, x: 0.3});
    await addAt(ben, {time: 2, x: 0.7});
    await setDensity(ben, 0.5);
    await saveAs(ben, 2);
    const merged = await previewAfter(ana, () => saveAs(ana, 3));
    assert.deepEqual(
      [
        placed(merged)
          .map(({time}) => Math.round(time))
          .sort(),
        merged.sent.recipe.density,
      ],
      [[1, 2], 0.5],
    );
    assert.deepEqual(await studio.api("GET", `v1/levels/${name}/revisions/3/timeline`), merged.level);
    await studio.api("PATCH", `v1/levels/${name}`, {name: `${name}-moved`});
    await studio.api("PUT", `v1/levels/${name}`, {track, seed: 99});
    const undone = await previewAfter(ana, () => press(ana, "Undo"));
    assert.deepEqual(
      [
        placed(undone)
          .map(({time}) => Math.round(time))
          .sort(),
        undone.sent.recipe.density,
      ],
      [[2], 0.5],
    );

    await openTab(ana, "History");
    await shows(ana.getByLabel("Revision 2"), /Density: 0\.5.*ben/);
    await shows(ana.getByLabel("Revision 3"), /shard.*ana/);
  }));

test("what both changed is shown side by side, and giving up loses nothing", () =>
  together(async (ana, ben, name) => {
    for (const [page, seed, density] of [
      [ana, 5, 0.5],
      [ben, 7, 1.5],
    ]) {
      await setSeed(page, seed);
      await setDensity(page, density);
    }
    await saveAs(ben, 2);
    await press(ana, "Save");
    await shows(ana.getByRole("row", {name: "Seed"}), "7");
    await answer(ana, "Cancel");
    assert.equal(await ana.getByLabel("Seed", {exact: true}).inputValue(), "5");
    await press(ana, "Save");
    await ana.getByLabel("Seed: mine").check();
    await ana.getByLabel("Density: theirs").check();
    await answer(ana, "Merge");
    await shows(ana, "Saved as revision 3");
    const {seed, recipe} = await studio.api("GET", `v1/levels/${name}/revisions/3`);
    assert.deepEqual([seed, recipe.density], [5, 1.5]);
  }));

const timesOf = (preview) => placed(preview).map(({time}) => Math.round(time));

test("two spawns that each replaced the same one are both kept", () =>
  together(async (ana, ben) => {
    await addAt(ana, {time: 1, x: 0.3});
    await saveAs(ana, 2);
    await previewAfter(ben, () => press(ben, "Bring it in"));
    for (const [page, time] of [
      [ana, 2],
      [ben, 3],
    ]) {
      await page.mouse.click(...(await pointOf(page, {time: 1, x: 0.3})));
      assert.deepEqual(placed(await previewAfter(page, () => page.keyboard.press("Delete"))), []);
      await addAt(page, {time, x: 0.3});
    }
    await saveAs(ben, 3);
    assert.deepEqual(timesOf(await previewAfter(ana, () => saveAs(ana, 4))), [2, 3]);
    assert.deepEqual(timesOf(await previewAfter(ana, () => press(ana, "Undo"))), [3]);
  }));

test("Undo after Keep both leaves the colleague's spawn", async () => {
  const withSpawnAt = (at) => ({
    extends: "hyperspace@2",
    difficulties: {normal: {spawns: at ? [{id: "edit-1", at, x: 0.3, spawn: "shard", edit: true}] : []}},
  });
  const name = await newLevel(withSpawnAt(1));
  await opening(
    name,
    async (ana) => {
      await openTab(ana, "Text");
      await previewAfter(ana, () => recipeText(ana).fill(JSON.stringify(withSpawnAt(0))));
      await openTab(ana, "Level");
      await setSeed(ana, 2);
      await openTab(ana, "Text");
      await previewAfter(ana, () => recipeText(ana).fill(JSON.stringify(withSpawnAt(2))));
      await studio.api("PUT", `v1/levels/${name}`, {track, recipe: withSpawnAt(3)});
      await press(ana, "Save");
      await ana.getByLabel(/added spawn: both/i).check();
      assert.deepEqual(timesOf(await previewAfter(ana, () => answer(ana, "Merge"))), [2, 3]);
      assert.deepEqual(timesOf(await previewAfter(ana, () => press(ana, "Undo"))), [3]);
    },
    {token: ANA},
  );
});

test("a spawn that is in two copies of one's unsaved work is not doubled", () =>
  together(async (ana) => {
    await addAt(ana, {time: 1, x: 0.3});
    const [copy] = await Promise.all([ana.waitForEvent("popup"), ana.evaluate(() => void window.open(location.href))]);
    await shows(copy, "Your unsaved changes are back");
    const [from, to] = await Promise.all([1, 3].map((time) => pointOf(copy, {time, x: 0.3})));
    await previewAfter(copy, () => dragFrom(copy, from, to));
    await saveAs(copy, 2);
    await press(ana, "Save");
    await ana.getByLabel(/added spawn: theirs/i).check();
    assert.deepEqual(timesOf(await previewAfter(ana, () => answer(ana, "Merge"))), [3]);
  }));

test("Undo brings back what was given up for theirs, and then takes that back too", () =>
  together(async (ana, ben) => {
    await setSeed(ana, 5);
    await setSeed(ben, 7);
    await setDensity(ben, 0.5);
    await saveAs(ben, 2);
    await press(ana, "Save");
    await ana.getByLabel("Seed: theirs").check();
    const shown = ({sent}) => [sent.seed, sent.recipe.density];
    assert.deepEqual(shown(await previewAfter(ana, () => answer(ana, "Merge"))), [7, 0.5]);
    assert.deepEqual(shown(await previewAfter(ana, () => press(ana, "Undo"))), [5, 0.5]);
    assert.deepEqual(shown(await previewAfter(ana, () => press(ana, "Undo"))), [7, 0.5]);
  }));

test("Discard can still be undone after a colleague's save and a reload", () =>
  together(async (ana, ben) => {
    await addAt(ana, {time: 1, x: 0.3});
    await previewAfter(ana, () => press(ana, "Discard"));
    await setSeed(ben, 7);
    await saveAs(ben, 2);
    assert.deepEqual(timesOf(await previewAfter(ana, () => ana.reload())), []);
    const back = await previewAfter(ana, () => press(ana, "Undo"));
    assert.deepEqual([timesOf(back), back.sent.seed], [[1], 7]);
  }));

test("a level that a colleague deletes can be saved again from the screen", () =>
  together(async (ana, ben, name) => {
    await setSeed(ana, 5);
    await goHome(ben);
    await press(ben, `Delete ${name}`);
    await answer(ben, "Delete");
    await shows(news(ana), "ben deleted this level");
    await ana.reload();
    await shows(header(ana), "Deleted");
    await press(ana, "Save");
    await answer(ana, "Save");
    await shows(ana, "Saved as revision 1");
    assert.equal((await revisionsOf(name))[0].seed, 5);
  }));

test("what is shown is what is served and downloaded, after a stored recipe has changed", async () => {
  await studio.api("PUT", "v1/recipes/house", {extends: "hyperspace@2", density: 0.4});
  const name = await newLevel({extends: "house"});
  await opening(
    name,
    async (page, first) => {
      await studio.api("PUT", "v1/recipes/house", {extends: "hyperspace@2", density: 2});
      await goHome(page);
      const {level} = await openLevel(page, name);
      assert.deepEqual(level.spawns, first.level.spawns);
      await shows(page, "house@2 is newer");
      await publish(page);
      assert.deepEqual((await served(name)).spawns, level.spawns);
      const path = join(studio.folder, "house.json");
      writeFileSync(path, JSON.stringify(await downloaded(page, "Download recipe")));
      assert.deepEqual(JSON.parse(execFileSync(PROGRAM, ["generate", SAMPLE, "--recipe", path])).spawns, level.spawns);
    },
    {token: ANA},
  );
});

test("a read-only token can try things out, and is offered nothing that would fail", async () => {
  const name = await newLevel();
  await studio.api("PUT", `v1/levels/${name}`, {track, seed: 2});
  await opening(
    name,
    async (page) => {
      await shows(page.getByLabel("Account"), "Read-only");
      assert.equal(placed(await addAt(page, {time: 1, x: 0.3})).length, 1);
      await openTab(page, "History");
      await shows(page, "Revision 2");
      const enabled = (pattern) => page.getByRole("button", {name: pattern, disabled: false}).count();
      assert.equal(await enabled(/^(Save|Publish)$/), 0);
      await page.keyboard.press("Control+s");
      await shows(page, "Your token is read-only");
      await goHome(page);
      await until(() => page.getByRole("article").count());
      assert.equal(await enabled(/^(Drop audio|Rename |Delete |Unpublish )/), 0);
      await hides(page, "Loading");
    },
    {token: studio.tokenFor("rita", "--read-only")},
  );
});

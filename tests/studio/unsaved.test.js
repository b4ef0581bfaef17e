/** Unsaved work belongs to a level's identity, a user and a tab. */
import assert from "node:assert/strict";
import {after, test} from "node:test";
import {
  addAt,
  answer,
  choose,
  goHome,
  hides,
  hold,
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
  signIn,
  startSampleStudio,
} from "./support.js";

const {studio, track, editing: editingAs, revisionsOf} = await startSampleStudio({token: "secret"});
after(() => studio.stop());

const [ANA, BEN] = ["ana", "ben"].map((name) => studio.tokenFor(name));
const editing = (act, options) => editingAs(act, {token: ANA, ...options});
const reload = (page) => previewAfter(page, () => page.reload());

test("opening an old revision sets unsaved work aside, where it can be opened again", () =>
  editing(async (page) => {
    await setSeed(page, 2);
    await saveAs(page, 2);
    await setSeed(page, 3);
    await openTab(page, "History");
    await press(page.getByLabel("Revision 1"), "Open");
    await shows(page.getByRole("dialog"), "will be set aside");
    assert.equal((await previewAfter(page, () => answer(page, "Open"))).level.seed, 1);
    await saveAs(page, 3);
    await page.evaluate(() => sessionStorage.clear());
    await reload(page);
    await openTab(page, "History");
    assert.equal((await previewAfter(page, () => press(page.getByLabel("Set aside"), "Open"))).level.seed, 3);
    await shows(page.getByRole("banner"), "Unsaved changes");
  }));

test("work follows its level through a rename, and never lands on a namesake", () =>
  editing(async (page, _, name) => {
    await addAt(page, {time: 1, x: 0.3});
    await goHome(page);
    await studio.api("PATCH", `v1/levels/${name}`, {name: `${name}-moved`});
    await studio.api("PUT", `v1/levels/${name}`, {track, seed: 99});
    await page.reload();
    const namesake = await openLevel(page, name);
    assert.deepEqual([namesake.level.seed, placed(namesake)], [99, []]);
    await goHome(page);
    assert.equal(placed(await openLevel(page, `${name}-moved`)).length, 1);

    await studio.api("PATCH", `v1/levels/${name}-moved`, {name: `${name}-again`});
    await studio.api("PUT", `v1/levels/${name}-moved`, {track, seed: 98});
    assert.equal(placed(await reload(page)).length, 1);
    await saveAs(page, 2);
    const counts = await Promise.all(
      ["", "-moved", "-again"].map(async (end) => (await revisionsOf(name + end)).length),
    );
    assert.deepEqual(counts, [1, 1, 2]);
  }));

test("each tab has a draft of its own, and a closed tab's is not lost", () =>
  editing(async (page) => {
    await setSeed(page, 3);
    const other = await page.context().newPage();
    assert.equal((await previewAfter(other, () => other.goto(page.url()))).level.seed, 1);
    await setSeed(other, 4);
    assert.equal((await reload(page)).level.seed, 3);
    assert.equal((await reload(other)).level.seed, 4);
    await other.close();
    await saveAs(page, 2);
    await openTab(page, "History");
    assert.equal((await previewAfter(page, () => press(page.getByLabel("From another tab"), "Open"))).level.seed, 4);
    await shows(page, "You saved revision 2");
  }));

test("signing out keeps work from the next person, and for its owner", () =>
  editing(async (page) => {
    await setSeed(page, 3);
    await press(page, "Sign out");
    assert.equal((await previewAfter(page, () => signIn(page, BEN))).level.seed, 1);
    assert.ok(await page.getByRole("button", {name: "Undo"}).isDisabled());
    await press(page, "Sign out");
    assert.equal((await previewAfter(page, () => signIn(page, ANA))).level.seed, 3);
  }));

test("signing out while an edit is on its way asks first, and staying keeps the token", () =>
  editing(async (page) => {
    const release = await hold(page, "**/v1/edit");
    await page.mouse.dblclick(...(await pointOf(page, {time: 1, x: 0.3})));
    await press(page, "Sign out");
    await answer(page, "Cancel");
    await previewAfter(page, release);
    assert.equal(placed(await reload(page)).length, 1);

    await hold(page, "**/v1/edit");
    await page.mouse.dblclick(...(await pointOf(page, {time: 1, x: 0.7})));
    await press(page, "Sign out");
    await answer(page, "Sign out");
    await shows(page, "This server needs a token");
  }));

test("a tab that is asking for a token follows a sign-in in another", () =>
  editing(async (page) => {
    await setSeed(page, 3);
    await press(page, "Sign out");
    await shows(page, "This server needs a token");
    const other = await page.context().newPage();
    await other.goto(studio.url);
    assert.equal((await previewAfter(page, () => signIn(other, ANA))).level.seed, 3);
  }));

test("Discard can be undone, with text that has a syntax error", () =>
  editing(async (page) => {
    const broken = '{"extends": "hyperspace@2",\n  "density" 2}';
    await openTab(page, "Text");
    await recipeText(page).fill(broken);
    await press(page, "Save");
    await shows(page, "Mend it or revert it");
    await press(page, "Discard");
    await hides(page, "Unsaved changes");
    assert.equal(await page.locator(".toast.error").count(), 0, "the notice is no longer true");
    await reload(page);
    await press(page, "Undo");
    await openTab(page, "Text");
    assert.equal(await recipeText(page).inputValue(), broken);
  }));

test("typed text stays as it was typed, and a key that is there twice is pointed out", () =>
  editing(async (page) => {
    const typedAfterReload = async (text) => {
      await recipeText(page).fill(text);
      await reload(page);
      await openTab(page, "Text");
      return recipeText(page).inputValue();
    };
    const [loose, twice] = ['{ "density" :1.50,\n\n\t"extends":"hyperspace@2" }', '{"density": 1,\n"density": 2}'];
    await openTab(page, "Text");
    assert.equal(await typedAfterReload(loose), loose);
    assert.equal(await typedAfterReload(twice), twice);
    await shows(page, /Line 2.*"density" is there twice/);
    await press(page, "Save");
    await shows(page, "Mend it or revert it");
  }));

test("Undo and Redo outlast a reload and a save", () =>
  editing(async (page, first) => {
    const added = await addAt(page, {time: 1, x: 0.3});
    await saveAs(page, 2);
    const reseeded = await setSeed(page, 3);
    await reload(page);
    for (const [key, {level}] of [
      ["Undo", added],
      ["Undo", first],
      ["Redo", added],
      ["Redo", reseeded],
    ]) {
      assert.deepEqual((await previewAfter(page, () => press(page, key))).level, level);
      await reload(page);
    }
  }));

test("release 1's draft opens", () =>
  editing(async (page, _, name) => {
    const design = {
      track,
      seed: 8,
      recipe: {extends: "hyperspace@1", density: 0.5},
      script: "wait(3) spawn('gem', 0.5)",
    };
    await page.evaluate(
      ([key, draft]) => localStorage.setItem(key, JSON.stringify(draft)),
      [`warpbeat.draft.1.level/${name}`, {base: 1, design, brokenText: null}],
    );
    const {sent} = await reload(page);
    assert.deepEqual([sent.seed, sent.recipe, sent.script_text], [8, design.recipe, design.script]);
    await shows(page, "Your unsaved changes are back");
  }));

test("work on a mix that a colleague deletes is set aside, and the saved level still opens", () =>
  editing(
    async (page) => {
      await openTab(page, "Grid");
      await press(page, "Swap in a new mix");
      await choose(page, () => answer(page, "Upload a file"), studio.sound("padded.wav", "pad", 1));
      const {sent} = await previewAfter(page, () => answer(page, "Use it"));
      await studio.api("DELETE", `v1/tracks/${sent.track}`);
      assert.equal((await reload(page)).sent.track, track);
      await shows(page, "set aside under History");
      await openTab(page, "History");
      await page.getByRole("row", {name: "Set aside"}).waitFor();
    },
    {expected: /404/},
  ));

test("work whose revision has been pruned opens, and merges", () =>
  editing(
    async (page, _, name) => {
      await setSeed(page, 3);
      await studio.api("PUT", `v1/levels/${name}`, {track, recipe: {extends: "hyperspace@2", density: 0.5}});
      await studio.api("DELETE", `v1/levels/${name}/revisions/1`);
      assert.equal((await reload(page)).level.seed, 3);
      await shows(page, "Revision 1, which your unsaved changes grew from, has been deleted");
      const {sent} = await previewAfter(page, () => press(page, "Bring it in"));
      assert.deepEqual([sent.seed, sent.recipe.density], [3, 0.5]);
    },
    {expected: /404/},
  ));

test("a browser with no room says so, and keeps the work while the page is open", () =>
  editing(async (page) => {
    await page.evaluate(() => {
      for (let size = 1 << 22, count = 0; size >= 1; count++)
        try {
          localStorage.setItem(`ballast ${count}`, "x".repeat(size));
        } catch {
          size >>= 1;
        }
    });
    await setSeed(page, 3);
    await shows(page, "no room for your unsaved changes");
    await goHome(page);
    assert.equal((await previewAfter(page, () => page.goBack())).level.seed, 3);
    await shows(page, "no room for your unsaved changes");
    const question = page.waitForEvent("dialog");
    page.evaluate(() => location.reload()).catch(() => {});
    await (await question).dismiss();
    await saveAs(page, 2);
    await hides(page, "no room for your unsaved changes");
  }));

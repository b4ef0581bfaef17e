/** The library, the keys, and the smallest screen. */
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {after, test} from "node:test";
import {
  answer,
  choose,
  giveName,
  goHome,
  hides,
  openTab,
  press,
  previewAfter,
  setSeed,
  shows,
  startSampleStudio,
  until,
} from "./support.js";

const {studio, track, editing, newLevel} = await startSampleStudio();
after(() => studio.stop());

const titles = (page) => page.getByRole("article").getByRole("heading").allTextContents();

async function addTrack(title, ...effects) {
  const {id} = await studio.api("POST", "v1/tracks", readFileSync(studio.sound("track.wav", ...effects)));
  await studio.api("PATCH", `v1/tracks/${id}`, {title});
  await until(async () => (await studio.api("GET", `v1/tracks/${id}`)).status === "ready");
  return id;
}

test("search ignores case and accents, puts the best match first, and is kept on Back", async () => {
  await addTrack("Café", "trim", 22, 3);
  await addTrack("Decafeinated nights", "trim", 26, 3);
  await studio.visit("", async (page) => {
    await page.getByLabel("Search").fill("CAFE");
    await hides(page, "Slipstream");
    assert.deepEqual(await titles(page), ["Café", "Decafeinated nights"]);
    await previewAfter(page, () => page.getByRole("link", {name: "New level"}).first().click());
    await page.goBack();
    await shows(page, "Decafeinated");
    assert.deepEqual([await page.getByLabel("Search").inputValue(), (await titles(page)).length], ["CAFE", 2]);
  });
});

test("a rename can be undone, and a stale row changes nothing", async () => {
  const name = await newLevel();
  await studio.visit(
    "",
    async (page) => {
      await press(page, `Rename ${name}`);
      await giveName(page, "oops", "Rename");
      await press(page, "Undo");
      await page.getByRole("link", {name, exact: true}).waitFor();
      await press(page.getByRole("article", {name: "Slipstream"}), "Rename the track");
      await giveName(page, "Oops", "Rename");
      await press(page, "Undo");
      await page.getByRole("article", {name: "Slipstream"}).waitFor();

      await press(page, `Delete ${name}`);
      await studio.api("PUT", `v1/levels/${name}`, {track, seed: 2});
      await answer(page, "Delete");
      await shows(page, "nothing was done");
      assert.equal((await studio.api("GET", `v1/levels/${name}`)).revision, 2);
    },
    /status of 412/,
  );
});

test("an upload that broke off can be retried, and a track's warnings are on its card", () =>
  studio.visit(
    "",
    async (page) => {
      await page.route("**/v1/tracks?*", (route) => route.abort(), {times: 1});
      await choose(
        page,
        () => page.getByText("Drop audio files").click(),
        studio.sound("hush.wav", "trim", 0, 3, "vol", 0),
      );
      await press(page, "Retry");
      await shows(page.getByRole("article", {name: "hush"}).getByLabel("Warnings"), "No pulse was found");
    },
    /ERR_FAILED/,
  ));

test("the library lists unsaved work, also of a level that has been deleted", () =>
  editing(async (page, _, oldName) => {
    await setSeed(page, 6);
    await goHome(page);
    const name = `${oldName}-moved`;
    await studio.api("PATCH", `v1/levels/${oldName}`, {name});
    await page.reload();
    await shows(page.getByLabel("Unsaved work"), name);
    await press(page, `Delete ${name}`);
    await shows(page.getByRole("dialog"), "Your unsaved changes to it stay");
    await answer(page, "Delete");
    await page.getByRole("link", {name, exact: true}).waitFor({state: "hidden"});
    const unsaved = page.getByRole("region", {name: "Unsaved work"});
    await shows(unsaved, "its level has been deleted");
    assert.equal((await previewAfter(page, () => unsaved.getByRole("link", {name: "Open"}).click())).level.seed, 6);
    await goHome(page);
    await press(unsaved, "Delete");
    await answer(page, "Delete");
    await unsaved.waitFor({state: "hidden"});
  }));

test("work whose track has been deleted opens once the file is added again", async () => {
  const file = studio.sound("gone.wav", "trim", 0, 12);
  const add = async () => (await studio.api("POST", "v1/tracks", readFileSync(file))).id;
  const id = await add();
  await studio.visit(
    `#/track/${id}`,
    async (page) => {
      await setSeed(page, 6);
      await goHome(page);
      await studio.api("DELETE", `v1/tracks/${id}`);
      await page.getByLabel("Unsaved work").getByRole("link", {name: "Open"}).click();
      await shows(page, "Add the same audio file again");
      await add();
      assert.equal((await previewAfter(page, () => press(page, "Try again"))).level.seed, 6);
    },
    /status of 404/,
  );
});

test("Space plays wherever the focus is, and presses nothing", () =>
  editing(async (page) => {
    await openTab(page, "Rules");
    const controls = [
      page.getByRole("button", {name: "Lock"}),
      page.getByLabel("Enable phrases"),
      page.getByLabel("Snap"),
      page.getByLabel("kick weight"),
    ];
    for (const control of controls) {
      await control.focus();
      for (const next of ["Pause", "Play"]) {
        await page.keyboard.press("Space");
        await page.getByRole("button", {name: next, exact: true}).waitFor();
      }
    }
    assert.equal(await page.getByText("Unsaved changes").count(), 0);
  }));

test("[ and ] work when they are typed with AltGr or Option", () =>
  editing(async (page) => {
    const type = (key, modifiers) =>
      page.evaluate((init) => document.body.dispatchEvent(new KeyboardEvent("keydown", {bubbles: true, ...init})), {
        key,
        ...modifiers,
      });
    await type("]", {ctrlKey: true, altKey: true});
    await shows(page, "Section B");
    await type("]", {modifierAltGraph: true});
    await shows(page, "Section C");
    await type("[", {altKey: true});
    await shows(page, "Section B");
  }));

/** Controls and texts that cover each other, or pass the window's right edge. It runs in the page. */
function overlaps() {
  const boxes = [
    ...document.querySelectorAll("button, a, input, select, canvas, output, h1, h2, h3, p, .badge, [role=tab]"),
  ].flatMap((element) => {
    const box = element.getBoundingClientRect();
    const {left, right} = box;
    const shown = element.closest("[role=tabpanel], .inspector, .chooser ul, .library")?.getBoundingClientRect() ?? box;
    const [top, bottom] = [Math.max(box.top, shown.top), Math.min(box.bottom, shown.bottom)];
    return right > left && bottom > top ? {element, left, top, right, bottom} : [];
  });
  const name = ({element}) => element.ariaLabel ?? element.textContent;
  const cover = (a, b) =>
    !a.element.contains(b.element) &&
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return boxes.flatMap((box, index) => [
    ...(box.right > innerWidth + 1 ? [`${name(box)} is off the screen`] : []),
    ...boxes
      .slice(index + 1)
      .filter((other) => cover(box, other))
      .map((other) => `${name(box)} covers ${name(other)}`),
  ]);
}

test("nothing overlaps at 1024 by 768, with all that the bars can hold", async (t) => {
  const crowded = await startSampleStudio({token: "secret"});
  t.after(() => crowded.studio.stop());
  const name = "a-level-with-a-very-long-name-that-goes-on-and-on-and-on";
  const store = (seed) =>
    crowded.studio.api("PUT", `v1/levels/${name}`, {
      track,
      seed,
      recipe: {extends: "hyperspace@2", regions: [{name: "calm", from: 5, to: 9}]},
    });
  await store(1);
  await crowded.studio.api("POST", `v1/levels/${name}/publish`, {revision: 1});
  await store(2);
  const act = async (page) => {
    await setSeed(page, 3);
    await store(4);
    await shows(page, "saved revision 3");
    for (const tab of ["Level", "Rules", "Paths", "Grid", "Text", "Report", "History", "Regions"]) {
      await openTab(page, tab);
      assert.deepEqual(await page.evaluate(overlaps), [], tab);
    }
    await press(page, "calm");
    await shows(page, "Settings here");
    assert.deepEqual(await page.evaluate(overlaps), []);
    await goHome(page);
    await shows(page, "Unsaved work");
    assert.deepEqual(await page.evaluate(overlaps), []);
    await page.getByRole("link", {name: "See the mix"}).click();
    await shows(page, "Analysis EQ");
    assert.deepEqual(await page.evaluate(overlaps), []);
  };
  await crowded.opening(name, act, {
    token: crowded.studio.tokenFor("someone-with-a-long-name"),
    viewport: {width: 1024, height: 768},
  });
});

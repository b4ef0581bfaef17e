/** From a file to a published level and back, as a designer goes. */
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {after, before, test} from "node:test";
import {
  answer,
  choose,
  dragFrom,
  fill,
  openTab,
  pointOf,
  press,
  previewAfter,
  shows,
  signIn,
  startStudio,
  until,
  within,
} from "./support.js";

let studio;
before(async () => (studio = await startStudio({token: "secret"})));
after(() => studio.stop());

test("upload, edit, reroll, fly, mend the grid, publish, fetch and roll back", () =>
  studio.visit("", async (page) => {
    await signIn(page, "secret");
    await shows(page, "No tracks yet");
    await choose(page, () => page.getByText("Drop audio files").click(), studio.sound("My Song.wav", "trim", 0, 60));
    await shows(page, "1:00 · 132 BPM");
    await until(() => page.locator(".thumbnail img").evaluate((image) => image.naturalWidth === 256));
    const {level: first} = await previewAfter(page, () => page.getByRole("link", {name: "New level"}).click());

    const gem = first.spawns.find(({time, prototype}) => time > 10 && prototype === "shard");
    const target = {time: gem.time + 60 / 132 / 4 + 0.03, x: gem.x + (gem.x < 0.5 ? 0.1 : -0.1)};
    const edited = await previewAfter(page, async () =>
      dragFrom(page, await pointOf(page, gem), await pointOf(page, target)),
    );
    const moved = edited.level.spawns.find(({id}) => id === "edit-1");
    assert.ok(Math.abs(moved.time - (target.time - 0.03)) < 0.003, "it snaps to a quarter of a beat");
    assert.ok(Math.abs(moved.x - target.x) < 0.01);
    assert.equal(edited.sent.recipe.extends, "hyperspace@2");
    assert.deepEqual(
      edited.sent.recipe.difficulties.normal.deleted.map(({at, x, moved_to: id}) => [at, x, id]),
      [[gem.time, gem.x, "edit-1"]],
    );
    assert.ok(!edited.level.spawns.some(({id}) => id === gem.id));
    assert.deepEqual(edited.report.warnings, []);

    await page.keyboard.press("Escape");
    for (const section of ["B", "C"]) {
      await page.keyboard.press("]");
      await shows(page, `Section ${section}`);
    }
    const rerolled = await previewAfter(page, () => press(page, "Reroll"));
    assert.notDeepEqual(within(rerolled.level, 24, 48), within(edited.level, 24, 48));
    const {start, end} = first.sections.find(({label}) => label === "C");
    assert.deepEqual(within(rerolled.level, 0, start - 0.001), within(edited.level, 0, start - 0.001));
    assert.deepEqual(within(rerolled.level, end, Infinity), within(edited.level, end, Infinity));

    await press(page, "Fly");
    await shows(page, `0:${Math.ceil(start) + 1} /`);
    await page.keyboard.press("Escape");
    await shows(page.getByLabel("Inspector"), "Test flight");
    await page.getByRole("button", {name: "Lock"}).focus();
    for (const next of ["Pause", "Play"]) {
      await page.keyboard.press("Space");
      await page.getByRole("button", {name: next, exact: true}).waitFor();
    }
    assert.deepEqual((await previewAfter(page, () => page.reload())).level, rerolled.level);

    await press(page, "Publish");
    assert.equal(await page.getByLabel("Name", {exact: true}).inputValue(), "my-song");
    await answer(page, "Publish");
    await answer(page, "Copy game url");
    await shows(page, "Game URL copied");
    const address = await page.evaluate(() => navigator.clipboard.readText());
    const fetchLevel = async () => (await fetch(address)).json();
    assert.deepEqual(await fetchLevel(), rerolled.level);
    await answer(page, "Done");

    await openTab(page, "Grid");
    const halved = await previewAfter(page, () => press(page, "Half"));
    assert.equal(halved.level.tempo.bpm, 66);
    assert.equal(halved.level.spawns.find(({id}) => id === "edit-1").time, moved.time);
    await press(page, "Publish");
    await answer(page, "Done");
    assert.equal((await fetchLevel()).tempo.bpm, 66);

    await openTab(page, "History");
    await press(page, "Roll back");
    await answer(page, "Roll back");
    await shows(page, "Games now get revision 1");
    assert.deepEqual(await fetchLevel(), rerolled.level);
    // Until the next frame, revision 2 still has a button of that name.
    await press(page.getByRole("row", {name: "Revision 1"}), "Unpublish");
    await answer(page, "Unpublish");
    await until(async () => (await fetch(address)).status === 404);
  }));

test("a first visit to an empty store offers the sample", async (t) => {
  const empty = await startStudio();
  t.after(() => empty.stop());
  await empty.visit("", async (page) => {
    await press(page, "Try the sample");
    await shows(page, "1:38 · 132 BPM");
  });
});

test("a wrong token is asked for again, and each failed file says why", () =>
  studio.visit(
    "",
    async (page) => {
      await signIn(page, "guess");
      await shows(page, "unknown or revoked");
      await signIn(page, "secret");
      await shows(page, "Drop audio files");
      const slow = [...readFileSync(studio.sound("slow.wav", "trim", 0, 0.2, "rate", 4000))];
      await page.evaluate((bytes) => {
        const dataTransfer = new DataTransfer();
        for (const file of [
          new File(["only words"], "notes.txt"),
          new File([new Uint8Array(bytes)], "slow.wav"),
          new File([], "empty.mp3"),
        ])
          dataTransfer.items.add(file);
        window.dispatchEvent(new DragEvent("drop", {dataTransfer}));
      }, slow);
      for (const reason of ["notes.txt: is not audio", "limit of 8 to 384 kHz", "It is empty"])
        await shows(page, reason);
    },
    /status of (401|413)/,
  ));

test("a title that holds HTML stays text, and can be searched for", async () => {
  const title = '<img src=x onerror="document.title=1"><b>bold';
  const {id} = await studio.api("POST", "v1/tracks", readFileSync(studio.sound("short.wav", "trim", 22, 5)));
  await studio.api("PATCH", `v1/tracks/${id}`, {title});
  await studio.visit("", async (page) => {
    await signIn(page, "secret");
    await fill(page.getByLabel("Search"), "BOLD");
    await page.getByRole("link", {name: "New level"}).click();
    assert.equal(await page.getByRole("heading", {level: 1}).textContent(), title);
    assert.equal(await page.locator("img[src=x], h1 b").count(), 0);
    await page.goBack();
    await fill(page.getByLabel("Search"), "no such song");
    await shows(page, "Nothing matches");
  });
});

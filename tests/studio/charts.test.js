/** Editing a chart of the keys game, and a level of events. */
import assert from "node:assert/strict";
import {after, test} from "node:test";
import {
  BEAT,
  answer,
  choose,
  dragFrom,
  fill,
  giveName,
  hides,
  lastPreview,
  openTab,
  placed,
  pointInLane,
  press,
  previewAfter,
  recipeChoice,
  recipeText,
  saveAs,
  settle,
  shows,
  startSampleStudio,
  until,
} from "./support.js";

const {studio, editing, opening, newLevel} = await startSampleStudio();
after(() => studio.stop());

const KEYS = {extends: "keys@1"};
const EMPTY = {...KEYS, density: 0};
const at = (page, beat, lane) => pointInLane(page, beat * BEAT, lane);
const inBeats = (seconds = 0) => Math.round((20 * seconds) / BEAT) / 20;
/** Each placed note as its beat, its lane and its beats held. */
const notesOf = (preview) => placed(preview).map(({time, lane, duration}) => [inBeats(time), lane, inBeats(duration)]);
const typed = async (page, key) => notesOf(await previewAfter(page, () => page.keyboard.press(key)));
const dragged = async (page, from, to) => notesOf(await previewAfter(page, () => dragFrom(page, from, to)));
const addNote = (page, beat, lane) =>
  previewAfter(page, async () => page.mouse.dblclick(...(await at(page, beat, lane))));
const labelled = (page, label) => page.getByLabel(label, {exact: true});
const countOf = (page, role, name) => page.getByRole(role, {name, exact: true}).count();

test("the mouse adds, moves, holds and selects notes, and a refusal marks its note", () =>
  editing(
    async (page) => {
      assert.deepEqual(notesOf(await addNote(page, 4.05, 1)), [[4, 1, 0]]);
      assert.deepEqual(await dragged(page, await at(page, 4, 1), await at(page, 6.05, 2)), [[6, 2, 0]]);
      const [x, y] = await at(page, 6, 2);
      assert.deepEqual(await dragged(page, [x + 13, y], await at(page, 8.05, 2)), [[6, 2, 2]]);
      assert.deepEqual(await dragged(page, await at(page, 8, 2), await at(page, 9.5, 0)), [[6, 2, 3.5]]);
      assert.deepEqual(await dragged(page, await at(page, 7, 2), await at(page, 8, 2)), [[7, 2, 3.5]]);

      await addNote(page, 9, 3);
      const [left, top] = await at(page, 9, 2);
      const redPixels = () =>
        page.locator(".stage canvas").evaluate(
          (canvas, [across, down]) => {
            const {data} = canvas
              .getContext("2d")
              .getImageData(across - 15, down - canvas.getBoundingClientRect().top, 30, 1);
            return data.filter((red, index) => index % 4 === 0 && red > 200 && data[index + 1] < 100).length;
          },
          [left, top],
        );
      assert.equal(await redPixels(), 0);
      await dragged(page, await at(page, 9, 3), [left, top]);
      await shows(page.getByRole("alert"), "comes while its key is held");
      await shows(page.getByLabel("Inspector"), "Cannot be played");
      assert.ok((await redPixels()) > 0);
      await press(page, "Save");
      await shows(page, "Nothing was saved");
      await typed(page, "Control+z");

      await dragFrom(page, await at(page, 12, 0), await at(page, 8, 3));
      await shows(page, "2 notes");
      const pushed = await dragged(page, await at(page, 9, 3), await at(page, 9, -1));
      assert.deepEqual(pushed, [
        [7, 0, 3.5],
        [9, 1, 0],
      ]);
      assert.deepEqual((await dragged(page, await at(page, 10.5, 0), await at(page, 6, 0)))[0], [7, 0, 0]);
    },
    {recipe: EMPTY, expected: /willReadFrequently/},
  ));

test("the keyboard and the inspector do the same, and copy notes to another difficulty", () =>
  editing(
    async (page) => {
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("ArrowRight");
      assert.deepEqual(await typed(page, "a"), [[2, 0, 0]]);
      // The first has nowhere to go, and the rest wait their turns.
      for (const key of ["ArrowUp", "ArrowDown", "ArrowRight", "h"]) await page.keyboard.press(key);
      assert.deepEqual(await typed(page, "Shift+ArrowRight"), [[2.25, 1, 1.25]]);
      assert.deepEqual(await typed(page, "d"), [
        [2.25, 1, 1.25],
        [4.25, 1, 1.25],
      ]);
      assert.deepEqual((await typed(page, "h"))[1], [4.25, 1, 0]);
      await previewAfter(page, () => labelled(page, "Lane").selectOption("3"));
      assert.deepEqual(notesOf(await previewAfter(page, () => fill(labelled(page, "Held for"), 3)))[1], [4.25, 3, 3]);
      await page.keyboard.press("Control+c");
      await shows(page, "1 note copied");
      assert.equal((await typed(page, "Delete")).length, 1);
      assert.deepEqual(await typed(page, "4"), []);
      assert.deepEqual(await typed(page, "Control+v"), [[2, 3, 3]]);
      await page.keyboard.press("Control+v");
      await shows(page, "There is already a note");
    },
    {recipe: EMPTY, expected: /status of 4/},
  ));

test("a locked chart outlasts a reroll, and other games and fewer lanes say what they set aside", () =>
  editing(async (page) => {
    await previewAfter(page, () => recipeChoice(page).selectOption("keys@1"));
    await addNote(page, 1, 3);
    await page.keyboard.press("Escape");
    await page.keyboard.press("]");
    await shows(page, "Section B");
    await previewAfter(page, () => press(page, "Reroll"));
    const locked = await previewAfter(page, () => press(page, "Lock"));
    const rerolled = await previewAfter(page, () => press(page, "Reroll all"));
    assert.ok(notesOf(locked).length > 20);
    assert.deepEqual(notesOf(rerolled), notesOf(locked));

    await labelled(page, "Lanes").selectOption("3");
    await shows(page.getByRole("dialog"), "there is no lane 3");
    await answer(page, "Cancel");
    await settle(page);
    assert.equal(await labelled(page, "Lanes").inputValue(), "4");
    await recipeChoice(page).selectOption("hyperspace@2");
    await shows(page.getByRole("dialog"), /\d placed or deleted spawns? of another game/);
    assert.equal(placed(await previewAfter(page, () => answer(page, "Switch"))).length, 0);
    await page.getByRole("button", {name: "Fly"}).waitFor();
    await saveAs(page, 2);
    await openTab(page, "History");
    await shows(page.getByLabel("Revision 2"), /Set aside, the passage from [\d.]+ s: locked/);
    await openTab(page, "Level");
    const back = await previewAfter(page, () => recipeChoice(page).selectOption("keys@1"));
    assert.deepEqual(back.level.spawns, rerolled.level.spawns);
  }));

test("two people's notes merge, a clash shows their lanes, and a new mix keeps them", async () => {
  const name = await newLevel(KEYS);
  await opening(name, (ana) =>
    opening(name, async (ben) => {
      for (const [page, lane] of [
        [ana, 0],
        [ben, 3],
      ]) {
        await addNote(page, 1, lane);
        await page.keyboard.press(".");
        await shows(page, "Here because of");
        await previewAfter(page, () => fill(labelled(page, "Held for"), lane ? 0.5 : 0.75));
      }
      await saveAs(ben, 2);
      await press(ana, "Save");
      await shows(ana.getByRole("dialog"), /lane \d, held for 0.227 s/);
      await ana.getByRole("radio", {name: /mine$/}).check();
      await answer(ana, "Merge");
      await shows(ana, "Saved as revision 3");
      await settle(ana);
      const merged = notesOf(await lastPreview(ana));
      assert.deepEqual(
        merged.map(([, , held]) => held),
        [0, 0, 0.75],
      );

      await openTab(ana, "Grid");
      const later = studio.sound("later.wav", "pad", 4 * BEAT, "trim", 0, 30);
      await press(ana, "Swap in a new mix");
      await choose(ana, () => answer(ana, "Upload a file"), later);
      const moved = notesOf(await previewAfter(ana, () => answer(ana, "Use it")));
      assert.deepEqual(
        moved,
        merged.map(([beat, ...rest]) => [beat + 4, ...rest]),
      );
    }),
  );
});

test("notes that are added and deleted while a colleague switches games are there on switching back", async () => {
  const added = {id: "edit-1", at: BEAT, lane: 0, edit: true};
  const name = await newLevel({...EMPTY, difficulties: {normal: {spawns: [added]}}});
  await opening(name, (ana) =>
    opening(name, async (ben) => {
      await ana.keyboard.press(".");
      await previewAfter(ana, () => ana.keyboard.press("Delete"));
      await addNote(ana, 3, 2);
      await recipeChoice(ben).selectOption("hyperspace@2");
      await previewAfter(ben, () => answer(ben, "Switch"));
      await saveAs(ben, 2);

      await press(ana, "Save");
      await shows(ana.getByRole("dialog"), "1 placed or deleted spawn of another game");
      await answer(ana, "Merge");
      await shows(ana, "Saved as revision 3");
      await settle(ana);
      assert.equal((await lastPreview(ana)).level.game, undefined);
      await openTab(ana, "Level");
      const back = await previewAfter(ana, () => recipeChoice(ana).selectOption("keys@1"));
      assert.deepEqual(notesOf(back), [[3, 2, 0]]);
    }),
  );
});

test("a note stays on the grid however often it is nudged", () =>
  editing(
    async (page) => {
      await addNote(page, 4, 1);
      for (let step = 0; step < 8; step++) await typed(page, "ArrowRight");
      const {level} = await lastPreview(page);
      assert.ok(Math.abs(level.spawns[0].time - level.beats[6].time) < 0.001, String(level.spawns[0].time));
    },
    {recipe: EMPTY},
  ));

test("a merge with a colleague's fewer lanes says what it sets aside", async () => {
  const name = await newLevel(EMPTY);
  await opening(name, (ana) =>
    opening(name, async (ben) => {
      await addNote(ana, 3, 3);
      await previewAfter(ben, () => labelled(ben, "Lanes").selectOption("2"));
      await saveAs(ben, 2);
      await press(ana, "Save");
      await shows(ana.getByRole("dialog"), "there is no lane 3");
      await answer(ana, "Merge");
      await shows(ana, "Saved as revision 3");
    }),
  );
});

test("a chart's forms and report are its own, also while its recipe has a mistake", () =>
  editing(
    async (page) => {
      assert.equal(await countOf(page, "tab", "Paths"), 0);
      await openTab(page, "Rules");
      await previewAfter(page, () => page.getByRole("group", {name: "Lanes"}).getByLabel("0").uncheck());
      await previewAfter(page, () => fill(labelled(page, "Holds"), 0));
      const {level} = await previewAfter(page, () => page.getByRole("slider", {name: "roll"}).fill("0"));
      assert.ok(level.spawns.length > 100);
      assert.ok(level.spawns.every(({lane, duration, cause}) => lane > 0 && !duration && cause.formation !== "roll"));
      await openTab(page, "Report");
      await shows(page.getByLabel("Notes by lane"), /^0%$/);
      await shows(page, "Lane 0 has 0% of the notes");
      assert.deepEqual(
        [await countOf(page, "img", "Strain over time"), await page.getByText("Expected hits").count()],
        [1, 0],
      );

      await openTab(page, "Regions");
      assert.deepEqual([await labelled(page, "Gap").count(), await labelled(page, "Overlap").count()], [0, 1]);
      await press(page, "Add region");
      await previewAfter(page, () => giveName(page, "intro", "Add"));
      const trilled = await previewAfter(page, () => labelled(page, "Pattern").selectOption("trill"));
      assert.equal(trilled.level.spawns[0].cause.formation, "trill");

      await openTab(page, "Text");
      await previewAfter(page, () => recipeText(page).fill('{"extends": "keys@1", "lanes": 9}'));
      await previewAfter(page, () => press(page, "hard"));
      await shows(page, "The timeline is out of date");
      assert.equal(await countOf(page, "button", "Test play"), 1);
    },
    {recipe: KEYS, expected: /status of 4/},
  ));

test("a level of events shows its cues, edits them by rule, and offers no spawns and no game", () =>
  editing(async (page, _, name) => {
    await previewAfter(page, () => recipeChoice(page).selectOption("events@1"));
    await hides(page, "Add a spawn");
    for (const label of ["Fly", "Test play", "Lock", "Reroll", "Reroll all"])
      assert.equal(await countOf(page, "button", label), 0);
    await page.mouse.dblclick(...(await pointInLane(page, 0, 1).then(([x, y]) => [x + 200, y])));
    for (const key of ["a", "f", "Home", "."]) await page.keyboard.press(key);
    await shows(page.getByLabel("Inspector"), "Cues at 1:1.5");
    assert.equal(await page.locator("dialog, .toast").count(), 0);

    await openTab(page, "Rules");
    await press(page, "loud");
    await until(async () => (await labelled(page, "Cue name").inputValue()) === "loud");
    await previewAfter(page, () => fill(labelled(page, "Cue name"), "<b>drop</b>"));
    await previewAfter(page, () => page.getByRole("checkbox", {name: "below"}).check());
    await previewAfter(page, () => fill(labelled(page, "above intensity"), 0.5));
    await press(page, "Add property");
    await previewAfter(page, () => giveName(page, "colour", "Add"));
    const {level, sent} = await previewAfter(page, () => fill(labelled(page, "colour"), "red"));
    assert.deepEqual(sent.recipe.rules, [
      {name: "loud", cue: "<b>drop</b>", on: [{above: 0.5}, "below"], properties: {colour: "red"}},
    ]);
    assert.equal(level.cues.find((cue) => cue.name === "<b>drop</b>").properties.colour, "red");
    await previewAfter(page, () => fill(labelled(page, "colour"), 3));
    await press(page, "Make colour a curve");
    const curved = await previewAfter(page, () => answer(page, "Apply"));
    assert.equal(curved.level.cues.find((cue) => cue.name === "<b>drop</b>").properties.colour, 3);
    await press(page, "bar");
    const plain = await previewAfter(page, () => press(page, "Remove intensity"));
    assert.equal(plain.level.cues.find((cue) => cue.name === "bar").properties.intensity, undefined);

    await press(page, "Publish");
    await answer(page, "Done");
    await page.goto(`${studio.url}#/play/${name}`);
    await shows(page, "There is nothing to play here");
    await shows(page, "<b>drop</b>");
    assert.equal(await countOf(page, "button", "Play"), 0);
  }));

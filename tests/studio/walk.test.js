/**
 * Two people do a few hundred random things to one level. Each places, moves and deletes markers on beats of their
 * own, and a model says which markers each screen and each revision must have. WARPBEAT_WALK gives another seed.
 */
import assert from "node:assert/strict";
import {after, test} from "node:test";
import {
  BEAT,
  doubleClick,
  dragFrom,
  fill,
  goHome,
  lastPreview,
  openLevel,
  pointOf,
  press,
  previewAfter,
  seededRandom,
  settle,
  shows,
  startSampleStudio,
} from "./support.js";

const {studio, newLevel, opening} = await startSampleStudio({token: "secret"});
after(() => studio.stop());

const ACTIONS = 300;
const SEED = Number(process.env.WARPBEAT_WALK ?? 1);
const random = seededRandom(SEED);
const pick = (items) => items[Math.floor(random() * items.length)];
/** The smallest spawn wins a click, so a marker can be picked up wherever it lies. */
const RECIPE = {extends: "hyperspace@2", density: 0.3, prototypes: {marker: {role: "decor", radius: 0.01}}};
const PLACES = [0.1, 0.3, 0.5, 0.7, 0.9];

let name = await newLevel(RECIPE);
/** The markers of each revision, as {ana: {beat: x}, ben: {beat: x}}. */
const revisions = [null, {ana: {}, ben: {}}];

const markersOf = (level) =>
  level.spawns
    .filter(({prototype}) => prototype === "marker")
    .map(({time, x}) => `${Math.round(time / BEAT)} ${x.toFixed(1)}`)
    .sort();
const expected = (...sets) =>
  sets
    .flatMap(Object.entries)
    .map(([beat, x]) => `${beat} ${x}`)
    .sort();

class Person {
  markers = {};
  back = [];
  forward = [];
  base = 1;

  constructor(name, colleague, page, firstBeat) {
    Object.assign(this, {name, colleague, page});
    this.beats = Array.from({length: 28}, (_, index) => firstBeat + 2 * index);
  }

  /** A step that can be undone. */
  record(changes = {}) {
    this.back.push(this.markers);
    this.forward = [];
    this.markers = Object.fromEntries(Object.entries({...this.markers, ...changes}).filter(([, x]) => x));
  }

  point(beat, x = this.markers[beat]) {
    return pointOf(this.page, {time: beat * BEAT, x});
  }

  /** One or two, with no wait between them, where nothing of the level's is in the way of a double click. */
  async add() {
    await this.page.keyboard.press("Escape");
    await this.page.getByLabel("Kind to add").selectOption("marker");
    for (let count = pick([1, 2]); count > 0; count--) {
      const beat = pick(this.beats.filter((each) => !this.markers[each]));
      if (!beat) return;
      const x = pick(
        PLACES.filter(
          (place) =>
            !this.spawns.some((spawn) => Math.abs(spawn.time - beat * BEAT) < 0.3 && Math.abs(spawn.x - place) < 0.15),
        ),
      );
      if (!x) continue;
      await this.page.mouse.dblclick(...(await this.point(beat, x)));
      this.record({[beat]: x});
    }
  }

  async move() {
    const beat = pick(Object.keys(this.markers));
    if (!beat) return;
    const x = pick(PLACES.filter((place) => place !== this.markers[beat]));
    await this.page.keyboard.press("Escape");
    await dragFrom(this.page, await this.point(beat), await this.point(beat, x));
    this.record({[beat]: x});
  }

  async remove() {
    const beat = pick(Object.keys(this.markers));
    if (!beat) return;
    await this.page.mouse.click(...(await this.point(beat)));
    await this.page.keyboard.press("Delete");
    this.record({[beat]: null});
  }

  async moveInOutage() {
    const beat = pick(Object.keys(this.markers));
    if (!beat) return;
    await this.page.route("**/v1/edit", (route) => route.abort(), {times: 1});
    await this.page.mouse.click(...(await this.point(beat)));
    await this.page.keyboard.press("ArrowRight");
  }

  async reseed() {
    await fill(this.page.getByLabel("Seed", {exact: true}), 2 + Math.floor(random() * 1e6));
    await this.page.locator(".stage canvas").focus();
    this.record();
  }

  async #step(key, from, to) {
    await this.page.keyboard.press(key);
    if (!from.length) return;
    to.push(this.markers);
    this.markers = from.pop();
  }

  undo() {
    return this.#step("Control+z", this.back, this.forward);
  }

  redo() {
    return this.#step("Control+y", this.forward, this.back);
  }

  async discard() {
    if (!(await this.page.getByRole("button", {name: "Discard"}).isVisible())) return;
    await press(this.page, "Discard");
    this.record();
    this.markers = revisions[this.base][this.name];
  }

  /** Answers whatever is asked, until the task is done. Only the seed may clash. */
  async #finishTask() {
    const {page} = this;
    const dialog = page.getByRole("dialog");
    for (;;) {
      await settle(page);
      if (!(await dialog.count())) return;
      const title = await dialog.getAttribute("aria-label");
      if (title === "You both changed this") {
        assert.deepEqual(await dialog.getByRole("rowheader").allTextContents(), ["Seed"]);
        const side = pick(["mine", "theirs"]);
        await dialog.getByLabel(`Seed: ${side}`).check();
        if (side === "theirs") this.record();
      }
      await dialog.locator(".primary").click();
    }
  }

  async #store(verb) {
    await (random() < 0.5 ? press : doubleClick)(this.page, verb);
    await this.#finishTask();
    const {revision} = await studio.api("GET", `v1/levels/${name}`);
    assert.ok(revision <= revisions.length, "one click made two revisions");
    if (revision === revisions.length) revisions.push({...revisions.at(-1), [this.name]: this.markers});
    await this.#readBase();
  }

  save() {
    return this.#store("Save");
  }

  publish() {
    return this.#store("Publish");
  }

  async bringIn() {
    if (!(await this.page.getByRole("button", {name: "Bring it in"}).isVisible())) return;
    await press(this.page, "Bring it in");
    await this.#finishTask();
    await this.#readBase();
  }

  async #readBase() {
    this.base = Number(/: revision (\d+)/.exec(await this.page.getByRole("banner").textContent())[1]);
  }

  /** With nothing unsaved it opens the newest revision, and the way back stays. */
  async #reopen(act) {
    await act();
    await this.#readBase();
  }

  reload() {
    return this.#reopen(() => previewAfter(this.page, () => this.page.reload()));
  }

  visitLibrary() {
    return this.#reopen(async () => {
      await goHome(this.page);
      await openLevel(this.page, name);
    });
  }

  async rename() {
    await studio.api("POST", `v1/levels/${name}/unpublish`);
    ({name} = await studio.api("PATCH", `v1/levels/${name}`, {name: `walk-${Math.floor(random() * 1e6)}`}));
  }

  async checkScreen(about) {
    await settle(this.page);
    const {level} = await lastPreview(this.page);
    this.spawns = level.spawns;
    assert.deepEqual(markersOf(level), expected(this.markers, revisions[this.base][this.colleague]), about);
  }
}

const WEIGHTS = {
  add: 6,
  move: 4,
  remove: 3,
  moveInOutage: 1,
  reseed: 1,
  undo: 4,
  redo: 2,
  discard: 1,
  save: 4,
  publish: 1,
  bringIn: 2,
  reload: 1,
  visitLibrary: 1,
  rename: 1,
};

async function walk(people) {
  const deck = Object.entries(WEIGHTS).flatMap(([action, weight]) => Array(weight).fill(action));
  const done = [];
  for (const person of people) await person.checkScreen();
  while (done.length < ACTIONS) {
    const [person, action] = [pick(people), pick(deck)];
    done.push(`${person.name} ${action}`);
    await person[action]();
    await person.checkScreen(`action ${done.length} of walk ${SEED}, after: ${done.slice(-12).join(", ")}`);
  }
  for (const person of people) await person.save();
  assert.ok(revisions.length > 15, "they saved too seldom to test anything");
  for (const [number, {ana, ben}] of [...revisions.entries()].slice(1)) {
    const level = await studio.api("GET", `v1/levels/${name}/revisions/${number}/timeline`);
    assert.deepEqual(markersOf(level), expected(ana, ben), `revision ${number}`);
  }
  assert.deepEqual(revisions.at(-1), {ana: people[0].markers, ben: people[1].markers});
  await shows(people[0].page.getByRole("banner"), name);
}

test("a random walk by two people loses and doubles no edit", () => {
  const as = (person, act) =>
    opening(name, act, {token: studio.tokenFor(person), expected: /ERR_FAILED|status of (404|412)/});
  return as("ana", (ana) =>
    as("ben", (ben) => walk([new Person("ana", "ben", ana, 4), new Person("ben", "ana", ben, 5)])),
  );
});

/** The rules in JavaScript give the bits of those in C: each plays the other's replays. No browser is needed. */
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {after, test} from "node:test";
import {ShipGame} from "../../studio/rules/shipgame.js";
import {Level} from "../../studio/reader/warpbeat-level.js";
import {resultOf} from "../../studio/rules/replay.js";
import {steerTo} from "../../studio/rules/steering.js";
import {stepWorld} from "../../studio/rules/step.js";
import {World} from "../../studio/rules/world.js";
import {PROGRAM, SAMPLE, seededRandom} from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "rules-"));
after(() => rmSync(folder, {recursive: true}));

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const run = (...args) => execFileSync(PROGRAM, args, {stdio: ["ignore", "pipe", "ignore"]});
const analysis = join(folder, "analysis.json");
run("analyze", SAMPLE, "--output", analysis);

test("a replay that C recorded has the same result", () => {
  const replay = readJson("tests/level/duel.replay.json");
  const world = new World(new Level(readJson("tests/level/duel.level.json")), replay.seed, replay.first_step);
  while (world.step < replay.last_step) {
    const [, steer = 0, fire = 0] = replay.inputs.findLast(([step]) => step <= world.step) ?? [];
    stepWorld(world, {steer, fire: !!fire});
  }
  assert.deepEqual(resultOf(world), replay.result);
});

/** Follows the route for a while, then strays, and fires now and then. */
function carelessPilot(seed) {
  const random = seededRandom(seed);
  let [stray, fire] = [0, false];
  return (world) => {
    if (random() < 0.005) stray = random() < 0.5 ? 0 : random() - 0.5;
    if (random() < 0.02) fire = !fire;
    return {steer: steerTo(world, world.level.route(world.time) + stray), fire};
  };
}

test("C gives the same result for games of every recipe and difficulty, from any start", () => {
  const totals = {collected: 0, missed: 0, hits: 0, destroyed: 0, close_calls: 0};
  let seed = 0;
  for (const recipe of ["hyperspace@1", "hyperspace@2", "harvest@2", "assault@1", "assault@2"])
    for (const difficulty of ["easy", "normal", "hard", "expert"]) {
      const [levelPath, replayPath] = ["level.json", "replay.json"].map((name) => join(folder, name));
      run(
        "generate",
        analysis,
        "--recipe",
        recipe,
        "--difficulty",
        difficulty,
        "--seed",
        ++seed,
        "--output",
        levelPath,
      );
      const game = new ShipGame(new Level(readJson(levelPath)), seed % 2 ? 0 : 1.7 * seed);
      game.advance(game.level.duration, carelessPilot(seed));
      writeFileSync(replayPath, JSON.stringify(game.recording));
      const result = resultOf(game.world);
      const inC = JSON.parse(run("replay", levelPath, replayPath));
      for (const key of Object.keys(result))
        assert.equal(inC[key], result[key], `${key} of ${recipe} at ${difficulty}`);
      for (const key of Object.keys(totals)) totals[key] += result[key];
    }
  assert.ok(
    Object.values(totals).every((total) => total > 20),
    JSON.stringify(totals),
  );
});

test("a loop's second lap has its spawns again, and keeps the score", () => {
  const level = new Level(readJson("tests/level/loop.level.json"));
  const game = new ShipGame(level, 0);
  const onRoute = (world) => ({steer: steerTo(world, level.route(world.time)), fire: false});
  const collectedAfter = (laps) =>
    game.advance(laps * level.duration - 0.001, onRoute) && game.world.scoreboard.collected;
  const [one, two, three] = [1, 2, 3].map(collectedAfter);
  assert.ok(one > 0 && two > one);
  assert.equal(three - two, two - one);
});

/** The keys game's rules in JavaScript give the results of those in C, which play their replays. No browser is needed. */
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {mkdtempSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {after, test} from "node:test";
import {KeysGame} from "../../studio/rules/keysgame.js";
import {Level} from "../../studio/reader/warpbeat-level.js";
import {PROGRAM, seededRandom} from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "keyrules-"));
after(() => rmSync(folder, {recursive: true}));

function chartOf(notes, more) {
  const spawns = notes
    .map((note, index) => ({id: String(index), appear: note.time - 1, ...note}))
    .sort((a, b) => a.time - b.time);
  const track = {id: "träck", duration: 10.0004};
  return new Level({format: "warpbeat.level", version: 2, game: "keys", lanes: 4, track, spawns, ...more});
}

/** Closer than a fair chart's notes, so that their windows overlap. Times fall between milliseconds. */
function randomChart(random, lanes, loop) {
  const notes = [];
  for (let lane = 0; lane < lanes; lane++)
    for (let time = random(); time < 10; time += 0.06 + random() ** 3) {
      const duration = random() < 0.25 ? 0.1 + random() : undefined;
      notes.push({time, lane, duration});
      time += duration ?? 0;
    }
  return chartOf(notes, {lanes, loop});
}

/** Skips some notes, mistimes the rest, and presses some wrong keys. */
function carelessEvents(random, level, laps) {
  const stray = () => 0.4 * (random() - 0.5) * random();
  const events = Array.from({length: laps}, (_, lap) => lap * level.duration).flatMap((lapStart) =>
    level.spawns.flatMap(({time, lane: own, duration = 0.03}) => {
      const lane = random() < 0.05 ? Math.floor(random() * level.lanes) : own;
      const down = lapStart + time + stray();
      const up = Math.max(down + duration + 2 * stray(), down + 0.01);
      return random() < 0.1
        ? []
        : [
            {time: down, lane, isDown: true},
            {time: up, lane, isDown: false},
          ];
    }),
  );
  return events.sort((a, b) => a.time - b.time);
}

function resultInC(game) {
  const files = ["level.json", "replay.json"].map((name) => join(folder, name));
  writeFileSync(files[0], JSON.stringify(game.level.file));
  writeFileSync(files[1], JSON.stringify(game.recording));
  return JSON.parse(execFileSync(PROGRAM, ["replay", ...files]));
}

test("C gives the same result for any lanes, start and laps, however late the events are handled", () => {
  const totals = {};
  for (let seed = 1; seed <= 28; seed++) {
    const random = seededRandom(seed);
    const level = randomChart(random, 2 + (seed % 7), seed % 2 === 0);
    const laps = level.loops ? 3 : 1;
    const [prompt, delayed] = [0, 0.3].map((mostDelay) => {
      const game = new KeysGame(level, seed % 3 ? 0 : 3.3);
      for (const {time, lane, isDown} of carelessEvents(seededRandom(-1 + 100 * seed), level, laps)) {
        game.advance(time + mostDelay * random());
        game.setKey(lane, isDown, time);
      }
      game.advance(laps * level.duration + 2);
      game.stop(false);
      return game;
    });
    const {result} = prompt.recording;
    assert.deepEqual(resultInC(prompt), result, `seed ${seed}`);
    assert.deepEqual(delayed.recording, prompt.recording, `seed ${seed}`);
    for (const [key, value] of Object.entries(result)) totals[key] = (totals[key] ?? 0) + Math.abs(value);
  }
  assert.ok(
    Object.values(totals).every((total) => total > 20),
    JSON.stringify(totals),
  );
});

test("a hold that is paused can be taken up in the run-up, and is let go if it is not", () => {
  const resumed = (isTakenUp) => {
    const game = new KeysGame(chartOf([{time: 2, lane: 1, duration: 2}]), 0);
    game.setKey(1, true, 2);
    game.advance(3);
    game.stop(false);
    game.runUp();
    game.setKey(0, true, 2.1);
    game.setKey(0, false, 2.2);
    if (isTakenUp) game.setKey(1, true, 2.5);
    game.advance(3.5);
    game.setKey(1, false, 4);
    game.stop(false);
    const {perfect, broken_holds: broken, strays} = resultInC(game);
    return {perfect, broken, strays, marks: game.hits.map(({time}) => time)};
  };
  assert.deepEqual(resumed(true), {perfect: 2, broken: 0, strays: 0, marks: []});
  assert.deepEqual(resumed(false), {perfect: 1, broken: 1, strays: 0, marks: [3]});
});

test("at the track's end a hold is let go, and a last note that was not played is missed", () => {
  const game = new KeysGame(
    chartOf([
      {time: 9, lane: 0, duration: 1},
      {time: 9.99, lane: 1},
    ]),
    8,
  );
  game.setKey(0, true, 9);
  game.advance(10);
  game.stop(true);
  const {perfect, miss} = resultInC(game);
  assert.deepEqual([perfect, miss], [2, 1]);
});

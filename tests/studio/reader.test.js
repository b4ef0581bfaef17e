/** The JavaScript reader on levels of the keys and events games. No browser is needed. */
import assert from "node:assert/strict";
import {test} from "node:test";
import {Level} from "../../studio/reader/warpbeat-level.js";

const HEADER = {format: "warpbeat.level", version: 2, track: {duration: 4}};
const TAP = {id: "tap", time: 1, appear: -1, lane: 0};
const HOLD = {id: "hold", time: 3.5, appear: 1.5, lane: 3, duration: 1};
const chart = (changes) => new Level({...HEADER, game: "keys", lanes: 4, spawns: [TAP, HOLD], ...changes});
const events = (changes) => new Level({...HEADER, game: "events", cues: [{name: "jump", time: 1}], ...changes});
const named = (due) => due.map(({spawn, cue, lapStart}) => `${spawn?.id ?? cue.name} ${lapStart}`);

test("a note's place, prototype and leave follow from its lane and duration", () => {
  const level = chart();
  assert.deepEqual([level.game, level.lanes, level.depth], ["keys", 4, 1]);
  assert.deepEqual(level.spawns, [
    {...TAP, x: 0.125, prototype: "tap", leave: 1.2},
    {...HOLD, x: 0.875, prototype: "hold", leave: 4.7},
  ]);
  assert.equal(level.prototypeOf(level.spawns[1]).radius, 0.125);
  assert.deepEqual(level.position(level.spawns[1], 2.5), {x: 0.875, y: 0.5});
  assert.deepEqual(level.file.spawns, [TAP, HOLD]);
});

test("a loop's cursor gives a hold that crosses the seam, and each cue in every lap", () => {
  assert.deepEqual(named(chart({loop: true}).cursor(4.2)(6)), ["hold 0", "tap 4", "hold 4"]);
  assert.deepEqual(named(events({loop: true}).cursor(0)(6)), ["jump 0", "jump 4"]);
  assert.deepEqual([events().game, events().lanes, events().spawns, events().route(1)], ["events", 0, [], 0.5]);
});

test("a file is left as it was given, though its nulls are dropped and its names put in lower case", () => {
  const file = {...HEADER, game: "KEYS", lanes: 4, spawns: [{...TAP, duration: null, leave: null}]};
  const given = structuredClone(file);
  const level = new Level(file);
  assert.deepEqual(file, given);
  assert.deepEqual([level.game, level.spawns], ["keys", chart({spawns: [TAP]}).spawns]);
});

test("an unknown game, bad lanes and spawns among events are refused, and the message says where", () => {
  assert.throws(() => chart({game: "drums"}), {message: 'game: must be "ship", "keys" or "events"'});
  for (const lanes of [1, 9, 4.5, "4"]) assert.throws(() => chart({lanes}), /lanes: must be a whole/);
  for (const lane of [-1, 4, 0.5, NaN])
    assert.throws(() => chart({spawns: [{...TAP, lane}]}), /spawns\[0\].lane: must be a whole number from 0 to 3/);
  for (const lane of [undefined, null])
    assert.throws(() => chart({spawns: [{...TAP, lane}]}), /spawns\[0\].lane: is missing/);
  assert.throws(() => chart({spawns: [{...TAP, time: NaN}]}), /spawns\[0\].time: must be a number/);
  assert.throws(() => chart({spawns: [{...HOLD, leave: 4}]}), /before its hold ends/);
  assert.throws(() => chart({spawns: [HOLD, TAP]}), /out of order/);
  assert.throws(() => events({spawns: [TAP]}), /must be empty/);
});

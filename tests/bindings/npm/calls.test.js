/** `analyze` and `generate`, as a program in Node.js calls them. */
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {readFileSync, writeFileSync} from "node:fs";
import {test} from "node:test";
import {FULL_STEER, KeysGame, Level, ShipGame, WarpbeatError, analyze, generate, steerTo} from "warpbeat";
import {readChannels} from "./samples.js";

const {CASES, CLIP, PROGRAM} = process.env;
const read = (name) => readFileSync(`${CASES}/${name}`);
const track = {channels: readChannels(CLIP), sampleRate: 44100};
const analysis = await analyze(track);

test("its levels are the program's, however many are asked for at once", async () => {
  const check = async ({analysis, options, files, level}) => {
    const given = {...options, files: Object.fromEntries(files.map((name) => [name, read(name)]))};
    const made = await generate(JSON.parse(read(analysis)), given);
    assert.equal(JSON.stringify(made), JSON.stringify(JSON.parse(read(level))), level);
  };
  await Promise.all(JSON.parse(read("cases.json")).map(check));
});

test("a recipe may be an object, JSON or a file, and an analysis an object or JSON", async () => {
  const recipe = {extends: "base", seed: 5};
  const files = {base: {extends: "harvest", density: 2}};
  const level = await generate(analysis, {recipe, files, difficulty: undefined, bpm: null});
  assert.equal(level.seed, 5);
  assert.deepEqual(await generate(JSON.stringify(analysis), {recipe: JSON.stringify(recipe), files}), level);
  assert.deepEqual(await generate(analysis, {recipe: "mine", files: {...files, mine: recipe}}), level);
  assert.notDeepEqual((await generate(analysis, {recipe: "harvest", seed: 5})).spawns, level.spawns);
  await assert.rejects(generate(analysis, {recipe}), /no recipe "base"/); // the files of one call do not stay
});

test("the caller keeps its samples, which may be of any kind of float", async () => {
  const [left, right] = track.channels;
  assert.equal(left.length, 8 * 44100);
  const both = new Float32Array([...left, ...right]);
  const pending = analyze({channels: [both.subarray(0, left.length), both.subarray(left.length)], sampleRate: 44100});
  both.fill(0);
  assert.deepEqual(await pending, analysis);
  assert.deepEqual(await analyze({channels: [[...left], Float64Array.from(right)], sampleRate: 44100}), analysis);
  const buffer = {numberOfChannels: 2, sampleRate: 44100, getChannelData: (index) => track.channels[index]};
  assert.deepEqual(await analyze(buffer), analysis);
  const named = await analyze(
    {channels: [left, right, left], sampleRate: 44100, title: "Été", id: "mine"},
    {loop: true},
  );
  assert.deepEqual([named.track.title, named.track.id, (await generate(named)).loop], ["Été", "mine", true]);
});

test("progress rises to 1, and an abort or a throw ends only its own call", async () => {
  const shares = [];
  await analyze(track, {onProgress: (share) => shares.push(share)});
  assert.deepEqual(shares, shares.toSorted());
  assert.ok(shares.length > 2 && shares.at(-1) === 1);

  const [running, waiting] = [new AbortController(), new AbortController()];
  const throwOwn = () => {
    throw new RangeError("the game's own");
  };
  const calls = [
    analyze(track, {signal: running.signal, onProgress: () => running.abort()}),
    analyze(track, {onProgress: throwOwn}),
    ...Array.from({length: 4}, () => analyze(track)),
    analyze(track, {signal: waiting.signal}),
    analyze(track, {signal: AbortSignal.abort()}),
  ];
  waiting.abort(new SyntaxError("not wanted"));
  const outcomes = (await Promise.allSettled(calls)).map(({value, reason}) => reason?.name ?? value);
  assert.deepEqual(outcomes, ["AbortError", "RangeError", ...Array(4).fill(analysis), "SyntaxError", "AbortError"]);
});

test("mistakes are named, and the next call works", async () => {
  const [left] = track.channels;
  const mistakes = [
    [() => analyze(read("loop.wav")), /decode a file first/],
    [() => analyze({channels: left, sampleRate: 44100}), /a Float32Array for each channel/],
    [() => analyze({channels: [new Int16Array(9)], sampleRate: 44100}), /a Float32Array for each channel/],
    [() => analyze({channels: [left, left.subarray(1)], sampleRate: 44100}), /equal length/],
    [() => analyze({channels: [new Float32Array()], sampleRate: 44100}), /no samples/],
    [() => analyze({channels: [left]}), /sampleRate must be/],
    [() => analyze({...track, sampleRate: 48}), /sample rate of 48 Hz/],
    [() => analyze({...track, loop: true}), /"loop" belongs in the options/],
    [() => analyze({channels: [new Float32Array(8000 * 7201)], sampleRate: 8000}), /limit of 120 minutes/],
    [() => generate(analysis, {loop: true}), /ask for the loop when you analyse it/],
    [() => generate(analysis, "hard"), /must be an object/],
    [() => generate(analysis, {dificulty: "hard"}), /no option "dificulty"/],
    [() => generate(analysis, {difficulty: "hrad"}), /did you mean "hard"/],
    [() => generate(analysis, {seed: -1}), /seed must be/],
    [() => generate(analysis, {seed: 0.5}), /seed must be/],
    [() => generate(analysis, {recipe: {extends: "harvest", script: "a.lua"}}), /runs no scripts/],
    [() => generate(analysis, {recipe: `{"note": ${"[".repeat(5000)}`}), /maximum parsing depth/],
    [() => generate(Promise.resolve(analysis)), /await it/],
    [() => generate({...analysis, beats: 7}), /the analysis: beats: must be a list/],
  ];
  for (const [call, words] of mistakes)
    await assert.rejects(call, (error) => error instanceof WarpbeatError && words.test(error.message), String(call));
  await assert.rejects(analyze({...track, channels: Array(9).fill(left)}), {code: "OVER_LIMIT"});
  assert.deepEqual(await analyze(track), analysis);
});

function assertVerifies(file, game, score) {
  writeFileSync("level.json", JSON.stringify(file));
  writeFileSync("replay.json", JSON.stringify(game.recording));
  assert.ok(score > 0);
  assert.match(execFileSync(PROGRAM, ["replay", "level.json", "replay.json"]).toString(), new RegExp(score));
}

test("the program verifies a replay of either game, however it was steered", async () => {
  const file = await generate(JSON.parse(read("sample.json")), {difficulty: "expert"});
  const level = new Level(file);
  const ship = new ShipGame(level);
  ship.advance(30, (world) => ({steer: steerTo(world, level.route(world.time + 1 / 240))}));
  assert.ok(ship.world.scoreboard.collected > 20);
  ship.advance(50, (world) => ({steer: 2 * FULL_STEER * Math.sin(world.time), fire: 7}));
  ship.advance(level.duration, () => ({}));
  assertVerifies(file, ship, ship.world.scoreboard.score);

  const chart = await generate(analysis, {recipe: "keys"});
  const keys = new KeysGame(new Level(chart));
  keys.setKey(chart.spawns[0].lane, true, chart.spawns[0].time);
  keys.advance(8);
  assertVerifies(chart, keys, keys.judge.score.score);

  assert.throws(() => new ShipGame(file), /new Level first/);
  assert.throws(() => new KeysGame(level), /for the game "ship"/);
  assert.throws(() => new ShipGame(level).advance(1, () => ({steer: NaN})), /steer must be a number/);
  assert.throws(() => keys.setKey(4, true, 8), /a lane from 0 to 3/);
  assert.throws(() => Level.parse(file), /new Level takes/);
});

/**
 * outcomes.js READER FOLDER COUNT prints what that module makes of each level there, as readers.py describes. It also
 * plays each that loads, which must neither throw nor give NaN.
 */
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";

const MOMENT = 3.3;
const ROLES = ["pickup", "hazard", "enemy", "decor"];

const [reader, folder, count] = process.argv.slice(2);
const {Level, ShipGame, KeysGame} = await import(reader);

function summarise(level) {
  const sum = (valueOf) => level.spawns.reduce((total, spawn) => total + valueOf(spawn), 0);
  const placeOf = (spawn) => level.position(spawn, spawn.appear + 0.3 * (spawn.time - spawn.appear));
  const {bar, beat} = level.barBeat(MOMENT);
  return [
    Number(level.loops),
    level.lanes,
    sum((spawn) => ROLES.indexOf(level.prototypeOf(spawn).role)),
    level.cursor(1)(MOMENT).length,
    sum((spawn) => spawn.leave),
    sum((spawn) => placeOf(spawn).x),
    sum((spawn) => placeOf(spawn).y),
    level.route(MOMENT),
    bar,
    beat,
    level.envelope("low", MOMENT),
    level.envelope("intensity", MOMENT),
  ];
}

function play(level) {
  if (level.game === "ship") {
    const game = new ShipGame(level, 0);
    game.advance(9, (world) => ({steer: world.step % 480 < 240 ? 9000 : -9000, fire: true}));
    assert.ok(Number.isFinite(game.world.x + game.recording.toJSON().result.score));
  } else if (level.game === "keys") {
    const game = new KeysGame(level, 0);
    game.setKey(0, true, 2);
    game.advance(9);
    assert.ok(Number.isFinite(game.recording.result.score));
  }
}

function outcomeOf(path) {
  let level;
  try {
    level = Level.parse(readFileSync(path));
  } catch (error) {
    return `refused ${error.message.split(/[\r\n]/)[0]}`;
  }
  play(level);
  return `loaded ${summarise(level).join(" ")}`;
}

for (let number = 0; number < Number(count); number++) console.log(outcomeOf(`${folder}/${number}.json`));

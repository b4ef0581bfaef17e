/** A game of keys as the file of schemas/replay.schema.json, which `warpbeat replay` and the viewer play again. */
import {milliseconds} from "./keylanes.js";
import {JUDGEMENTS} from "./keyscore.js";
import {foldWholes, hexadecimal} from "./random.js";

/** Tells the chart from others. @param {string} trackId @param {import("./keylanes.js").Lanes} lanes */
function fingerprint(trackId, lanes) {
  const notes = lanes.notes.flatMap((lane) => [lane.length, ...lane.flatMap(({time, end}) => [time, end])]);
  return foldWholes(0n, [...new TextEncoder().encode(trackId), milliseconds(lanes.lapSeconds), ...notes]);
}

/** @param {import("./keyscore.js").KeyScore} score */
const resultOf = (score) => ({
  score: score.score,
  accuracy: score.accuracy,
  best_combo: score.bestCombo,
  ...Object.fromEntries(JUDGEMENTS.map((name, judgement) => [name, score.counts[judgement]])),
  strays: score.strays,
  broken_holds: score.brokenHolds,
  hits: score.hits,
  early: score.early,
  late: score.late,
  error_sum: score.errorSum,
});

/**
 * The game so far: the judge has been given these events, and no others.
 * @param {string} trackId @param {import("./keyjudge.js").Judge} judge @param {import("./keyjudge.js").KeyEvent[]} events
 */
export const keysReplay = (trackId, judge, events) => ({
  format: "warpbeat.replay",
  version: 2,
  game: "keys",
  level: hexadecimal(fingerprint(trackId, judge.lanes)),
  start: judge.start,
  end: Math.max(judge.time, judge.start),
  result: resultOf(judge.score),
  inputs: events.map(({time, lane, isDown}) => [time, lane, Number(isDown)]),
});

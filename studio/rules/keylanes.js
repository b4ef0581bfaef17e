/**
 * A chart as it is judged, as rules/keys/lanes.c has it: each lane's notes in order, in whole milliseconds. The notes
 * of a lane are numbered from 0, and in a loop the numbers and the times run on from lap to lap.
 * @typedef {{time: number, end: number}} LaneNote `end` is the same as `time` for a tap
 */

/** The time of a note that does not exist. It is far later than any, and sums with it are still exact. */
export const NEVER = 2 ** 52;

/** The nearest, and the later of two that are as near. @param {number} seconds */
export const milliseconds = (seconds) => Math.floor(seconds * 1000 + 0.5);

export class Lanes {
  /** @param {import("../reader/warpbeat-level.js").Level} level */
  constructor(level) {
    const ordered = level.spawns.toSorted((a, b) => a.time - b.time);
    this.count = level.lanes;
    /** 0 unless it loops. */
    this.lapSeconds = level.loops ? level.duration : 0;
    /** Each lane's, in the order of their numbers. */
    this.spawns = Array.from({length: this.count}, (_, lane) => ordered.filter((spawn) => spawn.lane === lane));
    /** @type {LaneNote[][]} */
    this.notes = this.spawns.map((spawns) =>
      spawns.map(({time, duration = 0}) => ({time: milliseconds(time), end: milliseconds(time + duration)})),
    );
  }

  /** Its time is NEVER if the lane has no note of this number. @param {number} lane @param {number} number @returns {LaneNote} */
  noteAt(lane, number) {
    const count = this.notes[lane].length;
    const isPastEnd = number >= count && this.lapSeconds === 0;
    if (number < 0 || count === 0 || isPastEnd) return {time: NEVER, end: NEVER};
    // Each lap's start is rounded anew, so that the notes never drift from the music.
    const lapStart = milliseconds(Math.floor(number / count) * this.lapSeconds);
    const {time, end} = this.notes[lane][number % count];
    return {time: lapStart + time, end: lapStart + end};
  }

  /** The number of the lane's first note at or after a time. @param {number} lane @param {number} time */
  firstFrom(lane, time) {
    let [low, high] = [0, 1];
    while (this.noteAt(lane, high).time < time) high *= 2;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.noteAt(lane, middle).time < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/**
 * The keys game's rules, as rules/keys/judge.c has them. The outcome is a function of the chart, the start and the key
 * events alone. Times are whole milliseconds of the track, and in a loop they run on from lap to lap.
 * @typedef {{time: number, lane: number, isDown: boolean}} KeyEvent
 * @typedef {{first: number, next: number, isDown: boolean, held: number | null}} LaneState the numbers of the first
 *   note that is played, of the first whose start has not been judged, and of the hold that is held
 * @typedef {import("./keyscore.js").Verdict} Verdict
 */
import {NEVER} from "./keylanes.js";
import {BAD, KeyScore, MISS, PRESS_WINDOWS, RELEASE_WINDOWS, judgementOf} from "./keyscore.js";

/** A press that takes no note is a stray only this near to some note, so that tapping along in a rest is free. */
const STRAY_MILLISECONDS = 250;

export class Judge {
  /** All that fell due before this has been judged. */
  time = -NEVER;
  score = new KeyScore();
  /** @type {Verdict[]} */
  verdicts = [];

  /** @param {import("./keylanes.js").Lanes} lanes @param {number} start notes that start before this are not played */
  constructor(lanes, start) {
    this.lanes = lanes;
    this.start = start;
    /** @type {LaneState[]} */
    this.states = lanes.notes.map((_, lane) => {
      const first = lanes.firstFrom(lane, start);
      return {first, next: first, isDown: false, held: null};
    });
  }

  /** @param {Verdict} verdict */
  #give(verdict) {
    this.score.add(verdict);
    this.verdicts.push(verdict);
  }

  /** @param {number} lane */
  #nextNote(lane, further = 0) {
    return this.lanes.noteAt(lane, this.states[lane].next + further);
  }

  /** A hold that is missed loses its end too. @param {number} lane @param {number} time */
  #missNextNote(lane, time) {
    const note = this.#nextNote(lane);
    const miss = {judgement: MISS, time, error: 0, lane, note: this.states[lane].next};
    this.states[lane].next++;
    this.#give({kind: "press", ...miss});
    if (note.end > note.time) this.#give({kind: "release", ...miss});
  }

  /** @param {number} lane @param {number} note the hold's number @param {number} time */
  #endHold(lane, note, time) {
    const error = time - this.lanes.noteAt(lane, note).end;
    const judgement = judgementOf(RELEASE_WINDOWS, error);
    this.states[lane].held = null;
    if (judgement === MISS) this.#give({kind: "break", judgement, time, error: 0, lane, note});
    else this.#give({kind: "release", judgement, time, error, lane, note});
  }

  /**
   * The last moment at which a note can be hit, or at which a hold ends by itself. Of those at one time, the leftmost
   * lane's is first, and in a lane the hold's.
   */
  #firstDeadline() {
    /** @type {{time: number, lane: number, hold: number | null}} */
    let first = {time: NEVER, lane: 0, hold: null};
    for (const [lane, {held}] of this.states.entries()) {
      const lastRelease = held === null ? NEVER : this.lanes.noteAt(lane, held).end + RELEASE_WINDOWS[BAD];
      if (lastRelease < first.time) first = {time: lastRelease, lane, hold: held};
      const lastPress = this.#nextNote(lane).time + PRESS_WINDOWS[BAD];
      if (lastPress < first.time) first = {time: lastPress, lane, hold: null};
    }
    return first;
  }

  /** Judges the notes whose last chance was before this time. An earlier time than the last does nothing. @param {number} time */
  advance(time) {
    if (time <= this.time) return;
    for (let due = this.#firstDeadline(); due.time < time; due = this.#firstDeadline()) {
      if (due.hold === null) this.#missNextNote(due.lane, due.time);
      else this.#endHold(due.lane, due.hold, due.time);
    }
    this.time = time;
  }

  /** It looks at each lane's next note, and at the one before that if it was played. @param {number} time */
  #isAmongNotes(time) {
    return this.states.some(
      ({first, next}, lane) =>
        this.#nextNote(lane).time - time <= STRAY_MILLISECONDS ||
        (next > first && time - this.#nextNote(lane, -1).time <= STRAY_MILLISECONDS),
    );
  }

  /** A press takes the nearest note, so that one miss in a run on a key does not make all the rest late. @param {number} lane @param {number} time */
  #press(lane, time) {
    const state = this.states[lane];
    while (Math.abs(time - this.#nextNote(lane, 1).time) < Math.abs(time - this.#nextNote(lane).time))
      this.#missNextNote(lane, time);

    const note = this.#nextNote(lane);
    const error = time - note.time;
    const judgement = judgementOf(PRESS_WINDOWS, error);
    if (judgement === MISS) {
      if (this.#isAmongNotes(time)) this.#give({kind: "stray", judgement, time, error: 0, lane, note: state.next});
      return;
    }
    this.#give({kind: "press", judgement, time, error, lane, note: state.next});
    state.held = note.end > note.time ? state.next : null;
    state.next++;
  }

  /** An event that leaves its key as it was only advances the judge. @param {KeyEvent} event */
  apply({time, lane, isDown}) {
    if (time < this.time) throw new RangeError("a key event is earlier than the judge");
    this.advance(time);
    const state = this.states[lane];
    if (state.isDown === isDown) return;
    state.isDown = isDown;
    if (isDown) this.#press(lane, time);
    else if (state.held !== null) this.#endHold(lane, state.held, time);
  }
}

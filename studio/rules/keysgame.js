/**
 * One go at a chart: the judge, given each key event at its own time, round and round if the level loops.
 * @typedef {import("./keyjudge.js").KeyEvent} KeyEvent
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Note
 * @typedef {"waiting" | "held" | "missed" | "done"} NoteState
 */
import {Judge} from "./keyjudge.js";
import {Lanes, NEVER, milliseconds} from "./keylanes.js";
import {keysReplay} from "./keyreplay.js";
import {BAD, MISS, RELEASE_WINDOWS} from "./keyscore.js";
import {checkStart} from "./start.js";

/** The music starts this long before the first note that counts, so that the player can find the beat. */
const RUN_UP_SECONDS = 1.5;
/** The judge keeps this far behind the clock, since a key event is handled some time after it happens. */
const LAG_MILLISECONDS = 40;

export class KeysGame {
  /** In order of time. @type {KeyEvent[]} */
  #events = [];
  /** Where it was paused. In the run-up to there nothing is judged again. */
  #resumesAt = -NEVER;
  /** The numbers of the notes that have been missed or let go, in each lane. @type {Set<number>[]} */
  #lost = [];
  #verdictsSeen = 0;
  #lanes;
  #numbers;

  /** @param {import("../reader/warpbeat-level.js").Level} level @param {number} from */
  constructor(level, from = 0) {
    checkStart(level, "keys", from);
    this.level = level;
    this.from = from;
    /** Seconds of the track, running on from lap to lap. */
    this.clock = from;
    /** The furthest that the clock has come. */
    this.reached = from;
    this.#lanes = new Lanes(level);
    this.#numbers = new Map(this.#lanes.spawns.flatMap((notes) => notes.map((note, number) => [note, number])));
    /** As the player has them, which in a run-up the judge does not know. */
    this.keysDown = this.#lanes.notes.map(() => false);
    this.judge = this.#newJudge();
  }

  #newJudge() {
    this.#lost = this.#lanes.notes.map(() => new Set());
    this.#verdictsSeen = 0;
    return new Judge(this.#lanes, milliseconds(this.from));
  }

  get lapStart() {
    const {loops, duration} = this.level;
    return loops ? Math.floor(Math.max(this.clock, 0) / duration) * duration : 0;
  }

  /** Before the music starts or goes on. A hold that was down can be taken up again in the run-up. */
  runUp() {
    if (this.judge.time >= this.judge.start) this.#resumesAt = this.judge.time;
    this.clock = Math.max(this.reached - RUN_UP_SECONDS, this.lapStart);
    this.keysDown.fill(false);
  }

  /** An event that comes after the judge has passed it is put in its place, and all is judged anew. @param {KeyEvent} event */
  #apply(event) {
    const {time} = this.judge;
    this.#events.splice(this.#events.findLastIndex((other) => other.time <= event.time) + 1, 0, event);
    if (event.time >= time) return this.judge.apply(event);
    this.judge = this.#newJudge();
    for (const each of this.#events) this.judge.apply(each);
    this.judge.advance(time);
  }

  /** Once the run-up is over, the judge learns which keys are down. @param {number} time in milliseconds */
  #resumeBy(time) {
    if (this.#resumesAt === -NEVER || time < this.#resumesAt) return;
    for (const [lane, isDown] of this.keysDown.entries())
      if (isDown !== this.judge.states[lane].isDown) this.#apply({time: this.#resumesAt, lane, isDown});
    this.#resumesAt = -NEVER;
  }

  /** @param {number} lane @param {boolean} isDown @param {number} clock at which the key moved */
  setKey(lane, isDown, clock) {
    if (!(lane in this.keysDown) || !Number.isFinite(clock))
      throw new RangeError(
        `setKey takes a lane from 0 to ${this.keysDown.length - 1}, whether it is down, and the time`,
      );
    // Whatever the clocks do, a key's events stay in their order.
    const time = Math.max(milliseconds(clock), this.#events.findLast((event) => event.lane === lane)?.time ?? -NEVER);
    this.#resumeBy(milliseconds(clock));
    this.keysDown[lane] = isDown;
    if (this.#resumesAt === -NEVER) this.#apply({time, lane, isDown});
  }

  /** @param {number} clock */
  advance(clock) {
    this.clock = clock;
    this.reached = Math.max(this.reached, clock);
    this.#resumeBy(milliseconds(clock));
    this.judge.advance(milliseconds(clock) - LAG_MILLISECONDS);
  }

  /** When the music stops. If it is over, the keys are let go, and the last notes have had their chance. @param {boolean} isOver */
  stop(isOver) {
    if (this.#resumesAt !== -NEVER) return;
    this.judge.advance(milliseconds(this.reached));
    if (!isOver) return;
    for (const [lane, isDown] of this.keysDown.entries()) if (isDown) this.setKey(lane, false, this.reached);
    this.judge.advance(milliseconds(this.level.duration) + RELEASE_WINDOWS[BAD]);
  }

  /** @param {Note} note @param {number} lapStart of its own lap @returns {NoteState} */
  stateOf(note, lapStart) {
    const {verdicts, states} = this.judge;
    for (const {kind, judgement, lane, note: number} of verdicts.slice(this.#verdictsSeen))
      if (judgement === MISS && kind !== "stray") this.#lost[lane].add(number);
    this.#verdictsSeen = verdicts.length;

    const {lane = 0} = note;
    const lap = Math.round(lapStart / this.level.duration);
    const number = lap * this.#lanes.notes[lane].length + Number(this.#numbers.get(note));
    if (number >= states[lane].next) return "waiting";
    if (number === states[lane].held) return "held";
    return this.#lost[lane].has(number) ? "missed" : "done";
  }

  /** Each note that was missed, and each hold that was let go, where that happened. @returns {import("./shipgame.js").Hit[]} */
  get hits() {
    return this.judge.verdicts.flatMap(({kind, judgement, lane, note, time}) => {
      if (judgement !== MISS || (kind !== "press" && kind !== "break")) return [];
      const notes = this.#lanes.spawns[lane];
      const missed = notes[note % notes.length];
      const intoIt = kind === "break" ? Math.max(time - this.#lanes.noteAt(lane, note).time, 0) / 1000 : 0;
      return {time: missed.time + intoIt, x: missed.x, prototype: missed.prototype};
    });
  }

  get recording() {
    return keysReplay(this.level.file.track.id, this.judge, this.#events);
  }
}

/**
 * What can be done to the notes of a chart, by mouse or keyboard alike.
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Note
 * @typedef {{beats: number, lane: number, heldBeats: number, properties: Note["properties"]}} CopiedNote `beats` count
 *   from the first that was copied
 */
import {toast} from "../core/dialogs.js";
import {clamp, counted, round} from "../core/format.js";
import {makeEdit} from "./edits.js";
import {SpawnTools} from "./spawns.js";

/** A hold that is shorter cannot be told from a tap, and becomes one. */
const SHORTEST_HOLD_SECONDS = 0.1;
/** A key is free for this long after its hold. */
const RELEASE_SECONDS = 0.05;
/** Beats and notes are each rounded to a millisecond, so one step of the grid may have two times this far apart. */
const SAME_STEP_SECONDS = 0.0025;

/** @type {(note: Note) => number} */
export const endOf = ({time, duration = 0}) => time + duration;
/** @type {(note: Note) => number} */
const laneOf = ({lane = 0}) => lane;

export class NoteTools extends SpawnTools {
  /** Where the keyboard adds a note. */
  #lane = 0;
  /** @type {CopiedNote[]} */
  #copied = [];

  get lane() {
    return Math.min(this.#lane, this.level.lanes - 1);
  }

  set lane(lane) {
    this.#lane = lane;
  }

  /** @param {number} x */
  #laneAt(x) {
    return clamp(Math.floor(x * this.level.lanes), 0, this.level.lanes - 1);
  }

  /** The notes of a chord have the very same time. @param {number} time */
  #onMoment(time) {
    return this.level.spawns.find((note) => Math.abs(note.time - time) <= SAME_STEP_SECONDS)?.time ?? round(time);
  }

  /** The duration of a note that is held until `end`, or null for a tap. @param {Note} note @param {number} end */
  #heldUntil({time}, end) {
    const {duration, loops} = this.level;
    const seconds = round((loops ? end : Math.min(end, duration)) - time);
    return seconds >= SHORTEST_HOLD_SECONDS ? seconds : null;
  }

  /** As many of those lanes as keep all the notes on the chart. @param {Note[]} notes @param {number} lanes */
  #shiftWithin(notes, lanes) {
    return notes.reduce((shift, note) => clamp(shift, -laneOf(note), this.level.lanes - 1 - laneOf(note)), lanes);
  }

  /** @param {number} time @param {number} x */
  add(time, x) {
    this.#lane = this.#laneAt(x);
    return this.addAtPlayhead(time);
  }

  /** @param {number} time */
  addAtPlayhead(time) {
    const note = {at: this.#onMoment(this.onTrack(this.snapped(time))), lane: this.lane};
    return makeEdit(this.session, () => ({action: "add", spawns: [note]}));
  }

  /** Where a drag has them. @param {Note[]} notes @param {number} later in seconds @param {number} sideways */
  dragged(notes, later, sideways) {
    const shift = this.#shiftWithin(notes, Math.round(sideways * this.level.lanes));
    return notes.map((note) => ({...note, time: note.time + later, lane: laneOf(note) + shift}));
  }

  /** @param {(note: Note) => number} timeOf @param {number} lanes */
  #place(timeOf, lanes) {
    return this.#change((note, selected) => ({
      at: this.#onMoment(timeOf(note)),
      lane: laneOf(note) + this.#shiftWithin(selected, lanes),
    }));
  }

  /**
   * Leaves out each note that would stay as it is, so that it does not become a placed one for nothing.
   * @param {(note: Note, selected: Note[]) => {at?: number, lane?: number, duration?: number | null}} changesTo
   */
  #change(changesTo) {
    return makeEdit(this.session, (selected) => {
      const spawns = selected.flatMap((note) => {
        const changes = changesTo(note, selected);
        const {at = note.time, lane = note.lane, duration = note.duration} = changes;
        const stays = at === note.time && lane === note.lane && (duration ?? 0) === (note.duration ?? 0);
        return stays ? [] : {id: note.id, ...changes};
      });
      return spawns.length ? {action: "change", spawns} : undefined;
    });
  }

  /** @param {number} later in seconds @param {number} sideways in widths of the field */
  move(later, sideways) {
    return this.#place(({time}) => time + later, Math.round(sideways * this.level.lanes));
  }

  /** The server refuses a step off the track. @param {number} steps of the snap @param {number} lanes */
  nudge(steps, lanes) {
    return this.#place(({time}) => (steps ? this.stepped(time, steps) : time), lanes);
  }

  /** @param {number} lane */
  putInLane(lane) {
    return this.#change(() => ({lane}));
  }

  /** Where a drag of one's end has them. @param {Note[]} notes @param {number} longer in seconds */
  stretched(notes, longer) {
    return notes.map((note) => ({...note, duration: this.#heldUntil(note, endOf(note) + longer) ?? 0}));
  }

  /** @param {number} longer in seconds */
  stretch(longer) {
    return this.#change((note) => ({duration: this.#heldUntil(note, endOf(note) + longer)}));
  }

  /** A tap grows by as many steps as it takes to be a hold. @param {-1 | 1} direction */
  nudgeEnds(direction) {
    return this.#change((note) => {
      let end = this.stepped(endOf(note), direction);
      while (direction > 0 && round(end - note.time) < SHORTEST_HOLD_SECONDS) end = this.stepped(end, 1);
      return {duration: this.#heldUntil(note, end)};
    });
  }

  /** @param {number} beats with no pulse, seconds; 0 makes taps */
  holdFor(beats) {
    const {level} = this;
    /** @param {Note} note */
    const end = ({time}) => (level.hasPulse ? level.beatSeconds(level.beats(time) + beats) : time + beats);
    return this.#change((note) => {
      const duration = this.#heldUntil(note, end(note));
      if (beats > 0 && duration === null) throw new Error(`a hold lasts at least ${SHORTEST_HOLD_SECONDS} s`);
      return {duration};
    });
  }

  /** A beat, or a half or a quarter of one if the next note of its lane needs the key sooner. @param {Note} tap */
  #firstHold(tap) {
    const {level} = this;
    const later = level.spawns.filter(({lane, time}) => lane === tap.lane && time > tap.time);
    const free = later.reduce((first, {time}) => Math.min(first, time), Infinity) - RELEASE_SECONDS;
    const ends = [1, 1 / 2, 1 / 4].map((beats) => level.beatSeconds(level.beats(tap.time) + beats));
    const end = ends.find((each) => each <= free) ?? 0;
    return this.#heldUntil(tap, Math.max(end, tap.time + SHORTEST_HOLD_SECONDS));
  }

  /** Makes holds of the selected taps, or if there are none, taps of the holds. */
  toggleHolds() {
    return this.#change((note, selected) => {
      if (selected.every(({duration}) => duration)) return {duration: null};
      return note.duration ? {} : {duration: this.#firstHold(note)};
    });
  }

  /** The copies follow the last hold's end, a whole number of beats later. */
  clone() {
    return this.editSelected((selected) => {
      const {level} = this;
      const first = Math.min(...selected.map(({time}) => level.beats(time)));
      const last = Math.max(...selected.map((note) => level.beats(endOf(note))));
      const shift = Math.floor(last - first + 0.01) + 1;
      const spawns = selected.map(({id, time}) => ({
        like: id,
        at: this.#onMoment(level.beatSeconds(level.beats(time) + shift)),
      }));
      return {action: "add", spawns};
    });
  }

  /** They are kept in beats, so that they can be pasted at another tempo or difficulty. */
  copy() {
    const {selection} = this.session;
    return this.session.afterEdits(() => {
      const {level} = this;
      const notes = this.session.spawnsIn(selection);
      if (!notes.length) return;
      const first = Math.min(...notes.map(({time}) => level.beats(time)));
      this.#copied = notes.map((note) => ({
        beats: level.beats(note.time) - first,
        lane: laneOf(note),
        heldBeats: level.beats(endOf(note)) - level.beats(note.time),
        properties: note.properties,
      }));
      toast(`${counted(notes.length, "note")} copied. Ctrl V pastes at the playhead.`);
    });
  }

  /** @param {number} time of the first */
  paste(time) {
    return makeEdit(this.session, () => {
      if (!this.#copied.length) throw new Error("no notes have been copied; select some and press Ctrl C");
      const {level} = this;
      const start = level.beats(this.onTrack(this.snapped(time)));
      const spawns = this.#copied.map(({beats, lane, heldBeats, properties}) => {
        const at = level.beatSeconds(start + beats);
        const duration = round(level.beatSeconds(start + beats + heldBeats) - at) || undefined;
        return {at: this.#onMoment(at), lane, duration, properties};
      });
      return {action: "add", spawns};
    });
  }
}

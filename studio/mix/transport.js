/**
 * The one playhead of a page of mixes. Only the mix that is heard has a time of its own, and the other's follows from
 * it, so the two cannot drift apart.
 * @typedef {import("./side.js").Side} Side
 * @typedef {import("../core/types.js").Comparison} Comparison
 * @typedef {{from: [number, number], to: [number, number]}} Passage the same music, in seconds of two mixes
 */
import {clamp} from "../core/format.js";

/**
 * Where a time of one mix is in the other, and how many of that one's seconds pass in one of its own. Through music
 * that the other lacks, the other waits at the splice.
 * @param {Passage[]} passages in order @param {number} time
 */
export function carry(passages, time) {
  if (!passages.length) return {time, pace: 1};
  const index = Math.max(
    passages.findLastIndex(({from}) => from[0] <= time),
    0,
  );
  const {from, to} = passages[index];
  const pace = (to[1] - to[0]) / (from[1] - from[0]) || 1;
  const splice = Math.max(passages[index + 1]?.to[0] ?? Infinity, to[1]);
  return {time: Math.min(to[0] + (time - from[0]) * pace, splice), pace};
}

export class Transport {
  /** For each side, the way from its times to the other's. @type {Map<Side, Passage[]>} */
  #passages = new Map();
  /** The side whose view the other's follows: the last that was zoomed, scrolled or heard. */
  #leader;
  /** @type {Map<Side, number>} */
  #seenVersions = new Map();

  /** @param {Side[]} sides one or two */
  constructor(sides) {
    this.sides = sides;
    this.heard = sides[0];
    this.#leader = sides[0];
  }

  /** Aligns the two, and matches their loudness. @param {Comparison} comparison */
  match({shared, first, second}) {
    const [one, two] = this.sides;
    const forward = shared.map((passage) => ({from: passage.first, to: passage.second}));
    const backward = shared.map((passage) => ({from: passage.second, to: passage.first}));
    this.#passages.set(one, forward).set(two, backward);
    one.setGain(first.gain);
    two.setGain(second.gain);
  }

  /** @param {Side} side @param {number} time of that side */
  #carryFrom(side, time) {
    return carry(this.#passages.get(side) ?? [], time);
  }

  /** Where the playhead is on a side. @param {Side} side */
  timeOf(side) {
    const {time} = this.heard.player;
    return side === this.heard ? time : clamp(this.#carryFrom(this.heard, time).time, 0, side.player.duration);
  }

  /** Goes over to a side at one of its times, playing or paused as before. @param {Side} side */
  hear(side, time = this.timeOf(side)) {
    const last = this.heard;
    const wasPlaying = last.player.playing;
    this.heard = side;
    this.#leader = side;
    if (side !== last) last.player.pause();
    side.player.seek(time);
    if (wasPlaying && !side.player.playing && time < side.player.duration) side.player.toggle();
    last.render();
  }

  hearOther() {
    const other = this.sides.find((side) => side !== this.heard);
    if (other) this.hear(other);
  }

  /** Pauses the side if it is playing, and otherwise plays it. @param {Side} side */
  toggle(side) {
    const goesOver = side !== this.heard && this.heard.player.playing;
    if (side !== this.heard) this.hear(side);
    if (!goesOver) side.player.toggle();
  }

  /** @param {Side} side @param {number} time */
  playFrom(side, time) {
    this.hear(side, Math.max(time, 0));
    if (!side.player.playing) side.player.toggle();
    side.view.reveal(side.player.time);
  }

  /** Sounds a grain there while it is paused. @param {Side} side @param {number} time */
  scrub(side, time) {
    if (side !== this.heard) this.hear(side, time);
    side.player.scrub(time);
  }

  /** Shows the same music on both sides, at the playhead if that is on view. */
  #alignViews() {
    const moved = this.sides.find((side) => side.view.version !== (this.#seenVersions.get(side) ?? 0));
    const leader = (this.#leader = moved ?? this.#leader);
    const follower = this.sides.find((side) => side !== leader);
    const {start, span} = leader.view;
    const playhead = this.timeOf(leader);
    const anchor = leader.view.holds(playhead) ? playhead : start + span / 2;
    const {time, pace} = this.#carryFrom(leader, anchor);
    follower?.view.mirror(time - (anchor - start) * pace, span * pace);
    for (const side of this.sides) this.#seenVersions.set(side, side.view.version);
  }

  frame() {
    const {player, view} = this.heard;
    if (player.playing) view.follow(player.time);
    this.#alignViews();
    for (const side of this.sides) {
      const time = this.timeOf(side);
      if (player.playing && side !== this.heard) side.player.preload(time);
      side.frame(time);
    }
  }
}

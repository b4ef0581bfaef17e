/** The rules of one run. They know the time only as the audio's clock gives it, so frames change nothing. */

/** Less than the recipe's spacing, so the runner has always landed by the next cue. */
export const JUMP_SECONDS = 0.4;
/** A jump that starts this near to its cue clears the hurdle, which comes half a jump after the cue. */
const WINDOW_SECONDS = 0.11;
/** A press this soon before landing jumps on landing. So an early press counts, even after a late one. */
const BUFFER_SECONDS = 0.18;
/** A hurdle exists for this long on each side of its cue, which takes it across the picture. */
const SIGHT_SECONDS = 2;

/** @typedef {{time: number, isJumped: boolean, state: "ahead" | "cleared" | "hit"}} Hurdle `time` is its cue's */

export class Run {
  /** @type {Hurdle[]} */
  hurdles = [];
  jumpStart = -Infinity;
  flash = {time: -Infinity, brightness: 0};
  sky = {time: -Infinity, label: "A", labelBefore: "A"};
  cleared = 0;
  hit = 0;
  #cuesAhead;
  #cuesNow;

  /** Hurdles must be seen coming, so their cursor runs ahead of the one for the lights.
   * @param {import("../browser/warpbeat-level.js").Level} level */
  constructor(level) {
    this.#cuesAhead = level.cursor(0);
    this.#cuesNow = level.cursor(0);
  }

  /** @param {number} now */
  advance(now) {
    for (const {cue, lapStart} of this.#cuesAhead(now + SIGHT_SECONDS))
      if (cue?.name === "jump") this.hurdles.push({time: lapStart + cue.time, isJumped: false, state: "ahead"});

    for (const {cue, lapStart} of this.#cuesNow(now)) {
      if (!cue) continue;
      const time = lapStart + cue.time;
      if (cue.name === "flash") this.flash = {time, brightness: Number(cue.properties?.brightness)};
      if (cue.name === "sky") this.sky = {time, label: String(cue.properties?.label), labelBefore: this.sky.label};
    }

    for (const hurdle of this.hurdles) {
      if (hurdle.state !== "ahead" || now < hurdle.time + JUMP_SECONDS / 2) continue;
      hurdle.state = hurdle.isJumped ? "cleared" : "hit";
      this[hurdle.state]++;
    }
    this.hurdles = this.hurdles.filter(({time}) => now < time + SIGHT_SECONDS);
  }

  /** @param {number} now */
  jump(now) {
    this.advance(now);
    const landing = this.jumpStart + JUMP_SECONDS;
    if (now < landing - BUFFER_SECONDS) return;
    this.jumpStart = Math.max(now, landing);
    for (const hurdle of this.hurdles) hurdle.isJumped ||= Math.abs(this.jumpStart - hurdle.time) <= WINDOW_SECONDS;
  }

  /** From 0 on the ground to 1 at the top of a jump. @param {number} now */
  height(now) {
    if (this.jumpStart === -Infinity) return 0;
    // Before a buffered jump starts, the one before it is still coming down.
    const share = (now - this.jumpStart) / JUMP_SECONDS + (now < this.jumpStart ? 1 : 0);
    return Math.max(4 * share * (1 - share), 0);
  }
}

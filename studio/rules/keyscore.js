/**
 * The keys game's judgements, their timing windows and the score that they add up to, as rules/keys/score.c has them.
 * @typedef {object} Verdict
 * @property {"press" | "release" | "break" | "stray"} kind a hold breaks if it is let go too early, and a stray is a
 *   press among the notes that takes none of them
 * @property {number} judgement an index into JUDGEMENTS
 * @property {number} time in milliseconds
 * @property {number} error in milliseconds, and negative if early; 0 for a miss
 * @property {number} lane
 * @property {number} note its number in the lane; of a stray, the next note's
 */

export const JUDGEMENTS = ["perfect", "great", "good", "bad", "miss"];
export const [PERFECT, BAD, MISS] = [0, 3, 4];

/** The greatest error, either way and in milliseconds, that earns each judgement above a miss. */
export const PRESS_WINDOWS = [25, 50, 90, 135];
export const RELEASE_WINDOWS = [40, 80, 135, 200];

/** Also each judgement's share of the accuracy, in percent. */
const POINTS = [100, 90, 60, 20, 0];
const STRAY_PENALTY = 100;
const COMBO_PER_MULTIPLIER = 16;
const MOST_MULTIPLIER = 4;

/** @param {number[]} windows @param {number} error */
export function judgementOf(windows, error) {
  const judgement = windows.findIndex((window) => Math.abs(error) <= window);
  return judgement < 0 ? MISS : judgement;
}

export class KeyScore {
  score = 0;
  /** A tap is judged once, and a hold twice. */
  counts = JUDGEMENTS.map(() => 0);
  strays = 0;
  brokenHolds = 0;
  combo = 0;
  bestCombo = 0;
  /** These four count only presses that took a note, and the middle two only those that were worse than perfect. */
  hits = 0;
  early = 0;
  late = 0;
  errorSum = 0;

  /** What the next judgement's points are multiplied by. */
  get multiplier() {
    return Math.min(1 + Math.floor(this.combo / COMBO_PER_MULTIPLIER), MOST_MULTIPLIER);
  }

  /** In hundredths of a percent, rounded down. It is 10000 until something is judged. */
  get accuracy() {
    const earned = this.counts.reduce((sum, count, judgement) => sum + count * POINTS[judgement], 0);
    const judged = this.counts.reduce((sum, count) => sum + count, this.strays);
    return judged === 0 ? 100 * POINTS[PERFECT] : Math.floor((100 * earned) / judged);
  }

  /** @param {Verdict} verdict */
  add({kind, judgement, error}) {
    if (kind === "stray") {
      this.strays++;
      this.score = Math.max(this.score - STRAY_PENALTY, 0);
    } else {
      this.counts[judgement]++;
    }
    if (kind === "break") this.brokenHolds++;
    if (judgement === MISS) {
      this.combo = 0;
      return;
    }
    this.score += POINTS[judgement] * this.multiplier;
    this.combo++;
    this.bestCombo = Math.max(this.bestCombo, this.combo);
    if (kind === "press") this.#addTiming(judgement, error);
  }

  /** @param {number} judgement @param {number} error */
  #addTiming(judgement, error) {
    this.hits++;
    this.errorSum += error;
    if (judgement === PERFECT) return;
    if (error < 0) this.early++;
    else this.late++;
  }
}

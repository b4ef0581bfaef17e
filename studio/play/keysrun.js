/** A chart on the screen: its lanes, its controls, and what the player is told of their timing. */
import {h, render} from "../core/dom.js";
import {counted} from "../core/format.js";
import {milliseconds} from "../rules/keylanes.js";
import {JUDGEMENTS, MISS, PERFECT} from "../rules/keyscore.js";
import {Highway} from "./highway.js";
import {keyLabels} from "./keyboard.js";
import {KeysControls} from "./keyscontrols.js";
import {KeysGame} from "../rules/keysgame.js";
import {scrollSpeed, soundDelay} from "./preferences.js";

const VERDICT_MILLISECONDS = 600;
/** A shorter run is not worth the distraction. */
const LEAST_COMBO_SHOWN = 3;

/** @param {import("../rules/keyscore.js").KeyScore} score */
const accuracyOf = ({accuracy}) => `${(accuracy / 100).toFixed(2)}%`;
/** @param {number} error in milliseconds */
const earlyOrLate = (error) => `${Math.abs(Math.round(error))} ms ${error < 0 ? "early" : "late"}`;

/** @param {import("../rules/keyscore.js").Verdict} verdict */
function describe({kind, judgement, error}) {
  const word = {stray: "no note", break: "let go"}[String(kind)] ?? JUDGEMENTS[judgement];
  const isOffTime = judgement !== PERFECT && judgement !== MISS;
  return [
    h("b", JUDGEMENTS[judgement], word),
    h("span", error < 0 ? "early" : "late", isOffTime && earlyOrLate(error)),
  ];
}

export class KeysRun {
  #highway = new Highway("The game");
  #verdict = h("div", "verdict");
  #settings = h("div", "preferences");
  #speed = scrollSpeed();
  #delay = soundDelay();
  elements = [this.#highway.element, this.#verdict, this.#settings];
  goal = "Press each note's key as it reaches the line, and keep it down through a long one.";
  /** @type {KeysControls | undefined} */
  #controls;

  /** @param {import("../reader/warpbeat-level.js").Level} level @param {number} from */
  constructor(level, from) {
    this.game = new KeysGame(level, from);
  }

  get howTo() {
    return `Play with ${keyLabels(this.game.level.lanes).join(" ")}, with your fingers on the lanes, or with a gamepad's shoulders and triggers.`;
  }

  /** What the player hears is behind the audio's clock by their delay. @param {number} audioClock */
  #heard(audioClock) {
    return audioClock - this.#delay.value / 1000;
  }

  /** @param {AbortSignal} signal @param {import("./flight.js").ClockAt} clockAt */
  begin(signal, clockAt) {
    const {game} = this;
    game.runUp();
    /** @type {(lane: number, isDown: boolean, stamp: number) => void} */
    const onKey = (lane, isDown, stamp) => {
      const audioClock = clockAt(stamp);
      // In the countdown a key only lights its lane.
      if (audioClock === null) game.keysDown[lane] = isDown;
      else game.setKey(lane, isDown, this.#heard(audioClock));
    };
    /** @type {Record<string, () => void>} */
    const adjustments = {
      F3: () => this.#speed.step(-1),
      F4: () => this.#speed.step(1),
      "-": () => this.#speed.step(-1),
      "+": () => this.#speed.step(1),
      "=": () => this.#speed.step(1),
    };
    /** On some layouts one of these signs is on a lane's key, which comes first. @param {KeyboardEvent} event */
    const adjust = (event) => {
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || !Object.hasOwn(adjustments, event.key)) return;
      event.preventDefault();
      adjustments[event.key]();
    };
    this.#controls = new KeysControls(this.#highway, game.level.lanes, onKey, signal);
    window.addEventListener("keydown", adjust, {signal});
  }

  /** @param {number} audioClock */
  advance(audioClock) {
    this.game.advance(this.#heard(audioClock));
  }

  poll() {
    this.#controls?.poll();
  }

  /** @param {boolean} isOver */
  end(isOver) {
    this.game.stop(isOver);
  }

  draw() {
    const {game} = this;
    const {verdicts, score} = game.judge;
    this.#highway.draw({
      level: game.level,
      clock: game.clock,
      speed: this.#speed.value,
      isDown: (lane) => game.keysDown[lane],
      stateOf: (note, lapStart) => game.stateOf(note, lapStart),
    });
    const last = verdicts.at(-1);
    const isFresh = last && Math.abs(milliseconds(game.clock) - last.time) < VERDICT_MILLISECONDS;
    render(
      this.#verdict,
      h("span", "combo", score.combo >= LEAST_COMBO_SHOWN && score.combo),
      isFresh && describe(last),
    );
    render(this.#settings, this.#speed.render(), this.#delay.render());
  }

  get score() {
    return this.game.judge.score.score;
  }

  get status() {
    const {score} = this.game.judge;
    return `${accuracyOf(score)} · combo ${score.combo}`;
  }

  get results() {
    const {score} = this.game.judge;
    const mean = score.hits ? `, and ${earlyOrLate(score.errorSum / score.hits)} on average` : "";
    return {
      Accuracy: accuracyOf(score),
      "Best combo": score.bestCombo,
      Judged: JUDGEMENTS.map((name, judgement) => `${score.counts[judgement]} ${name}`).join(", "),
      Timing: `${score.early} early, ${score.late} late${mean}`,
      Slips: `${counted(score.brokenHolds, "hold")} let go, ${counted(score.strays, "key")} on no note`,
    };
  }

  /** For the editor, afterwards. */
  get summary() {
    const {hits, judge} = this.game;
    const misses = `${hits.length} ${hits.length === 1 ? "miss" : "misses"}`;
    const {Accuracy: accuracy, Timing: timing} = this.results;
    return {
      marks: misses,
      marksLabel: "Misses",
      notice: hits.length ? `${misses}, marked on the timeline.` : "You missed nothing.",
      words: `${accuracy} accurate, with a best combo of ${judge.score.bestCombo}. ${timing}`,
    };
  }
}

/** Draws a run. Lengths are the canvas's pixels. */
import {JUMP_SECONDS} from "./run.js";

const GROUND = 330;
const SPEED = 440; // a second
const RUNNER_X = 200;
const RUNNER_SIZE = 32;
const JUMP_HEIGHT = 120;
const HURDLE_HEIGHT = 38;
const HURDLE_WIDTH = 28;
const FLASH_SECONDS = 0.15; // to fade to a third
const SKY_SECONDS = 1.5; // to change its colour
const HUES = [265, 200, 320, 170, 235, 350]; // for the sections A, B, C and so on
const HURDLE_COLOURS = {ahead: "#fff", cleared: "#7dffc4", hit: "#ff5d73"};
const MARK_COLOUR = "#ffd166";

/** @typedef {CanvasRenderingContext2D} Pen @typedef {import("./run.js").Run} Run */

/** @param {string} label */
const hueOf = (label) => HUES[Math.abs(label.charCodeAt(0) - "A".charCodeAt(0)) % HUES.length];

/** @param {Pen} pen @param {number} hue @param {number} glow */
function drawSky(pen, hue, glow) {
  const sky = pen.createLinearGradient(0, 0, 0, GROUND);
  sky.addColorStop(0, `hsl(${hue} 60% 12%)`);
  sky.addColorStop(1, `hsl(${hue + 50} 75% 55%)`);
  pen.fillStyle = sky;
  pen.fillRect(0, 0, pen.canvas.width, GROUND);
  for (const [radius, opacity] of [
    [80 + 50 * glow, 0.06],
    [64 + 24 * glow, 0.12],
    [52 + 4 * glow, 1],
  ]) {
    pen.fillStyle = `hsl(42 100% 88% / ${opacity})`;
    pen.beginPath();
    pen.arc(720, 140, radius, 0, 2 * Math.PI);
    pen.fill();
  }
}

/** Nearer hills are lower, darker and faster. @param {Pen} pen @param {number} hue @param {number} now */
function drawHills(pen, hue, now) {
  for (const nearness of [1, 2, 3]) {
    pen.fillStyle = `hsl(${hue + 30 - 10 * nearness} 45% ${42 - 8 * nearness}%)`;
    pen.beginPath();
    pen.moveTo(0, GROUND);
    for (let x = 0; x <= pen.canvas.width; x += 8) {
      const along = x + 14 * nearness ** 2 * now + 500 * nearness;
      const rise = 22 * Math.sin(along / 130) + 10 * Math.sin(along / 47);
      pen.lineTo(x, 175 + 34 * nearness - rise);
    }
    pen.lineTo(pen.canvas.width, GROUND);
    pen.fill();
  }
}

/** @param {Pen} pen @param {number} hue @param {number} glow */
function drawGround(pen, hue, glow) {
  pen.fillStyle = `hsl(${hue} 45% 9%)`;
  pen.fillRect(0, GROUND, pen.canvas.width, pen.canvas.height - GROUND);
  pen.fillStyle = `hsl(${hue + 50} 90% ${50 + 35 * glow}%)`;
  pen.fillRect(0, GROUND, pen.canvas.width, 2);
}

/** The mark is under the runner at the cue's time. @param {Pen} pen @param {Run} run @param {number} now */
function drawHurdles(pen, run, now) {
  for (const {time, state} of run.hurdles) {
    const mark = RUNNER_X + (time - now) * SPEED;
    const middle = mark + (JUMP_SECONDS / 2) * SPEED;
    pen.fillStyle = MARK_COLOUR;
    pen.fillRect(mark - RUNNER_SIZE / 2, GROUND, RUNNER_SIZE, 7);
    pen.fillStyle = HURDLE_COLOURS[state];
    pen.beginPath();
    pen.moveTo(middle - HURDLE_WIDTH / 2, GROUND);
    pen.lineTo(middle, GROUND - (state === "hit" ? HURDLE_HEIGHT / 3 : HURDLE_HEIGHT));
    pen.lineTo(middle + HURDLE_WIDTH / 2, GROUND);
    pen.fill();
  }
}

/** It leaves a trail, and blushes after a hit. @param {Pen} pen @param {Run} run @param {number} now */
function drawRunner(pen, run, now) {
  const isHurt = run.hurdles.some(({time, state}) => state === "hit" && now < time + JUMP_SECONDS);
  for (const age of [0.09, 0.06, 0.03, 0]) {
    const left = RUNNER_X - RUNNER_SIZE / 2 - age * SPEED;
    const top = GROUND - RUNNER_SIZE - JUMP_HEIGHT * run.height(now - age);
    pen.globalAlpha = age ? 0.3 - 2.5 * age : 1;
    pen.fillStyle = isHurt ? HURDLE_COLOURS.hit : MARK_COLOUR;
    pen.beginPath();
    pen.roundRect(left, top, RUNNER_SIZE, RUNNER_SIZE, 9);
    pen.fill();
    if (age) continue;
    pen.fillStyle = "#0b0a18";
    for (const eye of [16, 24]) pen.fillRect(left + eye, top + 9, 4, 8);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("../browser/warpbeat-level.js").Level} level
 * @param {Run} run
 * @param {number} now
 */
export function draw(canvas, level, run, now) {
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  const glow = run.flash.brightness * Math.exp((run.flash.time - now) / FLASH_SECONDS);
  const changed = Math.min((now - run.sky.time) / SKY_SECONDS, 1);
  const hue = (1 - changed) * hueOf(run.sky.labelBefore) + changed * hueOf(run.sky.label);
  drawSky(pen, hue, glow);
  drawHills(pen, hue, now);
  drawGround(pen, hue, glow);
  drawHurdles(pen, run, now);
  drawRunner(pen, run, now);

  const progress = level.loops ? (now / level.duration) % 1 : now / level.duration;
  pen.fillStyle = MARK_COLOUR;
  pen.fillRect(0, canvas.height - 4, progress * canvas.width, 4);
}

/** The colours and shapes that the canvases share. The colours are those of style/base.css. */

export const COLOURS = {
  ground: "#0e1117",
  panel: "#171b24",
  line: "#2a3140",
  text: "#dde3ee",
  faint: "#8f9bb0",
  accent: "#5cc8ff",
  pickup: "#5fe0a8",
  hazard: "#ff7a66",
  enemy: "#d68cff",
  decor: "#8f9bb0",
  hit: "#ff2d6f",
  cue: "#ffc95c",
};

/** Never red, which is for hazards. */
const SECTION_HUES = [210, 165, 255, 45, 300, 100, 190];

/** @param {string} label @param {number} lightness */
export const sectionColour = (label, lightness) =>
  `hsl(${SECTION_HUES[(label.charCodeAt(0) % 65) % SECTION_HUES.length]} 32% ${lightness}%)`;

/** The two hands mirror each other, and the thumb's lane stands out. @param {number} lane @param {number} lanes */
export function laneColour(lane, lanes) {
  if (2 * lane + 1 === lanes) return COLOURS.enemy;
  return Math.min(lane, lanes - 1 - lane) % 2 ? COLOURS.accent : COLOURS.pickup;
}

/** Steps of the golden angle keep neighbours apart, however many there are. @param {number} row */
export const cueColour = (row) => `hsl(${(45 + 137.5 * row) % 360} 80% 68%)`;

/**
 * Adds an object's outline to the current path. Each role has its own, so colour is never the only sign.
 * @param {CanvasRenderingContext2D} context
 * @param {string} role
 * @param {{x: number, y: number, across: number, down: number}} box its centre and radii
 */
export function traceObject(context, role, {x, y, across, down}) {
  if (role === "hazard" || role === "decor") {
    context.moveTo(x + across, y);
    context.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
    return;
  }
  const waist = role === "enemy" ? y - down : y;
  context.moveTo(x, role === "enemy" ? y - down / 2 : y - down);
  context.lineTo(x + across, waist);
  context.lineTo(x, y + down);
  context.lineTo(x - across, waist);
  context.closePath();
}

/** A step in seconds that keeps labels apart. @param {number} pixelsPerSecond */
export const clockStep = (pixelsPerSecond) =>
  [0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300].find((step) => step * pixelsPerSecond >= 60) ?? 900;

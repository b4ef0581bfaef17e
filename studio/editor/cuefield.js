/**
 * The timeline's field in a level of events: a row for each name, with its cues. None can be taken hold of.
 * @typedef {import("./lanes.js").Scene} Scene
 */
import {cuesByName} from "../core/games.js";
import {cueColour} from "../media/paint.js";
import {across, drawRowLabel} from "./lanes.js";

const LEAST_ROW_PIXELS = 13; // for its label
const MOST_ROW_PIXELS = 40;

/** The names for which there is no room share the last row. @param {Scene} scene */
function rowsOf({level, lanes}) {
  const rows = cuesByName(level);
  const room = Math.max(Math.floor(lanes.field.height / LEAST_ROW_PIXELS), 1);
  if (rows.length <= room) return rows;
  const rest = rows.slice(room - 1);
  return [...rows.slice(0, room - 1), {name: `${rest.length} more names`, cues: rest.flatMap(({cues}) => cues)}];
}

/** @type {import("./lanes.js").FieldView} */
export const cueField = {
  label: "Timeline, with a row of cues for each name",

  draw(context, scene) {
    const rows = rowsOf(scene);
    const tall = Math.min(scene.lanes.field.height / rows.length, MOST_ROW_PIXELS);
    for (const [index, {name, cues}] of rows.entries()) {
      const top = scene.lanes.field.top + index * tall;
      context.fillStyle = "#ffffff09";
      context.fillRect(0, top + 1, scene.width, tall - 2);
      context.fillStyle = cueColour(index);
      for (const {time, duration = 0} of cues) {
        const [left, right] = [across(scene, time), across(scene, time + duration)];
        if (right < -1 || left > scene.width + 1) continue;
        context.globalAlpha = 0.35;
        if (duration) context.fillRect(left, top + 0.35 * tall, right - left, 0.3 * tall);
        context.globalAlpha = 1;
        context.fillRect(left - 1, top + 0.18 * tall, 2, 0.64 * tall);
      }
      drawRowLabel(context, name, top + tall / 2);
    }
  },

  gripAt: () => undefined,
  within: () => [],
};

/** A label on the timeline for each passage whose grid is in doubt. A click on it takes the rival reading. */
import {button} from "../core/controls.js";
import {clock, percent} from "../core/format.js";
import {addGridChange} from "../design/settings.js";
import {describeReading} from "../panels/passages.js";
import {across} from "./lanes.js";

/** A passage that is narrower than this on the screen still gets a label that can be pressed. */
const NARROWEST_PIXELS = 24;

/** @param {import("../panels/context.js").Context} context @param {import("./lanes.js").Scene} scene */
export function doubtChips(context, scene) {
  const {session, preview} = context;
  const inView = (preview.outline.tempo.doubts ?? []).filter(
    ({start, end}) => across(scene, end) > 0 && across(scene, start) < scene.width,
  );
  return inView.map(({start, end, about, confidence, rival}) => {
    const left = Math.max(across(scene, start), 0);
    const width = Math.max(Math.min(across(scene, end), scene.width) - left, NARROWEST_PIXELS);
    const label = rival ? `? Try ${describeReading(rival)}` : "? The pulse is faint";
    return button(label, () => (rival ? addGridChange(session, rival) : context.openTab("Grid")), {
      title: `From ${clock(start)} to ${clock(end)} the ${about} are ${percent(confidence)} sure. ${label.slice(2)}.`,
      style: {left: `${left}px`, top: `${scene.lanes.field.top - 24}px`, maxWidth: `${width}px`},
    });
  });
}

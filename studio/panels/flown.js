/** What came of the last test flight. */
import {badge, button, group, hint} from "../core/controls.js";
import {download} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {clock, counted, place} from "../core/format.js";
import {sameDesign} from "../design/design.js";
import {fileName} from "../design/saving.js";

/** A hit is shown this long before it happens, so that the preview shows what is coming. */
const APPROACH_SECONDS = 0.3;

/** @param {import("./context.js").Context} context */
export function aboutFlight(context) {
  const {session, flown} = context;
  if (!flown) return null;
  const {level, hits, from, world, recording} = flown.game;
  const {difficulty} = level.file;
  const {score, collected, missed} = world.scoreboard;
  /** @param {import("../play/game.js").Hit} hit */
  const link = ({time, prototype}) =>
    button(`${prototype} at ${place(level, time)}`, () => context.goTo(time - APPROACH_SECONDS), {class: "link"});
  const saveReplay = () => {
    download(`${fileName(session)}.${difficulty}.json`, JSON.stringify(level.file));
    download(`${fileName(session)}.${difficulty}.replay.json`, JSON.stringify(recording));
  };
  const clear = () => {
    context.flown = null;
    session.notify();
  };
  return group(
    ["Test flight", badge(counted(hits.length, "hit"), hits.length ? "bad" : "good")],
    hint(
      `At ${difficulty}, ${clock(from)} to ${clock(world.time)}: ${score.toLocaleString("en")} points, and ${collected} of ${counted(collected + missed, "pickup")}.`,
      !sameDesign(flown.design, session.design) && " You have changed the level since.",
    ),
    h("div", {class: "row wrap", role: "group", "aria-label": "Hits", hidden: !hits.length}, hits.map(link)),
    h(
      "div",
      "row",
      button("Download replay", saveReplay, {title: "With the level that was flown"}),
      button("Clear", clear),
    ),
  );
}

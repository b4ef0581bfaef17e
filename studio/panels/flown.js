/** What came of the last test flight or test play. */
import {badge, button, group, hint} from "../core/controls.js";
import {download} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {clock, place} from "../core/format.js";
import {wordsFor} from "../core/games.js";
import {sameDesign} from "../design/design.js";
import {fileName} from "../design/saving.js";

/** A hit is shown this long before it happens, so that the preview shows what is coming. */
const APPROACH_SECONDS = 0.3;
/** Someone who only watches a chart misses every note. */
const MOST_LINKS = 12;

/** @param {import("./context.js").Context} context */
export function aboutFlight(context) {
  const {session, flown} = context;
  if (!flown) return null;
  const {game, summary} = flown.run;
  const {level, hits, from} = game;
  const {difficulty} = level.file;
  /** @param {import("../rules/shipgame.js").Hit} hit */
  const link = ({time, prototype}) =>
    button(`${prototype} at ${place(level, time)}`, () => context.goTo(time - APPROACH_SECONDS), {class: "link"});
  const links = level.game === "keys" ? hits.slice(0, MOST_LINKS) : hits;
  const saveReplay = () => {
    download(`${fileName(session)}.${difficulty}.json`, JSON.stringify(level.file));
    download(`${fileName(session)}.${difficulty}.replay.json`, JSON.stringify(game.recording));
  };
  const clear = () => {
    context.flown = null;
    session.notify();
  };
  return group(
    [wordsFor(level).play?.name, badge(summary.marks, hits.length ? "bad" : "good")],
    hint(
      `At ${difficulty}, ${clock(from)} to ${clock(game.reached - game.lapStart)}: ${summary.words}.`,
      !sameDesign(flown.design, session.design) && " You have changed the level since.",
    ),
    h(
      "div",
      {class: "row wrap", role: "group", "aria-label": summary.marksLabel, hidden: !hits.length},
      links.map(link),
      hits.length > links.length && hint(`and ${hits.length - links.length} more`),
    ),
    h(
      "div",
      "row",
      button("Download replay", saveReplay, {title: "With the level that was played"}),
      button("Clear", clear),
    ),
  );
}

/**
 * The banners under the panels: what is wrong with the design, and what colleagues have done.
 * @typedef {import("../panels/context.js").Context} Context
 */
import {button} from "../core/controls.js";
import {h} from "../core/dom.js";
import {describeEvent} from "../design/colleagues.js";
import {step} from "../design/merging.js";
import {catchUp, whoIsAhead} from "../design/saving.js";

const MOST_NEWS = 3;
const NOT_KEPT =
  "The browser has no room for your unsaved changes. Save them, or download the recipe, before you leave.";
const DELETED = "Your screen still has it, and Save makes a new level of it.";

/** @param {Context} context @param {import("../design/previews.js").Problem} problem */
function remedies(context, {isOutage, difficulty, spawn, inScript}) {
  const {session, preview} = context;
  if (isOutage) return [button("Try again", () => session.previews.refresh())];
  const named = preview.level.spawns.find(({id}) => id === spawn);
  /** @param {import("../reader/warpbeat-level.js").Spawn} spawn */
  const show = ({id, time}) => {
    session.select([id]);
    context.goTo(time);
  };
  return [
    difficulty && button(`Show ${difficulty}`, () => session.setDifficulty(difficulty)),
    named && button("Show it", () => show(named)),
    inScript && button("Show the script", () => context.openTab("Text")),
    session.undo.canStep(-1) && button("Undo", () => step(session, -1)),
  ];
}

/** @param {Context} context */
function problemBanner(context) {
  const {problem, previews} = context.session;
  return h(
    "div",
    {class: "banner", role: "alert", hidden: !problem},
    h("span", "spacer", problem?.message, !previews.isCurrent && h("span", "aside", " The timeline is out of date.")),
    problem && remedies(context, problem),
  );
}

/** A newer revision stays in the news until it has been brought in. @param {Context} context */
function newsBanner(context) {
  const {session, colleagues} = context;
  const others = colleagues.news.filter(({action}) => action !== "save");
  const sentences = [
    session.isBehind && whoIsAhead(context),
    ...others.slice(-MOST_NEWS).map(describeEvent),
    others.length > 0 && !session.saved && DELETED,
  ].filter(Boolean);
  const dismiss = () => {
    colleagues.news = [];
    session.notify();
  };
  return h(
    "div",
    {class: "banner news", role: "status", "aria-label": "Colleagues", hidden: !sentences.length},
    h("span", "spacer", sentences.join(" ")),
    session.isBehind &&
      button("Bring it in", () => catchUp(context), {title: "Merges it with your changes, and saves nothing"}),
    others.length > 0 && button("Dismiss", dismiss),
  );
}

/** @param {Context} context */
export const notices = (context) => [
  problemBanner(context),
  newsBanner(context),
  h("div", {class: "banner", role: "alert", hidden: context.session.kept}, !context.session.kept && NOT_KEPT),
];

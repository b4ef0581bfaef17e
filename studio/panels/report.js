/**
 * The quality report. Whatever has a time is a link to it.
 * @typedef {import("./context.js").Context} Context
 * @typedef {import("../core/types.js").Window} Window
 * @typedef {import("../core/types.js").Report} Report
 * @typedef {import("../core/dom.js").Child} Child
 * @typedef {{title: Child, facts: [string, Child][], peak: string, chart: Child, details: HTMLElement}} Summary what
 *   differs from game to game
 */
import {badge, button, group, hint} from "../core/controls.js";
import {h} from "../core/dom.js";
import {clock, counted, percent, round, sentence} from "../core/format.js";
import {laneColour} from "../media/paint.js";
import {laneName} from "../play/keyboard.js";

/** @param {Context} context @param {{time?: number, position?: string}} moment */
function linkTo(context, {time, position}) {
  if (time === undefined) return null;
  const label = position?.includes(":") ? position : clock(time, 1);
  return button(label, () => context.goTo(time), {class: "link", title: clock(time)});
}

/**
 * A column for each of the report's passages.
 * @param {Context} context
 * @param {{key: "rate" | "strain" | "expected_hits", name: string, unit: string, least: number}} options the tallest column
 *   fills the chart only if it reaches `least`
 */
function chart(context, {key, name, unit, least}) {
  const {density} = context.preview.report;
  const most = Math.max(...density.map((window) => window[key]), 0);
  /** @param {Window} window */
  const column = (window) =>
    h("div", {
      style: {height: `${(100 * window[key]) / Math.max(most, least)}%`},
      title: `${clock(window.time)}: ${window[key]} ${unit}`,
      onclick: () => context.goTo(window.time),
    });
  const title = `${name} over the track, up to ${round(most, 2)} ${unit}`;
  return h(
    "div",
    {class: "chart", "data-title": title, role: "img", "aria-label": `${name} over time`},
    density.map(column),
  );
}

/** The riskiest comes first. @param {import("../core/types.js").FormationRisk[]} formations */
function formationTable(formations) {
  const headings = ["Formation", "Moments", "Hits"].map((name) => h("th", {scope: "col"}, name));
  const rows = formations
    .toSorted((a, b) => b.expected_hits - a.expected_hits)
    .map(({name, moments, expected_hits: hits}) =>
      h("tr", {}, h("td", {}, name), h("td", {}, moments), h("td", {}, hits.toFixed(2))),
    );
  return h("table", {class: "risks", "aria-label": "Expected hits by formation"}, h("tr", {}, headings), rows);
}

/** @param {Context} context */
function expectedHits(context) {
  const {expected_hits: hits, density, formations} = context.preview.report;
  const [riskiest] = density.toSorted((a, b) => b.expected_hits - a.expected_hits);
  const isRisky = riskiest?.expected_hits > 0;
  return group(
    ["Expected hits", badge(hits.toFixed(2))],
    hint(
      "For a model of a practised player.",
      isRisky ? [" Most from ", linkTo(context, riskiest), "."] : " No passage reaches 0.01.",
    ),
    isRisky && chart(context, {key: "expected_hits", name: "Hits", unit: "a passage", least: 0.1}),
    formations.length > 0 && formationTable(formations),
  );
}

/** @param {Report} report @param {string[]} headings of the names and of their counts */
function countTable({formations}, headings) {
  const cells = headings.map((name) => h("th", {scope: "col"}, name));
  const rows = formations.map(({name, moments}) => h("tr", {}, h("td", "why", name), h("td", {}, moments)));
  return (
    formations.length > 0 &&
    h("table", {class: "risks", "aria-label": `By ${headings[0].toLowerCase()}`}, h("tr", {}, cells), rows)
  );
}

/** @param {Report} report */
function laneShares({lane_notes: counts, spawns}) {
  const most = Math.max(...counts, 1);
  /** @param {number} count @param {number} lane */
  const row = (count, lane) =>
    h(
      "li",
      {class: "row", title: counted(count, "note")},
      h("span", "hint", laneName(lane, counts.length)),
      h(
        "span",
        "spacer",
        h("div", {style: {width: `${(100 * count) / most}%`, background: laneColour(lane, counts.length)}}),
      ),
      h("span", {}, percent(count / Math.max(spawns, 1))),
    );
  return h("ul", {class: "shares", "aria-label": "Notes by lane"}, counts.map(row));
}

/** @param {Context} context @returns {Summary} */
function ofShip(context) {
  const {report} = context.preview;
  return {
    title: ["How it plays", report.fair ? badge("Proven fair", "good") : badge("Not fair", "bad")],
    facts: [
      [
        "Spawns",
        `${report.spawns}, of which ${counted(report.threats, "threat")} and ${counted(report.pickups, "pickup")}`,
      ],
      ["The route", report.fair ? `is never hit, and meets ${report.pickups_met} of the pickups` : "fails"],
    ],
    peak: "Hardest",
    chart: chart(context, {key: "rate", name: "Pace", unit: "a second", least: 1}),
    details: expectedHits(context),
  };
}

/** @param {Context} context @returns {Summary} */
function ofChart(context) {
  const {report} = context.preview;
  return {
    title: ["How it plays", report.fair ? badge("Two hands can play it", "good") : badge("Cannot be played", "bad")],
    facts: [
      ["Notes", `${report.spawns}, with ${counted(report.chords, "chord")} and ${counted(report.holds, "hold")}`],
    ],
    peak: "Hardest",
    chart: chart(context, {key: "strain", name: "Strain", unit: "a second", least: 1}),
    details: group("Lanes and patterns", laneShares(report), countTable(report, ["Pattern", "Moments"])),
  };
}

/** @param {Context} context @returns {Summary} */
function ofEvents(context) {
  const {report} = context.preview;
  return {
    title: "What it holds",
    facts: [["Cues", `${report.cues}. Nobody plays them, so there is nothing to prove.`]],
    peak: "Busiest",
    chart: chart(context, {key: "strain", name: "Cues", unit: "a second", least: 1}),
    details: group("Names", countTable(report, ["Name", "Cues"])),
  };
}

/** @type {Record<string, (context: Context) => Summary>} */
const SUMMARIES = {ship: ofShip, keys: ofChart, events: ofEvents};

/** @param {Context} context */
export function reportPanel(context) {
  if (!context.session.previews.isCurrent)
    return hint("There is no report while the design makes no level. The banner says why.");
  const {report, level} = context.preview;
  const {hardest, rests} = report;
  /** @param {{time?: number, position?: string}} moment */
  const link = (moment) => linkTo(context, moment);
  const findings = [...report.faults, ...report.warnings];
  const summary = SUMMARIES[level.game](context);
  /** @type {Summary["facts"]} */
  const facts = [
    ...summary.facts,
    ["Pace", `${round(report.rate, 1)} moments a second`],
    [summary.peak, hardest ? [link(hardest), ` at ${round(hardest.rate, 1)} a second`] : "no part stands out"],
    ["Rests at", rests.length ? rests.slice(0, 12).flatMap((rest) => [link(rest), " "]) : "none"],
  ];
  return [
    group(
      summary.title,
      h(
        "dl",
        "facts",
        facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
      ),
      summary.chart,
    ),
    summary.details,
    group(
      report.faults.length ? "Faults and warnings" : "Warnings",
      findings.length
        ? h(
            "ul",
            "findings",
            findings.map((finding) => h("li", {}, link(finding), " ", sentence(finding.message))),
          )
        : hint("Nothing to warn of."),
    ),
  ];
}

/** The quality report. Whatever has a time is a link to it. */
import {badge, button, group, hint} from "../core/controls.js";
import {h} from "../core/dom.js";
import {clock, counted, round, sentence} from "../core/format.js";

/** @param {import("./context.js").Context} context */
export function reportPanel(context) {
  if (context.session.error)
    return hint("There is no report while the design makes no level. The banner above says why.");
  const {report} = context.preview;
  const {hardest, rests, density} = report;
  /** @param {{time?: number, position?: string}} moment */
  const link = ({time, position}) =>
    time !== undefined &&
    button(position?.includes(":") ? position : clock(time, 1), () => context.goTo(time), {
      class: "link",
      title: clock(time),
    });
  const findings = [...report.faults, ...report.warnings];
  const most = Math.max(...density.map(({rate}) => rate), 1);
  /** @param {import("../core/api.js").Window} window */
  const column = ({time, rate}) =>
    h("div", {
      style: {height: `${(100 * rate) / most}%`},
      title: `${clock(time)}: ${rate} a second`,
      onclick: () => context.goTo(time),
    });
  /** @type {[string, import("../core/dom.js").Child][]} */
  const facts = [
    [
      "Spawns",
      `${report.spawns}, of which ${counted(report.threats, "threat")} and ${counted(report.pickups, "pickup")}`,
    ],
    ["The route", report.fair ? `is never hit, and meets ${report.pickups_met} of the pickups` : "fails"],
    ["Pace", `${round(report.rate, 1)} moments a second`],
    ["Hardest", hardest ? [link(hardest), ` at ${round(hardest.rate, 1)} a second`] : "no part stands out"],
    ["Rests at", rests.length ? rests.slice(0, 12).flatMap((rest) => [link(rest), " "]) : "none"],
  ];
  return [
    group(
      ["How it plays", report.fair ? badge("Proven fair", "good") : badge("Not fair", "bad")],
      h(
        "dl",
        "facts",
        facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
      ),
      h(
        "div",
        {
          class: "chart",
          "data-title": `Pace over the track, up to ${round(most, 1)} a second`,
          role: "img",
          "aria-label": "Pace over time",
        },
        density.map(column),
      ),
    ),
    group(
      "Warnings",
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

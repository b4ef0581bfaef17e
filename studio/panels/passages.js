/**
 * The passages of a grid: those that are in doubt, and those that the designer has corrected.
 * @typedef {import("./context.js").Context} Context
 * @typedef {import("../core/types.js").Doubt} Doubt
 * @typedef {import("../core/types.js").GridChange} GridChange
 */
import {button, field, group, hint, numberBox} from "../core/controls.js";
import {toast} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {clock, nearestBeat, percent, round} from "../core/format.js";
import {addGridChange, alterGridChanges, gridChangesOf} from "../design/settings.js";

export const [LOWEST_BPM, HIGHEST_BPM] = [20, 400];
export const [SHORTEST_METER, LONGEST_METER] = [2, 12];
const SHORTEST_SECONDS = 0.1;

/** @param {GridChange} change */
export function describeReading({bpm, meter, offset}) {
  const parts = [
    bpm && `${round(bpm, 2)} BPM`,
    meter && `bars of ${meter}`,
    offset !== undefined && `a downbeat at ${clock(offset, 2)}`,
  ];
  return parts.filter(Boolean).join(", ") || "as it was heard";
}

/** @param {Context} context @param {Doubt} doubt */
function doubtRow(context, {start, end, about, confidence, rival}) {
  const listen = () => {
    context.goTo(start);
    context.setClick("beats");
    if (!context.player.playing) context.player.toggle();
  };
  return h(
    "div",
    {class: "passage", role: "group", "aria-label": `Doubt from ${clock(start)}`},
    h("p", {}, `${clock(start)} to ${clock(end)}: the ${about} are ${percent(confidence)} sure.`),
    hint(rival ? `The other reading: ${describeReading(rival)}.` : "The pulse is faint there."),
    h(
      "div",
      "row",
      button("Listen", listen, {title: "Play from there, with a click on the beats"}),
      rival && button("Use the other reading", () => addGridChange(context.session, rival)),
    ),
  );
}

/** @param {Context} context */
export function doubtsGroup(context) {
  const doubts = context.preview.outline.tempo.doubts ?? [];
  return (
    doubts.length > 0 &&
    group(
      "In doubt",
      doubts.map((doubt) => doubtRow(context, doubt)),
    )
  );
}

/** @param {Context} context @param {GridChange} change */
function changeRow(context, change) {
  const {from, to} = change;
  const span = to ? `${clock(from, 2)} to ${clock(to, 2)}` : `From ${clock(from, 2)}`;
  /** @param {(change: GridChange) => GridChange[]} replacements */
  const replaceWith = (replacements) =>
    alterGridChanges(context.session, (changes) =>
      changes.flatMap((other) => (other.from === from && other.to === to ? replacements(other) : other)),
    );
  /** @param {"to" | "bpm" | "meter" | "offset"} key @param {string} label @param {import("../core/dom.js").Props} limits */
  const box = (key, label, limits) =>
    field(
      label,
      numberBox(change[key], (value) => replaceWith((old) => [{...old, [key]: value}]), {
        placeholder: "the same",
        ...limits,
      }),
    );
  return h(
    "div",
    {class: "passage", role: "group", "aria-label": span},
    h(
      "div",
      "row",
      h("span", "spacer", span),
      button("Remove", () => replaceWith(() => [])),
    ),
    box("to", "Until", {
      min: (change.offset ?? from) + SHORTEST_SECONDS,
      max: context.preview.level.duration,
      placeholder: "the end",
    }),
    box("bpm", "BPM there", {min: LOWEST_BPM, max: HIGHEST_BPM}),
    box("offset", "A downbeat", {min: from, max: to ?? context.preview.level.duration}),
    box("meter", "Meter there", {min: SHORTEST_METER, max: LONGEST_METER, step: 1}),
  );
}

/** @param {Context} context */
export function changesGroup(context) {
  const {session, player, preview} = context;
  const startHere = () => {
    const time = nearestBeat(preview.level, player.time);
    const from = round(Math.max(time, 0), 4);
    if (gridChangesOf(session).some((change) => Math.abs(change.from - from) < SHORTEST_SECONDS))
      return toast(`The grid is already corrected from ${clock(from, 2)}.`);
    return addGridChange(session, {from, offset: from});
  };
  return group(
    "Changes of tempo or meter",
    gridChangesOf(session)
      .toSorted((a, b) => a.from - b.from)
      .map((change) => changeRow(context, change)),
    h(
      "div",
      "row",
      button("Correct the grid from here on", startHere, {title: "The beat nearest the playhead starts a bar"}),
    ),
  );
}

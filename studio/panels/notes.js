/**
 * The inspector's parts for a chart: the selected notes, and adding one.
 * @typedef {import("./context.js").Context} Context
 * @typedef {import("../design/notes.js").NoteTools} NoteTools
 * @typedef {import("../reader/warpbeat-level.js").Level} Level
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Note
 */
import {badge, button, field, group, hint, numberBox, select} from "../core/controls.js";
import {h} from "../core/dom.js";
import {counted, place, round} from "../core/format.js";
import {endOf} from "../design/notes.js";
import {laneName} from "../play/keyboard.js";
import {cloneAndDelete, whyItIsThere} from "./selection.js";

/** @param {Level} level @returns {[string, string][]} */
export const laneOptions = ({lanes}) => Array.from({length: lanes}, (_, lane) => [String(lane), laneName(lane, lanes)]);

/** What all of them have, or undefined. @template T @param {T[]} values */
const shared = (values) => (values.every((value) => value === values[0]) ? values[0] : undefined);

/** @param {Level} level @param {NoteTools} tools @param {Note[]} selected */
function lengthField(level, tools, selected) {
  /** @param {Note} note */
  const lengthOf = (note) =>
    level.hasPulse ? level.beats(endOf(note)) - level.beats(note.time) : (note.duration ?? 0);
  const length = shared(selected.map((note) => round(lengthOf(note), 2)));
  const areHolds = selected.every(({duration}) => duration);
  return field(
    "Held",
    numberBox(length || undefined, (beats = 0) => tools.holdFor(beats), {
      min: 0,
      max: 999,
      placeholder: length === 0 ? "0" : "several",
      "aria-label": "Held for",
    }),
    h("span", "hint", level.hasPulse ? "beats" : "s"),
    button(areHolds ? "Make tap" : "Make hold", () => tools.toggleHolds(), {title: "H"}),
  );
}

/** @param {Context} context @param {NoteTools} tools @param {Note[]} selected */
export function aboutNotes(context, tools, selected) {
  const {level} = context.preview;
  const [first] = selected;
  const one = selected.length === 1;
  const isRefused = selected.some(({id}) => id === context.session.problem?.spawn);
  const lane = shared(selected.map((note) => note.lane));
  const lanes = laneOptions(level);
  if (lane === undefined) lanes.unshift(["", "Several"]);
  return group(
    [
      one ? `${first.prototype} at ${place(level, first.time)}` : counted(selected.length, "note"),
      isRefused && badge("Cannot be played", "bad"),
    ],
    one && whyItIsThere(first),
    field(
      "Lane",
      select(lanes, String(lane ?? ""), (wanted) => wanted && tools.putInLane(Number(wanted)), {"aria-label": "Lane"}),
    ),
    lengthField(level, tools, selected),
    cloneAndDelete(context),
  );
}

/** @param {Context} context @param {NoteTools} tools */
export const addingNotes = ({preview, player}, tools) =>
  group(
    "Add a note",
    h(
      "div",
      "row",
      select(laneOptions(preview.level), String(tools.lane), (lane) => Object.assign(tools, {lane: Number(lane)}), {
        "aria-label": "Lane to add in",
      }),
      button("Add at playhead", () => tools.addAtPlayhead(player.time)),
    ),
    hint("Or double-click a lane. Click a note to see why it is there, and drag its dot to hold it."),
  );

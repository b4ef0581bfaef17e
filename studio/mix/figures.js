/**
 * A mix's figures as elements. The server has judged them, and these only show what it says.
 * @typedef {import("../core/types.js").Analysis} Analysis
 * @typedef {import("../core/types.js").Meters} Meters
 */
import {badge, button, hint} from "../core/controls.js";
import {h} from "../core/dom.js";
import {clock, hertz, percent, signed} from "../core/format.js";

const WIDEST_DB = 12;
const NOTHING = "–";

/** A bar that runs left or right from the middle. @param {number} decibels @param {boolean} isHot */
function centredBar(decibels, isHot) {
  const width = 50 * Math.min(Math.abs(decibels) / WIDEST_DB, 1);
  const style = {width: `${width}%`, marginLeft: `${decibels < 0 ? 50 - width : 50}%`};
  return h("td", "meter", h("div", {class: isHot && "hot", style}));
}

/** @param {{name: string, low: number, high: number}} band @param {import("../core/dom.js").Child[]} cells */
const bandRow = ({name, low, high}, ...cells) =>
  h("tr", {"aria-label": name}, h("th", {title: `${hertz(low)} to ${hertz(high)}`}, name), ...cells);

/** @param {import("../core/types.js").StereoImage | undefined} image */
function stereoCells(image) {
  const {correlation = null, width = null} = image ?? {};
  return [
    h("td", "value", correlation === null ? NOTHING : signed(correlation, 2)),
    h("td", "value", width === null ? NOTHING : percent(width)),
  ];
}

/**
 * @param {Analysis} analysis @param {Meters | undefined} meters
 * @param {import("../core/types.js").Passage} [section] to show in place of the whole track
 */
export function balanceRows({balance, yardstick, options}, meters, section) {
  if (!yardstick) return h("tr", {}, h("td", "hint", "Judging the balance…"));
  const against = yardstick.reference ? "the reference" : "the slope";
  const about = `${section ? `Section ${section.label}` : "Whole mix"}${options.eq ? " with the EQ" : ""}, over ${against}`;
  // These are known only for the whole track.
  const more = !section && [
    h("td", {class: "value", title: "The band's share of the peaks"}, "Peaks"),
    h("td", {class: "value", title: "Correlation of the channels: +1 alike, 0 unrelated, −1 opposite"}, "Corr."),
    h("td", {class: "value", title: "The share of the band's power that a mono speaker loses"}, "Width"),
  ];
  const head = h("tr", "hint", h("td", {colspan: 4}, about), more);
  const rows = balance.map((band, index) => {
    const {excess, crowds = false} = section?.balance?.[index] ?? band;
    return bandRow(
      band,
      centredBar(excess, crowds),
      h("td", "value", `${signed(excess)} dB`),
      h("td", "flag", crowds && badge("crowds", "warn")),
      !section && h("td", "value", percent(band.peaks)),
      !section && stereoCells(meters?.stereo.bands[index]),
    );
  });
  return [head, ...rows.reverse()];
}

/** @param {import("../core/types.js").Comparison} comparison */
export const differenceRows = ({bands}) =>
  bands
    .map((band) =>
      bandRow(
        band,
        centredBar(band.difference ?? 0, false),
        h("td", "value", band.difference === null ? NOTHING : `${signed(band.difference)} dB`),
      ),
    )
    .reverse();

/** @param {string} label @param {string} value @param {string} title */
const tile = (label, value, title) =>
  h("div", {class: "tile", role: "group", "aria-label": label, title}, h("span", "hint", label), h("b", {}, value));

/** @param {Meters["key"]} key */
function keyTile(key) {
  const about = "The one key that fits the whole track best, and the chance that it is right";
  if (!key) return tile("Key", "None heard", about);
  return tile(`Key, ${percent(key.confidence)} sure`, key.name.replace("#", "♯").replace("b", "♭"), about);
}

/** @param {Meters["loudness"]["streaming"]} services */
function describeStreaming(services) {
  const turned = services.filter(({turn_down: down}) => down > 0);
  if (!turned.length) return `${services.map(({service}) => service).join(", ")}: none would turn it down.`;
  return `Turned down by ${turned.map(({service, turn_down: down}) => `${down.toFixed(1)} dB on ${service}`).join(", ")}.`;
}

/** @param {Meters} meters */
export function meterTiles({loudness, stereo, key}) {
  /** @type {(value: number | null, unit: string) => string} */
  const level = (value, unit) => (value === null ? NOTHING : `${signed(value)} ${unit}`);
  const correlation = stereo.correlation === null ? NOTHING : signed(stereo.correlation, 2);
  return [
    tile("Loudness", level(loudness.integrated, "LUFS"), "Of the whole track, by EBU R 128"),
    tile("Range", `${loudness.range.toFixed(1)} LU`, "From its quiet passages to its loud ones"),
    tile("True peak", level(loudness.true_peak, "dBTP"), "The highest that the wave goes, between samples too"),
    tile("Correlation", stereo.channels === 1 ? "Mono" : correlation, "+1 is mono, 0 wide and −1 out of phase"),
    keyTile(key),
    hint(
      loudness.integrated === null ? "It is silent, or too short to measure." : describeStreaming(loudness.streaming),
    ),
  ];
}

/** @param {import("../core/types.js").MixFinding[]} findings @param {(time: number) => void} hear */
export const findingButtons = (findings, hear) =>
  findings.map(({kind, time, message}) =>
    button([h("span", "when", clock(Math.floor(time))), h("span", {}, message)], () => hear(time), {
      class: `finding ${kind}`,
      title: "Hear it",
    }),
  );

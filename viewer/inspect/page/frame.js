/**
 * What goes into a frame: the time of each pass, and the objects.
 * @typedef {import("./types.js").State} State
 */
import {h} from "../../../studio/core/dom.js";
import {meter} from "./music.js";

const MEAN_WEIGHT = 0.1; // of each new time, so that the numbers are steady enough to read

/** By the look and the name of what was timed. @type {Map<string, number>} */
const means = new Map();

/** @param {string} key @param {number} value */
function steadied(key, value) {
  const last = means.get(key) ?? value;
  const mean = last + MEAN_WEIGHT * (value - last);
  means.set(key, mean);
  return mean;
}

/** @param {State} state */
export function passesPanel({passes, frame_ms: frameMs, look}) {
  const hasGpu = passes.some((pass) => pass.gpu_ms !== undefined);
  const rows = passes.map(({name, cpu_ms: cpu, gpu_ms: gpu = 0}) => ({
    name,
    cpu: steadied(`${look.id} ${name} cpu`, cpu),
    gpu: steadied(`${look.id} ${name} gpu`, gpu),
  }));
  const longest = Math.max(...rows.flatMap(({cpu, gpu}) => [cpu, gpu]));
  /** @param {(typeof rows)[number]} pass */
  const row = ({name, cpu, gpu}) =>
    h(
      "tr",
      {},
      h("th", {scope: "row"}, name),
      h("td", "wide", meter(Math.max(cpu, gpu) / longest)),
      h("td", "number", cpu.toFixed(2)),
      hasGpu && h("td", "number", gpu.toFixed(2)),
    );
  /** @param {"cpu" | "gpu"} side */
  const total = (side) => `${rows.reduce((sum, pass) => sum + pass[side], 0).toFixed(1)} ms`;
  const totals = hasGpu ? [`CPU ${total("cpu")}`, `GPU ${total("gpu")}`] : [total("cpu")];
  const rate = `${(1000 / steadied("frame", frameMs)).toFixed(0)} fps`;
  return [
    h(
      "div",
      "row",
      h("h2", {}, "Passes"),
      h("span", "badge", rate),
      h("span", "spacer"),
      totals.map((text) => h("span", "badge", text)),
    ),
    rows.length ? h("table", {}, rows.map(row)) : h("p", "hint", "This view draws none of the look."),
  ];
}

/** @param {import("./types.js").Spawn} spawn */
const spawnRow = ({id, prototype, role, x, due}) =>
  h(
    "tr",
    due < 0 ? "passed" : "",
    h("td", {}, h("i", {class: `dot ${role}`, title: role}), prototype),
    h("td", "wide hint", id),
    h("td", "number", x.toFixed(2)),
    h("td", "number", `${due.toFixed(2)} s`),
  );

/** @param {State} state */
export function objectsPanel({counts, spawns}) {
  const all = spawns ? {...counts, "spawns in flight": spawns.count} : counts;
  const headings = h("tr", {}, h("td"), h("td"), h("th", "number", "x"), h("th", "number", "due in"));
  return [
    h("h2", {}, "Objects"),
    h(
      "ul",
      "counts",
      Object.entries(all).map(([name, count]) =>
        h("li", {}, h("b", {}, count.toLocaleString("en")), " ", h("span", "hint", name)),
      ),
    ),
    spawns && h("div", "spawns", spawns.count > 0 && h("table", {}, headings, spawns.first.map(spawnRow))),
  ];
}

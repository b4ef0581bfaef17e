/** The sliders of the analysis EQ. Their state is its text, as `--eq` takes it, which is empty while they are flat. */
import {button, copyable, group, hint, slider} from "../core/controls.js";
import {h} from "../core/dom.js";
import {clamp, hertz, signed} from "../core/format.js";

const EQ_HERTZ = [45, 120, 350, 1000, 2800, 5000, 10000];
const WIDEST_GAIN_DB = 24;

/** A point that has no slider is left out. @param {string} eq */
function gainsOf(eq) {
  const points = new Map(eq.split(",").map((point) => [parseFloat(point), Number(point.split(":")[1])]));
  return EQ_HERTZ.map((hz) => clamp(Math.round(points.get(hz) || 0), -WIDEST_GAIN_DB, WIDEST_GAIN_DB));
}

/** @param {number[]} gains */
const textOf = (gains) =>
  gains.some(Boolean) ? gains.map((gain, index) => `${EQ_HERTZ[index]}:${gain}`).join(",") : "";

/** What the sliders can show of an EQ from an address. @param {string} eq */
export const tidyEq = (eq) => textOf(gainsOf(eq));

/** @param {string} eq @param {(eq: string) => void} set @param {() => void} startLevel */
export function equaliser(eq, set, startLevel) {
  const gains = gainsOf(eq);
  /** @param {number} gain @param {number} index */
  const band = (gain, index) =>
    h(
      "label",
      "field",
      h("span", {}, hertz(EQ_HERTZ[index])),
      slider(gain, (value) => set(textOf(gains.with(index, value))), {
        min: -WIDEST_GAIN_DB,
        max: WIDEST_GAIN_DB,
        step: 1,
        "aria-label": hertz(EQ_HERTZ[index]),
      }),
      h("span", "value", `${signed(gain, 0)} dB`),
    );
  return group(
    "Analysis EQ",
    hint("It changes the peaks and the balance on this page, and a level made from here. The audio stays as it is."),
    gains.map(band).reverse(),
    h(
      "div",
      "row",
      button("Flat", () => set(""), {disabled: !eq}),
      button(eq ? "Make a level with it" : "Make a level", startLevel),
    ),
    eq && copyable("EQ option", `--eq ${eq}`),
  );
}

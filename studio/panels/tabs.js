/** The panels under the timeline. */
import {DOUBTFUL_CONFIDENCE} from "../core/api.js";
import {badge, hint} from "../core/controls.js";
import {h, render} from "../core/dom.js";
import {GridPanel} from "./grid.js";
import {HistoryPanel} from "./history.js";
import {levelPanel} from "./level.js";
import {PathsPanel} from "./paths.js";
import {RegionsPanel} from "./regions.js";
import {reportPanel} from "./report.js";
import {RulesPanel} from "./rules.js";
import {textPanel} from "./text.js";

export class Tabs {
  element = h("section", "tabs");
  open = "Level";
  /** @type {Record<string, {render: (context: import("./context.js").Context) => import("../core/dom.js").Child}>} */
  #panels = {
    Level: {render: levelPanel},
    Rules: new RulesPanel(),
    Regions: new RegionsPanel(),
    Paths: new PathsPanel(),
    Grid: new GridPanel(),
    Text: {render: textPanel},
    Report: {render: reportPanel},
    History: new HistoryPanel(),
  };

  /** A form cannot show a recipe of the wrong shape, which the banner already explains. @param {import("./context.js").Context} context */
  #content(context) {
    try {
      return this.#panels[this.open].render(context);
    } catch (error) {
      if (!context.session.problem && !context.session.busy) throw error;
      return hint("The recipe has a mistake. Mend it under Text.");
    }
  }

  /** @param {import("./context.js").Context} context */
  render(context) {
    const {session, preview} = context;
    const names = Object.keys(this.#panels).filter((name) => name !== "Paths" || preview.level.game === "ship");
    if (!names.includes(this.open)) this.open = names[0];
    const findings = preview.report.faults.length + preview.report.warnings.length;
    const {confidence, doubts} = preview.outline.tempo;
    const doubtful = !!doubts?.length || (confidence < DOUBTFUL_CONFIDENCE && !preview.flat.tempo);
    /** @type {Record<string, HTMLElement | false>} */
    const flags = {
      Grid: doubtful && badge("check", "warn"),
      Text: (!!session.textError || !!session.problem?.inScript) && badge("error", "bad"),
      Report: findings > 0 && badge(String(findings), "warn"),
    };
    /** @param {string} name */
    const open = (name) => {
      this.open = name;
      this.render(context);
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
      if (!step) return;
      event.stopPropagation();
      open(names[(names.indexOf(this.open) + step + names.length) % names.length]);
      /** @type {HTMLElement} */ (this.element.querySelector("[aria-selected=true]")).focus();
    };
    /** @param {string} name */
    const tab = (name) =>
      h(
        "div",
        {
          role: "tab",
          "aria-selected": String(name === this.open),
          tabindex: name === this.open ? 0 : -1,
          onclick: () => open(name),
        },
        name,
        flags[name],
      );
    render(
      this.element,
      h("div", {role: "tablist", onkeydown}, names.map(tab)),
      h("div", {role: "tabpanel", "aria-label": this.open, "data-key": this.open}, this.#content(context)),
    );
  }
}

/**
 * The list in the margin of a panel: one of the recipe's rules, regions or paths is chosen, and can be dropped.
 * @typedef {import("./context.js").Context} Context
 */
import {button} from "../core/controls.js";
import {askText} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {counted} from "../core/format.js";
import {propose} from "../design/edits.js";
import {Setting, removeEverywhere} from "../design/settings.js";

/** What an item holds that its form does not show, beyond what it inherits. @param {any} value @param {any} inherited */
const unseenPartsOf = (value, inherited) =>
  ["spawn", "cue", "rule"].flatMap((noun) => {
    const count = (value?.[`${noun}s`]?.length ?? 0) - (inherited?.[`${noun}s`]?.length ?? 0);
    return count > 0 ? `It holds ${counted(count, noun)}, which will go with it.` : [];
  });

export class Chooser {
  #chosen = "";

  /** @param {"rule" | "region" | "path"} noun */
  constructor(noun) {
    this.noun = noun;
  }

  /** The chosen one may have been undone. @param {string[]} names */
  chosenOf(names, usual = names[0]) {
    return names.includes(this.#chosen) ? this.#chosen : usual;
  }

  /** @param {Context} context @param {string} name */
  settingOf(context, name) {
    return new Setting(context, [`${this.noun}s`, name]);
  }

  /** Asks for a name. @param {Context} context @param {string[]} taken @param {string} about @param {(name: string) => unknown} make */
  async add(context, taken, about, make) {
    const input = {pattern: "[^@#]+", title: "A name has no @ or #"};
    const name = await askText({title: `Add a ${this.noun}`, about, label: "Name", button: "Add", input});
    if (taken.includes(name)) throw new Error(`there is already a ${this.noun} called “${name}”`);
    if (!name) return;
    this.#chosen = name;
    await this.settingOf(context, name).update(() => make(name));
  }

  /**
   * @param {Context} context
   * @param {{names: string[], chosen: string, add: () => unknown, canDrop?: boolean, onChoose?: (name: string) => void,
   *   before?: (name: string) => import("../core/dom.js").Child}} list
   */
  render(context, {names, chosen, add, canDrop = true, onChoose, before}) {
    const {session} = context;
    const {inherited, isOwn, path, value} = this.settingOf(context, chosen);
    const verb = inherited ? "Reset" : "Remove";
    const drop = () =>
      propose(
        session,
        {title: `${verb} the ${this.noun} “${chosen}”?`, verb, notes: unseenPartsOf(value, inherited)},
        ({recipe}) => removeEverywhere(recipe, path),
      );
    /** @param {string} name */
    const choose = (name) => {
      this.#chosen = name;
      onChoose?.(name);
      session.notify();
    };
    /** @param {string} name */
    const item = (name) =>
      h(
        "li",
        "row",
        before?.(name),
        button(name, () => choose(name), {"aria-pressed": String(name === chosen), title: name}),
      );
    return h(
      "div",
      "chooser",
      h("ul", {}, names.map(item)),
      h("div", "row wrap", button(`Add ${this.noun}`, add), isOwn && canDrop && button(verb, drop)),
    );
  }
}

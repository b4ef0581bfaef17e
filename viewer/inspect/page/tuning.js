/**
 * Changing the look's values: what has been typed or dragged here, until the viewer has it or while it refuses it.
 * @typedef {import("./types.js").Value} Value
 * @typedef {import("./types.js").Look} Look
 * @typedef {{value: Value, texts?: string[], isSent?: boolean, mistake?: string}} Draft `texts` are as they were typed
 */
import {download, toast} from "../../../studio/core/dialogs.js";
import {ask, Refusal} from "./connection.js";

export class Tuning {
  /** By the value's name. @type {Map<string, Draft>} */
  drafts = new Map();
  /** Why the last save or reset failed, or "". */
  failure = "";
  #lookId = "";
  /** The least and the greatest that each value has been saved as. @type {Map<string, [number, number]>} */
  #savedExtents = new Map();
  #connection;

  /** @param {import("./connection.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  get hasMistakes() {
    return [...this.drafts.values()].some((draft) => draft.mistake);
  }

  /**
   * It only widens, so that a slider can still go back after a save.
   * @param {string} name @param {number} saved @returns {[number, number]}
   */
  savedExtent(name, saved) {
    const [least, greatest] = this.#savedExtents.get(name) ?? [saved, saved];
    /** @type {[number, number]} */
    const extent = [Math.min(least, saved), Math.max(greatest, saved)];
    this.#savedExtents.set(name, extent);
    return extent;
  }

  /** Forgets drafts that another look, another tab or the file has overtaken. @param {Look} look */
  follow(look) {
    if (look.id !== this.#lookId) {
      this.drafts.clear();
      this.#savedExtents.clear();
      this.failure = "";
    }
    this.#lookId = look.id;
    for (const [name, {value, isSent, mistake}] of this.drafts) {
      const current = look.values.find((entry) => entry.name === name)?.value;
      if (isSent && !mistake && JSON.stringify(current) !== JSON.stringify(value)) this.drafts.delete(name);
    }
  }

  /**
   * Each request names the look that the page showed, so that it cannot land on another.
   * @param {string} path @param {{name?: string, value?: Value}} body
   * @param {(answer: any) => void} onAnswer @param {(reason: string) => void} onRefusal
   */
  #request(path, body, onAnswer, onRefusal = (reason) => (this.failure = reason)) {
    const look = this.#lookId;
    const send = async () => {
      try {
        const answer = await ask(path, {look, ...body});
        if (answer.look) this.#connection.state = answer;
        onAnswer(answer);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        onRefusal(error.message);
      }
    };
    this.failure = "";
    this.#connection.enqueue({key: `${path} ${body.name}`, send});
  }

  /** @param {string} name @param {Value} value @param {string[]} [texts] */
  set(name, value, texts) {
    // The last mistake stays up until there is news, so that it does not flicker with each key.
    /** @type {Draft} */
    const draft = {value, texts, mistake: this.drafts.get(name)?.mistake};
    this.drafts.set(name, draft);
    /** @param {string} [mistake] */
    const settle = (mistake) => Object.assign(draft, {isSent: true, mistake});
    this.#request("set", {name, value}, () => settle(), settle);
  }

  /** With no name it resets them all. @param {string} [name] */
  reset(name) {
    if (name === undefined) this.drafts.clear();
    else this.drafts.delete(name);
    this.#request("reset", {name}, () => {});
  }

  save() {
    this.#request("save", {}, ({look}) => toast(`Saved ${look.name}`));
  }

  /** @param {Look} look */
  download({kind, name: extended}) {
    this.#request("download", {}, ({name, text}) => {
      download(name, text);
      toast(`${kind === "built-in" ? "Play it" : `Put it beside ${extended}, and play it`} with --look ${name}`);
    });
  }
}

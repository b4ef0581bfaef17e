/**
 * Talking to the viewer. Changes and polls go one at a time, so that no answer can overtake a later one.
 * @typedef {import("./types.js").State} State
 * @typedef {{key: string, send: () => Promise<void>}} Errand
 */

const POLL_MILLISECONDS = 50; // often enough for a meter to show a drum's hit
const RETRY_MILLISECONDS = 1000;

/** The viewer said no, as against not answering at all. */
export class Refusal extends Error {}

/** Posts the body, if there is one. @param {string} path @param {object} [body] */
export async function ask(path, body) {
  const response = await fetch(path, body && {method: "POST", body: JSON.stringify(body)});
  const answer = await response.json();
  if (response.ok) return answer;
  throw response.status === 503 ? new Error(answer.detail) : new Refusal(answer.detail);
}

export class Connection {
  /** The last that came. @type {State | undefined} */
  state;
  isLost = false;
  /** @type {Errand[]} */
  #errands = [];
  #wake = () => {};

  /**
   * Queues a request. It replaces the last one if that has the same key and has not gone yet, as in a slider's drag.
   * `send` deals with a refusal itself. It is called again if the viewer did not answer.
   * @param {Errand} errand
   */
  enqueue(errand) {
    if (this.#errands.at(-1)?.key === errand.key) this.#errands.pop();
    this.#errands.push(errand);
    this.#wake();
  }

  /** @param {number} milliseconds */
  #rest(milliseconds) {
    return new Promise((resolve) => {
      this.#wake = () => resolve(undefined);
      setTimeout(resolve, milliseconds);
    });
  }

  /** A page that is out of sight asks for nothing, and so costs the viewer nothing. */
  async #exchange() {
    const errand = this.#errands.shift();
    try {
      if (errand) await errand.send();
      else if (document.hidden) return;
      else this.state = await ask("state");
      this.isLost = false;
    } catch {
      if (errand) this.#errands.unshift(errand);
      this.isLost = true;
    }
  }

  /** Runs for as long as the page does. @param {() => void} onChange */
  async run(onChange) {
    for (;;) {
      await this.#exchange();
      onChange();
      if (this.isLost) await this.#rest(RETRY_MILLISECONDS);
      else if (!this.#errands.length) await this.#rest(POLL_MILLISECONDS);
    }
  }
}

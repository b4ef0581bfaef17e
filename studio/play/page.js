/** A published level's own page, where anyone can play it. It asks only for what games get with no token. */
import {hasStatus, request} from "../core/api.js";
import {button, segments} from "../core/controls.js";
import {attempt, download} from "../core/dialogs.js";
import {everyFrame, h, render} from "../core/dom.js";
import {DIFFICULTIES, clock} from "../core/format.js";
import {Player} from "../media/player.js";
import {Level} from "../reader/warpbeat-level.js";
import {readGamepads} from "./controls.js";
import {Flight, HOW_TO_FLY} from "./flight.js";

/** With the address of its own revision's audio. @param {string} name @param {string} difficulty */
async function fetchPublished(name, difficulty) {
  const response = await request("GET", `v1/levels/${name}/timeline?difficulty=${difficulty}`).catch((error) => {
    throw hasStatus(error, 404) ? new Error("no level is published under this name") : error;
  });
  const revision = new URL(response.headers.get("Content-Location") ?? "", response.url);
  return {level: new Level(await response.json()), audio: new URL("audio", revision).href};
}

/** @param {import("./game.js").Game} game */
function results({world: {scoreboard}}) {
  const {score, collected, missed, hits, destroyed, close_calls, best_combo} = scoreboard;
  const facts = {
    Collected: `${collected} of ${collected + missed}`,
    Hits: hits,
    Destroyed: destroyed,
    "Close calls": close_calls,
    "Best combo": best_combo,
  };
  return [
    h("p", "final-score", score.toLocaleString("en")),
    h(
      "dl",
      "facts",
      Object.entries(facts).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
    ),
  ];
}

class PlayPage {
  #stage = h("div", "page");
  #card = h("section", "play-card");
  element = h("main", "play-page", this.#stage, this.#card);
  /** @type {Flight | undefined} */
  #flight;
  /** @type {{audio: string, player: Player} | undefined} */
  #sound;
  #name;
  #signal;
  #loads = 0;

  /** @param {string} name @param {AbortSignal} signal */
  constructor(name, signal) {
    this.#name = name;
    this.#signal = signal;
    let wasDown = true;
    everyFrame(signal, () => {
      const {start} = readGamepads();
      if (!this.#card.hidden) this.#flight?.draw();
      if (!this.#card.hidden && start && !wasDown) attempt(() => this.#play());
      wasDown = start || !!this.#card.hidden;
    });
  }

  /** A newer revision may have been published meanwhile, on another mix. @param {string} difficulty */
  async load(difficulty) {
    const load = ++this.#loads;
    const {level, audio} = await fetchPublished(this.#name, difficulty);
    if (load !== this.#loads || this.#card.hidden || this.#signal.aborted) return;
    if (audio !== this.#sound?.audio) this.#sound = {audio, player: new Player(audio, level.duration, this.#signal)};
    document.title = `${level.file.track.title} · Warpbeat`;
    history.replaceState(null, "", `#/play/${this.#name}?difficulty=${level.file.difficulty}`);
    this.#showCard(this.#reset(level));
  }

  /** @param {Level} level */
  #reset(level) {
    this.#flight = new Flight(level, /** @type {Player} */ (this.#sound?.player), 0, "Pause");
    this.#stage.replaceChildren(this.#flight.element);
    return this.#flight;
  }

  async #play() {
    if (!this.#flight) return;
    const flight = this.#flight.hasEnded ? this.#reset(this.#flight.game.level) : this.#flight;
    this.#card.hidden = true;
    try {
      await flight.run(this.#signal);
    } finally {
      this.#showCard(flight);
    }
  }

  /** @param {Flight} flight */
  #showCard({game, hasEnded}) {
    const {track, difficulty} = game.level.file;
    const hasBegun = game.clock > 0;
    const isPaused = hasBegun && !hasEnded;
    const saveReplay = () => download(`${this.#name}.${difficulty}.replay.json`, JSON.stringify(game.recording));
    const go = button(isPaused ? "Resume" : hasEnded ? "Play again" : "Play", () => this.#play(), {class: "primary"});
    render(this.#card);
    render(
      this.#card,
      h("h1", {}, track.title),
      h(
        "p",
        "hint",
        [this.#name, track.artist, game.level.loops ? "a loop" : clock(track.duration)].filter(Boolean).join(" · "),
      ),
      hasBegun ? results(game) : h("p", {}, "Collect the green, dodge the red, and shoot the purple. ", HOW_TO_FLY),
      !isPaused && segments("Difficulty", DIFFICULTIES, difficulty, (wanted) => this.load(wanted)),
      h(
        "div",
        "row",
        go,
        isPaused && button("Start again", () => this.#showCard(this.#reset(game.level))),
        hasBegun && button("Download replay", saveReplay),
      ),
    );
    this.#card.hidden = false;
    requestAnimationFrame(() => go.focus());
  }
}

/** @param {string} name @param {URLSearchParams} query @param {AbortSignal} signal */
export async function showPlayPage(name, query, signal) {
  const page = new PlayPage(name, signal);
  await page.load(encodeURIComponent(query.get("difficulty") ?? "normal"));
  return [page.element];
}

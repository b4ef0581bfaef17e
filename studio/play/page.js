/** A published level's own page, where anyone can play it. It asks only for what games get with no token. */
import {hasStatus, request} from "../core/api.js";
import {button, segments} from "../core/controls.js";
import {attempt, download} from "../core/dialogs.js";
import {everyFrame, h, render} from "../core/dom.js";
import {DIFFICULTIES, clock, counted} from "../core/format.js";
import {cuesByName} from "../core/games.js";
import {Player} from "../media/player.js";
import {Level} from "../reader/warpbeat-level.js";
import {readGamepads} from "./controls.js";
import {Flight} from "./flight.js";

/** With the address of its own revision's audio. @param {string} name @param {string} difficulty */
async function fetchPublished(name, difficulty) {
  const response = await request("GET", `v1/levels/${name}/timeline?difficulty=${difficulty}`).catch((error) => {
    throw hasStatus(error, 404) ? new Error("no level is published under this name") : error;
  });
  const revision = new URL(response.headers.get("Content-Location") ?? "", response.url);
  return {level: new Level(await response.json()), audio: new URL("audio", revision).href};
}

/** @param {Record<string, string | number>} facts */
const factList = (facts) =>
  h(
    "dl",
    "facts",
    Object.entries(facts).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );

/** @param {string} name @param {Level} level */
function heading(name, {file: {track}, loops}) {
  const about = [name, track.artist, loops ? "a loop" : clock(track.duration)];
  return [h("h1", {}, track.title), h("p", "hint", about.filter(Boolean).join(" · "))];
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
    if (level.game === "events") this.#showEvents(level);
    else this.#showCard(this.#reset(level));
  }

  /** @param {Level} level */
  #showEvents(level) {
    const {difficulty} = level.file;
    const counts = cuesByName(level).map(({name, cues}) => [name, counted(cues.length, "cue")]);
    this.#flight = undefined;
    this.#stage.replaceChildren();
    render(
      this.#card,
      heading(this.#name, level),
      h(
        "p",
        {},
        "There is nothing to play here. This level is a list of events: named cues, timed to the music, for another game or a light show to act on.",
      ),
      factList(Object.fromEntries(counts)),
      segments("Difficulty", DIFFICULTIES, difficulty, (wanted) => this.load(wanted)),
      button("Download level", () => download(`${this.#name}.${difficulty}.json`, JSON.stringify(level.file))),
    );
  }

  /** @param {Level} level */
  #reset(level) {
    this.#flight = new Flight(level, /** @type {Player} */ (this.#sound?.player), 0, "Pause");
    this.#stage.replaceChildren(this.#flight.element);
    return this.#flight;
  }

  async #play() {
    if (!this.#flight) return;
    const flight = this.#flight.hasEnded ? this.#reset(this.#flight.run.game.level) : this.#flight;
    this.#card.hidden = true;
    try {
      await flight.play(this.#signal);
    } finally {
      this.#showCard(flight);
    }
  }

  /** @param {Flight} flight */
  #showCard({run, hasEnded}) {
    const {game} = run;
    const {difficulty} = game.level.file;
    const hasBegun = game.reached > 0;
    const isPaused = hasBegun && !hasEnded;
    const saveReplay = () => download(`${this.#name}.${difficulty}.replay.json`, JSON.stringify(game.recording));
    const go = button(isPaused ? "Resume" : hasEnded ? "Play again" : "Play", () => this.#play(), {class: "primary"});
    render(this.#card);
    render(
      this.#card,
      heading(this.#name, game.level),
      hasBegun
        ? [h("p", "final-score", run.score.toLocaleString("en")), factList(run.results)]
        : h("p", {}, `${run.goal} ${run.howTo}`),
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

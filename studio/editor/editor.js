/**
 * The editor's page: it holds the parts together, and redraws them when the session changes.
 * @typedef {import("../design/session.js").Preview} Preview
 */
import {call, listAll, readyTrack} from "../core/api.js";
import {button} from "../core/controls.js";
import {attempt, toast} from "../core/dialogs.js";
import {everyFrame, h, render} from "../core/dom.js";
import {clock} from "../core/format.js";
import {importFiles, refreshHistory} from "../design/saving.js";
import {Session, designOf, freshDesign} from "../design/session.js";
import {Player} from "../media/player.js";
import {Viewport} from "../media/viewport.js";
import {inspector} from "../panels/inspector.js";
import {Tabs} from "../panels/tabs.js";
import {playControl, titleBar, transport} from "./bars.js";
import {Flight} from "./flight.js";
import {handleKey} from "./keys.js";
import {SpawnTools} from "../design/spawns.js";
import {Timeline} from "./timeline.js";

const FIRST_VIEW_SECONDS = 30;

export class Editor {
  clickOn = "";
  #title = h("header", "bar");
  #play = h("span");
  #clock = h("output", {class: "clock", "aria-label": "Playhead", "aria-live": "off"});
  #transport = h("div", "row transport");
  #banner = h("div", {class: "banner", role: "alert"});
  #inspector = h("aside", {class: "inspector", "aria-label": "Inspector"});
  #flight = new Flight();
  #timeline;
  #tabs;
  #stale = true;
  /** @type {unknown} */
  #section;

  /** @param {Session} session @param {import("../core/api.js").Track} track @param {string[]} recipes names of stored ones @param {AbortSignal} signal */
  constructor(session, track, recipes, signal) {
    this.session = session;
    this.track = track;
    this.recipes = recipes;
    this.player = new Player(track.id, this.preview.level.duration, signal);
    this.view = new Viewport(this.preview.level.duration, FIRST_VIEW_SECONDS);
    this.tools = new SpawnTools(session);
    this.#timeline = new Timeline(this);
    this.#tabs = new Tabs();
    this.player.onchange = () => (this.#stale = true);
    session.addEventListener("change", () => this.#changed(), {signal});
    window.addEventListener("keydown", (event) => handleKey(this, event), {signal});
    window.addEventListener(
      "drop",
      (event) => attempt(() => importFiles(session, [...(event.dataTransfer?.files ?? [])])),
      {signal},
    );
    window.addEventListener("beforeunload", (event) => session.kept || event.preventDefault(), {signal});
    window.addEventListener("storage", (event) => event.newValue === null && session.unsaved && session.keep(), {
      signal,
    });
    everyFrame(signal, () => this.#frame());
  }

  get preview() {
    return /** @type {Preview} */ (this.session.preview);
  }

  get elements() {
    const controls = h("div", "row controls", this.#play, this.#clock, this.#transport);
    const stage = h("div", "stage", controls, this.#timeline.element, this.#banner);
    return [this.#title, h("main", "editor", stage, this.#flight.element, this.#tabs.element, this.#inspector)];
  }

  /** @param {number} time */
  goTo(time) {
    this.player.seek(time);
    this.view.reveal(time);
  }

  toggleLoop() {
    const {player} = this;
    player.setLoop(player.loop ? null : (this.preview.level.sectionAt(player.time + 1e-3) ?? null));
  }

  /** @param {string} source "beats", "spawns" or "" */
  setClick(source) {
    const {beats = [], spawns} = this.preview.level.file;
    const moments = [...new Set(spawns.map(({time}) => time))];
    this.clickOn = source;
    this.player.setClicks(
      source === "beats"
        ? beats.map(({time, beat}) => ({time, accent: beat === 1}))
        : source
          ? moments.map((time) => ({time, accent: false}))
          : [],
    );
    this.#stale = true;
  }

  #changed() {
    this.#stale = true;
    if (this.clickOn) this.setClick(this.clickOn);
  }

  #frame() {
    const {session, player, view, preview} = this;
    const {time} = player;
    const section = preview.level.sectionAt(time + 1e-3);
    if (preview.track !== this.track.id) return;
    if (this.#stale || section !== this.#section) this.#render();
    [this.#stale, this.#section] = [false, section];
    if (player.playing) view.follow(time);
    this.#timeline.frame(time);
    this.#flight.frame(preview.level, time, session.selection);
    const {bar, beat} = preview.level.barBeat(time + 1e-3);
    render(this.#clock, h("b", {}, preview.level.hasPulse && `${bar}:${Math.floor(beat)}`), clock(time, 2));
  }

  #render() {
    const {session} = this;
    document.title = `${session.stored?.name ?? this.track.title} · Warpbeat`;
    render(this.#title, titleBar(this));
    render(this.#play, playControl(this));
    render(this.#transport, transport(this));
    this.#banner.hidden = !session.error;
    const undo = session.undos.length > 0 && button("Undo", () => session.step(-1));
    const named = session.error && this.preview.level.spawns.find(({id}) => session.error.includes(`"${id}"`));
    const show = () => {
      session.select(named ? [named.id] : []);
      this.goTo(named ? named.time : 0);
    };
    render(
      this.#banner,
      h("span", "spacer", session.error),
      named ? button("Show it", show) : button("Try again", () => session.regenerate()),
      undo,
    );
    const focused = this.#inspector.contains(document.activeElement);
    render(this.#inspector, inspector(this));
    if (focused && document.activeElement === document.body) this.#timeline.focus();
    this.#tabs.render(this);
    this.#timeline.invalidate();
    this.#flight.invalidate();
  }
}

/** @param {"level" | "track"} kind @param {string} key @param {AbortSignal} signal */
export async function showEditor(kind, key, signal) {
  const stored = kind === "level" ? await call("GET", `v1/levels/${key}`) : null;
  const design = stored
    ? await designOf(await call("GET", `v1/levels/${key}/revisions/${stored.revision}`))
    : freshDesign(key);
  const session = new Session(stored, design);
  await readyTrack(session.design.track, signal);
  const [recipes] = await Promise.all([listAll("v1/recipes"), session.start(), refreshHistory(session)]);
  if (session.unsaved) toast("Your unsaved changes are back.");
  const page = h("div", "page");
  let [shown, leaving] = ["", new AbortController()];
  /** A new mix, or an old revision, brings another track, and so another player and timeline. */
  const followTrack = async () => {
    const id = session.preview?.track ?? "";
    if (id === shown) return;
    shown = id;
    const track = await readyTrack(id, signal);
    if (id !== shown) return;
    leaving.abort();
    leaving = new AbortController();
    const editor = new Editor(
      session,
      track,
      recipes.map(({name}) => name),
      AbortSignal.any([signal, leaving.signal]),
    );
    page.replaceChildren(...editor.elements);
  };
  await followTrack();
  session.addEventListener("change", () => attempt(followTrack), {signal});
  return [page];
}

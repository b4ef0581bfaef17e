/**
 * The editor of one track: it holds the parts together, and redraws them when the session changes.
 * @typedef {import("../design/previews.js").Preview} Preview
 */
import {attempt} from "../core/dialogs.js";
import {everyFrame, h, keepSpaceForPlaying, render} from "../core/dom.js";
import {clock} from "../core/format.js";
import {importFiles} from "../design/files.js";
import {NoteTools} from "../design/notes.js";
import {SpawnTools} from "../design/spawns.js";
import {Player} from "../media/player.js";
import {Viewport} from "../media/viewport.js";
import {inspector} from "../panels/inspector.js";
import {Tabs} from "../panels/tabs.js";
import {playControl, titleBar, transport} from "./bars.js";
import {handleKey} from "./keys.js";
import {LivePreview} from "./live.js";
import {notices} from "./notices.js";
import {flyFromPlayhead} from "./testflight.js";
import {Timeline} from "./timeline.js";

/** A chart's notes come closer together than a ship's spawns. @type {Record<string, number>} */
const FIRST_VIEW_SECONDS = {ship: 30, keys: 12, events: 30};
const CLICKABLE = "button, a, [role=tab], [type=checkbox], .check";

export class Editor {
  clickOn = "";
  /** @type {import("../panels/context.js").Flown | null} */
  flown = null;
  #title = h("header", "bar");
  #play = h("span");
  #clock = h("output", {class: "clock", "aria-label": "Playhead", "aria-live": "off"});
  #transport = h("div", "row transport");
  #notices = h("div", "notices");
  #inspector = h("aside", {class: "inspector", "aria-label": "Inspector"});
  #live = new LivePreview();
  #timeline;
  #tabs = new Tabs();
  #stale = true;
  /** What the pointer is down on. Nothing may move from under it, or its click would be lost. @type {Element | null} */
  #pressed = null;
  /** @type {unknown} */
  #section;
  #game;
  #signal;

  /**
   * @param {import("../design/saving.js").Desk} desk
   * @param {import("../core/types.js").Track} track
   * @param {import("../panels/context.js").StoredRecipe[]} recipes
   * @param {AbortSignal} signal
   */
  constructor({session, colleagues}, track, recipes, signal) {
    this.session = session;
    this.colleagues = colleagues;
    this.track = track;
    this.recipes = recipes;
    this.#signal = signal;
    this.player = new Player(`v1/tracks/${track.id}/audio`, this.preview.level.duration, signal);
    this.#game = this.preview.level.game;
    this.view = new Viewport(this.preview.level.duration, FIRST_VIEW_SECONDS[this.#game]);
    this.tools = this.#newTools();
    this.#timeline = new Timeline(this);
    this.player.onchange = () => (this.#stale = true);
    this.#listen(signal);
    everyFrame(signal, () => this.#frame());
  }

  /** @returns {SpawnTools} */
  #newTools() {
    return this.#game === "keys" ? new NoteTools(this.session) : new SpawnTools(this.session);
  }

  /** A new recipe, an undo or a colleague's revision may bring another game. A view that was zoomed stays. */
  #followGame() {
    const {view, player} = this;
    const {game} = this.preview.level;
    if (game === this.#game) return;
    if (Math.abs(view.span - FIRST_VIEW_SECONDS[this.#game]) < 1e-6)
      view.zoom(view.span / FIRST_VIEW_SECONDS[game], player.time);
    this.#game = game;
    this.tools = Object.assign(this.#newTools(), {snap: this.tools.snap});
    this.flown = null;
    this.session.selection = new Set();
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    /** @param {DragEvent} event */
    const drop = (event) => attempt(() => importFiles(this.session, [...(event.dataTransfer?.files ?? [])]));
    /** @param {PointerEvent} event */
    const press = ({target, button}) => {
      // A list that drops down keeps the release to itself.
      const isHeld = button === 0 && target instanceof Element && !target.closest("select");
      this.#pressed = isHeld ? target : null;
    };
    const letGo = () => {
      this.#pressed = null;
      this.#stale = true;
    };
    this.session.addEventListener("change", () => this.#changed(), {signal});
    window.addEventListener("keydown", (event) => handleKey(this, event), {signal});
    keepSpaceForPlaying(signal);
    window.addEventListener("drop", drop, {signal});
    window.addEventListener("pointerdown", press, {signal});
    for (const name of ["pointerup", "pointercancel", "blur"]) window.addEventListener(name, letGo, {signal});
  }

  get preview() {
    return /** @type {Preview} */ (this.session.preview);
  }

  get elements() {
    const controls = h("div", "row controls", this.#play, this.#clock, this.#transport);
    const stage = h("div", "stage", this.#timeline.element);
    // The banners take their room from the foot of the panels, so that nothing moves when one comes.
    const lower = h("div", "lower", this.#tabs.element, this.#notices);
    return [this.#title, h("main", "editor", controls, stage, this.#live.element, lower, this.#inspector)];
  }

  /** @param {number} time */
  goTo(time) {
    this.player.seek(time);
    this.view.reveal(time);
  }

  /** @param {string} name */
  openTab(name) {
    this.#tabs.open = name;
    this.#stale = true;
  }

  async fly() {
    await flyFromPlayhead(this, this.#signal);
    this.#timeline.focus();
  }

  toggleLoop() {
    const {player} = this;
    player.setLoop(player.loop ? null : (this.preview.level.sectionAt(player.time + 1e-3) ?? null));
  }

  /** @param {string} source "beats", "spawns" or "" */
  setClick(source) {
    const {level} = this.preview;
    const {beats = []} = level.file;
    const spawns = level.game === "events" ? level.cues : level.spawns;
    const onBeats = () => beats.map(({time, beat}) => ({time, accent: beat === 1}));
    const onSpawns = () => [...new Set(spawns.map(({time}) => time))].map((time) => ({time, accent: false}));
    this.clickOn = source;
    this.player.setClicks(source === "beats" ? onBeats() : source ? onSpawns() : []);
    this.#stale = true;
  }

  #changed() {
    this.#followGame();
    this.#stale = true;
    if (this.clickOn) this.setClick(this.clickOn);
  }

  #frame() {
    const {session, player, view, preview} = this;
    if (preview.track !== this.track.id || document.querySelector("dialog.flying")) return;
    const {time} = player;
    this.#followGame();
    const section = preview.level.sectionAt(time + 1e-3);
    const isDue = this.#stale || section !== this.#section;
    if (isDue && !this.#pressed?.closest(CLICKABLE)) {
      this.#stale = false;
      this.#section = section;
      this.#render();
    }
    if (player.playing) view.follow(time);
    this.#timeline.frame(time);
    this.#live.frame(preview.level, time, session.selection);
    const {bar, beat} = preview.level.barBeat(time + 1e-3);
    render(this.#clock, h("b", {}, preview.level.hasPulse && `${bar}:${Math.floor(beat)}`), clock(time, 2));
  }

  #render() {
    document.title = `${this.session.name} · Warpbeat`;
    render(this.#title, titleBar(this));
    render(this.#play, playControl(this));
    render(this.#transport, transport(this));
    render(this.#notices, notices(this));
    const focused = this.#inspector.contains(document.activeElement);
    render(this.#inspector, inspector(this));
    if (focused && document.activeElement === document.body) this.#timeline.focus();
    this.#tabs.render(this);
    this.#timeline.invalidate();
    this.#live.invalidate();
  }
}

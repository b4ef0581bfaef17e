/**
 * The timeline's canvas, and what the pointer does in each of its lanes.
 * @typedef {import("./lanes.js").Scene} Scene
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 */
import {attempt} from "../core/dialogs.js";
import {drag, fitCanvas, h, render} from "../core/dom.js";
import {clamp} from "../core/format.js";
import {listOf} from "../design/settings.js";
import {EARLIEST_SECONDS} from "../design/spawns.js";
import {Spectrogram} from "../media/spectrogram.js";
import {doubtChips} from "./doubts.js";
import {across, boxOf, down, drawLanes, fieldPixels, layOutLanes, spawnsInView} from "./lanes.js";

const GRAB_PIXELS = 4;
const DRAG_PIXELS = 4;
const APPROACH_SECONDS = 0.3; // a clicked spawn shows in the preview this long before it crosses

export class Timeline {
  #canvas = h("canvas", {
    role: "img",
    "aria-label": "Timeline. The comma and full stop keys select its spawns.",
    tabindex: 0,
  });
  #playhead = h("div", "playhead");
  #marquee = h("div", {class: "marquee", hidden: true});
  #chips = h("div", "chips");
  element = h("div", "timeline", this.#canvas, this.#playhead, this.#marquee, this.#chips);
  /** @type {Spectrogram | null} */
  #spectrogram = null;
  /** The selection where a drag has it, until the server has made the level anew. @type {Spawn[]} */
  #moved = [];
  #drawn = "";

  /** @param {import("../panels/context.js").Context} editor */
  constructor(editor) {
    this.editor = editor;
    editor.view.listenTo(this.#canvas);
    this.#canvas.onpointerdown = (event) => event.button === 0 && this.#press(event);
    this.#canvas.onpointermove = (event) => event.buttons || this.#hover(event);
    this.#canvas.ondblclick = (event) => this.#doubleClick(event);
    attempt(async () => {
      this.#spectrogram = await Spectrogram.fetch(editor.track.id);
      this.invalidate();
    });
  }

  focus() {
    this.#canvas.focus();
  }

  invalidate() {
    this.#drawn = "";
  }

  /** @returns {Scene} */
  get #scene() {
    const {clientWidth, clientHeight} = this.#canvas;
    return {
      level: this.editor.preview.level,
      view: this.editor.view,
      width: clientWidth,
      lanes: layOutLanes(clientHeight),
    };
  }

  /** The playhead is an element, so that playing redraws nothing. @param {number} time */
  frame(time) {
    const [scene, {session, player, preview, flown}] = [this.#scene, this.editor];
    this.#playhead.style.transform = `translateX(${across(scene, time)}px)`;
    const state = [scene.view.version, scene.width, scene.lanes.overview.top, devicePixelRatio].join();
    if (state === this.#drawn || !scene.width) return;
    this.#drawn = state;
    this.element.classList.toggle("outdated", !session.previews.isCurrent);
    render(this.#chips, doubtChips(this.editor, scene));
    drawLanes(fitCanvas(this.#canvas).context, scene, {
      spectrogram: this.#spectrogram,
      selection: session.selection,
      moved: this.#moved,
      locks: new Set(listOf(preview.flat.regions).flatMap((region) => (region.locked ? region.name : []))),
      findings: [...preview.report.faults, ...preview.report.warnings],
      loop: player.loop,
      outline: preview.outline,
      hits: flown?.game.level.file.difficulty === session.difficulty ? flown.game.hits : [],
    });
  }

  /** @param {MouseEvent} event */
  #locate(event) {
    const [scene, box] = [this.#scene, this.#canvas.getBoundingClientRect()];
    const [left, top] = [event.clientX - box.left, event.clientY - box.top];
    const lane = Object.entries(scene.lanes).findLast(([, each]) => top >= each.top)?.[0];
    return {
      left,
      top,
      lane,
      time: scene.view.timeAt(this.#canvas, event),
      x: (top - down(scene, 0)) / fieldPixels(scene),
    };
  }

  /** Of those under the pointer, the smallest, and of equals the nearest. @param {MouseEvent} event */
  #spawnAt(event) {
    const [scene, {left, top, lane}] = [this.#scene, this.#locate(event)];
    if (lane !== "field") return undefined;
    const hits = spawnsInView(scene).flatMap((spawn) => {
      const box = boxOf(scene, spawn);
      const distance = Math.hypot(
        (left - box.x) / (box.across + GRAB_PIXELS),
        (top - box.y) / (box.down + GRAB_PIXELS),
      );
      return distance <= 1 ? {spawn, distance, radius: scene.level.prototypeOf(spawn).radius} : [];
    });
    return hits.sort((a, b) => a.radius - b.radius || a.distance - b.distance).at(0)?.spawn;
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const {lane} = this.#locate(event);
    this.#canvas.style.cursor = this.#spawnAt(event)
      ? "grab"
      : lane === "field"
        ? "default"
        : lane === "overview"
          ? "ew-resize"
          : "pointer";
  }

  /** @param {MouseEvent} event */
  #doubleClick(event) {
    const {lane, time, x} = this.#locate(event);
    if (lane === "field" && !this.#spawnAt(event)) attempt(() => this.editor.tools.add(time, x));
    if (lane === "sections") this.editor.player.setLoop(this.editor.preview.level.sectionAt(time) ?? null);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const {session, player, view, tools, preview} = this.editor;
    const [{lane, time}, spawn] = [this.#locate(event), this.#spawnAt(event)];
    /** @param {(event: PointerEvent) => void} act */
    const nowAndWhileDragged = (act) => {
      act(event);
      drag(act);
    };
    if (spawn) this.#dragSpawns(event, spawn);
    else if (lane === "field") this.#dragMarquee(event);
    else if (lane === "overview")
      nowAndWhileDragged((each) =>
        view.show((this.#locate(each).left / this.#scene.width) * view.duration - view.span / 2),
      );
    else if (lane === "sections") {
      session.select([]);
      player.seek(preview.level.sectionAt(time)?.start ?? time);
    } else if (event.shiftKey)
      drag((each) => {
        const ends = [time, this.#locate(each).time].map((end) => clamp(tools.snapped(end), 0, player.duration));
        player.setLoop({start: Math.min(...ends), end: Math.max(...ends)});
      });
    else nowAndWhileDragged((each) => player.scrub(this.#locate(each).time));
  }

  /** @param {PointerEvent} event @param {Spawn} grabbed */
  #dragSpawns(event, grabbed) {
    const {session, player, tools} = this.editor;
    const others = [...session.selection].filter((id) => id !== grabbed.id);
    if (event.shiftKey) return session.select(session.selection.has(grabbed.id) ? others : [...others, grabbed.id]);
    if (!session.selection.has(grabbed.id)) session.select([grabbed.id]);
    const [origin, {selected}] = [this.#locate(event), session];
    /** @type {Spawn[]} */
    let moved = [];
    let [later, sideways] = [0, 0];
    drag(
      (each) => {
        const now = this.#locate(each);
        if (!moved.length && Math.hypot(now.left - origin.left, now.top - origin.top) < DRAG_PIXELS) return;
        const free = grabbed.time + now.time - origin.time;
        const wanted =
          Math.abs(now.left - origin.left) < DRAG_PIXELS
            ? 0
            : (each.altKey ? free : tools.snapped(free)) - grabbed.time;
        sideways = now.x - origin.x;
        later = selected.reduce(
          (shift, {time}) => clamp(shift, EARLIEST_SECONDS - time, player.duration - EARLIEST_SECONDS - time),
          wanted,
        );
        moved = selected.map((spawn) => ({...spawn, time: spawn.time + later, x: clamp(spawn.x + sideways, 0, 1)}));
        this.#moved = moved;
        this.invalidate();
      },
      async () => {
        if (!moved.length && !player.playing) player.seek(grabbed.time - APPROACH_SECONDS);
        if (!moved.length) return session.select([grabbed.id]);
        await attempt(() => tools.move(later, sideways));
        if (this.#moved === moved) this.#moved = [];
        this.invalidate();
      },
    );
  }

  /** A click with no drag moves the playhead. @param {PointerEvent} event */
  #dragMarquee(event) {
    const {session, player} = this.editor;
    const [origin, kept] = [this.#locate(event), event.shiftKey ? [...session.selection] : []];
    /** @type {(value: number, a: number, b: number) => boolean} */
    const within = (value, a, b) => (value - a) * (value - b) <= 0;
    session.select(kept);
    drag(
      (each) => {
        const now = this.#locate(each);
        const [wide, tall] = [Math.abs(now.left - origin.left), Math.abs(now.top - origin.top)];
        if (wide + tall < DRAG_PIXELS) return;
        this.#marquee.hidden = false;
        Object.assign(this.#marquee.style, {
          left: `${Math.min(now.left, origin.left)}px`,
          top: `${Math.min(now.top, origin.top)}px`,
          width: `${wide}px`,
          height: `${tall}px`,
        });
        const inside = spawnsInView(this.#scene).filter(
          ({time, x}) => within(time, origin.time, now.time) && within(x, origin.x, now.x),
        );
        session.select([...kept, ...inside.map(({id}) => id)]);
      },
      () => {
        if (this.#marquee.hidden && !player.playing) player.seek(origin.time);
        this.#marquee.hidden = true;
      },
    );
  }
}

/**
 * The timeline's canvas, and what the pointer does in each of its lanes.
 * @typedef {import("./lanes.js").Scene} Scene
 * @typedef {import("../reader/warpbeat-level.js").Spawn} Spawn
 * @typedef {{moved: Spawn[], commit: () => unknown}} Gesture where a drag has the selection, and the edit for that
 */
import {attempt} from "../core/dialogs.js";
import {drag, fitCanvas, h, render} from "../core/dom.js";
import {clamp} from "../core/format.js";
import {wordsFor} from "../core/games.js";
import {NoteTools, endOf} from "../design/notes.js";
import {listOf} from "../design/settings.js";
import {Spectrogram} from "../media/spectrogram.js";
import {cueField} from "./cuefield.js";
import {doubtChips} from "./doubts.js";
import {across, down, drawLanes, fieldPixels, layOutLanes} from "./lanes.js";
import {noteField} from "./notefield.js";
import {spawnField} from "./spawnfield.js";

/** @type {Record<string, import("./lanes.js").FieldView>} */
const FIELDS = {ship: spawnField, keys: noteField, events: cueField};
const DRAG_PIXELS = 4;
const APPROACH_SECONDS = 0.3; // a clicked spawn shows in the preview this long before it crosses

export class Timeline {
  #canvas = h("canvas", {role: "img", tabindex: 0});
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

  get #field() {
    return FIELDS[this.editor.preview.level.game];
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
    this.#canvas.setAttribute("aria-label", this.#field.label);
    render(this.#chips, doubtChips(this.editor, scene));
    drawLanes(fitCanvas(this.#canvas).context, scene, {
      spectrogram: this.#spectrogram,
      field: this.#field,
      marks: {selection: session.selection, moved: this.#moved, refused: session.problem?.spawn},
      locks: new Set(listOf(preview.flat.regions).flatMap((region) => (region.locked ? region.name : []))),
      findings: [...preview.report.faults, ...preview.report.warnings],
      loop: player.loop,
      outline: preview.outline,
      hits: flown?.run.game.level.file.difficulty === session.difficulty ? flown.run.game.hits : [],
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

  /** @param {MouseEvent} event */
  #gripAt(event) {
    const point = this.#locate(event);
    return point.lane === "field" ? this.#field.gripAt(this.#scene, point, this.editor.session.selection) : undefined;
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const [{lane = ""}, grip] = [this.#locate(event), this.#gripAt(event)];
    const elsewhere = {field: "default", overview: "ew-resize"}[lane] ?? "pointer";
    this.#canvas.style.cursor = !grip ? elsewhere : grip.isEnd ? "col-resize" : "grab";
  }

  /** @param {MouseEvent} event */
  #doubleClick(event) {
    const {lane, time, x} = this.#locate(event);
    const isEditable = !!wordsFor(this.editor.preview.level).play;
    if (lane === "field" && isEditable && !this.#gripAt(event)) attempt(() => this.editor.tools.add(time, x));
    if (lane === "sections") this.editor.player.setLoop(this.editor.preview.level.sectionAt(time) ?? null);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const {session, player, view, tools, preview} = this.editor;
    const [{lane, time}, grip] = [this.#locate(event), this.#gripAt(event)];
    /** @param {(event: PointerEvent) => void} act */
    const nowAndWhileDragged = (act) => {
      act(event);
      drag(act);
    };
    if (grip) this.#dragSpawns(event, grip);
    else if (lane === "field" && wordsFor(preview.level).play) this.#dragMarquee(event);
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

  /**
   * How far a drag has taken a time, which lands on the grid unless Alt is down.
   * @param {number} time @param {PointerEvent} start @param {PointerEvent} event
   */
  #secondsDragged(time, start, event) {
    const [origin, now] = [this.#locate(start), this.#locate(event)];
    if (Math.abs(now.left - origin.left) < DRAG_PIXELS) return 0;
    const free = time + now.time - origin.time;
    return (event.altKey ? free : this.editor.tools.snapped(free)) - time;
  }

  /** @param {Spawn} grabbed @param {PointerEvent} start @param {PointerEvent} event @returns {Gesture} */
  #moving(grabbed, start, event) {
    const {session, tools} = this.editor;
    const {selected} = session;
    const sideways = this.#locate(event).x - this.#locate(start).x;
    const later = selected.reduce(
      (shift, {time}) => tools.onTrack(time + shift) - time,
      this.#secondsDragged(grabbed.time, start, event),
    );
    return {moved: tools.dragged(selected, later, sideways), commit: () => tools.move(later, sideways)};
  }

  /** @param {NoteTools} tools @param {Spawn} grabbed @param {PointerEvent} start @param {PointerEvent} event @returns {Gesture} */
  #stretching(tools, grabbed, start, event) {
    // A tap's handle stands beside it, so its end goes to the pointer.
    const end = grabbed.duration ? endOf(grabbed) : this.#locate(start).time;
    const longer = end + this.#secondsDragged(end, start, event) - endOf(grabbed);
    return {moved: tools.stretched(this.editor.session.selected, longer), commit: () => tools.stretch(longer)};
  }

  /** @param {PointerEvent} start @param {import("./lanes.js").Grip} grip */
  #dragSpawns(start, {spawn: grabbed, isEnd}) {
    const {session, player, tools} = this.editor;
    const others = [...session.selection].filter((id) => id !== grabbed.id);
    if (start.shiftKey) return session.select(session.selection.has(grabbed.id) ? others : [...others, grabbed.id]);
    if (!session.selection.has(grabbed.id)) session.select([grabbed.id]);
    /** @type {Gesture | undefined} */
    let gesture;
    drag(
      (event) => {
        if (!gesture && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < DRAG_PIXELS) return;
        gesture =
          isEnd && tools instanceof NoteTools
            ? this.#stretching(tools, grabbed, start, event)
            : this.#moving(grabbed, start, event);
        this.#moved = gesture.moved;
        this.invalidate();
      },
      async () => {
        if (!gesture && !player.playing) player.seek(grabbed.time - APPROACH_SECONDS);
        if (!gesture) return session.select([grabbed.id]);
        await attempt(gesture.commit);
        if (this.#moved === gesture.moved) this.#moved = [];
        this.invalidate();
      },
    );
  }

  /** A click with no drag moves the playhead. @param {PointerEvent} event */
  #dragMarquee(event) {
    const {session, player} = this.editor;
    const [origin, kept] = [this.#locate(event), event.shiftKey ? [...session.selection] : []];
    /** @type {(a: number, b: number) => number[]} */
    const range = (a, b) => [Math.min(a, b), Math.max(a, b)];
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
        const inside = this.#field.within(this.#scene, range(origin.time, now.time), range(origin.x, now.x));
        session.select([...kept, ...inside.map(({id}) => id)]);
      },
      () => {
        if (this.#marquee.hidden && !player.playing) player.seek(origin.time);
        this.#marquee.hidden = true;
      },
    );
  }
}

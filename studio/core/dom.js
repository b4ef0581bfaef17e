/**
 * Building and updating elements. Text is only ever put in as text nodes.
 * @typedef {Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | (Leaf | Leaf[])[]} Child
 * @typedef {Record<string, unknown>} Props attributes, and `on…` handlers, `value`, `checked` and `style`
 */

const SVG_TAGS = new Set(["svg", "path", "circle", "line", "rect", "text", "g"]);
/** @type {WeakMap<Node, Props>} */
const propsOf = new WeakMap();

/** A browser would send the caret of a box of text to its end. @param {HTMLElement | SVGElement} element @param {unknown} value */
function setValue(element, value) {
  const box = element instanceof HTMLTextAreaElement && element === document.activeElement ? element : null;
  const caret = box?.selectionStart ?? 0;
  Reflect.set(element, "value", value);
  box?.setSelectionRange(caret, caret);
}

/** @param {HTMLElement | SVGElement} element @param {Props} props */
function apply(element, props) {
  const old = propsOf.get(element) ?? {};
  for (const name of new Set([...Object.keys(old), ...Object.keys(props)])) {
    const value = props[name];
    if ((name === "value" || name === "checked") && element.ariaBusy === "true") continue;
    if (name.startsWith("on") || name === "checked") Reflect.set(element, name, value ?? null);
    else if (name === "style") Object.assign(element.style, value);
    else if (name === "value") {
      const typing = element === document.activeElement && value === old.value && element.localName !== "select";
      if (!typing && Reflect.get(element, name) !== String(value ?? "")) setValue(element, value ?? "");
    } else if (value === old[name]) continue;
    else if (value === undefined || value === null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  propsOf.set(element, props);
}

/** @param {Child[]} children @returns {Node[]} */
const nodesOf = (children) =>
  children
    .flat(2)
    .filter((child) => child !== false && child !== null && child !== undefined && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(String(child))));

/**
 * @template {string} Tag
 * @param {Tag} tag
 * @param {Props | string} [props] a string is the class
 * @param {Child[]} children
 * @returns {Tag extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag] : HTMLElement}
 */
export function h(tag, props = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.append(...nodesOf(children));
  apply(element, typeof props === "string" ? {class: props} : props);
  return /** @type {any} */ (element);
}

/**
 * Makes the children of `parent` like these, keeping the elements that are there, and so the focus, a drag and
 * half-typed text. An element whose `data-key` differs is replaced.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  const wanted = nodesOf(children);
  wanted.forEach((fresh, index) => {
    const old = parent.childNodes[index];
    const props = propsOf.get(fresh);
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName || propsOf.get(old)?.["data-key"] !== props?.["data-key"])
      old.replaceWith(fresh);
    else if (props && (old instanceof HTMLElement || old instanceof SVGElement)) {
      render(old, [...fresh.childNodes]);
      apply(old, props);
    } else if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * Follows a pointer from this press until it is let go.
 * @param {(event: PointerEvent) => void} move
 * @param {(event: PointerEvent) => void} [end]
 */
export function drag(move, end) {
  const stop = new AbortController();
  window.addEventListener("pointermove", move, stop);
  /** @param {PointerEvent} event */
  const finish = (event) => {
    stop.abort();
    end?.(event);
  };
  window.addEventListener("pointercancel", finish, stop);
  window.addEventListener("pointerup", finish, stop);
}

/** Sizes a canvas to its box, and gives a context that counts in CSS pixels. @param {HTMLCanvasElement} canvas */
export function fitCanvas(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, {width: across, height: down});
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", {alpha: false}));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.font = "11px system-ui, sans-serif";
  context.textBaseline = "middle";
  return {context, width, height};
}

/** Calls `draw` for every frame until the signal ends it. @param {AbortSignal} signal @param {() => void} draw */
export function everyFrame(signal, draw) {
  requestAnimationFrame(() => {
    if (signal.aborted) return;
    everyFrame(signal, draw);
    draw();
  });
}

/** Whether a key press belongs to a field or a dialog, not to the page's shortcuts. @param {KeyboardEvent} event */
export function isForControl({target, key, ctrlKey, metaKey}) {
  if (document.querySelector("dialog")) return true;
  if (!(target instanceof Element)) return false;
  const takesWords = target.matches("textarea, input:not([type=range], [type=checkbox], [type=number], [readonly])");
  if (takesWords || key === " ") return takesWords;
  if (ctrlKey || metaKey) return target.matches("[type=number]");
  if (target.matches("[type=number], select")) return true;
  if (target.matches("[type=range], [role=slider]")) return /^(Arrow|Page|Home|End)/.test(key);
  return key === "Enter";
}

/**
 * The modifiers of a key press, without those that only went into typing its sign. A German [ takes AltGr, which
 * Windows reports as Ctrl and Alt, or on a Mac takes Option.
 * @param {KeyboardEvent} event
 */
export function modifiersOf(event) {
  const isTypedSign = /^[^\p{L}\d ]$/u.test(event.key) && (event.altKey || event.getModifierState("AltGraph"));
  return {command: !isTypedSign && (event.ctrlKey || event.metaKey), alt: !isTypedSign && event.altKey};
}

/** Commits what has been typed into a field, as leaving it does. */
export function commitTyping() {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}

/** Firefox presses the focused button when Space is let go, even if the page has used its press. @param {AbortSignal} signal */
export function keepSpaceForPlaying(signal) {
  window.addEventListener("keyup", (event) => event.key === " " && !isForControl(event) && event.preventDefault(), {
    signal,
  });
}

/** The second half of a double click does nothing if the first half took away what it clicked, such as a dialog. */
export function dropStrayDoubleClicks() {
  /** @type {Element | null} */
  let first = null;
  /** @param {MouseEvent} event */
  const guard = (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.type === "mousedown" && event.detail === 1) first = target.closest("button, a") ?? target;
    if (event.detail < 2 || !first || first.getClientRects().length) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of /** @type {const} */ (["mousedown", "click", "dblclick"]))
    window.addEventListener(type, guard, {capture: true});
}

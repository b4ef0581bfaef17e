/**
 * The buffers as pictures. They have a poll of their own, as they take the viewer far longer than all else.
 * @typedef {import("./types.js").Picture} Picture
 */
import {h, render} from "../../../studio/core/dom.js";
import {ask} from "./connection.js";

const POLL_MILLISECONDS = 250;
const REST_PER_WAIT = 2; // so that a slow machine spends at most a third of its frames on pictures
const LONGEST_REST_MILLISECONDS = 2000; // so that one stall of the viewer does not stop them for long

/** @param {Picture} picture */
const decode = async ({png, ...rest}) => ({
  ...rest,
  bitmap: await createImageBitmap(new Blob([Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0))])),
});

/** Keeps the panel up to date for as long as the page runs. @param {HTMLElement} panel */
export async function showBuffers(panel) {
  /** @type {Awaited<ReturnType<typeof decode>>[]} */
  let pictures = [];
  /** @type {string | undefined} */
  let chosen;
  let isFrozen = false;

  /** The last is the nearest to the finished picture. */
  const enlarged = () => pictures.find(({name}) => name === chosen) ?? pictures.at(-1);

  /** @param {(typeof pictures)[number]} picture */
  const figure = ({name, width, height}) => [
    h("canvas", {"data-buffer": name, role: "img", "aria-label": name}),
    h("span", "row", h("span", "title", name), h("span", "spacer"), h("span", "hint size", `${width}×${height}`)),
  ];

  /** @param {(typeof pictures)[number]} picture */
  const tile = (picture) =>
    h("button", {"aria-pressed": String(picture === enlarged()), onclick: () => choose(picture.name)}, figure(picture));

  /** @param {string} name */
  function choose(name) {
    chosen = name;
    draw();
  }

  function toggleFreeze() {
    isFrozen = !isFrozen;
    draw();
  }

  function draw() {
    const large = enlarged();
    const freeze = h("button", {"aria-pressed": String(isFrozen), onclick: toggleFreeze}, "Freeze");
    render(
      panel,
      h("div", "row", h("h2", {}, "Buffers"), h("span", "spacer"), freeze),
      large ? h("div", "enlarged", figure(large)) : h("p", "hint", "This view draws none of the look."),
      h("div", "tiles", pictures.map(tile)),
    );
    for (const canvas of panel.querySelectorAll("canvas")) {
      const bitmap = pictures.find(({name}) => name === canvas.dataset.buffer)?.bitmap;
      if (!bitmap) continue;
      Object.assign(canvas, {width: bitmap.width, height: bitmap.height});
      canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    }
  }

  async function refresh() {
    /** @type {{buffers: Picture[]}} */
    const {buffers} = await ask("buffers", {enlarged: enlarged()?.name});
    const fresh = await Promise.all(buffers.map(decode));
    if (isFrozen) return;
    for (const {bitmap} of pictures) bitmap.close();
    pictures = fresh;
    draw();
  }

  for (;;) {
    const began = performance.now();
    // The state's poll is the one that tells when the viewer has gone.
    if (!isFrozen && !document.hidden && !document.body.classList.contains("lost")) await refresh().catch(() => {});
    const rest = Math.max(POLL_MILLISECONDS, REST_PER_WAIT * (performance.now() - began));
    await new Promise((resolve) => setTimeout(resolve, Math.min(rest, LONGEST_REST_MILLISECONDS)));
  }
}

/** Chooses the page from the address. */
import {askForToken, call, hasToken} from "./core/api.js";
import {button, homeBar, placeholder} from "./core/controls.js";
import {reasonOf} from "./core/dialogs.js";
import {h} from "./core/dom.js";
import {showEditor} from "./editor/editor.js";
import {showLibrary} from "./library/library.js";
import {showMixes} from "./mix/mixes.js";

const root = /** @type {HTMLElement} */ (document.getElementById("page"));
let leaving = new AbortController();

/** @param {HTMLElement} content */
const showOnly = (content) => root.replaceChildren(h("header", "bar", homeBar()), content);

async function route() {
  leaving.abort();
  const {signal} = (leaving = new AbortController());
  const [page, ...keys] = location.hash.split("/").slice(1).map(encodeURIComponent);
  document.title = "Warpbeat";
  showOnly(placeholder("Loading…", h("progress")));
  try {
    if (!hasToken() && (await call("GET", "healthz")).needs_token) await askForToken();
    const content = await (page === "level" || page === "track"
      ? showEditor(page, keys[0], signal)
      : page === "mix"
        ? showMixes(keys, signal)
        : showLibrary(signal));
    if (!signal.aborted) root.replaceChildren(...content);
  } catch (error) {
    if (signal.aborted) return;
    const back = page && h("a", {class: "button", href: "#/"}, "Back to the library");
    const choices = h("div", "row", button("Try again", route, {class: "primary"}), back);
    showOnly(placeholder("This page cannot be opened", h("p", {role: "alert"}, reasonOf(error)), choices));
  }
}

window.addEventListener("hashchange", route);
// A file dropped where nothing takes it must not replace the page.
window.addEventListener("dragover", (event) => event.preventDefault());
window.addEventListener("drop", (event) => event.preventDefault());
route();

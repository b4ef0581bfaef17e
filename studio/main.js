/** Chooses the page from the address. */
import {loadAccount} from "./core/api.js";
import {accountBar, button, homeBar, placeholder} from "./core/controls.js";
import {reasonOf} from "./core/dialogs.js";
import {commitTyping, dropStrayDoubleClicks, h} from "./core/dom.js";
import {adoptOlderDrafts} from "./design/drafts.js";
import {showEditor} from "./editor/page.js";
import {showLibrary} from "./library/library.js";
import {showMixes} from "./mix/mixes.js";
import {showPlayPage} from "./play/page.js";

const root = /** @type {HTMLElement} */ (document.getElementById("page"));
let leaving = new AbortController();

/** @param {HTMLElement} content */
const showOnly = (content) =>
  root.replaceChildren(h("header", "bar", homeBar(h("span", "spacer"), accountBar())), content);

/** @param {string} page @param {string[]} keys @param {URLSearchParams} query @param {AbortSignal} signal */
async function build(page, keys, query, signal) {
  if (page === "play") return showPlayPage(keys[0], query, signal);
  await loadAccount();
  await adoptOlderDrafts();
  if (page === "level" || page === "track") return showEditor(page, keys, query, signal);
  return page === "mix" ? showMixes(keys, query, signal) : showLibrary(query, signal);
}

async function route() {
  commitTyping();
  leaving.abort();
  const {signal} = (leaving = new AbortController());
  const [path, query] = location.hash.split("?");
  const [page, ...keys] = path.split("/").slice(1).map(encodeURIComponent);
  document.title = "Warpbeat";
  showOnly(placeholder("Loading…", h("progress")));
  try {
    const content = await build(page, keys, new URLSearchParams(query), signal);
    if (!signal.aborted) root.replaceChildren(...content);
  } catch (error) {
    if (signal.aborted) return;
    const back = page && page !== "play" && h("a", {class: "button", href: "#/"}, "Back to the library");
    const choices = h("div", "row", button("Try again", route, {class: "primary"}), back);
    showOnly(placeholder("This page cannot be opened", h("p", {role: "alert"}, reasonOf(error)), choices));
  }
}

window.addEventListener("hashchange", route);
window.addEventListener("beforeunload", commitTyping);
// A file dropped where nothing takes it must not replace the page.
window.addEventListener("dragover", (event) => event.preventDefault());
window.addEventListener("drop", (event) => event.preventDefault());
dropStrayDoubleClicks();
route();

/** The inspector's page: it joins the panels to the viewer. */
import {h, render} from "../../../studio/core/dom.js";
import {showBuffers} from "./buffers.js";
import {Connection} from "./connection.js";
import {objectsPanel, passesPanel} from "./frame.js";
import {clockPanel, signalsPanel} from "./music.js";
import {Tuning} from "./tuning.js";
import {valuesPanel} from "./values.js";

const LOST = "The viewer does not answer, and may have quit. This page carries on if it starts again on this port.";

const connection = new Connection();
const tuning = new Tuning(connection);

/** @param {string} id */
const panel = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

function draw() {
  const {state, isLost} = connection;
  document.body.classList.toggle("lost", isLost);
  const problem = isLost ? LOST : state?.problem;
  render(panel("banners"), problem && h("p", "banner", problem));
  if (!state) return;
  tuning.follow(state.look);
  render(panel("clock"), clockPanel(state));
  render(panel("values"), valuesPanel(state, tuning));
  render(panel("signals"), signalsPanel(state.signals));
  render(panel("passes"), passesPanel(state));
  render(panel("objects"), objectsPanel(state));
}

window.addEventListener("keydown", (event) => {
  const look = connection.state?.look;
  if (event.key.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey) || !look) return;
  event.preventDefault();
  if (look.kind === "file") tuning.save();
  else tuning.download(look);
});

connection.run(draw);
showBuffers(panel("buffers"));

/** A test flight or a test play: the level on the screen, played from the playhead over the editor. */
import {toast} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {wordsFor} from "../core/games.js";
import {finishedPreview} from "../design/files.js";
import {Flight} from "../play/flight.js";

/** From this close to the end there is nothing to fly, so it starts from the top. */
const LAST_SECONDS = 1;

/**
 * Afterwards the playhead is back where it was, so that the same passage can be flown again.
 * @param {import("../panels/context.js").Context} context
 * @param {AbortSignal} signal
 */
export async function flyFromPlayhead(context, signal) {
  const {session, player} = context;
  const {level} = await finishedPreview(session);
  const {play} = wordsFor(level);
  if (!play || document.querySelector("dialog") || signal.aborted) return;
  const {loop, time} = player;
  const from = time > level.duration - LAST_SECONDS ? 0 : time;
  const flight = new Flight(level, player, from, "Back to the editor");
  const dialog = h("dialog", {class: "flying", "aria-label": play.name, tabindex: -1}, flight.element);
  document.body.append(dialog);
  dialog.showModal();
  dialog.focus();
  try {
    await flight.play(signal);
  } finally {
    dialog.remove();
    player.setLoop(loop);
    context.goTo(from);
  }
  const {run} = flight;
  if (run.game.reached <= from || signal.aborted) return;
  context.flown = {run, design: session.design};
  session.select([]);
  toast(run.summary.notice);
}

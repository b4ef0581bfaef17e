/** The saved revisions: open one, publish one, or roll back. */
import {badge, button, hint} from "../core/controls.js";
import {ask, toast} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {when} from "../core/format.js";
import {openRevision, setPublished} from "../design/saving.js";

/** @param {import("./context.js").Context} context */
export function historyPanel({session}) {
  const {stored, history} = session;
  if (!stored) return hint("Each save becomes a revision here, which you can reopen or publish at any time.");
  /** @param {number} revision @param {string} verb */
  const publish = async (revision, verb) => {
    const about = h("p", {}, `Games get revision ${revision} from their next fetch.`);
    if (
      !(await ask(verb === "Publish" ? `Publish revision ${revision}?` : `Roll back to revision ${revision}?`, about, [
        verb,
      ]))
    )
      return;
    await setPublished(session, revision);
    toast(`Games now get revision ${revision}.`);
  };
  const unpublish = async () => {
    if (
      await ask(`Unpublish “${stored.name}”?`, h("p", {}, "Games that ask for it by name will get 404."), ["Unpublish"])
    )
      await setPublished(session, null);
  };
  /** @param {number} revision @param {string} verb @param {boolean} fair */
  const publishButton = (revision, verb, fair) => button(verb, () => publish(revision, verb), {disabled: !fair});
  /** @param {import("../core/api.js").Revision} each */
  const row = ({revision, created, author, note, seed, published, ever_published, fair}) =>
    h(
      "tr",
      {"aria-label": `Revision ${revision}`},
      h("th", {}, `Revision ${revision}`),
      h("td", {}, published && badge("Published", "good"), !fair && badge("Not fair", "bad")),
      h("td", "hint", [when(created), author, `seed ${seed}`, note].filter(Boolean).join(" · ")),
      h(
        "td",
        {},
        button("Open", () => openRevision(session, revision), {
          title: "Edit from this revision. Undo brings your work back.",
        }),
      ),
      h(
        "td",
        {},
        published
          ? button("Unpublish", unpublish)
          : publishButton(
              revision,
              ever_published && revision < (stored.published ?? 0) ? "Roll back" : "Publish",
              fair,
            ),
      ),
    );
  return h("table", "history", h("tbody", {}, history.map(row)));
}

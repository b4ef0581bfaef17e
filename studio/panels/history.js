/**
 * The saved revisions with what each changed, and the unsaved work that is not on the screen.
 * @typedef {import("./context.js").Context} Context
 * @typedef {import("../core/types.js").Revision} Revision
 */
import {ifWritable} from "../core/account.js";
import {call} from "../core/api.js";
import {badge, button, hint} from "../core/controls.js";
import {confirmNotes, reasonOf} from "../core/dialogs.js";
import {h} from "../core/dom.js";
import {sentence, when} from "../core/format.js";
import {dropDraft, listDrafts} from "../design/drafts.js";
import {openDraft, openRevision, setPublished} from "../design/saving.js";

const PAGE = 20;

/** Each line once, with how often it came. @param {string[]} lines */
function folded(lines) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return [...counts].map(([line, count]) => (count > 1 ? `${line} (${count} times)` : line));
}

/** @param {Context} context @param {Revision} each */
function revisionRow(context, {revision, created, author, note, changes, ever_published, fair}) {
  const {session} = context;
  const onAir = session.stored?.published ?? 0;
  const verb = ever_published && revision < onAir ? "Roll back" : "Publish";
  const publishing =
    revision === onAir
      ? button("Unpublish", () => setPublished(context, null, "Unpublish"), ifWritable())
      : button(verb, () => setPublished(context, revision, verb), {disabled: !fair, ...ifWritable()});
  const what = revision === 1 ? ["The first revision"] : changes?.length === 0 ? ["Nothing changed"] : (changes ?? []);
  return h(
    "tr",
    {"aria-label": `Revision ${revision}`, "data-key": revision},
    h("th", {}, `Revision ${revision}`),
    h("td", {}, revision === onAir && badge("Published", "good"), !fair && badge("Not fair", "bad")),
    h(
      "td",
      "changes",
      h("p", {}, folded(what).map(sentence).join(" · ")),
      hint([when(created), author, note].filter(Boolean).join(" · ")),
    ),
    h(
      "td",
      {},
      button("Open", () => openRevision(session, revision), {title: "Edit from this revision"}),
    ),
    h("td", {}, publishing),
  );
}

/** @param {Context} context @param {import("../design/drafts.js").Draft} draft */
function draftRow({session}, draft) {
  const remove = async () => {
    if (await confirmNotes("Delete this unsaved work?", ["This cannot be undone."], "Delete")) dropDraft(draft);
    session.notify();
  };
  const label = draft.isSetAside ? "Set aside" : "From another tab";
  return h(
    "tr",
    {"aria-label": label, "data-key": draft.key},
    h("th", {}, label),
    h("td", {}, badge("Unsaved", "warn")),
    h(
      "td",
      "changes",
      hint([when(draft.updated), draft.base && `grew from revision ${draft.base}`].filter(Boolean).join(" · ")),
    ),
    h(
      "td",
      {},
      button("Open", () => openDraft(session, draft)),
    ),
    h("td", {}, button("Delete", remove)),
  );
}

export class HistoryPanel {
  /** @type {Revision[]} */
  #revisions = [];
  #hasOlder = false;
  #wanted = PAGE;
  #trouble = "";
  /** The state of the level for which they have been asked. */
  #asked = "";

  /** @param {Context} context */
  async #fetch({session}) {
    const state = JSON.stringify([session.stored, this.#wanted]);
    if (state === this.#asked) return;
    this.#asked = state;
    try {
      /** @type {Revision[]} */
      const revisions = [];
      let after = "";
      while (session.stored && after !== null && revisions.length < this.#wanted) {
        const page = await call(
          "GET",
          `v1/levels/${session.name}/revisions?changes=true&limit=${PAGE}${after && `&after=${after}`}`,
        );
        revisions.push(...page.revisions);
        after = page.next;
      }
      if (state === this.#asked) [this.#revisions, this.#hasOlder, this.#trouble] = [revisions, !!after, ""];
    } catch (error) {
      if (state === this.#asked) this.#trouble = reasonOf(error);
    }
    session.notify();
  }

  /** @param {Context} context */
  render(context) {
    const {session} = context;
    this.#fetch(context);
    const drafts = listDrafts(session.slot.subject).filter(({key}) => key !== session.slot.key);
    if (!session.stored && !drafts.length)
      return hint("Each save becomes a revision here, which you can reopen or publish at any time.");
    /** @param {number} more */
    const askAgain = (more) => {
      this.#wanted += more;
      this.#asked = "";
      session.notify();
    };
    const rows = [
      ...drafts.map((draft) => draftRow(context, draft)),
      ...this.#revisions.map((each) => revisionRow(context, each)),
    ];
    return h(
      "div",
      "group history",
      h("table", {}, h("tbody", {}, rows)),
      this.#trouble &&
        h(
          "div",
          "row problem",
          this.#trouble,
          button("Try again", () => askAgain(0)),
        ),
      this.#hasOlder &&
        h(
          "div",
          "row",
          button("Show older", () => askAgain(PAGE)),
        ),
    );
  }
}

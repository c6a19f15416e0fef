// For the library's owner: questions that got no answer, and the corrections made so far.

import { get, post, remove, restore, watchUrl } from "./api.js";
import { fill, h } from "./dom.js";
import { batches, clock, conceptLink, count, notice, toast } from "./parts.js";
import { correct } from "./picker.js";

const ROWS = 50;

/** The row stays in its place, so the second click of a double click cannot land on the next one. */
function undoable(label, work, undo) {
  let done = false, busy = false;
  const button = h("button.ghost", { onclick }, label);
  async function onclick(event) {
    if (busy || event.detail > 1) return;
    busy = true;
    try {
      await (done ? undo() : work());
      done = !done;
      fill(button, done ? "Undo" : label);
      button.closest("li").classList.toggle("undone", done);
    } catch (error) {
      toast(error.message);
    }
    busy = false;
  }
  return button;
}

export async function reviewPage() {
  const node = h(".page.narrow");
  const answer = (each) => h("button.primary", {
    onclick: () => correct(each.app, { video: each.video, t: each.t, question: each.question, previous: each.previous })
      .then((stored) => stored && refresh()).then(() => node.closest("main")?.focus({ preventScroll: true }), (error) => toast(error.message)),
  }, "Answer");
  const row = (asked, detail, ...actions) =>
    h("li",
      h("div", h("h3", asked.question), h("p.muted", h("a", { href: watchUrl(asked.video, asked.t) }, `${asked.title} at ${clock(asked.t)}`), " · ", detail)),
      h(".row", actions));
  const section = (title, about, items, render, empty) =>
    h("section", { "aria-label": title },
      h("h2", title, h("span.tally", items.length.toLocaleString("en"))), h("p.muted", about),
      items.length ? h("ul.rows.card", batches(items, ROWS, render, (button) => h("li.further", button))) : h(".card", empty));

  async function refresh() {
    const [unanswered, corrections] = await Promise.all([get(["unanswered"]), get(["corrections"])]);
    fill(node,
      h("header.top", h("div", h("h1", "Review"), h("p.muted", "What viewers asked, and what they taught."))),
      section("Unanswered", "Each got “I don't know”. Answer it here, or add what is missing to the pack.",
        unanswered, (each) => row(each, `asked ${count(each.times, "time")}`,
          answer(each),
          undoable("Dismiss", () => remove(["unanswered", each.video, each.key]), () => restore(["unanswered", each.video, each.key]))),
        notice("check", "Nothing is waiting")),
      section("Corrections", ["Each holds at its own moment. ", h("code", "cuegraph qa train"), " learns from them all."],
        corrections, (each) => row(each, each.answer ? conceptLink(each.app, each.answer) : "no answer in the pack",
          undoable("Remove", () => remove(["corrections", each.video, each.number]), async () => {
            each.number = (await post(["corrections"], { ...each, answer: each.answer?.name ?? null })).number;
          })),
        notice("edit", "No corrections yet", "Choose “Correct this” under an answer in the player.")));
  }

  await refresh();
  return { title: "Review", node };
}

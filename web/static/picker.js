// The dialog in which a viewer picks the right concept for a question.

import { get, post } from "./api.js";
import { fill, h, icon, iconButton } from "./dom.js";
import { badge, shownAs, toast } from "./parts.js";

/** `asked` is {video, t, question, follows, previous, box}. Resolves to the stored correction, or to null if the dialog was closed. */
export function correct(app, asked, likely = []) {
  let choices, active, stored = null, typed = 0;
  const list = h("ul.choices", { role: "listbox", id: "choices", "aria-label": "Concepts" });
  const problem = h("p.problem", { role: "alert" });
  const hint = h("p.muted.hint");
  const input = h("input", {
    role: "combobox", "aria-controls": "choices", "aria-expanded": "true", "aria-label": "Find a concept",
    placeholder: "Find a tool, dialog, option or shortcut", maxlength: 200, autofocus: true, autocomplete: "off",
    oninput: () => (finding = find()), onkeydown,
  });
  const dialog = h("dialog.picker", { "aria-labelledby": "picker-title" },
    h("header", h("div", h("h2", { id: "picker-title" }, "Pick the right answer"), h("p.muted", `“${asked.question}”`)), iconButton("close", "Close", () => dialog.close())),
    h(".field", icon("search"), input), list, hint, problem,
    h("footer", h("button", { onclick: () => store(null) }, "The pack has no answer")));
  let finding = Promise.resolve();

  function offer(concepts) {
    choices = concepts;
    fill(list, concepts.map((concept, index) =>
      h("li", { role: "option", id: `choice-${index}`, onclick: () => store(concept.name) }, h("span", shownAs(concept)), badge(concept.type))));
    fill(hint, !concepts.length && (input.value.trim() ? "No concept is called that." : "Type a few letters of its name."));
    activate(0);
  }

  function activate(index) {
    active = Math.max(0, Math.min(index, choices.length - 1));
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === active));
    input.setAttribute("aria-activedescendant", `choice-${active}`);
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  async function find() {
    const [turn, q] = [++typed, input.value.trim()];
    try {
      const found = q ? await get(["apps", app, "concepts"], { q, top: 20 }) : likely;
      if (turn === typed) offer(found);
    } catch (error) {
      offer([]);
      fill(problem, error.message);
    }
  }

  async function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step || event.key === "Enter") event.preventDefault();
    if (step) activate(active + step);
    if (event.key !== "Enter") return;
    await finding; // Enter must not pick from the list for fewer letters.
    if (choices[active]) store(choices[active].name);
  }

  async function store(answer) {
    try {
      stored = await post(["corrections"], { ...asked, answer });
      toast("Saved. That answer now holds for this question at this moment.");
      dialog.close();
    } catch (error) {
      fill(problem, error.message);
    }
  }

  document.querySelector("main").append(dialog);
  dialog.showModal();
  offer(likely);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(stored))).finally(() => dialog.remove());
}

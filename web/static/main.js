// Which page an address shows, and what all pages share: search, theme, loading and failure.

import { address, signIn } from "./api.js";
import { conceptPage } from "./concept.js";
import { fill, h, icon, isShortcut, preference } from "./dom.js";
import { libraryPage, searchPage } from "./library.js";
import { notice, spinner } from "./parts.js";
import { playerPage } from "./player.js";
import { reviewPage } from "./review.js";

const PAGES = { "": libraryPage, search: searchPage, watch: playerPage, concept: conceptPage, review: reviewPage };
const main = document.querySelector("main");
const search = document.querySelector("#search");
let visit;

/** A page is an async function of {id, query, signal} that gives {title, node}. The signal says that it was left. */
async function show(moved = true) {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [, name, id = ""] = location.pathname.split("/");
  const query = new URLSearchParams(location.search);
  search.elements.q.value = query.get("q") ?? "";
  for (const link of document.querySelectorAll(".bar nav a")) link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  fill(main, spinner("Loading"));
  let page;
  try {
    page = await PAGES[name]({ id: decodeURIComponent(id), query, signal });
  } catch (error) {
    page = error.status === 401 ? signInPage() : failurePage(error);
  }
  if (signal.aborted) return;
  document.title = `${page.title} · Cuegraph`;
  fill(main, page.node);
  if (moved && !document.activeElement.matches("input")) main.focus({ preventScroll: true });
  page.shown?.();
}

function go(url) {
  visit?.abort();
  history.pushState(null, "", url);
  scrollTo(0, 0);
  show();
}

function failurePage(error) {
  const title = error.status === 404 ? "Not found" : "That did not work";
  const way = error.status < 500 ? h("a.button", { href: "/" }, "Go to the library") : h("button.primary", { onclick: () => show() }, "Try again");
  return { title, node: h(".page", { role: "alert" }, notice("alert", title, error.message, way)) };
}

function signInPage() {
  const input = h("input", { type: "password", required: true, "aria-label": "Token", placeholder: "Token", autocomplete: "current-password" });
  const problem = h("p.problem", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(input.value.trim()).then(() => show(), () => fill(problem, "That token was not accepted."));
  };
  const form = h("form.row", { onsubmit }, h(".field", input), h("button.primary", "Sign in"));
  const node = h(".page", notice("lock", "This library needs a token", "Ask whoever runs it.", form, problem));
  return { title: "Sign in", node, shown: () => input.focus() };
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || link.target || link.origin !== location.origin || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || !isShortcut(event)) return;
  event.preventDefault();
  search.elements.q.select();
  search.elements.q.focus();
});
addEventListener("popstate", () => show());

search.prepend(icon("search"));
search.addEventListener("submit", (event) => {
  event.preventDefault();
  const q = search.elements.q.value.trim();
  go(address(q ? ["search"] : [], { q, app: new URLSearchParams(location.search).get("app") }));
});

const root = document.documentElement;
root.style.colorScheme = preference("theme") ?? "";
fill(document.querySelector("#theme"), icon("theme")).addEventListener("click", () => {
  const now = root.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.style.colorScheme = preference("theme", now === "dark" ? "light" : "dark");
});
document.querySelector("#skip").addEventListener("click", () => main.focus());

show(false);

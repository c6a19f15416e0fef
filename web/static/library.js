// The library, and search across it.

import { address, appTitles, get, watchUrl } from "./api.js";
import { fill, groupBy, h, icon } from "./dom.js";
import { batches, clock, conceptLink, count, notice, still } from "./parts.js";

const HITS = 30;
const TILES = 48;

function appFilter(titles, chosen, path, query) {
  const choices = [[null, "All apps"], ...titles];
  const chip = ([app, title]) => h("a.chip", { href: address(path, { ...query, app }), "aria-current": app === chosen && "true" }, title);
  return titles.size > 1 && h("nav.chips", { "aria-label": "Filter by app" }, choices.map(chip));
}

export async function libraryPage({ query }) {
  const app = query.get("app");
  const [titles, videos] = await Promise.all([appTitles(), get(["videos"], { app })]);
  const tile = (video) =>
    h("a.tile", { href: watchUrl(video.id) },
      still(video, null, clock(video.duration)),
      h("h3", video.title),
      h("p.muted", video.id, !video.has_file && " · transcript only"));
  const shelf = ([name, held]) =>
    h("section", h("h2", titles.get(name), h("span.tally", count(held.length, "video"))), h(".tiles", batches(held, TILES, tile)));
  const shelves = h(".shelves");
  const showTitled = (text) => {
    const words = text.toLowerCase().split(/\s+/);
    const found = videos.filter((video) => words.every((word) => `${video.title} ${video.id}`.toLowerCase().includes(word)));
    fill(shelves, found.length ? [...groupBy(found, (video) => video.app)].map(shelf) : h("p.muted", "No video has such a title."));
  };
  showTitled("");
  const byTitle = videos.length > TILES &&
    h(".field.by-title", h("input", { placeholder: "Filter by title", "aria-label": "Filter by title", oninput: (event) => showTitled(event.target.value) }));
  const commands = [!titles.size && "cuegraph kg load", `cuegraph video add FOLDER --app ${app ?? "APP"}`];
  const empty = notice("play", "No videos yet", "Add some in a terminal, then reload this page.", h("pre", commands.filter(Boolean).join("\n")));
  const top = h("header.top", h("div", h("h1", "Library"), h("p.muted", "Open a tutorial, pause it anywhere, and ask.")), appFilter(titles, app, [], {}));
  return { title: "Library", node: h(".page", top, videos.length ? [byTitle, shelves] : empty) };
}

/** The text, with the words that begin like the searched ones marked. */
function marked(text, searched) {
  const stems = (searched.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [])
    .filter((word) => !["the", "and", "how", "what", "for", "you"].includes(word))
    .map((word) => word.slice(0, Math.max(4, word.length - 3)));
  return text.split(/([\p{L}\p{N}]+)/u).map((word) => (stems.some((stem) => word.toLowerCase().startsWith(stem)) ? h("mark", word) : word));
}

export async function searchPage({ query }) {
  const [q, app] = [query.get("q") ?? "", query.get("app")];
  const [titles, videos, hits] = await Promise.all([appTitles(), get(["videos"]), get(["search"], { q: q || " ", app, top: HITS })]);
  const row = (hit) =>
    h("li.hit",
      still(videos.find((video) => video.id === hit.video), Math.min(hit.t + 1, (hit.t + hit.end) / 2), clock(hit.t)),
      h("div",
        h("h3", h("a.covering", { href: watchUrl(hit.video, hit.t) }, hit.title), h("span.tally", titles.get(hit.app))),
        hit.text && h("p", marked(hit.text, q)),
        hit.on_screen.length > 0 && h("p.muted", icon("screen"), " On screen: ", marked(hit.on_screen.slice(0, 3).join(", "), q)),
        h(".chips", hit.concepts.slice(0, 3).map((concept) => conceptLink(hit.app, concept)))));
  const found = hits.length === HITS ? `The best ${HITS} moments` : count(hits.length, "moment");
  const top = h("header.top", h("div", h("h1", `“${q}”`), h("p.muted", found)), appFilter(titles, app, ["search"], { q }));
  const nothing = notice("search", "Nothing found", "Try other words, or the name of a tool, dialog or menu item.");
  return { title: q, node: h(".page.narrow", top, hits.length ? h("ol.hits", hits.map(row)) : nothing) };
}

// A concept's page.

import { address, appTitles, get, getConcept, imageUrl, watchUrl } from "./api.js";
import { groupBy, h, icon } from "./dom.js";
import { neighbourhood } from "./neighbourhood.js";
import { badge, batches, clock, conceptLink, copy, count, facts, heading, still } from "./parts.js";

const VIDEOS = 24;
const MOMENTS_PER_VIDEO = 4;

export async function conceptPage({ id, query, signal }) {
  const [concept, titles, videos] = await Promise.all([getConcept(id, query.get("name") ?? " "), appTitles(), get(["videos"], { app: id })]);
  // Neo4j listens on the server's own loopback, which a visitor from elsewhere cannot reach.
  const browser = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname) && concept.browser_url;
  const pictures = concept.images.map((name) =>
    h("a", { href: imageUrl(id, name), target: "_blank" }, h("img", { src: imageUrl(id, name), alt: `Example of ${concept.label}` })));
  const about = h("header.about",
    h("div",
      h("p.row", badge(concept.type), h("a.muted", { href: address([], { app: id }) }, titles.get(id))),
      h("h1", heading(concept)),
      concept.description && h("p.lead", concept.description),
      concept.aliases.length > 0 && h("p.muted", `Also called: ${concept.aliases.join(", ")}`),
      facts(id, concept)),
    pictures.length > 0 && h(".examples", pictures));
  const graph = h("section",
    h("header.top", h("h2", "In the graph"),
      h(".row",
        h("button.ghost", { onclick: () => copy(concept.cypher, "The query is copied.") }, "Copy Cypher"),
        browser && h("a.button", { href: browser, target: "_blank", rel: "noreferrer" }, "Open in Neo4j Browser", icon("outside")))),
    neighbourhood(concept, signal),
    concept.neighbours.length > 0 && h(".chips.similar", h("span.muted", "Similar"), concept.neighbours.map((each) => conceptLink(id, each))));
  return { title: concept.label, node: h(".page", about, graph, moments(concept, videos)) };
}

function moments(concept, videos) {
  const groups = [...groupBy(concept.appearances, (each) => each.video)].sort((a, b) => b[1].length - a[1].length);
  const line = (each) =>
    h("a.moment", { href: watchUrl(each.video, each.begin) },
      h("time", clock(each.begin)), icon(each.how === "said" ? "said" : "screen"), h("span", each.text || `On screen until ${clock(each.end)}`));
  const entry = ([id, found]) => {
    const best = found.find((each) => each.how === "shown") ?? found[0];
    return h("li.hit", still(videos.find((video) => video.id === id), (best.begin + best.end) / 2),
      h("div", h("h3", h("a", { href: watchUrl(id, best.begin) }, best.title)), batches(found, MOMENTS_PER_VIDEO, line)));
  };
  return h("section", h("h2", "In the videos", h("span.tally", count(concept.video_count, "video"))),
    groups.length ? h("ol.hits", batches(groups, VIDEOS, entry, (button) => h("li.further", button))) : h("p.muted", "No video shows or names this yet."),
    concept.appearances.length < concept.appearance_count &&
      h("p.muted", `These are ${concept.appearances.length.toLocaleString("en")} of ${count(concept.appearance_count, "moment")}. `, h("code", "cuegraph kg show"), " lists them all."));
}

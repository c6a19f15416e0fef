// A concept's neighbours as a node-link diagram. The browser lays the nodes out, and the edges follow them.

import { getConcept } from "./api.js";
import { fill, h, svg } from "./dom.js";
import { RELATIONS, batches, caption, conceptLink, shownAs, toast } from "./parts.js";

const INCOMING = { is_a: "has the kinds", belongs_to: "holds", shortcut: "triggers", opened_by: "opens" };
const AT_FIRST = 7;

/** [words, concepts] for each way that leads from a concept, but for the ways back along `trail`. */
function ways(concept, direction, trail) {
  const words = direction === "relations" ? RELATIONS : INCOMING;
  return Object.entries(concept[direction])
    .map(([relation, concepts]) => [words[relation], concepts.filter((each) => !trail.includes(each.name))])
    .filter(([, concepts]) => concepts.length);
}

export function neighbourhood(centre, signal) {
  const edges = svg("svg", { class: "edges", "aria-hidden": "true" });
  const branch = (head, children) => h(".branch", head, h(".twigs", children));

  function relation([words, concepts], trail) {
    const nodes = batches(concepts, AT_FIRST, (each) => node(each, trail, words === "holds"), (button) => h(".branch", button));
    return branch(h("span.relation", words), nodes);
  }

  function node(concept, trail, held) {
    const toggle = h("button.unfold", { "aria-expanded": "false", "aria-label": `Neighbours of ${concept.label}`, onclick }, "+");
    const whole = branch(h(".node", { "data-type": concept.type }, conceptLink(centre.app, concept, held ? caption(concept) : shownAs(concept)), toggle), []);
    async function onclick() {
      const opening = toggle.ariaExpanded === "false";
      try {
        const found = opening && (await getConcept(centre.app, concept.name));
        const further = found ? [...ways(found, "relations", trail), ...ways(found, "incoming", trail)] : [];
        fill(whole.lastChild, opening && (further.length ? further.map((way) => relation(way, [...trail, concept.name])) : h(".branch", h("span.relation", "nothing further"))));
        toggle.setAttribute("aria-expanded", opening);
        fill(toggle, opening ? "−" : "+");
        draw();
        whole.scrollIntoView({ block: "nearest", inline: "nearest" });
      } catch (error) {
        toast(error.message);
      }
    }
    return whole;
  }

  const trail = [centre.name];
  const [outgoing, incoming] = ["relations", "incoming"].map((direction) => ways(centre, direction, trail).map((way) => relation(way, trail)));
  const oneSided = matchMedia("(max-width: 760px)").matches;
  const root = h(".branch",
    h(".node.centre", { "data-type": centre.type }, caption(centre)),
    h(".twigs.leftward", !oneSided && outgoing), h(".twigs", oneSided && outgoing, incoming));
  const canvas = h(".canvas", edges, root);

  function draw() {
    const frame = canvas.getBoundingClientRect();
    const paths = [...root.querySelectorAll(".twigs > .branch")].map((child) => {
      const [from, to] = [child.parentNode.parentNode, child].map((each) => each.firstChild.getBoundingClientRect());
      const [x1, x2] = (to.left > from.left ? [from.right, to.left] : [from.left, to.right]).map((x) => x - frame.left);
      const [y1, y2] = [from, to].map((box) => box.top + box.height / 2 - frame.top);
      return `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
    });
    fill(edges, svg("path", { d: paths.join("") }));
  }

  const observer = new ResizeObserver(draw);
  for (const watched of [canvas, ...root.children]) observer.observe(watched);
  signal.addEventListener("abort", () => observer.disconnect());
  return h(".diagram.card", { role: "group", "aria-label": `The neighbours of ${centre.label}` }, canvas);
}

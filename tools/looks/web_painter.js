// Lays out the trees of layouts.py as HTML, and measures what it made.

let classes = {};

function h(name, attributes, ...children) {
  const [tag, ...names] = name.split(".");
  const element = document.createElement(tag || "div");
  const { kind, on, extra, ...rest } = attributes || {};
  element.className = [...names.map((each) => `x-${each}`), extra || ""].join(" ");
  if (kind) Object.assign(element.dataset, { kind, on: on ? "on" : "" });
  for (const [key, value] of Object.entries(rest)) if (value) element.setAttribute(key, value);
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

const icon = (file) => file && h(`img.image${file.includes("bootstrap-icons") ? ".inked" : ""}`, { src: `file://${file}` });
const control = (kind, node, more) => ({ kind: `control ${kind}`, on: node.on, extra: classes[kind], disabled: node.off, ...more });
const closer = () => h("span.closer");
let ticks = 0;

function tick(node) {
  const id = `tick${ticks++}`, type = node.radio ? "radio" : "checkbox";
  // These libraries hide the input, and draw the mark before its label.
  const kind = classes.page === "labelled" ? { kind: "" } : {};
  const mark = h("input", control("tick", node, { id, type, checked: node.on, ...kind }));
  return h(".tick", null, mark, h("label", { for: id, kind: kind.kind === "" && "label of a tick", on: node.on }, node.text));
}

function field(node, type) {
  const input = h("input.entry", control("field", node, { type, value: node.text, placeholder: node.hint }));
  input.classList.toggle("x-focus", node.focus);
  if (type === "text" && node.is === "spin") input.classList.add("x-spin");
  return input;
}

function tabs(node) {
  const tab = (name, at) => {
    const front = at === node.front;
    const kind = front && node.names_it ? "control tab,tab" : "control tab";
    return h(front ? ".tab.front" : ".tab", { kind, on: front }, icon(name.icon), name.text, node.closable && closer());
  };
  return h(`.tabs.${node.side}${node.fixed ? "" : ".grows"}`, null, h(".strip", null, node.names.map(tab)), h(".page", null, build(node.item)));
}

function program(node) {
  const dock = (side, measure) => node.docks[side].length > 0 &&
    h(".dock", { style: `${measure}: ${100 * node.shares[side]}%` }, node.docks[side].map(build));
  const middle = h(".column.grows", null, h(".column.grows.document", null, build(node.centre)), dock("bottom", "height"));
  return h(".program", { style: `width: ${node.width}px; height: ${node.height}px` },
    node.bars.map((bar) => h(".bar", null, build(bar))),
    h(".docks", null, dock("left", "width"), middle, dock("right", "width")),
    node.status && h(".bar", null, build(node.status)));
}

const BUILDERS = {
  row: (node) => h(node.tight ? ".row.tight" : ".row", null, node.items.map(build)),
  column: (node) => h(node.padded ? ".column.padded.grows" : ".column.grows", null, node.items.map(build)),
  space: () => h(".grows"),
  label: (node) => h("span.label", null, node.text),
  heading: (node) => h(".heading", null, node.text),
  prose: (node) => h(".prose", null, node.text),
  button: (node) => h(node.default ? "button.button.default" : "button.button",
    control("button", node, { extra: node.default ? classes.default : classes.button }), icon(node.icon), node.text),
  icon: (node) => h(`.icon${node.on ? ".on" : ""}${node.flat ? "" : ".raised"}`, control("icon", node), icon(node.icon)),
  tick,
  field: (node) => field(node, node.secret ? "password" : "text"),
  spin: (node) => field(node, "text"),
  area: (node) => h("textarea.entry.area", control("field", node), node.text),
  list: (node) => h("select.select", control("list", node), h("option", null, node.text)),
  slider: (node) => h("input.slider", control("slider", node, { type: "range", value: Math.round(100 * node.share) })),
  form: (node) => h(node.above ? ".form" : ".form.beside", null, node.rows.map(([text, item]) => [h("span.label", null, text), build(item)])),
  group: (node) => h("fieldset.group", null, h("legend", null, node.text), build(node.item)),
  tabs,
  tree: (node) => h(node.narrow ? ".tree.narrow" : ".tree.grows", null, node.header && h(".head", null, node.header), node.rows.map((row, at) =>
    h(at === node.selected ? ".item.lit" : ".item", { style: `padding-left: ${6 + 16 * row.depth}px` },
      node.ticks && tick({ on: row.on, text: "" }), icon(row.icon), row.text))),
  table: (node) => h(".tree.grows", null, h("table.table", null,
    h("tr.head", null, node.header.map((text) => h("th", null, text))),
    node.rows.map((row) => h("tr", null, row.map((text) => h("td", null, text)))))),
  code: (node) => h(node.dark ? ".code.dark.grows" : ".code.grows", null, node.lines.map((line) =>
    h("div", null, (line || " ").split(/(\W+)/).map((word) => h("span", { style: word.length % 3 === 0 && `color: hsl(${word.length * 47} 60% 48%)` }, word))))),
  picture: (node) => h("img.picture", { src: `file://${node.file}` }),
  cards: (node) => h(".cards.grows", null, node.cards.map(([text, file]) => h(".card", null, h("img", { src: `file://${file}` }), text))),
  canvas: () => h(".grows.canvas", { kind: "canvas" }),
  "menu bar": (node) => h(".menu-bar", null, node.names.map((name) => h("span", null, name))),
  panel: (node) => h(".panel", { kind: "panel", style: `flex-grow: ${1 + 2 * Math.random()}` },
    node.title && h(".header", { kind: "heading" }, h("span", { kind: "tab" }, node.title), closer()), build(node.item)),
  program,
  dialog: (node) => h(node.framed ? ".dialog.framed" : ".dialog", { style: `width: ${Math.min(node.width, 900)}px; height: ${node.height}px` },
    node.framed && h(".dialog-title", { kind: "heading", style: `font-size: ${1 + (node.width % 4) / 6}em` }, node.title, node.width % 3 > 0 && closer()),
    build(node.item)),
  menu: (node) => h(node.search ? ".menu.palette" : ".menu", null, node.search && field({ text: "", hint: node.rows[0].text, focus: true }, "text"),
    node.rows.map((row, at) => h(`.item${at === node.lit ? ".lit" : ""}${row.rule && at ? ".ruled" : ""}${row.off ? ".off" : ""}`, null,
      h("span.gutter", null, icon(row.icon)), h("span.grows", null, row.text), row.opens ? h("span.opens") : row.keys))),
};

const build = (node) => BUILDERS[node.is](node);

/** The part of an element that no scrolling ancestor cuts off, measured from a corner. */
function shown(element, corner) {
  let { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  if (element.dataset.kind === "label of a tick") [left, top, width, height] = [left - 20, top + height / 2 - 7, 14, 14];
  [right, bottom] = [left + width, top + height];
  for (let outer = element.parentElement; outer !== document.body; outer = outer.parentElement) {
    if (getComputedStyle(outer).overflowX === "visible") continue;
    const box = outer.getBoundingClientRect();
    [left, top, right, bottom] = [Math.max(left, box.left), Math.max(top, box.top), Math.min(right, box.right), Math.min(bottom, box.bottom)];
  }
  return right - left > width / 3 && bottom - top > height / 2 && [left - corner.x, top - corner.y, right - left, bottom - top];
}

/** For each node: its box on the page, and its regions as [kind, box, on]. */
async function paint(nodes, look) {
  classes = look.classes;
  const { body } = document;
  body.className = classes.page || "";
  Object.assign(body.dataset, look.choices);
  const { color, backgroundColor } = getComputedStyle(body);
  const paper = backgroundColor.startsWith("rgba") ? "#fff" : backgroundColor;
  for (const [name, value] of Object.entries({ ink: color, paper, ...look.variables })) body.style.setProperty(`--${name}`, value);
  body.classList.toggle("dark", parseInt((look.variables.ink || color).slice(4)) > 150);
  const roots = nodes.map(build);
  body.replaceChildren(...roots);
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  return roots.map((root) => {
    const place = root.getBoundingClientRect();
    const regions = [...root.querySelectorAll("[data-kind]")].flatMap((element) => {
      const box = shown(element, place), kinds = element.dataset.kind.replace("label of a", "control").split(",");
      return box ? kinds.map((kind) => [kind, box, element.dataset.on === "on"]) : [];
    });
    return [[place.x, place.y, place.width, place.height], regions];
  });
}

// Building elements. Strings only ever become text nodes, so nobody's words can become markup.

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5",
  send: "M12 19V5M6 11l6-6 6 6",
  boxes: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M9 9h6v6H9z",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  sound: "M4 9v6h4l5 4V5L8 9zM17 8a6 6 0 0 1 0 8",
  muted: "M4 9v6h4l5 4V5L8 9zM17 10l4 4M21 10l-4 4",
  expand: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
  theme: "M20 14A8 8 0 0 1 10 4a8 8 0 1 0 10 10z",
  said: "M4 5h16v11H10l-4 4v-4H4z",
  screen: "M3 5h18v11H3zM9 20h6M12 16v4",
  graph: "M6 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM18 3a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM18 15a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM9 11l6-4M9 13l6 4",
  text: "M5 6h14M5 10h14M5 14h14M5 18h8",
  check: "M5 13l4 4L19 7",
  close: "M6 6l12 12M18 6L6 18",
  alert: "M12 3l10 18H2zM12 10v5M12 18v.1",
  help: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM9 10a3 3 0 1 1 4 2.8c-1 .4-1 .9-1 1.2M12 17v.1",
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4",
  outside: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  edit: "M4 20l1-5L16 4l4 4L9 19z",
};

/** h("a.chip", {href}, "text"): a tag with classes, optional attributes, then children. Empty children are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value === true) node.setAttribute(name, "");
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  return fill(node, rest);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

export function icon(name) {
  return svg("svg", { class: `icon ${name}-icon`, viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

export function iconButton(name, label, onclick) {
  return h("button.ghost.square", { type: "button", "aria-label": label, title: label, onclick }, icon(name));
}

export function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) (groups.get(key(item)) ?? groups.set(key(item), []).get(key(item))).push(item);
  return groups;
}

/** One Tab stop for a long run of buttons; the arrow keys move among them. */
export function roving(container) {
  const buttons = [...container.querySelectorAll("button")];
  let stop;
  const rest = (on) => {
    stop?.setAttribute("tabindex", -1);
    (stop = on)?.setAttribute("tabindex", 0);
  };
  for (const button of buttons) button.tabIndex = -1;
  rest(buttons[0]);
  container.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = step && buttons[buttons.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    rest(next);
    next.focus();
  });
  return rest;
}

/** Whether a key press is meant for the page, as against a text field or a dialog. */
export function isShortcut(event) {
  const typing = event.target.closest("input:not([type=range]), select, dialog");
  return !(typing || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented);
}

/** Reads a preference or, given a value, stores it. A browser may forbid both. */
export function preference(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(name, value);
    return localStorage.getItem(name);
  } catch {
    return value;
  }
}

// Small pieces that several pages show.

import { conceptUrl, frameUrl } from "./api.js";
import { fill, h, icon } from "./dom.js";

export const RELATIONS = { is_a: "is a", belongs_to: "belongs to", shortcut: "has the shortcut", opened_by: "is opened by" };
const LEAST_STEP = 40;

export function clock(seconds) {
  const whole = Math.floor(seconds);
  const two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`}:${two(whole % 60)}`;
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${share * 100}%`;
export const caption = (concept) => concept.label.split(" > ").at(-1);
export const shownAs = (concept) => concept.keys ?? concept.label.replaceAll(" > ", " › ");
export const badge = (type) => h("span.badge", { "data-type": type }, type);

export function keys(text) {
  // A plus that follows a plus, or stands alone, is the key itself.
  const names = text.match(/[^+]+|(?<=^|\+)\+/g) ?? [];
  return h("span.keys", names.map((name, index) => [index > 0 && "+", h("kbd", name.trim())]));
}

export function conceptLink(app, concept, text = shownAs(concept)) {
  return h("a.concept", { href: conceptUrl(app, concept.name), "data-type": concept.type, title: concept.label }, h("span", text));
}

export function heading(card) {
  if (card.keys) return keys(card.keys);
  return card.type === "menu" ? shownAs(card) : caption(card);
}

/** How to reach a concept, and what it leads to. */
export function facts(app, card) {
  const links = (concepts) => concepts.slice(0, 3).map((each) => conceptLink(app, each));
  const rows = Object.entries({
    In: card.owner && card.type !== "menu" ? links([card.owner]) : [],
    Menu: card.menu_path && card.type !== "menu" ? [h("span.menu-path", card.menu_path.replaceAll(" > ", " › "))] : [],
    Shortcut: card.shortcuts.map((each, index) => [index > 0 && h("span.muted", "or"), keys(each)]),
    "Opened by": links(card.opened_by.filter((each) => each.label !== card.menu_path)),
    Opens: links(card.opens),
    Triggers: links(card.triggers.filter((each) => each.label !== card.menu_path)),
  }).filter(([, values]) => values.length);
  return rows.length > 0 && h("dl.facts", rows.map(([name, values]) => [h("dt", name), h("dd", values)]));
}

/** A video's thumbnail, or its frame at `t`. Under it lies the sign for a video with no file. */
export function still(video, t, corner) {
  const image = video?.has_file && h("img", { src: frameUrl(video.id, t), alt: "", loading: "lazy", onerror: (event) => event.target.remove() });
  return h(".still", icon(image ? "play" : "text"), image, corner && h("span.corner", corner));
}

/** The first few of a long list, then a button that puts the next few in its own place. `wrap` fits it to the list. */
export function batches(items, size, render, wrap = (button) => h(".further", button)) {
  // A button for one more item would take that item's room.
  if (items.length <= size + 1) return items.map(render);
  const step = Math.max(size, LEAST_STEP);
  const more = wrap(h("button.more", {
    onclick() {
      const next = batches(items.slice(size), step, render, wrap);
      more.replaceWith(...next);
      (next[0].querySelector("a") ?? next[0]).focus();
    },
  }, `${(items.length - size).toLocaleString("en")} more`));
  return [...items.slice(0, size).map(render), more];
}

export function notice(iconName, title, ...body) {
  return h(".notice", h("span.emblem", icon(iconName)), h("h2", title), body.map((part) => (typeof part === "string" ? h("p", part) : part)));
}

export const spinner = (label) => h(".loading", { role: "status" }, h("span.spinner"), label);

let toastTimer;
export function toast(text) {
  const node = document.querySelector(".toast");
  node.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(node), 5000);
}

export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    // Plain HTTP beyond loopback has no clipboard.
    prompt("Copy this:", text);
  }
}

// What runs beside the picture: the transcript, and the timeline of what is on screen.

import { fill, h, roving } from "./dom.js";
import { caption, clock, percent, shownAs } from "./parts.js";
import { sentenceAt } from "./stage.js";

const LANES = { dialog: "Dialogs", menu: "Menus", tool: "Tools", panel: "Panels" };
const TIMELINE_SECONDS = 300;

const panel = (title, body, note) => h("section.card.track", { "aria-label": title }, h("h2", title, note), body);

export function transcript(video, playhead) {
  if (!video.sentences.length) return panel("Transcript", h("p.muted", "This video has no subtitles or speech."));
  const lines = video.sentences.map((sentence) =>
    h("button.line", { onclick: () => playhead.seek(sentence.begin) }, h("time", clock(sentence.begin)), h("span", sentence.text)));
  const list = h(".scroll", lines);
  const restOn = roving(list);
  let current;
  const reveal = () => (list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2);
  playhead.follow(() => {
    const line = lines[sentenceAt(video, playhead.t)];
    if (line === current) return;
    current?.removeAttribute("aria-current");
    (current = line).setAttribute("aria-current", "true");
    restOn(line);
    // A reader who has scrolled ahead is not pulled back.
    if (!list.matches(":hover")) reveal();
  });
  new ResizeObserver(reveal).observe(list);
  return panel("Transcript", list);
}

/** Cues that overlap in time go in separate rows. */
function rowsOf(cues) {
  const rows = [];
  for (const cue of cues) (rows.find((row) => row.at(-1).end <= cue.begin + 0.25) ?? rows[rows.push([]) - 1]).push(cue);
  return rows;
}

/** A menu, its submenus and the item chosen overlap in time. Each such visit is one span, named after where it led. */
function menuVisits(cues) {
  const visits = [];
  for (const cue of cues) {
    const last = visits.at(-1);
    if (!last || cue.begin >= last.end) visits.push(cue);
    else visits[visits.length - 1] = { ...(last.chosen ? last : cue), begin: last.begin, end: Math.max(last.end, cue.end) };
  }
  return visits;
}

/** The cues from `begin` to `end`, in a lane for each type. */
function lanes(cues, begin, end, playhead) {
  const span = (cue) => {
    const label = `${shownAs(cue)}, ${clock(cue.begin)} to ${clock(cue.end)}`;
    const [from, to] = [Math.max(cue.begin, begin), Math.min(cue.end, end)];
    const style = { left: percent((from - begin) / (end - begin)), width: percent((to - from) / (end - begin)) };
    const onclick = () => playhead.seek(Math.min(from + 0.4, (from + to) / 2));
    return h("button.span", { "data-type": cue.type, title: label, "aria-label": label, style, onclick }, h("span", caption(cue)));
  };
  return Object.entries(LANES).map(([type, title]) => {
    const held = cues.filter((cue) => cue.type === type && cue.begin < end && begin <= cue.end);
    const rows = type === "menu" ? [menuVisits(held)] : rowsOf(held);
    return held.length > 0 && [h("span.muted", title), h("div", rows.map((row) => h(".lane", row.map(span))))];
  });
}

/** A long video's is in equal parts, of which the one that is playing is shown: whole, its cues would be slivers. */
export function timeline(video, playhead) {
  if (!video.cues.length) return panel("Timeline", h("p.muted", "No dialogs, panels or tools are known for this video. Answers come from what is said."));
  const parts = Math.ceil(video.duration / TIMELINE_SECONDS);
  const length = video.duration / parts;
  const [needle, body, range] = [h(".needle"), h(".scroll"), h("span.tally")];
  let shown;
  playhead.follow(() => {
    const begin = Math.min(Math.floor(playhead.t / length), parts - 1) * length;
    needle.style.left = percent((playhead.t - begin) / length);
    if (begin === shown) return;
    shown = begin;
    const grid = h(".lanes", lanes(video.cues, begin, begin + length, playhead), h(".sweep", needle));
    roving(grid);
    fill(body, grid);
    fill(range, parts > 1 && `${clock(begin)} to ${clock(begin + length)}`);
  });
  return panel("Timeline", body, range);
}

// The player's page: the picture, its controls and keys, and what stands around it.

import { address, appTitles, get, watchUrl } from "./api.js";
import { asking } from "./asking.js";
import { fill, h, icon, iconButton, isShortcut, preference } from "./dom.js";
import { clock, copy, percent, toast } from "./parts.js";
import { Playhead } from "./playhead.js";
import { stage } from "./stage.js";
import { timeline, transcript } from "./tracks.js";

const RATES = [0.5, 0.75, 1, 1.25, 1.5, 2];
const STEP_SECONDS = 5;

/** A link's time may be written in any way that the command line takes, so the server reads all but plain seconds. */
async function startTime(id, text) {
  if (/^[\d.]*$/.test(text) && Number.isFinite(Number(text))) return Number(text);
  return get(["videos", id, "moment"], { t: text }).then(({ t }) => t, (error) => toast(error.message) ?? 0);
}

export async function playerPage({ id, query, signal }) {
  const [video, titles, start] = await Promise.all([get(["videos", id]), appTitles(), startTime(id, query.get("t") ?? "")]);
  signal.throwIfAborted();
  const playhead = new Playhead(video.duration, signal);
  playhead.seek(start);
  const picture = stage(video, playhead, (box) => conversation.ask("What is this?", box));
  const conversation = asking(video, playhead, picture.mark);
  const { node: bar, keys } = controls(video, playhead, picture);
  keys.escape = () => picture.mark(null);
  keys.a = () => {
    playhead.pause();
    conversation.input.focus();
  };

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target === conversation.input) document.querySelector("main").focus();
    const action = keys[event.key.toLowerCase()];
    const pressesButton = event.key === " " && event.target.closest("button:not(.line, .span), summary");
    if (!action || pressesButton || !isShortcut(event)) return;
    if (event.key !== "Escape") event.preventDefault();
    action();
  }, { signal });

  // The address always holds the moment. Browsers limit how often it may change.
  let pending;
  const remember = () => {
    pending = null;
    if (!signal.aborted) history.replaceState(null, "", watchUrl(id, playhead.t));
  };
  playhead.follow(() => (pending ??= setTimeout(remember, 400)));

  const node = h(".player",
    h("header.title", h("h1", video.title), h("a.tally", { href: address([], { app: video.app }) }, titles.get(video.app))),
    h(".screen", picture.node, bar),
    conversation.node,
    h(".tracks", transcript(video, playhead), (video.width > 0 || video.cues.length > 0) && timeline(video, playhead)));
  return { title: video.title, node, shown: conversation.shown };
}

function controls(video, playhead, picture) {
  const play = iconButton("play", "Play (K)", () => playhead.toggle());
  const time = h("span.time");
  const slider = h("input.seek", { type: "range", min: 0, max: video.duration, step: "any", "aria-label": "Time", oninput: () => playhead.seek(slider.valueAsNumber) });
  const speed = h("select", { "aria-label": "Speed", onchange: () => playhead.setRate(Number(speed.value)) },
    RATES.map((rate) => h("option", { value: rate, selected: rate === 1 }, `${rate}×`)));
  const boxes = h("button.ghost.toggle", { title: "Boxes (B)", "aria-label": "Boxes", onclick: () => showBoxes(boxes.ariaPressed !== "true") }, icon("boxes"), h("span", "Boxes"));
  const mute = iconButton("sound", "Mute (M)", () => {
    picture.media.muted = !picture.media.muted;
    fill(mute, icon(picture.media.muted ? "muted" : "sound")).setAttribute("aria-pressed", picture.media.muted);
  });
  const whole = iconButton("expand", "Full screen (F)", () => (document.fullscreenElement ? document.exitFullscreen() : node.closest(".player").requestFullscreen?.()));
  const share = iconButton("link", "Copy a link to this moment", () => copy(location.origin + watchUrl(video.id, playhead.t), `The link to ${clock(playhead.t)} is copied.`));
  const node = h(".controls", play, time, slider, speed, h("span.for-picture", boxes, mute, whole), share);

  function showBoxes(on) {
    preference("boxes", on ? "on" : "off");
    boxes.setAttribute("aria-pressed", on);
    picture.node.classList.toggle("no-boxes", !on);
  }

  let playing = false;
  showBoxes(preference("boxes") !== "off");
  playhead.follow(() => {
    slider.value = playhead.t;
    slider.style.setProperty("--played", percent(playhead.t / video.duration));
    slider.setAttribute("aria-valuetext", (time.textContent = `${clock(playhead.t)} / ${clock(video.duration)}`));
    if (playing === playhead.playing) return;
    playing = playhead.playing;
    fill(play, icon(playing ? "pause" : "play")).setAttribute("aria-label", (play.title = playing ? "Pause (K)" : "Play (K)"));
  });

  const skip = (seconds) => () => playhead.seek(playhead.t + seconds);
  const press = (button) => () => button.click();
  const keys = { " ": press(play), k: press(play), b: press(boxes), m: press(mute), f: press(whole), arrowleft: skip(-STEP_SECONDS), arrowright: skip(STEP_SECONDS) };
  return { node, keys };
}

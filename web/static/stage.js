// The picture, with boxes over what Cuegraph saw in it. With no picture, the words being said.

import { address, get } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { caption, percent } from "./parts.js";

const POLL_MS = 700;

export const sentenceAt = (video, t) => Math.max(0, video.sentences.findLastIndex((sentence) => sentence.begin <= t));

/** `onPoint` is given a box in the video's pixels; a point is a box with no size. */
export function stage(video, playhead, onPoint) {
  const media = h("video", { playsinline: true, preload: "auto", "aria-label": video.title });
  const boxes = h(".boxes");
  const marks = h(".marks");
  const picture = h(".picture", { onclick, hidden: true }, media, boxes, marks);
  picture.style.setProperty("--ratio", video.width / video.height || 16 / 9);
  const status = h("p.status", { role: "status" });
  const words = h(".words");
  const blank = h(".blank", status, words);
  const node = h(".stage", picture, blank);
  let shown = [], spoken, markedAt, repaired = false;

  const placed = ([x, y, width, height]) => ({
    left: percent(x / video.width), top: percent(y / video.height), width: percent(width / video.width), height: percent(height / video.height),
  });

  function onclick(event) {
    if (playhead.playing) return playhead.pause();
    const frame = picture.getBoundingClientRect();
    const along = (share, size) => Math.round(Math.max(0, Math.min(share, 1)) * size);
    onPoint([along((event.clientX - frame.left) / frame.width, video.width), along((event.clientY - frame.top) / frame.height, video.height), 0, 0]);
  }

  function outline(cue) {
    const ask = (event) => {
      event.stopPropagation();
      onPoint(cue.box);
    };
    const tag = h("button.tag", { onclick: ask, "aria-label": `Ask about ${cue.label}` }, caption(cue));
    return h(cue.box[1] < video.height * 0.04 ? ".box.at-top" : ".box", { "data-type": cue.type, style: placed(cue.box) }, tag);
  }

  playhead.follow(() => {
    const { t } = playhead;
    const now = video.cues.filter((cue) => cue.box && cue.begin <= t && (t < cue.end || cue.end + 0.5 >= video.duration));
    if (now.length !== shown.length || now.some((cue, index) => cue !== shown[index])) fill(boxes, (shown = now).map(outline));
    if (Math.abs(t - markedAt) > 0.15) fill(marks);
    node.classList.toggle("paused", !playhead.playing);
    if (spoken === sentenceAt(video, t)) return;
    spoken = sentenceAt(video, t);
    fill(words, [-1, 0, 1].map((step) => h(step ? "p.around" : "p", video.sentences[spoken + step]?.text)));
  });

  function showPicture(on, ...message) {
    [picture.hidden, blank.hidden] = [!on, on];
    node.classList.toggle("has-picture", on);
    fill(status, message);
  }

  async function load(query) {
    const { state, message, progress } = await get(["videos", video.id, "playback"], query).catch((error) => ({ message: error.message }));
    if (playhead.signal.aborted) return;
    if (state === "ready") {
      media.src = address(["api", "videos", video.id, "file"], { repaired: repaired || null }); // another address, as the browser keeps what it has
      playhead.attach(media);
      showPicture(true);
    } else if (state === "converting") {
      showPicture(false, "Converting this video for the browser, once. You can ask already.", h("progress", { value: progress, "aria-label": "Conversion" }));
      setTimeout(load, POLL_MS);
    } else if (state === "transcript") showPicture(false, icon("text"), "No video file: playing from the transcript");
    else fail(message);
  }

  function fail(message) {
    playhead.attach(null);
    showPicture(false, icon("alert"), message, h("button", { onclick: () => load() }, "Try again"));
  }

  media.addEventListener("error", () => {
    if (repaired || media.error.code !== MediaError.MEDIA_ERR_DECODE) return fail("The browser could not play this video.");
    // A browser gives up at a damaged packet. The server can make a copy without it.
    repaired = true;
    playhead.attach(null);
    load({ repair: true });
  });
  load();

  /** Draw attention to a box or point, until the time moves on. */
  function mark(box) {
    markedAt = playhead.t;
    fill(marks, box && h(box[2] ? ".spotlight" : ".pin", { style: placed(box) }));
  }

  return { node, media, mark };
}

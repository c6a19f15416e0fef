// The conversation beside the video.

import { answerCard, followUps } from "./answer.js";
import { get, platform, post } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { clock, notice, spinner } from "./parts.js";
import { correct } from "./picker.js";
import { sentenceAt } from "./stage.js";

const FOLLOW_UP_SECONDS = 10;
const SUGGESTIONS = 3;
// By video, so that a visit to a concept's page does not lose the conversation.
const conversations = new Map();

/** `mark` draws attention to a box in the picture. */
export function asking(video, playhead, mark) {
  const turns = conversations.get(video.id) ?? conversations.set(video.id, []).get(video.id);
  const welcome = notice("said", "Ask about this moment", video.width ? "Pause anywhere and type a question, or click what you see in the picture." : "Pick a sentence and type a question.");
  const thread = h(".thread", { role: "log", "aria-label": "Questions and answers", tabindex: 0 }, turns.length ? turns.map(render) : welcome);
  const suggestions = h(".chips.suggestions", { role: "group", "aria-label": "Suggested questions" });
  const input = h("input", { maxlength: 1000, "aria-label": "Your question", autocomplete: "off", enterkeyhint: "send", oninput: () => playhead.pause() });
  const form = h("form.field.composer", { onsubmit }, input, h("button.primary.square", { "aria-label": "Ask" }, icon("send")));
  let worthAsking = [], momentKey, timer, offered;

  function onsubmit(event) {
    event.preventDefault();
    if (input.value.trim()) ask(input.value.trim());
    input.value = "";
  }

  /** The last answered turn, while the viewer is still at its moment. */
  function lastHere() {
    const last = turns.findLast((turn) => turn.result?.answer);
    return last && Math.abs(last.request.t - playhead.t) <= FOLLOW_UP_SECONDS ? last : null;
  }

  function ask(question, box) {
    playhead.pause();
    const last = box ? null : lastHere();
    const request = { video: video.id, t: playhead.t, question, box, previous: last?.result.answer.name, platform };
    const turn = { request, follows: last?.request.question ?? "" };
    turns.push(turn);
    welcome.remove();
    thread.append(render(turn));
    mark(box);
    send(turn);
  }

  async function send(turn) {
    turn.result = turn.error = null;
    redraw(turn);
    try {
      turn.result = await post(["ask"], turn.request);
    } catch (error) {
      turn.error = error.message;
    }
    redraw(turn);
    const box = turn.request.box && turn.request.t === playhead.t && turn.result?.evidence?.cue?.answer_box;
    if (box) mark(box);
    suggest();
  }

  function redraw(turn) {
    turn.node.replaceWith(render(turn));
    reveal(turn);
    turn.node.scrollIntoView({ block: "nearest" });
  }

  function reveal(turn) {
    thread.scrollTop = turn.node.offsetTop;
  }

  function jump(t) {
    playhead.pause();
    playhead.seek(t);
  }

  function render(turn) {
    const { request, result, error } = turn;
    const highlight = (cue) => {
      jump(cue.begin <= request.t && request.t < cue.end ? request.t : (cue.begin + cue.end) / 2);
      mark(cue.answer_box);
      document.querySelector(".stage").scrollIntoView({ block: "nearest" });
    };
    const fix = async () => {
      const asked = { video: video.id, t: request.t, question: request.question, follows: turn.follows, previous: request.previous, box: request.box };
      if (!(await correct(video.app, asked, result.candidates.slice(result.answer ? 1 : 0)))) return;
      await send(turn);
      turn.node.querySelector(".fix")?.focus({ preventScroll: true });
    };
    const grown = () => turn === turns.at(-1) && reveal(turn);
    const reply = result ? answerCard(video, result, { jump, highlight, grown, correct: fix, pointed: Boolean(request.box) })
      : error ? h(".answer.failed", { role: "alert" }, h("p", error), h("button", { onclick: () => send(turn) }, "Try again"))
      : h(".answer", spinner("Looking"));
    const when = h("button.when", { onclick: () => jump(request.t), title: "Go back to this moment" }, clock(request.t));
    return (turn.node = h(".turn", h(".question", when, h("p", request.question)), reply));
  }

  function suggest() {
    const answer = lastHere()?.result.answer;
    const asked = turns.filter((turn) => Math.abs(turn.request.t - playhead.t) < 1).map((turn) => turn.request.question);
    // Follow-ups about the thing on screen would only be repeated by the moment's own questions about it.
    const fresh = worthAsking.filter((each) => !answer || !each.includes(`this ${answer.type}`));
    const questions = [...(answer ? followUps(answer) : []), ...fresh].filter((each) => !asked.includes(each)).slice(0, SUGGESTIONS);
    if (offered === String(questions)) return;
    offered = String(questions);
    if (suggestions.contains(document.activeElement)) thread.focus({ preventScroll: true });
    fill(suggestions, questions.map((question) => h("button.chip", { onclick: () => ask(question) }, question)));
  }

  playhead.follow(() => {
    const { t } = playhead;
    input.placeholder = `Ask about ${clock(t)}`;
    const key = [sentenceAt(video, t), ...video.cues.flatMap((cue, index) => (cue.begin <= t && t < cue.end ? index : []))].join();
    if (key === momentKey) return;
    momentKey = key;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      // Suggestions are a nicety. A fault shows when a question is asked.
      const moment = await get(["videos", video.id, "moment"], { t: t.toFixed(6) }).catch(() => null);
      if (key !== momentKey) return;
      worthAsking = moment?.questions ?? [];
      suggest();
    }, 120);
  });

  const node = h("aside.card.asking", { "aria-label": "Ask" }, thread, h(".prompting", suggestions, form));
  return { node, ask, input, shown: () => turns.length && reveal(turns.at(-1)) };
}

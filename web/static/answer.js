// The answer card.

import { conceptUrl, getConcept, imageUrl, watchUrl } from "./api.js";
import { fill, groupBy, h, icon } from "./dom.js";
import { RELATIONS, badge, caption, clock, conceptLink, facts, heading, percent } from "./parts.js";

const OTHER_VIDEOS = 4;
const UNSURE_BELOW = 0.5;
const TOLD = { concept: "On screen", step: "Step", steps: "Steps", moment: "Moment", passage: "Quotation" };

// Only a correction is ever certain, so a model's answer is never rounded up to 100%.
const share = (score) => (score < 0.005 ? "<1%" : `${score === 1 ? 100 : Math.min(99, Math.round(score * 100))}%`);
const meter = (score) => h("span.meter", { "aria-hidden": "true" }, h("span", { style: { width: percent(score) } }));

/** `actions` has jump(t), highlight(cue), grown() and correct(), and `pointed` if the question was a click. */
export function answerCard(video, result, actions) {
  const { answer, evidence } = result;
  const unsure = result.confidence < UNSURE_BELOW;
  const said = (sentence) =>
    h("button.proof", { onclick: () => actions.jump(sentence.begin), title: "Go to this sentence" },
      icon("said"), h("span", `“${sentence.text}”`), h("time", clock(sentence.begin)));
  const others = result.candidates.slice(answer ? 1 : 0);
  const runnersUp = others.length > 0 && h("details.runners", { open: Boolean(answer) && unsure },
    h("summary", answer ? "Runners-up" : "Nearest guesses"),
    others.map((each) => h(".runner", conceptLink(video.app, each), meter(each.score), h("span.muted", share(each.score)))));
  const fix = h("button.ghost.fix", { onclick: actions.correct }, icon("edit"), answer ? "Correct this" : "Give the answer");
  const footer = h("footer", runnersUp, fix);

  const sure = h(unsure ? "span.confidence.unsure" : "span.confidence", meter(result.confidence), `${unsure ? "Best guess, " : ""}${share(result.confidence)} sure`);
  if (result.text && (result.kind !== "concept" || !answer)) {
    return h("article.answer.told", h("header", h("h4", TOLD[result.kind]), sure), told(video, result, actions), h("footer", fix));
  }

  if (!answer) {
    return h("article.answer.unknown",
      h("header", h("h3", "I don't know"), icon("help")),
      h("p", result.corrected ? "This was marked as having no answer."
        : actions.pointed ? "Nothing that the knowledge graph holds was recognised there."
        : "The knowledge graph has no answer to that. The question is listed for the library's owner."),
      result.nearest_sentences.length > 0 && h(".proofs", h("h4", "Closest in this video"), result.nearest_sentences.map(said)),
      footer);
  }

  const { sentence, cue, path } = evidence;
  const step = (each) => h("p", conceptLink(video.app, each.from, caption(each.from)), h("span.muted", ` ${RELATIONS[each.relation]} `), conceptLink(video.app, each.to, caption(each.to)));
  const proofs = [
    sentence && said(sentence),
    cue && h("button.proof", { onclick: () => actions.highlight(cue), title: "Highlight it in the picture" },
      icon("screen"), h("span", `On screen: ${caption(cue)}`), h("time", `${clock(cue.begin)}–${clock(cue.end)}`)),
    path.length > 0 && h(".proof.path", icon("graph"), h("div", path.map(step))),
  ].filter(Boolean);
  const page = conceptUrl(video.app, answer.name);
  return h("article.answer",
    h("header", badge(answer.type), sure),
    h(".gist",
      h("div", h("h3", h("a", { href: page }, heading(answer))), answer.description && h("p", answer.description)),
      answer.images.length > 0 && h("a.example", { href: page }, h("img", { src: imageUrl(video.app, answer.images[0]), alt: `Example of ${answer.label}` }))),
    facts(video.app, answer),
    proofs.length > 0 && h(".proofs", h("h4", "Evidence"), proofs),
    elsewhere(video, answer, actions.grown),
    footer);
}

/** An answer that is not a concept: its words, then where to see or read it. */
function told(video, { kind, text, steps, moment, source, answer }, actions) {
  const place = (t, words) => h("button.proof", { onclick: () => actions.jump(t), title: "Go there" }, icon("play"), h("span", words), h("time", clock(t)));
  const headings = source?.headings?.join(" › ");
  const linked = /^https?:/.test(source?.link ?? "");
  return [
    kind !== "steps" && h("p", text),
    h(".proofs",
      kind === "steps" ? steps.map((each) => place(each.t, each.text)) : moment && place(moment.t, "See it in the video"),
      headings && h(linked ? "a.proof" : ".proof", linked ? { href: source.link, target: "_blank", rel: "noreferrer" } : {}, icon("said"), h("span", headings)),
      answer && h(".proof", icon("graph"), conceptLink(video.app, answer))),
  ];
}

/** Filled in afterwards, so that the answer does not wait for it. A shortcut is shown wherever its command is. */
function elsewhere(video, answer, onFilled) {
  const node = h(".proofs.elsewhere");
  const command = answer.type === "shortcut" && (answer.triggers.find((each) => each.type !== "menu") ?? answer.triggers[0]);
  getConcept(video.app, (command || answer).name).then(({ appearances }) => {
    const firsts = [...groupBy(appearances.filter((each) => each.video !== video.id), (each) => each.video).values()]
      .map((found) => found.find((each) => each.how === "shown") ?? found[0])
      .sort((a, b) => (b.how === "shown") - (a.how === "shown"));
    fill(node, firsts.length > 0 && h("h4", "In other videos"), firsts.slice(0, OTHER_VIDEOS).map((each) =>
      h("a.proof", { href: watchUrl(each.video, each.begin) }, icon("play"), h("span", each.title), h("time", clock(each.begin)))));
  }, () => fill(node, h("p.muted", "Other videos could not be looked up."))).then(onFilled);
  return node;
}

/** Questions about the answer itself, of those that the graph can answer. */
export function followUps(answer) {
  return [
    answer.shortcuts.length > 0 && "Is there a shortcut for that?",
    answer.opened_by.length > 0 && "How do I open it?",
    answer.opens.length > 0 && "What does that open?",
    answer.type === "option" && answer.owner && "Where do I find that?",
  ].filter(Boolean);
}

"""Replies that quote the narration, the screen or the manual."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from kg.graph import Graph
from kg.manuals.lookup import Passage, passages_by_meaning, passages_by_words, passages_explaining
from kg.text.encoder import text_encoder
from kg.text.reranker import reranker
from qa.arrays import dot, largest
from qa.replies.reply import MAX_TEXT_LENGTH, Reply, Situation, chance, within_length
from tutorials.times import format_time
from vision.paragraphs import paragraphs_of

FOUND = 6  # passages from each way of searching
SAID = 5  # stretches of the narration
READ = 12  # candidates that the cross-encoder reads
SENTENCES_READ = 7  # of the best one
NEAR_SECONDS = 30  # in which a sentence's nearness to the question falls to 1/e
# Added to the cross-encoder's logit
CONTEXT_BONUS, NEAR_BONUS = 2.0, 2.5
MEANING_BONUS, USUAL_COSINE = 10.0, 0.3
EVEN_LOGIT, LOGIT_SCALE = 0.0, 6.0  # where a quotation is as likely right as wrong, and how fast that changes

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z0-9])|\n")


class Quotation(NamedTuple):
    heading: str
    text: str
    bonus: float
    source: dict[str, Any]
    concept: str | None = None
    stretch: tuple[float, float] | None = None
    cosine: float = 0.0


def quoted(situation: Situation, graph: Graph | None, subject: str | None, question: str = "") -> Reply | None:
    """`graph` is given if the app has a manual. `subject` is the concept that the question is likely about."""
    question = question or situation.query.text
    vector = text_encoder().encode_one(question)
    found = [
        *_said(situation, vector),
        *_shown(situation),
        *(_written(situation, graph, subject, question) if graph else ()),
    ]
    if not found:
        return None
    rough = [
        situation.overlap(f"{each.heading} {each.text}") + each.bonus / 10 - at / 100 for at, each in enumerate(found)
    ]
    found = [found[at] for at in sorted(largest(np.array(rough, np.float32), READ))]
    cosines = text_encoder().encode([f"{each.heading}. {each.text}" for each in found]) @ vector
    found = [each._replace(cosine=cosine) for each, cosine in zip(found, cosines.tolist(), strict=True)]
    logits = reranker().scores(question, [f"{each.heading}. {each.text}".lstrip(". ") for each in found])
    # The cross-encoder learned from search queries, and thinks little of any passage for a chatty question.
    scores = np.array(logits) + [each.bonus + MEANING_BONUS * (each.cosine - USUAL_COSINE) for each in found]
    logit, best = float(scores.max()), found[scores.argmax()]
    where = f"At {format_time(best.stretch[0])}" if best.source["from"] == "narration" and best.stretch else ""
    lead = where or {"screen": "On screen", "manual": "The manual"}[best.source["from"]]
    text = f"{lead}: {_telling_part(question, best.text, MAX_TEXT_LENGTH - len(lead) - 2)}"
    return Reply(
        "passage", text, chance((logit - EVEN_LOGIT) / LOGIT_SCALE), best.concept, best.stretch, source=best.source
    )


def _said(situation: Situation, vector: np.ndarray[Any, Any]) -> Iterator[Quotation]:
    video, t = situation.query.video, situation.query.t
    if video.vectors is None or not video.sentences:
        return
    nearness = np.exp(-np.abs(np.array([each.end for each in video.sentences]) - t) / NEAR_SECONDS)
    scores = dot(video.vectors, vector) + 0.2 * nearness
    here = [situation.query.sentence or 0]
    for at in dict.fromkeys(
        [*sorted(largest(scores.astype(np.float32), SAID).tolist(), key=lambda at: -scores[at]), *here]
    ):
        run = video.sentences[max(0, at - 1) : at + 3]
        stretch = (run[0].begin, run[-1].end)
        yield Quotation(
            "",
            "\n".join(each.text for each in run),
            NEAR_BONUS * float(nearness[at]),
            {"from": "narration"},
            None,
            stretch,
        )


def _shown(situation: Situation) -> Iterator[Quotation]:
    for cue in situation.query.video.surfaces_at(situation.query.t):
        for text in paragraphs_of(cue.words) if cue.type == "dialog" else ():
            yield Quotation(
                situation.title(cue), text, CONTEXT_BONUS, {"from": "screen"}, cue.name, (cue.begin, cue.end)
            )


def _written(situation: Situation, graph: Graph, subject: str | None, question: str) -> Iterator[Quotation]:
    app, video, t = situation.catalog.app, situation.query.video, situation.query.t
    recent = [
        cue
        for cue in video.cues_between(t - NEAR_SECONDS, t + 3)
        if cue.type == "dialog" and cue.name in situation.catalog
    ]
    in_view = {cue.name for cue in recent} | {step.concept for step in situation.past[-2:]} | {subject}
    titles = " ".join(dict.fromkeys(situation.title(cue) for cue in recent[-2:]))
    searches: list[Sequence[Passage]] = [
        passages_by_meaning(graph, app, question, FOUND),
        passages_by_words(graph, app, question, FOUND),
        passages_by_meaning(graph, app, f"{titles}: {question}", FOUND) if titles else [],
        passages_explaining(graph, app, subject, 2) if subject else [],
    ]
    ranked = sorted(((at, each) for found in searches for at, each in enumerate(found)), key=lambda pair: pair[0])
    for passage in {each.id: each for _, each in ranked}.values():
        about = in_view.intersection(passage.concepts) or any(
            situation.title(cue).lower() in " ".join(passage.headings).lower() for cue in recent
        )
        source = {"from": "manual", "headings": list(passage.headings), "file": passage.file, "link": passage.link}
        heading = " > ".join(passage.headings[-2:])
        yield Quotation(
            heading, passage.text, CONTEXT_BONUS * bool(about), source, subject if subject in passage.concepts else None
        )


def _telling_part(question: str, text: str, room: int) -> str:
    """The sentence that answers best, with those after it and then before it that fit."""
    sentences = [" ".join(each.split()) for each in _SENTENCE_END.split(text) if each.strip()]
    first = last = 0
    if len(" ".join(sentences)) > room:
        first = last = int(np.argmax(reranker().scores(question, sentences[:SENTENCES_READ])))
    while last + 1 < len(sentences) and len(" ".join(sentences[first : last + 2])) <= room:
        last += 1
    while first > 0 and len(" ".join(sentences[first - 1 : last + 1])) <= room:
        first -= 1
    return within_length([" ".join(sentences[first : last + 1])], room)

"""Replies that say when something happens."""

from collections.abc import Iterator
from typing import NamedTuple

from kg.text.encoder import text_encoder
from qa.arrays import dot, largest
from qa.replies.doing import narrated
from qa.replies.reply import Reply, Situation, chance, within_length
from tutorials.times import format_time

CONSIDERED = 60  # of the steps and the windows, those with most of the question's words
AHEAD_BONUS = 0.05  # "when does he" mostly asks about what is still to come


class Event(NamedTuple):
    score: float
    begin: float
    end: float
    text: str
    concept: str | None = None


def when(situation: Situation) -> Reply | None:
    events = [*_done(situation), *_said(situation)]
    best = max(events, key=lambda each: each.score + AHEAD_BONUS * (each.begin > situation.query.t), default=None)
    if best is None:
        return None
    text = within_length([f"At {format_time(best.begin)}: {best.text}"])
    return Reply("moment", text, 0.85 * chance(6 * (best.score - 0.4)), best.concept, (best.begin, best.end))


def _done(situation: Situation) -> Iterator[Event]:
    video = situation.query.video
    found = [
        (narrated(step), Event(0, step.begin, step.end, f"{step.text}.", step.concept))
        for step in video.steps
        if step.target or step.value
    ]
    for cue in (cue for cue in video.cues if cue.type in ("dialog", "tool") and cue.begin > 0 and situation.title(cue)):
        title = situation.title(cue)
        found.append(
            (f"He opened the {title} {cue.type}", Event(0, cue.begin, cue.end, f"the {title} {cue.type}.", cue.name))
        )
    for said, event in sorted(found, key=lambda each: -situation.overlap(each[0]))[:CONSIDERED]:
        yield event._replace(score=situation.likeness(said) + 0.4 * situation.overlap(said))


def _said(situation: Situation) -> Iterator[Event]:
    video = situation.query.video
    if video.vectors is None or not video.sentences:
        return
    cosines = dot(video.vectors, text_encoder().encode_one(situation.query.text))
    for at in largest(cosines, CONSIDERED).tolist():
        sentence, after = video.sentences[at], cosines[at + 1 : at + 4]
        # A subject that is taught goes on for a while, and one that is only mentioned does not.
        score = 0.75 * cosines[at] + 0.25 * (after.mean() if len(after) else 0) + 0.4 * situation.overlap(sentence.text)
        yield Event(float(score), sentence.begin, sentence.end, f"“{sentence.text}”")

"""Chapters for a video, from what its screen shows or, failing that, from what is said."""

from html import escape
from itertools import pairwise
from textwrap import shorten

from kg.concepts import Catalog
from tutorials.linking.mentions import MentionLinker
from tutorials.times import stamp
from tutorials.video import Sentence, Video

MIN_SECONDS = 3.0
MAX_CHAPTERS = 30
UNNAMED_SECONDS = 60.0
STEPS = ("dialog", "tool")


def chapters(video: Video, catalog: Catalog) -> list[Sentence]:
    """Titled stretches that cover the video. Each begins with the sentence in which a dialog or tool comes into use."""
    steps = [
        (cue.begin, catalog[cue.name].label if cue.name and cue.name in catalog else cue.title)
        for cue in video.restricted_to(catalog).cues
        # The tool that is active from the start was not picked in this video.
        if cue.type in STEPS and cue.end - cue.begin >= 1 and (cue.begin > 0 or cue.type == "dialog")
    ]
    steps = steps or [
        (sentence.begin, catalog[name].label)
        for sentence, names in zip(video.sentences, MentionLinker(catalog).link(video), strict=True)
        for name in names
        if catalog[name].type in (*STEPS, "panel")
    ]
    shortest = max(MIN_SECONDS, video.duration / MAX_CHAPTERS)
    if not steps:
        steps = [(each.begin, shorten(each.text, 60, placeholder="…")) for each in video.sentences]
        shortest = max(shortest, UNNAMED_SECONDS)
    starts = [(0.0, video.title)]
    for t, title in steps:
        index = video.sentence_at(min(t, video.duration))
        sentence = video.sentences[index] if index is not None else None
        begin = sentence.begin if sentence and sentence.begin <= t < sentence.end else t
        if title and title != starts[-1][1] and begin < video.duration:
            if begin - starts[-1][0] >= shortest:
                starts.append((begin, title))
            elif starts == [(0.0, video.title)] and shortest < UNNAMED_SECONDS:
                starts = [(0.0, title)]
    return [Sentence(begin, end, title) for (begin, title), (end, _) in pairwise([*starts, (video.duration, "")])]


def to_webvtt(parts: list[Sentence]) -> str:
    """Chapters, or any timed sentences."""
    cues = (
        f"{number}\n{stamp(part.begin)} --> {stamp(part.end)}\n{escape(' '.join(part.text.split()), quote=False)}\n"
        for number, part in enumerate(parts, 1)
    )
    return "\n".join(["WEBVTT\n", *cues])

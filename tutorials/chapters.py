"""Chapters for a video, from its steps, or else from what its screen shows or what is said."""

import math
from html import escape
from itertools import pairwise
from textwrap import shorten

from kg.concepts import PATH_SEPARATOR, Catalog
from tutorials.linking.mentions import MentionLinker
from tutorials.times import stamp
from tutorials.video import Sentence, Video
from vision.cues import Cue
from vision.steps.step import Step

MIN_SECONDS = 3.0
MAX_CHAPTERS = 30
OPENS_WITHIN_SECONDS = 4.0  # of a step, the dialog that it opens
MAX_TITLE_LENGTH = 60
UNNAMED_SECONDS = 60.0
STEPS = ("dialog", "tool")


def chapters(video: Video, catalog: Catalog) -> list[Sentence]:
    """Titled stretches that cover the video. Each begins with the sentence in which a dialog or tool comes into use."""
    video = video.restricted_to(catalog)
    steps = [(group[0].begin, title) for title, group in grouped_steps(video, catalog)] or [
        (cue.begin, catalog[cue.name].label)
        for cue in video.cues
        # The tool that is active from the start was not picked in this video.
        if cue.name and cue.type in STEPS and cue.end - cue.begin >= 1 and (cue.begin > 0 or cue.type == "dialog")
    ]
    steps = steps or [
        (sentence.begin, catalog[name].label)
        for sentence, names in zip(video.sentences, MentionLinker(catalog).link(video), strict=True)
        for name in names
        if catalog[name].type in (*STEPS, "panel")
    ]
    shortest = max(MIN_SECONDS, video.duration / MAX_CHAPTERS)
    if not steps:
        steps = [(each.begin, shorten(each.text, MAX_TITLE_LENGTH, placeholder="…")) for each in video.sentences]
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


def grouped_steps(video: Video, catalog: Catalog) -> list[tuple[str, list[Step]]]:
    """Under headings: a dialog with the step that opens it, a tool with what is done with it, or a panel."""
    groups: list[tuple[str, list[Step]]] = []
    for step, following in pairwise([*video.steps, None]):
        if step is not None:
            until = min(step.end + OPENS_WITHIN_SECONDS, following.begin + 0.2 if following else math.inf)
            subject = _subject(step, video.cues_between(step.begin - 0.3, until), catalog)
            if not groups or (subject != groups[-1][0] and (subject or _is_dialog(groups[-1][0], catalog))):
                groups.append((subject, []))
            groups[-1][1].append(step)
    return [
        (
            catalog[subject].label if subject else shorten(_gist(steps), MAX_TITLE_LENGTH, placeholder="…") or "Steps",
            steps,
        )
        for subject, steps in groups
    ]


def _subject(step: Step, around: list[Cue], catalog: Catalog) -> str:
    named = [cue for cue in around if cue.name and cue.name in catalog]
    dialogs = [cue for cue in named if cue.type == "dialog" and cue.end > step.begin - 0.3]
    inside = [cue for cue in dialogs if cue.begin < step.begin and cue.box and step.box and cue.box.touches(step.box)]
    opened = [cue for cue in dialogs if cue.begin >= step.begin and step.action in ("choose", "click", "press")]
    if dialog := min(inside or opened, key=lambda cue: (cue.level, cue.begin), default=None):
        return dialog.name or ""
    used = catalog[step.concept] if step.concept and step.concept in catalog else None
    if used and used.type == "tool":
        return used.name
    panels = (cue for cue in named if cue.type == "panel" and cue.box and step.box and step.box.inside(cue.box) > 0.9)
    is_setting = used and any(catalog[each].type == "tool" for each in used.belongs_to)
    return "" if is_setting or step.action == "choose" else next((cue.name or "" for cue in panels), "")


def _is_dialog(name: str, catalog: Catalog) -> bool:
    return name in catalog and catalog[name].type == "dialog"


def _gist(steps: list[Step]) -> str:
    chosen = next((step for step in steps if step.action == "choose"), None)
    return (
        chosen.target.rpartition(PATH_SEPARATOR)[2]
        if chosen
        else next((step for step in steps if step.target or step.value), steps[0]).text
    )


def to_webvtt(parts: list[Sentence]) -> str:
    """Chapters, or any timed sentences."""
    cues = (
        f"{number}\n{stamp(part.begin)} --> {stamp(part.end)}\n{escape(' '.join(part.text.split()), quote=False)}\n"
        for number, part in enumerate(parts, 1)
    )
    return "\n".join(["WEBVTT\n", *cues])

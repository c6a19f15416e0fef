"""Imagined tutorials: what might be said and shown, when there is no recording."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random

from kg.concepts import Catalog, Concept
from qa.generation.wording import spoken_name, worded
from tutorials.video import Sentence, Video
from vision.boxes import Box
from vision.cues import Cue

WIDTH, HEIGHT = 1600, 900
DOCKS = [
    Box(1300, 60, 300, 380),
    Box(1300, 450, 300, 420),
    Box(0, 60, 240, 300),
    Box(0, 370, 240, 500),
    Box(400, 720, 800, 160),
]


@dataclass(frozen=True)
class Step:
    """A sentence, and the concepts on screen while it is spoken. The last menu is the item that is picked."""

    text: str
    shown: Sequence[str] = ()


def staged(video_id: str, title: str, steps: Sequence[Step], catalog: Catalog, random: Random) -> Video:
    """A video of the steps, with made-up times and places."""
    sentences: list[Sentence] = []
    for step in steps:
        begin = sentences[-1].end + random.uniform(0.3, 1.5) if sentences else 0.5
        sentences.append(Sentence(begin, begin + 1 + 0.3 * len(step.text.split()), step.text))
    duration = sentences[-1].end + 1
    # Things happen early in the sentence that tells of them.
    changes = [
        0.0,
        *(each.begin + random.uniform(-0.1, 0.4) * (each.end - each.begin) for each in sentences[1:]),
        duration,
    ]
    cues: list[Cue] = []
    for name in dict.fromkeys(name for step in steps for name in step.shown):
        for present, run in groupby(range(len(steps)), key=lambda index: name in steps[index].shown):
            indices = list(run)
            if present:
                span = changes[indices[0]], changes[indices[-1] + 1]
                cues.append(_placed(Cue(catalog[name].type, name, *span), cues, catalog, random))
    cues.sort(key=lambda cue: cue.begin)
    return Video(video_id, catalog.app, title, duration, tuple(sentences), tuple(cues), width=WIDTH, height=HEIGHT)


def as_recognised(video: Video, random: Random, miss: float) -> Video:
    """The video as vision might leave it: with a share of its cues missed or, as for a bare transcript, all."""
    return replace(video, cues=tuple(cue for cue in video.cues if random.random() >= miss))


def synthetic_video(video_id: str, catalog: Catalog, random: Random) -> Video:
    """A walk through some of the app's tools, dialogs and panels, of which about half go unnamed."""
    panels = [each.name for each in _some(catalog.of_type("panel"), random.randint(1, 4), random)]
    subjects = [each for kind in ("tool", "dialog", "dialog") for each in _some(catalog.of_type(kind), 2, random)]
    subjects += _some(list(catalog), 2, random)
    tool: list[str] = []
    steps = []

    def narrate(concept: Concept | None, *shown: str) -> None:
        if concept is None or random.random() < 0.45:
            text = worded("say", "filler", random)
        elif concept.type == "menu" and concept.belongs_to:
            text = worded("say", "menu", random, owner=catalog[concept.belongs_to[0]].caption, name=concept.caption)
        else:
            text = worded("say", "use", random, name=spoken_name(concept, random))
        steps.append(Step(text, (*panels, *tool, *shown)))

    for subject in random.sample(subjects, len(subjects)):
        tool = [subject.name] if subject.type == "tool" else tool
        opened = [subject.name] if subject.type == "dialog" else []
        for opener in (catalog[name] for name in subject.opened_by[:1]):
            narrate(opener, *((*opener.belongs_to[:1], opener.name) if opener.type == "menu" else ()))
        for concept in (subject, *_some(catalog.children(subject.name), 2, random), None):
            narrate(concept, *opened)
    return staged(video_id, "A tour", steps, catalog, random)


def _some(concepts: list[Concept], count: int, random: Random) -> list[Concept]:
    return random.sample(concepts, min(count, len(concepts)))


def _placed(cue: Cue, earlier: list[Cue], catalog: Catalog, random: Random) -> Cue:
    box = Box(
        random.randrange(250, 800),
        random.randrange(60, 350),
        random.randrange(300, 500),
        random.randrange(250, 500),
    )
    children = catalog.children(cue.name or "")
    if cue.type == "panel":
        taken = [each.box for each in earlier if each.begin < cue.end and cue.begin < each.end]
        box = random.choice([dock for dock in DOCKS if dock not in taken] or DOCKS)
    elif cue.type == "tool":
        return replace(cue, box=Box(random.randrange(200), random.randrange(60, 200), 30, 30))
    elif cue.type == "menu" and not children:
        # A picked item shows for a moment, as its menu closes.
        return replace(
            cue, begin=max(cue.begin, cue.end - random.uniform(0.5, 3)), box=Box(box.x, box.y, 250, 24), chosen=True
        )
    elif cue.type == "menu":
        box = Box(random.randrange(600), 30, 260, 450)
    read = [child for child in children if random.random() < (0.2 if cue.type == "panel" else 0.8)]
    options = {
        child.name: Box(box[0] + random.choice([10, 10, 10, 200]), box[1] + (box[3] - 20) * row // len(read), 80, 14)
        for row, child in enumerate(random.sample(read, len(read)))
    }
    return replace(cue, box=box, options=options)

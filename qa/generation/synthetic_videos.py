"""Synthetic tutorials: sentences and cues made up from a pack, with no recording behind them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random

from kg.concepts import Catalog, Concept
from qa.generation.wording import spoken_name, worded
from tutorials.video import Sentence, Video
from vision.boxes import Box
from vision.cues import Cue

# In pixels. A SIZE is a width and a height; other pairs are the range that a value is drawn from.
WIDTH, HEIGHT = 1600, 900
DOCKS = [
    Box(1300, 60, 300, 380),
    Box(1300, 450, 300, 420),
    Box(0, 60, 240, 300),
    Box(0, 370, 240, 500),
    Box(400, 720, 800, 160),
]
WINDOW_X, WINDOW_Y, WINDOW_WIDTH, WINDOW_HEIGHT = (250, 800), (60, 350), (300, 500), (250, 500)
TOOL_X, TOOL_Y, TOOL_SIZE = (0, 200), (60, 200), (30, 30)
MENU_X, MENU_TOP, MENU_SIZE, MENU_ITEM_SIZE = (0, 600), 30, (260, 450), (250, 24)
OPTION_INDENTS = (10, 10, 10, 200)  # one is drawn: most options are in the left column
OPTION_SIZE, BOTTOM_MARGIN = (80, 14), 20
PANEL_OPTIONS_READ, OTHER_OPTIONS_READ = 0.2, 0.8  # the share of a window's options that get a box

START_SECONDS, END_SECONDS, PAUSE_SECONDS = 0.5, 1, (0.3, 1.5)  # silence before, after and between the sentences
SENTENCE_SECONDS, WORD_SECONDS = 1, 0.3  # a sentence lasts the first, plus the second for each word
CHANGE_AT = (-0.1, 0.4)  # when the screen changes, as a share of the sentence that tells of it
CHOSEN_SECONDS = (0.5, 3)  # how long a picked menu item shows

PANEL_COUNT = (1, 4)
PICKS = 2  # concepts that a video takes from each list: tools, dialogs, a window's options
UNNAMED_SHARE = 0.45  # of steps, in which the narrator does not name what is used


@dataclass(frozen=True)
class Step:
    """A sentence, and the concepts on screen while it is spoken. The last menu is the item that is picked."""

    text: str
    shown: Sequence[str] = ()


def staged(video_id: str, title: str, steps: Sequence[Step], catalog: Catalog, random: Random) -> Video:
    """A video of the steps, with made-up times and places."""
    sentences: list[Sentence] = []
    for step in steps:
        begin = sentences[-1].end + random.uniform(*PAUSE_SECONDS) if sentences else START_SECONDS
        sentences.append(Sentence(begin, begin + SENTENCE_SECONDS + WORD_SECONDS * len(step.text.split()), step.text))
    duration = sentences[-1].end + END_SECONDS
    changes = [
        0.0,
        *(each.begin + random.uniform(*CHANGE_AT) * (each.end - each.begin) for each in sentences[1:]),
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
    """The video with the share `miss` of its cues dropped, as if vision had missed them. 1 leaves a bare transcript."""
    return replace(video, cues=tuple(cue for cue in video.cues if random.random() >= miss))


def synthetic_video(video_id: str, catalog: Catalog, random: Random) -> Video:
    """A walk through some of the app's tools, dialogs and panels, of which about half go unnamed."""
    panels = [each.name for each in _some(catalog.of_type("panel"), random.randint(*PANEL_COUNT), random)]
    subjects = [each for kind in ("tool", "dialog", "dialog") for each in _some(catalog.of_type(kind), PICKS, random)]
    subjects += _some(list(catalog), PICKS, random)
    tool: list[str] = []
    steps = []

    def narrate(concept: Concept | None, *shown: str) -> None:
        if concept is None or random.random() < UNNAMED_SHARE:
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
        for concept in (subject, *_some(catalog.children(subject.name), PICKS, random), None):
            narrate(concept, *opened)
    return staged(video_id, "A tour", steps, catalog, random)


def _some(concepts: list[Concept], count: int, random: Random) -> list[Concept]:
    return random.sample(concepts, min(count, len(concepts)))


def _placed(cue: Cue, earlier: list[Cue], catalog: Catalog, random: Random) -> Cue:
    """The cue with a box that suits its type, and boxes for some of its options."""
    box = Box(*(random.randrange(*span) for span in (WINDOW_X, WINDOW_Y, WINDOW_WIDTH, WINDOW_HEIGHT)))
    children = catalog.children(cue.name or "")
    if cue.type == "panel":
        taken = [each.box for each in earlier if each.begin < cue.end and cue.begin < each.end]
        box = random.choice([dock for dock in DOCKS if dock not in taken] or DOCKS)
    elif cue.type == "tool":
        return replace(cue, box=Box(random.randrange(*TOOL_X), random.randrange(*TOOL_Y), *TOOL_SIZE))
    elif cue.type == "menu" and not children:
        # A picked item shows for a moment, as its menu closes.
        begin = max(cue.begin, cue.end - random.uniform(*CHOSEN_SECONDS))
        return replace(cue, begin=begin, box=Box(box.x, box.y, *MENU_ITEM_SIZE), chosen=True)
    elif cue.type == "menu":
        box = Box(random.randrange(*MENU_X), MENU_TOP, *MENU_SIZE)
    share = PANEL_OPTIONS_READ if cue.type == "panel" else OTHER_OPTIONS_READ
    read, height = [child for child in children if random.random() < share], box[3] - BOTTOM_MARGIN
    options = {
        child.name: Box(box.x + random.choice(OPTION_INDENTS), box.y + height * row // len(read), *OPTION_SIZE)
        for row, child in enumerate(random.sample(read, len(read)))
    }
    return replace(cue, box=box, options=options)

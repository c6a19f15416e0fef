"""What the screen says about each concept, at one time."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from qa.arrays import Floats
from qa.evidence import places
from qa.index.concepts import ConceptIndex
from qa.query import Query
from vision.boxes import Box
from vision.cues import Cue

ROWS = (
    "visible", "foremost", "was_visible", "last_seen", "will_be_visible", "fresh", "located", "placed", "counted",
    "beside", "pointed", "seen",
)  # fmt: skip
LOOK_SECONDS = 120  # how far before and after the question the screen counts
# The seconds in which a row falls to 1/e: after a cue goes, before it comes, and after it comes.
GONE_FADE_SECONDS, COMING_FADE_SECONDS, FRESH_FADE_SECONDS = 8, 4, 10
OPENING_SECONDS = 1  # what is on screen this early was not opened in the video, so it is never fresh
SEEN_FLOOR = 0.5  # what "seen" fades to, however long ago the concept was on screen
LAST_SEEN_COUNT = 3  # how many of the cues that went last count, for each type
RANK_DECAY = 0.5  # for each place after the first, among those cues or among the things under the pointer
LEAD_SECONDS = 0.5  # a cue that comes this long before a sentence still belongs to it
Note = tuple[str, str | None, float]  # a row, a concept's name and its value in that row


def read_screen(
    query: Query, words: Sequence[str], asked: Floats, concept_index: ConceptIndex
) -> tuple[dict[str, Floats], dict[str, bool]]:
    """For each of ROWS a value for every concept, and facts about the whole screen.

    Args:
        words: the question's words.
        asked: how surely the question names each concept.
    """
    positions, shown = concept_index.catalog.positions, query.video.cues_at(query.t)
    pointed = places.pointed_at(query.box, query.video, query.t, concept_index.catalog) if query.box else []
    notes = [*_by_time(query, shown), *_by_place(query, words, asked, shown, concept_index)]
    notes += [("pointed", name, RANK_DECAY**depth) for depth, name in enumerate(pointed)]
    rows = {name: np.zeros(len(positions), np.float32) for name in ROWS}
    for row, name, value in notes:
        if value and name in positions:
            rows[row][positions[name]] = max(rows[row][positions[name]], value)
    facts = {
        "has_cues": bool(query.video.cues),
        "has_pointer": query.box is not None,
        "points_at_unknown": pointed[:1] == [None],
    }
    facts |= {f"any_{row}": bool(rows[row].any()) for row in ("placed", "counted", "beside")}
    for kind in ("dialog", "tool", "menu"):
        named = {bool(cue.name) for cue in shown if cue.type == kind}
        facts |= {f"known_{kind}": True in named, f"unknown_{kind}": False in named}
    return rows, facts


def shown_during(query: Query, weights: dict[int, float], concept_index: ConceptIndex) -> Floats:
    """What came on screen during the given sentences: the narrator may say "let's soften it" and pick Feather."""
    row = np.zeros(len(concept_index.concepts), np.float32)
    sentences, cues = query.video.sentences, query.video.cues
    for index in (index for index in weights if 0 <= index < len(sentences)):
        end = sentences[index + 1].begin if index + 1 < len(sentences) else query.video.duration
        start = bisect_left(cues, sentences[index].begin - LEAD_SECONDS, key=lambda cue: cue.begin)
        for cue in cues[start : bisect_left(cues, end, key=lambda cue: cue.begin)]:
            if cue.name in concept_index.catalog.positions:
                row[concept_index.catalog.positions[cue.name]] += weights[index]
    return np.minimum(row, 1)


def _by_time(query: Query, shown: list[Cue]) -> Iterator[Note]:
    t, gone = query.t, defaultdict(list)
    names = {cue.name for cue in shown}
    for name, end in query.video.last_shown(t).items():
        yield "seen", name, SEEN_FLOOR + (1 - SEEN_FLOOR) * math.exp(min(end - t, 0) / LOOK_SECONDS)
    for cue in query.video.cues_between(t - LOOK_SECONDS, t + LOOK_SECONDS):
        if 0 <= t - cue.end < LOOK_SECONDS and cue.name not in names:
            gone[cue.type, cue.chosen].append(cue)
            yield "was_visible", cue.name, math.exp((cue.end - t) / GONE_FADE_SECONDS)
        elif 0 < cue.begin - t < LOOK_SECONDS:
            yield "will_be_visible", cue.name, math.exp((t - cue.begin) / COMING_FADE_SECONDS)
    for cues in gone.values():
        for age, cue in enumerate(sorted(cues, key=lambda cue: -cue.end)[:LAST_SEEN_COUNT]):
            yield "last_seen", cue.name, RANK_DECAY**age
    for cue in shown:
        yield "visible", cue.name, 1
        yield "fresh", cue.name, math.exp((cue.begin - t) / FRESH_FADE_SECONDS) if cue.begin > OPENING_SECONDS else 0
    # Of two dialogs, or a menu and its submenu, the later one is in front.
    latest = {
        (cue.type, cue.chosen): cue
        for cue in sorted(shown, key=lambda cue: (cue.level, cue.begin, len(cue.name or "")))
    }
    yield from (("foremost", cue.name, 1) for cue in latest.values() if cue.type != "panel")


def _by_place(
    query: Query, words: Sequence[str], asked: Floats, shown: list[Cue], concept_index: ConceptIndex
) -> Iterator[Note]:
    positions, place = concept_index.catalog.positions, places.place_asked(words)
    frame = Box(0, 0, query.video.width or 1, query.video.height or 1)
    windows = {
        cue.name: cue.box for cue in shown if cue.name in positions and cue.name and cue.box and cue.type != "tool"
    }
    yield from (("placed", name, places.nearness(place, box, frame)) for name, box in windows.items())
    columns = [windows]
    for cue in shown:
        options = {name: box for name, box in cue.options.items() if name in positions}
        columns.append(options)
        by_kind: dict[int, dict[str, Box]] = defaultdict(dict)
        for name, box in options.items():
            by_kind[concept_index.kinds[positions[name]]][name] = box
            yield "located", name, 1
            yield "placed", name, places.nearness(place, box, cue.box or frame)
        for ordinal in (places.ORDINALS[word] for word in words if word in places.ORDINALS):
            yield from (("counted", places.in_order(boxes, ordinal), 1) for boxes in by_kind.values())
    for downwards in (places.VERTICAL[word] for word in words if word in places.VERTICAL):
        for boxes in columns:
            for name in boxes:
                weight = 1 if name == query.previous else float(asked[positions[name]])
                yield "beside", places.beside(boxes, name, downwards), weight

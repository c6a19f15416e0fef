"""Smoothing cues over time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from vision.boxes import SAME_PLACE_IOU
from vision.cues import Cue
from vision.recognition.vocabulary import fold
from vision.spans import Spans

GAP = {"dialog": 0.3, "panel": 1.5, "tool": 1.5}  # seconds across which one thing, seen twice, is one cue
OTHER_GAP = 0.01  # seconds, for the other types
SETTLED = 1.5  # seconds that a thing must stay in a new place for that to be a cue of its own
FLICKER = 0.6  # seconds that a tool, a panel or an unknown thing must last
RECENT_CUES = 4  # how many earlier cues of the same name a piece may continue
UNMOVED_IOU, UNMOVED_TOOL_IOU = 0.8, 0.4  # above this, two pieces are in one place
SHARED_OPTIONS_IOU = 0.4  # above this, the shorter piece's option boxes hold for the joined cue


def smooth(cues: Iterable[Cue]) -> list[Cue]:
    """Join the pieces of each cue, and drop flickers. A screenshot's cues, which last no time, all stay."""
    runs: dict[tuple[str, str | None, str], list[Cue]] = defaultdict(list)
    for cue in sorted(cues, key=lambda cue: cue.begin):
        run = runs[cue.type, cue.name, "" if cue.name else fold(cue.title)]
        earlier = next((n for n in reversed(range(len(run))[-RECENT_CUES:]) if _continues(run[n], cue)), None)
        if earlier is None:
            run.append(cue)
        else:
            run[earlier] = _joined(run[earlier], cue)
    lasting = [cue for run in runs.values() for cue in run if not _flickers(cue)]
    named = Spans(cue for cue in lasting if cue.name)
    kept = (cue for cue in lasting if cue.name or not _is_explained(cue, named))
    return sorted(kept, key=lambda cue: (cue.begin, cue.type, cue.box or (), cue.name or ""))


def overlay(buttons: Sequence[Cue], headings: Sequence[Cue]) -> Iterator[Cue]:
    """Merge into one tool at a time. The name comes from a heading if there is one, the box from the button."""
    sources = Spans(buttons), Spans(headings)
    times = sorted({time for cue in (*buttons, *headings) for time in (cue.begin, cue.end)})
    for begin, end in pairwise(times * 2 if len(times) == 1 else times):
        button, heading = (max(cues.throughout(begin, end), key=_confidence, default=None) for cues in sources)
        if cue := heading or button:
            yield replace(cue, begin=begin, end=end, box=button.box if button else None)


def _confidence(cue: Cue) -> float:
    return cue.confidence


def _length(cue: Cue) -> float:
    return cue.end - cue.begin


def _continues(first: Cue, second: Cue) -> bool:
    if second.begin - first.end > GAP.get(first.type, OTHER_GAP):
        return False
    unmoved = UNMOVED_TOOL_IOU if first.type == "tool" else UNMOVED_IOU
    if not (first.box and second.box) or first.box.iou(second.box) > unmoved:
        return True
    return bool(first.name) and min(_length(first), _length(second)) < SETTLED


def _joined(first: Cue, second: Cue) -> Cue:
    shorter, longer = sorted((first, second), key=lambda cue: (_length(cue), cue.confidence))
    options = longer.options
    if longer.box and shorter.box and longer.box.iou(shorter.box) > SHARED_OPTIONS_IOU:
        options = shorter.options | options
    end = max(first.end, second.end)
    return replace(
        longer, level=second.level, begin=first.begin, end=end, box=longer.box or shorter.box, options=options
    )


def _is_explained(unknown: Cue, named: Spans[Cue]) -> bool:
    meanwhile = (cue for cue in named.throughout(unknown.begin, unknown.end) if cue.level >= unknown.level)
    return any(cue.box and unknown.box and cue.box.iou(unknown.box) > SAME_PLACE_IOU for cue in meanwhile)


def _flickers(cue: Cue) -> bool:
    return 0 < _length(cue) < FLICKER and (cue.name is None or cue.type in ("tool", "panel"))

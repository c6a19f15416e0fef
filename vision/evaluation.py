"""Scoring cues against ground truth, at two moments a second."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kg.pack import Pack
from vision.cues import KINDS, Cue
from vision.recognition import Recogniser
from vision.recognition.paper import PaperRecogniser
from vision.truth import Recording
from vision.video import watch

STEP = 0.5  # seconds between the moments scored
LEAST_IOU = 0.5  # for a found box to match a true one
CHOICE_SECONDS = 1.0  # how far from a menu's closing its chosen item may be placed

Tally = Counter[tuple[str, str]]  # by (type, what is counted)


def score(
    recordings: Sequence[Recording], pack: Pack, methods: Sequence[str], weights: Path | None = None
) -> dict[str, dict[str, dict[str, Any]]]:
    """The figures of each method. Each video is watched once, so all methods name the same sightings."""
    recognisers = {
        method: (PaperRecogniser if method == "paper" else Recogniser)(pack.catalog, pack.images, weights)
        for method in methods
    }
    watched = [(recording, watch(recording.video, weights=weights)) for recording in recordings]
    return {
        method: figures(tally(recording, recogniser.name(sightings)) for recording, sightings in watched)
        for method, recogniser in recognisers.items()
    }


def pairs(truths: Sequence[Cue], cues: Sequence[Cue]) -> Iterator[tuple[Cue, Cue | None]]:
    """Each true cue with the one found in its place, if any; each found cue is used once."""
    free = list(cues)
    for truth in truths:
        overlaps = [truth.box.iou(cue.box) if truth.box and cue.box else 0 for cue in free]
        yield truth, free.pop(int(np.argmax(overlaps))) if max(overlaps, default=0) >= LEAST_IOU else None


def tally(recording: Recording, cues: Sequence[Cue]) -> Tally:
    counts: Tally = Counter()
    for t in np.arange(STEP / 2, recording.duration, STEP).tolist():
        for kind in KINDS:
            truths = [cue for cue in recording.at(t) if cue.type == kind and not cue.chosen]
            found = [cue for cue in cues if cue.type == kind and not cue.chosen and cue.begin <= t < cue.end]
            counts[kind, "boxes"] += sum(truth.box is not None for truth in truths)
            counts[kind, "detections"] += sum(cue.box is not None for cue in found)
            counts[kind, "names"] += sum(cue.name is not None for cue in found)
            for truth, match in pairs(truths, found):
                counts[kind, "hits"] += match is not None
                if truth.name:
                    # There is one tool at a time, and it is in use even while its button is hidden.
                    rivals = found if kind == "tool" else filter(None, [match])
                    counts[kind, "truths"] += 1
                    counts[kind, "right"] += any(cue.name == truth.name for cue in rivals)
    chosen = [cue for cue in cues if cue.chosen]
    counts["chosen", "names"] += len(chosen)
    for truth in (cue for cue in recording.cues if cue.chosen):
        counts["chosen", "truths"] += 1
        counts["chosen", "right"] += any(
            c.name == truth.name and abs(c.end - truth.end) < CHOICE_SECONDS for c in chosen
        )
    return counts


def figures(tallies: Iterable[Tally]) -> dict[str, dict[str, Any]]:
    """By type. Accuracy is the share of true cues found and rightly named; precision, recall and F1 score boxes."""
    counts: Tally = sum(tallies, Counter())

    def share(kind: str, part: str, *wholes: str) -> float | None:
        whole = sum(counts[kind, each] for each in wholes) / len(wholes)
        return round(counts[kind, part] / whole, 4) if whole else None

    return {
        kind: {
            "count": counts[kind, "truths"],
            "precision": share(kind, "hits", "detections"),
            "recall": share(kind, "hits", "boxes"),
            "f1": share(kind, "hits", "detections", "boxes"),
            "accuracy": share(kind, "right", "truths"),
            "name_precision": share(kind, "right", "names"),
        }
        for kind in (*KINDS, "chosen")
    }

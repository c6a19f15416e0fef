"""Scoring cues against ground truth, at two moments a second."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kg.concepts import Catalog
from kg.pack import Pack
from kg.text.terms import words
from vision.boxes import Box
from vision.cues import KINDS, Cue
from vision.pointing import control_at, names_at
from vision.recognition import Reading, Recogniser
from vision.recognition.paper import PaperRecogniser
from vision.recognition.vocabulary import BRACKETS, WIDGET, fold
from vision.steps.step import Step
from vision.truth import Recording, TrueStep
from vision.video import watch

STEP = 0.5  # seconds between the moments scored
LEAST_IOU = 0.5  # for a found box to match a true one
CHOICE_SECONDS = 1.0  # how far from a menu's closing its chosen item may be placed
STEP_SECONDS = 1.5  # the same for a step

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
        method: figures(tally(recording, recogniser.read(sightings), pack.catalog) for recording, sightings in watched)
        for method, recogniser in recognisers.items()
    }


def pairs(truths: Sequence[Cue], cues: Sequence[Cue]) -> Iterator[tuple[Cue, Cue | None]]:
    """Each true cue with the one found in its place, if any; each found cue is used once."""
    free = list(cues)
    for truth in truths:
        overlaps = [truth.box.iou(cue.box) if truth.box and cue.box else 0 for cue in free]
        yield truth, free.pop(int(np.argmax(overlaps))) if max(overlaps, default=0) >= LEAST_IOU else None


def tally(recording: Recording, reading: Reading, catalog: Catalog) -> Tally:
    counts = _cue_tally(recording, reading.cues)
    if reading.surfaces:  # the paper's method knows no controls and no steps
        counts += _step_tally(recording.steps, reading.steps) if recording.steps else Counter()
        for t, truth in recording.controls:
            kind = "icon" if truth.kind in ("icon", "tab") else "tool icon" if truth.kind == "tool" else "control"
            counts[kind, "truths"] += 1
            counts[kind, "right"] += fold(truth.caption) in _captions_at(truth.box, t, reading, catalog)
    return counts


def _captions_at(box: Box, t: float, reading: Reading, catalog: Catalog) -> set[str]:
    """What a click in the middle of a control is told."""
    point = Box.point(*box.centre)
    surfaces, cues = ([cue for cue in each if cue.begin <= t < cue.end] for each in (reading.surfaces, reading.cues))
    name, control = next(iter(names_at(point, surfaces, cues)), None), control_at(point, surfaces, cues)
    caption = catalog[name].caption if name else control.caption if control else ""
    return {fold(each) for each in (caption, WIDGET.sub("", caption), BRACKETS.sub("", WIDGET.sub("", caption)))}


def _step_tally(truths: Sequence[TrueStep], steps: Sequence[Step]) -> Tally:
    """A step is right if it is near in time and has the true target and value. Drags are not counted."""

    def has(text: str | None, wanted: Sequence[str]) -> bool:
        return not wanted or any(_spaced(each) in _spaced(text or "") for each in wanted)

    counts: Tally = Counter()
    free = [step for step in steps if step.action != "drag"]
    for truth in sorted(truths, key=lambda each: each.optional or each.action == "drag"):
        near = [step for step in free if step.begin - STEP_SECONDS <= truth.end and truth.t <= step.end + STEP_SECONDS]
        right = [step for step in near if has(step.target, truth.target) and has(step.value, truth.value)]
        counted = not truth.optional and truth.action != "drag"
        for step in (right or near * (not counted))[:1]:
            free.remove(step)
        for part in (
            ("truths", "boxes", *(("hits", "right", "detections", "names") if right else ())) if counted else ()
        ):
            counts["step", part] += 1
    return counts + Counter({("step", "detections"): len(free), ("step", "names"): len(free)})


def _spaced(text: str) -> str:
    """A field may add zeros to the number that was typed."""
    exact = re.sub(r"(\.\d*?)0+\b", r"\1", text)
    return f" {' '.join(words(exact))} "


def _cue_tally(recording: Recording, cues: Sequence[Cue]) -> Tally:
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
        for kind in (*KINDS, "chosen", "step", "control", "tool icon", "icon")
    }

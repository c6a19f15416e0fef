"""Keys that the narrator names as they are pressed."""

from collections.abc import Iterator, Sequence

from kg.concepts import KEY_TYPES, Catalog
from tutorials.learning.heard import keys_said
from tutorials.video import Sentence
from vision.cues import Cue
from vision.spans import Spans
from vision.steps.step import Step

LATE_SECONDS = 1.5  # after the sentence
EXPLAINED_SECONDS = 1.0  # after another step, a change is that step's


def presses(
    sentences: Sequence[Sentence], steps: Sequence[Step], cues: Sequence[Cue], catalog: Catalog
) -> Iterator[Step]:
    """Words alone are no step: something must come or go on screen meanwhile that no other step accounts for."""
    done, shown = Spans(steps), Spans(cues)
    for sentence in sentences:
        begin, end = sentence.begin, sentence.end + LATE_SECONDS
        if not (said := keys_said(sentence.text)):
            continue
        times = sorted({t for cue in shown.touching(begin, end) for t in (cue.begin, cue.end) if begin < t < end})
        free = [t for t in times if not done.touching(t - EXPLAINED_SECONDS, t + 0.2)]
        for keys, t in zip(said, free, strict=False):
            name = next((each.name for each in catalog.matching(keys) if each.type in KEY_TYPES), None)
            yield Step(t, t, "press", keys, control="keys", concept=name)

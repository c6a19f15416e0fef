"""The settings of the paper's network, and turning questions into its inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from qa.arrays import Floats
from qa.query import Query
from tutorials.video import Video

STREAMS = ("tool", "dialog", "panel")
CUES_PER_STREAM = 4
MIN_WORDS, MAX_WORDS = 5, 50  # a text is padded to the first and cut to the second
CACHED_TEXTS = 100_000
FRAME_FEATURES = 512  # the width of ResNet-18's last layer
FrameFeatures = Mapping[str, Floats]  # by video: [sentences, FRAME_FEATURES]


@dataclass(frozen=True)
class PaperSettings:
    """Each row of the paper's tables is one setting of these fields. The sizes are those of its section 6.1."""

    transcript: bool = True
    visual: Literal["none", "cues", "frames"] = "cues"
    answers: Literal["random", "deepwalk", "node2vec"] = "deepwalk"
    attention: Literal["none", "temporal", "spatial", "dual"] = "none"
    window: int = 2  # sentences each way
    filters: int = 100
    hidden: int = 300
    dropout: float = 0.5
    batch_size: int = 128
    epochs: int = 20
    learning_rate: float = 0.002
    seed: int = 0


@cache
def _tokenizer() -> Any:
    import spacy

    return spacy.blank("en").tokenizer


@lru_cache(maxsize=CACHED_TEXTS)
def tokens(text: str) -> tuple[str, ...]:
    return tuple(token.lower_ for token in _tokenizer()(text) if not token.is_space)


class InputMaker:
    """Turns questions into arrays of ids. Word 0 is an unknown word, and cue 0 is nothing on screen."""

    def __init__(
        self, settings: PaperSettings, words: Sequence[str], answers: Sequence[str], frames: FrameFeatures | None = None
    ) -> None:
        self._settings = settings
        self._words = {word: row for row, word in enumerate(words, 1)}
        self._cues = {name: row for row, name in enumerate(answers, 1)}
        self._frames = frames or {}

    def __call__(self, queries: Sequence[Query]) -> dict[str, NDArray[Any]]:
        steps = 2 * self._settings.window + 1
        texts = {"": 0}
        window = np.zeros((len(queries), steps), np.int64)
        cues = np.zeros((len(queries), steps, len(STREAMS), CUES_PER_STREAM), np.int64)
        frames = np.zeros((len(queries), steps, FRAME_FEATURES), np.float32)
        for row, query in enumerate(queries):
            video = query.video
            for step, index in enumerate(range(-self._settings.window, self._settings.window + 1)):
                now, index = index == 0, index + (query.sentence or 0)
                spoken = 0 <= index < len(video.sentences)
                if spoken and self._settings.transcript:
                    window[row, step] = texts.setdefault(video.sentences[index].text, len(texts))
                if (spoken or now) and video.cues:
                    cues[row, step] = self._cue_rows(video, query.t if now else video.time_of(index))
                if spoken and video.id in self._frames:
                    frames[row, step] = self._frames[video.id][index]
        questions, sentences = self._padded([query.text for query in queries]), self._padded(list(texts))
        return {"questions": questions, "sentences": sentences, "window": window, "cues": cues, "frames": frames}

    def _cue_rows(self, video: Video, t: float) -> list[list[int]]:
        shown = video.cues_at(t)
        streams = [[self._cues.get(cue.name or "", 0) for cue in shown if cue.type == kind] for kind in STREAMS]
        return [(rows + [0] * CUES_PER_STREAM)[:CUES_PER_STREAM] for rows in streams]

    def _padded(self, texts: list[str]) -> NDArray[np.int64]:
        """[texts, words], with -1 after each text's end."""
        rows = [[self._words.get(word, 0) for word in tokens(text)[:MAX_WORDS]] or [0] for text in texts]
        width = max(MIN_WORDS, *map(len, rows))
        return np.array([row + [-1] * (width - len(row)) for row in rows], np.int64)

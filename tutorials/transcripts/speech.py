"""Transcribing speech on this machine with Whisper. faster-whisper's objects stay in this module."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from itertools import chain, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.concepts import Catalog
from kg.errors import BadInputError, UnavailableError, explain, require_extra
from tutorials.transcripts.captions import Caption, spoken

DEFAULT_MODEL = "openai/whisper-base"
MAX_HINT_LETTERS = 400  # hints share Whisper's 448 tokens with what it writes


def installed() -> bool:
    return find_spec("faster_whisper") is not None


def transcribe_pieces(
    pieces: Iterable[tuple[float, NDArray[np.float32]]],
    catalog: Catalog,
    model: str = DEFAULT_MODEL,
    language: str | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> list[Caption]:
    """One caption for each word of 16 kHz mono sound, in pieces with their times. `progress` is told the time."""
    require_extra("speech", "faster_whisper")
    import kg.runtime.onnx  # noqa: F401  (the voice detector runs on onnxruntime)

    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from faster_whisper.vad import get_speech_timestamps

    words: list[Caption] = []
    # Whisper makes words up for silence and noise, so it hears only what a voice detector lets through.
    for start, samples in (piece for piece in pieces if get_speech_timestamps(piece[1])):
        segments, heard = _pipeline(model, language).transcribe(
            samples, language=language, hotwords=hints(catalog) or None, word_timestamps=True, batch_size=1
        )
        language = heard.language
        for word in (word for segment in segments for word in segment.words):
            begin, end = start + float(word.start), start + float(word.end)
            progress(end)
            # Parts such as the "-click" of "right-click" come as words with no space before them.
            if words and not word.word.startswith(" ") and not words[-1].text.endswith("。"):
                words[-1] = Caption(words[-1].begin, end, words[-1].text + word.word)
            else:
                words.append(Caption(begin, end, word.word))
    return spoken(words)


def hints(catalog: Catalog) -> str:
    """The app's name and as many of its names as fit, written as prose so that Whisper punctuates."""
    by_use = [
        sorted(catalog.of_type(kind), key=lambda each: -len(catalog.children(each.name)) - 50 * bool(each.shortcut))
        for kind in ("tool", "panel", "dialog")
    ]
    text = ""
    for concept in filter(None, chain(*zip_longest(*by_use))):
        name = concept.caption.removesuffix(f" {concept.type.title()}")
        if len(text) + len(name) < MAX_HINT_LETTERS:
            text += f"{name}, "
    return text and f"This is a tutorial for {catalog.app.title()}. It uses {text[:-2]}."


def _pipeline(model: str, language: str | None) -> Any:
    from faster_whisper import BatchedInferencePipeline

    whisper = _load(model)
    if isinstance(whisper, str):
        raise UnavailableError(whisper)
    if language and language not in whisper.supported_languages:
        known = " ".join(whisper.supported_languages)
        raise BadInputError(f"{model} knows no language {language!r}. Use one of: {known}")
    # This pipeline cuts the sound at pauses. With its own sliding window, Whisper skips passages when it has hints,
    # and fills the last window with the hints themselves.
    return BatchedInferencePipeline(whisper)


@cache
def _load(model: str) -> Any:
    """The model or, so that a library of videos waits for the network only once, why it cannot be had."""
    from faster_whisper import WhisperModel

    from tutorials.transcripts.whisper_models import model_folder

    try:
        return WhisperModel(
            str(model_folder(model)), device="cpu", compute_type="int8", cpu_threads=os.cpu_count() or 0
        )
    except UnavailableError as error:
        return f"Cannot load the speech model {model!r}. {error}"
    except OSError as error:
        return f"Cannot load the speech model {model!r}. {explain(error)}"
    except Exception as error:  # CTranslate2 and safetensors raise many kinds for a damaged model
        cause = str(error).strip().partition("\n")[0].rstrip(".")[:200]
        return f"Cannot load the speech model {model!r}: {cause}. Give --model another name or folder."

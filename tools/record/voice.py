"""Narration, spoken by Piper."""

import hashlib
import wave
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import kg.runtime.onnx  # noqa: F401  (turns onnxruntime's telemetry off before Piper imports it)

RATE = 22050  # of all Piper's medium and high voices
Clip = NDArray[np.int16]


@cache
def _load(voice: str) -> Any:
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    locale, speaker, quality = voice.split("-")
    model = f"{locale[:2]}/{locale}/{speaker}/{quality}/{voice}.onnx"
    weights, config = (hf_hub_download("rhasspy/piper-voices", name) for name in (model, f"{model}.json"))
    return PiperVoice.load(weights, config)


def speak(sentence: str, voice: str, cache_folder: Path) -> Clip:
    path = cache_folder / f"{hashlib.sha256(f'{voice} {sentence}'.encode()).hexdigest()[:20]}.pcm"
    if not path.exists():
        from piper import SynthesisConfig

        # Without noise in the phonemes' lengths, a sentence lasts equally long in every rebuild.
        config = SynthesisConfig(noise_w_scale=0.0, volume=0.8)
        chunks = _load(voice).synthesize(sentence.replace("GIMP", "Gimp"), config)
        cache_folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".part")
        partial.write_bytes(b"".join(chunk.audio_int16_bytes for chunk in chunks))
        partial.replace(path)
    return np.fromfile(path, dtype=np.int16)


def write_track(path: Path, clips: Sequence[tuple[float, Clip]], duration: float) -> None:
    """Write a WAV file that is silent but for each clip at its time."""
    track = np.zeros(round(duration * RATE), dtype=np.int16)
    for begin, clip in clips:
        start = round(begin * RATE)
        track[start : start + len(clip)] = clip
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(track.tobytes())

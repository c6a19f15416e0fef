"""All that is to be heard in a video, as one stereo signal on the clock of its pictures."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from vision.containers import decoded, opened, origin

Stereo = NDArray[np.float32]  # (2, samples)
MAX_DRIFT = 0.1  # seconds by which sound may stray from its timestamps
RESTART = 1.0  # timestamps that go back by more seconds belong to another clip
OPPOSED = 0.5  # how alike two channels must be for their phase to be judged


def heard_tracks(container: InputContainer) -> list[int]:
    """Recorders give the microphone and the desktop a track each. One in another language is a dub, and is left out."""
    flags = av.stream.Disposition
    tracks = [each for each in container.streams.audio if each.codec_context]
    if not tracks:
        return []
    main = next((each for each in tracks if each.disposition & flags.default), tracks[0])
    unnamed = (None, "", "und")
    language = next((each.language for each in (main, *tracks) if each.language not in unnamed), None)
    return [
        each.index
        for each in tracks
        if each is main or (each.language in (language, *unnamed) and not each.disposition & flags.visual_impaired)
    ]


def mixed(path: Path, rate: int) -> Iterator[Stereo]:
    """A second at a time from time zero, with silence where the sound starts late or has gaps."""
    with opened(path) as (container, _):
        tracks = [_in_phase(track_seconds(path, index, rate)) for index in heard_tracks(container)]
    gain = None
    for group in zip_longest(*tracks):
        blocks = [block for block in group if block is not None]
        total = np.zeros((2, max(block.shape[1] for block in blocks)), np.float32)
        for block in blocks:
            total[:, : block.shape[1]] += block
        # Tracks often repeat each other, and their sum must be no louder than the loudest. A step in gain would click.
        peak = float(np.abs(total).max())
        wanted = min(1.0, max(float(np.abs(block).max()) for block in blocks) / peak) if peak else gain or 1.0
        ramp = np.interp(np.arange(total.shape[1]), [0, rate // 100], [gain or wanted, wanted]).astype(np.float32)
        gain = wanted
        yield np.clip(total * ramp, -1, 1)


def likeness(block: Stereo) -> float:
    """From 1, if the channels are the same, to -1, if they cancel each other."""
    left, right = block
    return 2 * float((left * right).sum()) / (float(np.square(block).sum()) + 1e-9)


def _in_phase(blocks: Iterator[Stereo]) -> Iterator[Stereo]:
    """A miswired microphone inverts one channel, and the two then add up to silence."""
    inverted = False
    for block in blocks:
        if abs(alike := likeness(block)) > OPPOSED:
            inverted = alike < 0
        yield block * np.array([[1], [-1]], np.float32) if inverted else block


def track_seconds(path: Path, index: int, rate: int) -> Iterator[Stereo]:
    """One track as it was recorded, a second at a time."""
    waiting, count = [], 0
    for run in _on_time(path, index, rate):
        waiting.append(run)
        count += run.shape[1]
        while count >= rate:
            joined = np.concatenate(waiting, axis=1)
            yield joined[:, :rate]
            waiting, count = [joined[:, rate:]], count - rate
    if count:
        yield np.concatenate(waiting, axis=1)


def _on_time(path: Path, index: int, rate: int) -> Iterator[Stereo]:
    with opened(path) as (container, _):
        start, position = origin(container), 0
        for time, run in _resampled(decoded(container, container.demux(container.streams[index])), rate):
            late = 0 if time is None else round((time - start) * rate) - position
            if late > (MAX_DRIFT * rate if position else 0):
                for done in range(0, late, rate):
                    yield np.zeros((2, min(rate, late - done)), np.float32)
                position += late
            elif MAX_DRIFT * rate < -late < RESTART * rate:
                run = run[:, -late:]
            position += run.shape[1]
            yield run


def _resampled(frames: Iterator[Any], rate: int) -> Iterator[tuple[float | None, Stereo]]:
    """Clips that were joined without encoding differ in channels and rate, and a resampler takes only one kind."""

    def runs(parts: list[Any], time: float | None) -> Iterator[tuple[float | None, Stereo]]:
        for number, part in enumerate(parts):
            samples = np.nan_to_num(part.to_ndarray(), posinf=0, neginf=0)
            yield None if number else time, np.broadcast_to(samples, (2, part.samples))

    kind, resampler = None, None
    for frame in frames:
        now = (frame.format.name, frame.layout.name, frame.sample_rate)
        if resampler is None or now != kind:
            yield from runs(resampler.resample(None) if resampler else [], None)
            kind, resampler = (
                now,
                av.AudioResampler("fltp", "mono" if frame.layout.nb_channels == 1 else "stereo", rate),
            )
        time = frame.time
        yield from runs(resampler.resample(frame), time)
    yield from runs(resampler.resample(None) if resampler else [], None)

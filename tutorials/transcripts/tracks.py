"""The sound and the subtitles inside a video's file, on the same clock as its pictures."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from tutorials.transcripts.captions import Caption, spoken
from vision.frames import opened, origin

SAMPLE_RATE = 16_000
MAX_DRIFT = SAMPLE_RATE // 10
PIECE_SECONDS = 600
TEXT_CODECS = frozenset({"mov_text", "subrip", "srt", "ass", "ssa", "webvtt", "text"})
Samples = NDArray[np.float32]


def embedded_captions(path: Path) -> list[Caption]:
    """What a text track says. An English one comes first; one that only translates signs, last."""
    import pysubs2

    cues = []
    with opened(path) as (container, _):
        tracks = [s for s in container.streams.subtitles if s.codec_context and s.codec_context.name in TEXT_CODECS]
        if not tracks:
            return []
        forced = av.stream.Disposition.forced
        track = min(tracks, key=lambda s: (bool(s.disposition & forced), not (s.language or "").startswith("en")))
        start = origin(container)
        for packet in container.demux(track):
            if packet.pts is None or not packet.time_base:
                continue
            begin = max(0.0, float(packet.pts * packet.time_base) - start)
            end = begin + float((packet.duration or 0) * packet.time_base)
            parts: Any = packet.decode()
            for part in parts:
                # FFmpeg hands every kind of text over as an ASS event, whose ninth field is the text.
                event = pysubs2.SSAEvent(text=part.ass.decode(errors="replace").split(",", 8)[-1])
                cues.append(Caption(begin, end, "" if event.is_drawing else event.plaintext))
    return spoken(cues)


def has_sound(path: Path) -> bool:
    with opened(path) as (container, _):
        return any(stream.codec_context for stream in container.streams.audio)


def sound(path: Path, duration: float) -> Samples:
    """Mono samples from time zero, with silence where the track starts late or has gaps."""
    return np.concatenate([piece for _, piece in sound_pieces(path, duration)])


def sound_pieces(path: Path, duration: float) -> Iterator[tuple[float, Samples]]:
    """The same in pieces, each with its time, as an hour takes 230 MB. They are cut at quiet moments."""
    size, total = PIECE_SECONDS * SAMPLE_RATE, int(duration * SAMPLE_RATE) + 1
    start, piece = 0, np.zeros(size, np.float32)
    # An empty chunk at the very end brings out any silence before it.
    for position, chunk in chain(_chunks(path, total), [(total, piece[:0])]):
        while position + len(chunk) > start + size:
            cut = _quietest(piece[: position - start]) if position > start + size // 2 else size
            yield start / SAMPLE_RATE, piece[:cut]
            start, piece = start + cut, np.pad(piece[cut:], (0, cut))
        if position >= start:
            piece[position - start :][: len(chunk)] = chunk
    yield start / SAMPLE_RATE, piece[: total - start]


def _chunks(path: Path, total: int) -> Iterator[tuple[int, Samples]]:
    """Short runs of the first `total` samples, each with its position."""
    with opened(path) as (container, _):
        track = next(stream for stream in container.streams.audio if stream.codec_context)
        resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
        start, position = origin(container), 0
        for frame in container.decode(track):
            if frame.time is not None:
                stated = max(0, round((frame.time - start) * SAMPLE_RATE))
                position = stated if abs(stated - position) > MAX_DRIFT else position
            for part in resampler.resample(frame):
                if position < total:
                    yield position, np.asarray(part.to_ndarray()[0][: total - position], np.float32)
                position += part.samples


def _quietest(samples: Samples) -> int:
    """The middle of the quietest half second in the last tenth."""
    window = SAMPLE_RATE // 2
    starts = range(len(samples) - window, len(samples) * 9 // 10 - window, -window // 2)
    return min(starts, key=lambda start: float(np.abs(samples[start : start + window]).sum())) + window // 2

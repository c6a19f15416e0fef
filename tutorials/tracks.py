"""The sound and the subtitles inside a video's file, on the same clock as its pictures."""

from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from tutorials.captions import Caption, spoken
from vision.frames import opened, origin

SAMPLE_RATE = 16_000
MAX_DRIFT = SAMPLE_RATE // 10
TEXT_CODECS = frozenset({"mov_text", "subrip", "srt", "ass", "ssa", "webvtt", "text"})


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
        for packet in container.demux(track):
            if packet.pts is None or not packet.time_base:
                continue
            begin = max(0.0, float(packet.pts * packet.time_base) - origin(container))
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


def sound(path: Path, duration: float) -> NDArray[np.float32]:
    """Mono samples from time zero, with silence where the track starts late or has gaps."""
    samples = np.zeros(int(duration * SAMPLE_RATE) + 1, np.float32)
    with opened(path) as (container, _):
        track = next(stream for stream in container.streams.audio if stream.codec_context)
        resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
        position = 0
        for frame in container.decode(track):
            if frame.time is not None:
                stated = max(0, round((frame.time - origin(container)) * SAMPLE_RATE))
                position = stated if abs(stated - position) > MAX_DRIFT else position
            for part in resampler.resample(frame):
                chunk = part.to_ndarray()[0][: max(0, len(samples) - position)]
                samples[position : position + len(chunk)] = chunk
                position += len(chunk)
    return samples

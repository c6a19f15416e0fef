"""The sound and the subtitles inside a video's file, on the same clock as its pictures."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from kg.errors import BadInputError
from tutorials.transcripts.captions import Caption, check_length, spoken
from tutorials.transcripts.cue_files import dialogue_text
from tutorials.transcripts.mixing import heard_tracks, mixed
from vision.containers import opened, origin

SAMPLE_RATE = 16_000
PIECE_SECONDS = 600
TEXT_CODECS = frozenset({"mov_text", "subrip", "srt", "ass", "ssa", "webvtt", "text"})
Samples = NDArray[np.float32]


def embedded_captions(path: Path) -> list[Caption]:
    """What a text track says. An English one comes first; one that only translates signs, last."""
    try:
        return spoken(_embedded_cues(path))
    except UnicodeDecodeError as error:
        raise BadInputError(
            f"The subtitles inside {path} are not in the UTF-8 encoding. Put a UTF-8 copy of them beside it."
        ) from error


def _embedded_cues(path: Path) -> Iterator[Caption]:
    with opened(path) as (container, _):
        tracks = [s for s in container.streams.subtitles if s.codec_context and s.codec_context.name in TEXT_CODECS]
        if not tracks:
            return
        forced = av.stream.Disposition.forced
        track = min(tracks, key=lambda s: (bool(s.disposition & forced), not (s.language or "").startswith("en")))
        start = origin(container)
        for packet in container.demux(track):
            if packet.pts is None or not packet.time_base:
                continue
            begin = max(0.0, float(packet.pts * packet.time_base) - start)
            end = begin + float((packet.duration or 0) * packet.time_base)
            yield Caption(begin, end, _packet_text(bytes(packet), track.codec_context.name))


def _packet_text(data: bytes, codec: str) -> str:
    """FFmpeg's decoders turn all text into ASS, where a backslash or a brace that was meant literally is lost."""
    check_length(len(data))
    if codec == "mov_text":  # its length comes first, and styles follow
        data = data[2 : 2 + int.from_bytes(data[:2])]
    text = data.decode()
    return dialogue_text(text.split(",", 8)[-1]) if codec in ("ass", "ssa") else text


def has_sound(path: Path) -> bool:
    with opened(path) as (container, _):
        return bool(heard_tracks(container))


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
    for position, block in zip(range(0, total, SAMPLE_RATE), mixed(path, SAMPLE_RATE), strict=False):
        yield position, block.mean(axis=0)[: total - position]


def _quietest(samples: Samples) -> int:
    """The middle of the quietest half second in the last tenth."""
    window = SAMPLE_RATE // 2
    starts = range(len(samples) - window, len(samples) * 9 // 10 - window, -window // 2)
    return min(starts, key=lambda start: float(np.abs(samples[start : start + window]).sum())) + window // 2

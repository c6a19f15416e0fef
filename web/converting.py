"""Making an MP4 that every browser plays, on the same clock as the cues and the transcript."""

import heapq
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from av.video.stream import VideoStream

from tutorials.transcripts.mixing import OPPOSED, heard_tracks, likeness, mixed, track_seconds
from vision.canvas import canvas_of
from vision.containers import films, opened, origin
from vision.frames import probe, sample

# By FFmpeg's name for the container: its media type, and the codecs of pictures and sound that browsers share.
PLAYABLE = {
    "mov": ("video/mp4", {"h264"}, {"aac", "mp3"}),
    "matroska": ("video/webm", {"vp8", "vp9"}, {"opus", "vorbis"}),
}
MAX_SIDE = 2560
FRAMES_PER_SECOND = 30
SAMPLE_RATE = 48_000
PHASE_SECONDS = 30
TICK = Fraction(1, 1000)
Packets = Iterator[Any]


def playable_type(path: Path) -> str | None:
    """The file's media type, or None if it has to be converted."""
    with opened(path) as (container, stream):
        media_type, pictures, sounds = PLAYABLE.get(container.format.name.split(",")[0], (None, set(), set()))
        heard = all(
            each.codec_context and each.codec_context.codec.canonical_name in sounds for each in container.streams.audio
        )
        # A recording that states no length, as a browser's own does not, cannot be sought in.
        timed = container.duration is not None and abs(origin(container)) < 0.2
        # A browser plays one track of each kind, which need not be the screen or the microphone.
        voices = heard_tracks(container)
        single = len(films(container)) == 1 and len(container.streams.audio) <= 1
        if not (_codec(stream) in pictures and heard and timed and single):
            return None
    # Channels in opposite phase are silent on a phone's one loudspeaker.
    opening = (block for index in voices for block in islice(track_seconds(path, index, 8000), PHASE_SECONDS))
    phases = [likeness(block) for block in opening]
    return None if sum(each < -OPPOSED for each in phases) > sum(each > OPPOSED for each in phases) else media_type


def convert(source: Path, target: Path, progress: Callable[[float], None], repair: bool = False) -> None:
    """H.264 pictures are copied as they are, which takes seconds. Others are encoded again.

    So are all with `repair`: a browser stops at a damaged packet, which only decoding finds.
    """
    info = probe(source)
    with (
        opened(source) as (container, film),
        av.open(str(target), "w", "mp4", container_options={"movflags": "+faststart"}) as output,
    ):
        # Only these containers time each packet of H.264.
        timed = _codec(film) == "h264" and container.format.name.startswith(("mov", "matroska", "flv"))
        if timed and canvas_of(source).uniform and not repair:
            tracks = [_copied(container, film, output, info.duration)]
        else:
            tracks = [_encoded(source, (info.width, info.height), output)]
        if heard_tracks(container):
            tracks.append(_sound(source, output, info.duration))
        for packet in heapq.merge(*tracks, key=_seconds):
            progress(min(1, max(0, _seconds(packet) / info.duration)))
            output.mux(packet)


def _codec(stream: VideoStream) -> str | None:
    """Browsers decode only 8-bit pictures with subsampled colour, whatever the codec."""
    context = stream.codec_context
    return context.codec.canonical_name if context.pix_fmt in ("yuv420p", "yuvj420p") else None


def _seconds(packet: Any) -> float:
    return float((packet.pts if packet.dts is None else packet.dts) * packet.time_base)


def _copied(container: InputContainer, stream: VideoStream, output: OutputContainer, duration: float) -> Packets:
    copy, start = output.add_stream_from_template(stream), origin(container)

    def packets() -> Packets:
        for packet in container.demux(stream):
            if packet.pts is not None and packet.time_base:
                if packet.is_discard and _seconds(packet) - start >= duration:
                    break  # the rest was trimmed off
                shift = round(start / packet.time_base)
                packet.pts -= shift
                packet.dts = None if packet.dts is None else packet.dts - shift
                packet.stream = copy
                yield packet

    return packets()


def _encoded(source: Path, size: tuple[int, int], output: OutputContainer) -> Packets:
    scale = min(1, MAX_SIDE / max(size))
    width, height = (max(2, round(side * scale / 2) * 2) for side in size)
    options = {"preset": "veryfast", "tune": "zerolatency", "crf": "21", "colorspace": "smpte170m"}
    stream = output.add_stream("libx264", FRAMES_PER_SECOND, options, width=width, height=height, pix_fmt="yuv420p")
    stream.codec_context.time_base = TICK

    def packets() -> Packets:
        last = -1
        for frame in sample(source, 1 / FRAMES_PER_SECOND):
            picture = av.VideoFrame.from_ndarray(frame.pixels((width, height)), "rgb24")
            picture.pts = last = max(last + 1, round(frame.time / TICK))
            picture.time_base = TICK
            # With no latency, each packet is this frame's, so the last one lasts as long as it did.
            for packet in stream.encode(picture):
                packet.duration = max(1, round((frame.end - frame.time) / TICK))
                yield packet
        yield from stream.encode()

    return packets()


def _sound(source: Path, output: OutputContainer, duration: float) -> Packets:
    stream = output.add_stream("aac", SAMPLE_RATE, layout="stereo")

    def packets() -> Packets:
        total = round(duration * SAMPLE_RATE)
        for position, block in zip(range(0, total, SAMPLE_RATE), mixed(source, SAMPLE_RATE), strict=False):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block[:, : total - position]), "fltp", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = SAMPLE_RATE, position, Fraction(1, SAMPLE_RATE)
            yield from stream.encode(frame)
        yield from stream.encode()

    return packets()

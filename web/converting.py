"""Making an MP4 that every browser plays, on the same clock as the cues and the transcript."""

import heapq
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer, OutputContainer
from av.video.stream import VideoStream

from vision.frames import opened, origin, probe, sample

# By FFmpeg's name for the container: its media type, and the codecs of pictures and sound that browsers share.
PLAYABLE = {
    "mov": ("video/mp4", {"h264"}, {"aac", "mp3"}),
    "matroska": ("video/webm", {"vp8", "vp9"}, {"opus", "vorbis"}),
}
MAX_SIDE = 2560
FRAMES_PER_SECOND = 30
SAMPLE_RATE = 48_000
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
        return media_type if _codec(stream) in pictures and heard and timed else None


def convert(source: Path, target: Path, progress: Callable[[float], None]) -> None:
    """H.264 pictures are copied as they are, which takes seconds. Others are encoded again."""
    info = probe(source)
    with (
        opened(source) as (films, film),
        opened(source) as (sounds, _),
        av.open(str(target), "w", "mp4", container_options={"movflags": "+faststart"}) as output,
    ):
        # Only these containers time each packet of H.264.
        copyable = _codec(film) == "h264" and films.format.name.startswith(("mov", "matroska", "flv"))
        tracks = [_copied(films, film, output) if copyable else _encoded(source, (info.width, info.height), output)]
        if any(each.codec_context for each in sounds.streams.audio):
            tracks.append(_sound(sounds, output))
        for packet in heapq.merge(*tracks, key=_seconds):
            progress(min(1, max(0, _seconds(packet) / info.duration)))
            output.mux(packet)


def _codec(stream: VideoStream) -> str | None:
    """Browsers decode only 8-bit pictures with subsampled colour, whatever the codec."""
    context = stream.codec_context
    return context.codec.canonical_name if context.pix_fmt in ("yuv420p", "yuvj420p") else None


def _seconds(packet: Any) -> float:
    return float((packet.pts if packet.dts is None else packet.dts) * packet.time_base)


def _copied(container: InputContainer, stream: VideoStream, output: OutputContainer) -> Packets:
    copy = output.add_stream_from_template(stream)

    def packets() -> Packets:
        for packet in container.demux(stream):
            if packet.pts is not None and packet.time_base:
                shift = round(origin(container) / packet.time_base)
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


def _sound(container: InputContainer, output: OutputContainer) -> Packets:
    track = next(each for each in container.streams.audio if each.codec_context)
    stream = output.add_stream("aac", SAMPLE_RATE, layout="stereo")

    def packets() -> Packets:
        # The filter fills gaps and a late start with silence, which keeps speech in step with the picture.
        graph = av.filter.Graph()
        graph.link_nodes(
            graph.add_abuffer(template=track),
            graph.add("asetpts", f"PTS-({origin(container)})/TB"),
            graph.add("aresample", f"{SAMPLE_RATE}:async=1:first_pts=0"),
            graph.add("abuffersink"),
        ).configure()
        samples = 0
        for frame in container.decode(track):
            graph.push(frame)
            while True:
                try:
                    ready: Any = graph.pull()
                except BlockingIOError:
                    break
                # Some decoders give their last frame no time.
                ready.pts, ready.time_base = samples, Fraction(1, SAMPLE_RATE)
                samples += ready.samples
                yield from stream.encode(ready)
        yield from stream.encode()

    return packets()

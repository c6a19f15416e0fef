"""The one size at which a video is shown, although its pixels may not be square and its frames may change size."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vision.containers import Version, check_size, damaged, decoded, opened, origin, version

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer
    from av.video.stream import VideoStream

Size = tuple[int, int]
# How many key frames are looked at. A size that they miss is still fitted in, only smaller.
LOOKS = 24
LOOKS_IN_MP4 = 3  # which changes size only where clips were joined


@dataclass(frozen=True)
class Canvas:
    size: Size
    aspect: float  # a stored pixel's width over its height
    uniform: bool  # whether frames are stored at this size, but for being turned

    def place(self, picture: "VideoFrame", size: Size) -> tuple[int, int, int, int]:
        """Where a picture lies on the canvas drawn at `size`: centred, and as large as fits, as browsers show it."""
        own = _shown_size(picture, self.aspect)
        scale = min(self.size[0] / own[0], self.size[1] / own[1])
        width, height = (max(1, round(own[axis] * scale * size[axis] / self.size[axis])) for axis in (0, 1))
        return (size[0] - width) // 2, (size[1] - height) // 2, width, height


def turns(picture: "VideoFrame") -> int:
    return round(picture.rotation / 90) % 4


def _shown_size(picture: "VideoFrame", aspect: float) -> Size:
    # One side is stretched and neither shrunk, so no detail is lost.
    width, height = round(picture.width * max(1, aspect)), round(picture.height / min(1, aspect))
    return (height, width) if turns(picture) % 2 else (width, height)


def canvas_of(path: Path) -> Canvas:
    return _canvas(path, version(path))


@lru_cache(maxsize=1024)
def _canvas(path: Path, _version: Version) -> Canvas:
    with opened(path) as (container, stream):
        aspect = float(stream.sample_aspect_ratio or 1)
        aspect = aspect if 0.1 < aspect < 10 else 1
        first = next(decoded(container, container.demux(stream), noting=False), None)
        if first is None:
            raise damaged(path, "it has no frames")
        sizes = {_shown_size(first, aspect)}
    with opened(path) as (container, stream):
        if container.format.name not in ("gif", "apng"):
            pictures = decoded(container, _key_packets(container, stream), noting=False)
            sizes |= {_shown_size(picture, aspect) for picture in pictures}
    size = max(width for width, _ in sizes), max(height for _, height in sizes)
    check_size(path, *size)
    return Canvas(size, aspect, aspect == 1 and len(sizes) == 1)


def _key_packets(container: "InputContainer", stream: "VideoStream") -> Iterator[Any]:
    """A few, from all over the video, each followed by the empty packet that brings its picture out."""
    import av

    def alone(packet: Any) -> Iterator[Any]:
        end = av.Packet()
        end.stream = stream
        yield from (packet, end)
        stream.codec_context.flush_buffers()

    def keys() -> Iterator[Any]:
        return (packet for packet in container.demux(stream) if packet.is_keyframe and packet.size)

    if not container.duration or not stream.time_base:
        # With no length there is no index to seek by, so all is read, and ever fewer are decoded.
        due = 0.0
        for number, packet in enumerate(keys()):
            if number >= due:
                due = number * 1.1
                yield from alone(packet)
        return
    looks, seen, start = LOOKS_IN_MP4 if "mov" in container.format.name else LOOKS, set(), origin(container)
    for look in range(1, looks + 1):
        try:
            container.seek(int((start + container.duration / 1e6 * look / looks) / stream.time_base), stream=stream)
            packet = next(keys(), None)
        except av.FFmpegError:  # whether the file is whole is judged elsewhere
            return
        if packet is not None and packet.pts not in seen:
            seen.add(packet.pts)
            yield from alone(packet)

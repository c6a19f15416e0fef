"""Decoding videos and screenshots into upright RGB pixels, by real timestamps."""

import io
import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import cv2
import numpy as np
from PIL import Image, ImageOps

from kg.errors import BadInputError
from vision.boxes import Pixels
from vision.canvas import Canvas, Size, canvas_of, turns
from vision.containers import damaged, decoded, opened, origin
from vision.formats import IMAGE_FORMATS, MAX_HOURS, MAX_PIXELS

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer
    from av.video.stream import VideoStream

MISSING_SECONDS = 2.0  # a file that ends this much before its stated length was cut short
LOOK_AHEAD = 120  # packets
LUMA_FIRST = {"yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p", "nv12"}


@dataclass(frozen=True)
class VideoInfo:
    duration: float
    width: int
    height: int
    title: str | None


class Frame:
    """A decoded picture. Converting it to RGB costs more than decoding it, so that waits until it is asked for."""

    def __init__(self, picture: "VideoFrame", time: float, end: float, canvas: Canvas) -> None:
        self._picture = picture
        self._turns = turns(picture)
        self._canvas = canvas
        self.time = time
        self.end = end

    @property
    def size(self) -> Size:
        return self._canvas.size

    def pixels(self, size: Size | None = None) -> Pixels:
        return self._on_canvas(self._rgb, size or self.size)

    def grey(self, size: Size) -> Pixels:
        return self._on_canvas(self._luma, size)

    def _on_canvas(self, draw: Callable[[Size], Pixels], size: Size) -> Pixels:
        x, y, width, height = self._canvas.place(self._picture, size)
        drawn = draw((width, height))
        if (width, height) == size:
            return drawn
        whole = np.zeros((size[1], size[0], *drawn.shape[2:]), np.uint8)
        whole[y : y + height, x : x + width] = drawn
        return whole

    def _rgb(self, size: Size) -> Pixels:
        width, height = size[::-1] if self._turns % 2 else size
        rgb = self._picture.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
        return self._upright(cast(Pixels, rgb))

    def _luma(self, size: Size) -> Pixels:
        picture = self._picture
        if picture.format.name not in LUMA_FIRST:
            picture = picture.reformat(format="gray")
        plane = picture.planes[0]
        rows = np.frombuffer(cast(bytes, plane), np.uint8, plane.line_size * picture.height).reshape(picture.height, -1)
        luma = self._upright(rows[:, : picture.width]) if self._turns else rows[:, : picture.width]
        while luma.shape[1] >= 4 * size[0]:
            luma = cast(Pixels, cv2.resize(luma, (luma.shape[1] // 2, luma.shape[0] // 2)))
        return luma if luma.shape[::-1] == size else cast(Pixels, cv2.resize(luma, size))

    def _upright(self, pixels: Pixels) -> Pixels:
        return np.ascontiguousarray(np.rot90(pixels, self._turns))


def _too_long(path: Path) -> BadInputError:
    return BadInputError(f"{path} is longer than the limit of {MAX_HOURS} hours. Split it.")


def _frames(pictures: Iterable["VideoFrame"], start: float, canvas: Canvas) -> Iterator[Frame]:
    end = 0.0
    for picture in pictures:
        time = end if picture.pts is None else max(0.0, picture.time - start)
        end = time + (float(picture.duration * picture.time_base) if picture.duration and picture.time_base else 0.04)
        yield Frame(picture, time, end, canvas)


def _length(path: Path) -> float:
    """From the packets, undecoded: a header may state no length, or that of a file since cut short."""
    with opened(path) as (container, stream):
        start, end, packets = origin(container), 0.0, 0
        # Some containers count the time before the first frame in their length.
        stated = (container.duration or 0) / 1e6 - max(0.0, start)
        if stated > MAX_HOURS * 3600:
            raise _too_long(path)
        for packet in container.demux():
            # A trim keeps the packets that it cuts off, and marks them.
            if packet.pts is not None and packet.time_base and not packet.is_discard:
                end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base) - start)
            if end > MAX_HOURS * 3600:
                raise _too_long(path)
            packets += packet.stream.index == stream.index and packet.size > 0 and not packet.is_corrupt
        indexed = "mov" in container.format.name and packets < 0.98 * stream.frames and end < stated - 0.1
        if indexed or end < stated - max(MISSING_SECONDS, 0.02 * stated):
            raise damaged(path, f"it is cut short, at {end:.1f} of {stated:.1f} seconds")
        # The last packet may reach past a trim. A fragmented file's header states less than there is.
        trimmed = "mov" in container.format.name and stream.frames and stated > 0 and end - stated < MISSING_SECONDS
        return round(min(end, stated + max(0.0, start)) if trimmed else end, 3)


def probe(path: Path) -> VideoInfo:
    """Length, upright size and title. Raises CuegraphError for anything but a whole video."""
    canvas = canvas_of(path)
    with opened(path) as (container, _):
        tags = {key.lower(): value for key, value in container.metadata.items()}
    title = tags.get("title", "").strip().encode(errors="replace").decode()
    return VideoInfo(_length(path) or next(sample(path, 1)).end, *canvas.size, title or None)


def sample(path: Path, step: float) -> Iterator[Frame]:
    """The frame on screen at each multiple of `step` seconds, each frame once, and the last frame."""
    with opened(path) as (container, stream):
        stream.thread_type = "AUTO"
        start, shown = origin(container), None
        pictures = decoded(container, _sparing_packets(container, stream, start, step))
        for frame in _frames(pictures, start, canvas_of(path)):
            if shown and _tick(frame.time, step) > _tick(shown.time, step):
                yield shown
            shown = frame
        if shown:
            yield shown


def _tick(time: float, step: float) -> int:
    """The number of the first multiple of `step` at which a frame with this time can be on screen."""
    return math.ceil((time - 1e-4) / step)


def _sparing_packets(container: "InputContainer", stream: "VideoStream", start: float, step: float) -> Iterator[Any]:
    """Leave out the frames that are gone by the next tick, if no other frame is predicted from them."""
    # Only H.264 marks these reliably, and AVI's timestamps are in the order of decoding, not of showing.
    if stream.codec_context.name != "h264" or container.format.name == "avi":
        yield from container.demux(stream)
        return
    packets, unit = container.demux(stream), float(stream.time_base or 0)
    while batch := list(islice(packets, LOOK_AHEAD)):
        stamps = sorted(packet.pts for packet in batch if packet.pts is not None and not packet.is_discard)
        ticks = {stamp: _tick(stamp * unit - start, step) for stamp in stamps}
        fleeting = {stamp for stamp, following in pairwise(ticks) if ticks[stamp] == ticks[following]}
        for packet in batch:
            stream.codec_context.skip_frame = "NONREF" if packet.pts in fleeting else "DEFAULT"
            yield packet


def frame_at(path: Path, t: float) -> Pixels:
    """The picture on screen at `t` seconds; the last one, if `t` is past the end."""
    # A seek may land late in a file with no index, so try further back, and at last from the start.
    for start in (t, t - 15, 0):
        with opened(path) as (container, stream):
            if start > 0 and stream.time_base and container.format.name not in ("gif", "apng"):
                container.seek(int((min(start, 1e7) + origin(container)) / stream.time_base), stream=stream)
            shown = None
            pictures = decoded(container, container.demux(stream), noting=False)
            for frame in _frames(pictures, origin(container), canvas_of(path)):
                if frame.time > t + 1e-4 and (shown or start > 0):
                    break
                shown = frame
            if shown:
                return shown.pixels()
    raise damaged(path, "it has no frames")


def decode_image(data: bytes, name: str = "the image") -> Pixels:
    """A PNG, JPEG, WebP, GIF, BMP or TIFF. What is transparent, such as a window's shadow, lies on white."""
    try:
        # Pillow would warn of a size that is refused here anyway.
        quiet = warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning)
        with quiet, Image.open(io.BytesIO(data), formats=IMAGE_FORMATS) as file:
            if file.width * file.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image = ImageOps.exif_transpose(file)
    except Image.DecompressionBombError as error:
        raise BadInputError(f"{name} is over the limit of {MAX_PIXELS // 1_000_000} megapixels. Crop it.") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise BadInputError(f"Cannot read {name}: it is damaged or not an image. Save it as PNG or JPEG.") from error
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        inked = np.asarray(image.convert("LA"))
        # A pale icon on nothing would vanish on white.
        pale = inked[..., 1].mean() < 150 and np.average(inked[..., 0], weights=inked[..., 1] + 1e-6) > 150
        image = Image.alpha_composite(Image.new("RGBA", image.size, "#444" if pale else "white"), image)
    return np.array(image.convert("RGB"))

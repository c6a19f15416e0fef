"""Opening a video's file, choosing the screen among its streams, and decoding past damage."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from kg.errors import BadInputError
from vision.formats import CONTAINERS, MAX_PIXELS

if TYPE_CHECKING:
    from av.container import InputContainer
    from av.video.stream import VideoStream

Version = tuple[Path, int, int]
FLAT = 0.5  # a screen has more than this share of pixels equal to their neighbours; a camera's noise leaves fewer


@dataclass(frozen=True)
class Damage:
    """The packets of one track that could not be decoded, and the seconds that they lie between."""

    count: int
    first: float
    last: float


# Frames are decoded in other threads and far below whoever reports on the file, so what was skipped waits here.
_skipped: dict[Version, dict[str, Damage]] = {}


def version(path: Path) -> Version:
    """What is remembered about a file holds for as long as this does."""
    try:
        status = path.stat()
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: there is no such file.") from error
    return path.resolve(), status.st_size, status.st_mtime_ns


def damaged(path: Path, cause: str) -> BadInputError:
    return BadInputError(f"Cannot read {path} as a video: {cause}. Copy it again, or convert it to MP4.")


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        limit = f"{MAX_PIXELS // 1_000_000} megapixels"
        raise BadInputError(f"The frames of {path} are over the limit of {limit}. Scale it down.")


@contextmanager
def _container(path: Path) -> Iterator["InputContainer"]:
    import av

    if not path.is_file():
        raise BadInputError(f"Cannot read {path}: there is no such file.")
    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file"}
    # Before 19, PyAV refuses a file whose tags are not UTF-8 unless told otherwise. Since then it has no such setting.
    lenient: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
    try:
        with av.open(str(path.resolve()), "r", container_options=options, **lenient) as container:
            yield container
    except av.FFmpegError as error:
        raise damaged(path, "it is damaged, cut short or not a video") from error


def films(container: "InputContainer") -> list["VideoStream"]:
    """The picture tracks that can be decoded, without cover art."""
    import av

    cover = av.stream.Disposition.attached_pic
    return [each for each in container.streams.video if each.codec_context and not each.disposition & cover]


@contextmanager
def opened(path: Path) -> Iterator[tuple["InputContainer", "VideoStream"]]:
    """The file, and the track that shows the screen."""
    with _container(path) as container:
        tracks = films(container)
        if not tracks:
            raise damaged(path, "it has no picture track that can be decoded")
        for track in tracks:
            check_size(path, track.codec_context.width, track.codec_context.height)
        yield container, tracks[_screen(version(path)) if len(tracks) > 1 else 0]


@lru_cache(maxsize=1024)
def _screen(file: Version) -> int:
    """A recorder may store a camera or a thumbnail beside the screen, in any order and at any size."""
    with _container(file[0]) as container:
        count = len(films(container))
    return max(range(count), key=lambda index: _likeness(file[0], index))


def _likeness(path: Path, index: int) -> tuple[bool, int, bool, int]:
    import av

    with _container(path) as container:
        track = films(container)[index]
        tags = " ".join(value for key, value in track.metadata.items() if key.lower() in ("title", "handler_name"))
        named = bool(re.search("(?i)screen|desktop|display", tags)) - bool(re.search(r"(?i)cam(era)?\b", tags))
        pictures = []
        with suppress(av.FFmpegError):
            pictures = list(islice(container.decode(track), 2))
        grey = pictures[-1].to_ndarray(format="gray") if pictures else np.zeros((1, 2))
        flat = bool(np.mean(grey[:, 1:] == grey[:, :-1]) > FLAT)
        return len(pictures) > 1, named, flat, track.codec_context.width * track.codec_context.height


def origin(container: "InputContainer") -> float:
    """Players count from the file's first timestamp, which need not be zero."""
    if container.start_time is not None:
        return container.start_time / 1e6
    # Some containers state none. Another handle reads the first packet, so that this one stays where it is.
    with opened(Path(container.name)) as (again, stream):
        stamp = next((packet.pts for packet in again.demux(stream) if packet.pts is not None), 0)
        return float(stamp * (stream.time_base or 0))


def decoded(container: "InputContainer", packets: Iterable[Any], noting: bool = True) -> Iterator[Any]:
    """The frames of one track's packets. An interrupted recorder leaves a bad packet, which must not cost the rest."""
    import av

    path, good, bad, first = Path(container.name), 0, 0, 0.0
    time, start, kind = 0.0, origin(container), ""
    for packet in packets:
        kind = packet.stream.type
        if packet.pts is not None and packet.time_base:
            time = max(0.0, float(packet.pts * packet.time_base) - start)
        try:
            frames = packet.decode()
        except av.FFmpegError:
            first, bad = first if bad else time, bad + 1
            if noting:
                _skipped.setdefault(version(path), {})[kind] = Damage(bad, min(first, time), max(first, time))
        else:
            good += packet.size > 0
            yield from frames
    if noting and kind == "video" and bad > good:
        raise damaged(path, "most of its pictures are damaged")


def take_damage(path: Path) -> dict[str, Damage]:
    """What decoding has skipped since this was last asked, for "video" and "audio"."""
    return _skipped.pop(version(path), {})

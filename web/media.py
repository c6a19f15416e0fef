"""Converting videos for browsers, and taking stills. Both are cached until the source file changes."""

import hashlib
import io
import time
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Literal

from PIL import Image

from kg.errors import CuegraphError, NotFoundError
from kg.runtime.files import replacing
from kg.runtime.progress import log
from tutorials.ingest.origins import Origin
from tutorials.video import Video
from vision.frames import frame_at
from web.converting import convert, playable_type

STILL_SIZE = (640, 640)
ABANDONED_SECONDS = 86_400


@dataclass(frozen=True)
class Playback:
    state: Literal["ready", "converting", "transcript", "missing", "failed"]
    message: str = ""
    progress: float = 0
    file: Path | None = None
    media_type: str = "video/mp4"


class Media:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._converter = ThreadPoolExecutor(1, "converting")
        self._conversions: dict[Path, Playback] = {}
        self._lock = Lock()
        self._closed = False

    def playback(self, origin: Origin, repair: bool = False) -> Playback:
        """Whether and from which file the video can be played. Starts a conversion if browsers cannot play it.

        `repair` says that a browser could not decode what it was given.
        """
        if not origin.path:
            return Playback("transcript", f"Video {origin.id!r} has a transcript, but no file.")
        if origin.missing:
            return Playback("missing", _gone(origin))
        source = Path(origin.path)
        copy = self._folder / f"{_version(source)}.mp4"
        mended = self._folder / f"{copy.stem}.mended.mp4"
        if repair := repair or mended.is_file() or mended in self._conversions:
            copy = mended
        try:
            if not repair and (media_type := _playable_type(source, copy.stem)):
                return Playback("ready", file=source, media_type=media_type)
        except CuegraphError as error:
            return Playback("failed", str(error))
        with self._lock:
            if copy.is_file():
                return Playback("ready", file=copy)
            if copy not in self._conversions:
                self._conversions[copy] = Playback("converting", f"Video {origin.id!r} is being converted, once.")
                self._converter.submit(self._convert, source, copy, repair)
            # A failure is reported once and forgotten, so that the next request tries again.
            return self._conversions.pop(copy) if self._conversions[copy].state == "failed" else self._conversions[copy]

    def still(self, origin: Origin, t: float) -> bytes:
        source = _source(origin)
        return _still(source, _version(source), round(t, 1))

    def thumbnail(self, origin: Origin, load: Callable[[], Video]) -> bytes:
        source = _source(origin)
        path = self._folder / f"{_version(source)}.jpg"
        if path.is_file():
            return path.read_bytes()
        video = load()
        dialog = max((cue for cue in video.cues if cue.type == "dialog"), key=lambda c: c.end - c.begin, default=None)
        data = self.still(origin, (dialog.begin + dialog.end) / 2 if dialog else video.duration / 3)
        with suppress(OSError), replacing(path) as scratch:  # a full disk only makes it slower
            scratch.write_bytes(data)
        return data

    def keep_only(self, origins: Iterable[Origin]) -> None:
        """Delete the cached copies and thumbnails of files that have since changed or been removed."""
        versions = {_version(Path(origin.path)) for origin in origins if origin.path and not origin.missing}
        for path in self._folder.glob("*"):
            with suppress(OSError):
                # Another server may be writing a scratch file.
                busy = path.name.startswith(".") and time.time() - path.stat().st_mtime < ABANDONED_SECONDS
                if path.name.partition(".")[0] not in versions and not busy:
                    path.unlink()

    def close(self) -> None:
        self._closed = True
        self._converter.shutdown(cancel_futures=True)

    def _convert(self, source: Path, copy: Path, repair: bool) -> None:
        def advance(share: float) -> None:
            if self._closed:
                raise CancelledError
            self._conversions[copy] = replace(self._conversions[copy], progress=round(share, 2))

        try:
            with replacing(copy) as scratch:
                convert(source, scratch, advance, repair)
        except Exception as error:  # whatever it is, the viewer must not be left waiting
            log.debug("Converting %s failed", source, exc_info=True)
            self._conversions[copy] = Playback("failed", f"{source.name} could not be converted: {error}")
        else:
            with self._lock:
                del self._conversions[copy]


def _gone(origin: Origin) -> str:
    return f"The file of video {origin.id!r} is no longer at {origin.path}. Run 'video add' on it where it is now."


def _source(origin: Origin) -> Path:
    if not origin.path or origin.missing:
        raise NotFoundError(_gone(origin) if origin.path else f"Video {origin.id!r} has no file, so no pictures.")
    return Path(origin.path)


def _version(source: Path) -> str:
    status = source.stat()
    return hashlib.blake2b(repr((str(source), status.st_size, status.st_mtime_ns)).encode(), digest_size=12).hexdigest()


@lru_cache(maxsize=1024)
def _playable_type(source: Path, _version: str) -> str | None:
    return playable_type(source)


@lru_cache(maxsize=128)
def _still(source: Path, _version: str, t: float) -> bytes:
    image, data = Image.fromarray(frame_at(source, t)), io.BytesIO()
    image.thumbnail(STILL_SIZE)
    image.save(data, "JPEG", quality=82)
    return data.getvalue()

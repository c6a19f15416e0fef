"""Watching a recording."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kg.runtime.progress import track
from vision.cues import Sighting
from vision.frames import Frame, probe, sample
from vision.screen import Eye
from vision.tracking.tracker import Tracker

STEP = 0.1  # seconds between frames while a menu is open; twice that otherwise
PIXELS_AHEAD = 40_000_000  # twenty frames of 1080p
MOST_AHEAD = 30


def watch(path: Path, progress: Callable[[float], None] | None = None, weights: Path | None = None) -> list[Sighting]:
    """Everything that the recording shows, in order of appearance.

    `progress` is told the share done, from 0 to 1. Without it, a bar is shown as for other long work.
    """
    info = probe(path)
    tracker = Tracker(Eye(weights), (info.width, info.height))
    frames = _ahead(sample(path, STEP), min(MOST_AHEAD, PIXELS_AHEAD // (info.width * info.height)))
    if progress is None:
        frames = iter(track(frames, f"Watching {path.name}", round(info.duration / STEP)))
    fed_at, skipped = -1.0, None
    for frame in frames:
        if skipped and frame.time - skipped.time > 2 * STEP:
            tracker.feed(skipped)  # the screen stayed like that
        skipped = frame if frame.time - fed_at < 1.5 * STEP and not tracker.menu_is_open else None
        if not skipped:
            tracker.feed(frame)
            fed_at = frame.time
        if progress:
            progress(min(1, frame.end / info.duration))
    if skipped:
        tracker.feed(skipped)
    return tracker.finish(info.duration)


def _ahead(frames: Iterator[Frame], count: int) -> Iterator[Frame]:
    """Decoding goes on in another thread while the networks run."""
    with ThreadPoolExecutor(1) as thread:
        coming = deque(thread.submit(next, frames, None) for _ in range(count + 1))
        while frame := coming.popleft().result():
            coming.append(thread.submit(next, frames, None))
            yield frame

"""Watching a recording."""

from collections.abc import Callable
from pathlib import Path

from kg.progress import track
from vision.cues import Sighting
from vision.frames import probe, sample
from vision.screen import Eye
from vision.tracking import Tracker

STEP = 0.1  # seconds between frames while a menu is open; twice that otherwise


def watch(path: Path, progress: Callable[[float], None] | None = None, weights: Path | None = None) -> list[Sighting]:
    """Everything that the recording shows, in order of appearance.

    `progress` is told the share done, from 0 to 1. Without it, a bar is shown as for other long work.
    """
    info = probe(path)
    tracker = Tracker(Eye(weights), (info.width, info.height))
    frames = sample(path, STEP)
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

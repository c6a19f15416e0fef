"""Watching a recording."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kg.runtime.progress import track
from vision.cues import Sighting
from vision.frames import Frame, probe, sample
from vision.screen import UNSCALED_WIDTH_PIXELS, Eye
from vision.steps.choices import with_chosen_rows
from vision.steps.reader import StepReader
from vision.tracking.camera import Camera
from vision.tracking.changes import Changes
from vision.tracking.shots import Shot, shrinking
from vision.tracking.tracker import Tracker

STEP = 0.1  # seconds between frames
STILL_GAP_SECONDS = 0.35  # a longer gap between frames means that the screen stood still
PIXELS_AHEAD = 40_000_000  # twenty frames of 1080p
MOST_AHEAD = 30


def watch(path: Path, progress: Callable[[float], None] | None = None, weights: Path | None = None) -> list[Sighting]:
    """Everything that the recording shows, in order of appearance.

    `progress` is told the share done, from 0 to 1. Without it, a bar is shown as for other long work.
    """
    info = probe(path)
    factor = shrinking(info.width)
    size = (info.width // factor, max(1, info.height // factor))
    eye, camera, changes = Eye(weights), Camera(size), Changes(size)
    tracker = Tracker(eye, changes, size[0])
    steps = StepReader(eye, tracker.window_at, max(1, size[0] / UNSCALED_WIDTH_PIXELS))
    frames = _ahead(sample(path, STEP), min(MOST_AHEAD, PIXELS_AHEAD // (info.width * info.height)))
    if progress is None:
        frames = iter(track(frames, f"Watching {path.name}", round(info.duration / STEP)))
    shot = None
    for frame in frames:
        # A recording with a variable rate has no frames while the screen stands still.
        if shot and frame.time - shot.time > STILL_GAP_SECONDS:
            tracker.feed(shot, steps.aura, still=True)
        shot = camera.steady(Shot(frame, frame.time, size))
        changes.advance(shot)
        steps.feed(shot)
        tracker.feed(shot, steps.aura)
        if progress:
            progress(min(1, frame.end / info.duration))
    if shot:
        tracker.feed(shot, steps.aura, still=True)
    seen = [each for each in tracker.finish(info.duration) if each.end > each.begin]
    done = steps.finish(seen)
    seen = [*with_chosen_rows(seen, done), *done, *camera.views(info.duration)]
    return sorted((each.scaled(factor) for each in seen), key=lambda each: (each.begin, each.kind, each.box))


def _ahead(frames: Iterator[Frame], count: int) -> Iterator[Frame]:
    """Decoding goes on in another thread while the networks run."""
    with ThreadPoolExecutor(1) as thread:
        coming = deque(thread.submit(next, frames, None) for _ in range(count + 1))
        while frame := coming.popleft().result():
            coming.append(thread.submit(next, frames, None))
            yield frame

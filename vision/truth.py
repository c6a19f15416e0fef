"""Recordings with ground truth, for evaluation and for training on real frames."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kg.errors import BadInputError
from kg.pack import app_id
from kg.runtime.files import read_text
from vision.boxes import Box
from vision.cues import KINDS, Control, Cue
from vision.formats import VIDEO_SUFFIXES


class TrueStep(NamedTuple):
    """`target` and `value` list alternatives. An optional step has no words on screen, and counts neither way."""

    t: float
    end: float
    action: str
    target: Sequence[str] = ()
    value: Sequence[str] = ()
    optional: bool = False


@dataclass(frozen=True)
class Recording:
    video: Path
    app: str
    duration: float
    cues: tuple[Cue, ...]
    steps: tuple[TrueStep, ...] = ()
    controls: tuple[tuple[float, Control], ...] = ()  # each with a time at which it shows

    def at(self, t: float) -> list[Cue]:
        return [cue for cue in self.cues if cue.begin <= t < cue.end]


def read_recordings(paths: Sequence[Path], folder: Path | None = None) -> list[Recording]:
    """Read videos, or folders of them. A video's truth is the .json file of its stem, beside it or in `folder`."""
    videos = []
    for path in paths:
        videos += sorted(p for p in path.iterdir() if p.suffix.lower() in VIDEO_SUFFIXES) if path.is_dir() else [path]
    if not videos:
        raise BadInputError(f"There is no video ({', '.join(VIDEO_SUFFIXES)}) in {', '.join(map(str, paths))}.")
    return [_read(video, (folder or video.parent) / f"{video.stem}.json") for video in videos]


def of_one_app(recordings: Sequence[Recording], app: str | None) -> tuple[str, list[Recording]]:
    """The named app, or the only one, and its recordings."""
    apps = sorted({recording.app for recording in recordings})
    if len(apps) > 1 if app is None else app_id(app) not in apps:
        raise BadInputError(f"The recordings are of {' and '.join(apps)}. Choose one with --app.")
    app = app_id(app or apps[0])
    return app, [recording for recording in recordings if recording.app == app]


def _read(video: Path, path: Path) -> Recording:
    if not path.is_file():
        raise BadInputError(f"{video} has no ground truth at {path}. Name the folder that holds it with --truth.")
    try:
        data = json.loads(read_text(path))
        cues = []
        for entry in data["cues"]:
            if entry["type"] not in KINDS:
                raise ValueError(f"the type {entry['type']!r} is not one of {', '.join(KINDS)}")
            begin, end = float(entry["begin"]), float(entry["end"])
            box = Box(*map(round, entry["box"])) if entry.get("box") else None
            cues.append(Cue(entry["type"], entry["name"], begin, end, box))
            if entry.get("chosen"):
                cues.append(Cue("menu", entry["chosen"], begin, end, chosen=True))
        steps = tuple(TrueStep(**each) for each in data.get("steps", ()))
        controls = tuple(
            (each["t"], Control(each["kind"], Box(*each["box"]), each["caption"])) for each in data.get("controls", ())
        )
        return Recording(video, app_id(str(data["app"])), float(data["duration"]), tuple(cues), steps, controls)
    except (ValueError, KeyError, TypeError, OverflowError) as error:
        raise BadInputError(
            f"{path} is not ground truth ({error!r}). It needs app, duration and cues: see docs/recordings.md."
        ) from error

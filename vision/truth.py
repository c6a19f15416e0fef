"""Recordings with ground truth, for evaluation and for training on real frames."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from kg.errors import CuegraphError
from kg.files import read_text
from vision.boxes import Box
from vision.cues import KINDS, Cue


@dataclass(frozen=True)
class Recording:
    video: Path
    app: str
    duration: float
    cues: tuple[Cue, ...]

    def at(self, t: float) -> list[Cue]:
        return [cue for cue in self.cues if cue.begin <= t < cue.end]


def read_recordings(videos: Iterable[Path], folder: Path | None = None) -> list[Recording]:
    """Each video's truth is the .json file of the same stem, beside it or in `folder`."""
    return [_read(video, (folder or video.parent) / f"{video.stem}.json") for video in videos]


def _read(video: Path, path: Path) -> Recording:
    if not path.is_file():
        raise CuegraphError(f"{video} has no ground truth at {path}. Name the folder that holds it with --truth.")
    try:
        data = json.loads(read_text(path))
        cues = []
        for entry in data["cues"]:
            if entry["type"] not in KINDS:
                raise ValueError(f"the type {entry['type']!r} is not one of {', '.join(KINDS)}")
            begin, end = float(entry["begin"]), float(entry["end"])
            box = Box(*map(round, entry["box"])) if entry.get("box") else None
            cues.append(Cue(entry["type"], entry["name"], "", begin, end, box, 1.0))
            if entry.get("chosen"):
                cues.append(Cue("menu", entry["chosen"], "", begin, end, None, 1.0, chosen=True))
        return Recording(video, str(data["app"]), float(data["duration"]), tuple(cues))
    except (ValueError, KeyError, TypeError) as error:
        raise CuegraphError(
            f"{path} is not ground truth ({error!r}). It needs app, duration and cues: see docs/vision.md."
        ) from error

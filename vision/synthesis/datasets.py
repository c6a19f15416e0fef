"""Data sets in YOLO's format: images/train, labels/train, the same for val, and data.yaml.

Beside them, screens/ has each whole screen with the boxes of its text and controls.
"""

import json
import os
import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from PIL import Image

from kg.errors import BadInputError
from kg.runtime.files import read_text
from kg.runtime.progress import track
from vision.annotation import annotate
from vision.boxes import Box
from vision.detection import CLASSES, FRAME
from vision.frames import frame_at
from vision.synthesis.assets import Region
from vision.synthesis.canvas import Layer, is_detail
from vision.synthesis.scenes import PastedScenes, fitted
from vision.truth import Recording

VALIDATION_EVERY = 50
SHEET_COLUMNS, SHEET_IMAGES = 3, 12
MARK = "# Written by cuegraph vision synth"

_scenes: list[PastedScenes] = []  # each worker's own copy


def synthesise(scenes: PastedScenes, folder: Path, count: int, seed: int = 0) -> None:
    _prepare(folder)
    jobs = [(folder, number, seed * 10_000_000 + number) for number in range(count)]
    workers = min(os.cpu_count() or 1, 1 + count // 100)
    with ProcessPoolExecutor(workers, get_context("spawn"), _adopt, (scenes,)) as pool:
        for _ in track(pool.map(_make, jobs, chunksize=20), "Synthesising", count):
            pass
    _contact_sheet(folder)


def extract(recordings: list[Recording], folder: Path, count: int) -> int:
    """Write about `count` evenly spaced frames with their ground-truth boxes, and return how many."""
    _prepare(folder)
    step = sum(recording.duration for recording in recordings) / count
    moments = [(each, float(t)) for each in recordings for t in np.arange(step / 2, each.duration, step)]
    for number, (recording, t) in enumerate(track(moments, "Extracting")):
        regions = [Region(cue.type, cue.box) for cue in recording.at(t) if cue.box]
        _write(folder, number, fitted(Layer(Image.fromarray(frame_at(recording.video, t)), regions)))
    _contact_sheet(folder)
    return len(moments)


def labelled_images(folder: Path, split: str) -> Iterator[tuple[Path, list[Region]]]:
    for path in sorted(folder.glob(f"images/{split}/*.jpg")):
        labels = folder / "labels" / split / f"{path.stem}.txt"
        try:
            yield path, [_region(*line.split()) for line in labels.read_text().splitlines()]
        except (OSError, ValueError, TypeError, IndexError) as error:
            raise BadInputError(f"{labels} is missing or not a YOLO label file. Run 'vision synth' again.") from error


def _region(kind: str, *shares: str) -> Region:
    x, y, width, height = np.array(shares, float) * (FRAME * 2)
    return Region(CLASSES[int(kind)], Box.between(x - width / 2, y - height / 2, x + width / 2, y + height / 2))


def _prepare(folder: Path) -> None:
    manifest = folder / "data.yaml"
    ours = manifest.is_file() and read_text(manifest).startswith(MARK)
    if folder.exists() and not ours and (folder.is_file() or any(folder.iterdir())):
        raise BadInputError(f"{folder} already holds something else. Give a new or empty folder.")
    for part in ("images/train", "images/val", "labels/train", "labels/val", "screens"):
        (folder / part).mkdir(parents=True, exist_ok=True)
        for stale in (folder / part).iterdir():
            if re.fullmatch(r"\d{6}\.(jpg|txt|json)", stale.name):
                stale.unlink()
    manifest.write_text(f"{MARK}\ntrain: images/train\nval: images/val\nnames: {json.dumps(CLASSES)}\n")


def _adopt(scenes: PastedScenes) -> None:
    _scenes.append(scenes)


def _make(job: tuple[Path, int, int]) -> None:
    folder, number, seed = job
    screen, frame = _scenes[0].make(seed)
    _write(folder, number, frame)
    if details := list(filter(is_detail, screen.regions)):
        screen.image.save(folder / "screens" / f"{number:06}.jpg", quality=90, subsampling=0)
        rows = [[region.kind, *region.box, region.on] for region in details]
        (folder / "screens" / f"{number:06}.json").write_text(json.dumps(rows))


def _write(folder: Path, number: int, frame: Layer) -> None:
    split = "val" if number % VALIDATION_EVERY == VALIDATION_EVERY - 1 else "train"
    frame.image.save(folder / "images" / split / f"{number:06}.jpg", quality=92)
    lines = (
        " ".join(
            [str(CLASSES.index(kind)), *(f"{share:.5f}" for share in np.divide([*box.centre, *box[2:]], FRAME * 2))]
        )
        for kind, box, *_ in frame.regions
        if kind in CLASSES and min(box[2:]) >= 3
    )
    (folder / "labels" / split / f"{number:06}.txt").write_text("".join(f"{line}\n" for line in lines))


def _contact_sheet(folder: Path) -> None:
    sheet = Image.new("RGB", (SHEET_COLUMNS * FRAME[0], SHEET_IMAGES // SHEET_COLUMNS * FRAME[1]), "white")
    for number, (path, regions) in zip(range(SHEET_IMAGES), labelled_images(folder, "train"), strict=False):
        row, column = divmod(number, SHEET_COLUMNS)
        marks = [(region.kind, region.kind, region.box) for region in regions]
        sheet.paste(annotate(np.array(Image.open(path)), marks), (column * FRAME[0], row * FRAME[1]))
    sheet.save(folder / "contact-sheet.jpg", quality=88)

"""Crops of labelled screens, degraded as recordings are, with what the controls network should say of each cell."""

import json
import math
import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from kg.errors import BadInputError
from kg.runtime.files import read_bytes
from vision.boxes import Pixels
from vision.controls import finding
from vision.controls.finding import CELL
from vision.synthesis.assets import Assets
from vision.synthesis.pointers import Pointers

SIDE = 224  # pixels
CROPS_PER_SCREEN = 8
SHUFFLED = 300  # crops
FARTHEST_EDGE_PIXELS = 48
UNSURE_PIXELS = 1  # round a core, where either answer will do
# After the network's own channels, how much each cell counts.
TEXT_WEIGHT, CONTROL_WEIGHT, POINTER_WEIGHT = range(finding.CHANNELS, finding.CHANNELS + 3)
# How often a crop is placed on each kind of region. The rest count 1.
INTEREST = {
    "text": 0.35,
    "title": 4,
    "control icon": 0.4,
    "control tick": 2.5,
    "control slider": 3,
    "control list": 2.5,
    "control field": 1.6,
    "control button": 1.4,
}

Sample = tuple[Pixels, NDArray[np.float32]]
CENTRES = (np.arange(SIDE // CELL, dtype=np.float32) + 0.5) * CELL


def samples(data: Path, assets: Assets, seed: int) -> Iterator[Sample]:
    files = sorted(data.glob("screens/*.json"))
    if not files:
        raise BadInputError(f"{data} has no screens/. Make it with 'vision synth --recipe varied'.")
    return _shuffled(files, Pointers(assets), random.Random(seed))


def _shuffled(files: list[Path], pointers: Pointers, rng: random.Random) -> Iterator[Sample]:
    waiting: list[Sample] = []
    while True:
        file = rng.choice(files)
        rows = json.loads(read_bytes(file))
        screen = cv2.imdecode(np.frombuffer(read_bytes(file.with_suffix(".jpg")), np.uint8), cv2.IMREAD_COLOR_RGB)
        boxes = np.array([row[1:5] for row in rows], np.float32)
        boxes[:, 2:] += boxes[:, :2]
        for at in rng.choices(range(len(rows)), [INTEREST.get(row[0], 1) for row in rows], k=CROPS_PER_SCREEN):
            waiting.append(_sample(np.asarray(screen), rows, boxes, at, pointers, rng))
            if len(waiting) > SHUFFLED:
                yield waiting.pop(rng.randrange(len(waiting)))


def _sample(
    screen: Pixels,
    rows: list[list[object]],
    boxes: NDArray[np.float32],
    at: int,
    pointers: Pointers,
    rng: random.Random,
) -> Sample:
    scale = rng.choice([1, 1, rng.uniform(0.6, 1), rng.uniform(0.6, 1), rng.uniform(1, 1.3), rng.uniform(1.2, 2.1)])
    side = min(round(SIDE / scale), *screen.shape[:2])
    scale, around = SIDE / side, boxes[at] if rng.random() < 0.9 else (0, 0, *screen.shape[1::-1])
    x, y = (
        int(np.clip(rng.uniform(around[axis], around[axis + 2]) - side * rng.uniform(0.15, 0.85), 0, limit - side))
        for axis, limit in enumerate(screen.shape[1::-1])
    )
    method = rng.choice([cv2.INTER_AREA, cv2.INTER_AREA, cv2.INTER_LINEAR]) if scale < 1 else cv2.INTER_CUBIC
    image = np.asarray(cv2.resize(screen[y : y + side, x : x + side], (SIDE, SIDE), interpolation=method), np.uint8)
    truth = np.zeros((SIDE // CELL, SIDE // CELL, POINTER_WEIGHT + 1), np.float32)
    truth[..., TEXT_WEIGHT:] = 1
    placed = (boxes - (x, y, x, y)) * scale
    seen = np.flatnonzero((placed[:, 2:].min(1) > 2) & (placed[:, :2].max(1) < SIDE - 2))
    for number in sorted(seen, key=lambda number: not str(rows[number][0]).startswith("un")):
        _mark(truth, str(rows[number][0]), placed[number].tolist(), bool(rows[number][5]))
    for _ in range(rng.choice([0, 1, 1, 2])):
        target = placed[rng.choice(seen)].clip(8, SIDE - 8) if len(seen) and rng.random() < 0.7 else (8, 8, 216, 216)
        spot = (rng.uniform(target[0], target[2]), rng.uniform(target[1], target[3]))
        if rng.random() < 0.15:
            pointers.decoy(image, *spot, scale, rng)
        else:
            _mark_pointer(truth, *spot, pointers.draw(image, *spot, scale, rng))
    return _degraded(image, scale, rng), truth


def _cells(left: float, top: float, right: float, bottom: float) -> tuple[slice, slice]:
    """Those whose centres lie between the edges."""
    first_row, end_row, first, end = (max(0, math.ceil(edge / CELL - 0.5)) for edge in (top, bottom, left, right))
    return slice(first_row, end_row), slice(first, end)


def _mark(truth: NDArray[np.float32], kind: str, edges: list[float], on: bool) -> None:
    left, top, right, bottom = edges
    if kind.startswith("un"):
        truth[_cells(*edges)][..., TEXT_WEIGHT : CONTROL_WEIGHT + (kind == "unlabelled")] = 0
        return
    is_text, thickness = not kind.startswith("control"), min(right - left, bottom - top)
    core, weight = (finding.TEXT, TEXT_WEIGHT) if is_text else (finding.CONTROL, CONTROL_WEIGHT)
    margin = 0.27 * thickness if is_text else min(9, 0.3 * thickness)
    across, down = (min(margin, side / 2 - CELL / 2 - 0.3) for side in (right - left, bottom - top))
    inner = (left + across, top + down, right - across, bottom - down)
    unsure = truth[_cells(*np.add(inner, np.array([-1, -1, 1, 1]) * UNSURE_PIXELS))]
    unsure[..., weight] *= unsure[..., core]
    rows, columns = _cells(*inner)
    cells, xs, ys = truth[rows, columns], CENTRES[columns], CENTRES[rows, None]
    if not cells.size:
        return
    cells[..., core] = 1
    cells[..., weight] = np.clip(
        math.sqrt((14 if is_text else 20) / cells[..., 0].size), 0.5, 3
    )  # small things count too
    for side, distance in enumerate((xs - left, ys - top, right - xs, bottom - ys), core + 1):
        cells[..., side] = np.minimum(distance, FARTHEST_EDGE_PIXELS) / finding.EDGE_UNIT
    if is_text:
        cells[..., finding.TITLE] = kind == "title"
    else:
        cells[..., finding.ON] = on
        cells[..., finding.KIND] = [kind == f"control {each}" for each in finding.KINDS]


def _mark_pointer(truth: NDArray[np.float32], x: float, y: float, visible: bool) -> None:
    across, down = np.broadcast_arrays((x - CENTRES) / CELL, (y - CENTRES[:, None]) / CELL)
    heat = np.exp(-(across**2 + down**2) / 3)
    if not visible:
        truth[heat > 0.05, POINTER_WEIGHT] = 0
        return
    heat.flat[heat.argmax()] = 1
    nearer = heat > truth[..., finding.POINTER]
    truth[nearer, finding.POINTER] = heat[nearer]
    truth[nearer, finding.POINTER_OFFSET] = np.dstack([across, down])[nearer]


def _degraded(image: Pixels, scale: float, rng: random.Random) -> Pixels:
    if scale > 0.85 and rng.random() < 0.25:
        small = cv2.resize(image, None, fx=(share := rng.uniform(0.6, 0.9)), fy=share, interpolation=cv2.INTER_AREA)
        image = np.asarray(cv2.resize(small, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC), np.uint8)
    if rng.random() < 0.6:
        data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 90)])[1]
        image = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR), np.uint8)
    return image

"""Finding lines of text, controls and the pointer with one small network, at about the screen's own resolution.

For each cell of a grid, it says whether the cell lies in the core of a text or a control, and how far that one's edges
are. Cores don't touch, so each connected patch of them is one thing, however long it is.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.boxes import Box, Pixels
from vision.controls.borders import between_borders, to_its_ends
from vision.networks import open_network

KINDS = ("button", "icon", "field", "list", "slider", "tick", "tab")
CELL = 4  # pixels on a side
STRIDE = 32  # the sides of the network's input are multiples of this
EDGE_UNIT = 16  # pixels
# The network's output channels. Edges are left, top, right and bottom.
TEXT, TEXT_EDGES, TITLE = 0, slice(1, 5), 5
CONTROL, CONTROL_EDGES, ON, KIND = 6, slice(7, 11), 11, slice(12, 12 + len(KINDS))
POINTER, POINTER_OFFSET = KIND.stop, slice(KIND.stop + 1, KIND.stop + 3)
CHANNELS = POINTER_OFFSET.stop

LEAST_CORE = 0.4  # the probability from which a cell counts
LEAST_TEXT, LEAST_CONTROL = 0.55, 0.55  # the mean probability of a thing's cells
WORD_GAP = 0.55  # in text heights
LONG_KINDS = ("field", "list", "button")
ARROW_CELLS = 8
LEAST_GAP_PIXELS = 4  # from one control's border to the next one's; one border alone is the end of a slider's bar
UPRIGHT_PIXELS = 40  # the most that upright text is wide
LEAST_POINTER = 0.3
LEAST_SIDE_PIXELS = 4
LEAST_ICON_LEVELS = 10  # between its lightest and darkest pixels
MARGIN, LEAST_MARGIN_PIXELS = 0.2, 2.5  # round a line's letters, as a share of their height

Maps = NDArray[np.float32]  # channels x rows x columns
Patch = tuple[NDArray[np.float32], NDArray[np.float32]]  # a thing's edges, and the mean of each channel over its cells


class Line(NamedTuple):
    box: Box  # with a margin round the letters
    title: float  # the probability that it names a window or a panel


class Widget(NamedTuple):
    """A control that has not been read. A tick's box is only that of its mark."""

    kind: str
    box: Box
    on: float  # the probability that it is ticked, pressed or in front
    confidence: float


class Spot(NamedTuple):
    x: float
    y: float
    confidence: float


class Parts(NamedTuple):
    lines: list[Line]
    widgets: list[Widget]
    pointers: list[Spot]  # likeliest first

    def within(self, region: Box, covers: Sequence[Box] = ()) -> "Parts":
        def shows(box: Box) -> bool:
            return region.holds(*box.centre) and not any(cover.holds(*box.centre) for cover in covers)

        lines, widgets = [each for each in self.lines if shows(each.box)], [w for w in self.widgets if shows(w.box)]
        return Parts(lines, widgets, self.pointers)


class PartFinder:
    def __init__(self, weights: Path | None = None) -> None:
        self._session, _ = open_network("controls", weights)

    def find(self, image: Pixels, region: Box, scale: float = 1) -> Parts:
        """What is in `region`, top first, in the image's pixels."""
        region = region.clip(Box.of(image))
        if min(region[2:]) < 2 * CELL:
            return Parts([], [], [])
        maps = self._maps(region.crop(image), scale)

        def placed(edges: NDArray[np.float32]) -> Box:
            return Box.between(*(edges / scale).tolist()).shift(region.x, region.y).clip(region)

        lines = [
            Line(placed(_with_margin(edges)), float(means[TITLE]))
            for edges, means in _whole_lines(_patches(maps, TEXT, LEAST_TEXT))
        ]
        pieces = [
            Widget(_kind(maps, edges, means), placed(edges), float(means[ON]), float(means[CONTROL]))
            for edges, means in _patches(maps, CONTROL, LEAST_CONTROL)
        ]
        widgets, lines = _whole_widgets(pieces, lines, image, region), _with_upright_joined(lines)
        return Parts(
            sorted(
                (each for each in lines if min(each.box[2:]) >= LEAST_SIDE_PIXELS), key=lambda each: each.box[1::-1]
            ),
            [each for each in widgets if min(each.box[2:]) >= 2 * LEAST_SIDE_PIXELS and not _is_blank(each, image)],
            _pointers(maps, region, scale),
        )

    def pointers(self, image: Pixels, region: Box, scale: float = 1) -> list[Spot]:
        region = region.clip(Box.of(image))
        return _pointers(self._maps(region.crop(image), scale), region, scale) if min(region[2:]) > CELL else []

    def _maps(self, crop: Pixels, scale: float) -> Maps:
        if crop.ndim == 2:
            crop = np.asarray(cv2.cvtColor(crop, cv2.COLOR_GRAY2RGB), np.uint8)
        if scale != 1:
            method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
            crop = np.asarray(cv2.resize(crop, None, fx=scale, fy=scale, interpolation=method), np.uint8)
        height, width = crop.shape[:2]
        padded = cv2.copyMakeBorder(crop, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
        maps: Maps = self._session.run(None, {"image": cv2.dnn.blobFromImage(padded, 1 / 255)})[0][0]
        return maps[:, : -(-height // CELL), : -(-width // CELL)]


def _patches(maps: Maps, core: int, least: float) -> Iterator[Patch]:
    """A thing's outermost cells know its edges best."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((maps[core] > LEAST_CORE).view(np.uint8), connectivity=4)
    rows, columns = np.nonzero(labels)
    owners, values = labels[rows, columns], maps[:, rows, columns]

    def mean(value: NDArray[np.float32], weights: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(np.bincount(owners, value * weights, count) / (np.bincount(owners, weights, count) + 1e-6))

    edges = []
    for side, distances in enumerate(values[core + 1 : core + 5] * EDGE_UNIT):
        places, first, extent = (rows if side % 2 else columns), stats[owners, side % 2], stats[owners, 2 + side % 2]
        inwards = first + extent - 1 - places if side > 1 else places - first
        edges.append(mean((places + 0.5) * CELL + distances * (1 if side > 1 else -1), values[core] * (inwards < 2)))
    means = np.array([mean(channel, values[core]) for channel in values]).T
    for number in np.flatnonzero(means[:, core] >= least):
        yield np.array([edge[number] for edge in edges]), means[number]


def _whole_lines(patches: Iterator[Patch]) -> list[Patch]:
    """A line's core may break at a space or a narrow letter."""
    rows: dict[int, list[int]] = defaultdict(list)
    whole: list[Patch] = []
    for edges, means in sorted(patches, key=lambda patch: float(patch[0][0])):
        left, top, right, bottom = edges.tolist()
        row = int(top + bottom) // (4 * CELL)
        for at in (at for near in (row - 1, row, row + 1) for at in rows[near][-2:]):
            before, earlier = whole[at]
            height = max(bottom - top, before[3] - before[1])
            shared = min(bottom, before[3]) - max(top, before[1])
            if left - before[2] < WORD_GAP * height and shared > 0.55 * height:
                edges = np.concatenate([np.minimum(before, edges)[:2], np.maximum(before, edges)[2:]])
                whole[at] = edges, means if right - left > before[2] - before[0] else earlier
                break
        else:
            rows[row].append(len(whole))
            whole.append((edges, means))
    return whole


def _with_upright_joined(lines: list[Line]) -> list[Line]:
    """The same for text that runs up or down, as on a tab at a panel's side."""
    whole: list[Line] = []
    for line in sorted(lines, key=lambda each: each.box.y):
        box = line.box
        level = (at for at, each in enumerate(whole) if box.width < UPRIGHT_PIXELS and _runs_on(each.box, box))
        if (at := next(level, None)) is None:
            whole.append(line)
        else:
            whole[at] = Line(whole[at].box.join(box), 0.0)
    return whole


def _runs_on(above: Box, below: Box) -> bool:
    in_line = max(abs(above.x - below.x), abs(above.right - below.right)) < 0.3 * below.width
    is_upright = max(above.height, below.height) > 1.5 * below.width
    return in_line and is_upright and below.y - above.bottom < WORD_GAP * below.width / 2


def _room(piece: Widget, buttons: Sequence[Box], region: Box) -> Box:
    """As far as the buttons beside it, whose borders may line up with its own."""
    level = [box for box in buttons if box.y < piece.box.centre[1] < box.bottom and box.inside(piece.box) < 0.3]
    left = max((box.right for box in level if box.x < piece.box.x), default=region.x)
    right = min((box.x for box in level if box.x > piece.box.x), default=region.right)
    return Box.between(left, region.y, right, region.bottom).join(piece.box)


def _whole_widgets(pieces: list[Widget], lines: Sequence[Line], image: Pixels, region: Box) -> list[Widget]:
    """The middle of a long field is only two lines, so the network may find its ends as separate things."""
    whole: list[Widget] = []
    buttons = [
        each.box
        for each in pieces
        if each.kind == "button"
        and any(math.dist(line.box.centre, each.box.centre) < each.box.height for line in lines)
    ]
    for piece in sorted(pieces, key=lambda each: -each.box.width):
        if piece.kind in LONG_KINDS and piece.box.width > 1.2 * piece.box.height:
            piece = piece._replace(box=to_its_ends(image, piece.box, _room(piece, buttons, region)))
        holds = (
            at for at, each in enumerate(whole) if each.kind in LONG_KINDS and each.box.height < 2 * piece.box.height
        )
        at = next(
            (at for at in holds if piece.box.inside(whole[at].box) > 0.6 or whole[at].box.inside(piece.box) > 0.6), None
        )
        if at is None:
            whole.append(piece)
        else:
            kind = "list" if piece.kind == "list" else whole[at].kind
            whole[at] = whole[at]._replace(
                kind=kind, box=whole[at].box.join(piece.box._replace(y=whole[at].box.y, height=1))
            )
    return [part for each in whole for part in _parted(each, lines, image)]


def _parted(widget: Widget, lines: Sequence[Line], image: Pixels) -> list[Widget]:
    """It may also take neighbours for one. A button's text is in its middle, and a field's at its left."""
    texts = [line.box for line in lines if widget.kind in (*LONG_KINDS, "tab") and widget.box.holds(*line.box.centre)]
    cells = between_borders(image, widget.box, texts, LEAST_GAP_PIXELS * (widget.kind != "tab"))
    if widget.kind == "tab":
        return [widget._replace(box=cell) for cell in cells] or [widget]
    parts = [
        widget._replace(box=cell, kind="button" if is_centred else widget.kind)
        for text, cell in zip(texts, cells, strict=False)
        if (is_centred := abs(text.centre[0] - cell.centre[0]) < cell.height) or text.x - cell.x < cell.height
    ]
    return parts or [widget]


def _is_blank(widget: Widget, image: Pixels) -> bool:
    return widget.kind == "icon" and bool(np.ptp(widget.box.crop(image), axis=(0, 1)).max() < LEAST_ICON_LEVELS)


def _kind(maps: Maps, edges: NDArray[np.float32], means: NDArray[np.float32]) -> str:
    """A long list looks like a field or a button, but for the arrow at its end."""
    kind, (left, top, right, bottom) = KINDS[means[KIND].argmax()], (edges // CELL).astype(int).clip(0).tolist()
    end = maps[:, top : bottom + 1, max(left, right - ARROW_CELLS) : right + 1]
    if (
        kind in ("field", "button")
        and KINDS[(end[KIND] * (end[CONTROL] > LEAST_CORE)).sum(axis=(1, 2)).argmax()] == "list"
    ):
        return "list"
    return kind


def _with_margin(edges: NDArray[np.float32]) -> NDArray[np.float32]:
    margin = max(LEAST_MARGIN_PIXELS, MARGIN * min(edges[2:] - edges[:2]))
    return edges + np.array([-1.3, -1, 1.3, 1], np.float32) * margin


def _pointers(maps: Maps, region: Box, scale: float) -> list[Spot]:
    heat = np.ascontiguousarray(maps[POINTER])
    peaks = np.argwhere((heat >= LEAST_POINTER) & (heat == cv2.dilate(heat, np.ones((5, 5), np.uint8))))
    spots = []
    for row, column in peaks.tolist():
        x, y = ((np.array([column, row]) + 0.5 + maps[POINTER_OFFSET, row, column]) * CELL / scale).tolist()
        spots.append(Spot(region.x + x, region.y + y, float(heat[row, column])))
    return sorted(spots, key=lambda spot: -spot.confidence)

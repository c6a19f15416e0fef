"""Looking at a manual's screenshots and icons. Each is looked at once, and again when it changes."""

import hashlib
import io
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from kg.errors import BadInputError, explain
from kg.graph import Graph
from kg.manuals.extraction.captions import is_usual_caption, tidy
from kg.manuals.findings import SeenPicture
from kg.manuals.folders import Folder
from kg.manuals.learning import StoredFindings, picture_name
from kg.manuals.limits import MAX_PICTURE_BYTES
from kg.manuals.pages import Outcome, digest_of
from kg.manuals.readers import embedded_pictures
from kg.manuals.store import Manual, StoredFiles
from kg.runtime.files import read_bytes
from kg.runtime.progress import track
from kg.text.interface import is_interface_word
from kg.text.terms import words
from vision.boxes import Box, Pixels
from vision.cues import SURE, Sighting
from vision.frames import decode_image
from vision.screen import Eye
from vision.weights import app_weights

LOOKING_VERSION = "1/"  # raise it with any change here, and stored pictures are looked at again
ICON_PIXELS = (8, 96)  # the least and the most, on each side
LEAST_WINDOW_PIXELS = (150, 80)  # wide and high
FLAT_COLOURS = 8
FLAT_SHARE = 0.4  # of a picture in its commonest colours; a photograph has less, and is passed over
COLOUR_STEP = 4  # levels that count as one, as JPEG blurs them
FILLING_SHARE = 0.5  # of a picture's area: such a window is what the picture is of
EXAMPLE_PIXELS = 1000  # the longer side of a stored screenshot
PICTURES_PER_WRITE = 20


def update_pictures(graph: Graph, manual: Manual, folder: Folder, outcome: Outcome, *, screenshots: bool) -> None:
    """Without `screenshots`, only icons are looked at, and what is stored of others stays."""
    stored, viewer = StoredFiles(graph, manual), _Viewer(app_weights(graph.settings.home, manual.app))
    shown: dict[str, dict[str, bool]] = defaultdict(dict)  # for each file: its records, and whether each is an icon
    for page, findings in StoredFindings(graph, manual).pages():
        icons = [each.icon for each in findings.statements if each.icon]
        for source in dict.fromkeys((*icons, *(each.source for each in findings.figures))):
            if file := folder.picture(page, source):
                shown[file][picture_name(page, source)] = source in icons
    present = {name for records in shown.values() for name in records}
    stored.delete([name for name in stored.pictures if name not in present])
    files = _Files(folder, [file for file, records in shown.items() if screenshots or any(records.values())])
    for file in track(files.names, f"Looking at the pictures of {manual.name}"):
        try:
            digest = LOOKING_VERSION + files.digest(file)
            if all(stored.pictures.get(name) == digest for name in shown[file]):
                continue
            seen, example = viewer.look(files.read(file), file, any(shown[file].values()))
        except (BadInputError, OSError) as error:
            outcome.failed[file] = explain(error) if isinstance(error, OSError) else str(error)
            continue
        for name in shown[file]:
            stored.put_picture(name, digest, seen.packed(), example)
        outcome.pictures += 1
        if outcome.pictures % PICTURES_PER_WRITE == 0:
            stored.flush()
    stored.flush()


class _Files:
    """Pictures by their paths. Those inside a document are unpacked in turn, so they are read in the given order."""

    def __init__(self, folder: Folder, names: list[str]) -> None:
        self._root, self.names = folder.root, names
        self._digests: dict[Path, str] = {}
        self._open: tuple[Path, Iterator[tuple[str, bytes]]] | None = None

    def digest(self, name: str) -> str:
        path = self._path(name)
        if path not in self._digests:
            self._digests[path] = digest_of(path)
        return self._digests[path]

    def read(self, name: str) -> bytes:
        path = self._path(name)
        if path == self._root / name:
            return read_bytes(path, MAX_PICTURE_BYTES)
        if self._open is None or self._open[0] != path:
            inside = [each[each.rindex("#") :] for each in self.names if self._path(each) == path != self._root / each]
            self._open = path, embedded_pictures(path, inside[inside.index(name[name.rindex("#") :]) :])
        return next((data for source, data in self._open[1] if name.endswith(source)), b"")

    def _path(self, name: str) -> Path:
        document = name.rpartition("#")[0]
        return self._root / (document if document.lower().endswith((".pdf", ".docx")) else name)


class _Viewer:
    def __init__(self, weights: Path | None) -> None:
        self._weights = weights

    @cached_property
    def _eye(self) -> Eye:
        return Eye(self._weights)

    def look(self, data: bytes, name: str, inline: bool) -> tuple[SeenPicture, bytes | None]:
        """What it shows, and the part of it to keep as an example."""
        try:
            image = decode_image(data, name)
        except BadInputError:
            if "#" in name:  # documents also hold drawings, in formats of their own
                return SeenPicture(), None
            raise
        whole = Box.of(image)
        if inline and all(ICON_PIXELS[0] <= side <= ICON_PIXELS[1] for side in (whole.width, whole.height)):
            return _kept(SeenPicture("icon"), image)
        if whole.width < LEAST_WINDOW_PIXELS[0] or whole.height < LEAST_WINDOW_PIXELS[1] or not _is_flat(image):
            return SeenPicture(), None
        windows = [each for each in self._eye.see(image) if _is_subject(each, whole)]
        if not windows:
            return SeenPicture(), None
        window = max(windows, key=lambda each: (each.kind == "dialog", each.box.area))
        title = tidy(window.title)
        seen = SeenPicture(window.kind, title if is_usual_caption(title) else "", _labels(window))
        return _kept(seen, window.box.crop(image))


def _is_flat(image: Pixels) -> bool:
    sample = image[::4, ::4].reshape(-1, 3) // COLOUR_STEP
    counts = np.unique(sample.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32), return_counts=True)[1]
    return bool(np.sort(counts)[-FLAT_COLOURS:].sum() >= FLAT_SHARE * len(sample))


def _is_subject(sighting: Sighting, whole: Box) -> bool:
    fills = sighting.box.area >= FILLING_SHARE * whole.area
    if sighting.kind == "dialog":
        return sighting.confidence >= SURE or (fills and is_usual_caption(tidy(sighting.title)))
    return sighting.kind == "panel" and sighting.confidence >= SURE and fills


def _labels(window: Sighting) -> tuple[str, ...]:
    """Only a colon tells a caption from the sample data, and only real words tell it from a misreading."""
    found = (tidy(each.text.partition(":")[0]) for each in window.words if ":" in each.text)
    real = (each for each in found if is_usual_caption(each) and all(map(is_interface_word, words(each))))
    return tuple(dict.fromkeys(real))


def _kept(seen: SeenPicture, pixels: Pixels) -> tuple[SeenPicture, bytes]:
    image, data = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((EXAMPLE_PIXELS, EXAMPLE_PIXELS))
    image.save(data, "WEBP", quality=90, lossless=seen.type == "icon")
    checksum = hashlib.sha256(data.getvalue()).hexdigest()
    return seen._replace(image=f"manual/{checksum[:16]}.webp", sha256=checksum), data.getvalue()

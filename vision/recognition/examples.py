"""A pack's example images, as things to compare a sighting with. Each is processed when first needed."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from kg.concepts import Catalog
from kg.runtime.files import replacing
from kg.settings import download_folder
from vision.appearance import icon_match, run_resnet, thumbnail
from vision.boxes import Box, Pixels
from vision.cues import Sighting
from vision.detection import Detection
from vision.frames import decode_image
from vision.screen import Eye
from vision.weights import network_file

LEARNED_IMAGES = "seen/"  # the start of the name of an image that was cut from a video
LEAST_LIKENESS = 0.55  # the cosine between a button and an example icon
SAME_PICTURE = 0.8  # the mean of that and of how well their pixels match
ICONS_COMPARED = 3
REMEMBERED_PICTURES = 4096
RECIPE = b"1"  # change it with the way that thumbnails are cut, so that remembered vectors are not used


class Examples:
    def __init__(self, catalog: Catalog, images: Mapping[str, Sequence[bytes]], weights: Path | None = None) -> None:
        self._catalog, self._weights = catalog, weights
        self._images = {name: found for name, found in images.items() if name in catalog}
        self._vectors: dict[str, tuple[list[str], NDArray[np.float32]]] = {}
        self._vector = lru_cache(REMEMBERED_PICTURES)(lambda picture: run_resnet("appearance", [picture], weights)[0])
        self._readings: dict[str, list[Sighting]] = {}

    @cached_property
    def _eye(self) -> Eye:
        return Eye(self._weights)

    def names(self, kind: str) -> list[str]:
        return [name for name, found in self._images.items() if found and self._catalog[name].type == kind]

    def likeness(self, kind: str, picture: bytes) -> dict[str, float]:
        """The cosine between a thumbnail and each concept's nearest example. `kind` is a type, or "tab"."""
        if not picture:
            return {}
        if kind not in self._vectors:
            self._vectors[kind] = self._remembered_vectors(kind)
        names, vectors = self._vectors[kind]
        if not names:
            return {}
        cosines = vectors @ self._vector(picture)
        return {names[row]: float(cosines[row]) for row in np.argsort(cosines)}  # each name's last is its highest

    def recognise(self, types: Sequence[str], picture: bytes, among_them: bool) -> str | None:
        """The concept that has this icon. `among_them`: it is known to be of these types, as in a toolbox."""
        return next(iter(self.icon_scores(types, picture, among_them)), None)

    def icon_scores(self, types: Sequence[str], picture: bytes, among_them: bool) -> dict[str, float]:
        """Those that it may be, best first.

        A pack that has most tools' icons makes the nearest one likely, in any theme. With only some of them, or outside
        the toolbox, the picture itself must match.
        """
        likeness = {name: score for kind in types for name, score in self.likeness(kind, picture).items()}
        nearest = sorted(likeness, key=likeness.__getitem__, reverse=True)[:ICONS_COMPARED]
        if among_them and self._has_most_tools:
            return {name: likeness[name] for name in nearest if likeness[name] >= LEAST_LIKENESS}
        matches = {name: max(icon_match(picture, data) for data in self._images[name]) for name in nearest}
        scores = {name: (likeness[name] + matches[name]) / 2 for name in nearest}
        return {
            name: scores[name]
            for name in sorted(scores, key=scores.__getitem__, reverse=True)
            if scores[name] >= SAME_PICTURE
        }

    @cached_property
    def _has_most_tools(self) -> bool:
        tools = self._catalog.of_type("tool")
        given = [each for each in tools if any(not image.startswith(LEARNED_IMAGES) for image in each.images)]
        return len(given) > len(tools) / 2

    def read(self, name: str) -> list[Sighting]:
        """The title and words of each of a concept's examples."""
        if name not in self._readings:
            kind = self._catalog[name].type
            pictures = (_picture(name, data) for data in self._images[name])
            self._readings[name] = [self._eye.read(each, Detection(kind, Box.of(each), 1.0), ()) for each in pictures]
        return self._readings[name]

    def _remembered_vectors(self, kind: str) -> tuple[list[str], NDArray[np.float32]]:
        """The examples' names and vectors, cached on disk by a checksum of the images and networks to save time."""
        examples = [
            (name, data) for name in self.names("panel" if kind == "tab" else kind) for data in self._images[name]
        ]
        if not examples:
            return [], np.zeros(0, np.float32)
        networks = [network_file(name, self._weights).read_bytes() for name in ("appearance", "detector")]
        key = hashlib.sha256(b"".join([RECIPE, *networks, *(data for _, data in examples)])).hexdigest()
        path = download_folder() / "examples" / f"{kind}-{key[:32]}.safetensors"
        try:
            arrays = load(path.read_bytes())
        except (OSError, SafetensorError):
            thumbnails = [self._thumbnail(kind, _picture(name, data)) for name, data in examples]
            vectors = run_resnet("appearance", list(filter(None, thumbnails)), self._weights)
            arrays = {"rows": np.flatnonzero(list(map(bool, thumbnails))), "vectors": vectors}
            with suppress(OSError), replacing(path) as scratch:
                scratch.write_bytes(save(arrays))
        return [examples[row][0] for row in arrays["rows"]], arrays["vectors"]

    def _thumbnail(self, kind: str, image: Pixels) -> bytes:
        if kind != "tab":
            return thumbnail(kind, image)
        tab = self._eye.front_tab(image, Box.of(image))
        return thumbnail(kind, tab.crop(image)) if tab else b""


def _picture(name: str, data: bytes) -> Pixels:
    return decode_image(data, f"an example image of {name}")

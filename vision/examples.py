"""A pack's example images, as things to compare a sighting with. Each is looked at when first needed."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.concepts import Catalog
from vision.appearance import run_resnet, thumbnail
from vision.boxes import Box, Pixels
from vision.cues import Sighting
from vision.detection import Detection
from vision.frames import decode_image
from vision.screen import Eye


class Examples:
    def __init__(self, catalog: Catalog, images: Mapping[str, Sequence[bytes]], weights: Path | None = None) -> None:
        self._catalog, self._weights = catalog, weights
        self._images = {name: found for name, found in images.items() if name in catalog}
        self._vectors: dict[str, tuple[list[str], NDArray[np.float32]]] = {}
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
            owners = self.names("panel" if kind == "tab" else kind)
            pairs = [
                (name, small)
                for name in owners
                for image in self._pictures(name)
                if (small := self._thumbnail(kind, image))
            ]
            vectors = run_resnet("appearance", [small for _, small in pairs], self._weights)
            self._vectors[kind] = [name for name, _ in pairs], vectors
        names, vectors = self._vectors[kind]
        if not names:
            return {}
        cosines = vectors @ run_resnet("appearance", [picture], self._weights)[0]
        return {names[row]: float(cosines[row]) for row in np.argsort(cosines)}  # each name's last is its highest

    def read(self, name: str) -> list[Sighting]:
        """The title and words of each of a concept's examples."""
        if name not in self._readings:
            kind = self._catalog[name].type
            self._readings[name] = [
                self._eye.read(image, Detection(kind, Box.of(image), 1.0), ()) for image in self._pictures(name)
            ]
        return self._readings[name]

    def _pictures(self, name: str) -> list[Pixels]:
        return [decode_image(data, f"an example image of {name}") for data in self._images[name]]

    def _thumbnail(self, kind: str, image: Pixels) -> bytes:
        if kind != "tab":
            return thumbnail(kind, image)
        tab = self._eye.front_tab(image, Box.of(image))
        return thumbnail(kind, tab.crop(image)) if tab else b""

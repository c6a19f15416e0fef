"""A pack's example images, as things to compare a sighting with. Each is processed when first needed."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from kg.concepts import Catalog
from kg.runtime.files import replacing
from kg.settings import download_folder
from vision.appearance import run_resnet, thumbnail
from vision.boxes import Box, Pixels
from vision.cues import Sighting
from vision.detection import Detection
from vision.frames import decode_image
from vision.screen import Eye
from vision.weights import network_file

RECIPE = b"1"  # change it with the way that thumbnails are cut, so that remembered vectors are not used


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
            self._vectors[kind] = self._remembered_vectors(kind)
        names, vectors = self._vectors[kind]
        if not names:
            return {}
        cosines = vectors @ run_resnet("appearance", [picture], self._weights)[0]
        return {names[row]: float(cosines[row]) for row in np.argsort(cosines)}  # each name's last is its highest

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

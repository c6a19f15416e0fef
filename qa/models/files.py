"""Model files: arrays and ONNX networks in one safetensors file, which cannot hold code."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from kg.errors import BadInputError
from kg.runtime.files import replacing
from qa.models import format1

MODEL_FORMAT = 2


@dataclass(frozen=True)
class ModelFile:
    """Named arrays, and `details` as plain JSON. A model's details say its kind, its inputs and any app it is for."""

    details: dict[str, Any]
    arrays: dict[str, NDArray[Any]]

    def save(self, path: Path) -> None:
        """The old file stays in place until the new one is whole."""
        details = json.dumps(self.details)
        metadata = {"format": str(MODEL_FORMAT), "details": details, "sha256": _digest(details, self.arrays)}
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        with replacing(path) as scratch:
            scratch.write_bytes(save(arrays, metadata))

    @classmethod
    def load(cls, path: Path) -> "ModelFile":
        """A file of format 1 is converted in memory, and stays as it is on disk."""
        remedy = "Run 'qa train' again, or delete the file to use the starter model."
        try:
            with safe_open(path, "numpy") as stored:
                metadata = stored.metadata() or {}
                arrays = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        except (SafetensorError, OSError, TypeError) as error:
            raise BadInputError(f"{path} is not a readable model ({error}). {remedy}") from error
        found = metadata.get("format", "none")
        if found not in ("1", str(MODEL_FORMAT)):
            raise BadInputError(
                f"{path} has model format {found}, and this Cuegraph reads formats up to {MODEL_FORMAT}. "
                f"If a newer Cuegraph wrote it, upgrade. {remedy}"
            )
        if metadata.get("sha256") != _digest(metadata.get("details", ""), arrays):
            raise BadInputError(f"{path} is damaged: its contents do not match its checksum. {remedy}")
        details = json.loads(metadata["details"])
        return cls(format1.upgraded(details) if found == "1" else details, arrays)


def _digest(details: str, arrays: dict[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256(details.encode())
    for name in sorted(arrays):
        digest.update(name.encode())
        digest.update(np.ascontiguousarray(arrays[name]).data)
    return digest.hexdigest()

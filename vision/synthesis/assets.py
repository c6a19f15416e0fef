"""A folder of assets for synthesis: screenshots with boxes, icons, photos and fonts, listed in index.jsonl."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from kg.errors import BadInputError
from kg.runtime.files import read_bytes, read_text
from vision.boxes import Box


class Region(NamedTuple):
    kind: str
    box: Box
    name: str = ""  # "family:name"; names are only told apart within a family


@dataclass(frozen=True)
class Picture:
    """An image and its regions. It is kept compressed, so that every worker process can hold all of them."""

    data: bytes
    name: str = ""
    regions: tuple[Region, ...] = ()

    def open(self, mode: str = "RGB") -> Image.Image:
        return Image.open(BytesIO(self.data)).convert(mode)

    def box(self, kind: str) -> Box | None:
        return next((region.box for region in self.regions if region.kind == kind), None)


class Assets:
    """Fonts, and pictures by role.

    The roles: scene (a labelled main window), window (one with no docks), dialog, menu, tooltip, icon, photo.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.pictures: dict[str, list[Picture]] = defaultdict(list)
        self.fonts = sorted(folder.glob("fonts/*.[ot]tf")) if folder else []
        if folder is None:
            return
        try:
            for entry in map(json.loads, read_text(folder / "index.jsonl").splitlines()):
                regions = tuple(Region(kind, Box(*box), name) for kind, box, name in entry["regions"])
                self.pictures[entry["role"]].append(Picture(read_bytes(folder / entry["file"]), entry["name"], regions))
        except (ValueError, KeyError, TypeError) as error:
            raise BadInputError(f"{folder / 'index.jsonl'} is damaged ({error}). Collect the assets again.") from error


class AssetWriter:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def add(self, role: str, image: Image.Image, name: str = "", regions: Sequence[Region] = ()) -> None:
        stream = BytesIO()
        image.save(stream, "WEBP", quality=90 if role == "icon" else 72, method=3)
        path = self.folder / f"{role}-{hashlib.sha256(stream.getvalue()).hexdigest()[:12]}.webp"
        if not path.exists():
            path.write_bytes(stream.getvalue())
            with (self.folder / "index.jsonl").open("a", encoding="utf-8") as index:
                index.write(json.dumps({"file": path.name, "role": role, "name": name, "regions": regions}) + "\n")

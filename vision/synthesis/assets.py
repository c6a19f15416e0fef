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
    """A labelled box.

    Its kind is one of the detector's classes, "control KIND", "text" or "title". Or it says what the labels leave out:
    "unread" has no boxes of text, and "unlabelled" has none of controls either.
    """

    kind: str
    box: Box
    name: str = ""  # "family:name"; names are only told apart within a family
    on: bool = False  # of a control: ticked, pressed or in front
    hidden: float = 0.0  # of a window: about how much of it is covered


@dataclass(frozen=True)
class Picture:
    """An image and its regions. It is kept compressed, so that every worker process can hold all of them."""

    data: bytes
    name: str = ""
    regions: tuple[Region, ...] = ()
    family: str = ""  # pictures of one family may be of one program

    def open(self, mode: str = "RGB") -> Image.Image:
        return Image.open(BytesIO(self.data)).convert(mode)

    def box(self, kind: str) -> Box | None:
        return next((region.box for region in self.regions if region.kind == kind), None)


class Assets:
    """Fonts, and pictures by role.

    The roles: scene (a labelled main window), window (one with no docks), dialog, menu, tooltip, icon, photo,
    pointer.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.pictures: dict[str, list[Picture]] = defaultdict(list)
        self.fonts = sorted(folder.glob("fonts/*.[ot]tf")) if folder else []
        if folder is None:
            return
        try:
            for entry in map(json.loads, read_text(folder / "index.jsonl").splitlines()):
                regions = tuple(Region(kind, Box(*box), *more) for kind, box, *more in entry["regions"])
                picture = Picture(read_bytes(folder / entry["file"]), entry["name"], regions, entry.get("family", ""))
                self.pictures[entry["role"]].append(picture)
        except (ValueError, KeyError, TypeError) as error:
            raise BadInputError(f"{folder / 'index.jsonl'} is damaged ({error}). Collect the assets again.") from error


class AssetWriter:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def add(
        self, role: str, image: Image.Image, name: str = "", regions: Sequence[Region] = (), family: str = ""
    ) -> None:
        stream, suffix = BytesIO(), "png" if image.mode == "RGBA" else "jpeg"
        image.save(stream, suffix, quality=92, subsampling=0)
        path = self.folder / f"{role}-{hashlib.sha256(stream.getvalue()).hexdigest()[:12]}.{suffix}"
        if not path.exists():
            path.write_bytes(stream.getvalue())
            entry = {"file": path.name, "role": role, "name": name, "regions": regions, "family": family}
            with (self.folder / "index.jsonl").open("a", encoding="utf-8") as index:
                index.write(json.dumps(entry) + "\n")

"""What was seen in the app, kept on disk so that a pack can be assembled again without it."""

import json
import re
import zlib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from PIL import Image

from tools.desktop import Node


@dataclass
class Page:
    """One state of a surface: its widgets, and the pixels of the root's box."""

    tree: Node
    picture: Image.Image


@dataclass
class Capture:
    picture: Image.Image
    pages: list[Page]
    titles: list[str] = field(default_factory=list)
    tooltip: str = ""
    popup: Node | None = None


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


class Store:
    """A folder of captures, one subfolder each."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "icons").mkdir(parents=True, exist_ok=True)

    def __contains__(self, name: str) -> bool:
        return (self._place(name) / "capture.json").is_file()

    def save(self, name: str, capture: Capture) -> None:
        place = self._place(name)
        place.mkdir(exist_ok=True)
        capture.picture.save(place / "picture.png")
        for number, page in enumerate(capture.pages):
            page.picture.save(place / f"{number}.png")
        trees = [page.tree for page in capture.pages]
        facts = {"trees": trees, "titles": capture.titles, "tooltip": capture.tooltip, "popup": capture.popup}
        (place / "capture.json").write_text(json.dumps(facts, default=_plain))

    def load(self, name: str) -> Capture:
        place = self._place(name)
        facts = json.loads((place / "capture.json").read_text())
        pages = [Page(Node.from_json(tree), _read(place / f"{n}.png")) for n, tree in enumerate(facts["trees"])]
        popup = facts["popup"] and Node.from_json(facts["popup"])
        return Capture(_read(place / "picture.png"), pages, facts["titles"], facts["tooltip"], popup)

    def save_menus(self, menu_bar: Node) -> None:
        (self.folder / "menus.json").write_text(json.dumps(menu_bar, default=_plain))

    def menus(self) -> Node | None:
        path = self.folder / "menus.json"
        return Node.from_json(json.loads(path.read_text())) if path.is_file() else None

    def icon(self, tool: str, theme: str) -> Path:
        return self.folder / "icons" / f"{slug(tool)}.{slug(theme)}.png"

    def _place(self, name: str) -> Path:
        return self.folder / f"{slug(name)}-{zlib.crc32(name.encode()):08x}"


def _read(path: Path) -> Image.Image:
    with Image.open(path) as image:
        return image.convert("RGB")


def _plain(value: Any) -> Any:
    if isinstance(value, Node):
        return {each.name: getattr(value, each.name) for each in fields(value) if each.name != "parent"}
    return sorted(value)

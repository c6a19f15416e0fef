"""What was seen (a sighting, which no pack affects) and what it is called (a cue)."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, field, replace
from typing import Any

from kg.concepts import Catalog
from vision.boxes import Box

KINDS = ("dialog", "panel", "menu", "tool")
SURE = 0.5  # a sighting less confident than this becomes a cue only if it can be named
MENU_BAR = "menu bar"  # a kind of sighting that tells of the program, and gives no cue
TOOLBOX = "Toolbox"  # the title given to the panel of tool buttons, which shows none


@dataclass(frozen=True)
class Word:
    """A run of text on one line, such as a caption."""

    text: str
    box: Box

    def to_json(self) -> dict[str, Any]:
        return {"text": self.text, "box": list(self.box)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Word":
        return cls(data["text"], Box(*data["box"]))


@dataclass(frozen=True)
class Sighting:
    """One thing on screen from `begin` to `end`, in seconds. Boxes are in the source's pixels."""

    kind: str
    box: Box
    confidence: float
    begin: float = 0.0
    end: float = 0.0
    title: str = ""  # a dialog's title bar, a panel's front tab, or the entry that a menu hangs from
    words: tuple[Word, ...] = ()
    appearance: bytes = field(default=b"", repr=False)  # a thumbnail of the whole, as a JPEG
    icon: bytes = field(default=b"", repr=False)  # the same of a panel's front tab
    highlighted: Word | None = None  # the menu row under the pointer, when last seen
    chosen_at: float | None = None  # when the pointer reached that row, if the menu then closed on it
    shortcuts: tuple[Word, ...] = ()  # the text at the right end of a menu's rows

    def scaled(self, factor: float) -> "Sighting":
        def scale(word: Word) -> Word:
            return Word(word.text, word.box.scale(factor))

        highlighted = self.highlighted and scale(self.highlighted)
        words, shortcuts = tuple(map(scale, self.words)), tuple(map(scale, self.shortcuts))
        return replace(self, box=self.box.scale(factor), words=words, highlighted=highlighted, shortcuts=shortcuts)

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "box": list(self.box),
            "confidence": round(self.confidence, 3),
            "begin": self.begin,
            "end": self.end,
            "title": self.title,
            "words": [word.to_json() for word in self.words],
            "appearance": b64encode(self.appearance).decode(),
            "icon": b64encode(self.icon).decode(),
            "highlighted": self.highlighted and self.highlighted.to_json(),
            "chosen_at": self.chosen_at,
            "shortcuts": [word.to_json() for word in self.shortcuts],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Sighting":
        decoded: dict[str, Any] = {
            "box": Box(*data["box"]),
            "words": tuple(map(Word.from_json, data["words"])),
            "appearance": b64decode(data["appearance"]),
            "icon": b64decode(data["icon"]),
            "highlighted": data["highlighted"] and Word.from_json(data["highlighted"]),
            "shortcuts": tuple(map(Word.from_json, data.get("shortcuts", ()))),
        }
        return cls(**(data | decoded))


@dataclass(frozen=True)
class Cue:
    """Something on screen from `begin` to `end`, in seconds, with the name of its concept if it has one."""

    type: str  # the concept's type; the kind of thing seen, if it has no concept
    name: str | None
    begin: float
    end: float
    box: Box | None = None  # None: a tool known only from the heading of its settings
    confidence: float = 1.0
    title: str = ""
    options: dict[str, Box] = field(default_factory=dict)  # where the concept's options or menu items are, by name
    chosen: bool = False  # a menu item that was picked, as against a menu that is open
    words: tuple[Word, ...] = field(default=(), compare=False)  # the graph keeps these with the sightings

    def label(self, catalog: Catalog) -> str:
        if self.name and self.name in catalog:
            return catalog[self.name].label
        return f'Unknown {self.type} "{self.title}"' if self.title else f"Unknown {self.type}"

    def to_json(self, catalog: Catalog) -> dict[str, Any]:
        concept = catalog[self.name] if self.name and self.name in catalog else None
        return {
            "name": concept and concept.name,
            "label": self.label(catalog),
            "type": self.type,
            "aliases": list(concept.aliases) if concept else [],
            "begin": self.begin,
            "end": self.end,
            "box": self.box and list(self.box),
            "confidence": round(self.confidence, 3),
            "title": self.title,
            "chosen": self.chosen,
        }

    def to_detailed_json(self, catalog: Catalog) -> dict[str, Any]:
        """With the words that were read, and the boxes of the options."""
        options = {name: list(box) for name, box in self.options.items()}
        return self.to_json(catalog) | {"words": [word.to_json() for word in self.words], "options": options}

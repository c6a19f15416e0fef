"""What was seen (a sighting, which no pack affects) and what it is called (a cue)."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from kg.concepts import Catalog
from vision.boxes import Box

KINDS = ("dialog", "panel", "menu", "tool")
SURE = 0.5  # a sighting less confident than this becomes a cue only if it can be named
MENU_BAR = "menu bar"  # a kind of sighting that tells of the program, and gives no cue
BAR = "bar"  # a run of controls outside any window, such as a toolbar
TOOLTIP = "tooltip"  # its box and icon are those of the button that it is about
VIEW = "view"  # while a recording is zoomed or panned: its box is the part of the steady screen that shows
ACTIONS = ("choose", "click", "set", "press", "drag")  # sightings of a step, whose one control is what it was done to
CONTEXT_MENU = "Context Menu"  # holds the items of every menu that hangs from nothing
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
class Control:
    """A button, icon, field, list, slider, tick or tab."""

    kind: str
    box: Box  # a tick's takes in its caption
    caption: str = ""
    value: str = ""  # what it holds; "on" or "off" for a tick, a tab or an icon
    label: Box | None = None  # where its caption is, if that is outside it
    picture: bytes = field(default=b"", repr=False)  # of an icon, as a small JPEG
    name: str | None = None  # of its concept, once it is part of a cue

    @property
    def extent(self) -> Box:
        return self.box.join(self.label or self.box)

    def moved(self, place: Callable[[Box], Box]) -> "Control":
        return replace(self, box=place(self.box), label=self.label and place(self.label))

    def to_json(self) -> dict[str, Any]:
        boxes = {"box": list(self.box), "label": self.label and list(self.label)}
        return {"kind": self.kind, "caption": self.caption, "value": self.value, "name": self.name, **boxes}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Control":
        decoded: dict[str, Any] = {"box": Box(*data["box"]), "label": data["label"] and Box(*data["label"])}
        decoded["picture"] = b64decode(data.get("picture", ""))
        return cls(**data | decoded)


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
    controls: tuple[Control, ...] = ()
    level: int = 0  # of a dialog: how many others lie under it
    place: int = 0  # of a tool: its button's place in the toolbox, from 1
    frame: Box | None = None  # of a view: the whole frame, which it fills

    def scaled(self, factor: float) -> "Sighting":
        def scale(word: Word) -> Word:
            return Word(word.text, word.box.scale(factor))

        highlighted = self.highlighted and scale(self.highlighted)
        words, shortcuts = tuple(map(scale, self.words)), tuple(map(scale, self.shortcuts))
        controls = tuple(each.moved(lambda box: box.scale(factor)) for each in self.controls)
        parts: dict[str, Any] = {"words": words, "shortcuts": shortcuts, "controls": controls}
        parts["frame"] = self.frame and self.frame.scale(factor)
        return replace(self, box=self.box.scale(factor), highlighted=highlighted, **parts)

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
            "controls": [each.to_json() | {"picture": b64encode(each.picture).decode()} for each in self.controls],
            "level": self.level,
            "place": self.place,
            "frame": self.frame and list(self.frame),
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
            "controls": tuple(map(Control.from_json, data.get("controls", ()))),
            "frame": data.get("frame") and Box(*data["frame"]),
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
    controls: tuple[Control, ...] = field(default=(), compare=False)
    level: int = 0  # of a dialog: how many others lie under it

    def moved(self, place: Callable[[Box], Box]) -> "Cue":
        options = {name: place(box) for name, box in self.options.items()}
        words = tuple(Word(word.text, place(word.box)) for word in self.words)
        controls = tuple(each.moved(place) for each in self.controls)
        return replace(self, box=self.box and place(self.box), options=options, words=words, controls=controls)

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
            "level": self.level,
        }

    def to_detailed_json(self, catalog: Catalog) -> dict[str, Any]:
        """With the words that were read, the controls, and the boxes of the options."""
        options = {name: list(box) for name, box in self.options.items()}
        words, controls = ([each.to_json() for each in parts] for parts in (self.words, self.controls))
        return self.to_json(catalog) | {"words": words, "options": options, "controls": controls}

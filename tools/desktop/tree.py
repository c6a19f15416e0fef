"""Snapshots of an app's accessibility tree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from vision.boxes import Box

MENU_ROLES = frozenset({"menu", "menu item", "check menu item", "radio menu item"})
NOWHERE = Box(0, 0, 0, 0)


def clean(caption: str) -> str:
    """A caption without its ellipsis, trailing colon and stray white space."""
    return re.sub(r"\s*(\.\.\.|…|:)$", "", " ".join(caption.split()))


@dataclass
class Node:
    """One widget as it was when read. `box` means nothing unless the widget is on screen."""

    id: int
    role: str
    name: str = ""
    description: str = ""  # the tooltip
    states: frozenset[str] = frozenset()  # showing, sensitive, checked, selected, focused, editable...
    box: Box = NOWHERE
    text: str = ""  # an entry's content
    value: float | None = None  # a slider's or spin button's
    label: str = ""  # the text of the label that names this widget
    keys: str = ""  # "mnemonic;path of mnemonics;accelerator"
    children: list["Node"] = field(default_factory=list, repr=False)
    parent: "Node | None" = field(default=None, repr=False, compare=False)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Node":
        children = [cls.from_json(child) for child in data.get("children", [])]
        built = {"states": frozenset(data.get("states", ())), "box": Box(*data.get("box", NOWHERE))}
        node = cls(**{**data, **built, "children": children})
        for child in children:
            child.parent = node
        return node

    @property
    def showing(self) -> bool:
        return "showing" in self.states

    @property
    def caption(self) -> str:
        return clean(self.name or self.label)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> Iterator["Node"]:
        """The nodes above this one, nearest first."""
        node = self.parent
        while node:
            yield node
            node = node.parent

    def find_all(self, role: str | None = None, caption: str | None = None) -> list["Node"]:
        return [
            node
            for node in self.walk()
            if role in (None, node.role) and (caption is None or clean(caption) == node.caption)
        ]

    def find(self, role: str | None = None, caption: str | None = None) -> "Node | None":
        return next(iter(self.find_all(role, caption)), None)

    def outline(self, indent: int = 0) -> str:
        """The subtree as indented text, for finding out what an app exposes."""
        facts = (self.name, self.label and f"label={self.label}", self.text and f"text={self.text}", self.description)
        line = f"{' ' * indent}{self.role} {[fact for fact in facts if fact]} {tuple(self.box)}"
        return "\n".join([line, *(child.outline(indent + 1) for child in self.children)])

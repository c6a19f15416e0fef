"""Concepts in the making, each under its owner, with all that was stated about them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kg.manuals.extraction.statements import Place, Quality, Step
from kg.text.spelling import caption_key, family


class Evidence(NamedTuple):
    passage: str  # its id
    quality: Quality
    description: str


@dataclass(eq=False)
class Node:
    owner: "Node | None" = None
    types: Counter[str] = field(default_factory=Counter)
    spellings: Counter[str] = field(default_factory=Counter)
    parts: dict[tuple[str, str], "Node"] = field(default_factory=dict)
    sure: bool = False
    evidence: list[Evidence] = field(default_factory=list)
    links: list[tuple[str, "Node"]] = field(default_factory=list)
    widgets: list[str] = field(default_factory=list)
    macs: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    successor: "Node | None" = None  # what it was merged into

    @property
    def type(self) -> str:
        return self.types.most_common(1)[0][0]

    @property
    def caption(self) -> str:
        return self.spellings.most_common(1)[0][0]

    @property
    def key(self) -> str:
        return caption_key(self.caption, self.type)

    @property
    def mentions(self) -> int:
        """The passages that name it."""
        return len({each.passage for each in self.evidence})

    @property
    def present(self) -> "Node":
        return self.successor.present if self.successor else self

    def find(self, place: Place) -> "Node | None":
        part = self.parts.get(_key(place[0])) if place else self
        return part.find(place[1:]) if part and place else part

    def reach(self, place: Place) -> "Node":
        """The node of a place below this one. It is made if need be, and its spelling gets a vote."""
        node = self
        for step in place:
            node = node.parts.setdefault(_key(step), Node(node))
            node.types[step.type] += 1
            node.spellings[step.caption] += 1
        return node

    def of_family(self, name: str) -> list["Node"]:
        return [part for (kind, _), part in self.parts.items() if kind == name]

    def descendants(self) -> Iterator["Node"]:
        """An owner comes before its parts."""
        for part in self.parts.values():
            yield part
            yield from part.descendants()

    def remove(self) -> None:
        if self.owner:
            key = (family(self.type), self.key)
            if self.owner.parts.get(key) is not self:  # its commonest spelling has changed
                key = next(key for key, part in self.owner.parts.items() if part is self)
            del self.owner.parts[key]
            self.owner = None

    def absorb(self, other: "Node") -> None:
        """Its own type and spelling stay."""
        other.remove()
        other.successor = self
        self.sure |= other.sure
        for name in ("evidence", "links", "macs", "aliases", "images"):
            getattr(self, name).extend(getattr(other, name))
        for key, part in list(other.parts.items()):
            if key in self.parts:
                self.parts[key].absorb(part)
            else:
                self.parts[key], part.owner = part, self


def _key(step: Step) -> tuple[str, str]:
    return family(step.type), caption_key(step.caption, step.type)

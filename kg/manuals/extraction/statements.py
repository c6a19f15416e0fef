"""One thing that a passage says about one concept."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple


class Step(NamedTuple):
    type: str
    caption: str


# A concept, after its owners: File > Save, or a dialog and then its option.
Place = tuple[Step, ...]


class Quality(IntEnum):
    """How well a text explains a concept."""

    NONE = 0
    USE = 1  # it says how the thing is used in one case
    PURPOSE = 2  # "To do this, click X"
    SUBJECT = 3  # "X does this"
    DEFINITION = 4  # it stands under the thing's own heading, term or row


@dataclass(frozen=True)
class Statement:
    place: Place
    passage: int | None = None  # its number in the file
    sure: bool = True  # if not, the concept must be confirmed elsewhere in the manual
    description: str = ""
    quality: Quality = Quality.NONE
    part: str = ""  # such as Button
    links: tuple[tuple[str, Place], ...] = ()  # (relation, target)
    icon: str = ""  # the source of a picture
    mac: str = ""

    def to_json(self) -> list[Any]:
        return list(vars(self).values())

    @classmethod
    def from_json(cls, values: list[Any]) -> "Statement":
        place, passage, sure, description, quality, part, links, icon, mac = values
        links = tuple((relation, place_from_json(target)) for relation, target in links)
        return cls(place_from_json(place), passage, sure, description, Quality(quality), part, links, icon, mac)


class Figure(NamedTuple):
    """A picture that may be a screenshot."""

    source: str
    window: Place  # that of its section, if it has one
    words: str  # its caption and its section's title


def place_from_json(steps: list[list[str]]) -> Place:
    return tuple(Step(*each) for each in steps)


def menu_place(captions: list[str]) -> Place:
    return tuple(Step("menu", each) for each in captions)

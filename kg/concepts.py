"""An app's concepts and their relations, as plain data."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from kg.errors import BadInputError, NotFoundError, suggestion

TYPES = ("tool", "dialog", "panel", "menu", "shortcut", "key", "item", "action", "option")
KEY_TYPES = ("shortcut", "key")
RELATIONS = ("is_a", "belongs_to", "shortcut", "opened_by")
HIERARCHIES = ("is_a", "belongs_to")  # the relations that may not go round in a circle
SOURCES = ("pack", "manual", "video")  # in order of rank
PATH_SEPARATOR = " > "


def own_part(name: str, owner: str) -> str:
    """What a name adds to its owner's, after punctuation. Empty if it does not begin that way."""
    rest = name.removeprefix(owner).lstrip()
    return rest[1:].strip() if name.startswith(owner) and rest[:1] in tuple("-#>/:") else ""


@dataclass(frozen=True)
class Concept:
    name: str
    type: str
    label: str = ""
    aliases: tuple[str, ...] = ()
    description: str = ""
    is_a: tuple[str, ...] = ()
    belongs_to: tuple[str, ...] = ()
    shortcut: tuple[str, ...] = ()
    opened_by: tuple[str, ...] = ()
    images: tuple[str, ...] = ()
    mac: str = ""
    windows: str = ""
    place: str = ""  # a tool's button in the toolbox, counted from 1; "3.2" is the second tool on the third
    sources: tuple[str, ...] = ("pack",)
    learned: tuple[str, ...] = ()  # the relations whose links only videos gave
    seen_as: tuple[str, ...] = ()  # its captions before the owner renamed it, which the screen still shows
    hidden: bool = False
    documented: tuple[str, ...] = ()  # the relations whose links a manual gave, and no sheet

    @property
    def caption(self) -> str:
        """The concept's own words, without its owners'."""
        return (self.label or self.name).rpartition(PATH_SEPARATOR)[2]

    @property
    def is_stated(self) -> bool:
        """Whether a sheet has it. Otherwise its type and its images are only what was guessed."""
        return not set(self.sources) <= {"video", "manual"}

    def links(self) -> Iterator[tuple[str, str]]:
        """(relation, target name) for each outgoing relation."""
        return ((relation, target) for relation in RELATIONS for target in getattr(self, relation))

    def renamed(self, names: Mapping[str, str]) -> "Concept":
        """With new names for itself and for what it links to."""
        if self.name not in names and not any(target in names for _, target in self.links()):
            return self
        links: dict[str, Any] = {key: tuple(names.get(n, n) for n in getattr(self, key)) for key in RELATIONS}
        return replace(self, name=names.get(self.name, self.name), **links)

    def source_of(self, relation: str) -> str:
        return "video" if relation in self.learned else "manual" if relation in self.documented else "pack"

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "label": self.label or self.name, "type": self.type, "aliases": list(self.aliases)}


class Catalog:
    """All concepts of one app, in name order. Every link's target is among them, unless they only add to others."""

    def __init__(self, app: str, concepts: Iterable[Concept], revision: str = "") -> None:
        self.app = app
        self.revision = revision
        self._by_name = {concept.name: concept for concept in sorted(concepts, key=lambda concept: concept.name)}
        for concept in list(self):
            self._settle_label(concept.name)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self._by_name.values())

    def __len__(self) -> int:
        return len(self._by_name)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Concept:
        return self._by_name[name]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self._by_name)}

    @cached_property
    def visible(self) -> "Catalog":
        """Without what the owner has hidden."""
        return self.only(lambda concept: not concept.hidden)

    def only(self, wanted: Callable[[Concept], bool]) -> "Catalog":
        """The wanted concepts, with the links among them."""
        kept = {concept.name: concept for concept in self if wanted(concept)}
        if len(kept) == len(self):
            return self

        def pruned(concept: Concept) -> Concept:
            if all(target in kept for _, target in concept.links()):
                return concept
            links: dict[str, Any] = {key: tuple(n for n in getattr(concept, key) if n in kept) for key in RELATIONS}
            return replace(concept, **links)

        return Catalog(self.app, map(pruned, kept.values()), self.revision)

    def as_stated(self) -> tuple[Concept, ...]:
        """The concepts with their derived labels left out, so that those follow a later change of name."""
        return tuple(replace(each, label="") if each.label == self.derived_label(each) else each for each in self)

    def of_type(self, *types: str) -> list[Concept]:
        return [concept for concept in self if concept.type in types]

    def incoming(self, name: str, relation: str) -> list[Concept]:
        """The concepts that point at `name` by `relation`."""
        return self._incoming.get((relation, name), [])

    def children(self, name: str) -> list[Concept]:
        return self.incoming(name, "belongs_to")

    def matching(self, text: str) -> list[Concept]:
        """The concepts that a person may mean by `text`: by name, else label, else caption or alias."""
        wanted = text.strip().casefold()
        return next((found[wanted] for found in self._spellings if wanted in found), [])

    def find(self, text: str) -> Concept:
        found = self.matching(text)
        if len(found) > 1:
            raise BadInputError(f"{text!r} may mean {', '.join(repr(each.name) for each in found[:8])}. Name one.")
        if not found:
            raise NotFoundError(f"{self.app} has no concept {text!r}.{suggestion(text, self._by_name, 3)}")
        return found[0]

    def derived_label(self, concept: Concept) -> str:
        """A name that repeats its owner's, then punctuation, is shown as a path."""
        for owner in concept.belongs_to:
            if part := own_part(concept.name, owner):
                return (self._settle_label(owner) if owner in self else owner) + PATH_SEPARATOR + part
        return concept.name

    def _settle_label(self, name: str) -> str:
        if not self[name].label:
            self._by_name[name] = replace(self[name], label=self.derived_label(self[name]))
        return self[name].label

    @cached_property
    def _incoming(self) -> dict[tuple[str, str], list[Concept]]:
        incoming = defaultdict(list)
        for concept in self:
            for link in concept.links():
                incoming[link].append(concept)
        return dict(incoming)

    @cached_property
    def _spellings(self) -> list[dict[str, list[Concept]]]:
        tiers: list[dict[str, list[Concept]]] = [{}, {}, {}]
        for concept in self:
            other = (concept.caption, *concept.aliases, concept.mac, concept.windows)
            for tier, spellings in zip(tiers, [(concept.name,), (concept.label,), other], strict=True):
                for spelling in {spelling.casefold() for spelling in spellings if spelling}:
                    tier.setdefault(spelling, []).append(concept)
        return tiers

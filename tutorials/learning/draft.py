"""Concepts in the making: each one's spellings, links and occurrences, beside those that the app has already."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kg.concepts import KEY_TYPES, Catalog, Concept
from kg.text.english import ARTICLES, WIDGET_KINDS
from kg.text.interface import is_interface_word
from kg.text.terms import words
from vision.boxes import Box

WINDOWS = ("dialog", "panel")
OWNED = ("menu", "option")  # told apart only among those of one owner
LINKS = ("is_a", "shortcut", "opened_by")
SEEN_VOTES, HEARD_VOTES = 100, 1  # the screen spells better than subtitles do
LEAST_MISREAD_LETTERS = 5  # shorter names must match exactly
TWO_SLIPS_LETTERS = 10

_WIDGET = re.compile(rf"\s({'|'.join(WIDGET_KINDS)})$", re.IGNORECASE)


class Occurrence(NamedTuple):
    video: str
    t: float
    box: Box | None = None  # None: it was heard
    said: str = ""
    seconds: float = 0.0  # on screen


@dataclass(eq=False)
class Entry:
    type: str
    owner: "Entry | None" = None
    known: Concept | None = None
    part: str = ""  # such as Slider
    kept_name: str = ""  # an earlier name that the owner's work refers to
    description: str = ""
    icons: list[bytes] = field(default_factory=list)
    spellings: Counter[str] = field(default_factory=Counter)
    links: dict[str, "Counter[Entry]"] = field(default_factory=lambda: {relation: Counter() for relation in LINKS})
    occurrences: list[Occurrence] = field(default_factory=list)
    times: Counter[str] = field(default_factory=Counter)  # seen and heard

    @property
    def caption(self) -> str:
        """Any one reading may be wrong. So real words come first, and then what was read most often."""
        return max(self.spellings, key=lambda each: (-_strange_words(each), self.spellings[each], each))

    @property
    def name(self) -> str:
        if self.known or self.kept_name:
            return self.known.name if self.known else self.kept_name
        if self.type == "option":
            return f"{self.owner.name + '#' if self.owner else ''}{self.caption} {self.part}".strip()
        if self.type == "menu":
            return f"{self.owner.name}-{self.caption}" if self.owner else self.caption
        kind = "" if self.type in KEY_TYPES else f" {self.type.title()}"
        return re.sub(f"{kind}$", "", self.caption, flags=re.IGNORECASE) + kind

    @property
    def best(self) -> Occurrence:
        return max(self.occurrences, key=lambda each: (each.box is not None, each.seconds))

    def occurs(self, occurrence: Occurrence) -> None:
        self.occurrences.append(occurrence)
        self.times["seen" if occurrence.box else "heard"] += 1


class KnownNames:
    """A catalog's concepts by the ways to spell them. It is slow to build, so drafts share it."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.siblings: dict[tuple[str, str | None], dict[str, str]] = defaultdict(dict)
        self.option_owners: dict[str, list[str]] = defaultdict(list)
        for concept in catalog:
            owners: list[str | None] = [*concept.belongs_to] if concept.type in OWNED else []
            spellings = filter(
                None, (*concept.aliases, *concept.seen_as, concept.mac, concept.windows, concept.caption)
            )
            for key in [_key(concept.type, each) for each in spellings]:
                for owner in owners or [None]:
                    self.siblings[_family(concept.type), owner][key] = concept.name
                self.option_owners[key] += concept.belongs_to if concept.type == "option" else ()


class Draft:
    def __init__(self, known: KnownNames) -> None:
        self.entries: list[Entry] = []  # an owner comes before its parts
        self._known = known
        self._known_entries: dict[str, Entry] = {}
        self._siblings: dict[tuple[str, Entry | None], dict[str, Entry]] = defaultdict(dict)
        self._option_owners: dict[str, list[Entry]] = defaultdict(list)

    @property
    def new(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.known]

    def knows(self, name: str) -> bool:
        return name in self._known.catalog

    def known(self, name: str) -> Entry:
        if name not in self._known_entries:
            concept = self._known.catalog[name]
            self._known_entries[name] = Entry(concept.type, known=concept, spellings=Counter([concept.caption]))
            self.entries.append(self._known_entries[name])
        return self._known_entries[name]

    def find(self, kind: str, caption: str, owner: Entry | None = None, apart: Collection[str] = ()) -> Entry | None:
        """A wrong letter or two is a misreading, unless both spellings are among those shown together, `apart`."""
        key, own = _key(kind, caption), self._siblings.get((_family(kind), owner), {})
        known = (
            self._known.siblings.get((_family(kind), owner.name if owner else None), {})
            if not owner or owner.known
            else {}
        )
        if key not in known and key not in own and len(key) >= LEAST_MISREAD_LETTERS and kind not in KEY_TYPES:
            others, slips = {_key(kind, each) for each in apart}, 1 + (len(key) >= TWO_SLIPS_LETTERS)
            for near, _, _ in process.extract(key, [*known, *own], scorer=OSA.distance, score_cutoff=slips, limit=None):
                other = self._known.catalog[known[near]].caption if near in known else own[near].caption
                if near not in others and _may_be_misread(caption, other):
                    key = near
                    break
        return self.known(known[key]) if key in known else own.get(key)

    def entry(self, kind: str, caption: str, owner: Entry | None = None, apart: Collection[str] = ()) -> Entry:
        """The one that `find` gives, or else a new one."""
        found = self.find(kind, caption, owner, apart)
        if found is None:
            found = Entry(kind, owner, spellings=Counter({caption: 0}))
            self._siblings[_family(kind), owner][_key(kind, caption)] = found
            self._option_owners[_key(kind, caption)] += [owner] if owner and kind == "option" else []
            self.entries.append(found)
        return found

    def note(
        self, kind: str, caption: str, occurrence: Occurrence, owner: Entry | None = None, apart: Collection[str] = ()
    ) -> Entry:
        entry = self.entry(kind, caption, owner, apart)
        if not entry.known:
            entry.spellings[caption] += SEEN_VOTES if occurrence.box else HEARD_VOTES
        entry.occurs(occurrence)
        return entry

    def note_keys(self, modifiers: list[str], key: str, occurrence: Occurrence) -> Entry:
        """`modifiers` are spelled as a shortcut's name has them."""
        return self.note("shortcut" if modifiers else "key", keys_name(modifiers, key), occurrence)

    def owners_of(self, caption: str) -> list[Entry]:
        """Whatever has an option that `find` takes for this one, new entries first."""
        keys = [*self._option_owners, *self._known.option_owners]
        alike = process.extract(_key("option", caption), keys, scorer=OSA.distance, score_cutoff=1, limit=None)
        owners = [owner for key, _, _ in alike for owner in self._option_owners.get(key, ())]
        owners += [self.known(name) for key, _, _ in alike for name in self._known.option_owners.get(key, ())]
        return [each for each in dict.fromkeys(owners) if self.find("option", caption, each)]


def keys_name(modifiers: list[str], key: str) -> str:
    return "+".join([*dict.fromkeys(modifiers), key.title()])


def _family(kind: str) -> str:
    """People say "dialog" for a panel, and the other way round."""
    return "window" if kind in WINDOWS else "keys" if kind in KEY_TYPES else kind


@lru_cache(maxsize=100_000)
def _key(kind: str, caption: str) -> str:
    bare = _WIDGET.sub("", caption) if kind == "option" else caption
    parts = [word for word in words(bare) if word not in ARTICLES] or [caption]
    if kind in KEY_TYPES:
        return " ".join(sorted(parts))
    return "".join(parts[:-1] if len(parts) > 1 and kind in (*WINDOWS, "tool") and parts[-1] == kind else parts)


def _strange_words(caption: str) -> int:
    return sum(not is_interface_word(word) for word in re.findall(r"[^\W\d_]{3,}", caption))


def _may_be_misread(one: str, other: str) -> bool:
    """Two names that differ in a number, or in real words as Import and Export do, are two things."""
    if re.findall(r"\d", one) != re.findall(r"\d", other):
        return False
    first, second = (set(words(_WIDGET.sub("", each))) - set(WINDOWS) for each in (one, other))
    return not (first - second and second - first and all(map(is_interface_word, first ^ second)))

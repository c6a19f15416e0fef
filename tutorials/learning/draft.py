"""A pack in the making: the app's concepts, and those that its videos add."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kg.concepts import KEY_TYPES, Catalog, Concept
from kg.text.english import ARTICLES, MODIFIER_NAMES
from kg.text.phrases import split_caption
from kg.text.terms import words
from vision.boxes import Box

MODIFIERS = MODIFIER_NAMES | {"ctri": "Ctrl"}  # as OCR reads it
WINDOWS = ("dialog", "panel")
OWNED = ("menu", "option")  # told apart only among those of one owner


@dataclass(frozen=True)
class Occurrence:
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
    spellings: Counter[str] = field(default_factory=Counter)
    shortcut: "Counter[Entry]" = field(default_factory=Counter)
    opened_by: "Counter[Entry]" = field(default_factory=Counter)
    occurrences: list[Occurrence] = field(default_factory=list)

    @property
    def caption(self) -> str:
        """As most often read, since any one reading may be wrong."""
        return self.spellings.most_common(1)[0][0]

    @property
    def name(self) -> str:
        if self.known:
            return self.known.name
        if self.type == "option":
            return f"{self.owner.name + '#' if self.owner else ''}{self.caption} {self.part}".strip()
        if self.type == "menu":
            return f"{self.owner.name}-{self.caption}" if self.owner else self.caption
        kind = "" if self.type in KEY_TYPES else f" {self.type.title()}"
        return re.sub(f"{kind}$", "", self.caption, flags=re.IGNORECASE) + kind


class Draft:
    def __init__(self, catalog: Catalog) -> None:
        self.known = {each.name: Entry(each.type, known=each, spellings=Counter([each.caption])) for each in catalog}
        self.new: list[Entry] = []
        self._siblings: dict[tuple[str, Entry | None], dict[str, Entry]] = defaultdict(dict)
        self._option_owners: dict[str, list[Entry]] = defaultdict(list)
        for concept in catalog:
            entry = self.known[concept.name]
            spellings = [concept.caption, *concept.aliases, concept.mac, concept.windows]
            if part := split_caption(concept)[1]:
                spellings.append(" ".join(words(concept.caption)[: -len(part)]))
            keys = [_key(concept.type, each) for each in spellings if each]
            owners: list[Entry | None] = [self.known[name] for name in concept.belongs_to if concept.type in OWNED]
            entry.owner = owners[0] if owners else None
            for owner in owners or [None]:
                for key in keys:
                    self._file(entry, owner, key)

    def find(self, kind: str, caption: str, owner: Entry | None = None, apart: tuple[str, ...] = ()) -> Entry | None:
        """A wrong letter or two is a misreading, unless both spellings are among those shown together, `apart`."""
        siblings = self._siblings.get((_family(kind), owner))
        if not siblings:
            return None
        key = _key(kind, caption)
        if key in siblings or len(key) < 5 or kind in KEY_TYPES:
            return siblings.get(key)
        others = {_key(kind, each) for each in apart}
        digits, slips = re.findall(r"\d", key), 1 if len(key) < 12 or not apart else 2
        alike = (each for each in siblings if OSA.distance(each, key) <= slips and re.findall(r"\d", each) == digits)
        return next((siblings[each] for each in alike if each not in others), None)

    def owners_of(self, caption: str) -> list[Entry]:
        """Whatever has an option that `find` takes for this one, new entries first."""
        alike = process.extract(
            _key("option", caption), list(self._option_owners), scorer=OSA.distance, score_cutoff=1, limit=None
        )
        owners = dict.fromkeys(owner for key, _, _ in alike for owner in self._option_owners[key])
        return sorted((each for each in owners if self.find("option", caption, each)), key=lambda e: bool(e.known))

    def note(
        self, kind: str, caption: str, occurrence: Occurrence, owner: Entry | None = None, apart: tuple[str, ...] = ()
    ) -> Entry:
        entry = self.find(kind, caption, owner, apart)
        if entry is None:
            entry = Entry(kind, owner)
            self._file(entry, owner, _key(kind, caption))
            self.new.append(entry)
        if not entry.known:
            # The screen spells better than subtitles do.
            entry.spellings[caption] += 100 if occurrence.box else 1
        entry.occurrences.append(occurrence)
        return entry

    def note_keys(self, modifiers: list[str], key: str, occurrence: Occurrence) -> Entry:
        names = [*dict.fromkeys(MODIFIERS[each.casefold()] for each in modifiers), key.title()]
        return self.note("shortcut" if modifiers else "key", "+".join(names), occurrence)

    def _file(self, entry: Entry, owner: Entry | None, key: str) -> None:
        self._siblings[_family(entry.type), owner][key] = entry
        if owner and entry.type == "option":
            self._option_owners[key].append(owner)


def _family(kind: str) -> str:
    """People say "dialog" for a panel, and the other way round."""
    return "window" if kind in WINDOWS else "keys" if kind in KEY_TYPES else kind


def _key(kind: str, caption: str) -> str:
    parts = [word for word in words(caption) if word not in ARTICLES] or [caption]
    if kind in KEY_TYPES:
        return " ".join(sorted(parts))
    return "".join(parts[:-1] if len(parts) > 1 and kind in (*WINDOWS, "tool") and parts[-1] == kind else parts)

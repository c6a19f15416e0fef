"""The words that a pack says are on screen: titles, and the captions of options and menu items."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kg.concepts import Catalog, Concept
from kg.text.english import WIDGET_KINDS
from vision.boxes import Box
from vision.cues import Word

_WIDGET_WORDS = "|".join([*WIDGET_KINDS, "colou?r button", "text field", "checkbox", "expander", "section"])
WIDGET = re.compile(rf"\s+({_WIDGET_WORDS.replace('dropdown', 'drop-?down')})$", re.IGNORECASE)
BRACKETS = re.compile(r"\s*[(\[].*?([)\]]|$)")
LOOK_ALIKES = str.maketrans("i1|0", "lllo")
HALF_CONVINCING = 2.5  # captions, each of one concept alone


@lru_cache(maxsize=20_000)
def fold(text: str) -> str:
    """Drop what OCR gets wrong and people leave out: case, accents, spaces, punctuation, l against I."""
    plain = unicodedata.normalize("NFKD", text.casefold()).replace("&", "and").replace("colour", "color")
    return "".join(filter(str.isalnum, plain)).translate(LOOK_ALIKES).replace("rn", "m")


def _slips(length: int) -> int:
    return 0 if length < 6 else 1 if length < 16 else 2


class Phrases:
    """Finds phrases in spite of a misread letter, each with the concepts that it stands for and how surely."""

    def __init__(self, entries: Iterable[tuple[str, str, float]]) -> None:
        self.concepts: dict[str, dict[str, float]] = defaultdict(dict)
        self._spellings: dict[str, str] = {}
        for phrase, name, weight in entries:
            if key := fold(phrase):
                self.concepts[key][name] = max(weight, self.concepts[key].get(name, 0))
                self._spellings[key] = phrase
        self._keys = list(self.concepts)

    def find(self, text: str) -> dict[str, float]:
        key = fold(text)
        if key in self.concepts:
            return self.concepts[key]
        found: dict[str, float] = {}
        near = process.extract(key, self._keys, scorer=Levenshtein.distance, score_cutoff=_slips(len(key)), limit=5)
        for other, slips, _ in near:
            # One letter is all the difference between "Export as PNG" and "Export as PNM".
            if all(fold(word) in key for word in self._spellings[other].split() if len(word) < 4 or word.isupper()):
                for name, weight in self.concepts[other].items():
                    found[name] = max(found.get(name, 0), weight - 0.06 * slips)
        return found

    def resembling(self, text: str) -> set[str]:
        near = process.extract(fold(text), self._keys, scorer=Levenshtein.normalized_similarity, score_cutoff=0.78)
        return {name for key, _, _ in near for name in self.concepts[key]}

    def best(self, readings: Iterable[tuple[str, float]]) -> dict[str, float]:
        found: dict[str, float] = {}
        for text, trust in readings:
            for name, weight in self.find(text).items():
                found[name] = max(found.get(name, 0), weight * trust)
        return found


@dataclass
class CaptionMatch:
    """What some words say for one concept."""

    weight: float = 0.0
    lines: int = 0
    options: dict[str, Box] = field(default_factory=dict)

    @property
    def strength(self) -> float:
        return self.weight / (self.weight + HALF_CONVINCING)


class Vocabulary:
    """For the concepts of some types: their titles, and the captions of what belongs to them."""

    def __init__(self, catalog: Catalog, concepts: Sequence[Concept]) -> None:
        self._titles = Phrases(entry for concept in concepts for entry in _titles(catalog, concept))
        panels = (concept for concept in concepts if concept.type == "panel")
        self._first_words = Phrases((word, each.name, 0.6) for each in panels for word in each.caption.split()[:1])
        self._owners: dict[str, list[str]] = defaultdict(list)
        for concept in concepts:
            for owner in (concept.name, *concept.is_a):  # a kind of dialog has that dialog's options too
                for child in catalog.children(owner):
                    self._owners[child.name].append(concept.name)
        self._captions = Phrases(entry for name in self._owners for entry in _captions(catalog[name]))
        self.sizes = Counter(owner for owners in self._owners.values() for owner in owners)

    def titled(self, title: str) -> dict[str, float]:
        """The concepts that may have this title, each from 0 to 1."""
        return self._titles.best(_title_readings(title))

    def titles_in(self, line: str) -> Iterator[tuple[str, dict[str, float]]]:
        """The titles in a row of tabs that was read as one line, longest first at each place."""
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", line).split()
        while words:
            runs = (words[:length] for length in range(min(5, len(words)), 0, -1))
            run = next((run for run in runs if len(fold("".join(run))) > 2 and self._titles.find("".join(run))), None)
            if run:
                yield " ".join(run), self._titles.find("".join(run))
            words = words[len(run or " ") :]

    def nearly_titled(self, title: str) -> set[str]:
        return self._titles.resembling(title)

    def shortened_to(self, title: str) -> dict[str, float]:
        """The panels whose name begins like this: a tab may have room for one word only."""
        return self._first_words.best(_title_readings(title))

    def evidence(self, words: Iterable[Word]) -> dict[str, CaptionMatch]:
        """Each caption counts once, and for less the more concepts have it."""
        found: dict[str, CaptionMatch] = defaultdict(CaptionMatch)
        for word in words:
            options = self._options(word.text)
            owners = {owner for option in options for owner in self._owners[option]}
            fresh = set()
            for option, weight in sorted(options.items(), key=lambda item: -item[1]):
                for owner in self._owners[option]:
                    if option not in found[owner].options and (weight > 0.85 or owner not in fresh):
                        found[owner].options[option] = word.box
                        fresh.add(owner)
            for owner in fresh:
                found[owner].weight += 1 / (1 + math.log(len(owners)))
                found[owner].lines += 1
        return found

    def option(self, owner: str, text: str) -> str | None:
        """The one of a concept's options or items that reads like this."""
        own = {name: weight for name, weight in self._options(text).items() if owner in self._owners[name]}
        return max(own, key=own.__getitem__, default=None)

    def _options(self, text: str) -> dict[str, float]:
        return self._captions.best(_caption_readings(text))


def _titles(catalog: Catalog, concept: Concept) -> Iterator[tuple[str, str, float]]:
    kind = re.compile(rf"\s+({concept.type}|window)\b", re.IGNORECASE)
    yield concept.caption, concept.name, 1.0
    yield kind.sub("", concept.caption), concept.name, 1.0
    yield BRACKETS.sub("", kind.sub("", concept.caption)), concept.name, 0.93
    for alias in concept.aliases:
        yield alias, concept.name, 0.95
        yield kind.sub("", alias), concept.name, 0.88
    for opener in (catalog[name] for name in concept.opened_by):
        if opener.type == "menu":
            yield opener.caption, concept.name, 0.85


def _captions(option: Concept) -> Iterator[tuple[str, str, float]]:
    caption = WIDGET.sub("", option.caption) if option.type == "option" else option.caption
    yield option.caption, option.name, 1.0
    yield caption, option.name, 1.0
    yield BRACKETS.sub("", caption), option.name, 0.9


def _title_readings(title: str) -> Iterator[tuple[str, float]]:
    """A title may carry a file's name, the program's, a version, or an icon misread as a letter."""
    yield title, 1.0
    yield BRACKETS.sub("", title), 0.97
    yield re.sub(r"^\W*\S\s+|^\S(?=[A-Z][a-z])|\s+\S$|^[^\x00-\u024f]+|[^\x00-\u024f]+$", "", title), 0.95
    yield re.sub(r"\s+v?\d+(\.\d+)+.*", "", title), 0.93
    for part in re.split(r"\s[-\u2013\u2014@]\s?|:\s", BRACKETS.sub("", title)):
        yield part, 0.9


def _caption_readings(text: str) -> Iterator[tuple[str, float]]:
    """A caption may run into its value, its shortcut or its check box."""
    yield text, 1.0
    bare = re.sub(r"^\W*\S\s+|^\S(?=[A-Z][a-z])|^[^\x00-\u024f]+", "", text)
    for reading in {text, bare}:
        yield re.split(r":|\.\.|…|\s[-+]?\d|\s*\(|\s*(?:Shift|Ctrl|Alt)\+", reading)[0], 0.95

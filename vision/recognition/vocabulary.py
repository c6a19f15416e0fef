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
LEAST_NAME_CHARACTERS = 3  # shorter text is more likely an icon misread


@lru_cache(maxsize=20_000)
def fold(text: str) -> str:
    """Drop what OCR gets wrong and people leave out: case, accents, spaces, punctuation, l against I."""
    plain = unicodedata.normalize("NFKD", text.casefold()).replace("&", "and").replace("colour", "color")
    return "".join(filter(str.isalnum, plain)).translate(LOOK_ALIKES).replace("rn", "m")


ONE_TYPO_CHARACTERS, TWO_TYPOS_CHARACTERS = 6, 16  # the lengths from which text may have that many
TYPO_PENALTY = 0.06  # taken off a score for each
MOST_NEAR_PHRASES = 5
TYPO_WORD_CHARACTERS = 4  # shorter words, like those in capitals, must be read exactly
LEAST_RESEMBLANCE = 0.78  # normalised Levenshtein similarity


def _allowed_typos(length: int) -> int:
    return 0 if length < ONE_TYPO_CHARACTERS else 1 if length < TWO_TYPOS_CHARACTERS else 2


class Phrases:
    """Looks up text among (phrase, concept name, score) entries, allowing for misread letters."""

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
        allowed = _allowed_typos(len(key))
        near = process.extract(
            key, self._keys, scorer=Levenshtein.distance, score_cutoff=allowed, limit=MOST_NEAR_PHRASES
        )
        for other, typos, _ in near:
            # One letter is all the difference between "Export as PNG" and "Export as PNM".
            words = self._spellings[other].split()
            if all(fold(word) in key for word in words if len(word) < TYPO_WORD_CHARACTERS or word.isupper()):
                for name, weight in self.concepts[other].items():
                    found[name] = max(found.get(name, 0), weight - TYPO_PENALTY * typos)
        return found

    def resembling(self, text: str) -> set[str]:
        near = process.extract(
            fold(text), self._keys, scorer=Levenshtein.normalized_similarity, score_cutoff=LEAST_RESEMBLANCE
        )
        return {name for key, _, _ in near for name in self.concepts[key]}

    def best(self, readings: Iterable[tuple[str, float]]) -> dict[str, float]:
        found: dict[str, float] = {}
        for text, trust in readings:
            for name, weight in self.find(text).items():
                found[name] = max(found.get(name, 0), weight * trust)
        return found


HALF_STRENGTH_WEIGHT = 2.5


@dataclass
class CaptionMatch:
    """How well the words on screen match the captions of one concept's options or items."""

    weight: float = 0.0  # 1 for each matching line, or less if other concepts have that caption too
    lines: int = 0  # how many lines match
    options: dict[str, Box] = field(default_factory=dict)

    @property
    def strength(self) -> float:
        """The weight, on a scale from 0 to 1."""
        return self.weight / (self.weight + HALF_STRENGTH_WEIGHT)


FIRST_WORD_SCORE = 0.6  # for the first word of a panel's name
REMEMBERED_TEXTS = 5000
MOST_TITLE_WORDS = 5  # in one tab
CLEAR_CAPTION_SCORE = 0.85  # above this, one line may match several options of one concept


class Vocabulary:
    """The titles of some concepts, and the captions of their options and items."""

    def __init__(self, catalog: Catalog, concepts: Sequence[Concept]) -> None:
        self._titles = Phrases(entry for concept in concepts for entry in _titles(catalog, concept))
        panels = (concept for concept in concepts if concept.type == "panel")
        self._first_words = Phrases(
            (word, each.name, FIRST_WORD_SCORE) for each in panels for word in each.caption.split()[:1]
        )
        self._owners: dict[str, list[str]] = defaultdict(list)
        for concept in concepts:
            for owner in (concept.name, *concept.is_a):  # a kind of dialog has that dialog's options too
                for child in catalog.children(owner):
                    self._owners[child.name].append(concept.name)
        self._captions = Phrases(entry for name in self._owners for entry in _captions(catalog[name]))
        self._options = lru_cache(REMEMBERED_TEXTS)(lambda text: self._captions.best(_caption_readings(text)))
        self.sizes = Counter(owner for owners in self._owners.values() for owner in owners)

    def titled(self, title: str) -> dict[str, float]:
        """The concepts that may have this title, each from 0 to 1."""
        return self._titles.best(_title_readings(title))

    def titles_in(self, line: str) -> Iterator[tuple[str, dict[str, float]]]:
        """The titles in a row of tabs that was read as one line, longest first at each place."""
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", line).split()
        while words:
            runs = (words[:length] for length in range(min(MOST_TITLE_WORDS, len(words)), 0, -1))
            long_runs = (run for run in runs if len(fold("".join(run))) >= LEAST_NAME_CHARACTERS)
            run = next((run for run in long_runs if self._titles.find("".join(run))), None)
            if run:
                yield " ".join(run), self._titles.find("".join(run))
            words = words[len(run or " ") :]

    def nearly_titled(self, title: str) -> set[str]:
        return self._titles.resembling(title)

    def shortened_to(self, title: str) -> dict[str, float]:
        """The panels whose name begins like this: a tab may have room for one word only."""
        return self._first_words.best(_title_readings(title))

    def evidence(self, words: Iterable[Word]) -> dict[str, CaptionMatch]:
        """Match words to captions, by concept. Each caption counts once, and for less the more concepts have it."""
        found: dict[str, CaptionMatch] = defaultdict(CaptionMatch)
        for word in words:
            options = self._options(word.text)
            owners = {owner for option in options for owner in self._owners[option]}
            fresh = set()
            for option, weight in sorted(options.items(), key=lambda item: -item[1]):
                for owner in self._owners[option]:
                    if option not in found[owner].options and (weight > CLEAR_CAPTION_SCORE or owner not in fresh):
                        found[owner].options[option] = word.box
                        fresh.add(owner)
            for owner in fresh:
                found[owner].weight += 1 / (1 + math.log(len(owners)))
                found[owner].lines += 1
        return found

    def option(self, owner: str, text: str) -> str | None:
        """The name of the option or item of `owner` whose caption best matches `text`."""
        own = self.options_of(owner, text)
        return max(own, key=own.__getitem__, default=None)

    def options_of(self, owner: str, text: str) -> dict[str, float]:
        return {name: weight for name, weight in self._options(text).items() if owner in self._owners[name]}


# The score of each way to write a concept's title or caption. Its own caption scores 1.
ALIAS_SCORE = 0.95
BARE_ALIAS_SCORE = 0.88  # without "dialog", "panel" or "window"
UNBRACKETED_TITLE_SCORE = 0.93
UNBRACKETED_CAPTION_SCORE = 0.9
OPENER_SCORE = 0.85  # the caption of the menu item that opens it


def _titles(catalog: Catalog, concept: Concept) -> Iterator[tuple[str, str, float]]:
    kind = re.compile(rf"\s+({concept.type}|window)\b", re.IGNORECASE)
    yield concept.caption, concept.name, 1.0
    yield kind.sub("", concept.caption), concept.name, 1.0
    yield BRACKETS.sub("", kind.sub("", concept.caption)), concept.name, UNBRACKETED_TITLE_SCORE
    yield from ((kind.sub("", former), concept.name, 1.0) for former in concept.seen_as)
    for alias in concept.aliases:
        yield alias, concept.name, ALIAS_SCORE
        yield kind.sub("", alias), concept.name, BARE_ALIAS_SCORE
    for opener in (catalog[name] for name in concept.opened_by):
        if opener.type == "menu":
            yield opener.caption, concept.name, OPENER_SCORE


def _captions(option: Concept) -> Iterator[tuple[str, str, float]]:
    caption = WIDGET.sub("", option.caption) if option.type == "option" else option.caption
    yield option.caption, option.name, 1.0
    yield caption, option.name, 1.0
    yield from ((WIDGET.sub("", former), option.name, 1.0) for former in option.seen_as)
    yield BRACKETS.sub("", caption), option.name, UNBRACKETED_CAPTION_SCORE


# The factor on a score when text on screen matches only after something is cut from it
WITHOUT_BRACKETS_TRUST = 0.97
WITHOUT_ICON_TRUST = 0.95
WITHOUT_VERSION_TRUST = 0.93
TITLE_PART_TRUST = 0.9
CAPTION_START_TRUST = 0.95


def _title_readings(title: str) -> Iterator[tuple[str, float]]:
    """A title may carry a file's name, the program's, a version, or an icon misread as a letter."""
    yield title, 1.0
    yield BRACKETS.sub("", title), WITHOUT_BRACKETS_TRUST
    yield re.sub(r"^\W*\S\s+|^\S(?=[A-Z][a-z])|\s+\S$|^[^\x00-\u024f]+|[^\x00-\u024f]+$", "", title), WITHOUT_ICON_TRUST
    yield re.sub(r"\s+v?\d+(\.\d+)+.*", "", title), WITHOUT_VERSION_TRUST
    for part in re.split(r"\s[-\u2013\u2014@]\s?|:\s", BRACKETS.sub("", title)):
        yield part, TITLE_PART_TRUST


def _caption_readings(text: str) -> Iterator[tuple[str, float]]:
    """A caption may run into its value, its shortcut or its check box."""
    yield text, 1.0
    bare = re.sub(r"^\W*\S\s+|^\S(?=[A-Z][a-z])|^[^\x00-\u024f]+", "", text)
    for reading in {text, bare}:
        yield re.split(r":|\.\.|…|\s[-+]?\d|\s*\(|\s*(?:Shift|Ctrl|Alt)\+", reading)[0], CAPTION_START_TRUST

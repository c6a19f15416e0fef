"""Mending typos in a question."""

import re
from collections import Counter
from functools import cached_property, lru_cache

from kg.concepts import Catalog
from kg.text.encoder import text_encoder
from kg.text.terms import stem, words

QUESTION_WORDS = words(
    "what which where when does that this there they shortcut keyboard dialog panel tool menu button slider option "
    "window called open opened click clicked pressed picked selected using screen bottom right left about"
)
MIN_LETTERS, MAX_LETTERS = 3, 30  # of a word that may be mended
MAX_LETTERS_FOR_ONE_TYPO = 7  # a longer word may have two
CACHED_WORDS = 10_000
_WORD = re.compile(rf"(?<![\w'\u2019])[A-Za-z]{{{MIN_LETTERS},{MAX_LETTERS}}}(?![\w'\u2019])")


class Speller:
    """Replaces a word that is neither English nor in the pack with the nearest word of the pack or QUESTION_WORDS."""

    def __init__(self, catalog: Catalog, known_terms: dict[str, float]) -> None:
        self._catalog = catalog
        self._known_terms = known_terms
        self._mend = lru_cache(maxsize=CACHED_WORDS)(self._mend_word)

    def __call__(self, text: str) -> str:
        return _WORD.sub(lambda match: self._mend(match[0]), text)

    @cached_property
    def _vocabulary(self) -> list[str]:
        """Likeliest first, since the first of equally near words wins."""
        text = " ".join(f"{each.caption} {' '.join(each.aliases)} {each.description}" for each in self._catalog)
        return [*QUESTION_WORDS, *(word for word, _ in Counter(words(text)).most_common())]

    def _mend_word(self, word: str) -> str:
        lower = word.lower()
        if text_encoder().has_word(lower) or all(stem(part) in self._known_terms for part in words(lower)):
            return word
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        typos = 2 if len(word) > MAX_LETTERS_FOR_ONE_TYPO else 1
        near = process.extractOne(lower, self._vocabulary, scorer=OSA.distance, score_cutoff=typos)
        return near[0] if near else word

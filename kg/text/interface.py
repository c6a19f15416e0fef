"""The words that programs use in their captions, which tell a caption from the user's data and from OCR debris."""

from functools import cache, lru_cache

from kg.settings import BUNDLED
from kg.text.terms import stem

WORDS_FILE = BUNDLED / "text" / "interface-words.txt"
LEAST_MENDED_LETTERS = 5  # a shorter word is one letter away from too many others
LEAST_MENDED_PROGRAMS = 5  # a misreading is mended only into a word that this many programs use


@cache
def program_counts() -> dict[str, int]:
    """For each word, in how many of the counted programs it was."""
    lines = (line.split() for line in WORDS_FILE.read_text(encoding="utf-8").splitlines())
    return {word: int(count) for word, count in lines}


@cache
def _stems() -> frozenset[str]:
    return frozenset(map(stem, program_counts()))


def is_interface_word(word: str) -> bool:
    return word.lower() in program_counts() or (len(word) >= LEAST_MENDED_LETTERS and stem(word.lower()) in _stems())


@lru_cache(maxsize=20_000)
def nearest_interface_word(word: str) -> str | None:
    """The commonest one that is a single letter away, in lower case."""
    from rapidfuzz import process
    from rapidfuzz.distance import Levenshtein

    if len(word) < LEAST_MENDED_LETTERS:
        return None
    counts = program_counts()
    near = process.extract(word.lower(), list(counts), scorer=Levenshtein.distance, score_cutoff=1, limit=None)
    best = max((found for found, _, _ in near), key=counts.__getitem__, default=None)
    return best if best and counts[best] >= LEAST_MENDED_PROGRAMS else None

"""Regrouping captions, which break wherever a line is full, into timed sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, islice, pairwise
from typing import Any

from kg.errors import BadInputError
from kg.runtime.imports import hidden
from tutorials.transcripts.captions import Caption
from tutorials.video import Sentence

# Seconds of silence that end a sentence, and the most words in one: with punctuation to go by, and without.
PAUSE, BARE_PAUSE = 5.0, 1.0
MAX_WORDS, BARE_MAX_WORDS = 60, 24
MIN_WORDS = 4
MAX_SENTENCES = 50_000  # more than one a second for twelve hours
LONGEST_CAPTION = 1000  # characters that may stay one sentence because they are one caption
SPLIT_AT_ONCE = 20_000  # characters, which bounds spaCy's memory
CONTEXT = 200
_DECIMAL_POINT = re.compile(r"\.(?=\d)")
_WORD = re.compile(r"\S{1,200}")
OPENERS = frozenset({"so", "now", "okay", "ok", "next", "then", "and", "but", "let's", "first", "finally", "if"})
DANGLERS = frozenset({"the", "a", "an", "to", "of", "and", "in", "on", "your", "my", "with", "for", "so", "is"})
_STOP = r"[.!?…。\uff01\uff1f।؟]"
_CLOSED = re.compile(rf"{_STOP}[\"'\u201d\u2019)\]]*$")
_INNER_STOP = re.compile(rf"{_STOP}\S{{0,20}}\s|[。\uff01\uff1f].")


def regroup(captions: Sequence[Caption]) -> list[Sentence]:
    """A caption that is one whole sentence keeps its times; elsewhere they are spread over the letters."""
    sentences = list(islice(_sentences(captions), MAX_SENTENCES + 1))
    if len(sentences) > MAX_SENTENCES:
        raise BadInputError(f"The transcript has more than the limit of {MAX_SENTENCES:,} sentences. Split the video.")
    return sorted(sentences, key=lambda sentence: sentence.begin)


def _sentences(captions: Sequence[Caption]) -> Iterator[Sentence]:
    if all(_is_sentence(each.text) for each in captions):
        return (Sentence(round(each.begin, 3), round(each.end, 3), each.text) for each in captions)
    stops = sum(len(_INNER_STOP.findall(_DECIMAL_POINT.sub("", f"{each.text} "))) for each in captions)
    punctuated = stops * MAX_WORDS > sum(len(each.text.split()) for each in captions)
    return (sentence for run in _runs(captions, punctuated) for sentence in _Run(run).sentences(punctuated))


def _is_sentence(text: str) -> bool:
    short = len(text) <= LONGEST_CAPTION
    return short and bool(_CLOSED.search(text)) and not _INNER_STOP.search(text) and not text[0].islower()


def _runs(captions: Sequence[Caption], punctuated: bool) -> list[list[Caption]]:
    """Stretches of one person's speech, which no sentence crosses."""
    runs: list[list[Caption]] = []
    latest: dict[str, list[Caption]] = {}
    for caption in captions:
        run = latest.get(caption.speaker)
        if run is None or _breaks(run[-1], caption, punctuated, interrupted=run is not runs[-1]):
            run = latest[caption.speaker] = []
            runs.append(run)
        run.append(caption)
    return runs


def _breaks(before: Caption, after: Caption, punctuated: bool, interrupted: bool) -> bool:
    pause = after.begin - before.end
    first, _, rest = after.text.partition(" ")
    capital = first[0].isupper() and first.partition("'")[0] != "I"
    if interrupted or not punctuated:
        return pause >= BARE_PAUSE or (not punctuated and capital and bool(rest))
    closed = bool(rest and _CLOSED.search(before.text)) and not first[0].islower() and not before.text.endswith("..")
    return closed or pause >= (2 * BARE_PAUSE if capital else PAUSE)


class _Run:
    def __init__(self, captions: list[Caption]) -> None:
        self._captions = captions
        self._text = " ".join(caption.text for caption in captions)
        self._starts = list(accumulate((len(caption.text) + 1 for caption in captions[:-1]), initial=0))

    def sentences(self, punctuated: bool) -> Iterator[Sentence]:
        for start, stop in pairwise([0, *_sentence_starts(self._text), len(self._text)]):
            words = [word.span() for word in _WORD.finditer(self._text, start, stop)]
            index = bisect_right(self._starts, start) - 1
            whole_caption = (self._starts[index], self._captions[index].text) == (start, self._text[start:stop].strip())
            limit = MAX_WORDS if punctuated else BARE_MAX_WORDS
            for part in (
                [words] if whole_caption and punctuated and stop - start <= LONGEST_CAPTION else self._cut(words, limit)
            ):
                first, last = part[0][0], part[-1][1]
                yield Sentence(self._time(first), max(self._time(first), self._time(last)), self._text[first:last])

    def _cut(self, words: list[tuple[int, int]], limit: int) -> Iterator[list[tuple[int, int]]]:
        """Too long a stretch ends, again and again, at the likeliest place within the limit."""
        start = 0
        while len(words) - start > limit:
            places = range(start + MIN_WORDS, min(start + limit, len(words) - MIN_WORDS) + 1)
            cut = max(places, key=lambda place: self._likelihood(*words[place - 1 : place + 1]) + place / limit / 2)
            yield words[start:cut]
            start = cut
        yield words[start:]

    def _likelihood(self, before: tuple[int, int], after: tuple[int, int]) -> float:
        last, first = self._text[slice(*before)].lower(), self._text[slice(*after)].lower()
        between_captions = self._caption_at(before[0]) is not self._caption_at(after[0])
        pause = self._time(after[0]) - self._time(before[1]) if between_captions else 0
        return 3 * pause + 0.4 * between_captions + last.endswith(",") + (first in OPENERS) - 2 * (last in DANGLERS)

    def _caption_at(self, offset: int) -> Caption:
        return self._captions[bisect_right(self._starts, offset) - 1]

    def _time(self, offset: int) -> float:
        index = bisect_right(self._starts, offset) - 1
        caption = self._captions[index]
        share = (offset - self._starts[index]) / len(caption.text)
        return round(caption.begin + share * (caption.end - caption.begin), 3)


def _sentence_starts(text: str) -> list[int]:
    if not _INNER_STOP.search(text):
        return []
    # spaCy's English rules keep "e.g." and "3.5" whole, but don't split scripts that have no spaces.
    starts = set(_proposed_starts(text))
    lower_case = text.islower()
    # Dots after a name, as in "Save As...", end nothing.
    starts = {start for start in starts if start and text[start - 1] == " " and not text.endswith(".. ", 0, start)}
    starts = {start for start in starts if lower_case or not text[start].islower()}
    return sorted(starts | {stop.end() for stop in re.finditer(r"[。\uff01\uff1f] ?(?=\w)", text)})


def _proposed_starts(text: str) -> Iterator[int]:
    # spaCy peels marks off a word one by one, searching all of it each time. Only a long word's ends matter here.
    text = re.sub(r"\S{40,}", lambda word: word[0][:4] + "x" * (len(word[0]) - 8) + word[0][-4:], text)
    for at in range(0, len(text), SPLIT_AT_ONCE):
        first = max(0, at - CONTEXT)
        piece = _splitter()(text[first : at + SPLIT_AT_ONCE + CONTEXT])
        starts = (first + sentence.start_char for sentence in piece.sents)
        yield from (start for start in starts if at <= start < at + SPLIT_AT_ONCE)


@cache
def _splitter() -> Any:
    # It would import torch wherever that is installed, which takes two seconds, and its rules need none.
    with hidden("torch"):
        import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    # In a tutorial "press B. Now paint" is a key and a full stop far more often than someone's initial.
    rules = pipeline.tokenizer.rules
    pipeline.tokenizer.rules = {text: rule for text, rule in rules.items() if not re.fullmatch(r"\w\.", text)}
    suffixes = [*pipeline.Defaults.suffixes, r"(?:(?<=^[A-Z])|(?<=\+[A-Z]))\."]
    pipeline.tokenizer.suffix_search = spacy.util.compile_suffix_regex(suffixes).search
    return pipeline

"""Answering JSON Lines of questions."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from io import BufferedIOBase, IncrementalNewlineDecoder
from typing import Any

from kg.errors import BadInputError, CuegraphError
from kg.text.encoder import text_encoder
from qa.answering import MAX_QUESTION_LENGTH, Answerer
from tutorials.times import parse_time

Result = dict[str, Any]
GROUP_LINES = 4000
MAX_LINE_LENGTH = 1_000_000


def answer_lines(answerer: Answerer, arrivals: Iterable[Sequence[str]], **options: Any) -> Iterator[Result]:
    """One result for each line that is not blank, in order. A bad line gets an `error`, and the rest go on.

    `arrivals` gives the lines as they come to hand, which for a file is all at once.
    """
    count = 0
    for lines in arrivals:
        for start in range(0, len(lines), GROUP_LINES):
            numbered = enumerate(lines[start : start + GROUP_LINES], count + start + 1)
            yield from _answer_group(answerer, {number: line for number, line in numbered if line.strip()}, options)
        count += len(lines)


def arriving_lines(stream: BufferedIOBase) -> Iterator[list[str]]:
    """Never waits for more than a line, so that a program may ask one question and read its answer."""
    decoder, rest = IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")("replace"), translate=True), ""
    while data := stream.read1(MAX_LINE_LENGTH):
        *lines, rest = (rest + decoder.decode(data)).split("\n")
        yield lines
        if len(rest) > MAX_LINE_LENGTH:
            raise BadInputError(f"A line has over {MAX_LINE_LENGTH:,} characters. Put each question on its own line.")
    yield [rest + decoder.decode(b"", final=True)]


def _answer_group(answerer: Answerer, lines: dict[int, str], options: dict[str, Any]) -> list[Result]:
    """Works through each video in time order, so that it is loaded once and its sentences are matched once."""
    results: dict[int, Result] = {}
    questions: dict[int, dict[str, Any]] = {}
    load = lru_cache(maxsize=1)(answerer.load)

    def fail(number: int, error: CuegraphError) -> None:
        results[number] = {"answer": None, "candidates": [], "error": f"line {number}: {error}"}

    for number, line in lines.items():
        try:
            questions[number] = _arguments(line)
        except CuegraphError as error:
            fail(number, error)
    ordered = sorted(questions.items(), key=lambda item: _moment(item[1]))
    for number, asked in text_encoder().ahead(ordered, lambda item: item[1]["question"].strip()[:MAX_QUESTION_LENGTH]):
        try:
            asked["video"] = load(asked["video"])
            results[number] = answerer.ask(**asked, **options)
        except CuegraphError as error:
            fail(number, error)
    return [results[number] for number in lines]


def _moment(asked: dict[str, Any]) -> tuple[str, int, float]:
    return asked["video"], asked["sentence"] or 0, asked["t"] or 0


def _arguments(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"it is not valid JSON ({error}).") from error
    if not isinstance(record, dict):
        raise BadInputError('it is not an object like {"video": "v1", "t": 34, "question": "What is this?"}.')
    record = {key.strip().lower(): value for key, value in record.items() if value not in (None, "")}
    video, question, sentence, box = (record.get(key) for key in ("video", "question", "sentence", "box"))
    if not isinstance(video, str | int) or not isinstance(question, str):
        raise BadInputError("it needs a 'video' and a 'question', as text.")
    if sentence is not None and not re.fullmatch(r"\d{1,9}(\.0)?", str(sentence)):
        raise BadInputError(f"sentence is {sentence!r}, not a whole number from 0.")
    if box is not None and not (isinstance(box, list) and len(box) == 4 and all(type(each) is int for each in box)):
        raise BadInputError(f"box is {box!r}, not four whole numbers: x, y, width, height.")
    return {
        "video": str(video).strip().encode(errors="replace").decode(),
        "question": question,
        "t": parse_time(record["t"]) if sentence is None and "t" in record else None,
        "sentence": None if sentence is None else int(float(sentence)),
        "previous": str(record["previous"]) if "previous" in record else None,
        "box": box and tuple(box),
    }

"""Answering JSON Lines of questions, or a JSON array of them."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from io import BufferedIOBase, IncrementalNewlineDecoder
from itertools import chain
from typing import Any

from pydantic import ValidationError

from kg.errors import BadInputError, CuegraphError
from kg.runtime.files import MAX_FILE_BYTES
from kg.text.encoder import text_encoder
from qa.answering import Answerer
from qa.answering.fields import QuestionFields
from qa.answering.request import Request

Result = dict[str, Any]
GROUP_LINES = 4000
MAX_LINE_LENGTH = 1_000_000
# The first line of an array of objects, or of an object that is laid out over several lines.
_DOCUMENT = re.compile(r"\[\s*(?:\{|\]?$)|\{$")
_SPACE = re.compile(r"\s*")


def answer_lines(answerer: Answerer, arrivals: Iterable[Sequence[str]], **options: Any) -> Iterator[Result]:
    """One result for each line that is not blank, in order. A bad line gets an `error`, and the rest go on.

    `arrivals` gives the lines as they come to hand, which for a file is all at once.
    """
    for group in question_groups(arrivals):
        yield from _answer_group(answerer, group, options)


def question_groups(arrivals: Iterable[Sequence[str]]) -> Iterator[dict[str, str]]:
    """Each question's JSON, by its place in the input: "line 3" or, in an array, "question 3"."""
    count, unit, begun = 0, "line", False
    arrivals = iter(arrivals)
    for lines in arrivals:
        if not begun and (first := next(filter(None, (line.strip("\ufeff \t\r\n") for line in lines)), "")):
            begun = True
            if _DOCUMENT.match(first):
                lines, unit, count = _items(chain([""] * count, lines, chain.from_iterable(arrivals))), "question", 0
        for start in range(0, len(lines), GROUP_LINES):
            numbered = enumerate(lines[start : start + GROUP_LINES], count + start + 1)
            yield {f"{unit} {number}": line for number, line in numbered if line.strip()}
        count += len(lines)


def _items(lines: Iterable[str]) -> list[str]:
    """The questions in arrays or objects that follow one another, however they are laid out."""
    kept, size = [], 0
    for line in lines:
        kept.append(line.rstrip("\r\n").lstrip("\ufeff"))
        if (size := size + len(line) + 1) > MAX_FILE_BYTES:
            raise BadInputError(f"The batch is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB. Split it.")
    text, items, position = "\n".join(kept).rstrip(), [], 0
    try:
        while position < len(text) and (space := _SPACE.match(text, position)):
            value, position = json.JSONDecoder().raw_decode(text, space.end())
            items += [json.dumps(item, ensure_ascii=False) for item in (value if isinstance(value, list) else [value])]
    except (ValueError, RecursionError) as error:
        raise BadInputError(
            f"The batch is not valid JSON ({error}). Fix it, or put one object on each line."
        ) from error
    return items


def arriving_lines(stream: BufferedIOBase) -> Iterator[list[str]]:
    """Never waits for more than a line, so that a program may ask one question and read its answer."""
    decoder, rest = IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")("replace"), translate=True), ""
    while data := stream.read1(MAX_LINE_LENGTH):
        *lines, rest = (rest + decoder.decode(data)).split("\n")
        yield lines
        if len(rest) > MAX_LINE_LENGTH:
            raise BadInputError(f"A line has over {MAX_LINE_LENGTH:,} characters. Put each question on its own line.")
    yield [rest + decoder.decode(b"", final=True)]


def _answer_group(answerer: Answerer, lines: dict[str, str], options: dict[str, Any]) -> list[Result]:
    """Works through each video in time order, so that it is loaded once and its sentences are matched once."""
    results: dict[str, Result] = {}
    questions: dict[str, tuple[str, Request]] = {}
    load = lru_cache(maxsize=1)(answerer.load)

    def fail(place: str, error: CuegraphError) -> None:
        results[place] = {"answer": None, "candidates": [], "error": f"{place}: {error}"}

    for place, line in lines.items():
        try:
            questions[place] = _request(line, options)
        except CuegraphError as error:
            fail(place, error)
    ordered = sorted(questions.items(), key=lambda item: _moment(*item[1]))
    for place, (video, request) in text_encoder().ahead(ordered, lambda item: item[1][1].text):
        try:
            results[place] = answerer.answer(load(video), request).to_json()
        except CuegraphError as error:
            fail(place, error)
    return [results[place] for place in lines]


def _moment(video: str, request: Request) -> tuple[str, int, float]:
    return video, request.position.sentence or 0, request.position.t or 0


def _request(line: str, options: dict[str, Any]) -> tuple[str, Request]:
    """The id of the line's video, and what is asked about it."""
    if "\ufffd" in line:
        raise BadInputError("it has bytes that are not in the UTF-8 encoding. Send it as UTF-8.")
    try:
        record = json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"it is not valid JSON ({error}).") from error
    if not isinstance(record, dict):
        raise BadInputError('it is not an object like {"video": "v1", "t": 34, "question": "What is this?"}.')
    record = {key.strip().lower(): value for key, value in record.items() if value not in (None, "")}
    try:
        fields = QuestionFields.model_validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInputError(f"{first['loc'][0]}: {first['msg']}.") from error
    t = fields.t if fields.sentence is None else None
    request = Request.checked(fields.question, t, fields.sentence, fields.previous, fields.box, **options)
    return fields.video.strip(), request

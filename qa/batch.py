"""Answering JSON Lines of questions."""

import codecs
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from io import BufferedIOBase, IncrementalNewlineDecoder
from typing import Any

from pydantic import ValidationError

from kg.errors import BadInputError, CuegraphError
from kg.text.encoder import text_encoder
from qa.answering import Answerer
from qa.answering.fields import QuestionFields
from qa.answering.request import Request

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
    questions: dict[int, tuple[str, Request]] = {}
    load = lru_cache(maxsize=1)(answerer.load)

    def fail(number: int, error: CuegraphError) -> None:
        results[number] = {"answer": None, "candidates": [], "error": f"line {number}: {error}"}

    for number, line in lines.items():
        try:
            questions[number] = _request(line, options)
        except CuegraphError as error:
            fail(number, error)
    ordered = sorted(questions.items(), key=lambda item: _moment(*item[1]))
    for number, (video, request) in text_encoder().ahead(ordered, lambda item: item[1][1].text):
        try:
            results[number] = answerer.answer(load(video), request).to_json()
        except CuegraphError as error:
            fail(number, error)
    return [results[number] for number in lines]


def _moment(video: str, request: Request) -> tuple[str, int, float]:
    return video, request.position.sentence or 0, request.position.t or 0


def _request(line: str, options: dict[str, Any]) -> tuple[str, Request]:
    """The id of the line's video, and what is asked about it."""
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

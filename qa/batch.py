"""Answering JSON Lines of questions."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from kg.errors import CuegraphError
from qa.answering import Answerer


def answer_lines(answerer: Answerer, lines: Iterable[str], **options: Any) -> Iterator[dict[str, Any]]:
    """One result for each line that is not blank, in order. A bad line gets an `error`, and the rest go on."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield answerer.ask(**_arguments(line), **options)
            except CuegraphError as error:
                yield {"answer": None, "candidates": [], "error": f"line {number}: {error}"}


def _arguments(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise CuegraphError(f"it is not valid JSON ({error}).") from error
    if not isinstance(record, dict):
        raise CuegraphError('it is not an object like {"video": "v1", "t": 34, "question": "What is this?"}.')
    record = {key.strip().lower(): value for key, value in record.items() if value not in (None, "")}
    video, question, sentence, box = (record.get(key) for key in ("video", "question", "sentence", "box"))
    if not isinstance(video, str | int) or not isinstance(question, str):
        raise CuegraphError("it needs a 'video' and a 'question', as text.")
    if sentence is not None and not str(sentence).removesuffix(".0").isdecimal():
        raise CuegraphError(f"sentence is {sentence!r}, not a whole number from 0.")
    if box is not None and not (isinstance(box, list) and len(box) == 4 and all(type(each) is int for each in box)):
        raise CuegraphError(f"box is {box!r}, not four whole numbers: x, y, width, height.")
    return {
        "video": str(video).strip().encode(errors="replace").decode(),
        "question": question,
        "t": record.get("t") if sentence is None else None,
        "sentence": None if sentence is None else int(float(sentence)),
        "previous": str(record["previous"]) if "previous" in record else None,
        "box": box and tuple(box),
    }

"""What viewers teach the library: corrected answers, and questions that got none."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from kg.concepts import Catalog
from kg.errors import BadInputError, NotFoundError
from kg.graph import Graph, Record, Transaction
from kg.text.terms import words
from qa.answering.request import question_text
from qa.answering.subjects import refers_back, same_subject
from qa.index.catalogs import catalog_at
from qa.query import Query
from tutorials.store import find_videos, unknown_video
from tutorials.times import parse_time
from tutorials.video import SILENT_MOMENT, Sentence, Video
from vision.boxes import Box

MAX_CORRECTIONS_PER_VIDEO = 1000
MAX_UNANSWERED_PER_VIDEO = 50
MAX_UNANSWERED_LISTED = 500
Result = TypeVar("Result")


def correct(
    graph: Graph,
    video: str,
    t: float | str,
    question: str,
    answer: str | None,
    follows: str = "",
    *,
    previous: str | None = None,
    box: tuple[int, int, int, int] | None = None,
) -> Record:
    """Store the right answer as a labelled question. It holds at once for those words, moment and subject.

    Args:
        answer: a concept's name, label or alias; None where the right reply is "I don't know".
        follows: the question asked just before, if this one follows it up.
        previous, box: as they were given to `ask`.
    """
    seconds, text, follows = parse_time(t), question_text(question), follows and question_text(follows)
    if not words(text):
        raise BadInputError(f"Cannot store the question {text[:40]!r}, which has no words.")

    def work(transaction: Transaction, _: Video) -> Record:
        found = find_videos(transaction, [video])[video]
        revision = next(row["revision"] for row in transaction.read("apps") if row["app"] == found.app)
        catalog = catalog_at(graph, found.app, revision)
        try:
            name = None if answer is None else catalog.find(answer).name
        except NotFoundError as error:
            raise BadInputError(str(error)) from error  # what is not found is a value, not the correction
        new = Query(text, found, seconds, found.sentence_at(seconds), previous, Box(*box) if box else None)
        stored = list_corrections(transaction, video)
        replaces = next((each["number"] for each in stored if _is_replaced(each, new, follows, catalog)), None)
        if replaces is None and len(stored) >= MAX_CORRECTIONS_PER_VIDEO:
            raise BadInputError(f"Video {video!r} has {len(stored):,} corrections, which is the limit. Remove some.")
        asked = {
            "video": video,
            "t": seconds,
            "sentence": new.sentence,
            "text": text,
            "box": box and list(box),
            "replaces": replaces,
        }
        written = transaction.write("correction_write", answer=name, follows=follows, previous=previous, **asked)
        transaction.write("unanswered_delete", video=video, key=_key(found, seconds, text, previous))
        return next(each for each in list_corrections(transaction, video) if each["number"] == written[0]["number"])

    return _locked(graph, video, work)


def _is_replaced(stored: Record, new: Query, follows: str, catalog: Catalog) -> bool:
    if words(stored["question"]) != words(new.text) or not new.video.same_moment(stored["t"], new.t):
        return False
    # With no last answer to go by, only the question before tells what "it" was.
    if (
        refers_back(new.text)
        and not (stored["previous"] and new.previous)
        and words(stored["follows"]) != words(follows)
    ):
        return False
    old = replace(new, t=stored["t"], previous=stored["previous"], box=stored["box"] and Box(*stored["box"]))
    return same_subject(old, None, new, catalog)


def list_corrections(graph: Graph | Transaction, video: str | None = None) -> list[Record]:
    """{video, app, title, number, t, question, follows, previous, box, answer} of each, newest first."""
    return graph.read("corrections", id=video)


def remove_correction(graph: Graph, video: str, number: int) -> bool:
    """Returns whether there was one."""
    rows = _locked(
        graph, video, lambda transaction, _: transaction.write("correction_delete", video=video, number=number)
    )
    return bool(rows[0]["found"])


def note_unanswered(graph: Graph, video: str, t: float, question: str, previous: str | None = None) -> None:
    """Count a question that got "I don't know". Each video keeps only those asked most lately."""

    def work(transaction: Transaction, found: Video) -> None:
        asked = {"key": _key(found, t, question, previous), "t": t, "text": question, "previous": previous}
        transaction.write("unanswered_write", video=video, kept=MAX_UNANSWERED_PER_VIDEO, **asked)

    _locked(graph, video, work)


def list_unanswered(graph: Graph) -> list[Record]:
    """{video, app, title, key, t, question, previous, times} of each, most asked first."""
    return graph.read("unanswered", limit=MAX_UNANSWERED_LISTED)


def dismiss_unanswered(graph: Graph, video: str, key: str, dismissed: bool = True) -> bool:
    """Take a question off the list or, to undo that, put it back. Returns whether anything changed."""
    marking = {"video": video, "key": key, "dismissed": dismissed}
    rows = _locked(graph, video, lambda transaction, _: transaction.write("unanswered_dismiss", **marking))
    return bool(rows[0]["found"])


def _key(video: Video, t: float, question: str, previous: str | None) -> str:
    """The same for the same words at the same moment, after the same answer if they may refer to it."""
    sentence = video.sentence_at(t)
    moment = t // SILENT_MOMENT if sentence is None else sentence
    subject = previous if previous and refers_back(question) else ""
    return hashlib.blake2b(f"{moment:.0f} {words(question)}{subject}".encode(), digest_size=8).hexdigest()


def _locked(graph: Graph, video: str, work: Callable[[Transaction, Video], Result]) -> Result:
    """Run `work` on the video as it is once every other writer of its app has finished."""

    def timing(transaction: Transaction) -> Video:
        """With only the times at which its sentences begin."""
        for row in transaction.read("video_timing", id=video):
            return Video(video, row["app"], "", row["duration"], tuple(Sentence(t, t, "") for t in row["begins"]))
        raise unknown_video(graph, video)

    def locked(transaction: Transaction) -> Result:
        transaction.write("app_lock", app=timing(transaction).app)
        return work(transaction, timing(transaction))

    return graph.transaction(locked)

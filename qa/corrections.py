"""What viewers teach the library: corrected answers, and questions that got none."""

import hashlib
from collections.abc import Callable
from typing import TypeVar

from kg.errors import BadInputError, NotFoundError
from kg.graph import Graph, Record, Transaction
from kg.text.terms import words
from qa.answering.request import question_text
from qa.index.catalogs import catalog_at
from tutorials.store import unknown_video
from tutorials.times import parse_time
from tutorials.video import SILENT_MOMENT, Sentence, Video

MAX_CORRECTIONS_PER_VIDEO = 1000
MAX_UNANSWERED_PER_VIDEO = 50
MAX_UNANSWERED_LISTED = 500
Result = TypeVar("Result")


def correct(graph: Graph, video: str, t: float | str, question: str, answer: str | None, follows: str = "") -> Record:
    """Store the right answer as a labelled question. It holds at once for those words at that moment.

    Args:
        answer: a concept's name, label or alias; None where the right reply is "I don't know".
        follows: the question asked just before, if this one follows it up.
    """
    seconds, text, follows = parse_time(t), question_text(question), follows and question_text(follows)
    if not words(text):
        raise BadInputError(f"Cannot store the question {text[:40]!r}, which has no words.")

    def work(transaction: Transaction, found: Video) -> Record:
        revision = next(row["revision"] for row in transaction.read("apps") if row["app"] == found.app)
        try:
            name = None if answer is None else catalog_at(graph, found.app, revision).find(answer).name
        except NotFoundError as error:
            raise BadInputError(str(error)) from error  # what is not found is a value, not the correction
        stored = list_corrections(transaction, video)
        same = [
            each for each in stored if words(each["question"]) == words(text) and found.same_moment(each["t"], seconds)
        ]
        if not same and len(stored) >= MAX_CORRECTIONS_PER_VIDEO:
            raise BadInputError(f"Video {video!r} has {len(stored):,} corrections, which is the limit. Remove some.")
        number = (
            max(each["number"] for each in same) if same else max((each["number"] + 1 for each in stored), default=0)
        )
        place = {"video": video, "t": seconds, "sentence": found.sentence_at(seconds)}
        transaction.write("correction_write", number=number, text=text, answer=name, follows=follows, **place)
        transaction.write("unanswered_delete", video=video, key=_key(found, seconds, text))
        return next(each for each in list_corrections(transaction, video) if each["number"] == number)

    return _locked(graph, video, work)


def list_corrections(graph: Graph | Transaction, video: str | None = None) -> list[Record]:
    """{video, app, title, number, t, question, answer} of each, newest first."""
    return graph.read("corrections", id=video)


def remove_correction(graph: Graph, video: str, number: int) -> bool:
    """Returns whether there was one."""
    rows = _locked(
        graph, video, lambda transaction, _: transaction.write("correction_delete", video=video, number=number)
    )
    return bool(rows[0]["found"])


def note_unanswered(graph: Graph, video: str, t: float, question: str) -> None:
    """Count a question that got "I don't know". Each video keeps only those asked most lately."""

    def work(transaction: Transaction, found: Video) -> None:
        key = _key(found, t, question)
        transaction.write("unanswered_write", video=video, key=key, t=t, text=question, kept=MAX_UNANSWERED_PER_VIDEO)

    _locked(graph, video, work)


def list_unanswered(graph: Graph) -> list[Record]:
    """{video, app, title, key, t, question, times} of each, most asked first."""
    return graph.read("unanswered", limit=MAX_UNANSWERED_LISTED)


def dismiss_unanswered(graph: Graph, video: str, key: str) -> bool:
    """Returns whether there was one."""
    rows = _locked(graph, video, lambda transaction, _: transaction.write("unanswered_delete", video=video, key=key))
    return bool(rows[0]["found"])


def _key(video: Video, t: float, question: str) -> str:
    """The same for the same words at the same moment."""
    sentence = video.sentence_at(t)
    moment = t // SILENT_MOMENT if sentence is None else sentence
    return hashlib.blake2b(f"{moment:.0f} {words(question)}".encode(), digest_size=8).hexdigest()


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

"""Importing transcripts and labelled questions. Every file is checked before anything is written."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from kg.catalog import load_catalog
from kg.concepts import Catalog
from kg.errors import BadInputError, CuegraphError
from kg.graph import Graph, Transaction
from kg.runtime.progress import track
from tutorials import store
from tutorials.importing.pstuts import read_pstuts
from tutorials.importing.questions import load_questions, read_question_sheet, with_exact_answers, write_questions
from tutorials.linking.mentions import MentionLinker
from tutorials.video import Question, Video

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
ROWS_PER_TRANSACTION = 40_000
CORRECTIONS = "corrections"
SENTENCE_ROWS = 4  # with its embedding, a sentence takes the memory of this many questions
VIDEOS_PER_QUERY = 10
QuestionSets = dict[tuple[str, str], list[Question]]


@dataclass(frozen=True)
class Imported:
    app: str
    videos: int
    sentences: int
    questions: int
    splits: dict[str, int]
    changed_videos: int


class _OvertakenError(CuegraphError):
    """Another command changed what an import had read before it could write."""


def import_files(graph: Graph, paths: Sequence[Path], app: str) -> Imported:
    """Import PsTuts JSON files and sheets of questions. What is already in the graph is left as it is."""
    try:
        return _import_once(graph, paths, app)
    except _OvertakenError:
        return _import_once(graph, paths, app)


def _import_once(graph: Graph, paths: Sequence[Path], app: str) -> Imported:
    catalog = load_catalog(graph, app, hidden=True)
    videos, sets = _read_files(graph, paths, catalog)
    files = {str(path.resolve()) for path in paths}
    asked: dict[str, QuestionSets] = defaultdict(dict)
    for key, questions in sets.items():
        asked[key[0]][key] = questions
    ids = list(dict.fromkeys([*videos, *asked]))
    stored = store.find_videos(graph, ids)
    merged = (_merged(video, stored.get(video.id)) for video in videos.values())
    changed = {video.id: video for video in merged if video != stored.get(video.id)}
    linker = cache(partial(MentionLinker, catalog))

    def write(transaction: Transaction, group: list[str], encoded: list[Video]) -> set[str]:
        revision = transaction.write("app_lock", app=catalog.app)[0]["revision"]
        now = store.find_videos(transaction, group)
        if revision != catalog.revision or any(now.get(each) != stored.get(each) for each in group):
            raise _OvertakenError(f"Other commands changed {catalog.app} during the import. Run it again.")
        # Neo4j holds a query's parameters at several times their size.
        for start in range(0, len(encoded), VIDEOS_PER_QUERY):
            store.write_videos(transaction, encoded[start : start + VIDEOS_PER_QUERY], linker())
        before = _by_video_and_split(load_questions(transaction, group))
        wanted = {key: _beside(before.get(key, []), new, files) for each in group for key, new in asked[each].items()}
        different = {key: new for key, new in wanted.items() if new != before.get(key)}
        if different:
            write_questions(transaction, catalog.app, different)
        return {video.id for video in encoded} | {video for video, _ in different}

    rows = {each: sum(map(len, asked[each].values())) for each in ids}
    rows |= {each: rows[each] + SENTENCE_ROWS * len(video.sentences) for each, video in changed.items()}
    touched: set[str] = set()
    for group in track(_groups(rows), "Importing"):
        encoded = store.with_vectors([changed[each] for each in group if each in changed])
        touched |= graph.transaction(partial(write, group=group, encoded=encoded))
    splits = Counter(question.split for questions in sets.values() for question in questions)
    sentences = sum(len(video.sentences) for video in videos.values())
    return Imported(catalog.app, len(ids), sentences, splits.total(), dict(splits), len(touched))


def _groups(rows: dict[str, int]) -> list[list[str]]:
    """Whole videos, as many to a transaction as the server's memory holds with ease."""
    groups: list[list[str]] = []
    room = 0
    for video, count in rows.items():
        if not groups or count > room:
            groups.append([])
            room = ROWS_PER_TRANSACTION
        groups[-1].append(video)
        room -= count
    return groups


def _read_files(graph: Graph, paths: Sequence[Path], catalog: Catalog) -> tuple[dict[str, Video], QuestionSets]:
    videos: dict[str, Video] = {}
    questions: list[Question] = []

    @cache
    def find_video(video_id: str) -> Video:
        return _same_app(videos.get(video_id) or store.load_video(graph, video_id), catalog.app)

    distinct = {path.resolve(): path for path in paths}.values()
    # Sheets come last, as they may ask about the JSON files' videos.
    for path in sorted(distinct, key=lambda path: path.suffix.lower() in SHEET_SUFFIXES):
        if path.suffix.lower() in SHEET_SUFFIXES:
            labelled = read_question_sheet(path, find_video)
        else:
            labelled = []
            for video, asked in read_pstuts(path, catalog.app):
                if videos.setdefault(video.id, video) != video:
                    raise BadInputError(f"{path}: two different videos have the id {video.id!r}. Give one another id.")
                labelled += asked
        place: dict[str, Any] = {"split": _split_of(path), "file": str(path.resolve())}
        questions += [replace(each, **place) for each in with_exact_answers(labelled, catalog, path)]
    return videos, _by_video_and_split(questions)


def _split_of(path: Path) -> str:
    """The split of the player's corrections is closed to files."""
    return path.stem.lower() + "-imported" * (path.stem.lower() == CORRECTIONS)


def _beside(stored: list[Question], new: list[Question], files: set[str]) -> list[Question]:
    """A file replaces its own questions, and those that it asks again. Another file of the same stem keeps the rest."""
    restated = {(each.t, each.text, each.follows) for each in new}
    kept = [each for each in stored if each.file not in files and (each.t, each.text, each.follows) not in restated]
    return sorted([*kept, *new], key=lambda each: each.file)


def _merged(video: Video, stored: Video | None) -> Video:
    """A transcript does not replace what was seen in the video's file."""
    if stored is None:
        return video
    _same_app(stored, video.app)
    if not stored.width:
        return video
    return replace(stored, title=video.title, description=video.description, sentences=video.sentences)


def _same_app(video: Video, app: str) -> Video:
    if video.app != app:
        raise BadInputError(f"The id {video.id!r} belongs to a video of {video.app}, not of {app}. Use another id.")
    return video


def _by_video_and_split(questions: Sequence[Question]) -> QuestionSets:
    sets = defaultdict(list)
    for question in questions:
        sets[question.video, question.split].append(question)
    return dict(sets)

"""Importing transcripts and labelled questions, all files or none."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from kg.catalog import load_catalog
from kg.concepts import Catalog
from kg.errors import CuegraphError
from kg.graph import Graph, Transaction
from tutorials import store
from tutorials.mentions import MentionLinker
from tutorials.pstuts import read_pstuts
from tutorials.questions import load_questions, read_question_sheet, with_exact_answers, write_questions
from tutorials.video import Question, Video

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
MAX_SENTENCES_AT_ONCE = 20_000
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
    catalog = load_catalog(graph, app)
    videos, sets = _read_files(graph, paths, catalog)
    ids = list(videos.keys() | {video for video, _ in sets})
    stored = store.find_videos(graph, ids)
    merged = [_merged(video, stored.get(video.id)) for video in videos.values()]
    changed = [video for video in merged if video != stored.get(video.id)]
    written = sum(len(video.sentences) for video in changed)
    graph.require_room(written, MAX_SENTENCES_AT_ONCE, "sentences", "Import fewer videos at a time")
    changed = store.with_vectors(changed)

    def write(transaction: Transaction) -> set[str]:
        revision = transaction.write("app_lock", app=catalog.app)[0]["revision"]
        if revision != catalog.revision or store.find_videos(transaction, ids) != stored:
            raise _OvertakenError(
                f"Other commands changed {catalog.app} during the import, so nothing was imported. Run it again."
            )
        if changed:
            linker = MentionLinker(catalog)
            # Neo4j holds a query's parameters at several times their size.
            for start in range(0, len(changed), VIDEOS_PER_QUERY):
                store.write_videos(transaction, changed[start : start + VIDEOS_PER_QUERY], linker)
        before = _by_video_and_split(load_questions(transaction, ids))
        different = {key: questions for key, questions in sets.items() if questions != before.get(key)}
        if different:
            write_questions(transaction, catalog.app, different)
        return {video.id for video in changed} | {video for video, _ in different}

    touched = graph.transaction(write)
    splits = Counter(question.split for questions in sets.values() for question in questions)
    sentences = sum(len(video.sentences) for video in videos.values())
    return Imported(catalog.app, len(ids), sentences, splits.total(), dict(splits), len(touched))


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
                    raise CuegraphError(f"{path}: two different videos have the id {video.id!r}. Give one another id.")
                labelled += asked
        questions += with_exact_answers(labelled, catalog, path)
    return videos, _by_video_and_split(questions)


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
        raise CuegraphError(f"The id {video.id!r} belongs to a video of {video.app}, not of {app}. Use another id.")
    return video


def _by_video_and_split(questions: Sequence[Question]) -> QuestionSets:
    sets = defaultdict(list)
    for question in questions:
        sets[question.video, question.split].append(question)
    return dict(sets)

"""Videos in the graph."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kg.errors import BadInputError, NotFoundError, suggestion
from kg.graph import Graph, Record, Transaction
from kg.manuals.quoting import quote_passages
from kg.runtime.progress import track
from kg.settings import BUNDLED
from kg.text.encoder import DIMENSIONS, text_encoder
from kg.text.terms import terms
from tutorials.ingest.origins import Transcript
from tutorials.learning.findings import write_findings
from tutorials.learning.library import learn
from tutorials.linking.matching import locked_namers
from tutorials.linking.mentions import MentionLinker
from tutorials.sightings import load_sightings
from tutorials.video import Sentence, Video
from vision.boxes import Box
from vision.cues import Cue
from vision.steps.step import Step

PROPERTIES = ("title", "duration", "description", "source", "width", "height")
CUE_PROPERTIES = ("type", "name", "begin", "end", "confidence", "title", "chosen", "level")
# Raise this with any change to how sightings are named or learned from. Stored videos are then matched again.
MATCHING_VERSION = "/2"
BATCH = 20


def list_videos(graph: Graph | Transaction, app: str | None = None) -> list[Record]:
    """{id, app, title, duration} of each video, in natural order: v2 before v10."""
    return sorted(graph.read("videos", app=app), key=lambda row: (row["app"], len(row["id"]), row["id"]))


def find_videos(graph: Graph | Transaction, ids: Sequence[str], vectors: bool = False) -> dict[str, Video]:
    """Those of the videos that exist, by id."""
    # A few at a time, since the driver's lists of floats take eight times the memory of the arrays made from them.
    batches = (list(ids[start : start + BATCH]) for start in range(0, len(ids), BATCH))
    rows = (row for batch in batches for row in graph.read("video_contents", ids=batch, vectors=vectors))
    return {row["id"]: video_from_record(row) for row in rows}


def load_video(graph: Graph, video_id: str, vectors: bool = False) -> Video:
    video = find_videos(graph, [video_id], vectors).get(video_id)
    if video is None:
        raise unknown_video(graph, video_id)
    return video


def unknown_video(graph: Graph, video_id: str) -> NotFoundError:
    hint = suggestion(video_id, (row["id"] for row in list_videos(graph)), 3)
    remedy = (
        f"{hint} 'video list' shows them all." if hint else " Add some with 'kg load', 'video add' or 'data import'."
    )
    return NotFoundError(f"There is no video {video_id!r}.{remedy}")


def video_from_record(row: Record) -> Video:
    cues = map(_cue, [*row["cues"], *json.loads(row["unknown_cues"])])
    vectors = None if row["vectors"] is None else np.array(row["vectors"], np.float32).reshape(-1, DIMENSIONS)
    return Video(
        id=row["id"],
        app=row["app"],
        sentences=tuple(Sentence(*sentence) for sentence in row["sentences"]),
        cues=tuple(sorted(cues, key=lambda cue: (cue.begin, cue.end, cue.type, cue.name or ""))),
        steps=tuple(map(Step.from_json, row["steps"])),
        packed_surfaces=bytes(row["surfaces"] or b""),
        revision=row["revision"],
        vectors=vectors,
        **{name: row["properties"][name] for name in PROPERTIES},
    )


def with_vectors(videos: Sequence[Video]) -> list[Video]:
    """The videos with their sentences' embeddings. Do this before a transaction, so that it stays short."""
    texts = [sentence.text for video in videos for sentence in video.sentences]
    vectors = text_encoder().encode(texts, "Sentences") if texts else np.zeros((0, DIMENSIONS), np.float32)
    parts = np.split(vectors, np.cumsum([len(video.sentences) for video in videos]))
    return [replace(video, vectors=part) for video, part in zip(videos, parts, strict=False)]


def write_videos(
    transaction: Transaction, videos: Sequence[Video], linker: MentionLinker, transcript: str = Transcript.IMPORTED
) -> None:
    """Add or replace videos of one app, whose lock the transaction holds. Their questions stay, at the same times."""
    rows = []
    for video in videos:
        if video.vectors is None:
            raise ValueError(f"video {video.id!r} has no sentence vectors; see with_vectors")
        sentences = [
            each.to_json() | {"vector": vector, "terms": " ".join(terms(each.text))}
            for each, vector in zip(video.sentences, video.vectors.tolist(), strict=True)
        ]
        properties = {name: getattr(video, name) for name in PROPERTIES}
        rows.append({"id": video.id, "app": video.app, "properties": properties, "sentences": sentences})
    transaction.write("videos_write", videos=rows, transcript=str(transcript))
    transaction.write("questions_attach", ids=[video.id for video in videos])
    write_links(transaction, videos, linker)


def write_links(transaction: Transaction, videos: Sequence[Video], linker: MentionLinker) -> None:
    """Replace what the videos show and what their sentences mention."""
    rows = [
        {
            "id": video.id,
            "app": video.app,
            "mentions": [[index, name] for index, names in enumerate(linker.link(video)) for name in names],
            "cues": [_stored(cue) for cue in video.cues if cue.name],
            "unknown_cues": json.dumps([_stored(cue) for cue in video.cues if not cue.name]),
            "steps": [step.to_json() for step in video.steps],
            "surfaces": video.packed_surfaces,
        }
        for video in videos
    ]
    transaction.write("video_links_write", videos=rows, version=MATCHING_VERSION)


def relink(graph: Graph, app: str) -> int:
    """Learn from an app's videos and match them to its concepts, as far as either is out of date.

    Returns how many videos were matched again.
    """

    def stale(part: str) -> Any:
        return next((row[part] for row in graph.read("videos_stale", app=app, version=MATCHING_VERSION)), [])

    def find(transaction: Transaction, ids: list[str]) -> None:
        finder = locked_namers(transaction, graph, app).finder(transaction)
        sightings = load_sightings(transaction, ids)
        for video in (video for video in find_videos(transaction, ids).values() if video.app == app):
            write_findings(transaction, video.id, finder.findings(video, sightings.get(video.id, ())), MATCHING_VERSION)

    def link(transaction: Transaction, ids: list[str]) -> None:
        matcher = locked_namers(transaction, graph, app).matcher(transaction)
        sightings = load_sightings(transaction, ids)
        videos = [
            matcher.named(video, sightings[video.id]) if video.id in sightings else video
            for video in find_videos(transaction, ids).values()
            if video.app == app
        ]
        write_links(transaction, videos, matcher.linker)

    def in_batches(work: Callable[[Transaction, list[str]], None], ids: list[str], title: str) -> int:
        """So that memory is bounded, and an interrupted run goes on where it stopped."""
        for start in track(range(0, len(ids), BATCH), title):
            graph.transaction(partial(work, ids=ids[start : start + BATCH]))  # type: ignore[call-arg]
        return len(ids)

    in_batches(find, stale("findings"), f"Learning from the videos of {app}")
    if stale("concepts"):
        graph.transaction(lambda inner: learn(inner, app, locked_namers(inner, graph, app).finder(inner).known))
    quote_passages(graph, app)
    return in_batches(link, stale("links"), f"Matching the videos of {app}")


def remove_video(graph: Graph, video_id: str, drop_questions: bool = False) -> int:
    """Returns the number of labelled questions that went with it. The video's file is not touched."""
    app = load_video(graph, video_id).app

    def work(transaction: Transaction) -> int:
        transaction.write("app_lock", app=app)
        questions = len(transaction.read("questions", ids=[video_id]))
        if questions and not drop_questions:
            raise BadInputError(
                f"Video {video_id!r} has {questions} labelled questions. Add --drop-questions to delete them too."
            )
        transaction.write("video_delete", id=video_id, demo=(BUNDLED / app / "videos" / f"{video_id}.mp4").is_file())
        return questions

    dropped = graph.transaction(work)
    relink(graph, app)
    return dropped


def _stored(cue: Cue) -> Record:
    boxes = {"box": cue.box and list(cue.box), "options": json.dumps(cue.options)}
    return {name: getattr(cue, name) for name in CUE_PROPERTIES} | boxes


def _cue(stored: Record) -> Cue:
    options = json.loads(stored["options"]) if stored["name"] else {}
    boxes: Record = {"box": stored["box"] and Box(*stored["box"])}
    boxes["options"] = {name: Box(*box) for name, box in options.items()}
    return Cue(**stored | boxes)

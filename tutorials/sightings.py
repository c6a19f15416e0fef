"""What was seen in a video, kept with it in the graph. No pack affects it."""

import gzip
import json
from collections.abc import Sequence
from io import BytesIO, TextIOWrapper
from typing import NamedTuple

from kg.graph import Graph, Transaction
from kg.text.terms import terms
from vision.cues import KINDS, SURE, Sighting
from vision.steps.step import Step


class Seen(NamedTuple):
    sightings: list[Sighting]
    checksum: str  # of the video in which they were seen
    stamp: str  # of the vision that saw them


def pack_sightings(sightings: Sequence[Sighting], checksum: str, stamp: str) -> bytes:
    data = {"video_sha256": checksum, "vision": stamp, "sightings": list(sightings)}
    packed = BytesIO()
    # One sighting at a time: as JSON, those of a long video would be most of the command's growth in memory.
    with TextIOWrapper(gzip.GzipFile(fileobj=packed, mode="wb", mtime=0), "utf-8") as text:
        json.dump(data, text, separators=(",", ":"), default=Sighting.to_json)
    return packed.getvalue()


def unpack_sightings(packed: bytes) -> Seen:
    data = json.loads(gzip.decompress(packed))
    return Seen([Sighting.from_json(each) for each in data["sightings"]], data["video_sha256"], data.get("vision", ""))


def load_sightings(graph: Graph | Transaction, ids: Sequence[str]) -> dict[str, list[Sighting]]:
    """By id, for those of the videos that were added from a file."""
    rows = graph.read("video_sightings", ids=list(ids))
    return {row["id"]: unpack_sightings(bytes(row["sightings"])).sightings for row in rows}


def write_sightings(
    transaction: Transaction,
    video_id: str,
    sightings: Sequence[Sighting],
    checksum: str,
    stamp: str,
    steps: Sequence[Step] = (),
) -> None:
    texts = [
        {
            "kind": each.kind,
            "name": each.title,
            "begin": each.begin,
            "end": each.end,
            "heading": " ".join(terms(_heading(each))),
            "terms": " ".join(term for word in each.words for term in (*terms(word.text), "|")),
        }
        for each in sightings
        if (each.title or each.words) and each.confidence >= SURE and each.kind in KINDS[:3]
    ]
    texts += [
        {"kind": "step", "name": step.text, "begin": step.begin, "end": step.end, "terms": "", "heading": words}
        for step in steps
        if (words := " ".join(terms(f"{step.target} {step.value or ''}")))
    ]
    transaction.write(
        "video_sightings_write", id=video_id, sightings=pack_sightings(sightings, checksum, stamp), texts=texts
    )


def _heading(sighting: Sighting) -> str:
    chosen = sighting.highlighted.text if sighting.highlighted and sighting.chosen_at is not None else ""
    return f"{sighting.title} {chosen}"

"""Where each stored video came from, so that work is done again only when its inputs change."""

import hashlib
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from kg.graph import Graph, Transaction


class Transcript(StrEnum):
    IMPORTED = "imported"
    CHOSEN = "given subtitles"
    BESIDE = "subtitles"
    EMBEDDED = "embedded subtitles"
    SPEECH = "speech"
    SILENT = "no speech"
    PENDING = "not transcribed"


@dataclass(frozen=True)
class Origin:
    id: str
    app: str
    path: str = ""  # empty for an imported transcript with no file
    checksum: str = ""
    size: int = 0
    modified: int = 0
    transcript: str = Transcript.PENDING
    transcript_sum: str = ""  # the subtitles' checksum, or the speech model's name
    screen: str = ""  # empty until the screen has been read
    demo: bool = False

    @property
    def missing(self) -> bool:
        return bool(self.path) and not Path(self.path).is_file()


def file_sum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def load_origins(graph: Graph | Transaction, video_id: str | None = None) -> dict[str, Origin]:
    """Of every video, or of one."""
    return {row["id"]: Origin(**row) for row in graph.read("video_origins", id=video_id)}


def write_origin(transaction: Transaction, origin: Origin) -> None:
    properties = asdict(origin) | {"transcript": str(origin.transcript)}
    transaction.write("video_origin_write", id=origin.id, path=properties.pop("path"), properties=properties)

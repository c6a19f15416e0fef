"""Where each stored video came from, so that work is done again only when its inputs change."""

import hashlib
from dataclasses import asdict, dataclass, field, replace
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
    screen: str = ""  # the stamp of the vision that read the screen; empty until one has
    demo: bool = False
    fingerprint: str = ""
    # These two are read from the video, and not written.
    duration: float = field(default=0.0, compare=False)
    labelled: bool = field(default=False, compare=False)  # it has corrections or labelled questions

    @property
    def holds_work(self) -> bool:
        return self.labelled or self.transcript in (Transcript.IMPORTED, Transcript.CHOSEN)

    def overwritten(self) -> "Origin":
        """Its file counts as missing, since another recording now has that path."""
        return replace(self, path=f"{self.path} (overwritten)")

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
    del properties["duration"], properties["labelled"]
    transaction.write("video_origin_write", id=origin.id, path=properties.pop("path"), properties=properties)

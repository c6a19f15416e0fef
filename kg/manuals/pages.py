"""Bringing a manual's stored pages up to date with its files."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from kg.errors import BadInputError, explain
from kg.manuals.findings import read_page
from kg.manuals.folders import Folder
from kg.manuals.limits import MAX_DOCUMENT_BYTES
from kg.manuals.readers import NotAManualError
from kg.manuals.store import StoredFiles
from kg.runtime.progress import log, track
from kg.runtime.terminal import printable

# Raise this with any change to reading, splitting or extraction. Stored pages are then read again.
READING_VERSION = "1/"


@dataclass
class Outcome:
    """What became of a manual's files, by their paths from its root."""

    read: list[str] = field(default_factory=list)
    unchanged: int = 0
    removed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # sheets that have no shortcuts
    failed: dict[str, str] = field(default_factory=dict)  # with the cause; what was stored of them stays
    pictures: int = 0  # that were looked at


def digest_of(path: Path) -> str:
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise BadInputError(f"{path} is larger than the limit of {MAX_DOCUMENT_BYTES // 10**6} MB.")
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def update_pages(stored: StoredFiles, folder: Folder, names: list[str], key: str, outcome: Outcome) -> None:
    """`key` is the manual's name, which keeps its passages' ids apart from another's."""
    for name in track(names, f"Reading {folder.path.name}"):
        path = folder.root / name
        try:
            if name != name.encode(errors="replace").decode():
                raise BadInputError(f"The name of {path} is not valid Unicode. Rename it.")
            if (digest := READING_VERSION + digest_of(path)) == stored.pages.get(name):
                outcome.unchanged += 1
                continue
            if stored.pages.get(name) and not path.stat().st_size:
                raise BadInputError(f"{path} is now empty, as after a failed export. To drop its passages, delete it.")
            passages, findings = read_page(path, f"{key}/{name}")
        except Exception as error:  # a parser that trips over one file must not cost the others
            if isinstance(error, NotAManualError) and folder.path.is_dir():
                outcome.skipped.append(name)
            else:
                outcome.failed[printable(name)] = printable(_cause(path, error))
        else:
            stored.put_page(name, digest, passages, findings.packed())
            outcome.read.append(name)
    stored.flush()
    present = {*names} - {*outcome.skipped}
    unlisted = tuple(f"{name}/" for name in outcome.failed)
    outcome.removed = [name for name in stored.pages if name not in present and not name.startswith(unlisted)]
    stored.delete(outcome.removed)


def _cause(path: Path, error: Exception) -> str:
    if isinstance(error, BadInputError):
        return str(error)
    if isinstance(error, OSError):
        return explain(error)
    log.debug("Reading %s failed.", path, exc_info=error)
    return f"{path} could not be parsed ({type(error).__name__}: {error}). Run with --debug to see where."

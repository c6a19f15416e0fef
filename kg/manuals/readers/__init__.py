"""One reader for each format. Each gives HTML, which `blocks` turns into the same blocks."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from kg.errors import BadInputError

if TYPE_CHECKING:
    from kg.manuals.document import Block

# The module that reads each suffix. It is imported when needed, with its library.
READERS = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".rst", ".rest"), "rst"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "web_page"),
    **dict.fromkeys((".csv", ".tsv", ".xlsx"), "sheet"),
    ".pdf": "pdf",
    ".docx": "word",
    ".txt": "plain",
}
SAVE_AS = {".doc": ".docx", ".odt": ".docx", ".rtf": ".docx", ".xls": ".xlsx", ".ods": ".xlsx"}


class NotAManualError(BadInputError):
    """A sound file of another kind, such as a sheet of sample data. In a folder, it is passed over."""


def read_blocks(path: Path) -> "list[Block]":
    from kg.manuals.readers.blocks import blocks_of

    suffix = path.suffix.lower()
    if suffix not in READERS:
        remedy = f"Save it as {SAVE_AS[suffix]}." if suffix in SAVE_AS else f"It reads {', '.join(READERS)}."
        raise BadInputError(f"{path} is in a format that Cuegraph does not read. {remedy}")
    try:
        return blocks_of(import_module(f"{__name__}.{READERS[suffix]}").read(path))
    except RecursionError as error:
        raise BadInputError(f"{path} is nested too deeply. Look for tags or blocks that are never closed.") from error


def embedded_pictures(path: Path, names: list[str]) -> Iterator[tuple[str, bytes]]:
    """The pictures inside a PDF or Word file, by the sources that its blocks give them."""
    yield from import_module(f"{__name__}.{READERS[path.suffix.lower()]}").pictures(path, names)

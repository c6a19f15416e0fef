"""Reading users' text files, and writing files whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg.errors import CuegraphError

MAX_FILE_BYTES = 200_000_000


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise CuegraphError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise CuegraphError(f"{path} is larger than the limit of {limit // 1_000_000} MB.")
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    from bs4 import UnicodeDammit

    # A byte-order mark, else these in order. Guessing by statistics misreads short files that are valid UTF-8.
    decoded = UnicodeDammit(read_bytes(path, limit) or b"\n", user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if decoded.contains_replacement_characters or 4 * text.count("\0") > len(text):
        raise CuegraphError(f"{path} is not text in UTF-8, Windows-1252 or marked UTF-16. Save it as UTF-8.")
    return text


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem[:40]}-{secrets.token_hex(4)}{path.suffix}")
    scratch.touch(mode, exist_ok=False)
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_private(path: Path, text: str) -> None:
    with replacing(path, 0o600) as scratch:
        scratch.write_text(text, encoding="utf-8")

"""Reading users' text files, and writing files whole or not at all."""

import glob
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import psutil

from kg.errors import BadInputError
from kg.runtime.progress import log

MAX_FILE_BYTES = 200_000_000


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise BadInputError(f"{path} is larger than the limit of {limit // 1_000_000} MB.")
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES, *, unicode_only: bool = False) -> str:
    """Bytes that are not Unicode do not say which code page they are in.

    Narration may be in any language, so its readers ask for `unicode_only`. Other files are taken to be as Excel and
    Notepad save them in the West, and the user is told.
    """
    from bs4 import UnicodeDammit

    # A byte-order mark, else these in order. Guessing by statistics misreads short files that are valid UTF-8.
    decoded = UnicodeDammit(read_bytes(path, limit) or b"\n", user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
    western = encoding == "windows-1252" and not unicode_only
    if decoded.contains_replacement_characters or 4 * text.count("\0") > len(text):
        raise BadInputError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    if not encoding.startswith("utf") and not western:
        raise BadInputError(
            f"{path} is not valid UTF-8 and does not state its encoding, so its letters would be a guess. "
            "Open it in an editor, check that it reads right, and save it as UTF-8."
        )
    if western and (odd := re.search(r"[^\0-\x7f]", text)):
        _tell_encoding(path, text[max(0, odd.start() - 10) : odd.end() + 20])
    return text


@lru_cache(maxsize=1)  # a command may read its file twice
def _tell_encoding(path: Path, sample: str) -> None:
    log.warning(
        "%s is not UTF-8, so its encoding was taken to be Windows-1252. If %r is garbled, save it as UTF-8.",
        path,
        sample,
    )


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """An unused name for a file or folder, which is removed afterwards. So are those that killed commands left."""
    prefix = f".{path.stem[:40]}-part-"
    path.parent.mkdir(parents=True, exist_ok=True)
    for left in path.parent.glob(f"{glob.escape(prefix)}*"):
        owner = left.name.removeprefix(prefix).partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            _remove(left)
    scratch = path.with_name(f"{prefix}{os.getpid()}-{secrets.token_hex(4)}{path.suffix}")
    try:
        yield scratch
    except OSError as error:
        # A failed write names no file, or one that the user has never heard of.
        if error.errno and str(error.filename or scratch).startswith(str(scratch)):
            error.filename = str(path)
        raise
    finally:
        _remove(scratch)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` on success."""
    with scratch_beside(path) as scratch:
        scratch.touch(mode, exist_ok=False)
        yield scratch
        scratch.replace(path)


def write_private(path: Path, text: str) -> None:
    with replacing(path, 0o600) as scratch:
        scratch.write_text(text, encoding="utf-8")

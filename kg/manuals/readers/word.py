"""Word files."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mammoth

from kg.errors import BadInputError
from kg.manuals.limits import MAX_DOCUMENT_BYTES, MAX_PICTURE_BYTES, MAX_TEXT_BYTES
from kg.manuals.readers.markup import Element, parse
from kg.runtime.files import read_bytes

STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Caption'] => figcaption:fresh
p[style-name^='toc'] => !
p[style-name^='Contents'] => !
p[style-name^='List Number'] => ol > li:fresh
p[style-name^='List Bullet'] => ul > li:fresh
p[style-name='Note'] => p.note:fresh
p[style-name='Tip'] => p.tip:fresh
p[style-name='Warning'] => p.warning:fresh
p[style-name='Caution'] => p.caution:fresh
r[style-name^='Strong'] => strong
"""


def read(path: Path) -> Element:
    data = io.BytesIO(read_bytes(path, MAX_DOCUMENT_BYTES))
    try:
        _check_size(path, zipfile.ZipFile(data))
        converted = mammoth.convert_to_html(
            data, style_map=STYLES, include_embedded_style_map=False, convert_image=_picture, external_file_access=False
        )
    except (BadInputError, RecursionError):
        raise
    except Exception as error:  # a damaged file fails wherever the library happens to be
        raise BadInputError(
            f"{path} is not a Word file, is damaged or has a password. Save it again as .docx."
        ) from error
    return parse(converted.value)


def pictures(path: Path, names: list[str]) -> Iterator[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, archive)
            small = (each for each in archive.infolist() if each.file_size <= MAX_PICTURE_BYTES)
            entries = {_name(archive.read(each)): each for each in small if "media/" in each.filename}
            yield from ((name, archive.read(entries[name]) if name in entries else b"") for name in names)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise BadInputError(f"{path} is damaged. Save it again as .docx.") from error


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    text = sum(
        each.file_size for each in archive.infolist() if "media/" not in each.filename and ".xml" in each.filename
    )
    if text > MAX_TEXT_BYTES or sum(each.file_size for each in archive.infolist()) > 2 * MAX_DOCUMENT_BYTES:
        raise BadInputError(
            f"{path} unpacks to more than the limit of {MAX_TEXT_BYTES // 10**6} MB of text or "
            f"{2 * MAX_DOCUMENT_BYTES // 10**6} MB in all. Split it, or save it as PDF."
        )


@mammoth.images.img_element  # type: ignore[untyped-decorator]
def _picture(image: Any) -> dict[str, str]:
    with image.open() as stream:
        return {"src": _name(stream.read(MAX_PICTURE_BYTES))}


def _name(data: bytes) -> str:
    return f"#{hashlib.sha256(data).hexdigest()[:16]}"

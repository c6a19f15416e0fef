"""PDF files. Headings are told by their size, and paragraphs and columns by their gaps."""

import ctypes
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from html import escape
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from kg.errors import BadInputError
from kg.manuals.limits import MAX_DOCUMENT_BYTES, MAX_PDF_PAGES
from kg.manuals.readers.lines import Line, html_of
from kg.manuals.readers.markup import Element, parse, tag
from kg.pack import MAX_IMAGE_PIXELS
from kg.runtime.files import read_bytes
from kg.runtime.progress import track

HEADING_SIZE = 1.12  # of the body's
MAX_BOLD_HEADING_WORDS = 8
PARAGRAPH_GAP = 1.25  # of the usual distance between lines
COLUMN_GAP = 1.2  # of the text's size
SHORT_LINE = 0.75  # of the page's widest: the paragraph ends there
RUNNING_SHARE = 0.4  # of the pages: a first or last line that is on more is a header or a footer
LEAST_RUNNING_PAGES = 3
FONT_NAME_BYTES = 128
LINE_END_HYPHEN = "\ufffe"  # as PDFium writes it, with no line break after it
_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
_BOLD_FONT = re.compile(rb"Bold|Black|Heavy|Demi|Medi\b|BX", re.IGNORECASE)


class _Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool


class _Row(NamedTuple):
    """A line of a page. Lengths are in points, and `baseline` counts from the page's foot."""

    cells: tuple[str, ...]
    baseline: float
    right: float = 0.0
    size: int = 0
    bold: bool = False


def read(path: Path) -> Element:
    with _opened(path) as document:
        if len(document) > MAX_PDF_PAGES:
            raise BadInputError(f"{path} has {len(document):,} pages, over the limit of {MAX_PDF_PAGES:,}. Split it.")
        pages = [_rows(document, number) for number in track(range(len(document)), f"Reading {path.name}")]
    if not any(row.size for page in pages for row in page):
        raise BadInputError(f"{path} has no text: it may be a scan. Run OCR on it first, or give its source.")
    return parse(html_of(_lines(_without_running_lines(pages))))


def pictures(path: Path, names: list[str]) -> Iterator[tuple[str, bytes]]:
    with _opened(path) as document:
        for name in names:
            number, index = map(int, name.lstrip("#").split("."))
            with closing(document[number]) as page:
                picture, data = _pictures_on(page)[index], io.BytesIO()
                width, height = picture.get_px_size()
                if width * height <= MAX_IMAGE_PIXELS:
                    picture.get_bitmap().to_pil().convert("RGB").save(data, "PNG", compress_level=1)
            yield name, data.getvalue()


@contextmanager
def _opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    """Forms are not initialised, so no script in the file is run."""
    try:
        with closing(pdfium.PdfDocument(read_bytes(path, MAX_DOCUMENT_BYTES))) as document:
            yield document
    except pdfium.PdfiumError as error:
        cause = "has a password. Save a copy without one" if "password" in str(error) else "is damaged, or not a PDF"
        raise BadInputError(f"{path} {cause}.") from error


def _pictures_on(page: pdfium.PdfPage) -> list[pdfium.PdfImage]:
    return list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))


def _rows(document: pdfium.PdfDocument, number: int) -> list[_Row]:
    with closing(document[number]) as page, closing(page.get_textpage()) as text:
        lines: list[list[_Word]] = []
        for word in _words(text):
            if not lines or abs(word.baseline - lines[-1][0].baseline) > word.size / 2:
                lines.append([])
            lines[-1].append(word)
        rows = list(map(_row, lines))
        for index, picture in enumerate(_pictures_on(page)):
            top = picture.get_bounds()[3]
            at = next((at for at, row in enumerate(rows) if row.baseline < top), len(rows))
            rows.insert(at, _Row((tag("img", src=f"#{number}.{index}"),), top))
    return rows


def _words(text: pdfium.PdfTextPage) -> Iterator[_Word]:
    box, matrix, font = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.create_string_buffer(FONT_NAME_BYTES)
    x, y, handle = ctypes.c_double(), ctypes.c_double(), text.raw
    # PDFium counts in UTF-16, where these take two places.
    content = re.sub("[\U00010000-\U0010ffff]", "  ", text.get_text_range(errors="replace"))
    for word in _WORD.finditer(content):
        first = raw.FPDFText_GetCharIndexFromTextIndex(handle, word.start())
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        raw.FPDFText_GetLooseCharBox(handle, first + len(word[0]) - 1, box)
        raw.FPDFText_GetMatrix(handle, first, matrix)
        raw.FPDFText_GetFontInfo(handle, first, font, FONT_NAME_BYTES, None)
        size = raw.FPDFText_GetFontSize(handle, first) * abs(complex(matrix.c, matrix.d))
        bold = bool(_BOLD_FONT.search(font.value))
        yield _Word(word[0].replace(LINE_END_HYPHEN, "\u00ad"), x.value, box.right, y.value, size, bold)


def _row(words: list[_Word]) -> _Row:
    cells: list[list[str]] = []
    for before, word in zip([None, *words], words, strict=False):
        if before is None or word.left - before.right > COLUMN_GAP * word.size:
            cells.append([])
        bare = word.text.rstrip(".,;:)") if word.bold and not word.text.endswith("...") else word.text
        bold = word.bold and any(map(str.isalpha, bare))
        cells[-1].append(tag("b", escape(bare)) + word.text[len(bare) :] if bold else escape(word.text))
    size = max(1, round(sorted(each.size for each in words)[len(words) // 2]))
    texts = tuple(" ".join(cell).replace("</b> <b>", " ") for cell in cells)
    return _Row(texts, words[0].baseline, words[-1].right, size, all(each.bold for each in words))


def _without_running_lines(pages: list[list[_Row]]) -> list[list[_Row]]:
    def edges(page: list[_Row]) -> dict[tuple[int, str], _Row]:
        ordered = sorted((row for row in page if row.size), key=lambda row: row.baseline)
        return {
            (round(row.baseline), re.sub(r"\d+", "", "".join(row.cells))): row for row in ordered[:2] + ordered[-2:]
        }

    counts = Counter(key for page in pages for key in edges(page))
    least = max(LEAST_RUNNING_PAGES, min(RUNNING_SHARE * len(pages), 2 * LEAST_RUNNING_PAGES))
    kept = []
    for page in pages:
        running = [row for key, row in edges(page).items() if counts[key] >= least or not key[1]]
        kept.append([row for row in page if row not in running])
    return kept


def _lines(pages: list[list[_Row]]) -> Iterator[Line]:
    sizes: Counter[int] = Counter()
    steps: Counter[int] = Counter()
    for page in pages:
        for before, row in zip([None, *page], page, strict=False):
            sizes[row.size] += sum(map(len, row.cells)) if row.size else 0
            if before and before.size == row.size and before.baseline > row.baseline and not _ends(before):
                steps[round(before.baseline - row.baseline)] += 1
    body = max(sizes, key=sizes.__getitem__, default=1)
    step = min(max(steps, key=steps.__getitem__, default=body), 2 * body)
    larger = sorted((size for size in sizes if size >= HEADING_SIZE * body), reverse=True)
    before, widest = None, 0.0
    for number, page in enumerate(pages, 1):
        widest = max((row.right for row in page), default=widest)
        for row in page:
            drop = before.baseline - row.baseline if before else 0
            apart = before is None or before.size != row.size or drop > PARAGRAPH_GAP * step * max(1, row.size / body)
            if before and _ends(before):  # also at the top of a page or a column
                apart = apart or drop < 0 or before.right < SHORT_LINE * widest
            level = larger.index(row.size) + 1 if row.size in larger else 0
            if row.bold and apart and len(row.cells) == 1 and len(row.cells[0].split()) <= MAX_BOLD_HEADING_WORDS:
                level = level or (0 if _ends(row) else len(larger) + 1)
            yield Line(row.cells, apart, level, f"page={number}")
            before = row


def _ends(row: _Row) -> bool:
    return row.cells[-1].endswith((".", ":", "!", "?"))

"""Tables as people save them (CSV or xlsx), and as spreadsheets can open them safely."""

import csv
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from kg.errors import BadInputError, nearest
from kg.runtime.files import read_bytes, read_text, replacing

MAX_ROWS = 200_000
# With the empty ones: as many as Excel has.
MAX_LINES = 1_048_576
MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_COLUMNS = 256
HEADER_WITHIN_ROWS = 50
# A spreadsheet runs a cell that starts like a formula, and shows it as text after an apostrophe.
FORMULA_LIKE = re.compile(r"'*[=+\-@]")
Grid = Iterator[list[str]]


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]
    problem: str = ""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def values(self, column: str) -> tuple[str, ...]:
        parts = (part.strip().replace("\\|", "|") for part in re.split(r"(?<!\\)\|", self[column]))
        return tuple(dict.fromkeys(part for part in parts if part))


def join_values(values: Iterable[str]) -> str:
    """The inverse of Row.values. The space keeps a value's last backslash from escaping the separator."""
    return "|".join(value.replace("|", "\\|") + (" " if value.endswith("\\") else "") for value in values).strip()


def read_sheet(path: Path, columns: Sequence[str], required: Sequence[str]) -> list[Row]:
    """The rows under the first header that has the required columns. Unrelated columns are ignored."""
    grids = _workbook_grids(path) if path.suffix.lower() in (".xlsx", ".xlsm") else _text_grids(path)
    for grid in grids:
        # Reading with the wrong separator may trip over quotes; the next grid tries another.
        with suppress(csv.Error):
            for number, cells in enumerate(islice(grid, HEADER_WITHIN_ROWS), 1):
                header = [_title(cell) for cell in cells[:MAX_COLUMNS]]
                if set(required) <= set(header):
                    return _rows(path, _checked_header(path, header, columns), len(cells), grid, number, columns)
    raise BadInputError(
        f"{path} has no header row with the columns {' and '.join(required)} in its first {HEADER_WITHIN_ROWS} rows. "
        f"The columns are: {', '.join(columns)}."
    )


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, str]]) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(columns)
        for row in rows:
            cells = (row.get(column, "") for column in columns)
            writer.writerow(f"'{cell}" if FORMULA_LIKE.match(cell) else cell for cell in cells)


def _clean(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\ufeff", "").replace("\u200b", "").split())
    return text[1:] if text.startswith("'") and FORMULA_LIKE.match(text) else text


def _title(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", _clean(cell)).casefold()


def _checked_header(path: Path, header: list[str], columns: Sequence[str]) -> list[str]:
    from rapidfuzz.distance import OSA

    for title in filter(None, header):
        if title in columns and header.count(title) > 1:
            raise BadInputError(f"{path} has two columns called {title!r}. Merge them or rename one.")
        # Ignoring a misspelt column would silently drop what it holds.
        near = nearest(title, columns)[0]
        if near not in header and OSA.distance(title, near) <= (2 if len(near) > 5 else 1 if len(near) > 3 else 0):
            raise BadInputError(f"{path} has a column {title!r}. Rename it to {near!r}, or to something unlike it.")
    return header


def _rows(
    path: Path, header: list[str], width: int, grid: Grid, header_number: int, columns: Sequence[str]
) -> list[Row]:
    rows = []
    number = header_number
    try:
        for number, raw in enumerate(grid, header_number + 1):
            if number > MAX_LINES:
                raise BadInputError(f"{path} has more than the limit of {MAX_LINES:,} rows, counting empty ones.")
            cells = ((title, _clean(cell)) for title, cell in zip(header, raw, strict=False) if title in columns)
            known = {title: cell for title, cell in cells if cell}
            if all(title == _title(cell) for title, cell in known.items()):
                continue  # an empty row, or the header again
            extra = next(filter(None, map(_clean, filter(None, raw[width:]))), "")
            problem = extra and f"{extra!r} lies beyond the last column. Put quotes round a cell with a separator."
            rows.append(Row(number, known, problem))
            if len(rows) > MAX_ROWS:
                raise BadInputError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    except csv.Error as error:
        raise BadInputError(f"{path}, row {number + 1}: {error}. Look for a quote that is not closed.") from error
    return rows


def _text_grids(path: Path) -> Iterator[Grid]:
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise BadInputError(f"{path} is in a format that Cuegraph does not read. Save it as .xlsx or .csv.")
    text = read_text(path, MAX_BYTES)
    for separator in ",;\t|":
        yield csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)


def _workbook_grids(path: Path) -> Iterator[Grid]:
    import openpyxl

    data = io.BytesIO(read_bytes(path, MAX_BYTES))
    with _as_workbook(path):
        if sum(entry.file_size for entry in zipfile.ZipFile(data).infolist()) > MAX_UNPACKED_BYTES:
            raise BadInputError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB.")
        workbook = openpyxl.load_workbook(data, read_only=True, data_only=True)

    def grid(sheet: Any) -> Grid:
        # Some programs record a wrong size for the sheet.
        sheet.reset_dimensions()
        with _as_workbook(path):
            for row in sheet.iter_rows(values_only=True):
                yield ["" if value is None else str(value) for value in row[:MAX_COLUMNS]]

    return map(grid, workbook.worksheets)


@contextmanager
def _as_workbook(path: Path) -> Iterator[None]:
    """A sheet is unpacked as it is read, so damage may show at any row."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, OSError, SyntaxError) as error:
        raise BadInputError(f"{path} is not an Excel workbook ({error}). Save it again as .xlsx or .csv.") from error

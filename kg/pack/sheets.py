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
from typing import Any, Self

from kg.errors import BadInputError, nearest
from kg.pack.cells import shown
from kg.runtime.files import read_bytes, read_text, replacing

MAX_ROWS = 200_000
# With the empty ones: as many as Excel has.
MAX_LINES = 1_048_576
MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_COLUMNS = 256
MAX_CELL_LENGTH = 131_072  # four times what Excel allows
WORKBOOKS = (".xlsx", ".xlsm")
HEADER_WITHIN_ROWS = 50
ERROR_VALUE = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC)!)\Z")
# A spreadsheet runs a cell that starts like a formula, and shows it as text after an apostrophe.
FORMULA_LIKE = re.compile(rf"'*(?:[=+\-@]|{ERROR_VALUE.pattern})")
# A bar with no value after it separates nothing. Alone, or after a modifier as in Ctrl+|, it is the key.
_BAR_KEY = re.compile(r"(^(?=\|$)|\w ?[+-] ?|[⌘⌥⇧⌃] ?)\|(?= ?(?:\||$))")
Grid = Iterator[list[str]]


class RowInTab(int):
    """A row's number that names its tab in any message, since each tab counts from 1."""

    tab: str

    @classmethod
    def of(cls, number: int, tab: str) -> Self:
        row = cls(number)
        row.tab = tab
        return row

    def __str__(self) -> str:
        return f"{int(self)} of the tab {self.tab!r}"


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]
    problem: str = ""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def values(self, column: str) -> tuple[str, ...]:
        cell = _BAR_KEY.sub(r"\1\\|", self[column]) if "|" in self[column] else self[column]
        parts = (part.strip().replace("\\|", "|") for part in re.split(r"(?<!\\)\|", cell))
        return tuple(dict.fromkeys(part for part in parts if part))


def join_values(values: Iterable[str]) -> str:
    """The inverse of Row.values. The space keeps a value's last backslash from escaping the separator."""
    return "|".join(value.replace("|", "\\|") + (" " if value.endswith("\\") else "") for value in values).strip()


def read_sheet(path: Path, columns: Sequence[str], required: Sequence[str]) -> list[Row]:
    """The rows under a header that has the required columns, from every visible tab. Unrelated columns are ignored."""
    workbook = path.suffix.lower() in WORKBOOKS
    rows: list[Row] = []
    found, lines = False, 0
    for tab, grid in read_grids(path):
        if header := _find_header(path, grid, columns, required):
            found = True
            lines += _read_rows(path, tab, grid, header, columns, rows, MAX_LINES - lines)
            if not workbook:
                break
    if not found:
        raise BadInputError(
            f"{path} has no header row with the columns {' and '.join(required)} in "
            f"{'the' if workbook else 'its'} first {HEADER_WITHIN_ROWS} rows{' of a visible tab' * workbook}. "
            f"The columns are: {', '.join(columns)}."
        )
    return rows


def read_grids(path: Path) -> Iterator[tuple[str, Grid]]:
    """The name and the cells of each visible tab or, of a text file, the cells as each separator would part them."""
    return _workbook_grids(path) if path.suffix.lower() in WORKBOOKS else _text_grids(path)


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, str]]) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(columns)
        for row in rows:
            cells = (row.get(column, "") for column in columns)
            writer.writerow(f"'{cell}" if FORMULA_LIKE.match(cell) else cell for cell in cells)


def clean_cell(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\ufeff", "").replace("\u200b", "").split())
    return text[1:] if text.startswith("'") and FORMULA_LIKE.match(text) else text


def _title(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", clean_cell(cell)).casefold()


@dataclass(frozen=True)
class _Header:
    number: int
    titles: list[str]
    width: int


def _find_header(path: Path, grid: Grid, columns: Sequence[str], required: Sequence[str]) -> _Header | None:
    misspelt = None
    # Reading with the wrong separator may trip over quotes; the next grid tries another.
    with suppress(csv.Error):
        for number, cells in enumerate(islice(grid, HEADER_WITHIN_ROWS), 1):
            titles = [_title(cell[:1000]) for cell in cells[:MAX_COLUMNS]]
            missing = set(required) - set(titles)
            if not missing:
                _check_titles(path, titles, columns)
                return _Header(number, titles, len(cells))
            if len(missing) == 1 < len(required) and any(_is_near(title, *missing) for title in titles):
                misspelt = misspelt or titles
    # Otherwise one slip would lose a whole tab without a word.
    _check_titles(path, misspelt or [], columns)
    return None


def _is_near(title: str, column: str) -> bool:
    from rapidfuzz.distance import OSA

    return OSA.distance(title, column) <= (2 if len(column) > 5 else 1 if len(column) > 3 else 0)


def _check_titles(path: Path, titles: list[str], columns: Sequence[str]) -> None:
    for title in filter(None, titles):
        if title in columns and titles.count(title) > 1:
            raise BadInputError(f"{path} has two columns called {title!r}. Merge them or rename one.")
        # Ignoring a misspelt column would silently drop what it holds.
        near = nearest(title, columns)[0]
        if near not in titles and _is_near(title, near):
            raise BadInputError(f"{path} has a column {title!r}. Rename it to {near!r}, or to something unlike it.")


def _read_rows(
    path: Path, tab: str, grid: Grid, header: _Header, columns: Sequence[str], rows: list[Row], most_lines: int
) -> int:
    """Append to `rows`, and return the number of lines: the limits are on all tabs together."""
    number = header.number
    try:
        for number, raw in enumerate(grid, header.number + 1):
            if number > most_lines:
                raise BadInputError(f"{path} has more than the limit of {MAX_LINES:,} rows, counting empty ones.")
            cells = {title: cell for title, cell in zip(header.titles, raw, strict=False) if title in columns}
            known = {title: text for title, cell in cells.items() if (text := clean_cell(cell[:MAX_CELL_LENGTH]))}
            if all(title == _title(cell) for title, cell in known.items()):
                continue  # an empty row, or the header again
            rows.append(Row(RowInTab.of(number, tab) if tab else number, known, _problem(cells, raw[header.width :])))
            if len(rows) > MAX_ROWS:
                raise BadInputError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    except csv.Error as error:
        raise BadInputError(f"{path}, row {number + 1}: {error}. Look for a quote that is not closed.") from error
    return number


def _problem(cells: dict[str, str], beyond: list[str]) -> str:
    for title, cell in cells.items():
        if len(cell) > MAX_CELL_LENGTH:
            return f"{title} has {len(cell):,} characters, and a cell's limit is {MAX_CELL_LENGTH:,}. Shorten it."
        if ERROR_VALUE.match(cell):
            return f"{title} holds the spreadsheet error {cell}. Type it again, after an apostrophe to make it text."
    extra = next(filter(None, (clean_cell(cell[:200]) for cell in beyond if cell)), "")
    return extra and f"{extra!r} lies beyond the last column. Put quotes round a cell with a separator."


def _text_grids(path: Path) -> Iterator[tuple[str, Grid]]:
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise BadInputError(f"{path} is in a format that Cuegraph does not read. Save it as .xlsx or .csv.")
    text = read_text(path, MAX_BYTES)
    # At its own limit, the reader cannot tell a long cell from a quote that is not closed.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    for separator in ",;\t|":
        yield "", csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)


def _workbook_grids(path: Path) -> Iterator[tuple[str, Grid]]:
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
            for row in sheet.iter_rows():
                yield [_cell_text(cell) for cell in row[:MAX_COLUMNS]]

    tabs = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    return ((sheet.title if len(tabs) > 1 else "", grid(sheet)) for sheet in tabs)


def _cell_text(cell: Any) -> str:
    if not isinstance(cell.value, str):
        return "" if cell.value is None else shown(cell.value, cell.number_format)
    # A workbook knows an error from text that looks like one.
    return f"'{cell.value}" if cell.data_type != "e" and ERROR_VALUE.match(cell.value) else cell.value


@contextmanager
def _as_workbook(path: Path) -> Iterator[None]:
    """A sheet is unpacked as it is read, so damage may show at any row."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, OSError, SyntaxError) as error:
        raise BadInputError(f"{path} is not an Excel workbook ({error}). Save it again as .xlsx or .csv.") from error

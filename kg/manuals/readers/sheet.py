"""A sheet of shortcuts: one column has keys, and another says what they do."""

import csv
from contextlib import suppress
from html import escape
from itertools import islice
from pathlib import Path

from kg.errors import BadInputError
from kg.manuals.document import Text
from kg.manuals.extraction.keys import keys_of_cell
from kg.manuals.extraction.tables import KEYS_TITLE
from kg.manuals.limits import MAX_TABLE_COLUMNS
from kg.manuals.readers import NotAManualError
from kg.manuals.readers.markup import Element, parse, table, tag
from kg.pack.sheets import HEADER_WITHIN_ROWS, Grid, clean_cell, read_grids

MAX_ROWS = 20_000


def read(path: Path) -> Element:
    tables: dict[str, str] = {}
    fault = None
    for tab, grid in read_grids(path):  # a text file comes once for each separator
        try:
            if tab not in tables and (found := _table(path, grid)):
                tables[tab] = tag("h1", escape(tab)) + found
        except csv.Error as error:
            fault = error
    if fault and not tables:
        raise BadInputError(f"{path} is not valid CSV: {fault}. Look for a quote that is not closed.")
    if not tables:
        raise NotAManualError(
            f"{path} is not a sheet of shortcuts: it needs two columns, such as Action and Shortcut. "
            "For a sheet of concepts, use 'kg load'."
        )
    return parse("".join(tables.values()))


def _table(path: Path, grid: Grid) -> str:
    rows = ([clean_cell(cell) for cell in row[:MAX_TABLE_COLUMNS]] for row in grid)
    first = None
    with suppress(csv.Error):  # as with a wrong separator
        first = next((row for row in islice(rows, HEADER_WITHIN_ROWS) if _begins_table(row)), None)
    if first is None or {"name", "type"} <= {cell.lower() for cell in first}:
        return ""
    body = list(islice(filter(any, rows), MAX_ROWS + 1))
    if len(body) > MAX_ROWS:
        raise BadInputError(f"{path} has more than the limit of {MAX_ROWS:,} rows.")
    return table(([escape(cell) for cell in row] for row in (first, *body)), not any(map(_is_chord, first)))


def _begins_table(row: list[str]) -> bool:
    titled = any(KEYS_TITLE.fullmatch(cell) and cell.lower() != "key" for cell in row)
    named = {"key", "action"} <= {cell.lower() for cell in row} or {"key", "command"} <= {cell.lower() for cell in row}
    return sum(map(bool, row)) > 1 and (titled or named or any(map(_is_chord, row)))


def _is_chord(cell: str) -> bool:
    return any("+" in each.name[1:] and each.end - each.start == len(cell) for each in keys_of_cell(Text(cell)))

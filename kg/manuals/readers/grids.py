"""The rows of an HTML table."""

from collections.abc import Callable

from kg.manuals.document import Style, Text
from kg.manuals.limits import MAX_TABLE_COLUMNS
from kg.manuals.readers.markup import Element

MAX_ROW_SPAN = 100
_ROWS = "./tr | ./thead/tr | ./tbody/tr | ./tfoot/tr"


def is_layout(table: Element) -> bool:
    """Whether it only arranges the page, so that its cells are read as running text."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table", "h1", "h2", "ol"), None) is not None:
        return True
    return not 1 < max(map(len, table.xpath(_ROWS)), default=0) <= MAX_TABLE_COLUMNS


def rows_of(table: Element, text_of: Callable[[Element], Text]) -> list[tuple[bool, tuple[Text, ...]]]:
    """Whether each row is a header, and its cells. A cell that spans rows is in each of them."""
    rows: list[tuple[bool, tuple[Text, ...]]] = []
    spanning: dict[int, tuple[Text, int]] = {}  # by column: the text, and the first row without it
    for number, row in enumerate(table.xpath(_ROWS)):
        own = [each for each in row if each.tag in ("td", "th")]
        cells = {column: text for column, (text, end) in spanning.items() if number < end}
        column = 0
        for cell in own:
            while column in cells:
                column += 1
            cells[column] = text_of(cell)
            spanning[column] = cells[column], number + _span(cell, "rowspan", MAX_ROW_SPAN)
            column += _span(cell, "colspan", MAX_TABLE_COLUMNS)
        texts = tuple(cells.get(at, Text()) for at in range(max(cells, default=-1) + 1))
        bold = not rows and all(Style.STRONG in each.styles(0, len(each.plain)) for each in texts if each.plain)
        rows.append((bold or row.getparent().tag == "thead" or all(each.tag == "th" for each in own), texts))
    return rows


def _span(cell: Element, name: str, most: int) -> int:
    value = cell.get(name, "")[:4]
    return max(1, min(int(value), most)) if value.isdecimal() else 1

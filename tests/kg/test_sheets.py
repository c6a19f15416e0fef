"""Workbooks and CSV files as people have them."""

from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.errors import CuegraphError
from kg.pack import sheets
from kg.pack.cells import shown
from kg.pack.sheets import MAX_CELL_LENGTH, Row, join_values, read_sheet, write_sheet

HEADER = ["name", "type"]


def read(path):
    return read_sheet(path, HEADER, HEADER)


def workbook(path, hidden=(), **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        tab.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            tab.append(row)
    book.save(path)
    return path


def test_every_visible_tab_with_the_header_is_read_and_named(tmp_path, monkeypatch):
    tabs = {"Old": [HEADER, ["Gone", "tool"]], "Tools": [HEADER, ["Brush", "tool"]], "Help": [["Read me"]]}
    path = workbook(tmp_path / "a.xlsx", ["Old"], **tabs, Dialogs=[["Mine"], HEADER[::-1], ["dialog", "Print"]])
    found = [f"{row['name']}, row {row.number}" for row in read(path)]
    assert found == ["Brush, row 2 of the tab 'Tools'", "Print, row 3 of the tab 'Dialogs'"]
    monkeypatch.setattr(sheets, "MAX_ROWS", 1)
    with pytest.raises(CuegraphError, match="limit of 1 rows"):
        read(path)


def test_a_slip_in_one_tabs_header_does_not_lose_the_tab(tmp_path):
    with pytest.raises(CuegraphError, match="Rename it to 'type'"):
        read(workbook(tmp_path / "a.xlsx", A=[HEADER], B=[["name", "tpye"], ["Print", "dialog"]]))


SHOWN = [
    (1, "0%", "100%"),
    (0.07, "0%", "7%"),
    (0.125, "0.0%", "12.5%"),
    (0.1 + 0.2, "General", "0.3"),
    (1920.0, "General", "1920"),
    (7, "000", "007"),
    (2.5, "0.00", "2.50"),
    (-1234.5, "#,##0;(#,##0)", "(1,235)"),
    (72, '0" dpi"', "72 dpi"),
    (5, "[$€-407]0.00", "€5.00"),
    (1.5, "# ?/?", "1 1/2"),
    (12000, "0.00E+00", "1.20E+04"),
    (True, "General", "TRUE"),
    (time(0, 34), "h:mm", "0:34"),
    (time(16, 9), "h:mm", "16:09"),
    (time(0, 1, 2, 500_000), "mm:ss.0", "01:02.5"),
    (time(13, 5), "h:mm AM/PM", "1:05 PM"),
    (timedelta(hours=34, minutes=10), "[h]:mm:ss", "34:10:00"),
    (date(2024, 1, 2), "d-mmm", "2-Jan"),
    (datetime(2024, 1, 2), "mm-dd-yy", "2024-01-02"),
]


def test_a_cell_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    for number, (value, pattern, _) in enumerate(SHOWN, 2):
        book.active.cell(number, 1, value).number_format = pattern
    book.save(tmp_path / "a.xlsx")
    assert [row["name"] for row in read(tmp_path / "a.xlsx")] == [text for *_, text in SHOWN]


@given(
    st.one_of(st.floats(), st.integers(), st.times(), st.datetimes(), st.timedeltas()),
    st.lists(st.sampled_from([*'0#?,./%;"\\[]hmsdyE+@_* ', "[h]", "General", "AM/PM"]), max_size=10).map("".join),
)
def test_any_value_in_any_format_is_shown(value, pattern):
    assert isinstance(shown(value, pattern), str)


def test_an_error_cell_is_a_problem_unless_it_was_made_text(tmp_path):
    (tmp_path / "a.csv").write_text("name,type\n#NAME?,key\n")
    for path in (tmp_path / "a.csv", workbook(tmp_path / "a.xlsx", A=[HEADER, ["#NAME?", "key"]])):
        assert "name holds the spreadsheet error #NAME?" in read(path)[0].problem
    write_sheet(tmp_path / "a.csv", HEADER, [{"name": "#N/A"}])
    assert read(tmp_path / "a.csv") == [Row(2, {"name": "#N/A"})]


@pytest.mark.parametrize(
    ("cell", "values"),
    [
        ("Ctrl+|", ("Ctrl+|",)),
        ("Ctrl+||Cmd + |", ("Ctrl+|", "Cmd + |")),
        ("|", ("|",)),
        ("Ctrl++|+", ("Ctrl++", "+")),
        ("Ctrl++|", ("Ctrl++",)),
        ("Ctrl+-|B|", ("Ctrl+-", "B")),
    ],
)
def test_a_bar_that_separates_nothing_is_the_key(cell, values):
    assert Row(1, {"keys": cell}).values("keys") == values


@given(st.lists(st.text("C+-|\\⌘", min_size=1, max_size=4), max_size=4, unique=True))
def test_any_keys_survive_joining(values):
    assert list(Row(1, {"keys": join_values(values)}).values("keys")) == values


def test_a_long_cell_is_blamed_on_its_length_and_only_in_a_column_that_is_read(tmp_path):
    most = "x" * MAX_CELL_LENGTH
    (tmp_path / "a.csv").write_text(f'name,type,mine\n{most},tool,{most * 2}\n"{most}x",tool\n')
    fits, over = read(tmp_path / "a.csv")
    assert (fits["name"], fits.problem) == (most, "") and "limit is 131,072" in over.problem


def test_a_sheet_that_is_not_unicode_is_never_read_in_silence(tmp_path, caplog):
    (tmp_path / "a.csv").write_bytes("name,type\nCafé,tool\n".encode("cp1252"))
    assert read(tmp_path / "a.csv")[0]["name"] == "Café" and "Windows-1252" in caplog.text

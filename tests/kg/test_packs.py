"""Reading and checking packs. No database is needed."""

import csv
import io
import re
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.errors import CuegraphError
from kg.pack import bundled_packs, read_pack, sheets
from kg.reports import advice, statistics
from kg.runtime.files import read_text

from support.samples import SHEET, shared_data

ACCENTED = SHEET + "Café Tool,tool,,,,,naïve|“quoted”,Makes crème brûlée; it’s 50 €.,\n"  # noqa: RUF001
ROWS = list(csv.reader(io.StringIO(ACCENTED)))


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


SAVED_FORMS = {
    "semicolons in Windows-1252": as_csv(ROWS, delimiter=";").encode("cp1252"),
    "tabs in UTF-16": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "a mark and carriage returns": as_csv(ROWS, lineterminator="\r").encode("utf-8-sig"),
    "Excel's separator line": ("sep=;\n" + as_csv(ROWS, delimiter=";", quoting=csv.QUOTE_ALL)).encode(),
    "a title, gaps and the header again": as_csv([["My app"], [], *ROWS[:4], [""] * 9, ROWS[0], *ROWS[4:]]).encode(),
    "capitals and spaces": as_csv([[f" {c.title().replace('_', ' ')} " for c in ROWS[0]], *ROWS[1:]]).encode(),
    "other columns, reordered": as_csv([["Notes", *row[::-1]] for row in ROWS]).encode(),
    "links in another case": ACCENTED.replace(",,Layers Panel,", ",,layers panel,")
    .replace(",tool,", ",Tool,")
    .encode(),
    "Windows paths": ACCENTED.replace("images/", "images\\").encode(),
}


@pytest.fixture
def clean(pack_folder):
    (pack_folder / "concepts.csv").write_text(ACCENTED, encoding="utf-8")
    return list(read_pack(pack_folder).catalog)


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_sheet_reads_the_same_however_it_was_saved(pack_folder, clean, form):
    (pack_folder / "concepts.csv").write_bytes(SAVED_FORMS[form])
    assert list(read_pack(pack_folder).catalog) == clean


def test_a_workbook_reads_the_same_on_any_of_its_sheets(pack_folder, clean):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet()
    for row in ROWS:
        sheet.append([cell or None for cell in row])
    workbook.save(pack_folder / "mine.xlsx")
    assert list(read_pack(pack_folder / "mine.xlsx", "Sketch").catalog) == clean
    with pytest.raises(CuegraphError, match="--app"):
        read_pack(pack_folder / "mine.xlsx")


def test_types_and_labels_come_from_the_columns(tmp_path):
    (tmp_path / "a.csv").write_text(
        "name,type,belongs_to,shortcut\nEdit,menu,,\nEdit-Auto-Align,menu,Edit,Cmd++|+\nEditor Tool,panel,Edit,\n"
    )
    found = {each.name: (each.type, each.label) for each in read_pack(tmp_path / "a.csv", "a").catalog}
    assert found == {
        "Edit": ("menu", "Edit"),
        "Edit-Auto-Align": ("menu", "Edit > Auto-Align"),
        "Editor Tool": ("panel", "Editor Tool"),
        "Cmd++": ("shortcut", "Cmd++"),
        "+": ("key", "+"),
    }


def test_every_problem_is_reported_at_once_with_its_row_and_the_nearest_name(pack_folder, cuegraph):
    with (pack_folder / "concepts.csv").open("a") as sheet:
        sheet.write(
            "A,dailog\nB2,option,,Layer Panel\ncrop tool,panel\nD,item,E\nE,item,D\n,tool\n"
            "F,tool,,,,,,,images/scal.png|../secret.png|pack.toml\nG,tool,,,Crop Tool\nH,tool,,,,,,one,,two\n"
        )
    message = cuegraph("kg", "check", pack_folder, fails=True).stderr
    for expected in [
        r"row 16: 'dailog' is not a type. Nearest: 'dialog'",
        r"row 17: belongs_to names 'Layer Panel'.*Nearest: 'Layers Panel'",
        r"row 18: 'crop tool' is already in row 14",
        r"row (19|20): is_a goes round in a circle",
        r"row 21: the name is empty",
        r"row 22: .*Nearest: 'images/scale.png'",
        r"row 22: .*outside the pack",
        r"row 22: .*not PNG",
        r"row 23: .*not a shortcut or key",
        r"row 24: 'two' lies beyond the last column",
    ]:
        assert re.search(rf"concepts\.csv, {expected}", message), expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header row"),
        (b"title,kind\nA,tool\n", "no header row"),
        (b"name,type,shortcuts\nA,tool,B\n", "Rename it to 'shortcut'"),
        (b"name,type,name\n", "two columns"),
        (b'name,type,description\nA,tool,"open\nB,tool,\n', "row 2.*quote"),
        (bytes(range(256)) * 4, "not text|no header row"),
    ],
)
def test_a_sheet_that_cannot_be_read_safely_names_the_cause(tmp_path, content, cause):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(CuegraphError, match=cause):
        read_pack(tmp_path / "a.csv", "a")


def test_limits_and_newer_formats_are_refused(pack_folder, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 5)
    with pytest.raises(CuegraphError, match="limit of 5 rows"):
        read_pack(pack_folder)
    (pack_folder / "pack.toml").write_text('format = 2\napp = "sketch"')
    with pytest.raises(CuegraphError, match="Upgrade Cuegraph"):
        read_pack(pack_folder)


cells = st.text("ab é漢'\"=+-@|\\,;", min_size=1, max_size=8).map(lambda text: " ".join(text.split())).filter(bool)


@given(st.lists(st.tuples(cells, st.lists(cells, max_size=3, unique=True)), max_size=5))
def test_any_cells_survive_writing_and_none_is_a_formula(tmp_path_factory, table):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    sheets.write_sheet(path, ["one", "many"], ({"one": one, "many": sheets.join_values(many)} for one, many in table))
    assert [
        (row["one"], list(row.values("many"))) for row in sheets.read_sheet(path, ["one", "many"], ["one"])
    ] == table
    written = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
    assert not any(cell.startswith(tuple("=+-@")) for row in written for cell in row)


@given(st.text(',;"\n\r|\\ AB+tool\0', max_size=60))
def test_any_text_gives_a_pack_or_a_message(tmp_path_factory, body):
    path = tmp_path_factory.getbasetemp() / "noise.csv"
    path.write_text("name,type,is_a,shortcut,images\n" + body)
    try:
        catalog = read_pack(path, "a").catalog
    except CuegraphError as error:
        assert "noise.csv" in str(error)
    else:
        assert all(target in catalog for concept in catalog for _, target in concept.links())


@pytest.mark.parametrize("folder", bundled_packs(), ids=lambda folder: folder.name)
def test_bundled_packs_are_clean_and_use_all_four_relations(folder):
    catalog = read_pack(folder).catalog
    assert advice(catalog) == []
    assert all(statistics(catalog)["relations"].values())


def test_the_photoshop_pack_is_at_the_papers_scale():
    counts = statistics(read_pack("photoshop").catalog)
    table_1 = Counter(menu=821, shortcut=119, dialog=95, tool=72, key=54, panel=53, item=15, action=7, option=2196)
    assert Counter(counts["types"]) >= table_1
    assert sum(counts["relations"].values()) >= 2391


def test_the_photoshop_pack_holds_every_answer_of_the_dataset():
    catalog = read_pack("photoshop").catalog
    assert [
        name for name in shared_data("pstuts/answer_names.txt").read_text().splitlines() if name not in catalog
    ] == []


@given(
    st.lists(st.sampled_from(["€", "Größe", "é Tool", "ÀÉÎ ÕÜ", "½ ©", "…", "Ctrl++"]), min_size=1, max_size=3),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_even_a_short_file_is_decoded_rightly(tmp_path_factory, names, encoding):
    path, text = tmp_path_factory.getbasetemp() / "short.csv", "name,type\n" + ",tool\n".join(names)
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text

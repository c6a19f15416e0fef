"""The limits of docs/reliability.md that are quick to try. Commands run under caps far above what they need."""

import json
import re
import zipfile

import openpyxl
import pytest
from PIL import Image

from kg import pack
from kg.errors import MAX_PROBLEMS, CuegraphError
from kg.pack import read_pack, rules, sheets
from kg.runtime import files
from qa import corrections, search
from qa.answering.request import MAX_QUESTION_LENGTH
from tutorials import ids
from tutorials.importing import pstuts
from tutorials.transcripts import subtitles
from vision import formats
from web import guard

from support.processes import finish, require, start
from support.samples import ROOT

CAPS = ["prlimit", "--cpu=60", f"--data={2 * 10**9}"]


def sheet(path, rows, header="name,type,belongs_to,images"):
    path.write_text("".join(f"{row}\n" for row in [header, *rows]))
    return path


def check(path, fails=False):
    require(*CAPS, "true")
    return finish(start("kg", "check", path, "--app", "big", prefix=CAPS), fails)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_sheet_of_35_000_concepts_is_read(suffix, tmp_path):
    rows = [f"D{n // 10}#{n},option,D{n // 10}" if n % 10 else f"D{n // 10},dialog" for n in range(35_000)]
    path = sheet(tmp_path / f"big{suffix}", rows)
    if suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        page = book.create_sheet()
        for line in path.read_text().splitlines():
            page.append(line.split(","))
        book.save(path)
    assert "35,000 concepts, 31,500 relations" in check(path)


@pytest.mark.parametrize(
    ("row", "count", "cause"),
    [
        (lambda n: f"{n},tool", sheets.MAX_ROWS + 1, "limit of 200,000 rows"),
        (lambda n: "", sheets.MAX_LINES, "counting empty ones"),
        (lambda n: f"Option {n},option,Dialog {n}", 35_000, "which has no row"),
        (lambda n: f"{n},menu,{n ^ 1}", 35_000, "in a circle"),
        (lambda n: f"{n},menu,{(n + 1) % 35_000}", 35_000, "in a circle"),
        (lambda n: f"{n},tool,,{n}.png", 35_000, "does not exist"),
    ],
    ids=["rows", "empty rows", "dangling links", "many circles", "one long circle", "missing images"],
)
def test_a_huge_bad_sheet_gets_a_message_of_readable_length(row, count, cause, tmp_path):
    message = check(sheet(tmp_path / "big.csv", map(row, range(count))), fails=True)
    assert cause in message and len(message) < 300 * MAX_PROBLEMS


def test_a_name_and_an_image_may_reach_their_limits_but_not_pass_them(tmp_path):
    for extra in (0, 1):
        Image.new("1", (10_000, pack.MAX_IMAGE_PIXELS // 10_000 + extra)).save(tmp_path / "big.png")
        path = sheet(tmp_path / "a.csv", [f"{'n' * (rules.MAX_NAME_LENGTH + extra)},tool,,big.png"])
        said = check(path, fails=bool(extra))
        assert ("over 300 characters" in said) == ("50,000,000 pixels" in said) == bool(extra)


@pytest.mark.parametrize(("name", "limit"), [("a.csv", sheets.MAX_BYTES), ("a.json", files.MAX_FILE_BYTES)])
def test_a_file_past_its_size_is_refused(name, limit, sketch, cuegraph, tmp_path):
    with (tmp_path / name).open("wb") as sparse:
        sparse.truncate(limit + 1)
    assert f"limit of {limit // 10**6} MB" in cuegraph("data", "import", tmp_path / name, fails=True).stderr


def test_a_workbook_that_breaks_off_half_way_is_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in [("name", "type"), *((f"Tool {n}", "tool") for n in range(2000))]:
        book.active.append(row)
    book.save(tmp_path / "whole.xlsx")
    with zipfile.ZipFile(tmp_path / "whole.xlsx") as whole, zipfile.ZipFile(tmp_path / "cut.xlsx", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: -100 if name.endswith("sheet1.xml") else None])
    with pytest.raises(CuegraphError, match="Save it again"):
        read_pack(tmp_path / "cut.xlsx", "a")


def test_a_transcript_past_its_limit_is_refused(sketch, cuegraph, tmp_path):
    lines = [{"sent": "Hello."}] * (pstuts.MAX_SENTENCES + 1)
    (tmp_path / "big.json").write_text(json.dumps([{"video_id": 1, "transcripts": lines}]))
    assert "50,001 sentences" in cuegraph("data", "import", tmp_path / "big.json", fails=True).stderr


@pytest.mark.parametrize("row", ["7,1,What?,Answer {}", "video {},1,What?,Drag"])
def test_a_sheet_of_wrong_questions_is_given_up_on_early(row, library, cuegraph, tmp_path):
    path = sheet(tmp_path / "mine.csv", map(row.format, range(20_000)), "video,t,question,answer")
    message = cuegraph("data", "import", path, fails=True).stderr
    assert "There are more" in message and len(message.splitlines()) == MAX_PROBLEMS + 2


def test_a_question_and_a_search_may_reach_their_limits_but_not_pass_them(library, cuegraph):
    limits = {("ask", "--video", 7, "--t", 16): MAX_QUESTION_LENGTH, ("search",): search.MAX_LETTERS}
    for command, limit in limits.items():
        text = ("crop " * limit)[: limit - 1] + "?"
        assert "Crop" in cuegraph(*command, text).stdout
        assert str(limit) in cuegraph(*command, text + "?", fails=True).stderr.replace(",", "")


def test_the_docs_state_the_limits_that_the_code_has():
    table = (ROOT / "docs" / "reliability.md").read_text(encoding="utf-8").partition("## Limits")[2]
    stated = {int(n.replace(",", "")) * (10**6 if mb else 1) for n, mb in re.findall(r"(\d[\d,]*)( MB)?", table)}
    limits = [
        *(sheets.MAX_ROWS, sheets.MAX_LINES, sheets.MAX_BYTES, sheets.MAX_UNPACKED_BYTES, sheets.MAX_COLUMNS),
        *(pack.MAX_IMAGE_BYTES, pack.MAX_IMAGE_PIXELS, pack.MAX_TOTAL_IMAGE_BYTES, rules.MAX_NAME_LENGTH),
        *(files.MAX_FILE_BYTES, subtitles.MAX_BYTES, formats.MAX_PIXELS, formats.MAX_HOURS),
        *(ids.MAX_ID_LENGTH, pstuts.MAX_SENTENCES, guard.MAX_BODY_BYTES),
        *(MAX_QUESTION_LENGTH, search.MAX_LETTERS, corrections.MAX_CORRECTIONS_PER_VIDEO, MAX_PROBLEMS),
    ]
    assert set(limits) <= stated

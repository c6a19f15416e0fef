"""An app that has no pack, and what `video add` learns of it."""

import csv

import pytest

from kg.catalog import load_catalog
from kg.loading import load_pack
from kg.pack import read_pack
from kg.settings import BUNDLED
from qa.answering import Answerer
from tutorials.learning.captions import caption
from tutorials.sightings import unpack_sightings
from vision import weights

from support.films import add_watched, did, film, parsed, seen

FIRST = [
    seen("menu", "Filter", 2, 5, ["Blur Edges...\tCtrl+B", "Sharpen"], chosen="Blur Edges..."),
    seen("dialog", "Blur Edges - holiday.png", 5.5, 20, ["Radius:\t4.5", "Softness:\t20", "photo_2.png", "Cancel\tOK"]),
    seen("menu", "Applications", 22, 24, ["Accessories", "Games", "Internet"]),
    seen("dialog", "Sharpen", 30, 40, ["Amount:\t1", "Cancel\tOK"]),
]
SECOND = [seen("dialog", "Blur Edgcs", 5, 20, ["Radius:\t9.0", "Softmess:\t20", "Cancel\tOK"])]


@pytest.fixture
def learned(graph, tmp_path):
    add_watched(graph, tmp_path, "fresh", {"a": ([], FIRST), "b": ([], SECOND)})
    return graph


def test_videos_alone_give_linked_concepts_with_one_spelling_each(learned, cuegraph, raw):
    catalog = load_catalog(learned, "fresh")
    assert [each.name for each in catalog.of_type("dialog")] == ["Blur Edges Dialog", "Sharpen Dialog"]
    assert [each.caption for each in catalog.children("Blur Edges Dialog")] == [
        *("Cancel Button", "OK Button", "Radius", "Softness")
    ]
    assert catalog["Blur Edges Dialog"].opened_by == ("Filter-Blur Edges",)
    assert catalog["Filter-Blur Edges"].shortcut == ("Ctrl+B",)
    assert [each.name for each in catalog.of_type("menu")] == ["Filter", "Filter-Blur Edges", "Filter-Sharpen"]
    assert "Blur Edges" in Answerer(learned).ask("b", "What is this dialog?", 10)["text"]
    assert "video" in cuegraph("kg", "stats").stdout
    assert raw("MATCH (c:Concept) RETURN DISTINCT c.sources AS sources") == [{"sources": ["video"]}]
    cuegraph("video", "remove", "a")
    assert "Sharpen Dialog" not in load_catalog(learned, "fresh")


@pytest.mark.parametrize(
    "text", ["holiday.png", "C:\\Users\\pat", "12.5, 48.1", "2024-01-05", "xq", "This is how it works"]
)
def test_data_and_debris_are_no_captions(text):
    assert caption(text) == ""


def test_deleting_a_suggested_row_changes_no_other_answer(learned, tmp_path, cuegraph):
    def answers():
        questions = ["What is this dialog?", "How do I open it?", "Which button confirms?", "shortcut for blur edges"]
        found = (Answerer(learned).ask("a", question, 10) for question in questions)
        return [(each["text"], each["confidence"]) for each in found]

    before, sheet = answers(), tmp_path / "review.csv"
    cuegraph("kg", "suggest", sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as stream:
        rows = [row for row in csv.reader(stream) if row[0] != "Blur Edges Dialog#Softness"]
    with sheet.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    cuegraph("kg", "load", sheet)
    catalog = load_catalog(learned, "fresh")
    assert "Blur Edges Dialog#Softness" not in catalog and catalog["Sharpen Dialog"].sources == ("pack", "video")
    assert answers() == before


def test_ask_adds_a_file_once_and_gives_it_an_app(sketch, tmp_path, cuegraph):
    path = film(tmp_path / "My Lesson.mp4", [(1, 3, "Pick the Smudge tool.")])
    first, again = (cuegraph("ask", "--video", path, "--t", 2, "--json", "Which tool is this?") for _ in range(2))
    assert "Adding" in first.stderr and "Adding" not in again.stderr and parsed(first) == parsed(again)
    assert [parsed(first)[key] for key in ("text", "kind", "moment")] == [
        *("The Smudge Tool.", "concept", {"video": "My Lesson", "t": 1, "end": 3})
    ]
    assert [each["app"] for each in parsed(cuegraph("video", "list", "--json"))] == ["my lesson"]


def test_a_file_joins_the_loaded_app_that_it_shows(sketch, monkeypatch, tmp_path, cuegraph):
    sightings = unpack_sightings((BUNDLED / "gimp/videos/v12.seen.json.gz").read_bytes()).sightings
    monkeypatch.setattr("vision.video.watch", lambda *_: sightings)
    load_pack(sketch, read_pack("gimp"))
    path = film(tmp_path / "a.mp4", times=range(0, 60, 4))
    assert "New Layer" in parsed(cuegraph("ask", "--video", path, "--t", 34, "--json", "What is this dialog?"))["text"]
    assert [each["app"] for each in parsed(cuegraph("video", "list", "--json"))] == ["gimp"]


def test_a_video_is_read_again_when_vision_or_its_weights_change(sketch, tmp_path, cuegraph, monkeypatch):
    def add(*more):
        (outcome,) = parsed(cuegraph("video", "add", tmp_path / "a.mp4", "--app", "sketch", "--json", *more))
        return outcome["status"], any("read again" in note for note in outcome["notes"])

    film(tmp_path / "a.mp4")
    assert [add(), add()] == [("added", False), ("unchanged", False)]
    monkeypatch.setattr(weights, "SEEING_VERSION", weights.SEEING_VERSION + 1)
    assert [add(), add()] == [("updated", True), ("unchanged", False)]
    (tmp_path / "trained").mkdir()
    other = weights.network_file("detector").read_bytes() + b"\x32\x01x"  # the same network, with a description
    (tmp_path / "trained" / "detector.onnx").write_bytes(other)
    assert [add("--weights", tmp_path / "trained"), add()] == [("updated", True), ("unchanged", False)]
    assert add("--weights", "bundled") == ("updated", True)


def test_the_bundled_demos_were_read_by_todays_vision():
    files = list(BUNDLED.glob("*/videos/*.seen.json.gz"))
    assert len(files) == 12 and {unpack_sightings(file.read_bytes()).stamp for file in files} == {
        weights.vision_stamp()
    }


def test_a_button_that_only_a_sheet_knows_may_open_a_learned_dialog(graph, tmp_path):
    (tmp_path / "sheet.csv").write_text("name,type\nTest Button,option\n")
    load_pack(graph, read_pack(tmp_path / "sheet.csv", "fresh"))
    result = seen("dialog", "Query Result", 5.5, 20, ["Rows:\t4", "Columns:\t2", "Cancel\tOK"])
    add_watched(graph, tmp_path, "fresh", {"a": ([], [did("click", 5, "button", "Test"), result])})
    assert load_catalog(graph, "fresh")["Query Result Dialog"].opened_by == ("Test Button",)

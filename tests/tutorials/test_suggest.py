import csv

import pytest
from PIL import Image

from kg.catalog import load_catalog
from kg.concepts import Catalog
from kg.pack import read_pack
from kg.settings import BUNDLED
from tutorials.learning.draft import Draft, KnownNames
from tutorials.learning.heard import learn_heard
from tutorials.store import load_video
from tutorials.video import Sentence

from support.films import add_watched, parsed, seen

LINES = [(12, 15, "Raise the Radius slider."), (40, 43, "Pick the smudge tool, or press S.")]
MENU = ["Scale Image...\tCtrl+I", "Zoom In\tCtrl++", "Actual Size\t=", "Zoom Out\t-", "Effects"]
SIGHTINGS = [
    seen("menu", "Image", 4, 9, MENU, chosen="Effects"),
    seen("menu", "", 6, 9, ["Blur Edges...", "Sharpen"], chosen="Blur Edges...", x=200),
    seen("dialog", "Blur Edges", 10, 20, ["Radius:\t4.5", "Softness 20", "photo.png", "Cancel\tOK"]),
    seen("dialog", "Blur Edges", 22, 24, ["Radius:\t9.0", "Softmess 20", "Cancel\tOK"]),
    seen("dialog", "Scale Image", 30, 35, ["Width:", "Height:", "OK"]),
]


def rows(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as stream:
        return {row["name"]: row for row in csv.DictReader(stream)}


def test_from_no_pack_to_named_cues(graph, tmp_path, cuegraph):
    add_watched(graph, tmp_path, "fresh", {"a": (LINES, SIGHTINGS)})
    cuegraph("kg", "suggest", tmp_path / "pack")
    sheet = rows(tmp_path / "pack/concepts.csv")
    assert [name for name in sheet if name.startswith("Blur Edges Dialog#")] == [
        f"Blur Edges Dialog#{name}" for name in ("Radius Slider", "Softness", "Cancel Button", "OK Button")
    ]
    dialog = sheet["Blur Edges Dialog"]
    assert (dialog["opened_by"], dialog["video"], dialog["time"]) == ("Image-Effects-Blur Edges", "a", "15.0")
    assert Image.open(tmp_path / "pack" / dialog["images"]).size == (190, 120)
    assert all(
        (tmp_path / "pack" / (row["images"] or row["frame"])).is_file() and row["time"] for row in sheet.values()
    )
    assert not any(cell.startswith(tuple("=+-@")) for row in sheet.values() for cell in row.values())
    assert "--overwrite" in cuegraph("kg", "suggest", tmp_path / "pack", fails=True).stderr

    cuegraph("kg", "load", tmp_path / "pack")
    catalog = load_catalog(graph, "fresh")
    names = ("Image-Zoom In", "Image-Actual Size", "Image-Zoom Out", "Smudge Tool")
    assert [catalog[name].shortcut for name in names] == [("Ctrl++",), ("=",), ("-",), ("S",)]
    assert "Blur Edges Dialog" in [cue.name for cue in load_video(graph, "a").cues_at(15)]
    assert parsed(cuegraph("kg", "suggest", tmp_path / "again", "--json"))["suggestions"] == []


def test_a_sheet_for_a_loaded_pack_holds_what_it_lacks_and_adds_to_it(sketch, tmp_path, cuegraph):
    add_watched(sketch, tmp_path, "sketch", {"a": (LINES, SIGHTINGS)})
    before = load_catalog(sketch, "sketch").only(lambda concept: "pack" in concept.sources)
    suggested = parsed(cuegraph("kg", "suggest", tmp_path / "more.csv", "--json"))["suggestions"]
    names = {row["name"] for row in suggested}
    assert [name for name in names if "Scale Image" in name] == ["Scale Image Dialog#Height"]
    assert not names & set(before.positions)
    (changes,) = parsed(cuegraph("kg", "load", tmp_path / "more.csv", "--app", "sketch", "--json"))
    packed = load_catalog(sketch, "sketch").only(lambda concept: "pack" in concept.sources)
    assert (packed.positions.keys() - before.positions.keys(), changes["removed"]) == (names, [])


def test_any_sheet_can_be_added_unless_it_makes_a_circle(sketch, tmp_path, cuegraph):
    sheet, command = tmp_path / "more.csv", ("kg", "load", tmp_path / "more.csv", "--app", "sketch", "--add")
    sheet.write_text("name,type,aliases,is_a\nbrush tool,tool,pen,\n")
    cuegraph(*command)
    brush = load_catalog(sketch, "sketch")["Brush Tool"]
    assert (brush.aliases, brush.shortcut, brush.label) == (("paintbrush", "pen"), ("B",), "Brush Tool")
    sheet.write_text("name,type,aliases,is_a\nBrush Tool,tool,,\nPaint Tool,tool,,Brush Tool\n")
    assert "circle" in cuegraph(*command, fails=True).stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Open the fill and stroke dialog with control shift F.", ["Fill and Stroke Dialog", "Ctrl+Shift+F"]),
        ("Go to File > Export > PNG Image.", ["File", "File-Export", "File-Export-PNG Image"]),
        ("In the Path menu, choose Object to Path.", ["Path", "Path-Object to Path"]),
        ("Hit Command++ or command minus.", ["Command++", "Command+-"]),
        ("Use the same tool, shift a little to the left and let go of the mouse button.", []),
        ("The option I want is in the other dialog.", []),
    ],
)
def test_what_is_heard(text, expected):
    draft = Draft(KnownNames(Catalog("app", [])))
    learn_heard(draft, "a", [Sentence(0, 1, text)])
    assert [entry.name for entry in draft.new] == expected


def test_an_option_that_is_heard_goes_to_the_dialog_that_has_it(pack_folder):
    draft = Draft(KnownNames(read_pack(pack_folder).catalog))
    texts = ["Open the Blur dialog.", "Drag the Opasity slider, then the Radius slider."]
    learn_heard(draft, "a", [Sentence(n, n + 1, text) for n, text in enumerate(texts)])
    assert [entry.name for entry in draft.new] == ["Blur Dialog", "Blur Dialog#Radius Slider"]
    assert [owner.name for owner in draft.owners_of("Opasity")] == ["Layers Panel"]


def test_menu_paths_and_shortcuts_are_read_from_a_real_recording(graph, tmp_path, cuegraph):
    """The bundled pack was harvested from the running app, so it says what is true."""
    cuegraph("video", "add", BUNDLED / "gimp/videos/v12.mp4", "--app", "fresh")
    suggested = parsed(cuegraph("kg", "suggest", tmp_path / "pack", "--json"))["suggestions"]
    by_name, truth = {row["name"]: row for row in suggested}, read_pack("gimp").catalog
    items = [row["name"] for row in suggested if row["type"] == "menu"]
    assert sum(name in truth for name in items) > 0.8 * len(items) > 40
    assert by_name["Edit-Copy"]["shortcut"] == "Ctrl+C"
    assert by_name["New Layer Dialog"]["opened_by"] == "Layer-New Layer"
    cuegraph("kg", "load", tmp_path / "pack")
    assert "New Layer Dialog" in [cue.name for cue in load_video(graph, "v12").cues_at(34)]

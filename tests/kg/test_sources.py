"""Each source changes only what it said, and what the owner made stays."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from kg.catalog import load_catalog, load_pack_from_graph
from kg.errors import BadInputError
from kg.loading import load_pack
from kg.pack import read_pack
from qa.answering import Answerer
from qa.corrections import correct, list_corrections
from tutorials.importing.questions import load_questions
from tutorials.store import list_videos

from support.films import parsed
from support.samples import EVERYTHING, edit

MORE = "name,type,belongs_to,aliases\nCrop Tool,tool,,cutter\nLayers Panel#Lock Button,option,layers panel,\n"


@pytest.fixture
def sheet(tmp_path):
    def write(text, name="more.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def bundled(pack_folder, monkeypatch):
    """The small pack, as though it came with Cuegraph."""
    for module in ("kg.pack", "tutorials.pack_loading", "tutorials.store"):
        monkeypatch.setattr(f"{module}.BUNDLED", pack_folder.parent)
    return pack_folder


def answers(graph):
    return [each.answer for each in load_questions(graph, ["7"])]


def test_an_added_sheet_links_to_loaded_concepts_and_outlives_the_first(sketch, pack_folder, sheet, cuegraph):
    cuegraph("kg", "load", sheet(MORE), "--app", "sketch", "--add")
    assert "no changes" in cuegraph("kg", "load", pack_folder).stdout
    edit(pack_folder, ("Cuts away", "Trims"))
    cuegraph("kg", "load", pack_folder)
    catalog = load_catalog(sketch, "sketch")
    assert (catalog["Crop Tool"].aliases, catalog["Crop Tool"].description[:5]) == (("cutter",), "Trims")
    assert catalog["Layers Panel#Lock Button"].belongs_to == ("Layers Panel",)
    wrong = sheet("name,type,belongs_to\nLock,option,Layer Panel\n")
    assert "'Layers Panel'" in cuegraph("kg", "load", wrong, "--app", "sketch", "--add", fails=True).stderr


def test_a_row_deleted_from_an_export_goes_although_it_was_added(sketch, sheet, tmp_path, cuegraph):
    cuegraph("kg", "load", sheet(MORE), "--app", "sketch", "--add")
    cuegraph("kg", "export", tmp_path / "out")
    edit(tmp_path / "out", ("Layers Panel#Lock Button,option,,Layers Panel,,,,,,,,,\n", ""))
    (changes,) = parsed(cuegraph("kg", "load", tmp_path / "out", "--json"))
    assert (changes["removed"], changes["changed"]) == (["Layers Panel#Lock Button"], {})


def test_two_sheets_may_have_different_images_of_one_name(sketch, pack_folder, tmp_path, sheet):
    (tmp_path / "images").mkdir()
    Image.new("RGB", (8, 8), "red").save(tmp_path / "images/scale.png")
    load_pack(sketch, read_pack(sheet("name,type,images\nRed Tool,tool,images/scale.png\n"), "sketch", adds=True))
    assert load_pack_from_graph(sketch, "sketch").images == {
        "Red Tool": [(tmp_path / "images/scale.png").read_bytes()],
        "Scale Image Dialog": [(pack_folder / "images/scale.png").read_bytes()],
    }


def test_python_honours_adds_to_and_additions_at_once_all_stay(sketch, sheet):
    packs = [read_pack(sheet(f"name,type,adds_to\nTool {n},tool,sketch\n", f"{n}.csv")) for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert [each.removed for each in pool.map(lambda pack: load_pack(sketch, pack), packs)] == [[]] * 4
    assert len(load_catalog(sketch, "sketch")) == 18 + 4


def test_a_sheet_with_only_a_header_removes_nothing(sketch, sheet, raw):
    before = raw(EVERYTHING)
    with pytest.raises(BadInputError, match="no rows"):
        load_pack(sketch, read_pack(sheet("name,type\n"), "sketch"))
    assert raw(EVERYTHING) == before


def test_a_bare_load_keeps_additions_own_packs_and_removals(graph, bundled, sheet, tmp_path, cuegraph):
    from support.films import LINES, add_watched

    cuegraph("kg", "load")
    add_watched(graph, bundled, "sketch", {"a": (LINES, []), "b": (LINES, [])})
    cuegraph("kg", "load", sheet(MORE), "--app", "sketch", "--add")
    cuegraph("video", "remove", "a")
    assert "as you removed them: a" in cuegraph("kg", "load").stdout
    assert load_catalog(graph, "sketch")["Crop Tool"].aliases == ("cutter",)
    assert [row["id"] for row in list_videos(graph)] == ["b"]

    cuegraph("kg", "export", tmp_path / "mine")
    edit(tmp_path / "mine", ("paintbrush", "my brush"))
    cuegraph("kg", "load", tmp_path / "mine")
    assert "--replace" in cuegraph("kg", "load").stdout
    assert load_catalog(graph, "sketch")["Brush Tool"].aliases == ("my brush",)
    cuegraph("kg", "load", "sketch", "--replace")
    assert load_catalog(graph, "sketch")["Brush Tool"].aliases == ("paintbrush",)
    assert len(list_videos(graph)) == 2


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("Crop Tool", "crop tool", []),
        ("Crop Tool", "Trim Tool", []),
        ("Crop Tool", "Trim Tool", [("C,,,Cuts away", "T,,Crop Tool,Trims")]),
        ("Scale Image Dialog", "Resize Dialog", [("Sets the new size in pixels", "Resizes")]),
    ],
)
def test_questions_follow_a_concept_that_a_sheet_renames(library, pack_folder, cuegraph, old, new, changes):
    correct(library, "7", 2, "What comes next?", old)
    before = answers(library)
    edit(pack_folder, (old, new), *changes)
    (result,) = parsed(cuegraph("kg", "load", pack_folder, "--json"))
    assert (result["renamed"][old], result["removed"]) == (new, ["C"] * ("Trims" in str(changes)))
    assert answers(library) == [each.replace(old, new) for each in before]
    assert Answerer(library).ask("7", "What comes next?", 2)["answer"]["name"] == new


def test_the_owners_edits_survive_loading_again(library, pack_folder, cuegraph):
    cuegraph("kg", "rename", "Scale Image Dialog", "Size Dialog")
    cuegraph("kg", "merge", "Crop Tool", "Brush Tool")
    cuegraph("kg", "hide", "Layers Panel")
    assert "no changes" in cuegraph("kg", "load", pack_folder).stdout
    catalog = load_catalog(library, "sketch")
    assert [each.name for each in catalog.of_type("option")] == ["Size Dialog#OK Button", "Size Dialog#Width Slider"]
    assert catalog["Brush Tool"].shortcut == ("B", "C") and "Crop Tool" not in catalog
    assert answers(library)[1:5] == [
        "Size Dialog",
        "Size Dialog#OK Button",
        "Brush Tool",
        "Layers Panel#Opacity Slider",
    ]
    asked = Answerer(library).ask("7", "How do I make the layer see-through?", sentence=4, top=99)
    assert [each["name"] for each in asked["candidates"] if "Layers" in each["name"]] == []
    assert "kg merge" in cuegraph("kg", "rename", "Drag", "brush tool", fails=True).stderr
    cuegraph("kg", "hide", "Layers Panel", "--undo")
    assert "Layers Panel#Opacity Slider" in load_catalog(library, "sketch")


def test_a_file_replaces_only_its_own_questions(library, sheet, cuegraph):
    correct(library, "7", 2, "What comes next?", "Drag")
    for name in ("Corrections.csv", "train.csv", "train.csv"):
        cuegraph("data", "import", sheet("video,t,question,answer\n7,3,And then?,Crop Tool\n", name))
    assert [each["question"] for each in list_corrections(library)] == ["What comes next?"]
    assert len(answers(library)) == 6 + 3
    cuegraph("data", "import", sheet("video,t,question,answer\n7,3,And now?,Crop Tool\n", "train.csv"))
    assert len(answers(library)) == 6 + 3


@pytest.mark.parametrize("version", ['"1"', "1.0", '" 1 "'])
def test_the_format_may_be_written_as_text(pack_folder, version):
    (pack_folder / "pack.toml").write_text(f'format = {version}\napp = "sketch"\n')
    assert len(read_pack(pack_folder).catalog) == 18

"""Manuals in a real graph, beside packs, videos and the owner's edits."""

import gzip
import json
import shutil

import numpy as np
import pytest
from manual_samples import MARKDOWN, write_pdf, written
from PIL import Image

from kg.catalog import list_apps, load_catalog, load_image_files, load_pack_from_graph
from kg.editing import hide_concept, rename_concept
from kg.errors import BadInputError
from kg.graph import Graph
from kg.loading import load_pack
from kg.manuals import store
from kg.manuals.lookup import passages_by_meaning, passages_by_words, passages_explaining
from kg.manuals.quoting import quote_passages
from kg.pack import read_pack
from kg.settings import BUNDLED
from tutorials.importing import import_files
from tutorials.ingest.demos import load_demos, seen_file
from tutorials.manuals.adding import add_manuals, remove_manual

APP = "draw"
GROW, SCATTER = "Grow Dialog#Distance", "Scatter Dialog#Distance"
SHEET = """name,type,belongs_to,description
Grow Panel,panel,,From the sheet.
Grow Panel#Distance Slider,option,Grow Panel,
Scatter Dialog,dialog,,
Scatter Dialog#Seed Field,option,Scatter Dialog,
"""


@pytest.fixture
def docs(tmp_path):
    written(tmp_path, "docs/keys.csv", "Action,Shortcut\nRedraw,F5\n")
    return written(tmp_path, "docs/shapes/grow.md", MARKDOWN).parents[1]


def explaining(graph, name):
    return [each.text for each in passages_explaining(graph, APP, name)]


def load_sheet(graph, folder):
    load_pack(graph, read_pack(written(folder, "sheet.csv", SHEET), APP))
    quote_passages(graph, APP)


def test_a_manual_alone_makes_an_app_and_leaves_nothing_behind(graph, raw, docs, cuegraph):
    cuegraph("manual", "add", docs, "--app", "Draw", "--url", "https://example.org/d")
    (listed,) = json.loads(cuegraph("manual", "list", "--json").stdout)
    assert [listed[key] for key in ("app", "name", "files", "state")] == [APP, "docs", 2, "ready"]
    assert explaining(graph, GROW) == ["Distance: How far the outline moves, in pixels."]
    (passage,) = passages_explaining(graph, APP, SCATTER)
    assert (passage.file, passage.headings) == ("shapes/grow.md", ("The Scatter dialog", "Distance"))
    assert passage.link == "https://example.org/d/shapes/grow.html#the-scatter-dialog"
    assert passage.link in cuegraph("kg", "show", SCATTER).stdout
    assert passages_by_words(graph, APP, 'what "gaps" AND (copy:* \\')[0].id == passage.id
    assert passages_by_meaning(graph, APP, "minimum spacing of duplicates")[0].id == passage.id
    assert passages_by_words(graph, APP, "?") == passages_by_meaning(graph, "other", "gap") == []
    assert json.loads(cuegraph("kg", "stats", "--json").stdout)[APP]["sources"]["manual"]["relations"] == 6

    assert "Nearest: 'docs'" in cuegraph("manual", "remove", "doc", fails=True).output
    cuegraph("manual", "remove", docs)
    assert {label for row in raw("MATCH (n) RETURN labels(n) AS l") for label in row["l"]} == {"App", "CuegraphFormat"}


def test_only_changes_are_read_and_a_bad_file_loses_nothing(graph, docs, cuegraph):
    add_manuals(graph, [docs], APP)
    revision, kept = load_catalog(graph, APP).revision, passages_explaining(graph, APP, SCATTER)
    (again,) = add_manuals(graph, [docs / "keys.csv"], APP)["manuals"]
    assert (again["name"], again["read"], again["unchanged"]) == ("docs", [], 2)
    assert load_catalog(graph, APP).revision == revision

    moved = docs.parent / "elsewhere" / "docs"
    shutil.move(docs, moved)
    written(moved, "shapes/grow.md", MARKDOWN.replace("in pixels", "in points"))
    written(moved, "keys.csv", bytes(99))
    written(moved, "towns.csv", "town,people\nOslo,7\n")
    result = cuegraph("manual", "add", moved, "--json", fails=True)
    (outcome,) = json.loads(result.stdout)["manuals"]
    assert [list(outcome[key]) for key in ("read", "failed", "skipped")] == [
        ["shapes/grow.md"],
        ["keys.csv"],
        ["towns.csv"],
    ]
    assert "keys.csv is not text" in result.stderr
    assert explaining(graph, GROW) == ["Distance: How far the outline moves, in points."]
    assert passages_explaining(graph, APP, SCATTER) == kept and "Redraw" in load_catalog(graph, APP)

    (moved / "keys.csv").unlink()
    assert add_manuals(graph, [moved], APP)["removed"] == ["F5", "Redraw"]
    shutil.rmtree(moved / "shapes")
    assert "nothing was added" in cuegraph("manual", "add", moved / "towns.csv", "--app", "new", fails=True).output
    assert list_apps(graph) == [APP]
    (moved / "towns.csv").unlink()
    with pytest.raises(BadInputError, match="no file of a manual"):
        add_manuals(graph, [moved], APP)
    assert GROW in load_catalog(graph, APP)


def test_a_run_that_is_stopped_after_any_write_goes_on(graph, raw, docs, monkeypatch):
    def state():
        passages = raw("MATCH (p:Passage) RETURN p.text AS t, p.position AS n, p.embedding IS NULL AS e ORDER BY t")
        return list(load_catalog(graph, APP)), passages, explaining(graph, GROW), store.list_manuals(graph, APP)

    class Stopped(Graph):
        writes = 0

        def transaction(self, work):
            self.writes -= 1
            if self.writes == 0:
                raise KeyboardInterrupt
            return super().transaction(work)

    monkeypatch.setattr(store, "PASSAGES_PER_WRITE", 3)
    add_manuals(graph, [docs], APP)
    whole = state()
    with Stopped(graph.settings) as stopped:
        for writes in range(2, 8):
            written(docs, "shapes/grow.md", "First words.\n" + MARKDOWN.replace("pixels", "points"))
            stopped.writes = writes
            with pytest.raises(KeyboardInterrupt):
                add_manuals(stopped, [docs], APP)
            written(docs, "shapes/grow.md", MARKDOWN)
            add_manuals(graph, [docs], APP)
            assert state() == whole


@pytest.mark.parametrize("pack_first", [True, False])
def test_the_pack_outranks_it_in_either_order(graph, docs, pack_first):
    steps = [lambda: load_sheet(graph, docs.parent), lambda: add_manuals(graph, [docs], APP)]
    for step in steps if pack_first else reversed(steps):
        step()
    catalog = load_catalog(graph, APP)
    panel, slider = catalog["Grow Panel"], catalog["Grow Panel#Distance Slider"]
    assert "Grow Dialog" not in catalog and catalog.children(panel.name) == [slider]
    assert (panel.description, panel.sources) == ("From the sheet.", ("pack", "manual"))
    assert (panel.opened_by, panel.source_of("opened_by")) == (("Shape-Grow",), "manual")
    assert slider.description == "How far the outline moves, in pixels."
    assert explaining(graph, slider.name) == ["Distance: How far the outline moves, in pixels."]
    # The manual does not mark this one, and the sheet does not describe it.
    assert catalog["Scatter Dialog#Seed Field"].description == "The seed decides where each of them lands."
    assert list(load_pack_from_graph(graph, APP).catalog) == list(read_pack(docs.parent / "sheet.csv", APP).catalog)


def test_edits_and_questions_outlive_a_change_of_the_manual(graph, raw, docs):
    add_manuals(graph, [docs], APP)
    rename_concept(graph, APP, GROW, "Reach")
    hide_concept(graph, APP, "Scatter Dialog")
    assert explaining(graph, "Reach") == ["Distance: How far the outline moves, in pixels."]
    _add_video(graph, docs.parent)
    questions = "video,t,question,answer\nclip,3,What repaints?,Redraw\n"
    import_files(graph, [written(docs.parent, "train.csv", questions)], APP)

    (docs / "keys.csv").unlink()
    written(docs, "more.md", "In the **Grow** dialog, drag the **Distance** slider.")
    add_manuals(graph, [docs], APP)
    catalog = load_catalog(graph, APP)
    assert [each.name for each in catalog.children("Grow Dialog")] == ["Reach"]
    assert SCATTER not in catalog and "Redraw" in catalog
    with pytest.raises(BadInputError, match="'Redraw' answers 1"):
        remove_manual(graph, "docs", APP)
    assert store.list_manuals(graph, APP)[0].state == "ready"
    remove_manual(graph, "docs", APP, drop_questions=True)
    assert raw("MATCH (q:Question) RETURN q") == []


def _add_video(graph, folder):
    """A bundled recording of a New Layer dialog, as vision saw it."""
    demo = BUNDLED / "gimp" / "videos" / "v12.mp4"
    for path in (demo, demo.with_suffix(".vtt"), seen_file(demo)):
        data = path.read_bytes()
        if path.suffix == ".gz":  # with a caption that OCR got wrong, and that no dictionary would mend
            data = gzip.compress(gzip.decompress(data).replace(b"Color tag", b"Color zorbiet"))
        written(folder, f"videos/{path.name.replace(demo.stem, 'clip')}", data)
    load_demos(graph, folder, APP)


def test_it_merges_with_videos_and_tells_what_each_lacks(graph, docs, cuegraph):
    add_manuals(graph, [docs], APP)
    _add_video(graph, docs.parent)
    seen = {each.name for each in load_catalog(graph, APP).children("New Layer Dialog")}
    assert {"New Layer Dialog#Color zorbiet Dropdown List", "New Layer Dialog#Mode Dropdown List"} <= seen
    page = "# New Layer dialog\n\nAdds a layer.\n\nColor zorblet\n: Marks it in the list.\n\n"
    page += "The mode sets how it mixes with others."
    written(docs, "layer.md", page)
    add_manuals(graph, [docs], APP)
    catalog = load_catalog(graph, APP)
    tag = catalog["New Layer Dialog#Color zorblet"]
    assert (tag.sources, tag.description) == (("manual", "video"), "Marks it in the list.")
    assert not [each for each in catalog if "zorbiet" in each.name]
    assert catalog["New Layer Dialog#Mode Dropdown List"].description == "The mode sets how it mixes with others."

    gaps = json.loads(cuegraph("kg", "coverage", "--json").stdout)["manual"]
    assert {tuple(each["headings"]) for each in gaps["untaught_sections"]} == {
        (), ("The Grow dialog",), ("The Scatter dialog",),
    }  # fmt: skip
    unexplained = {each["name"] for each in gaps["unexplained"]}
    assert "New Layer Dialog#Fill with Dropdown List" in unexplained
    assert not {tag.name, "New Layer Dialog#Mode Dropdown List"} & unexplained
    assert "The Grow dialog (shapes/grow.md)" in cuegraph("kg", "coverage").stdout


@pytest.mark.parametrize("suffix", [".md", ".pdf"])
def test_screenshots_and_icons_become_examples(graph, tmp_path, suffix):
    with Image.open(BUNDLED / "gimp" / "images" / "scale-image-dialog.webp") as picture:
        screenshot = picture.convert("RGB")
    page = tmp_path / f"page{suffix}"
    if suffix == ".pdf":
        write_pdf(
            page,
            [[(True, "The Scale Image dialog"), (False, "Makes the whole picture larger or smaller.")]],
            np.asarray(screenshot),
        )
    else:
        screenshot.save(tmp_path / "shot.png")
        Image.new("RGB", (24, 24), "teal").save(tmp_path / "pen.png")
        page.write_text("# The Scale Image dialog\n\n![](shot.png)\n\n# Lines\n\nPick the ![](pen.png) **Pen** tool.")
    add_manuals(graph, [page], APP, screenshots=False)
    assert not load_catalog(graph, APP)["Scale Image Dialog"].images
    assert [add_manuals(graph, [page], APP)["manuals"][0]["pictures"] for _ in range(2)] == [1, 0]
    catalog, files = load_catalog(graph, APP), load_image_files(graph, APP)
    assert {each.name for each in catalog if each.images} == {"Scale Image Dialog", *["Pen Tool"] * (suffix == ".md")}
    assert files.keys() == {name for each in catalog for name in each.images}
    assert {"Width", "Interpolation"} <= {each.caption for each in catalog.children("Scale Image Dialog")}

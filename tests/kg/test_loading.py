import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from kg.catalog import load_catalog, load_pack_from_graph
from kg.errors import CuegraphError
from kg.loading import load_pack
from kg.pack import read_pack
from tutorials.importing.questions import load_questions
from tutorials.store import load_video, remove_video

from support.samples import EVERYTHING, edit


def test_the_graph_holds_what_the_pack_says(sketch, pack_folder, raw, cuegraph):
    assert list(load_catalog(sketch, "sketch")) == list(read_pack(pack_folder).catalog)
    assert load_pack_from_graph(sketch, "sketch").images == {
        "Scale Image Dialog": [(pack_folder / "images/scale.png").read_bytes()]
    }
    assert raw("MATCH (:Concept:Dialog)-[:OPENED_BY]->(m:Menu)-[:SHORTCUT]->(s:Shortcut) RETURN m.label, s.name") == [
        {"m.label": "Image > Scale Image", "s.name": "Ctrl+I"}
    ]
    types = {"tool": 3, "dialog": 1, "panel": 1, "menu": 4, "shortcut": 2, "key": 2, "action": 1, "option": 4}
    assert json.loads(cuegraph("kg", "stats", "--json").stdout) == {
        "sketch": {
            "concepts": 18,
            "types": types,
            "relations": {"is_a": 1, "belongs_to": 6, "shortcut": 4, "opened_by": 1},
            "images": 1,
            "sources": {"pack": {"concepts": 18, "only": 18, "types": types, "relations": 12}},
            "hidden": 0,
        }
    }


def test_loading_again_changes_nothing(library, pack_folder, raw, cuegraph):
    before = raw(EVERYTHING)
    assert "no changes" in cuegraph("kg", "load", pack_folder).stdout
    assert raw(EVERYTHING) == before


def test_an_edit_is_reported_and_applied_and_videos_stay(library, pack_folder, raw, cuegraph):
    edit(
        pack_folder,
        ("Drag,action,,,,,,Move the mouse with its button held.,", "Photo Item,item,,,,,make a photo,,"),
        ("Paint Tool,tool", "Paint Tool,item"),
        ("Resize,Sets the new size in pixels.,images/scale.png", "Resize|Shrink,Sets the new size in pixels.,"),
    )
    before = raw(EVERYTHING)
    preview = json.loads(cuegraph("kg", "load", pack_folder, "--dry-run", "--json").stdout)
    assert raw(EVERYTHING) == before
    assert json.loads(cuegraph("kg", "load", pack_folder, "--json").stdout) == preview
    assert (preview[0]["added"], preview[0]["removed"]) == (["Photo Item"], ["Drag"])
    assert preview[0]["changed"] == {"Paint Tool": ["type"], "Scale Image Dialog": ["aliases", "images"]}
    assert list(load_catalog(library, "sketch")) == list(read_pack(pack_folder).catalog)
    assert sorted(raw("MATCH (c {name: 'Paint Tool'}) RETURN labels(c) AS l")[0]["l"]) == ["Concept", "Item"]
    assert raw("MATCH (i:Image) RETURN i") == []
    assert len(load_video(library, "7").sentences) == len(load_questions(library, ["7"])) == 6
    assert raw("MATCH (s)-[:MENTIONS]->(:Item {name: 'Photo Item'}) RETURN s.index") == [{"s.index": 0}]


def test_a_concept_that_answers_questions_goes_only_when_told(library, pack_folder, raw, cuegraph):
    edit(pack_folder, ("Crop Tool,tool,,,C,,,Cuts away the edges of the picture.,\n", ""))
    before = raw(EVERYTHING)
    refusal = cuegraph("kg", "load", pack_folder, fails=True).stderr
    assert "'Crop Tool' answers 1" in refusal and "--drop-questions" in refusal
    assert raw(EVERYTHING) == before
    cuegraph("kg", "load", pack_folder, "--drop-questions")
    assert len(load_questions(library, ["7"])) == 5


def test_export_then_load_gives_the_same_graph(sketch, pack_folder, tmp_path, cuegraph):
    with (pack_folder / "concepts.csv").open("a") as sheet:
        sheet.write("Zoom,menu,,,Ctrl++|=|-|Ctrl+\\ |Ctrl+\\|,,@home|'=quoted,=1+1,\n")
    cuegraph("kg", "load", pack_folder)
    assert load_catalog(sketch, "sketch")["Zoom"].shortcut == ("Ctrl++", "=", "-", "Ctrl+\\", "Ctrl+|")
    cuegraph("kg", "export", tmp_path / "out")
    assert ",'=1+1," in (tmp_path / "out/concepts.csv").read_text()
    assert read_pack(tmp_path / "out").title == "Sketch"
    assert "no changes" in cuegraph("kg", "load", tmp_path / "out").stdout
    assert "--overwrite" in cuegraph("kg", "export", tmp_path / "out", fails=True).stderr


def test_other_peoples_nodes_with_the_same_labels_are_left_alone(graph, pack_folder, raw):
    raw(
        "CREATE (:App {name: 'sketch'})<-[:IN_APP]-(:Concept:Tool {app: 'sketch', name: 'Crop Tool'})"
        "-[:EXAMPLE]->(:Image {name: 'images/scale.png'}), (:Video {id: '7', app: 'sketch'})"
    )
    theirs = raw(EVERYTHING)
    load_pack(graph, read_pack(pack_folder))
    (pack_folder / "concepts.csv").write_text("name,type\nOther,item\n")
    assert len(load_pack(graph, read_pack(pack_folder)).removed) == 18
    assert [row for row in raw(EVERYTHING) if not row["p"].get("cuegraph_id", "").startswith("sketch")] == theirs


def test_other_peoples_relationships_stop_a_deletion_whole(library, pack_folder, raw):
    raw("MATCH (c:Concept {name: 'Drag'}), (s:Sentence {index: 0}) CREATE (c)<-[:ABOUT]-(:Note)-[:ABOUT]->(s)")
    before = raw(EVERYTHING)
    edit(pack_folder, ("Drag,", "Drop,"))
    with pytest.raises(CuegraphError, match="did not write"):
        load_pack(library, read_pack(pack_folder))
    with pytest.raises(CuegraphError, match="did not write"):
        remove_video(library, "7", drop_questions=True)
    assert raw(EVERYTHING) == before


def test_two_writers_at_once_load_one_copy(graph, pack_folder):
    pack = read_pack(pack_folder)
    with ThreadPoolExecutor(2) as pool:
        changes = list(pool.map(lambda _: load_pack(graph, pack), range(2)))
    assert sorted(len(each.added) for each in changes) == [0, 18]
    assert list(load_catalog(graph, "sketch")) == list(pack.catalog)


def test_show_finds_a_concept_by_alias_and_suggests_near_names(sketch, cuegraph):
    shown = json.loads(cuegraph("kg", "show", "resize", "--json").stdout)
    assert [each["label"] for each in shown["relations"]["opened_by"]] == ["Image > Scale Image"]
    assert len(shown["incoming"]["belongs_to"]) == 2
    assert "'Crop Tool'" in cuegraph("kg", "show", "Crp Tool", fails=True).stderr

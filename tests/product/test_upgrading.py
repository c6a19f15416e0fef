"""What a released Cuegraph stored opens whole. The data was written by that release: see tools/freeze_release.py."""

import json

import pytest

from kg.catalog import load_catalog
from kg.graph import connect
from kg.migrations import GRAPH_FORMAT
from kg.server.process import LocalServer
from qa.corrections import correct, list_corrections, list_unanswered
from tutorials.importing.questions import load_questions

from support.films import parsed
from support.processes import start, wait_until
from support.samples import ROOT, own_driver

RELEASED = ROOT / "tests" / "released" / "format-1"
EXPECTED = json.loads((RELEASED / "expected.json").read_text())


@pytest.fixture
def server(tmp_path, monkeypatch, cuegraph):
    monkeypatch.setenv("CUEGRAPH_HOME", str(tmp_path / "home"))
    cuegraph("db", "restore", RELEASED / "backup.zip")
    LocalServer(tmp_path / "home").start()  # `db start` would upgrade the graph at once
    yield LocalServer(tmp_path / "home")
    LocalServer(tmp_path / "home").stop()


def kill_an_upgrade_half_way(server):
    with own_driver(server.login()) as driver:

        def rows(text):
            return [record.value() for record in driver.execute_query(text).records]

        with driver.session() as session:
            session.begin_transaction().run("MATCH (app:App {cuegraph_id: 'photoshop'}) SET app.held = true").consume()
            upgrading = start("kg", "stats")
            wait_until(lambda: any(each.startswith("Blocked") for each in rows("SHOW TRANSACTIONS YIELD status")))
            upgrading.kill()
            upgrading.communicate()
        wait_until(lambda: len(rows("SHOW TRANSACTIONS")) == 1)
        assert rows("MATCH (n:CuegraphFormat) RETURN n.format") == [1]
        assert rows("MATCH (n:Concept) WHERE n.sources IS NOT NULL RETURN n") == []


def test_a_format_1_backup_opens_whole_after_a_killed_upgrade(server, cuegraph):
    kill_an_upgrade_half_way(server)
    stats = parsed(cuegraph("kg", "stats", "--json"))
    assert {app: {key: stats[app][key] for key in old} for app, old in EXPECTED["stats"].items()} == EXPECTED["stats"]
    video = parsed(cuegraph("video", "show", "lesson", "--json"))
    assert video["sentences"] == EXPECTED["sentences"]
    assert [[cue["name"], cue["begin"], cue["end"], cue["box"]] for cue in video["cues"]] == EXPECTED["cues"]
    for question, (name, confidence) in EXPECTED["answers"].items():
        answer = parsed(cuegraph("ask", "--video", "lesson", "--t", 34, "--json", question))
        assert (answer["answer"]["name"], answer["confidence"]) == (name, pytest.approx(confidence, abs=0.01))

    cuegraph("kg", "load", "photoshop")
    with connect() as graph:
        assert graph.read("format_read") == [{"format": GRAPH_FORMAT}]
        assert "cutter" in load_catalog(graph, "photoshop")["Crop Tool"].aliases
        assert [each["question"] for each in list_unanswered(graph)] == ["Why is mine slow?"]
        assert [each.text for each in load_questions(graph, ["lesson"]) if each.split == "train"] == [
            "what is this box"
        ]
        correct(graph, "lesson", 3, "What is new?", "Crop Tool")
        assert {each["question"]: each["answer"] and each["answer"]["name"] for each in list_corrections(graph)} == {
            "Who made this?": "Our Plug-in Dialog",
            "where is it?": "Layers Panel",
            "Is it free?": None,
            "What is new?": "Crop Tool",
        }

"""Kills, full disks and rival writers. Each must give a clear message and lose nothing, and a rerun must complete.

A wrong remote password, an unreachable server and a newer graph are in test_server.py; bad models in test_training.py.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import psutil
import pytest

from kg.catalog import load_catalog
from kg.pack import read_pack
from kg.server.process import MIN_FREE_BYTES, LocalServer
from qa.models.files import ModelFile
from qa.models.selection import STARTER, trained_model_path
from qa.training import train_model
from tutorials.importing.questions import load_questions

from support.processes import blocked, finish, held_up, small_disk, start, wait_until
from support.samples import EVERYTHING, QUESTIONS, ROOT, edit, pstuts_video

TRAIN = ("qa", "train", "--epochs", 1)
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="needs the train extra")


@pytest.fixture
def load(pack_folder):
    """The command that loads an edited pack."""
    edit(pack_folder, ("Drag,action", "Drop,action"), ("Sets the new size", "Sets another size"))
    (pack_folder / "images" / "scale.png").write_bytes((ROOT / "docs" / "attention.png").read_bytes())
    return "kg", "load", pack_folder


@pytest.fixture
def import_(tmp_path):
    """The command that imports a second video, and fewer questions for the first."""
    (tmp_path / "train.json").write_text(json.dumps([pstuts_video(7, QUESTIONS[:2]), pstuts_video(8)]))
    return "data", "import", tmp_path / "train.json"


@pytest.fixture
def model(library):
    """The path of the app's model, which holds an earlier one."""
    path = trained_model_path(library.settings.home, "sketch")
    ModelFile.load(STARTER).save(path)
    return path


def kill(process):
    process.kill()
    process.communicate()


def assert_both_arrived(graph, pack_folder):
    assert list(load_catalog(graph, "sketch")) == list(read_pack(pack_folder).catalog)
    assert [len(load_questions(graph, [video])) for video in "78"] == [2, 6]


def test_a_load_or_import_killed_half_way_changes_nothing(library, load, import_, raw, cuegraph, pack_folder):
    before = raw(EVERYTHING)
    # Each writes these nodes last, so it has done most of its work when it stops at them.
    for label, command in (("Image", load), ("Question", import_)):
        with held_up(library, label, command) as (process,):
            kill(process)
        wait_until(lambda: len(raw("SHOW TRANSACTIONS")) == 1)
        assert raw(EVERYTHING) == before
    cuegraph(*load)
    cuegraph(*import_)
    assert_both_arrived(library, pack_folder)


def test_an_import_that_a_load_overtakes_still_completes(library, load, import_, pack_folder, raw):
    with held_up(library, "Image", load) as (loading,):
        importing = start(*import_)
        wait_until(lambda: blocked(library) == 2)
    assert "1 renamed" in finish(loading) and "2 videos new or changed" in finish(importing)
    assert_both_arrived(library, pack_folder)
    assert raw("MATCH (:Sentence {video: '8'})-[:MENTIONS]->(c:Action) RETURN c") == []


@needs_torch
def test_a_killed_training_leaves_the_old_model_and_other_commands_outlive_a_killed_neo4j(
    library, load, import_, model, pack_folder, cuegraph
):
    """In one test, because each training's process takes seconds to import torch."""
    # The same concepts, so that it does not matter whether the trainings or the load go first.
    edit(pack_folder, ("Drop,action", "Drag,action"))
    server, before = LocalServer(library.settings.home), model.read_bytes()
    with ThreadPoolExecutor() as pool, held_up(library, "App", TRAIN, TRAIN, load, import_) as (killed, *others):
        rival = pool.submit(train_model, library, "sketch", epochs=1)
        wait_until(lambda: rival.done() or blocked(library) == 5)
        kill(killed)
        assert model.read_bytes() == before
        psutil.Process(server.status().pid).kill()
        for process in others:
            finish(process)
    assert rival.result()["labelled"] == 6
    assert_both_arrived(library, pack_folder)
    assert list(model.parent.iterdir()) == [model] and ModelFile.load(model).details["app"] == "sketch"
    assert cuegraph("ask", "--video", 7, "--sentence", 3, "Which tool is this?").stdout.startswith("Crop Tool")
    assert len(list(server.folder.glob("tmp/jetty-*"))) <= 1, "the killed server's scratch files must go"


def test_what_a_killed_writer_left_goes_at_the_next_write(tmp_path):
    path = tmp_path / "model [1].safetensors"
    ModelFile.load(STARTER).save(path)
    program = (
        "import sys, pathlib, kg.runtime.files as files\n"
        "with files.replacing(pathlib.Path(sys.argv[1])): print(); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", program, path], cwd=ROOT, **pipes) as writer:
        writer.stdout.readline()
        ModelFile.load(path).save(path)
        assert len(list(tmp_path.iterdir())) == 2, "a living writer's file must stay"
        kill(writer)
    ModelFile.load(path).save(path)
    assert list(tmp_path.iterdir()) == [path]


def test_a_full_disk_under_neo4j_and_a_kill_in_its_first_start(tmp_path, pack_folder, monkeypatch):
    def run(*arguments, fails=False):
        return finish(start(*arguments, prefix=disk.prefix), fails)

    tools = tmp_path / "tools.csv"
    tools.write_text("name,type\n" + "".join(f"Tool {n},tool\n" for n in range(500)))
    with small_disk(tmp_path / "disk", 2 * MIN_FREE_BYTES // 10**6) as disk:
        monkeypatch.setenv("CUEGRAPH_HOME", str(disk.inside))
        try:
            disk.fill(leaving=300_000)
            assert "the disk is full" in run("kg", "load", pack_folder, fails=True)
            disk.free()
            # Here because it needs a new home too: Neo4j cannot itself recover a store that it had only begun.
            loading = start("kg", "load", pack_folder, prefix=disk.prefix)
            wait_until((disk.path / "neo4j/data/databases/system/neostore").exists)
            psutil.Process(json.loads((disk.path / "neo4j/server.json").read_text())["pid"]).kill()
            assert "stopped while starting" in finish(loading, fails=True)
            run("kg", "load", pack_folder)
            disk.fill(leaving=20_000)
            message = run("kg", "load", tools, "--app", "tools", fails=True)
            assert f"{disk.inside}/neo4j: the disk is full" in message and "Free some space" in message
            disk.free()
            assert list(json.loads(run("kg", "stats", "--json"))) == ["sketch"]
            assert "500 added" in run("kg", "load", tools, "--app", "tools")
        finally:
            run("db", "stop")  # from outside the namespace, the file that asks it to stop is out of reach


@pytest.mark.parametrize(
    "command", [pytest.param((*TRAIN, "--output"), marks=needs_torch), ("kg", "export", "--overwrite")], ids=str
)
def test_a_full_disk_keeps_an_earlier_model_or_export(command, library, load, cuegraph, tmp_path):
    with small_disk(tmp_path / "disk", 30) as disk:
        cuegraph(*command, disk.path / "out")
        cuegraph(*load)
        before = disk.files()
        disk.fill(leaving=8192)
        message = cuegraph(*command, disk.path / "out", fails=True).stderr
        assert str(disk.path / "out") in message and "free some space" in message.lower()
        assert disk.files() == before
        disk.free()
        cuegraph(*command, disk.path / "out")
        assert disk.files().keys() == before.keys() and disk.files() != before


def test_an_export_that_failed_does_not_stand_in_the_way_of_the_next(sketch, cuegraph, tmp_path):
    with small_disk(tmp_path / "disk", 1) as disk:
        disk.fill(leaving=4096)
        assert "the disk is full" in cuegraph("kg", "export", disk.path / "out", fails=True).stderr
        disk.free()
        cuegraph("kg", "export", disk.path / "out")
        assert len(read_pack(disk.path / "out").catalog) == 18


def test_a_full_disk_under_the_first_download_of_a_model(sketch, import_, tmp_path, monkeypatch):
    with small_disk(tmp_path / "disk", 60) as disk:
        for name in ("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"):
            monkeypatch.setenv(name, str(disk.inside))
        disk.fill(leaving=1_000_000)
        message = finish(start(*import_, prefix=disk.prefix), fails=True)
        assert f"{disk.inside}: the disk is full" in message and load_questions(sketch, ["7"]) == []
        disk.free()
        assert "2 videos new" in finish(start(*import_, prefix=disk.prefix))
        assert [path for path in disk.files() if "incomplete" in path.name or "-part-" in path.name] == []


def test_a_wrong_or_missing_local_password_is_named(sketch, cuegraph):
    path = LocalServer(sketch.settings.home).password_file
    aside = path.rename(path.with_name("aside"))
    try:
        assert f"{path} is missing" in cuegraph("kg", "stats", fails=True).stderr
        path.write_text("not the password")
        assert f"write the new one in {path}" in cuegraph("kg", "stats", fails=True).stderr
    finally:
        aside.replace(path)
    assert "sketch: 18 concepts" in cuegraph("kg", "stats").stdout


def test_other_peoples_videos_and_questions_are_neither_read_nor_changed(sketch, import_, raw, cuegraph):
    raw(
        "CREATE (:App {name: 'sketch', theirs: 1})<-[:IN_APP]-(v:Video {id: '7', app: 'sketch', theirs: 1})"
        "-[:HAS_SENTENCE]->(s:Sentence {index: 0, text: 'crop crop', video: '7', app: 'sketch', theirs: 1}), "
        "(v)-[:HAS_QUESTION]->(:Question {text: 'Which?', split: 'train', theirs: 1})-[:ASKED_AT]->(s)"
    )
    theirs = [row for row in raw(EVERYTHING) if "theirs" in row["p"]]
    assert json.loads(cuegraph("video", "list", "--json").stdout) == []
    assert json.loads(cuegraph(*import_, "--json").stdout)["questions"] == len(load_questions(sketch, ["7", "8"])) == 8
    assert "crop crop" not in cuegraph("search", "crop").stdout
    assert cuegraph("ask", "--video", 7, "--sentence", 3, "Which tool is this?").stdout.startswith("Crop Tool")
    cuegraph("video", "remove", 7, "--drop-questions")
    assert [row for row in raw(EVERYTHING) if "theirs" in row["p"]] == theirs


def test_someone_elses_constraint_stops_a_load_whole(graph, pack_folder, raw, cuegraph):
    raw("CREATE CONSTRAINT theirs FOR (n:Tool) REQUIRE n.name IS UNIQUE")
    try:
        raw("CREATE (:Tool {name: 'Crop Tool'})")
        before = raw(EVERYTHING)
        assert "use another database" in cuegraph("kg", "load", pack_folder, fails=True).stderr
        assert raw(EVERYTHING) == before
    finally:
        raw("DROP CONSTRAINT theirs")

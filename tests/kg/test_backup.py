import json
import stat
import zipfile

import pytest

from kg.backup import MANIFEST
from kg.graph import connect
from kg.server.process import LocalServer
from qa.corrections import correct, list_corrections
from qa.models.files import ModelFile
from qa.models.selection import STARTER, trained_model_path

from support.processes import finish, held_up, small_disk
from support.samples import EVERYTHING

QUESTION = "What is the secret ingredient?"
HELD = {"neo4j/password": "old", "neo4j/data/databases/store": "graph", "models/a.safetensors": "model"}


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in found}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home with files in place of a graph and a model, for what needs no server."""
    for name, text in HELD.items():
        (tmp_path / "home" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "home" / name).write_text(text)
    monkeypatch.setenv("CUEGRAPH_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def test_a_restored_home_has_the_graph_the_corrections_and_the_models(
    library, pack_folder, cuegraph, tmp_path, monkeypatch
):
    correct(library, "7", 2, QUESTION, "Paint Tool")
    model = trained_model_path(library.settings.home, "sketch")
    ModelFile.load(STARTER).save(model)
    everything, corrections = library.read_text(EVERYTHING), list_corrections(library)
    with held_up(library, "App", ("kg", "load", pack_folder)) as (under_way,):
        cuegraph("db", "backup", tmp_path / "saved.zip")
    assert LocalServer(library.settings.home).status().ready and "no changes" in finish(under_way)
    assert stat.S_IMODE((tmp_path / "saved.zip").stat().st_mode) == 0o600

    server = LocalServer(tmp_path / "new home")
    monkeypatch.setenv("CUEGRAPH_HOME", str(server.home))
    cuegraph("db", "restore", tmp_path / "saved.zip")
    try:
        with connect() as restored:
            assert restored.read_text(EVERYTHING) == everything and list_corrections(restored) == corrections
        assert cuegraph("ask", "--video", 7, "--t", 2, QUESTION).stdout.startswith("Paint Tool")
        assert "pick the Crop tool" in cuegraph("search", "crop").stdout
    finally:
        server.stop()
    assert trained_model_path(server.home, "sketch").read_bytes() == model.read_bytes()
    assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600


def test_nothing_is_written_over_unless_told_and_a_replaced_home_is_kept(home, cuegraph, tmp_path):
    cuegraph("db", "backup", tmp_path / "saved.zip")
    assert "--overwrite" in cuegraph("db", "backup", tmp_path / "saved.zip", fails=True).stderr
    assert "outside" in cuegraph("db", "backup", home / "models" / "saved.zip", fails=True).stderr
    (home / "models" / "later.safetensors").write_text("later")
    later = files(home)
    assert "--replace" in cuegraph("db", "restore", tmp_path / "saved.zip", fails=True).stderr
    assert files(home) == later
    kept = json.loads(cuegraph("db", "restore", tmp_path / "saved.zip", "--replace", "--json").stdout)["replaced"]
    assert files(home) == HELD | {f"{(home / kept).name}/{name}": text for name, text in later.items()}


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"../outside": "x"}, "outside the home"),
        ({MANIFEST: '{"format": 2}'}, "Upgrade Cuegraph"),
        ({MANIFEST: "[]"}, "not from 'db backup'"),
        ({"neo4j/data/databases/store": "spoilt"}, "Bad CRC"),
    ],
)
def test_a_bad_backup_changes_nothing(members, cause, home, cuegraph, tmp_path):
    path = tmp_path / "saved.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in (HELD | {MANIFEST: '{"format": 1}'} | members).items():
            archive.writestr(name, text)
    path.write_bytes(path.read_bytes().replace(b"spoilt", b"SPOILT"))
    assert cause in cuegraph("db", "restore", path, "--replace", fails=True).stderr
    assert files(home) == HELD and sorted(tmp_path.iterdir()) == [home, path]


def test_a_full_disk_keeps_the_earlier_backup(home, cuegraph, tmp_path):
    with small_disk(tmp_path / "disk", 1) as disk:
        cuegraph("db", "backup", disk.path / "saved.zip")
        before = disk.files()
        disk.fill()
        message = cuegraph("db", "backup", disk.path / "saved.zip", "--overwrite", fails=True).stderr
        assert "saved.zip: the disk is full" in message and disk.files() == before


def test_an_empty_home_and_a_remote_server_are_not_backed_up(cuegraph, tmp_path, monkeypatch):
    monkeypatch.setenv("CUEGRAPH_HOME", str(tmp_path / "empty"))
    assert "no graph" in cuegraph("db", "backup", tmp_path / "saved.zip", fails=True).stderr
    monkeypatch.setenv("NEO4J_URI", "bolt://127.0.0.1:1")
    assert "own tools" in cuegraph("db", "backup", tmp_path / "saved.zip", fails=True).stderr
    assert list(tmp_path.iterdir()) == []

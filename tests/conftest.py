"""One real Neo4j for the whole run, in a scratch home, and a small made-up app to load into it."""

import json
import os
import socket
from contextlib import ExitStack, suppress
from functools import cache

import pytest
from click.testing import CliRunner
from hypothesis import settings as hypothesis_settings
from PIL import Image

from cli import main
from kg.graph import connect
from kg.loading import load_pack
from kg.pack import read_pack
from kg.server.process import HOST, STANDARD_PORTS, LocalServer
from kg.settings import Settings
from tutorials.importing import import_files

from support.samples import SHEET, own_driver, pstuts_video

hypothesis_settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test may reach the user's own home or server, or take the standard ports from them."""
    with pytest.MonkeyPatch.context() as patch, ExitStack() as held:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        home = tmp_path_factory.mktemp("home")
        patch.setenv("CUEGRAPH_HOME", str(home))
        for port in STANDARD_PORTS:
            with suppress(OSError):
                held.enter_context(socket.create_server((HOST, port)))
        yield
        LocalServer(home).stop()


@pytest.fixture(scope="session")
def session_graph():
    with connect(Settings.from_environment()) as graph:
        yield graph


@pytest.fixture(scope="session")
def raw(session_graph):
    """Runs any Cypher on the tests' server, as another program would."""
    with ExitStack() as opened:
        driver_for = cache(lambda login: opened.enter_context(own_driver(login)))

        def run(text, **values):
            # A test may have stopped the server, which comes back on other ports.
            driver = driver_for(LocalServer(session_graph.settings.home).login())
            return [record.data() for record in driver.execute_query(text, values).records]

        yield run


@pytest.fixture
def graph(session_graph, raw):
    """An empty graph, and no trained models."""
    raw("MATCH (n) WHERE NOT n:CuegraphFormat DETACH DELETE n")
    session_graph.read("apps")  # so that its login is that of the running server
    for model in session_graph.settings.home.glob("models/*.*"):
        model.unlink()
    return session_graph


@pytest.fixture
def pack_folder(tmp_path):
    folder = tmp_path / "sketch"
    (folder / "images").mkdir(parents=True)
    Image.new("RGB", (40, 30), "teal").save(folder / "images" / "scale.png")
    (folder / "concepts.csv").write_text(SHEET, encoding="utf-8")
    (folder / "pack.toml").write_text('format = 1\napp = "sketch"\ntitle = "Sketch"\n', encoding="utf-8")
    return folder


@pytest.fixture
def sketch(graph, pack_folder):
    """The graph, holding the app `sketch`."""
    load_pack(graph, read_pack(pack_folder))
    return graph


@pytest.fixture
def library(sketch, tmp_path):
    """The graph, holding `sketch` and its video `7`, with labelled questions."""
    path = tmp_path / "train.json"
    path.write_text(json.dumps([pstuts_video()]), encoding="utf-8")
    import_files(sketch, [path], "sketch")
    return sketch


@pytest.fixture
def cuegraph():
    """Runs a command. It must succeed, unless `fails` is set; a failure must be a message, never a traceback."""

    def run(*arguments, fails=False, stdin=None):
        result = CliRunner().invoke(main, [str(each) for each in arguments], input=stdin, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result

    return run

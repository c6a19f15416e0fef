"""One real Neo4j for the whole run, in a scratch home, and a small made-up app to load into it."""

import json
import os
import socket
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import neo4j
import pytest
from click.testing import CliRunner
from hypothesis import settings as hypothesis_settings
from PIL import Image

from cli import main
from kg.graph import connect
from kg.loading import load_pack
from kg.pack import read_pack
from kg.server import HOST, STANDARD_PORTS, LocalServer
from kg.settings import Settings
from tutorials.importing import import_files

hypothesis_settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("quick")

ROOT = Path(__file__).parent.parent
SHEET = """\
name,type,is_a,belongs_to,shortcut,opened_by,aliases,description,images
Image,menu,,,,,,Commands for the whole picture.,
Image-Scale Image,menu,,Image,Ctrl+I,,,Changes the size in pixels.,
File,menu,,,,,,Commands for files.,
File-Save,menu,,File,Ctrl+S,,,Saves the picture.,
Scale Image Dialog,dialog,,,,Image-Scale Image,Resize,Sets the new size in pixels.,images/scale.png
Scale Image Dialog#Width Slider,option,,Scale Image Dialog,,,,Sets how wide the picture is.,
Scale Image Dialog#OK Button,option,,Scale Image Dialog,,,,Applies the new size.,
Layers Panel,panel,,,,,,Lists the layers.,
Layers Panel#Opacity Slider,option,,Layers Panel,,,transparency,Sets how much shows through a layer.,
Layers Panel#Delete layer Button,option,,Layers Panel,,,trash can|bin,Removes the selected layer.,
Paint Tool,tool,,,,,,Any tool that lays down colour.,
Brush Tool,tool,Paint Tool,,B,,paintbrush,Paints soft strokes.,
Crop Tool,tool,,,C,,,Cuts away the edges of the picture.,
Drag,action,,,,,,Move the mouse with its button held.,
"""
SENTENCES = [
    ("Today we make a photo smaller.", 1, 3),
    ("Go to the Image menu and choose Scale Image.", 4, 8),
    ("Drag the width down to 800, and click OK.", 10, 14),
    ("Now pick the Crop tool and cut away the sky.", 15, 19),
    ("In the Layers panel, lower the opacity.", 20, 24),
    ("Finally press Control S to save.", 25, 28),
]
QUESTIONS = [
    (1, "How did she open this dialog?", "Image-Scale Image"),
    (2, "What is this dialog?", "Scale Image Dialog"),
    (2, "Which button confirms it?", "Scale Image Dialog#OK Button"),
    (3, "Which tool is this?", "Crop Tool"),
    (4, "How do I make the layer see-through?", "Layers Panel#Opacity Slider"),
    (5, "What is the shortcut for saving?", "Ctrl+S"),
]


def pstuts_video(video_id=7, questions=QUESTIONS):
    return {
        "video_id": video_id,
        "title": "Shrink a photo",
        "length": "00:00:30.00",
        "transcripts": [{"sent_id": n, "sent": s, "begin": b, "end": e} for n, (s, b, e) in enumerate(SENTENCES)],
        "qa": [{"sent_id": n, "q": q, "a": a} for n, q, a in questions],
    }


def own_driver(login):
    return neo4j.GraphDatabase.driver(
        login.uri, auth=(login.username, login.password), notifications_min_severity="OFF", telemetry_disabled=True
    )


def shared_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"{name} is outside data that is not part of the project")
    return path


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

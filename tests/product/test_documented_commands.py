"""Every command in the docs' code blocks is run, page by page and in order, or is listed here with the reason why not.

The pages share one graph, as a reader's commands do. It holds the real GIMP pack and demos, and the tests' small pack
under the name `photoshop`, so that training on it takes seconds.
"""

import re
import shutil
from importlib.util import find_spec

import pytest

from kg.loading import load_pack
from kg.pack import read_pack
from kg.server.process import LocalServer
from kg.settings import BUNDLED
from tutorials.ingest.demos import load_demos

from support.documented import PAGES, Terminal, commands
from support.stand_ins import furnish, pack

RUN = re.compile(r"(\w+=\S* +)*(cuegraph|curl|export|cp|mkdir|ls|printf) ")
NOT_RUN = {
    r"make |source |(pipx?|uv|apt-get) |python3? -m venv ": "changes what is installed; `make test` is this run",
    r"docker ": "needs Docker",
    r"dask ": "runs until it is stopped; a cluster in this process takes its place",
    r"python -m tools\.(harvest|record|looks)\b": "drives a real desktop for many minutes, and rewrites bundled data",
    r"python -m benchmarks\b": "is a full benchmark",
}
# Appended, so that what takes minutes takes seconds. Of an option that is given twice, the last counts.
SMALLEST = {
    r"cuegraph kg load$": "--app gimp",  # test_docs.py loads both packs
    r"cuegraph qa train": "--epochs 1",
    r"cuegraph qa reproduce": "--app photoshop --epochs 1",
    r"cuegraph vision eval": "--method default",  # the paper's reads every example image first
    r"cuegraph vision synth": "--count 2",
    r"cuegraph vision train": "--network tools --steps 1 --batch 2",
    r"curl ": "--fail-with-body --silent",
}
NEEDS_TORCH = re.compile(r"cuegraph (qa (train|reproduce)|vision train|kg embed)")
COMMANDS = {page: commands(page.read_text(encoding="utf-8")) for page in PAGES if page.name != "commands.md"}


def unaccounted(text):
    lines = (command.line for command in commands(text))
    return [line for line in lines if not RUN.match(line) and not any(re.match(each, line) for each in NOT_RUN)]


def to_run(page):
    return [command for command in COMMANDS[page] if RUN.match(command.line)]


def stops_neo4j(page):
    return any(re.match("cuegraph db (stop|backup)", command.line) for command in COMMANDS[page])


def without_numbers(text):
    return " ".join(re.sub(r"\d[\d,.]*", "N", text).split())


@pytest.fixture(scope="module")
def demos(session_graph, raw, tmp_path_factory):
    raw("MATCH (n) WHERE NOT n:CuegraphFormat DETACH DELETE n")
    load_pack(session_graph, read_pack("gimp"))
    load_demos(session_graph, BUNDLED / "gimp", "gimp")
    load_pack(session_graph, read_pack(pack(tmp_path_factory.mktemp("packs") / "photoshop", "photoshop")))
    return session_graph


@pytest.fixture
def terminal(demos, tmp_path, monkeypatch):
    def database():
        login = LocalServer(demos.settings.home).login()
        monkeypatch.setenv("NEO4J_PASSWORD", login.password)
        return login.uri

    def scheduler():
        places = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
        cluster = pytest.importorskip("distributed").LocalCluster(
            n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", memory_limit=0, **places
        )
        return terminal.enter_context(cluster).scheduler_address

    monkeypatch.chdir(tmp_path)
    with Terminal(monkeypatch, {"bolt://HOST:7687": database, "tcp://SCHEDULER:8786": scheduler}) as terminal:
        yield terminal
    for other_home in tmp_path.glob("*/neo4j"):
        LocalServer(other_home.parent).stop()


# Pages that stop Neo4j come last, so that it has to start again only once.
@pytest.mark.skipif(not (shutil.which("bash") and shutil.which("curl")), reason="needs bash and curl")
@pytest.mark.parametrize("page", sorted(filter(to_run, COMMANDS), key=stops_neo4j), ids=lambda page: page.name)
def test_a_pages_commands_work(page, terminal):
    for command in to_run(page):
        if NEEDS_TORCH.match(command.line):
            pytest.importorskip("torch")
        line = command.line.replace(" /mnt/", " mnt/")
        furnish(line)
        printed = terminal.run(" ".join([line, *(more for start, more in SMALLEST.items() if re.match(start, line))]))
        # Only the tutorial is run on the very files that it shows.
        for shown in command.shown if page.name == "tutorial.md" else ():
            assert without_numbers(shown) in without_numbers(printed)


@pytest.mark.parametrize("page", COMMANDS, ids=lambda page: page.name)
def test_a_command_that_is_not_run_has_a_reason_and_exists(page):
    text = page.read_text(encoding="utf-8")
    assert unaccounted(text) == []
    assert [module for module in re.findall(r"python -m (\w[\w.]*\w)", text) if not find_spec(module)] == []


def test_no_command_of_a_page_is_overlooked():
    text = (
        "```\n(a)-[:IS_A]->(b)\npython cli.py ask \\\n  'Is # a key?'  # a comment\n```\n"
        "```console\n$ .venv/bin/cuegraph video list\nv1\n```\n"
        "```sh\nwget a-file\n```\n"
    )
    assert [(each.line, each.shown) for each in commands(text)] == [
        ("cuegraph ask 'Is # a key?'", []),
        ("cuegraph video list", ["v1"]),
        ("wget a-file", []),
    ]
    assert unaccounted(text) == ["wget a-file"]

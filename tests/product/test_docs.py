"""What the docs show must work. Their shell commands are run by test_documented_commands.py."""

import json
import re

import pytest

from kg.catalog import load_catalog
from kg.pack import read_pack
from tools.command_reference import PAGE, contexts, reference

from support.documented import PAGES, blocks
from support.samples import ROOT


def test_the_command_reference_is_current_and_every_command_has_help():
    assert all(context.command.help for context in contexts())
    assert PAGE.read_text() == reference(), "run: python -m tools.command_reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles], name


def test_every_query_file_is_used():
    sources = [path for folder in ("kg", "vision", "tutorials", "qa", "web") for path in (ROOT / folder).rglob("*.py")]
    source = "".join(path.read_text() for path in sources)
    assert [path.name for path in (ROOT / "cypher").glob("*.cypher") if f'"{path.stem}"' not in source] == []


def test_the_example_sheet_is_a_pack(tmp_path):
    (tmp_path / "sheet.csv").write_text(blocks("docs/packs.md", "csv")[0])
    assert read_pack(tmp_path / "sheet.csv", "mine").catalog["Image-Scale Image"].label == "Image > Scale Image"


def test_the_demo_and_the_documented_queries_and_programs(graph, cuegraph, raw, tmp_path, capsys):
    cuegraph("kg", "load")
    assert [each["id"] for each in json.loads(cuegraph("video", "list", "--json").stdout)] == [
        f"v{n + 1}" for n in range(12)
    ]
    typed = "What is this dialog?\nIs there a shortcut for that?\n"
    _, *answers = map(
        json.loads, cuegraph("ask", "--video", "v12", "--t", 34, "--json", stdin=typed).stdout.splitlines()
    )
    assert [each["answer"]["name"] for each in answers] == ["New Layer Dialog", "Ctrl+Shift+N"]

    for question in ("Shortcut for that?", "What is the shortcut for this dialog?"):
        assert cuegraph("ask", "--video", "v12", "--t", 34, question, "--platform", "linux").stdout.startswith(
            "Ctrl+Shift+N"
        )

    (tmp_path / "train.json").write_text(blocks("docs/data.md", "json")[0])
    (tmp_path / "mine.csv").write_text(blocks("docs/data.md", "csv")[0])
    cuegraph("data", "import", tmp_path / "train.json", "--app", "photoshop")
    cuegraph("data", "import", tmp_path / "mine.csv", "--app", "gimp")
    cuegraph("kg", "embed", "--app", "gimp", "--dimensions", 8)
    queries = blocks("docs/neo4j.md", "cypher")
    assert len(queries) == 10
    assert [query for query in queries if not raw(query)] == []

    for program in [each for page in ("neo4j", "python", "player") for each in blocks(f"docs/{page}.md", "python")]:
        exec(program, {})
    printed = capsys.readouterr().out
    assert "['Image > Scale Image']" in printed and "New Layer Dialog" in printed
    assert len(load_catalog(graph, "gimp")) >= 2500

"""A video's steps in the graph, in search, and as a guide."""

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from PIL import Image

from support.films import add_watched, parsed
from support.lesson import LINES, MARKUP, STEPS, add_lesson


@pytest.fixture
def lesson(graph, tmp_path):
    return add_lesson(graph, tmp_path)


def test_steps_are_stored_in_order_and_linked_to_what_they_use(lesson, cuegraph, raw):
    steps = parsed(cuegraph("video", "steps", "lesson", "--json"))
    assert [(each["text"], each["chapter"]) for each in steps] == [(text, "Blur Edges Dialog") for text in STEPS]
    assert "Set Radius to 2.75 px" in cuegraph("video", "steps", "lesson").stdout
    (way,) = raw("MATCH way = (:Step)-[:NEXT*4]->(:Step) RETURN [each IN nodes(way) | each.text] AS texts")
    assert way["texts"] == STEPS
    assert raw("MATCH (:Step {index: 1})-[:USES]->(used) RETURN used.caption AS caption") == [{"caption": "Radius"}]
    cuegraph("video", "remove", "lesson")
    assert raw("MATCH (step:Step) RETURN step") == []


def test_search_finds_a_value_that_was_typed(lesson, cuegraph):
    assert parsed(cuegraph("search", "2.75", "--json"))[0]["t"] == pytest.approx(9, abs=2.5)


@pytest.mark.parametrize("suffix", [".html", ".MD"])
def test_a_guide_has_each_step_with_its_picture_and_screen_text_stays_text(lesson, cuegraph, tmp_path, suffix):
    path = tmp_path / f"how to{suffix}"
    cuegraph("video", "guide", "lesson", path)
    text = path.read_text(encoding="utf-8")
    page = BeautifulSoup(text if suffix == ".html" else MarkdownIt().render(text), "html.parser")
    items = page.select("ol > li")
    assert [item.p.get_text().startswith(step) for item, step in zip(items, STEPS, strict=True)] == [True] * 5
    assert len(page.select("img")) == len(page.select("li img[alt]")) == 5 and not page.select("[onerror], li a")
    assert "Ctrl+B" in items[0].get_text() and LINES[1][2] in items[1].blockquote.get_text()
    assert MARKUP in items[2].get_text()
    if suffix == ".MD":
        assert [Image.open(each).format for each in (tmp_path / "how to-pictures").iterdir()] == ["JPEG"] * 5


def test_a_guide_that_cannot_be_written_says_why_and_spoils_nothing(lesson, cuegraph, tmp_path):
    (edited := tmp_path / "mine.md").write_text("my edits")
    assert "--overwrite" in cuegraph("video", "guide", "lesson", edited, fails=True).stderr
    assert edited.read_text() == "my edits"
    assert ".md or .html" in cuegraph("video", "guide", "lesson", tmp_path / "a.pdf", fails=True).stderr
    add_watched(lesson, tmp_path / "other", "idle", {"spare": ([], []), "idle": (LINES, [])})
    assert "No steps" in cuegraph("video", "guide", "idle", tmp_path / "b.md", fails=True).stderr

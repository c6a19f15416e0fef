"""Answers that are not a concept."""

import pytest

from qa.answering import Answerer

from support.lesson import STEPS, add_lesson

MANUAL = """# Blur Edges

## Feathering

Feathering fades a selection's border into its surroundings, so that a cut-out has no hard rim.

## Printing

The printer must be switched on before a page is sent to it.
"""


@pytest.fixture
def ask(graph, tmp_path):
    answerer = Answerer(add_lesson(graph, tmp_path))
    return lambda question, t: answerer.ask("lesson", question, t)


def test_each_kind_of_question_gets_its_kind_of_answer(ask):
    for question, t, kind, words, moment in [
        ("what is this window", 8, "concept", "Blur Edges", 5.5),
        ("what radius did she use?", 25, "step", "2.75 px", 9),
        ("what did he just click", 21, "step", "Click OK", 19.9),
        ("what comes next", 14, "step", "Tick Preview", 16),
        ("when does she turn on the preview?", 1, "moment", "0:16", 16),
        ("why is he keeping the radius small?", 12, "passage", "smear the hair", None),
    ]:
        answer = ask(question, t)
        assert (answer["kind"], words in answer["text"]) == (kind, True), (question, answer["text"])
        assert moment is None or answer["moment"]["t"] == pytest.approx(moment)


def test_a_summary_lists_the_steps(ask):
    answer = ask("summarise the steps", 40)
    assert answer["kind"] == "steps" and [each["text"] for each in answer["steps"]] == STEPS


def test_a_question_about_something_else_has_no_answer(ask):
    assert [ask(question, 8)["text"] for question in ("who won the world cup", "why is my cat asleep")] == [None] * 2


def test_the_manual_is_quoted_with_its_place(ask, cuegraph, tmp_path):
    (tmp_path / "blur.md").write_text(MANUAL)
    cuegraph("manual", "add", tmp_path / "blur.md", "--app", "fresh")
    answer = ask("what does feathering mean?", 8)
    assert "fades a selection's border" in answer["text"] and answer["source"]["headings"][-1] == "Feathering"

"""The layouts that a batch of questions may have."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.errors import CuegraphError
from qa.answering import Answerer
from qa.batch import answer_lines, arriving_lines, question_groups

LAYOUTS = [
    json.dumps,
    lambda items: json.dumps(items, indent=2),
    lambda items: "[" + ",\r\n".join(map(json.dumps, items)) + "]",
    lambda items: "\n".join(json.dumps(item, indent=1) for item in items),
    lambda items: "\n".join(map(json.dumps, items)),
]


@given(st.lists(st.fixed_dictionaries({"question": st.text('a é[]{},"\n')}), max_size=4), st.sampled_from(LAYOUTS))
def test_every_layout_gives_the_same_questions_however_its_lines_arrive(items, layout):
    lines = ["", *layout(items).split("\n")]
    for arrivals in ([lines], [[line] for line in lines]):
        assert [json.loads(text) for group in question_groups(arrivals) for text in group.values()] == items


def test_a_broken_array_gets_one_error_with_its_line():
    with pytest.raises(CuegraphError, match=r"not valid JSON.*line 3"):
        list(question_groups([["[\n", '{"t": 1}\n', '{"t": 2}\n', "]"]]))


def test_an_array_is_answered_and_a_bad_question_named_by_its_place(library):
    good = {"video": 7, "sentence": 3, "question": "Which tool is this?"}
    data = json.dumps([good, 5, good | {"question": "Café?"}], indent=1, ensure_ascii=False).encode("cp1252")
    first, second, third = answer_lines(Answerer(library), arriving_lines(io.BytesIO(data)))
    assert first["answer"]["name"] == "Crop Tool"
    assert second["error"].startswith("question 2: it is not an object") and "encoding" in third["error"]

"""`ask`, with the bundled starter model on an app that it has never seen."""

import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.catalog import load_catalog
from kg.loading import load_pack
from kg.pack import read_pack
from qa import batch
from qa.answering import Answerer
from qa.corrections import correct
from qa.index.hops import Hop
from tutorials.importing import import_files
from tutorials.linking.mentions import MentionLinker
from tutorials.store import with_vectors, write_videos
from tutorials.video import Sentence, Video
from vision.boxes import Box
from vision.cues import Cue

from support.samples import QUESTIONS, ROOT, pstuts_video

DIALOG = "Scale Image Dialog"


@pytest.fixture
def screencast(library, pack_folder):
    """Adds videos whose narration names nothing, so that only the screen can tell."""
    with (pack_folder / "concepts.csv").open("a") as sheet:
        sheet.write("Brushes Panel,panel,,,,,,Lists the brush tips.,\nExport Dialog,dialog,,,,,,Writes a copy.,\n")
    load_pack(library, read_pack(pack_folder))
    cues = (
        Cue("tool", "Brush Tool", 0, 30, Box(10, 10, 20, 20)),
        Cue("panel", "Brushes Panel", 0, 30, Box(800, 0, 200, 300)),
        Cue("panel", "Layers Panel", 0, 30, Box(800, 300, 200, 300)),
        Cue(
            "dialog", DIALOG, 5, 15, Box(300, 100, 300, 300), options={f"{DIALOG}#Width Slider": Box(320, 150, 60, 20)}
        ),
        Cue("dialog", None, 22, 30, Box(300, 100, 300, 300), title="Plug-in Settings"),
    )
    sentences = (Sentence(1, 9, "Let's open this up."), Sentence(10, 29, "That looks about right to me."))
    spoken = Video("spoken", "sketch", "A demo", 30, sentences, cues, width=1000, height=600)
    videos = with_vectors([spoken, replace(spoken, id="silent", sentences=())])
    linker = MentionLinker(load_catalog(library, "sketch"))
    library.transaction(lambda transaction: write_videos(transaction, videos, linker))
    return Answerer(library)


def name(result):
    return result["answer"] and result["answer"]["name"]


def test_questions_are_answered_from_the_narration(library):
    answerer = Answerer(library)
    assert [name(answerer.ask("7", question, sentence=n)) for n, question, _ in QUESTIONS] == [a for *_, a in QUESTIONS]


@pytest.mark.parametrize("video", ["spoken", "silent"])
def test_questions_are_answered_from_the_screen(screencast, video):
    expected = {
        "What is this dialog?": DIALOG,
        "whats this dailog": DIALOG,
        "how do i open this": "Image-Scale Image",
        "which tool is he using": "Brush Tool",
        "shortcut for this tool?": "B",
        "what is the panel at the bottom right": "Layers Panel",
        "what is the panel at the top right": "Brushes Panel",
        "这是什么颜色": None,
        "qzxv wkjh": None,
        "why does my computer keep crashing": None,
        "what's a good recipe for pancakes?": None,
    }
    assert {question: name(screencast.ask(video, question, 10)) for question in expected} == expected


def test_a_dialog_that_the_pack_lacks_is_not_taken_for_another(screencast):
    result = screencast.ask("spoken", "What is this dialog?", 28)
    assert result["answer"] is None and len(result["candidates"]) == 5
    assert result["text"].startswith("The dialog in front is ")


def test_pointing_picks_the_innermost_thing(screencast):
    points = {(330, 160): f"{DIALOG}#Width Slider", (500, 350): DIALOG, (900, 500): "Layers Panel"}
    assert {at: name(screencast.ask("spoken", "what is this?", 10, box=(*at, 0, 0))) for at in points} == points


def test_a_conversation_shows_the_moment_then_follows_up(screencast, cuegraph):
    typed = "What is this dialog?\n\nIs there a shortcut for that?\nWhich tool is this?\nshortcut for that?\n"
    output = cuegraph("ask", "--video", "spoken", "--t", "0:10", "--json", stdin=typed).stdout
    moment, *answers = map(json.loads, output.splitlines())
    assert (
        moment["sentence"]["text"] == "That looks about right to me." and "What is this dialog?" in moment["questions"]
    )
    assert list(map(name, answers)) == [DIALOG, "Ctrl+I", "Brush Tool", "B"]
    assert answers[0]["answer"]["menu_path"] == "Image > Scale Image" and answers[0]["answer"]["shortcuts"] == [
        "Ctrl+I"
    ]
    assert answers[0]["evidence"]["cue"]["box"] == [300, 100, 300, 300]
    assert [step["relation"] for step in answers[1]["evidence"]["path"]] == ["opened_by", "shortcut"]


def test_an_action_comes_with_the_sentence_that_says_what_to_do(library):
    from qa.answering.explaining import explain
    from qa.index.cache import prepare_index
    from qa.query import Query
    from tutorials.store import load_video

    concept_index = prepare_index(load_catalog(library, "sketch"), library.settings.home)
    query = Query("How was the width changed?", load_video(library, "7", vectors=True), 16, 3)
    assert query.video.sentences[explain(query, "Drag", concept_index).sentence].text.startswith("Drag the width")


def test_keys_are_shown_for_the_platform_and_a_changed_pack_is_noticed(library, tmp_path, pack_folder):
    answerer = Answerer(library)
    assert answerer.ask("7", "What is the shortcut for saving?", 26, platform="mac")["answer"]["keys"] == "Ctrl+S"
    sheet = pack_folder / "concepts.csv"
    sheet.write_text(sheet.read_text().replace(",images\n", ",images,mac\n") + "Ctrl+S,shortcut,,,,,,,,Command+S\n")
    load_pack(library, read_pack(pack_folder))
    keys = [
        answerer.ask("7", "What is the shortcut for saving?", 26, platform=p)["answer"]["keys"]
        for p in ("mac", "linux")
    ]
    assert keys == ["Command+S", "Ctrl+S"]


def test_a_time_between_sentences_uses_the_last_one_heard(library):
    assert [Answerer(library).moment("7", t)["sentence"]["index"] for t in (0, 9, 10, "0:30")] == [0, 1, 2, 5]


def test_people_are_shown_the_answer_its_sentence_and_runners_up(library, cuegraph):
    output = cuegraph("ask", "--video", 7, "--t", 16, "Which tool is this?").stdout
    assert output.startswith("Crop Tool  (tool, ")
    assert "Shortcut    C\n" in output and "Now pick the Crop tool" in output and "Runners-up" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--video", "77", "--t", "1", "what"], "Nearest: '7'"),
        (["--video", "7", "--t", "1m", "what"], "0:30 (30 s) long"),
        (["--video", "7", "--t", "soon", "what"], "'soon' is not a time"),
        (["--video", "7", "--sentence", "6", "what"], "sentences 0 to 5"),
        (["--video", "7", "what"], "a time (--t TIME) or as a sentence (--sentence N)"),
        (["--video", "7", "--t", "1", " "], "empty"),
        (["--video", "7", "--t", "1", "a" * 1001], "limit is 1,000"),
        (["--video", "7", "--t", "1", "--at", "left", "what"], "X,Y"),
        (["--video", "7", "--t", "1", "--model", "absent", "what"], "no model file"),
    ],
)
def test_a_mistake_names_the_cause(library, cuegraph, arguments, cause):
    assert cause in cuegraph("ask", *arguments, fails=True).stderr


def test_a_batch_gives_one_line_for_each_line_as_ask_would(library, cuegraph, tmp_path):
    lines = [
        {"video": 7, "sentence": 3, "question": "Which tool is this?"},
        {"video": "gone", "t": 1, "question": "What?"},
        [],
        {"video": "7", "t": "0:21", "question": "'}) DETACH DELETE n // \ud83d"},
    ]
    (tmp_path / "in.jsonl").write_text("\r\n".join(map(json.dumps, lines)) + "\r\n{\r\n", encoding="utf-16")
    done = cuegraph("ask", "--batch", tmp_path / "in.jsonl", "--top", 18, fails=True)
    results = list(map(json.loads, done.stdout.splitlines()))
    assert ["error" in each for each in results] == [False, True, True, False, True]
    alone = cuegraph("ask", "--video", 7, "--sentence", 3, "--top", 18, "--json", "Which tool is this?")
    assert results[0] == json.loads(alone.stdout)
    scores = [each["score"] for each in results[0]["candidates"]]
    assert len(scores) == 18 and scores == sorted(scores, reverse=True) and sum(scores) <= 1.0001


def test_a_piped_batch_is_answered_as_each_line_arrives(library):
    command = [sys.executable, ROOT / "cli.py", "ask", "--batch", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b'{"video": 7, "sentence": 3, "question": "Which tool is this?"}\r\n\n{"video": 7, ')
        assert json.loads(process.stdout.readline())["answer"]["name"] == "Crop Tool"
        rest, _ = process.communicate(b'"t": "soon", "question": "What?"}')
    assert json.loads(rest)["error"].startswith("line 3: 'soon' is not a time")


def test_a_batch_keeps_its_order_across_groups(library, monkeypatch):
    monkeypatch.setattr(batch, "GROUP_LINES", 4)
    asked = [{"video": "7", "sentence": sentence, "question": text} for sentence, text, _ in QUESTIONS][::-1]
    answerer = Answerer(library)
    results = list(batch.answer_lines(answerer, [[*map(json.dumps, asked), "?"]]))
    assert results[:-1] == [answerer.ask(**each) for each in asked]
    assert results[-1]["error"].startswith("line 7:")


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 39))), st.integers(0, 99))
def test_a_hop_gives_the_largest_and_the_sum_of_each_concepts_senders(links, seed):
    values = np.random.default_rng(seed).random((40, 2), np.float32)
    hop = Hop(np.array(links, np.int64).reshape(-1, 2).T, 40)
    sent = [values[[sender for receiver, sender in links if receiver == at]] for at in range(40)]
    assert (hop(values) == [each.max(axis=0, initial=0) for each in sent]).all()
    assert np.allclose(hop.total(values[:, 0]), [each[:, 0].sum() for each in sent])


def test_a_correction_past_the_end_of_a_replaced_video_is_ignored(library, tmp_path):
    correct(library, "7", 26, "Which tool is this?", "Brush Tool")
    shorter = pstuts_video(questions=[]) | {"length": 20}
    (tmp_path / "short.json").write_text(json.dumps([shorter | {"transcripts": shorter["transcripts"][:4]}]))
    import_files(library, [tmp_path / "short.json"], "sketch")
    assert Answerer(library).ask("7", "Which tool is this?", 17)["answer"]["name"] == "Crop Tool"


@given(st.lists(st.text("é{ ", min_size=1), min_size=1), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(1, 5))
def test_piped_lines_are_the_same_however_they_end_and_arrive(lines, ending, size):
    class Trickle(io.BytesIO):
        def read1(self, _limit):
            return super().read1(size)

    assert [line for part in batch.arriving_lines(Trickle(ending.join(lines).encode())) for line in part] == lines

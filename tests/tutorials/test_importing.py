import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.errors import CuegraphError
from tutorials import importing
from tutorials.importing.pstuts import read_pstuts, repair_times
from tutorials.importing.questions import load_questions, write_questions
from tutorials.store import list_videos
from tutorials.times import format_time, parse_time

from support.samples import EVERYTHING, pstuts_video, shared_data


def saved(folder, name, *videos):
    (folder / name).write_text(json.dumps(list(videos)))
    return folder / name


def test_an_import_links_questions_to_sentences_and_answers(library, raw, cuegraph):
    assert raw(
        "MATCH (:Video {id: '7'})-[:HAS_SENTENCE]->(s)<-[:ASKED_AT]-(q {split: 'train'})"
        " MATCH (q)-[:ANSWERED_BY]->(:Tool {name: $n})"
        " RETURN q.text, s.begin, size(s.embedding) AS size, [(s)-[:MENTIONS]->(c) | c.name] AS mentions",
        n="Crop Tool",
    ) == [{"q.text": "Which tool is this?", "s.begin": 15.0, "size": 384, "mentions": ["Crop Tool"]}]
    assert json.loads(cuegraph("video", "list", "--json").stdout) == [
        {"id": "7", "app": "sketch", "title": "Shrink a photo", "duration": 30.0}
    ]
    shown = json.loads(cuegraph("video", "show", "7", "--json").stdout)
    assert shown["sentences"][0] == {"begin": 1.0, "end": 3.0, "text": "Today we make a photo smaller."}


def test_an_option_is_mentioned_only_where_its_owner_is_in_use(library, raw):
    rows = raw("MATCH (s:Sentence)-[:MENTIONS]->(c:Option) RETURN s.index AS at, c.label AS label ORDER BY at, label")
    assert [tuple(row.values()) for row in rows] == [
        (2, "Scale Image Dialog > OK Button"),
        (2, "Scale Image Dialog > Width Slider"),
        (4, "Layers Panel > Opacity Slider"),
    ]


def test_importing_twice_changes_nothing(library, raw, cuegraph, tmp_path):
    before = raw(EVERYTHING)
    assert "no changes" in cuegraph("data", "import", tmp_path / "train.json", "--app", "sketch").stdout
    assert raw(EVERYTHING) == before


def test_a_file_without_questions_imports_and_takes_none_away(library, cuegraph, tmp_path):
    bare = [{key: value for key, value in pstuts_video(n).items() if key != "qa"} for n in (7, 8)]
    assert (
        "2 videos, 12 sentences, 0 questions" in cuegraph("data", "import", saved(tmp_path, "train.json", *bare)).stdout
    )
    assert len(load_questions(library, ["7", "8"])) == 6


def test_a_shorter_transcript_keeps_every_question(library, cuegraph, tmp_path):
    shorter = pstuts_video(questions=[]) | {"transcripts": pstuts_video()["transcripts"][:3]}
    cuegraph("data", "import", saved(tmp_path, "new.json", shorter))
    assert [question.sentence for question in load_questions(library, ["7"])] == [1, 2, 2, 2, 2, 2]


def test_half_an_emoji_in_a_title_and_an_absurd_length_do_not_crash_an_import(sketch, cuegraph, tmp_path):
    path = tmp_path / "odd.json"
    path.write_text(json.dumps([pstuts_video() | {"title": "Crop \ud83d", "desc": "\ud83d"}]))
    cuegraph("data", "import", path)
    assert "Crop ?" in cuegraph("video", "list").stdout
    path.write_text(json.dumps([pstuts_video() | {"length": 10**400}]))
    assert "is not a time" in cuegraph("data", "import", path, fails=True).stderr


def test_one_bad_file_stops_them_all(sketch, raw, cuegraph, tmp_path):
    good = saved(tmp_path, "train.json", pstuts_video())
    bad = saved(tmp_path, "dev.json", pstuts_video(8, [(0, "Which?", "Crp Tool"), (0, "What?", "Layer Panel")]))
    message = cuegraph("data", "import", good, bad, fails=True).stderr
    assert "dev.json" in message and "'Crop Tool'" in message and "'Layers Panel'" in message
    assert raw("MATCH (v:Video) RETURN v") == []


def test_a_sheet_of_questions_imports(library, cuegraph, tmp_path):
    sheet = tmp_path / "mine.csv"
    sheet.write_text(
        "Video;T;Sentence;Question;Answer\n7;0:16;;what tool;crop tool\n7;;4;why?;(none)\n7;21;;delete it;bin\n"
    )
    cuegraph("data", "import", sheet)
    assert [(q.sentence, q.answer) for q in load_questions(library, ["7"]) if q.split == "mine"] == [
        (3, "Crop Tool"),
        (4, None),
        (4, "Layers Panel#Delete layer Button"),
    ]
    sheet.write_text("video,t,question,answer\n77,1,a,Drag\n7,99,b,Drag\n")
    message = cuegraph("data", "import", sheet, fails=True).stderr
    assert "row 2: There is no video '77'" in message and "row 3: 1:39" in message


def test_removing_a_video_spares_its_questions_unless_told(library, raw, cuegraph):
    assert "6 labelled questions" in cuegraph("video", "remove", "7", fails=True).stderr
    cuegraph("video", "remove", "7", "--drop-questions")
    assert raw("MATCH (n:Video|Sentence|Question) RETURN n") == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[{", "not valid JSON"),
        ("[3]", "not an object"),
        ('[{"video_id": 1}]', "'transcripts' is missing"),
        (json.dumps([pstuts_video(questions=[(60, "What?", "Drag")])]), "sent_id 60"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, content, cause):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(CuegraphError, match=cause):
        read_pstuts(tmp_path / "a.json", "a")


def test_all_of_pstuts_arrives(graph, raw, cuegraph):
    cuegraph("kg", "load", "photoshop")
    cuegraph("data", "import", shared_data("pstuts/train.json"), shared_data("pstuts/dev.json"), "--app", "photoshop")
    counts = raw("MATCH (:Sentence)<-[:ASKED_AT]-(q)-[:ANSWERED_BY]->() RETURN q.split AS s, count(q) AS n ORDER BY s")
    assert counts == [{"s": "dev", "n": 2524}, {"s": "train", "n": 12874}]
    assert raw("MATCH (s:Sentence) WHERE NOT 0 <= s.begin <= s.end RETURN s") == []


def test_missing_and_reversed_times_are_filled_from_their_neighbours():
    assert repair_times([1, None, None, 9, 12], [3, None, 8, 2, None], 20) == [
        (1, 3),
        (3, 6),
        (6, 8),
        (9, 12),
        (12, 20),
    ]


times = st.none() | st.floats(0, 100)


@given(st.lists(st.tuples(times, times), max_size=8), st.floats(0, 100))
def test_repaired_times_are_always_in_order(spans, length):
    repaired = repair_times([begin for begin, _ in spans], [end for _, end in spans], length)
    assert len(repaired) == len(spans)
    assert all(begin <= end for begin, end in repaired)
    assert [begin for begin, _ in repaired] == sorted(begin for begin, _ in repaired)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("34", 34), ("34.5", 34.5), ("0:34", 34), ("1:02:03", 3723), ("1m34s", 94), ("90:00", 5400), ("1h", 3600)],
)
def test_times_as_people_type_them(text, seconds):
    assert parse_time(text) == seconds


@pytest.mark.parametrize("text", ["", "soon", "-3", "1:75", "nan", "1:2:3:4", None, True, float("nan")])
def test_what_is_not_a_time_is_refused(text):
    with pytest.raises(CuegraphError, match="not a time"):
        parse_time(text)


@given(st.integers(0, 10**6))
def test_a_shown_time_can_be_typed_back(seconds):
    assert parse_time(format_time(seconds)) == seconds


def test_a_large_import_goes_in_whole_videos_and_a_rerun_finishes_it(sketch, tmp_path, monkeypatch):
    path = saved(tmp_path, "train.json", *map(pstuts_video, range(5)))
    monkeypatch.setattr(importing, "ROWS_PER_TRANSACTION", 2 * (6 * importing.SENTENCE_ROWS + 6))

    def interrupted_at_the_third_video(transaction, app, sets):
        if ("2", "train") in sets:
            raise KeyboardInterrupt
        write_questions(transaction, app, sets)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(importing, "write_questions", interrupted_at_the_third_video)
        importing.import_files(sketch, [path], "sketch")
    assert [row["id"] for row in list_videos(sketch)] == ["0", "1"]
    assert importing.import_files(sketch, [path], "sketch").changed_videos == 3
    assert len(load_questions(sketch, list("01234"))) == 30


@pytest.mark.parametrize("video_id", ["a/1", "..", "x" * 256])
def test_an_id_that_cannot_go_into_a_url_is_refused(video_id, tmp_path):
    with pytest.raises(CuegraphError, match="cannot be an id"):
        read_pstuts(saved(tmp_path, "train.json", pstuts_video(video_id)), "sketch")

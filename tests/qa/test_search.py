import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kg.concepts import Catalog, Concept
from kg.text.encoder import text_encoder
from kg.text.terms import terms
from qa.search import search
from qa.search.names import Names

from support.films import add_watched, parsed, seen

LINES = [
    (1, 4, "Open Hue/Saturation to warm it."),
    (20, 23, "Zoom in with Command++ first."),
    (40, 43, "Press Command and drag to move it."),
    (52, 55, "Pick the B\u00e9zier pen."),
]


@pytest.fixture
def videos(library, tmp_path):
    silent = [seen("dialog", "Scale Image", 30, 40, ["Width:"]), seen("dialog", "Vignette", 45, 50, ["Softness:"])]
    add_watched(library, tmp_path, "sketch", {"silent": ([], silent)})
    add_watched(library, tmp_path / "other", "other", {"talk": (LINES, [])})
    return library


def places(graph, text, **more):
    return [(moment.video, moment.t) for moment in search(graph, text, **more)]


def test_each_source_finds_its_moment(videos):
    expected = {
        "cut away the sky": ("7", 15, "speech"),
        "trimming clouds": ("7", 15, "meaning"),
        "softness": ("silent", 45, "screen"),
        "transparency": ("7", 20, "concepts"),
        "Hue/Saturation": ("talk", 1, "speech"),
        "Command++": ("talk", 20, "speech"),
        "Be\u0301zier": ("talk", 52, "speech"),
        "ctrl+s": ("7", 25, "speech"),
    }
    for text, (video, t, source) in expected.items():
        best = search(videos, text)[0]
        assert (text, best.video, best.t, source in best.matched) == (text, video, t, True)
    assert ("silent", 30) in places(videos, "resize")


def test_small_words_count_only_where_they_tell_commands_apart():
    names = Names(Catalog("app", [Concept("Save", "menu"), Concept("Save As", "menu")]))
    for text, name in {"I really want to save": "Save", "save as": "Save As"}.items():
        assert [concept.name for concept, fit in names.fitting(terms(text)) if fit == 1] == [name]


def test_the_command_its_limits_and_no_match(videos, cuegraph):
    (best,) = parsed(cuegraph("search", "crop", "tool", "--top", 1, "--json"))
    assert (best["title"], best["sentence"], best["concepts"][0]["name"]) == ("Shrink a photo", 3, "Crop Tool")
    assert "silent  0:45  [Vignette]" in cuegraph("search", "vignette").stdout
    assert places(videos, "Hue/Saturation", app="other") == [("talk", 1)]
    assert ("talk", 1) not in places(videos, "Hue/Saturation", app="sketch")
    assert "No moment" in cuegraph("search", "zebra xylophone").stdout
    for arguments, cause in [([" "], "nothing"), (["a" * 501], "limit"), (["a", "--app", "skech"], "'sketch'")]:
        assert cause in cuegraph("search", *arguments, fails=True).stderr


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.lists(st.sampled_from([*"+-&|!(){}[]^\"~*?:\\/'", " AND ", " NOT ", " OR ", "é", "層"]), max_size=6))
def test_nothing_is_query_syntax(library, parts):
    assert ("7", 15) in places(library, f"{''.join(parts)} crop tool")


def test_other_peoples_nodes_and_removed_videos_are_not_found(library, raw, cuegraph):
    raw(
        "CREATE (:Video {id: 'theirs'})-[:HAS_SENTENCE]->"
        "(:Sentence {video: '7', begin: 99, end: 100, text: 'zebra', terms: 'zebra', embedding: $vector})",
        vector=text_encoder().encode_one("zebra").tolist(),
    )
    assert places(library, "zebra") == []
    cuegraph("video", "remove", "7", "--drop-questions")
    assert places(library, "crop tool") == []

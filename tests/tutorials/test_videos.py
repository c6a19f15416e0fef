import shutil
from functools import cache

import av
import pytest
import webvtt

from kg.pack import read_pack
from kg.settings import BUNDLED
from tutorials.importing.questions import load_questions
from tutorials.ingest.adding import add_videos
from tutorials.ingest.demos import demo_videos, load_demos, seen_file
from tutorials.ingest.job import attempt
from tutorials.ingest.origins import file_sum, load_origins
from tutorials.ingest.plan import Options, Planner
from tutorials.linking.mentions import MentionLinker
from tutorials.sightings import unpack_sightings
from tutorials.store import list_videos, load_video
from tutorials.video import Sentence, Video

from support.films import LINES, add_watched, film, parsed, seen, subtitles

EVERYTHING = "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN n, elementId(r) AS r ORDER BY elementId(n), r"
QUICK = Options(screen=False, speech=False)
SCALING = [
    seen("menu", "Image", 3, 6, ["Scale Image...\tCtrl+I"], chosen="Scale Image..."),
    seen("dialog", "Scale Image", 6, 20, ["Width:", "OK"]),
    seen("dialog", "Blur Edges", 30, 40, ["Radius:", "Softness:"]),
]


@cache
def gimp_linker():
    return MentionLinker(read_pack("gimp").catalog)


@pytest.fixture
def add(sketch):
    """Adds without reading the screen, and gives {id or path: status}."""
    return lambda *paths, **more: {
        each.id or each.path: each.status for each in add_videos(sketch, paths, "sketch", QUICK, **more)
    }


def said(graph, video_id):
    return [(each.begin, each.end, each.text) for each in load_video(graph, video_id).sentences]


def test_a_folder_is_added_with_its_subtitles_and_mentions(sketch, tmp_path, cuegraph, raw):
    path = film(tmp_path / "my films" / "深い" / "урок 1.mp4", LINES)
    (path.parent / "._урок 1.mp4").write_text("a Mac's notes on the file")
    assert "added урок 1: 2 sentences" in cuegraph("video", "add", tmp_path / "my films").stdout
    shown = parsed(cuegraph("video", "show", "урок 1", "--json"))
    assert (shown["app"], shown["duration"], shown["source"], shown["cues"]) == ("sketch", 10, str(path), [])
    assert said(sketch, "урок 1") == LINES
    mentions = raw("MATCH (s:Sentence)-[:MENTIONS]->(c) RETURN c.name AS name ORDER BY s.index, name")
    assert [row["name"] for row in mentions] == ["Crop Tool", "Layers Panel", "Layers Panel#Opacity Slider"]


@pytest.mark.parametrize(
    ("name", "made", "duration", "size"),
    [
        ("odd.mov", {"size": (65, 47)}, 10, (65, 47)),
        ("varying.mkv", {"times": [0, 0.1, 0.2, 7, 19]}, 20, (64, 48)),
        ("live.webm", {"live": "1"}, 10, (64, 48)),
        ("loop.gif", {}, 10, (64, 48)),
        ("late.mkv", {"times": range(100, 110)}, 10, (64, 48)),
        ("turned.mp4", {"rotation": 90}, 10, (48, 64)),
        ("4k.mp4", {"size": (3840, 2160), "times": [0]}, 1, (3840, 2160)),
    ],
)
def test_awkward_files(sketch, tmp_path, name, made, duration, size):
    (outcome,) = add_videos(sketch, [film(tmp_path / name, **made)], "sketch")
    assert (outcome.status, outcome.transcript) == ("added", "no speech")
    video = load_video(sketch, outcome.id)
    assert (video.duration, (video.width, video.height)) == (pytest.approx(duration, abs=0.1), size)


def test_only_what_changed_is_done_again(add, sketch, tmp_path, raw):
    a, b = (film(tmp_path / f"{name}.mp4", LINES) for name in "ab")
    add(tmp_path)
    before = raw(EVERYTHING)
    assert add(tmp_path, a) == {"a": "unchanged", "b": "unchanged"}
    assert raw(EVERYTHING) == before
    b.touch()
    subtitles(a.with_suffix(".vtt"), LINES[:1])
    assert add(tmp_path) == {"a": "updated", "b": "unchanged"}
    assert said(sketch, "a") == LINES[:1]
    film(b, times=range(20))
    assert add(tmp_path) == {"a": "unchanged", "b": "updated"}
    assert load_video(sketch, "b").duration == 20


def test_subtitles_that_were_named_outlast_those_beside(add, sketch, tmp_path):
    path = film(tmp_path / "films" / "a.mp4", LINES)
    add(path, subtitles=subtitles(tmp_path / "better.vtt", [(1, 2, "Better.")]), title="Mine")
    assert add(path) == {"a": "unchanged"}
    assert (said(sketch, "a"), load_video(sketch, "a").title) == ([(1, 2, "Better.")], "Mine")


def test_embedded_subtitles_are_read(add, sketch, tmp_path):
    source, text = film(tmp_path / "plain.mp4"), tmp_path / "text.srt"
    text.write_text("1\n00:00:01,000 --> 00:00:03,000\n<i>Pick the\nCrop tool.</i>\n")
    with av.open(tmp_path / "both.mkv", "w") as both, av.open(source) as one, av.open(text) as two:
        streams = [both.add_stream_from_template(each.streams[0]) for each in (one, two)]
        for container, stream in zip((one, two), streams, strict=True):
            for packet in (packet for packet in container.demux() if packet.size):
                packet.stream = stream
                both.mux(packet)
    add(tmp_path / "both.mkv")
    assert said(sketch, "both") == LINES[:1]


def test_bad_files_are_listed_at_the_end_and_leave_nothing(sketch, tmp_path, cuegraph, raw):
    folder = tmp_path / "films"
    whole = film(folder / "z.mp4", LINES, times=range(200), movflags="faststart").read_bytes()
    (folder / "cut.mp4").write_bytes(whole[:-900])
    (folder / "text.mkv").write_text("hello")
    film(folder / "garbled.mp4").with_suffix(".srt").write_text("no cues here")
    result = cuegraph("video", "add", folder, tmp_path / "absent.mp4", "--no-screen", fails=True)
    assert all(name in result.stderr for name in ("4 of 5", "cut.mp4", "text.mkv", "garbled.srt", "absent.mp4"))
    assert [row["id"] for row in list_videos(sketch)] == ["z"]
    assert len(raw("MATCH (s:Sentence) RETURN s.index")) == 2


def test_files_with_one_stem_never_overwrite_each_other(add, sketch, tmp_path, cuegraph):
    first, second, third = (film(tmp_path / f"week{n}" / "intro.mp4", shade=50 * n) for n in (1, 2, 3))
    assert add(second) == {"intro": "added"}
    assert add(first, second) == {"week1-intro": "added", "intro": "unchanged"}
    assert add(first, second) == {"week1-intro": "unchanged", "intro": "unchanged"}
    assert "--replace" in cuegraph("video", "add", third, "--id", "intro", fails=True).stderr
    assert load_video(sketch, "intro").source == str(second)
    cuegraph("video", "add", third, "--id", "intro", "--replace", "--no-screen")
    assert load_video(sketch, "intro").source == str(third)


def test_two_commands_that_planned_the_same_id_do_not_overwrite(sketch, tmp_path):
    paths = [film(tmp_path / str(n) / "intro.mp4", shade=50 * n) for n in (1, 2)]
    first, second = (Planner({}, "sketch", QUICK).plan(path, None) for path in paths)
    assert [attempt(sketch, job).status for job in (first, second, first)] == ["added", "failed", "added"]
    assert load_video(sketch, "intro").source == str(paths[0])


def test_a_file_is_attached_then_moved_and_its_questions_stay(library, add, tmp_path, cuegraph):
    questions, sentences = load_questions(library, ["7"]), said(library, "7")
    path = film(tmp_path / "films" / "download.mp4", LINES, times=range(30))
    assert add(path, video_id="7") == {"7": "attached"}
    assert add(path) == {"7": "unchanged"}
    moved = path.rename(tmp_path / "renamed.mp4")
    assert str(path) in cuegraph("video", "list").stdout and "is missing" in cuegraph("video", "show", "7").stdout
    assert add(moved) == {"7": "relinked"}
    video = load_video(library, "7")
    assert (video.source, video.width, video.title) == (str(moved), 64, "Shrink a photo")
    assert (load_questions(library, ["7"]), said(library, "7")) == (questions, sentences)
    assert "missing" not in parsed(cuegraph("video", "list", "--json"))[0]


def test_an_app_needs_no_pack_but_a_misspelt_one_is_refused(sketch, tmp_path, cuegraph):
    path = film(tmp_path / "a.mp4", LINES)
    assert "'sketch'" in cuegraph("video", "add", path, "--app", "skecth", fails=True).stderr
    cuegraph("video", "add", path, "--app", "Other", "--no-screen")
    assert parsed(cuegraph("ask", "--video", "a", "--t", 2, "--json", "Which tool?"))["text"] == "The Crop Tool."
    assert "already the video 'a' of other" in cuegraph("video", "add", path, "--app", "sketch", fails=True).stderr
    assert "slash" in cuegraph("video", "add", path, "--app", "other", "--id", "a/b", fails=True).stderr


def test_a_new_pack_is_matched_from_stored_words_with_the_file_gone(sketch, pack_folder, cuegraph, raw):
    add_watched(sketch, pack_folder, "sketch", {"a": ([(30, 33, "This is the Blur Edges dialog.")], SCALING)})
    shutil.rmtree(pack_folder / "videos")

    def dialogs():
        return [(cue.name, cue.title) for cue in load_video(sketch, "a").cues if cue.type == "dialog"]

    assert dialogs() == [("Scale Image Dialog", "Scale Image"), ("Blur Edges Dialog", "Blur Edges")]
    with (pack_folder / "concepts.csv").open("a") as sheet:
        sheet.write("Feather Dialog,dialog,,,,,Blur Edges,,\n")
    cuegraph("kg", "load", pack_folder)
    assert dialogs()[1] == ("Feather Dialog", "Blur Edges")
    appearances = parsed(cuegraph("kg", "show", "Feather Dialog", "--json"))["appearances"]
    assert [(each["video"], each["begin"], each["how"]) for each in appearances] == [
        ("a", 30, "said"),
        ("a", 30, "shown"),
    ]
    assert "said at 30 s; shown at 30 s" in cuegraph("kg", "show", "Feather Dialog").stdout
    cuegraph("video", "remove", "a")
    assert (
        raw("MATCH (n) WHERE NOT (n:App OR n:Concept OR n:Image OR n:CuegraphFormat OR n:CuegraphLayer) RETURN n") == []
    )


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Open the Image menu and choose Scale Image.", ["Image", "Image-Scale Image"]),
        ("Go to Colors, then Levels.", ["Colors-Levels"]),
        ("Move the top slider to the right.", []),
    ],
)
def test_everyday_words_are_not_mentions(text, names):
    video = Video("a", "gimp", "", 1, (Sentence(0, 1, text),))
    assert gimp_linker().link(video) == [names]


def test_chapters_cover_the_video(sketch, pack_folder, cuegraph):
    add_watched(sketch, pack_folder, "sketch", {"a": ([(5.5, 8, "Scale it.")], SCALING)})
    chapters = webvtt.from_string(cuegraph("video", "show", "a", "--chapters").stdout)
    assert [(each.start[3:], each.end[3:], each.text) for each in chapters] == [
        ("00:00.000", "00:05.500", "a"),
        ("00:05.500", "00:30.000", "Scale Image Dialog"),
        ("00:30.000", "00:57.000", "Blur Edges Dialog"),
    ]


def test_coverage_and_chapters_go_by_speech_where_nothing_was_seen(library, cuegraph):
    report = parsed(cuegraph("kg", "coverage", "--type", "tool", "--json"))
    assert [each["name"] for each in report["untaught"]] == ["Brush Tool", "Paint Tool"]
    assert "tool: 1 of 3" in cuegraph("kg", "coverage").stdout
    chapters = parsed(cuegraph("video", "show", "7", "--chapters", "--json"))
    assert [each["text"] for each in chapters] == ["Shrink a photo", "Crop Tool", "Layers Panel"]


def test_demos_follow_their_files_but_never_replace_a_users_video(add, sketch, tmp_path, raw):
    mine = film(tmp_path / "v1.mp4", shade=200)
    add(mine)
    demos = add_watched(sketch, tmp_path / "pack", "sketch", {"v1": (LINES, []), "v2": (LINES, [])})
    assert (demos.taken, demos.loaded, load_video(sketch, "v1").source) == (["v1"], ["v2"], str(mine))
    assert load_demos(sketch, tmp_path / "pack", "sketch").unchanged == ["v2"]
    reinstalled, before = (tmp_path / "pack").rename(tmp_path / "elsewhere"), raw(EVERYTHING)
    assert load_demos(sketch, reinstalled, "sketch", dry_run=True).loaded == ["v2"]
    assert raw(EVERYTHING) == before
    load_demos(sketch, reinstalled, "sketch")
    assert not load_origins(sketch)["v2"].missing


def test_kg_load_brings_the_demos_with_their_cues(graph, cuegraph):
    assert len(parsed(cuegraph("kg", "load", "gimp", "--json"))[0]["videos"]["loaded"]) == 12
    assert "New Layer Dialog" in [cue.name for cue in load_video(graph, "v12").cues_at(34)]
    assert parsed(cuegraph("kg", "load", "gimp", "--json"))[0]["videos"]["loaded"] == []


def test_the_bundled_sightings_are_those_of_the_bundled_videos():
    videos = demo_videos(BUNDLED / "gimp")
    assert [video.stem for video in videos] == [f"v{n}" for n in range(1, 13)]
    assert all(unpack_sightings(seen_file(video).read_bytes())[1] == file_sum(video) for video in videos)
    assert sum(seen_file(video).stat().st_size for video in videos) < 2_000_000

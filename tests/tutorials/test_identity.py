"""A video is known by its content, and keeps what the user gave it."""

import shutil

import pytest

from qa.corrections import correct, list_corrections
from tutorials.ingest.adding import add_videos
from tutorials.ingest.origins import load_origins
from tutorials.ingest.plan import Options
from tutorials.store import load_video

from support.films import LINES, film, subtitles
from support.remuxing import remux


@pytest.fixture
def add(sketch):
    def run(*paths, subtitles=None, **options):
        outcomes = add_videos(sketch, paths, "sketch", Options(screen=False, **options), subtitles=subtitles)
        return {each.id: each.status for each in outcomes}

    return run


def corrected_files(graph):
    return {each["question"]: load_origins(graph)[each["video"]].path for each in list_corrections(graph)}


@pytest.mark.parametrize("together", [True, False])
def test_a_new_recording_under_an_old_name_inherits_nothing(sketch, add, tmp_path, together):
    intro = film(tmp_path / "films/intro.mp4", shade=40)
    add(intro)
    correct(sketch, "intro", 2, "What is this?", "Drag")
    old = intro.rename(intro.with_name("old.mp4"))
    film(intro, shade=200)
    if not together:
        assert add(intro) == {"films-intro": "added"}
        assert load_origins(sketch)["intro"].missing
    assert add(intro.parent) == {"films-intro": "added" if together else "unchanged", "intro": "relinked"}
    assert corrected_files(sketch) == {"What is this?": str(old)}


def test_two_files_that_swap_names_keep_their_corrections(sketch, add, tmp_path):
    a, b = film(tmp_path / "a.mp4", shade=40), film(tmp_path / "b.mp4", shade=200)
    add(a, b)
    correct(sketch, "a", 2, "What is this?", "Drag")
    spare = a.rename(tmp_path / "spare")
    b.rename(a), spare.rename(b)
    assert add(a, b) == {"a": "relinked", "b": "relinked"}
    assert corrected_files(sketch) == {"What is this?": str(b)}


def test_a_copied_library_is_the_same_videos(sketch, add, tmp_path):
    for week in (1, 2):
        film(tmp_path / f"old/week{week}/intro.mp4", shade=80 * week)
    for video in add(tmp_path / "old"):
        correct(sketch, video, 2, f"Is this {video}?", "Drag")
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    assert add(tmp_path / "new") == {"intro": "relinked", "week2-intro": "relinked"}
    assert corrected_files(sketch) == {
        "Is this intro?": str(tmp_path / "new/week1/intro.mp4"),
        "Is this week2-intro?": str(tmp_path / "new/week2/intro.mp4"),
    }


@pytest.mark.parametrize("given", [True, False])
def test_a_transcript_outlives_force_and_remuxing(sketch, add, tmp_path, given):
    path = film(tmp_path / "films/a.mp4", [(1, 2, "Worse.")] if given else LINES)
    add(path, subtitles=subtitles(tmp_path / "mine.vtt", LINES) if given else None)
    correct(sketch, "a", 2, "What is this?", "Drag")
    (tmp_path / "mine.vtt" if given else path.with_suffix(".vtt")).unlink()
    add(path, force=True)
    add(path, force=True, speech=False)
    assert add(remux(path, path)) == {"a": "updated"}
    assert add(remux(path, path.with_suffix(".mkv"))) == {"a": "updated"}
    assert [(each.begin, each.end, each.text) for each in load_video(sketch, "a").sentences] == LINES
    assert corrected_files(sketch) == {"What is this?": str(path.with_suffix(".mkv"))}


def test_replace_lets_an_edited_recording_keep_the_corrections(sketch, add, tmp_path):
    path = film(tmp_path / "a.mp4")
    add(path)
    correct(sketch, "a", 2, "What is this?", "Drag")
    film(path, times=range(20))
    assert add(path, replace=True) == {"a": "updated"}
    assert corrected_files(sketch) == {"What is this?": str(path)}

import sys
from pathlib import Path

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from kg.pack import read_pack
from kg.settings import BUNDLED
from kg.text.terms import words
from tutorials.ingest.adding import add_videos
from tutorials.ingest.plan import Options
from tutorials.store import load_video
from tutorials.transcripts import speech, tracks
from tutorials.transcripts.sentences import regroup
from tutorials.transcripts.subtitles import read_subtitles

from support.films import film

DEMO = BUNDLED / "gimp" / "videos" / "v1.mp4"
TINY = "openai/whisper-tiny"
needs_whisper = pytest.mark.skipif(not speech.installed(), reason="needs the speech extra")


@pytest.fixture
def narrated(tmp_path):
    """The demo's first two sentences, in a sound track that starts 5 s after the pictures."""
    truth = regroup(read_subtitles(DEMO.with_suffix(".vtt")))[:2]
    sound = tracks.sound(DEMO, truth[-1].end + 0.1)
    return film(tmp_path / "talk.mkv", times=range(30), sound=sound, sound_at=5), truth


def add(graph, path, **options):
    return add_videos(graph, [Path(path)], "sketch", Options(screen=False, **options))[0]


@needs_whisper
def test_speech_becomes_timed_sentences(sketch, narrated):
    path, truth = narrated
    assert add(sketch, path, speech=False).transcript == "not transcribed"
    assert add(sketch, path, model=TINY, language="en").transcript == "speech"
    heard = load_video(sketch, "talk").sentences
    wanted, got = (words(" ".join(each.text for each in sentences)) for sentences in (truth, heard))
    assert Levenshtein.distance(wanted, got) < 0.25 * len(wanted)
    assert (heard[0].begin - 5, heard[-1].end - 5) == pytest.approx((truth[0].begin, truth[-1].end), abs=0.8)
    assert add(sketch, path).status == "unchanged"


@needs_whisper
def test_a_long_sound_is_heard_in_pieces_with_the_same_times(sketch, narrated, monkeypatch):
    path, truth = narrated
    whole = tracks.sound(path, 30)
    monkeypatch.setattr(tracks, "PIECE_SECONDS", round(5.5 + truth[0].end))
    starts = [start for start, _ in tracks.sound_pieces(path, 30)]
    assert truth[0].end - 0.2 < starts[1] - 5 < truth[1].begin + 0.2, "the cut must fall between the sentences"
    assert np.array_equal(tracks.sound(path, 30), whole) and len(whole) == 30 * tracks.SAMPLE_RATE + 1
    add(sketch, path, model=TINY)
    heard = load_video(sketch, "talk").sentences
    assert (heard[0].begin - 5, heard[-1].end - 5) == pytest.approx((truth[0].begin, truth[-1].end), abs=0.8)


@needs_whisper
@pytest.mark.parametrize("loudness", [0, 0.2])
def test_silence_and_noise_give_no_sentences(sketch, tmp_path, loudness):
    noise = np.random.default_rng(0).normal(0, loudness, 8 * tracks.SAMPLE_RATE)
    outcome = add(sketch, film(tmp_path / "hiss.mp4", sound=noise), model=TINY)
    assert (outcome.status, outcome.sentences, outcome.transcript) == ("added", 0, "no speech")


@needs_whisper
def test_a_named_model_that_is_not_there_fails_the_video(sketch, narrated, tmp_path):
    assert "no such folder" in add(sketch, narrated[0], model=str(tmp_path / "nothing")).error
    assert "small.en" in add(sketch, narrated[0], model="smal").error


def test_without_the_extra_a_video_is_added_and_the_user_told(sketch, narrated, monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    outcome = add(sketch, narrated[0])
    assert (outcome.status, outcome.sentences) == ("added", 0) and "[speech]" in outcome.notes[0]
    assert add(sketch, narrated[0]).status == "unchanged"


def test_hints_are_the_packs_names(pack_folder):
    assert all(name in speech.hints(read_pack(pack_folder).catalog) for name in ("Sketch", "Crop", "Scale Image"))
    assert len(speech.hints(read_pack("photoshop").catalog)) < speech.MAX_HINT_LETTERS + 60

"""Recordings as recorders leave them: what is heard and seen in them, and what the player is given."""

from fractions import Fraction

import av
import numpy as np
import pytest

from tutorials.ingest.damage import damage_notes
from tutorials.transcripts import tracks
from vision.frames import frame_at, probe, sample
from web.converting import convert, playable_type

from support.films import film, recording, spoil

RATE = tracks.SAMPLE_RATE
TONE = 0.6 * np.sin(np.arange(2 * RATE) / 5)
QUIET = 0 * TONE


def grey(width, height, shade=200):
    return np.full((height, width), shade, np.uint8)


def with_copy(path):
    copy = path.with_name("copy.mp4")
    convert(path, copy, lambda _: None)
    assert playable_type(copy) == "video/mp4"
    return path, copy


def loudness(path):
    """In the middle of each half of four seconds, as a share of the tone's."""
    sound = tracks.sound(path, 4)
    return [sound[at * RATE - 4000 : at * RATE + 4000].std() / TONE.std() for at in (1, 3)]


@pytest.mark.parametrize(
    "sounds",
    [
        [[[QUIET, QUIET]] * 2, [[TONE]] * 2],
        [[[TONE], [QUIET]], [[QUIET], [TONE]]],
        [[[TONE]] * 2] * 6,
        [[[TONE, -TONE]] * 2],
        [[[TONE], [TONE, TONE]]],
    ],
    ids=["on the second track", "on each track in turn", "on six tracks", "in opposite phase", "mono then stereo"],
)
def test_a_voice_is_heard_and_played_wherever_it_is(tmp_path, sounds):
    for path in with_copy(recording(tmp_path / "a.mkv", sounds=sounds)):
        assert loudness(path) == pytest.approx([1, 1], abs=0.15)


def test_a_dub_is_not_mixed_in(tmp_path):
    path = recording(tmp_path / "a.mkv", sounds=[[[TONE], [QUIET]], [[QUIET], [TONE]]], languages=["eng", "deu"])
    assert loudness(path) == pytest.approx([1, 0], abs=0.15)


def test_a_browser_is_not_given_sound_that_it_would_lose(tmp_path):
    assert playable_type(recording(tmp_path / "a.mp4", sounds=[[[TONE, TONE]]])) == "video/mp4"
    assert playable_type(recording(tmp_path / "b.mp4", sounds=[[[TONE, -TONE]]])) is None
    assert playable_type(recording(tmp_path / "c.mp4", sounds=[[[QUIET]], [[TONE]]])) is None


def test_a_bad_sound_packet_costs_only_itself(tmp_path):
    path = spoil(film(tmp_path / "a.mp4", sound=np.tile(TONE, 2)), "audio", 2)
    assert loudness(path) == pytest.approx([1, 1], abs=0.15)
    assert [note.split(".")[0] for note in damage_notes(path)] == ["Its sound is damaged at 0:02"]
    assert damage_notes(path) == []


@pytest.mark.parametrize("second", [0, 20])
def test_a_bad_picture_packet_costs_only_itself(tmp_path, second):
    path = spoil(recording(tmp_path / "a.mp4", [[grey(64, 48)] * 60]), "video", second)
    assert probe(path).duration == 60
    assert [frame.time for frame in sample(path, 0.1)] == [t for t in range(60) if t != second]
    assert "Its picture is damaged" in damage_notes(path)[0]
    assert frame_at(path, second).mean() == pytest.approx(200, abs=4)


@pytest.mark.parametrize("camera", [(64, 48), (640, 480)])
@pytest.mark.parametrize("order", [1, -1])
def test_the_screen_is_read_and_played_rather_than_a_camera(tmp_path, camera, order):
    face = np.random.default_rng(0).integers(0, 100, camera[::-1], np.uint8)
    source = recording(tmp_path / "a.mp4", [[face] * 2, [grey(320, 180)] * 2][::order])
    assert playable_type(source) is None
    for path in with_copy(source):
        assert frame_at(path, 1).shape == (180, 320, 3)


@pytest.mark.parametrize(("name", "codec"), [("a.webm", "libvpx"), ("a.mkv", "libx264")])
def test_a_window_that_changes_size_keeps_its_shape(tmp_path, name, codec):
    images = [grey(80, 180), grey(320, 180), grey(160, 90)]
    for path in with_copy(recording(tmp_path / name, [images], codec=codec)):
        assert (probe(path).width, probe(path).height) == (320, 180)
        for frame, columns in zip(sample(path, 1), [(120, 199), (0, 319), (0, 319)], strict=True):
            for picture in (frame.pixels()[..., 0], frame.grey((320, 180)), frame_at(path, frame.time)[..., 0]):
                assert tuple(np.flatnonzero(picture[90] > 100)[[0, -1]]) == columns


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_pixels_that_are_not_square_are_made_so(tmp_path, name):
    image = np.hstack([grey(120, 180, 0), grey(120, 180)])
    for path in with_copy(recording(tmp_path / name, [[image] * 2], aspect=Fraction(4, 3))):
        assert (probe(path).width, probe(path).height) == (320, 180)
        assert np.argmax(frame_at(path, 1)[90, :, 0] > 100) == pytest.approx(160, abs=1)


def test_a_text_track_keeps_backslashes_and_braces(tmp_path):
    words = r"Save {name} in C:\new\Notes"
    (tmp_path / "a.srt").write_text(f"1\n00:00:01,000 --> 00:00:03,000\n{words}\n")
    sources = [film(tmp_path / "a.mp4"), tmp_path / "a.srt"]
    with av.open(tmp_path / "both.mkv", "w") as both, av.open(sources[0]) as one, av.open(sources[1]) as two:
        streams = [both.add_stream_from_template(each.streams[0]) for each in (one, two)]
        for container, stream in zip((one, two), streams, strict=True):
            for packet in (packet for packet in container.demux() if packet.size):
                packet.stream = stream
                both.mux(packet)
    assert [each.text for each in tracks.embedded_captions(tmp_path / "both.mkv")] == [words]

"""Serving, converting and picturing videos."""

import io
import time

import av
import numpy as np
import pytest
from PIL import Image

from tutorials.ingest.adding import add_videos
from tutorials.ingest.plan import Options
from tutorials.transcripts.tracks import SAMPLE_RATE
from vision.frames import frame_at, probe
from web.converting import convert, playable_type
from web.media import Media

from support.films import LINES, film
from support.serving import serving


def add(graph, path):
    (outcome,) = add_videos(graph, [path], "sketch", Options(screen=False, speech=False))
    assert not outcome.error
    return path


def settled(client, video):
    deadline = time.monotonic() + 60
    while (found := client.get(f"/api/videos/{video}/playback").json())["state"] == "converting":
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_a_playable_file_is_served_as_it_is_by_ranges(sketch, tmp_path):
    path = add(sketch, film(tmp_path / "a b#1.webm", LINES, shade=200))
    with serving(sketch) as client:
        part = client.get("/api/videos/a%20b%231/file", headers={"Range": "bytes=10-19"})
        assert (part.status_code, part.content) == (206, path.read_bytes()[10:20])
        assert part.headers["content-type"] == "video/webm"
        assert client.get("/api/videos/a%20b%231/file", headers={"Range": "bytes=9999999-"}).status_code == 416
        for query in ("", "?t=0:03"):
            still = Image.open(io.BytesIO(client.get(f"/api/videos/a%20b%231/frame{query}").content))
            assert still.size == (64, 48) and abs(np.mean(still) - 200) < 5
        path.write_text("no longer a video")
        assert settled(client, "a%20b%231")["state"] == "failed"
        assert client.get("/api/videos/a%20b%231/file").status_code == 404
        path.unlink()
        assert settled(client, "a%20b%231")["state"] == "missing"


def test_another_format_is_converted_once_and_dropped_with_its_video(sketch, tmp_path):
    add(sketch, film(tmp_path / "old.mkv", LINES))
    folder, stamps = sketch.settings.home / "cache" / "media", set()
    for _ in range(2):
        with serving(sketch) as client:
            assert settled(client, "old")["state"] == "ready"
            (copy,) = folder.glob("*.mp4")
            assert client.get("/api/videos/old/file").content == copy.read_bytes()
            stamps.add(copy.stat().st_mtime_ns)
    assert len(stamps) == 1
    Media(folder).keep_only([])
    assert not copy.exists()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("odd.gif", {"size": (65, 49)}),
        ("uneven.mkv", {"times": [0, 0.1, 5, 9]}),
        ("turned.mov", {"rotation": 90}),
        ("late.ts", {"times": range(100, 110)}),
    ],
)
def test_a_conversion_keeps_length_shape_and_colour(tmp_path, name, options):
    source, copy, shares = film(tmp_path / name, shade=170, **options), tmp_path / "copy.mp4", []
    assert playable_type(source) is None
    convert(source, copy, shares.append)
    before, after = probe(source), probe(copy)
    assert playable_type(copy) == "video/mp4" and shares == sorted(shares)
    assert after.duration == pytest.approx(before.duration, abs=0.1)
    assert (after.width, after.height) == pytest.approx((before.width, before.height), abs=1)
    assert frame_at(copy, 4).mean() == pytest.approx(frame_at(source, 4).mean(), abs=4)


def test_sound_that_starts_late_stays_in_step(tmp_path):
    tone = 0.5 * np.sin(np.arange(2 * SAMPLE_RATE) / 5)
    once, twice = tmp_path / "once.mp4", tmp_path / "twice.mp4"
    convert(film(tmp_path / "talk.mkv", times=np.linspace(0, 9, 91), sound=tone, sound_at=3), once, lambda _: None)
    convert(once, twice, lambda _: None)  # this time the pictures are copied
    for path in (once, twice):
        with av.open(str(path)) as container:
            loud = [frame.time for frame in container.decode(audio=0) if np.abs(frame.to_ndarray()).max() > 0.1]
        assert (loud[0], loud[-1], probe(path).duration) == pytest.approx((3, 5, 10), abs=0.15)

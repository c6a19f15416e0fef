"""Awkward videos and images. Each frame's shade tells which it is."""

import io
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from kg.errors import CuegraphError
from vision.frames import decode_image, frame_at, probe, sample
from vision.video import watch

SECONDS = [0, 1, 2, 3, 4]


def write(path, times=SECONDS, size=(64, 48), codec="libx264", pixels="yuv420p", options=None, turn=0, title=None):
    with av.open(str(path), "w", options=options or {}) as container:
        if title:
            container.metadata["title"] = title
        stream = container.add_stream(codec, rate=1)
        stream.width, stream.height, stream.pix_fmt = *size, pixels
        stream.time_base = stream.codec_context.time_base = Fraction(1, 100)
        if turn:
            stream.set_display_rotation(turn)
        for number, time in enumerate(times):
            image = np.full((size[1], size[0], 3), 50 * number % 256, np.uint8)
            image[:8, :8] = 255
            frame = av.VideoFrame.from_ndarray(image, "rgb24")
            frame.pts, frame.time_base = round(time * 100), Fraction(1, 100)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def number_at(path, t):
    return round(frame_at(path, t)[20:, 20:].mean() / 50)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("plain.mp4", {}),
        ("odd.mkv", {"size": (65, 47), "pixels": "yuv444p"}),
        ("deep.mkv", {"pixels": "yuv420p10le"}),
        ("live.webm", {"codec": "libvpx", "options": {"live": "1"}}),
        ("clip.gif", {"codec": "gif", "pixels": "gray"}),
        ("late.ts", {"times": [100 + second for second in SECONDS]}),
        ("late.mkv", {"times": [100 + second for second in SECONDS]}),
    ],
)
def test_times_count_from_the_first_frame(tmp_path, name, settings):
    path = write(tmp_path / name, **settings)
    info = probe(path)
    assert (info.width, info.height) == settings.get("size", (64, 48))
    assert 4 <= info.duration <= 5.1
    assert [number_at(path, t) for t in (0, 0.9, 1, 3.5, 99)] == [0, 0, 1, 3, 4]
    assert [frame.time for frame in sample(path, 0.1)] == pytest.approx(SECONDS)
    assert watch(path) == []


def test_a_variable_rate_goes_by_timestamps(tmp_path):
    path = write(tmp_path / "screen.mp4", times=[0, 0.02, 0.04, 7, 7.5])
    assert [number_at(path, t) for t in (0.03, 6.9, 7.2)] == [1, 2, 3]
    assert [frame.time for frame in sample(path, 0.5)] == pytest.approx([0, 0.04, 7, 7.5])


def test_a_turned_video_comes_out_upright(tmp_path):
    path = write(tmp_path / "phone.mp4", turn=90, title="Café")
    info, picture = probe(path), frame_at(path, 0)
    assert (info.width, info.height, info.title) == (48, 64, "Café")
    assert picture.shape == (64, 48, 3)
    assert picture[-4, 4, 0] > 200  # anticlockwise, the top left corner goes to the bottom left


@pytest.mark.parametrize(
    ("name", "options"), [("cut.mp4", {}), ("cut.mp4", {"movflags": "faststart"}), ("cut.mkv", {})]
)
def test_a_truncated_video_is_refused_by_name(tmp_path, name, options):
    path = write(tmp_path / name, times=range(200), options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(CuegraphError, match=rf"{name}.*cut short"):
        probe(path)


@pytest.mark.parametrize("content", [b"", b"just some notes\n" * 200, b"ffconcat version 1.0\nfile plain.mp4\n"])
def test_what_is_no_video_is_refused_by_name(tmp_path, content):
    write(tmp_path / "plain.mp4")
    (tmp_path / "notes.mp4").write_bytes(content)
    with pytest.raises(CuegraphError, match=r"notes\.mp4"):
        watch(tmp_path / "notes.mp4")


@pytest.mark.parametrize(("mode", "kind"), [("L", "PNG"), ("P", "GIF"), ("CMYK", "JPEG"), ("RGBA", "WEBP")])
def test_images_of_any_mode_become_rgb(mode, kind):
    stream = io.BytesIO()
    Image.new("RGB", (9, 5), (102, 102, 102)).convert(mode).save(stream, kind)
    assert decode_image(stream.getvalue()) == pytest.approx(np.full((5, 9, 3), 102), abs=3)


def test_a_damaged_image_is_refused_by_name():
    with pytest.raises(CuegraphError, match=r"shot\.png"):
        decode_image(b"\x89PNG\r\n\x1a\n...", "shot.png")

"""Awkward videos and images. Each frame's shade tells which it is."""

import io
import struct
import zlib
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


@pytest.mark.parametrize(("name", "rate"), [("30.mp4", 30), ("60.mkv", 60), ("30.ts", 30)])
def test_leaving_frames_undecoded_changes_none_that_is_sampled(tmp_path, name, rate):
    # A pause follows a frame that nothing is predicted from, which must still be decoded.
    ticks = [*range(62), *range(200, 330)]
    with av.open(str(path := tmp_path / name), "w") as container:
        stream = container.add_stream("libx264", rate, options={"x264-params": "bframes=3:b-adapt=0:scenecut=0"})
        stream.width, stream.height = 64, 48
        for tick in ticks:
            frame = av.VideoFrame.from_ndarray(np.roll(np.tri(48, 64, dtype=np.uint8) * 200, tick, 1), "gray")
            frame.pts = tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    every = [(frame.time, frame.pixels().tobytes()) for frame in sample(path, 0.001)]
    assert len(every) == len(ticks)
    on_screen = dict(max(each for each in every if each[0] <= n / 10 + 1e-4) for n in range(120))
    assert [(frame.time, frame.pixels().tobytes()) for frame in sample(path, 0.1)] == list(on_screen.items())


@pytest.mark.parametrize("options", [{}, {"live": "1"}])  # with and without a stated length
def test_twelve_hours_are_the_limit(tmp_path, options):
    assert watch(write(tmp_path / "long.mkv", times=[0, 12 * 3600 - 2], options=options)) == []
    with pytest.raises(CuegraphError, match=r"longer\.mkv is longer than the limit of 12 hours"):
        probe(write(tmp_path / "longer.mkv", times=[0, 12 * 3600 + 2], options=options))


def test_an_8k_video_is_read_and_a_larger_one_refused(tmp_path):
    assert watch(write(tmp_path / "8k.mov", times=[0], size=(7680, 4320), codec="mjpeg", pixels="yuvj420p")) == []
    (tmp_path / "vast.y4m").write_bytes(b"YUV4MPEG2 W9000 H6000 F1:1 C420\nFRAME\n")
    with pytest.raises(CuegraphError, match=r"vast\.y4m.*50 megapixels"):
        probe(tmp_path / "vast.y4m")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [7100, 10_000, 100_000])  # Pillow is silent, warns and refuses
def test_too_large_an_image_is_refused_by_its_header(side):
    Image.new("L", (1, 1)).save(stream := io.BytesIO(), "PNG")
    data = stream.getvalue()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(CuegraphError, match=r"vast\.png.*50 megapixels"):
        decode_image(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:], "vast.png")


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


def test_a_title_in_another_encoding_does_not_stop_a_video(tmp_path):
    path = write(tmp_path / "old.mp4", title="CafX")
    path.write_bytes(path.read_bytes().replace(b"CafX", b"Caf\xe9"))
    assert probe(path).title.encode().startswith(b"Caf")


def test_a_trim_shortens_a_video_although_its_packets_stay(tmp_path):
    data = write(path := tmp_path / "trimmed.mov", times=[n / 10 for n in range(80)]).read_bytes()
    scale = struct.unpack_from(">I", data, data.rindex(b"mvhd") + 16)[0]
    for box, offset in ((b"mvhd", 20), (b"tkhd", 24), (b"elst", 12)):
        at = data.rindex(box) + offset
        data = data[:at] + struct.pack(">I", round(5.5 * scale)) + data[at + 4 :]
    path.write_bytes(data)
    assert probe(path).duration == 5.5
    assert list(sample(path, 0.1))[-1].time < 5.5

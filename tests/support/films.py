"""Tiny videos, made with PyAV so that the tests need no ffmpeg program."""

import json
from fractions import Fraction

import av
import numpy as np

from tutorials.chapters import to_webvtt
from tutorials.ingest.demos import load_demos, seen_file
from tutorials.ingest.origins import file_sum
from tutorials.sightings import pack_sightings
from tutorials.video import Sentence
from vision.boxes import Box
from vision.cues import Control, Sighting, Word
from vision.weights import vision_stamp

CODECS = {".webm": ("libvpx-vp9", "yuv420p"), ".gif": ("gif", "rgb8")}
LAYOUTS = {1: "mono", 2: "stereo"}
LINES = [(1, 3, "Pick the Crop tool."), (4, 7, "Then lower the opacity in the Layers panel.")]


def film(path, lines=None, *, shade=0, size=(64, 48), times=range(10), sound=None, sound_at=0, rotation=0, **muxer):
    """Each frame lasts until the next, and the last for a second. `lines` become subtitles beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    codec, pixels = CODECS.get(path.suffix, ("libx264", "yuv444p"))
    with av.open(str(path), "w", container_options=muxer) as container:
        pictures = container.add_stream(codec, rate=1, options={"preset": "ultrafast"} if codec == "libx264" else {})
        pictures.width, pictures.height, pictures.pix_fmt = *size, pixels
        pictures.codec_context.time_base = Fraction(1, 100)
        if rotation:
            pictures.set_display_rotation(rotation)
        voice = container.add_stream("aac", rate=16_000, layout="mono") if sound is not None else None
        for t in times:
            frame = av.VideoFrame.from_ndarray(np.full((size[1], size[0], 3), shade, np.uint8), "rgb24")
            frame.pts, frame.time_base = round(t * 100), Fraction(1, 100)
            for packet in pictures.encode(frame):
                packet.duration = 100
                container.mux(packet)
        for packet in pictures.encode():
            packet.duration = 100
            container.mux(packet)
        if voice:
            frame = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "fltp", "mono")
            frame.sample_rate, frame.pts, frame.time_base = 16_000, sound_at * 16_000, Fraction(1, 16_000)
            container.mux([*voice.encode(frame), *voice.encode()])
    if lines is not None:
        subtitles(path.with_suffix(".vtt"), lines)
    return path


def recording(path, pictures=None, sounds=(), codec="libx264", aspect=None, languages=()):
    """A file of several tracks. Each of `pictures` is a list of grey images, one a second, which may change size.

    Each of `sounds` is a list of clips, (channels, samples) at 16 kHz. What differs is joined without encoding again.
    """
    pictures = pictures or [[np.zeros((48, 64), np.uint8)] * 4]
    with av.open(str(path), "w") as container:
        tracks = []
        for images in pictures:
            stream = container.add_stream(codec, rate=1, width=images[0].shape[1], height=images[0].shape[0])
            if aspect:
                stream.codec_context.sample_aspect_ratio = aspect
            tracks.append((stream, _picture_packets(images, codec, aspect)))
        for number, clips in enumerate(sounds):
            stream = container.add_stream("mp3", rate=16_000, layout=LAYOUTS[len(clips[0])])
            stream.metadata["language"] = languages[number] if languages else "und"
            tracks.append((stream, _sound_packets(clips)))
        for stream, packets in tracks:
            for packet in packets:
                packet.stream = stream
                container.mux(packet)
    return path


def _picture_packets(images, codec, aspect):
    for second, image in enumerate(images):
        encoder = av.CodecContext.create(codec, "w")
        (encoder.height, encoder.width), encoder.pix_fmt, encoder.time_base = image.shape, "yuv420p", Fraction(1)
        if aspect:
            encoder.sample_aspect_ratio = aspect
        for packet in [*encoder.encode(av.VideoFrame.from_ndarray(image, "gray")), *encoder.encode()]:
            packet.pts, packet.dts, packet.duration, packet.time_base = second, second, 1, Fraction(1)
            yield packet


def _sound_packets(clips):
    position = 0
    for clip in clips:
        encoder = av.CodecContext.create("mp3", "w")
        encoder.sample_rate, encoder.layout, encoder.format = 16_000, LAYOUTS[len(clip)], "fltp"
        frame = av.AudioFrame.from_ndarray(np.array(clip, np.float32), "fltp", LAYOUTS[len(clip)])
        frame.sample_rate = 16_000
        for packet in [*encoder.encode(frame), *encoder.encode()]:
            packet.pts, packet.dts, packet.time_base = position, position, Fraction(1, 16_000)
            position += encoder.frame_size
            yield packet


def spoil(path, kind, after):
    """Overwrite the first "audio" or "video" packet at or past a time in an MP4."""
    with av.open(str(path)) as container:
        packet = next(each for each in container.demux(**{kind: 0}) if each.pts * each.time_base >= after)
        with path.open("r+b") as file:
            file.seek(packet.pos)
            file.write(b"\x7f" * packet.size)
    return path


def subtitles(path, lines):
    path.write_text(to_webvtt([Sentence(*line) for line in lines]), encoding="utf-8")
    return path


def seen(kind, title, begin, end, rows=(), chosen=None, x=10):
    """A sighting with one row of words for each of `rows`; a tab in a row starts another column."""
    words = [
        Word(text, Box(x + 10 + 100 * column, 40 + 20 * row, 60, 14))
        for row, line in enumerate(rows)
        for column, text in enumerate(line.split("\t"))
    ]
    lit = next((word for word in words if word.text == chosen), None)
    box = Box(x, 10, 190, 40 + 20 * len(rows))
    return Sighting(kind, box, 0.95, begin, end, title, tuple(words), highlighted=lit, chosen_at=lit and end - 0.5)


def did(action, t, kind, caption, value="", row=0):
    """A step on the control in one of the rows that `seen` makes."""
    box = Box(20, 40 + 20 * row, 60, 14)
    return Sighting(action, box, 1.0, t, t + 0.2, controls=(Control(kind, box, caption, value),))


def add_watched(graph, folder, app, videos):
    """Add {id: (lines, sightings)} as a pack's demos are added: with their screens already read."""
    for shade, (name, (lines, sightings)) in enumerate(videos.items()):
        path = film(folder / "videos" / f"{name}.mp4", lines, shade=40 * shade, size=(480, 240), times=range(0, 60, 4))
        seen_file(path).write_bytes(pack_sightings(sightings, file_sum(path), vision_stamp()))
    return load_demos(graph, folder, app)


def parsed(result):
    return json.loads(result.stdout)

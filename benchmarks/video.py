"""`video add`, beside OCR of one whole frame a second and beside decoding alone."""

import math
import subprocess
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from statistics import median

import av

from benchmarks.scratch import own_graph
from benchmarks.timing import Cost, Figures, cuegraph, seconds
from kg.loading import load_pack
from kg.pack import read_pack
from kg.settings import BUNDLED
from tutorials.chapters import to_webvtt
from tutorials.transcripts.subtitles import read_subtitles
from tutorials.video import Sentence
from vision.frames import frame_at, probe
from vision.recognition import Recogniser
from vision.video import watch

APP = "gimp"
DEMOS = BUNDLED / APP / "videos"
CLEAN = DEMOS / "v7.mp4"  # the only demo in 1080p
LOOPED = DEMOS / "v12.mp4"
WIDE = [DEMOS / f"{name}.mp4" for name in ("v2", "v5", "v7", "v9")]  # the largest of those in 16:9
OCR_EVERY = 10
LENGTHS = (18, 180)  # minutes


def measure() -> Figures:
    with own_graph() as graph:
        home = graph.settings.home
        load_pack(graph, read_pack(APP))
        _add(LOOPED, home)  # warms the server, and the vectors of the pack's example images
        parts = {"demo": _beside_rivals(CLEAN, home), "typical": _beside_rivals(_typical_recording(home), home)}
        parts |= {str(minutes): _add(_looped(minutes, home), home)._asdict() for minutes in LENGTHS}
    return {f"{name}_{key}": value for name, figures in parts.items() for key, value in figures.items()}


def _beside_rivals(video: Path, home: Path) -> Figures:
    pack, duration = read_pack(APP), probe(video).duration
    return {
        "duration": duration,
        "decoding": median(seconds(lambda: _decode(video)) for _ in range(3)),
        "watching": seconds(lambda: Recogniser(pack.catalog, pack.images).name(watch(video, lambda _: None))),
        "video_add": _add(video, home, repeats=3).seconds,
        "rapidocr": _rapidocr(video, duration),
    }


def _typical_recording(folder: Path) -> Path:
    """Four demos in a row, as a screen recorder would encode them: 1080p, 30 fps, a key frame every two seconds."""
    path = folder / "typical.mp4"
    scaled = "".join(f"[{n}:v]scale=1920:1080,setsar=1[v{n}];" for n in range(len(WIDE)))
    joined = "".join(f"[v{n}]" for n in range(len(WIDE))) + f"concat={len(WIDE)},fps=30"
    inputs = (argument for demo in WIDE for argument in ("-i", demo))
    _ffmpeg(*inputs, "-filter_complex", scaled + joined, "-an", "-preset", "veryfast", "-g", 60, path)
    _join_subtitles(WIDE, path)
    return path


def _looped(minutes: int, folder: Path) -> Path:
    path = folder / f"looped-{minutes}.mp4"
    _ffmpeg("-stream_loop", -1, "-i", LOOPED, "-t", 60 * minutes, "-an", "-c", "copy", path)
    _join_subtitles([LOOPED] * math.ceil(60 * minutes / probe(LOOPED).duration), path)
    return path


def _decode(video: Path) -> None:
    with av.open(str(video)) as container:
        container.streams.video[0].thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass


def _rapidocr(video: Path, duration: float) -> float:
    from rapidocr import RapidOCR  # after kg.runtime.onnx, which vision imports

    engine = RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})
    frames = [frame_at(video, t) for t in range(0, math.ceil(duration), OCR_EVERY)]
    engine(frames[0])  # its networks open on first use
    return seconds(lambda: [engine(frame) for frame in frames]) * duration / len(frames)


def _add(video: Path, home: Path, repeats: int = 1) -> Cost:
    """Without --force, a stored video would not be watched again."""
    return cuegraph(home, "video", "add", video, "--app", APP, "--force", repeats=repeats)


def _ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)], check=True)


def _join_subtitles(parts: Sequence[Path], video: Path) -> None:
    """Write the subtitles of `parts`, one after another, beside the video that was made of them."""
    lengths = {part: probe(part).duration for part in set(parts)}
    captions = {part: read_subtitles(part.with_suffix(".vtt")) for part in set(parts)}
    starts = accumulate((lengths[part] for part in parts), initial=0.0)
    lines = (
        Sentence(start + each.begin, start + each.end, each.text)
        for part, start in zip(parts, starts, strict=False)
        for each in captions[part]
    )
    duration = probe(video).duration
    video.with_suffix(".vtt").write_text(to_webvtt([line for line in lines if line.end <= duration]), encoding="utf-8")

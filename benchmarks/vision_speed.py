"""`video add`, against OCR of one whole frame a second and against decoding alone.

Run it from the project's root, on a quiet machine: python -m benchmarks.vision_speed [--minutes N]... [VIDEO]...
It needs ffmpeg on the PATH.
"""

import json
import math
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path

import av
import click
import psutil

from benchmarks.scratch import own_graph
from kg.graph import connect
from kg.loading import load_pack
from kg.pack import read_pack
from kg.settings import BUNDLED, Settings
from tutorials.chapters import to_webvtt
from tutorials.store import remove_video
from tutorials.subtitles import read_subtitles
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


def measure(video: Path, home: Path) -> dict[str, float]:
    """Wall seconds. `home` has the GIMP pack loaded. RapidOCR's time is for OCR alone, scaled up from a sample."""
    pack, duration = read_pack(APP), probe(video).duration
    return {
        "duration": duration,
        "decoding": _timed(lambda: _decode(video)),
        "watching": _timed(lambda: Recogniser(pack.catalog, pack.images).name(watch(video, lambda _: None))),
        "video_add": _add(video, home)["seconds"],
        "rapidocr": _rapidocr(video, duration),
    }


def typical_recording(folder: Path) -> Path:
    """Four demos in a row, as a screen recorder would encode them: 1080p, 30 fps, a key frame every two seconds."""
    path = folder / "typical.mp4"
    if not path.with_suffix(".vtt").is_file():
        folder.mkdir(parents=True, exist_ok=True)
        scaled = "".join(f"[{n}:v]scale=1920:1080,setsar=1[v{n}];" for n in range(len(WIDE)))
        joined = "".join(f"[v{n}]" for n in range(len(WIDE))) + f"concat={len(WIDE)},fps=30"
        inputs = (argument for demo in WIDE for argument in ("-i", demo))
        _ffmpeg(*inputs, "-filter_complex", scaled + joined, "-an", "-preset", "veryfast", "-g", 60, path)
        _join_subtitles(WIDE, path)
    return path


def long_video(minutes: int, home: Path) -> dict[str, float]:
    """The wall seconds and the peak memory of adding a demo that is looped, with its subtitles."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.mp4"
        _ffmpeg("-stream_loop", -1, "-i", LOOPED, "-t", 60 * minutes, "-an", "-c", "copy", path)
        _join_subtitles([LOOPED] * math.ceil(60 * minutes / probe(LOOPED).duration), path)
        return _add(path, home)


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _decode(video: Path) -> None:
    with av.open(str(video)) as container:
        container.streams.video[0].thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass


def _rapidocr(video: Path, duration: float) -> float:
    from rapidocr import RapidOCR  # after kg.onnx, which vision imports

    engine = RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})
    frames = [frame_at(video, t) for t in range(0, math.ceil(duration), OCR_EVERY)]
    engine(frames[0])  # its networks open on first use
    return _timed(lambda: [engine(frame) for frame in frames]) * duration / len(frames)


def _add(video: Path, home: Path) -> dict[str, float]:
    """The whole command, as a new process. Without --force, a copy of a stored video would not be watched."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    with _own_id(home) as video_id:
        arguments = ["--quiet", "video", "add", str(video), "--app", APP, "--id", video_id, "--force"]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, BUNDLED.parent / "cli.py", *arguments],
            env=environment | {"CUEGRAPH_HOME": str(home)},
            stdout=subprocess.DEVNULL,
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            raise click.ClickException(f"Adding {video} failed.")
        return {"seconds": time.perf_counter() - start, "megabytes": peak / 1e6}


@contextmanager
def _own_id(home: Path) -> Iterator[str]:
    video_id = f"benchmark-{secrets.token_hex(4)}"
    yield video_id
    with connect(Settings(home.resolve())) as graph:
        remove_video(graph, video_id)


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


@click.command(help=__doc__)
@click.argument("videos", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--minutes", multiple=True, type=click.IntRange(1), help="Instead, add a looped demo of this length.")
def main(videos: Sequence[Path], minutes: Sequence[int]) -> None:
    with own_graph() as graph:
        load_pack(graph, read_pack(APP))
        home = graph.settings.home
        for length in minutes:
            print(json.dumps({"minutes": length} | long_video(length, home)), flush=True)
        for video in videos or (() if minutes else (CLEAN, typical_recording(home))):
            print(json.dumps({"video": video.name} | measure(video, home)), flush=True)


if __name__ == "__main__":
    main()

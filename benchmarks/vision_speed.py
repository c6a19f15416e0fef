"""Watching a recording, against OCR of one whole frame a second and against decoding alone.

Run it from the project's root, on a quiet machine: python -m benchmarks.vision_speed [speed | memory] [VIDEO]
It needs ffmpeg and tesseract on the PATH.
"""

import io
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click
from PIL import Image

from kg.console import table
from kg.pack import read_pack
from kg.settings import BUNDLED
from vision.boxes import Pixels
from vision.frames import probe, sample
from vision.recognition import Recogniser
from vision.video import STEP, watch

BUSY = BUNDLED / "gimp" / "videos" / "v7.mp4"  # the 1080p demo
VARIANTS = {"30 fps": "fps=30", "4K": "scale=3840:2160"}
video_argument = click.argument("video", type=click.Path(exists=True, path_type=Path), default=BUSY)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Wall and CPU seconds, with those of child processes."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - wall, sum(os.times()[:4]) - cpu


def each_second(video: Path) -> Iterator[Pixels]:
    return (frame.pixels() for frame in sample(video, 1))


def decode(video: Path) -> None:
    for _ in sample(video, STEP):
        pass


def rapid_ocr(video: Path) -> None:
    from rapidocr import RapidOCR  # after kg.onnx, which vision imports

    engine = RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})
    for image in each_second(video):
        engine(image)


def tesseract(video: Path) -> None:
    """A single-threaded process on each core, which is its fastest arrangement."""

    def read(image: Pixels) -> None:
        Image.fromarray(image).save(stream := io.BytesIO(), "BMP")
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        subprocess.run(
            ["tesseract", "-", "-"], input=stream.getvalue(), env=environment, capture_output=True, check=True
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(read, each_second(video)))


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)


@click.group()
def main() -> None:
    pass


@main.command()
@video_argument
def speed(video: Path) -> None:
    """Cuegraph's time is for watching and naming. It includes opening the networks, and reading the pack's images."""
    pack, duration = read_pack("gimp"), probe(video).duration

    def cuegraph(path: Path) -> None:
        Recogniser(pack.catalog, pack.images).name(watch(path))

    with tempfile.TemporaryDirectory() as folder:
        runs = {
            "Cuegraph": partial(cuegraph, video),
            "decoding alone": partial(decode, video),
            "Tesseract": partial(tesseract, video),
            "RapidOCR": partial(rapid_ocr, video),
        }
        for name, change in VARIANTS.items():
            ffmpeg("-i", video, "-vf", change, "-an", "-preset", "veryfast", path := Path(folder) / f"{name}.mp4")
            runs |= {f"Cuegraph, {name}": partial(cuegraph, path), f"decoding alone, {name}": partial(decode, path)}
        load = os.getloadavg()[0]
        times = {name: timed(work) for name, work in runs.items()}
    own_wall, own_cpu = times["Cuegraph"]
    rows = [
        (name, f"{wall:.2f}", f"{cpu:.2f}", f"{duration / wall:.1f}", f"{wall / own_wall:.1f}", f"{cpu / own_cpu:.1f}")
        for name, (wall, cpu) in times.items()
    ]
    print(f"{video.name}, {duration:g} s; {os.cpu_count()} cores, load {load:.1f}")
    print(*table([("", "wall s", "CPU s", "x real time", "wall / Cuegraph's", "CPU / Cuegraph's"), *rows]), sep="\n")


@main.command()
@video_argument
@click.option("--minutes", default=60)
def memory(video: Path, minutes: int) -> None:
    """Peak memory of a process that watches the video, looped."""
    script = (
        "import sys, pathlib, kg.pack, vision.recognition, vision.video; pack = kg.pack.read_pack('gimp');"
        "vision.recognition.Recogniser(pack.catalog, pack.images).name(vision.video.watch(pathlib.Path(sys.argv[1])))"
    )
    with tempfile.TemporaryDirectory() as folder:
        for length in (1, minutes):
            path = Path(folder) / f"{length}-minutes.mp4"
            ffmpeg("-stream_loop", -1, "-i", video, "-t", 60 * length, "-an", "-c", "copy", path)
            child = subprocess.Popen([sys.executable, "-c", script, path])
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                raise click.ClickException(f"Watching {path.name} failed.")
            print(f"{length} min: {usage.ru_maxrss / 1024:.0f} MB, {usage.ru_utime + usage.ru_stime:.0f} CPU s")


if __name__ == "__main__":
    main()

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
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click
from PIL import Image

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


def decode(video: Path) -> None:
    for _ in sample(video, STEP):
        pass


def rapid_ocr(engine: Callable[[Pixels], object], frames: Sequence[Pixels]) -> None:
    for image in frames:
        engine(image)


def tesseract(frames: Sequence[Pixels]) -> None:
    """A single-threaded process on each core, which is its fastest arrangement."""

    def read(image: Pixels) -> None:
        Image.fromarray(image).save(stream := io.BytesIO(), "BMP")
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        subprocess.run(
            ["tesseract", "-", "-"], input=stream.getvalue(), env=environment, capture_output=True, check=True
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(read, frames))


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)


@click.group()
def main() -> None:
    pass


@main.command()
@video_argument
@click.option("--every", default=1, help="OCR only every Nth second's frame, and scale the time up.")
@click.option("--variants/--no-variants", default=True, help="Also time copies at 30 fps and in 4K.")
def speed(video: Path, every: int, variants: bool) -> None:
    """Cuegraph's time covers decoding, opening its networks, watching and naming. The others' covers OCR alone."""
    from rapidocr import RapidOCR  # after kg.onnx, which vision imports

    pack, duration = read_pack("gimp"), probe(video).duration
    print(f"{video.name}, {duration:g} s; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")

    def cuegraph(path: Path) -> None:
        Recogniser(pack.catalog, pack.images).name(watch(path))

    def show(name: str, work: Callable[[], object], factor: float = 1) -> None:
        wall, cpu = (factor * seconds for seconds in timed(work))
        print(f"{name:24} {wall:7.1f} s wall {cpu:7.1f} s CPU {duration / wall:7.1f}x real time", flush=True)

    show("Cuegraph", partial(cuegraph, video))
    show("decoding alone", partial(decode, video))
    frames = [frame.pixels() for frame in sample(video, every)][:-1]
    show("Tesseract", partial(tesseract, frames), duration / len(frames))
    engine = RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})
    show("RapidOCR", partial(rapid_ocr, engine, frames), duration / len(frames))
    with tempfile.TemporaryDirectory() as folder:
        for name, change in VARIANTS.items() if variants else ():
            ffmpeg("-i", video, "-vf", change, "-an", "-preset", "veryfast", path := Path(folder) / f"{name}.mp4")
            show(f"Cuegraph, {name}", partial(cuegraph, path))
            show(f"decoding alone, {name}", partial(decode, path))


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

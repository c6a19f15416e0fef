"""Film the screen frame by frame.

The video's clock counts frames. It stands still while the app works and while the truth is read, so every frame is
labelled exactly, and a rebuild has the same timing on a slow or busy machine.
"""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tools.record.observer import Observer
from tools.record.script import Script, ScriptError
from tools.record.truth import FPS, Timeline

FFMPEG = ("ffmpeg", "-loglevel", "error", "-y")


@contextmanager
def encoder(script: Script, path: Path) -> Iterator[IO[bytes]]:
    """A pipe that turns RGB frames into a silent H.264 video."""
    source = f"-f rawvideo -pix_fmt rgb24 -s {script.look.width}x{script.look.height} -r {FPS} -i -"
    colour = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709"
    codec = f"-c:v libx264 -preset faster -crf {script.crf} -g {15 * FPS} -threads 1"
    with subprocess.Popen([*FFMPEG, *f"{source} {colour} {codec}".split(), path], stdin=subprocess.PIPE) as process:
        if process.stdin:
            yield process.stdin
    if process.returncode:
        raise ScriptError(f"ffmpeg could not encode {script.id}. It needs libx264.")


def add_sound(silent: Path, sound: Path, title: str, path: Path) -> None:
    options = ["-c:v", "copy", "-c:a", "aac", "-b:a", "32k", "-movflags", "+faststart", "-metadata", f"title={title}"]
    subprocess.run([*FFMPEG, "-i", str(silent), "-i", str(sound), *options, str(path)], check=True)


class Camera:
    def __init__(self, observer: Observer) -> None:
        self.observer = observer
        self.timeline = Timeline()
        self.film: IO[bytes] | None = None  # without one, steps are played but no time passes
        self._last_frame = 0.0

    def hold(self, seconds: float) -> None:
        for _ in range(round(seconds * FPS)):
            self.frame()

    def frame(self) -> None:
        if self.film is None:
            return
        # Never faster than life, so that carets blink and tooltips appear at their usual pace.
        time.sleep(max(0, self._last_frame + 1 / FPS - time.monotonic()))
        self._last_frame = time.monotonic()
        screen = self.observer.screen
        picture = screen.picture()
        while screen.surfaces() != self.observer.surfaces:
            self.observer.look(docks=False)
            picture = screen.picture()
        self.film.write(picture.tobytes())
        self.timeline.add_frame(self.observer.sights)

"""python -m tools.looks [FOLDER]: collect the assets for `vision synth --looks FOLDER`."""

import logging
import random
from pathlib import Path

import click

from kg.runtime.progress import log, track
from tools.desktop import DesktopError
from tools.looks import assets, docks, popups
from tools.looks.programs import OTHERS, with_random_look
from vision.synthesis.assets import AssetWriter


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default="build/looks")
@click.option("--sessions", default=140, help="How many times a program is started.")
@click.option("--first", default=0, help="The first session's number, which is also its seed.")
@click.option("--fonts", type=click.Path(path_type=Path), default="/usr/share/fonts", help="Where to find UI fonts.")
def main(folder: Path, sessions: int, first: int, fonts: Path) -> None:
    """Capture programs in random looks into FOLDER."""
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    out = AssetWriter(folder.resolve())
    if first == 0:
        assets.collect(out, fonts)
    for number in track(range(first, first + sessions), "Sessions"):
        rng = random.Random(number)
        program = rng.choice(list(OTHERS)) if number % 5 == 4 else "gimp"
        app, look = with_random_look(program, out.folder / "fonts", rng)
        capture = popups.capture if number % 5 >= 3 else docks.capture
        try:
            capture(app, look, out, rng)
        except DesktopError as error:
            log.warning("Session %d (%s) ended early: %s", number, program, error)


if __name__ == "__main__":
    main()

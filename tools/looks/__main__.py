"""python -m tools.looks [FOLDER]: collect the assets for `vision synth --looks FOLDER`."""

import logging
import random
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import click

from kg.pack import read_pack
from kg.runtime.progress import log, track
from tools.desktop import DesktopError
from tools.looks import assets, docks, popups, qt, web
from tools.looks.layouts import Layouts
from tools.looks.programs import OTHERS, with_random_look
from vision.synthesis.assets import AssetWriter
from vision.synthesis.scenes import phrases_of

ROUNDS = {"assets": 1, "qt": 110, "web": 130, "programs": 36}


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default="build/looks")
@click.option("--part", "parts", multiple=True, type=click.Choice(list(ROUNDS)), help="[default: all]")
@click.option("--rounds", type=int, help="How many looks, or starts of a program.  [default: by part]")
@click.option("--first", default=0, help="The first round's number, which is also its seed.")
@click.option("--fonts", type=click.Path(path_type=Path), default="/usr/share/fonts", help="Where to find UI fonts.")
def main(folder: Path, parts: list[str], rounds: int | None, first: int, fonts: Path) -> None:
    """Capture real and made-up programs in random looks into FOLDER."""
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    out = AssetWriter(folder.resolve())
    libraries = web.fetch_libraries(out.folder.with_name("libraries"))
    icons, phrases = assets.icon_files(libraries), phrases_of(read_pack("gimp").catalog)
    with ExitStack() as opened:
        page = cache(lambda: opened.enter_context(web.browser()))
        for part in parts or ROUNDS:
            for number in track(range(first, first + (rounds or ROUNDS[part])), part):
                rng = random.Random(f"{part} {number}")
                layouts = Layouts(phrases, rng.choice(icons), sorted(map(str, out.folder.glob("photo-*"))), rng)
                if part == "assets":
                    assets.collect(out, fonts)
                elif part == "qt":
                    qt.capture(layouts, out, rng)
                elif part == "web":
                    web.capture(page(), libraries, layouts, out, rng)
                else:
                    _capture_program(number, out, rng)


def _capture_program(number: int, out: AssetWriter, rng: random.Random) -> None:
    program = list(OTHERS)[number // 3 % len(OTHERS)] if number % 3 == 2 else "gimp"
    app, look = with_random_look(program, out.folder / "fonts", rng)
    capture = popups.capture if number % 3 == 2 or number % 6 == 1 else docks.capture
    try:
        capture(app, look, out, rng)
    except DesktopError as error:
        log.warning("Round %d (%s) ended early: %s", number, program, error)


if __name__ == "__main__":
    main()

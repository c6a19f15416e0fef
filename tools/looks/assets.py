"""Assets that need no running program."""

import io
import random
import subprocess
from importlib.resources import files
from pathlib import Path

from fontTools import subset
from PIL import Image

from vision.synthesis.assets import AssetWriter

FONTS = [
    *("OpenSans-Regular.ttf", "OpenSans-Semibold.ttf", "Inter-Regular.otf", "Inter-SemiBold.otf", "tahoma.ttf"),
    *("Roboto-Regular.ttf", "Roboto-Bold.ttf", "Cantarell-Regular.otf", "Cantarell-Bold.otf", "tahomabd.ttf"),
    *("Carlito-Regular.ttf", "Carlito-Bold.ttf", "DejaVuSans.ttf", "LiberationSans-Regular.ttf"),
]
PHOTOS = ["astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg", "brick.png", "grass.png", "camera.png"]
GIMP_ICONS = Path("/usr/share/gimp/2.0/icons")
DESKTOP_ICONS = Path("/usr/share/icons/Adwaita/48x48")


def collect(out: AssetWriter, fonts: Path) -> None:
    _fonts(out.folder / "fonts", fonts)
    for name in PHOTOS:
        out.add("photo", Image.open(str(files("skimage.data") / name)).convert("RGB"))
    for pattern in ("Symbolic/scalable/apps/*.svg", "Color/scalable/apps/*.svg", "Legacy/22x22/*/*.png"):
        for path in sorted(GIMP_ICONS.glob(pattern)):
            if path.stem.startswith("gimp-tool-") or sum(path.stem.encode()) % 4 == 0:
                out.add("icon", _icon(path), f"gimp-icon:{path.stem}")
    for path in random.Random(0).sample(sorted(DESKTOP_ICONS.rglob("*.png")), 400):
        out.add("icon", _icon(path), f"desktop-icon:{path.stem}")


def _icon(path: Path) -> Image.Image:
    if path.suffix == ".svg":
        drawn = subprocess.run(["rsvg-convert", "-w", "32", "-h", "32", str(path)], capture_output=True, check=True)
        return Image.open(io.BytesIO(drawn.stdout)).convert("RGBA")
    image = Image.open(path).convert("RGBA")
    image.thumbnail((32, 32))
    return image


def _fonts(target: Path, source: Path) -> None:
    """Keep only each font's Latin letters, which are a tenth of its size."""
    target.mkdir(exist_ok=True)
    for name in FONTS:
        for path in [*source.rglob(name), *Path("/usr/share/fonts").rglob(name)][:1]:
            subset.main([str(path), "--unicodes=20-ff,2013-2026", "--name-IDs=*", f"--output-file={target / name}"])

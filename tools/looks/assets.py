"""Assets that need no running program."""

import io
import random
import struct
import subprocess
from importlib.resources import files
from pathlib import Path

from fontTools import subset
from PIL import Image

from vision.boxes import Box
from vision.synthesis.assets import AssetWriter, Region

FONTS = [
    *("OpenSans-Regular.ttf", "OpenSans-Semibold.ttf", "Inter-Regular.otf", "Inter-SemiBold.otf", "tahoma.ttf"),
    *("Roboto-Regular.ttf", "Roboto-Bold.ttf", "Cantarell-Regular.otf", "Cantarell-Bold.otf", "tahomabd.ttf"),
    *("Carlito-Regular.ttf", "Carlito-Bold.ttf", "DejaVuSans.ttf", "LiberationSans-Regular.ttf"),
]
PHOTOS = ["astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg", "brick.png", "grass.png", "camera.png"]
GIMP_ICONS = Path("/usr/share/gimp/2.0/icons")
DESKTOP_ICONS = Path("/usr/share/icons/Adwaita/48x48")
ICONS = Path("/usr/share/icons")
POINTER_THEMES = ["Adwaita", "DMZ-White", "DMZ-Black", "breeze_cursors", "Breeze_Snow"]
POINTER_SHAPES = ["left_ptr", "hand2", "xterm", "crosshair", "fleur", "sb_h_double_arrow", "left_ptr_watch", "grabbing"]
POINTER_PIXELS = 24
XCURSOR_IMAGE = 0xFFFD0002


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
    for theme in POINTER_THEMES:
        for shape in POINTER_SHAPES:
            if (path := ICONS / theme / "cursors" / shape).exists():
                image, spot = _pointer(path.read_bytes())
                out.add("pointer", image, shape, [Region("pointer", Box(*spot, 0, 0))])


def icon_files(libraries: Path) -> list[list[str]]:
    """Sets of icons, for made-up programs to pick one of."""
    folders = [*ICONS.glob("[Tg]*/32x32"), *GIMP_ICONS.glob("Color/scalable"), libraries / "bootstrap-icons" / "icons"]
    sets = [sorted(str(path) for path in folder.rglob("*.[ps][nv]g")) for folder in folders]
    return [*sets, sets[-1]]


def _pointer(data: bytes) -> tuple[Image.Image, tuple[int, int]]:
    """The picture nearest to the usual size in an Xcursor file, and its hot spot."""
    entries = struct.iter_unpack("<3I", data[16 : 16 + 12 * int.from_bytes(data[12:16], "little")])
    _, at = min((abs(size - POINTER_PIXELS), at) for kind, size, at in entries if kind == XCURSOR_IMAGE)
    width, height, x, y = struct.unpack_from("<4I", data, at + 16)
    return Image.frombytes("RGBA", (width, height), data[at + 36 : at + 36 + 4 * width * height], "raw", "BGRa"), (x, y)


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

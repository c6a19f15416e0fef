"""The pictures that the tutorials edit: scikit-image's public-domain and CC0 photos, some spoilt on purpose."""

import shutil
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

DRAWINGS = Path(__file__).parent / "drawings"
WIDTH = 1200
DUST = ((0.22, 0.2), (0.68, 0.16), (0.34, 0.42))


def photo(name: str) -> Image.Image:
    import skimage.data

    image = Image.fromarray(getattr(skimage.data, name)()).convert("RGB")
    return ImageOps.contain(image, (WIDTH, WIDTH), Image.Resampling.LANCZOS)


def faded(image: Image.Image) -> Image.Image:
    return ImageEnhance.Color(ImageEnhance.Contrast(image).enhance(0.55)).enhance(0.7)


def dark(image: Image.Image) -> Image.Image:
    return ImageEnhance.Brightness(image).enhance(0.55)


def tilted(image: Image.Image) -> Image.Image:
    return ImageOps.crop(image.rotate(5, Image.Resampling.BICUBIC), 56)


def dusty(image: Image.Image) -> Image.Image:
    spots = Image.new("L", image.size)
    for x, y in DUST:
        ImageDraw.Draw(spots).circle((x * image.width, y * image.height), 9, fill=220)
    return Image.composite(Image.new("RGB", image.size), image, spots.filter(ImageFilter.GaussianBlur(3)))


def blank() -> Image.Image:
    return Image.new("RGB", (WIDTH, 800), "white")


PICTURES: dict[str, Callable[[], Image.Image]] = {
    "astronaut.jpg": lambda: photo("astronaut"),
    "cat.jpg": lambda: photo("chelsea"),
    "coffee.jpg": lambda: photo("coffee"),
    "coins.jpg": lambda: photo("coins"),
    "galaxies.jpg": lambda: photo("hubble_deep_field"),
    "horse.png": lambda: photo("horse"),
    "rocket.jpg": lambda: photo("rocket"),
    "wall.jpg": lambda: photo("brick"),
    "cafe.jpg": lambda: dark(photo("coffee")),
    "kitten.jpg": lambda: faded(photo("chelsea")),
    "launch.jpg": lambda: dusty(photo("rocket")),
    "launchpad.jpg": lambda: tilted(photo("rocket")),
    "photographer.jpg": lambda: faded(photo("camera")),
    "sketch.png": blank,
}


def make_picture(name: str, folder: Path) -> Path:
    if name in PICTURES:
        PICTURES[name]().save(folder / name, quality=95)
    else:
        shutil.copy(DRAWINGS / name, folder)
    return folder / name

"""Composing labelled screens by pasting example images on backgrounds."""

import random
from collections.abc import Mapping, Sequence
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from kg.concepts import KEY_TYPES, Catalog
from vision.boxes import Box
from vision.detection import FRAME, PADDING
from vision.frames import decode_image
from vision.recognition.vocabulary import WIDGET
from vision.synthesis.assets import Assets, Region
from vision.synthesis.canvas import Layer, draw_pointer, grey, is_detail
from vision.synthesis.controls import artwork

SCREENS = [(1024, 640), (1280, 720), (1280, 800), (1366, 768), (1440, 900), (1680, 1050), (1920, 1080), (1920, 1080)]


def fitted(layer: Layer) -> Layer:
    """Resize a layer to fit the detector's input, and pad the rest."""
    frame = Layer(Image.new("RGB", FRAME, grey(PADDING)))
    frame.paste(layer.resized(min(FRAME[0] / layer.image.width, FRAME[1] / layer.image.height)), 0, 0)
    return frame


def compressed(image: Image.Image, quality: int) -> Image.Image:
    stream = BytesIO()
    image.save(stream, "JPEG", quality=quality)
    return Image.open(stream).convert("RGB")


def phrases_of(catalog: Catalog) -> list[str]:
    """Words to write on made-up windows."""
    captions = (WIDGET.sub("", concept.caption) for concept in catalog if concept.type not in KEY_TYPES)
    return sorted({caption for caption in captions if caption.isascii() and caption.strip()} | {"Preview"})


class PastedScenes:
    """The paper's recipe: a pack's example images, pasted on random backgrounds."""

    def __init__(self, catalog: Catalog, images: Mapping[str, Sequence[bytes]], assets: Assets) -> None:
        self.assets = assets
        self.phrases = phrases_of(catalog)
        self.examples = {
            kind: [data for concept in catalog.of_type(kind) for data in images.get(concept.name, ())]
            for kind in ("dialog", "panel", "tool")
        }
        self.rng = random.Random()

    def make(self, seed: int) -> tuple[Layer, Layer]:
        """A screen at its own size, and a view of it for the detector."""
        self.rng.seed(seed)
        screen = self._compose()
        pointed = Layer(screen.image.copy(), [each for each in screen.regions if not is_detail(each)])
        self._pointer(pointed)
        frame = self._view(pointed)
        frame.image = compressed(frame.image, self.rng.randint(45, 95))
        return screen, frame

    def _view(self, screen: Layer) -> Layer:
        return fitted(screen)

    def _compose(self) -> Layer:
        rng = self.rng
        screen = Layer(artwork(self.assets, rng).resize(rng.choice(SCREENS), Image.Resampling.BILINEAR))
        if self.examples["tool"]:
            self._drop(screen, self._tools())
        for kind, most in (("panel", 3), ("dialog", 2)):
            for _ in range(rng.randint(0, most) if self.examples[kind] else 0):
                self._drop(screen, self._example(kind).resized(rng.uniform(0.7, 1.3)))
        if rng.random() < 0.3:
            self._drop(screen, Layer(artwork(self.assets, rng).resize((rng.randint(40, 260), rng.randint(30, 200)))))
        return screen

    def _example(self, kind: str) -> Layer:
        image = Image.fromarray(decode_image(self.rng.choice(self.examples[kind])))
        return Layer(image, [Region(each, Box(0, 0, *image.size)) for each in (kind, "unlabelled")])

    def _tools(self) -> Layer:
        """A grid of icons, one of them pressed."""
        rng = self.rng
        cell, columns, rows = rng.randint(26, 42), rng.randint(1, 8), rng.randint(3, 8)
        level = rng.randint(50, 240)
        grid = Layer(Image.new("RGB", (columns * cell, rows * cell), grey(level)))
        cells = [Box(c * cell, r * cell, cell, cell) for r in range(rows) for c in range(columns)]
        active = rng.choice(cells)
        for box in cells:
            paper = level - rng.randint(20, 50) * (box == active)
            icon = np.asarray(self._example("tool").image.resize((cell - 6, cell - 6)), np.float32)
            grid.image.paste(grey(paper), (box.x, box.y, box.right, box.bottom))
            toned = np.clip(icon - np.median(icon, (0, 1)) + paper, 0, 255).astype(np.uint8)
            grid.image.paste(Image.fromarray(toned), (box.x + 3, box.y + 3))
        grid.regions = [Region("tool", active), Region("toolbox", grid.box)]
        return grid

    def _drop(self, screen: Layer, layer: Layer, corner: tuple[int, int] | None = None, shadow: bool = False) -> Box:
        """Paste at `corner` or anywhere, shrunk if it would not fit."""
        rng = self.rng
        (width, height), room = layer.image.size, screen.box
        if width > room.width or height > room.height:
            layer = layer.resized(rng.uniform(0.75, 1) * min(room.width / width, room.height / height))
        spare_x, spare_y = room.width - layer.image.width, room.height - layer.image.height
        x, y = corner or (rng.randint(0, spare_x + 20), rng.randint(0, spare_y + 20))
        box = layer.box.shift(min(x, spare_x + 20), min(y, spare_y + 20))
        if shadow:
            reach = rng.choice([8, 16, 40])
            outer = box.grow(reach)
            mask = Image.new("L", (outer.width // 8 + 1, outer.height // 8 + 1))
            mask.paste(
                rng.randint(50, 150), (reach // 8, reach // 8, mask.width - reach // 8, mask.height - reach // 8)
            )
            mask = mask.filter(ImageFilter.BoxBlur(reach / 12)).resize(outer[2:], Image.Resampling.BILINEAR)
            screen.image.paste(grey(0), (outer.x, outer.y + reach // 3), mask)
        screen.paste(layer, box.x, box.y)
        return box

    def _pointer(self, screen: Layer) -> None:
        rng, draw = self.rng, ImageDraw.Draw(screen.image, "RGBA")
        target = rng.choice([screen.box, *(region.box for region in screen.regions)])
        x, y = rng.randint(target.x, target.right), rng.randint(target.y, target.bottom)
        if rng.random() < 0.1:
            draw.ellipse((x - 28, y - 28, x + 28, y + 28), (255, 230, 0, 100))
        draw_pointer(screen.image, x, y, rng.uniform(1, 1.6), rng)

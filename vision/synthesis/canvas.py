"""A random visual style, and a canvas that draws in it at 1x or 2x."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from vision.boxes import Box
from vision.synthesis.assets import Assets, Region

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
POINTER = [(0, 0), (0, 16), (4, 12), (7, 19), (9, 18), (7, 11), (12, 11)]
HIDDEN = 0.7  # the covered share at which a window is no longer labelled
UNLABELLED = ("unread", "unlabelled")
ACCENTS = [(0, 120, 215), (10, 110, 235), (53, 132, 228), (233, 84, 32), (145, 201, 247), (110, 125, 145), (60, 60, 60)]


def mix(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def shade(colour: Colour, amount: int) -> Colour:
    red, green, blue = (min(255, max(0, channel + amount)) for channel in colour)
    return red, green, blue


def grey(level: int) -> Colour:
    return level, level, level


def any_colour(rng: random.Random) -> Colour:
    return rng.randrange(256), rng.randrange(256), rng.randrange(256)


def ink_on(colour: Colour) -> Colour:
    return grey(25) if sum(colour) > 400 else grey(228)


def draw_pointer(image: Image.Image, x: float, y: float, size: float, rng: random.Random) -> None:
    fill, outline = rng.sample(["white", "black"], 2)
    ImageDraw.Draw(image).polygon([(x + size * dx, y + size * dy) for dx, dy in POINTER], fill, outline)


@dataclass(frozen=True)
class Style:
    platform: str  # mac, windows or linux
    paper: Colour
    well: Colour  # behind lists and entries
    edge: Colour
    accent: Colour
    font: Path | None
    size: int
    radius: int
    scale: int
    row: int  # the height of a row of controls

    @classmethod
    def random(cls, assets: Assets, rng: random.Random, scale: int = 1) -> "Style":
        paper = grey(rng.choice([83, 83, 50, 69, 184, 214, 236, 240, 250, rng.randint(28, 90), rng.randint(110, 255)]))
        if rng.random() < 0.2:
            paper = mix(paper, any_colour(rng), rng.uniform(0.03, 0.25))
        dark = sum(paper) < 400
        size = rng.choice([10, 11, 11, 12, 12, 13, 13, 14, 16])
        return cls(
            platform=rng.choice(["mac", "mac", "windows", "windows", "linux"]),
            paper=paper,
            well=shade(paper, -rng.randint(5, 32)) if dark else mix(paper, WHITE, rng.uniform(0.5, 1)),
            edge=shade(paper, rng.choice([-30, -20, 20, 35]) if dark else -rng.randint(25, 80)),
            accent=rng.choice([*ACCENTS, any_colour(rng)]),
            font=rng.choice(assets.fonts) if assets.fonts else None,
            size=size,
            radius=rng.choice([0, 0, 2, 3, 5]),
            scale=scale,
            row=size + rng.randint(11, 19),
        )


@dataclass
class Layer:
    """A picture and its labelled regions."""

    image: Image.Image
    regions: list[Region] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return Box(0, 0, *self.image.size)

    def find(self, kind: str) -> Box | None:
        return next((region.box for region in self.regions if region.kind == kind), None)

    def resized(self, factor: float) -> "Layer":
        size = (max(1, round(self.image.width * factor)), max(1, round(self.image.height * factor)))
        regions = [region._replace(box=region.box.scale(factor)) for region in self.regions]
        return Layer(self.image.resize(size, Image.Resampling.BILINEAR), regions)

    def cropped(self, box: Box) -> "Layer":
        layer = Layer(Image.new("RGB", box[2:]))
        layer.paste(self, -box.x, -box.y)
        popups = [(at, each.box) for at, each in enumerate(layer.regions) if each.kind in ("dialog", "menu")]
        layer.regions = [
            region
            for number, region in enumerate(layer.regions)
            if is_detail(region) or not any(at > number and region.box.inside(above) > HIDDEN for at, above in popups)
        ]
        return layer

    def paste(self, other: "Layer", x: int, y: int) -> None:
        """Paste a layer with its regions. Those that end up mostly covered or cut off are dropped."""
        self.image.paste(other.image, (x, y), other.image if other.image.mode == "RGBA" else None)
        self.cover(other.box.shift(x, y))
        whole = self.box
        for region in other.regions:
            box = region.box.shift(x, y)
            seen = box.clip(whole)
            if seen.area > 0.35 * box.area or (seen.area and is_detail(region) and _is_legible(region, seen)):
                self.regions.append(region._replace(box=seen))

    def cover(self, cover: Box) -> None:
        """A window keeps its whole box while enough of it shows. A control or a text keeps the part that shows."""
        kept = []
        for region in self.regions:
            if not region.box.touches(cover) or region.kind in ("canvas", "window"):
                kept.append(region)
            elif is_detail(region):
                parts = _around(region.box, cover)
                kept += [region._replace(box=part) for part in parts if _is_legible(region, part)]
            elif (hidden := region.hidden + (1 - region.hidden / 2) * region.box.inside(cover)) < HIDDEN:
                kept.append(region._replace(hidden=hidden))
        self.regions = kept


def is_detail(region: Region) -> bool:
    return region.kind.startswith("control") or region.kind in ("text", "title", *UNLABELLED)


def _around(box: Box, cover: Box) -> list[Box]:
    shared = box.clip(cover)
    return [
        Box.between(box.x, box.y, box.right, shared.y),
        Box.between(box.x, shared.bottom, box.right, box.bottom),
        Box.between(box.x, shared.y, shared.x, shared.bottom),
        Box.between(shared.right, shared.y, box.right, shared.bottom),
    ]


def _is_legible(region: Region, part: Box) -> bool:
    if region.kind in UNLABELLED:
        return bool(part.area)
    return part.height > 0.55 * region.box.height and part.width > min(0.55 * region.box.width, part.height)


@lru_cache(maxsize=512)
def _font(path: Path | None, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return (
        ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC) if path else ImageFont.load_default(size)
    )


@lru_cache(maxsize=20_000)
def _lettering(text: str, path: Path | None, size: int) -> Image.Image:
    font = _font(path, size)
    mask = Image.new("L", (int(font.getlength(text)) + 2, size * 3 // 2))
    ImageDraw.Draw(mask).text((0, mask.height / 2), text, 255, font, "lm")
    return mask


@lru_cache(maxsize=4096)
def glyph(seed: int, size: int) -> Image.Image:
    """The mask of a made-up icon."""
    rng = random.Random(seed)
    mask = Image.new("L", (48, 48))
    draw, width = ImageDraw.Draw(mask), rng.randint(3, 6)
    for _ in range(rng.randint(2, 3)):
        bounds = (rng.randint(0, 18), rng.randint(0, 18), rng.randint(28, 47), rng.randint(28, 47))
        points = [(rng.randrange(48), rng.randrange(48)) for _ in range(rng.randint(3, 4))]
        shape = rng.choice([draw.ellipse, draw.rectangle, None, None])
        if shape:
            shape(bounds, rng.choice([None, None, 0, 160]), 255, width)
        elif rng.random() < 0.5:
            draw.line(points, 255, width)
        else:
            draw.polygon(points, 255)
    return mask.resize((size, size), Image.Resampling.BOX)


class Canvas:
    """Draws on a new layer. Its coordinates are points, which a 2x style doubles."""

    def __init__(self, width: int, height: int, style: Style, rng: random.Random, phrases: Sequence[str]) -> None:
        self.style, self.rng, self.phrases = style, rng, phrases
        self.box = Box(0, 0, width, height)
        self.layer = Layer(Image.new("RGB", self.box.scale(style.scale)[2:], style.paper))
        self.ink = ink_on(style.paper)
        self._draw = ImageDraw.Draw(self.layer.image)

    def another(self, width: int, height: int) -> "Canvas":
        return Canvas(width, height, self.style, self.rng, self.phrases)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def phrase(self, words: int = 3) -> str:
        return " ".join(self.rng.choice(self.phrases).split()[:words])

    def label(self, kind: str, box: Box, on: bool = False) -> None:
        self.layer.regions.append(Region(kind, box.clip(self.box).scale(self.style.scale), on=on))

    def place(self, layer: Layer, x: int, y: int) -> None:
        self.layer.paste(layer, x * self.style.scale, y * self.style.scale)

    def rectangle(self, box: Box, fill: Colour | None, edge: Colour | None = None, radius: int = 0) -> None:
        if box.width > 0 and box.height > 0 and (fill or edge):
            x, y, width, height = box.scale(self.style.scale)
            radius = min(radius * self.style.scale, (min(width, height) - 3) // 2)
            bounds = (x, y, x + width - 1, y + height - 1)
            if fill and min(box[2:]) > 18:
                self.layer.cover(box.scale(self.style.scale))
            self._draw.rounded_rectangle(bounds, max(0, radius), fill, edge, self.style.scale)

    def line(self, points: Sequence[tuple[float, float]], colour: Colour) -> None:
        self._draw.line([(x * self.style.scale, y * self.style.scale) for x, y in points], colour, self.style.scale)

    def measure(self, text: str) -> int:
        return _lettering(text, self.style.font, self.style.size * self.style.scale).width // self.style.scale

    def text(
        self, text: str, box: Box, colour: Colour | None = None, align: float = 0, size: int = 0, kind: str = "text"
    ) -> None:
        """`align`: 0 left, 0.5 centre, 1 right."""
        x, y, width, height = box.scale(self.style.scale)
        mask = _lettering(text, self.style.font, (size or self.style.size) * self.style.scale)
        if mask.width > width:
            mask = mask.crop((0, 0, max(1, width), mask.height))
        corner = (x + int((width - mask.width) * align), y + (height - mask.height) // 2)
        self.layer.image.paste(colour or self.ink, corner, mask)
        if ink := mask.getbbox():
            self.layer.regions.append(Region(kind, Box.between(*ink).shift(*corner).clip(self.layer.box)))

    def icon(self, box: Box, colour: Colour | None = None) -> None:
        x, y, size, _ = box.scale(self.style.scale)
        self.layer.image.paste(colour or self.ink, (x, y), glyph(self.rng.randrange(300), max(4, size)))

    def picture(self, image: Image.Image, box: Box) -> None:
        if box.area:
            x, y, width, height = box.scale(self.style.scale)
            self.layer.paste(Layer(image.resize((width, height), Image.Resampling.BILINEAR)), x, y)

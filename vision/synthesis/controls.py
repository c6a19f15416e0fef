"""Drawn controls: what fills a dialog or a panel."""

import colorsys
import random
from functools import lru_cache

from PIL import Image, ImageDraw, ImageOps

from vision.boxes import Box
from vision.synthesis.canvas import Pen, any_colour, ink_on, mix, shade
from vision.synthesis.looks import Looks, Picture

_photo = lru_cache(maxsize=32)(Picture.open)


def artwork(looks: Looks, rng: random.Random) -> Image.Image:
    """Something that a person might be editing."""
    kind = rng.random()
    if kind < 0.55 and looks.pictures["photo"]:
        photo = _photo(rng.choice(looks.pictures["photo"]))
        x, y = rng.randint(0, photo.width // 2), rng.randint(0, photo.height // 2)
        right, bottom = (rng.randint(min(at + 40, side), side) for at, side in zip((x, y), photo.size, strict=True))
        photo = photo.crop((x, y, right, bottom))
        return Image.merge("RGB", rng.choices(photo.split(), k=3)) if rng.random() < 0.5 else photo
    if kind < 0.62:
        squares = bytes(204 + 50 * ((x + y) % 2) for y in range(40) for x in range(60))
        return Image.frombytes("L", (60, 40), squares).resize((480, 320), Image.Resampling.NEAREST).convert("RGB")
    cells = rng.choice([1, 1, 2, 3, 6, 20])
    image = Image.frombytes("RGB", (cells, cells), rng.randbytes(3 * cells**2)).resize((400, 300))
    if kind < 0.75:
        image.paste("white", (0, 0, 400, 300))
    draw = ImageDraw.Draw(image)
    for _ in range(rng.choice([0, 2, 5, 20])):
        x, y = rng.randrange(400), rng.randrange(300)
        bounds = (x, y, x + rng.randrange(150), y + rng.randrange(150))
        rng.choice([draw.ellipse, draw.rectangle])(bounds, any_colour(rng))
    return ImageOps.mirror(image) if rng.random() < 0.5 else image


def button(pen: Pen, box: Box, text: str, default: bool = False) -> None:
    style = pen.style
    pill = style.radius == 2  # an outline with round ends
    fill = None if pill else style.accent if default and style.radius > 2 else shade(style.paper, 14)
    pen.rectangle(box, fill, mix(pen.ink, style.paper, 0.3) if pill else style.edge, 20 if pill else style.radius)
    pen.text(text, box, ink_on(fill or style.paper), 0.5)


def entry(pen: Pen, box: Box, text: str, arrow: bool = False) -> None:
    pen.rectangle(box, pen.style.well, pen.style.edge, pen.style.radius)
    pen.text(text, Box(box.x + 5, box.y, box.width - 10, box.height))
    if arrow:
        x, y = box.right - 10, box.centre[1]
        pen.line([(x - 4, y - 2), (x, y + 2), (x + 4, y - 2)], pen.ink)


def _control(pen: Pen, box: Box, kind: str, indent: int) -> None:
    rng, style = pen.rng, pen.style
    x, y, width, height = box
    middle = y + height // 2
    if kind in ("check", "radio"):
        mark = Box(x + rng.choice([0, indent]), middle - 6, 13, 13)
        pen.rectangle(mark, rng.choice([style.well, style.accent, pen.ink]), style.edge, 7 if kind == "radio" else 1)
        pen.text(pen.phrase(), Box.between(mark.right + 6, y, box.right, box.bottom))
    elif kind == "text":
        pen.text(pen.phrase(5), box)
    elif kind == "rule":
        pen.line([(x, middle), (box.right, middle)], style.edge)
    elif kind == "icons":
        for left in range(x, box.right - 20, 26)[: rng.randint(2, 9)]:
            pen.icon(Box(left, middle - 8, 16, 16))
    elif kind == "slider":
        pen.text(pen.phrase(2) + ":", Box(x, y, indent, height))
        track = Box.between(x + indent + 6, middle - 1, box.right - 56, middle + rng.choice([1, 2, 4]))
        pen.rectangle(track, rng.choice([mix(pen.ink, style.paper, 0.5), style.accent]))
        pen.rectangle(Box(track.x + rng.randint(0, track.width), middle - 5, 10, 10), pen.ink, None, 5)
        entry(pen, Box(box.right - 46, y, 46, height), str(rng.randrange(200)))
    else:
        pen.text(pen.phrase(2) + ":", Box(x, y, indent, height), align=style.size % 2)
        room = width - indent - 6
        text = pen.phrase(2) if kind == "choice" else str(rng.randrange(3000))
        entry(pen, Box(x + indent + 6, y, rng.choice([room, min(room, 70)]), height), text, kind == "choice")


def form(pen: Pen, box: Box) -> None:
    kinds = pen.rng.choices(["check", "radio", "text", "rule", "icons", "slider", "entry", "entry", "choice"], k=4)
    indent, row = int(box.width * pen.rng.uniform(0.2, 0.42)), pen.style.row
    if box.height > 3 * row and pen.chance(0.25):
        pen.rectangle(box, None, pen.style.edge, pen.style.radius)
        box = box.grow(-8)
    for y in range(box.y, box.bottom - row + 6, row + pen.rng.choice([0, 2, 8])):
        _control(pen, Box(box.x, y, box.width, row - 6), pen.rng.choice(kinds), indent)


def listing(pen: Pen, box: Box, looks: Looks) -> None:
    rng, style = pen.rng, pen.style
    pen.rectangle(box, rng.choice([style.well, style.paper]), rng.choice([style.edge, None]))
    row = rng.choice([style.size + 7, style.row, 38])
    thumbnail = artwork(looks, rng).resize((32, 32)) if pen.chance(0.4) else None
    rows = range(box.y + 1, box.bottom - row, row)[: rng.choice([1, 3, 6, 40, 40])]
    selected, icons, ruled = rng.randint(0, len(rows)), pen.chance(0.6), pen.chance(0.4)
    for number, y in enumerate(rows):
        if number == selected:
            pen.rectangle(Box(box.x + 1, y, box.width - 2, row), rng.choice([style.accent, shade(style.paper, 24)]))
        if ruled:
            pen.line([(box.x, y + row), (box.right - 1, y + row)], style.edge)
        if icons:
            pen.icon(Box(box.x + 6, y + row // 2 - 7, 14, 14))
        x = box.x + 8 + 22 * icons
        if thumbnail:
            pen.picture(thumbnail, Box(x, y + 2, row, row - 4))
            x += row + 6
        for left in range(x, box.right - 40, 230):
            pen.text(pen.phrase(), Box.between(left, y, min(left + 220, box.right - 4), y + row))


def _grid(pen: Pen, box: Box) -> None:
    cell, icons = pen.rng.choice([(16, False), (24, False), (30, True), (48, True), (70, False)])
    for y in range(box.y, box.bottom - cell, cell)[: pen.rng.randint(2, 9)]:
        for x in range(box.x, box.right - cell, cell):
            if icons:
                pen.icon(Box(x, y, cell, cell).grow(-cell / 5))
            else:
                pen.rectangle(Box(x, y, cell - 2, cell - 2), any_colour(pen.rng))


def _spectrum(pen: Pen, box: Box) -> None:
    hues = bytes(int(255 * c) for step in range(24) for c in colorsys.hsv_to_rgb(step / 24, 1, 1))
    field = Image.frombytes("RGB", (2, 2), bytes([255] * 3 + [*any_colour(pen.rng)] + [0] * 6))
    pen.picture(field, Box.between(box.x, box.y, box.right - 28, box.bottom))
    pen.picture(Image.frombytes("RGB", (1, 24), hues), Box(box.right - 18, box.y, 18, box.height))


def _chart(pen: Pen, box: Box) -> None:
    pen.rectangle(box, pen.style.well, pen.style.edge)
    level = pen.rng.random()
    for x in range(box.x + 1, box.right - 3, 3):
        level = min(1, max(0, level + pen.rng.gauss(0, 0.06)))
        pen.rectangle(Box.between(x, box.bottom - level * box.height, x + 3, box.bottom), pen.ink)


def fill(pen: Pen, box: Box, looks: Looks, forms: float) -> None:
    """Split the box into a few blocks of content; `forms` is the share of them that are forms."""
    x, y, width, height = box
    cut = pen.rng.uniform(0.3, 0.65)
    if width > 430 and pen.chance(0.8):
        fill(pen, Box(x, y, int(width * cut) - 12, height), looks, forms)
        fill(pen, Box.between(x + width * cut, y, box.right, box.bottom), looks, forms)
    elif height > 190 and pen.chance(0.55):
        fill(pen, Box(x, y, width, int(height * cut) - 8), looks, forms)
        fill(pen, Box.between(x, y + height * cut, box.right, box.bottom), looks, forms)
    elif height < 70 or width < 70 or pen.chance(forms):
        form(pen, box)
    elif pen.chance(0.5):
        listing(pen, box, looks)
    elif pen.chance(0.35):
        pen.picture(artwork(looks, pen.rng), box)
    else:
        pen.rng.choice([_grid, _grid, _spectrum, _chart])(pen, box)

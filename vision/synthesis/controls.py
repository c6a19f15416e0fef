"""Drawn controls: what fills a dialog or a panel."""

import colorsys
import random
from functools import lru_cache

from PIL import Image, ImageDraw, ImageOps

from vision.boxes import Box
from vision.synthesis.assets import Assets, Picture
from vision.synthesis.canvas import Canvas, any_colour, ink_on, mix, shade

_photo = lru_cache(maxsize=32)(Picture.open)


def artwork(assets: Assets, rng: random.Random) -> Image.Image:
    """A picture to stand for the document being edited."""
    kind = rng.random()
    if kind < 0.55 and assets.pictures["photo"]:
        photo = _photo(rng.choice(assets.pictures["photo"]))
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


def button(canvas: Canvas, box: Box, text: str, default: bool = False) -> None:
    style = canvas.style
    pill = style.radius == 2  # an outline with round ends
    fill = None if pill else style.accent if default and style.radius > 2 else shade(style.paper, 14)
    canvas.rectangle(box, fill, mix(canvas.ink, style.paper, 0.3) if pill else style.edge, 20 if pill else style.radius)
    canvas.text(text, box, ink_on(fill or style.paper), 0.5)
    canvas.label("control button", box)


def icon_button(canvas: Canvas, icon: Box, on: bool = False) -> None:
    canvas.icon(icon)
    canvas.label("control icon", icon.grow(4), on)


def entry(canvas: Canvas, box: Box, text: str, arrow: bool = False) -> None:
    canvas.rectangle(box, canvas.style.well, canvas.style.edge, canvas.style.radius)
    canvas.text(text, Box(box.x + 5, box.y, box.width - 10 - 14 * arrow, box.height))
    canvas.label("control list" if arrow else "control field", box)
    if arrow:
        x, y = box.right - 10, box.centre[1]
        canvas.line([(x - 4, y - 2), (x, y + 2), (x + 4, y - 2)], canvas.ink)


def _control(canvas: Canvas, box: Box, kind: str, indent: int) -> None:
    rng, style = canvas.rng, canvas.style
    x, y, width, height = box
    middle = y + height // 2
    if kind in ("check", "radio"):
        mark = Box(x + rng.choice([0, indent]), middle - 6, 13, 13)
        on = canvas.chance(0.5)
        face = rng.choice([style.well, style.accent, canvas.ink]) if on else style.well
        canvas.rectangle(mark, face, mix(style.edge, canvas.ink, 0.5), 7 if kind == "radio" else 1)
        if on and kind == "radio":
            canvas.rectangle(mark.grow(-4), ink_on(face), None, 3)
        for lower in (0, 1) if on and kind == "check" else ():
            canvas.line([(mark.x + dx, mark.y + dy + lower) for dx, dy in ((3, 6), (5, 8), (10, 3))], ink_on(face))
        canvas.label("control tick", mark, on)
        canvas.text(canvas.phrase(), Box.between(mark.right + 6, y, box.right, box.bottom))
    elif kind == "text":
        canvas.text(canvas.phrase(5), box)
    elif kind == "rule":
        canvas.line([(x, middle), (box.right, middle)], style.edge)
    elif kind == "icons":
        for left in range(x, box.right - 20, 26)[: rng.randint(2, 9)]:
            icon_button(canvas, Box(left, middle - 8, 16, 16))
    elif kind == "slider":
        canvas.text(canvas.phrase(2) + ":", Box(x, y, indent, height))
        track = Box.between(x + indent + 6, middle - 1, box.right - 56, middle + rng.choice([1, 2, 4]))
        canvas.rectangle(track, rng.choice([mix(canvas.ink, style.paper, 0.5), style.accent]))
        canvas.rectangle(Box(track.x + rng.randint(0, track.width), middle - 5, 10, 10), canvas.ink, None, 5)
        canvas.label("control slider", Box(track.x, middle - 8, track.width, 16))
        entry(canvas, Box(box.right - 46, y, 46, height), str(rng.randrange(200)))
    else:
        canvas.text(canvas.phrase(2) + ":", Box(x, y, indent, height), align=style.size % 2)
        room = width - indent - 6
        text = canvas.phrase(2) if kind == "choice" else str(rng.randrange(3000))
        entry(canvas, Box(x + indent + 6, y, rng.choice([room, min(room, 70)]), height), text, kind == "choice")


def form(canvas: Canvas, box: Box) -> None:
    kinds = canvas.rng.choices(["check", "radio", "text", "rule", "icons", "slider", "entry", "entry", "choice"], k=4)
    indent, row = int(box.width * canvas.rng.uniform(0.2, 0.42)), canvas.style.row
    if box.height > 3 * row and canvas.chance(0.25):
        canvas.rectangle(box, None, canvas.style.edge, canvas.style.radius)
        box = box.grow(-8)
    for y in range(box.y, box.bottom - row + 6, row + canvas.rng.choice([0, 2, 8])):
        _control(canvas, Box(box.x, y, box.width, row - 6), canvas.rng.choice(kinds), indent)


def listing(canvas: Canvas, box: Box, assets: Assets) -> None:
    rng, style = canvas.rng, canvas.style
    canvas.rectangle(box, rng.choice([style.well, style.paper]), rng.choice([style.edge, None]))
    row = rng.choice([style.size + 7, style.row, 38])
    thumbnail = artwork(assets, rng).resize((32, 32)) if canvas.chance(0.4) else None
    rows = range(box.y + 1, box.bottom - row, row)[: rng.choice([1, 3, 6, 40, 40])]
    selected, icons, ruled = rng.randint(0, len(rows)), canvas.chance(0.6), canvas.chance(0.4)
    for number, y in enumerate(rows):
        if number == selected:
            canvas.rectangle(Box(box.x + 1, y, box.width - 2, row), rng.choice([style.accent, shade(style.paper, 24)]))
        if ruled:
            canvas.line([(box.x, y + row), (box.right - 1, y + row)], style.edge)
        if icons:
            canvas.icon(Box(box.x + 6, y + row // 2 - 7, 14, 14))
        x = box.x + 8 + 22 * icons
        if thumbnail:
            canvas.picture(thumbnail, Box(x, y + 2, row, row - 4))
            x += row + 6
        for left in range(x, box.right - 40, 230):
            canvas.text(canvas.phrase(), Box.between(left, y, min(left + 220, box.right - 4), y + row))


def _grid(canvas: Canvas, box: Box) -> None:
    cell, icons = canvas.rng.choice([(16, False), (24, False), (30, True), (48, True), (70, False)])
    for y in range(box.y, box.bottom - cell, cell)[: canvas.rng.randint(2, 9)]:
        for x in range(box.x, box.right - cell, cell):
            if icons:
                canvas.icon(Box(x, y, cell, cell).grow(-cell / 5))
            else:
                canvas.rectangle(Box(x, y, cell - 2, cell - 2), any_colour(canvas.rng))


def _spectrum(canvas: Canvas, box: Box) -> None:
    hues = bytes(int(255 * c) for step in range(24) for c in colorsys.hsv_to_rgb(step / 24, 1, 1))
    field = Image.frombytes("RGB", (2, 2), bytes([255] * 3 + [*any_colour(canvas.rng)] + [0] * 6))
    canvas.picture(field, Box.between(box.x, box.y, box.right - 28, box.bottom))
    canvas.picture(Image.frombytes("RGB", (1, 24), hues), Box(box.right - 18, box.y, 18, box.height))


def _chart(canvas: Canvas, box: Box) -> None:
    canvas.rectangle(box, canvas.style.well, canvas.style.edge)
    level = canvas.rng.random()
    for x in range(box.x + 1, box.right - 3, 3):
        level = min(1, max(0, level + canvas.rng.gauss(0, 0.06)))
        canvas.rectangle(Box.between(x, box.bottom - level * box.height, x + 3, box.bottom), canvas.ink)


def fill(canvas: Canvas, box: Box, assets: Assets, forms: float) -> None:
    """Split the box into a few blocks of content; `forms` is the share of them that are forms."""
    x, y, width, height = box
    cut = canvas.rng.uniform(0.3, 0.65)
    if width > 430 and canvas.chance(0.8):
        fill(canvas, Box(x, y, int(width * cut) - 12, height), assets, forms)
        fill(canvas, Box.between(x + width * cut, y, box.right, box.bottom), assets, forms)
    elif height > 190 and canvas.chance(0.55):
        fill(canvas, Box(x, y, width, int(height * cut) - 8), assets, forms)
        fill(canvas, Box.between(x, y + height * cut, box.right, box.bottom), assets, forms)
    elif height < 70 or width < 70 or canvas.chance(forms):
        form(canvas, box)
    elif canvas.chance(0.5):
        listing(canvas, box, assets)
    elif canvas.chance(0.35):
        canvas.picture(artwork(assets, canvas.rng), box)
    else:
        canvas.rng.choice([_grid, _grid, _spectrum, _chart])(canvas, box)

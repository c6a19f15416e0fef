"""Drawn dialogs and menus, framed as on macOS, Windows or Linux."""

from dataclasses import replace

from PIL import Image, ImageDraw

from vision.boxes import Box
from vision.synthesis.canvas import WHITE, Colour, Layer, Pen, any_colour, grey, ink_on, mix, shade
from vision.synthesis.controls import button, fill
from vision.synthesis.looks import Looks, Region

TRAFFIC_LIGHTS = [(255, 95, 87), (254, 188, 46), (40, 200, 64)]


def title_bar(pen: Pen, bar: Box, title: str) -> Colour:
    rng, style = pen.rng, pen.style
    colours = {
        "mac": [grey(222), grey(232), grey(246), grey(56), grey(42), style.paper],
        "windows": [WHITE, WHITE, grey(243), grey(32), style.accent, (185, 209, 234), any_colour(rng)],
        "linux": [grey(44), grey(225), style.paper, shade(style.paper, -18), style.accent, any_colour(rng)],
    }
    colour = rng.choice(colours[style.platform])
    slope, middle = rng.choice([0, 0, 18]), bar.y + bar.height // 2
    for row in range(bar.height):
        pen.rectangle(Box(bar.x, bar.y + row, bar.width, 1), shade(colour, slope // 2 - slope * row // bar.height))
    ink, left = ink_on(colour), 10
    if bar.height > 40 and pen.chance(0.6):  # a header bar
        button(pen, Box(7, middle - 16, 72, 32), "Cancel")
        button(pen, Box(bar.right - 79, middle - 16, 72, 32), pen.phrase(1), True)
    elif style.platform == "mac" and pen.chance(0.7):
        for number, light in enumerate(TRAFFIC_LIGHTS):
            lit = light if pen.chance(0.55) else mix(colour, ink, 0.2)
            pen.rectangle(Box(8 + 20 * number, middle - 6, 13, 13), lit, None, 6)
    elif style.platform != "mac" and pen.chance(0.9):
        x = bar.right - rng.choice([14, 23])
        if pen.chance(0.3):
            pen.rectangle(Box(x - 10, middle - 9, 21, 19), rng.choice([(200, 70, 60), mix(colour, ink, 0.2)]), None, 6)
        pen.line([(x - 5, middle - 5), (x + 5, middle + 5)], ink)
        pen.line([(x - 5, middle + 5), (x + 5, middle - 5)], ink)
        if pen.chance(0.3):
            pen.rectangle(Box(x - 45, middle - 5, 10, 10), None, ink)
            pen.line([(x - 85, middle), (x - 75, middle)], ink)
        if pen.chance(0.4):
            pen.icon(Box(7, middle - 8, 16, 16), any_colour(rng))
            left = 29
    centred = pen.chance({"mac": 1, "windows": 0.1, "linux": 0.7}[style.platform])
    pen.text(title, Box.between(left, bar.y, bar.right - left, bar.bottom), ink, 0.5 * centred, max(12, style.size))
    return colour


def rounded(layer: Layer, radius: int) -> Layer:
    mask = Image.new("L", layer.image.size)
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius, 255)
    layer.image.putalpha(mask)
    return layer


def framed(pen: Pen, content: Layer, kind: str | None = "dialog", title: str = "") -> Layer:
    """Put a window's frame round `content`, and label the whole as `kind`."""
    rng, style = pen.rng, pen.style
    heights = {"mac": [22, 22, 28], "windows": [23, 30, 31], "linux": [22, 28, 37, 46]}
    bar, border = rng.choice(heights[style.platform]), rng.choice([0, 1, 1, 1, 6]) * (style.platform != "mac")
    width, height = (side // style.scale for side in content.image.size)
    frame = pen.another(width + 2 * border, height + bar + border)
    colour = title_bar(frame, Box(0, 0, frame.box.width, bar), title or pen.phrase())
    frame.rectangle(Box(0, bar, frame.box.width, height + border), colour)
    frame.place(content, border, bar)
    frame.rectangle(frame.box, None, rng.choice([None, style.edge, grey(110), grey(30), style.accent]))
    if kind:
        frame.layer.regions = [Region(kind, frame.layer.box)]
    return rounded(frame.layer, rng.choice([5, 10] if style.platform == "mac" else [0, 0, 0, 8]) * style.scale)


def dialog(screen: Pen, looks: Looks) -> Layer:
    rng, row = screen.rng, screen.style.row
    ranges = [
        (250, 480, 80, 200),
        (280, 560, 180, 480),
        (280, 560, 180, 480),
        (480, 950, 300, 680),
        (900, 1500, 550, 900),
    ]
    narrowest, widest, lowest, highest = rng.choices(ranges, [3, 3, 3, 3, 0.7])[0]
    width = min(rng.randint(narrowest, widest), screen.box.width - 40)
    pen = screen.another(width, min(rng.randint(lowest, highest), screen.box.height - 70))
    area, size = pen.box.grow(-rng.randint(8, 20)), rng.randint(66, 100)
    bare = pen.chance(0.12)  # a sheet or a pop-over: no title bar, perhaps a heading
    if bare and pen.chance(0.7):
        pen.text(pen.phrase(), Box(area.x, area.y, area.width, row), size=pen.style.size + rng.choice([0, 2, 5]))
        area = Box.between(area.x, area.y + row + 4, area.right, area.bottom)
    captions = ["OK", "Cancel", pen.phrase(1), pen.phrase(1)][: rng.choice([0, 1, 2, 2, 2, 3, 4])]
    in_column = pen.chance(0.4)
    for number, caption in enumerate(captions):
        if in_column:
            place = Box(area.right - size, area.y + number * (row + 6), size, row - 2)
        else:
            place = Box(area.right - size - number * (size + 10), area.bottom - row + 2, size, row - 2)
        button(pen, place, caption, number == 0)
    area = area._replace(width=area.width - size - 14) if in_column else area._replace(height=area.height - row - 6)
    if pen.chance(0.1):
        for y in range(area.y, area.bottom - row, row + 6)[: rng.randint(1, 6)]:
            pen.text(pen.phrase(6), Box(area.x, y, area.width, row), size=pen.style.size + 3)
    else:
        fill(pen, area, looks, 0.68)
    if not bare:
        return framed(pen, pen.layer)
    pen.rectangle(pen.box, None, pen.style.edge)
    pen.label("dialog", pen.box)
    return rounded(pen.layer, rng.choice([0, 4, 10]))


def menu(screen: Pen) -> Layer:
    rng = screen.rng
    paper = rng.choice([screen.style.paper, screen.style.well, grey(242), grey(236), WHITE, grey(44)])
    style = replace(screen.style, paper=paper, size=max(12, screen.style.size))
    row = style.size + rng.randint(5, 13)
    count = min(rng.choice([2, 3, 5, 8, 12, 16, 22, 28]) + rng.randrange(3), (screen.box.height - 60) // (row + 3))
    gaps = [9 * (number > 0 and screen.chance(0.22)) for number in range(count)]
    pen = Pen(rng.randint(130, 340), count * row + sum(gaps) + 8, style, rng, screen.phrases)
    indent, keys, icons = rng.choice([12, 21, 32]), pen.box.width > 200 and pen.chance(0.8), pen.chance(0.25)
    lit, inset, y = rng.randrange(count + count // 3), rng.choice([0, 2, 5]), 4
    for number, gap in enumerate(gaps):
        if gap:
            pen.line([(inset, y + 4), (pen.box.width - inset, y + 4)], mix(paper, pen.ink, 0.18))
        y += gap
        ink = mix(pen.ink, paper, 0.55) if pen.chance(0.2) else pen.ink
        if number == lit:
            pen.rectangle(Box(inset, y, pen.box.width - 2 * inset, row), style.accent, None, inset)
            ink = ink_on(style.accent)
        pen.text(
            pen.phrase() + rng.choice(["", "..."]), Box(indent, y, pen.box.width - indent - 20 - 60 * keys, row), ink
        )
        if icons and indent > 20 and pen.chance(0.6):
            pen.icon(Box(indent - 18, y + row // 2 - 7, 14, 14), ink)
        if pen.chance(0.2):
            x, middle = pen.box.width - 12, y + row // 2
            pen.line([(x - 2, middle - 4), (x + 2, middle), (x - 2, middle + 4)], ink)
        elif keys and pen.chance(0.45):
            shortcut = rng.choice(["Ctrl+", "Shift+Ctrl+", "#"]) + rng.choice("ACEJNSTVZ")
            pen.text(shortcut, Box(0, y, pen.box.width - 16, row), ink, 1)
        y += row
    pen.rectangle(pen.box, None, mix(paper, pen.ink, rng.uniform(0.05, 0.4)))
    pen.label("menu", pen.box)
    return rounded(pen.layer, 6 * style.scale * (style.platform == "mac"))


def note(screen: Pen) -> Layer:
    """A tooltip, a subtitle or a keystroke overlay: none of them is a cue."""
    rng = screen.rng
    paper = rng.choice([(255, 255, 210), grey(15), grey(50), WHITE, any_colour(rng), screen.style.paper])
    style = replace(screen.style, paper=paper, size=rng.choice([12, 12, 13, 22, 30]))
    lines, row = rng.choice([1, 1, 2, 2, 3, 4]), style.size * 3 // 2
    pen = Pen(style.size * rng.randint(6, 28), lines * row + 8, style, rng, screen.phrases)
    for number in range(lines):
        pen.text(
            pen.phrase(6) + f" {pen.phrase(6).lower()}" * rng.randrange(3),
            Box(6, 4 + number * row, pen.box.width - 12, row),
        )
    pen.rectangle(pen.box, None, rng.choice([None, grey(100)]))
    return pen.layer

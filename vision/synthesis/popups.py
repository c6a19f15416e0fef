"""Drawn dialogs and menus, framed as on macOS, Windows or Linux."""

from dataclasses import replace

from PIL import Image, ImageDraw

from vision.boxes import Box
from vision.synthesis.assets import Assets, Region
from vision.synthesis.canvas import WHITE, Canvas, Colour, Layer, any_colour, grey, ink_on, is_detail, mix, shade
from vision.synthesis.controls import button, fill

TRAFFIC_LIGHTS = [(255, 95, 87), (254, 188, 46), (40, 200, 64)]


def title_bar(canvas: Canvas, bar: Box, title: str) -> Colour:
    rng, style = canvas.rng, canvas.style
    colours = {
        "mac": [grey(222), grey(232), grey(246), grey(56), grey(42), style.paper],
        "windows": [WHITE, WHITE, WHITE, grey(243), grey(32), style.accent, (185, 209, 234), any_colour(rng)],
        "linux": [
            grey(44),
            (70, 68, 64),
            grey(225),
            style.paper,
            shade(style.paper, -18),
            style.accent,
            any_colour(rng),
        ],
    }
    colour = rng.choice(colours[style.platform])
    slope, middle = rng.choice([0, 0, 18]), bar.y + bar.height // 2
    for row in range(bar.height):
        canvas.rectangle(Box(bar.x, bar.y + row, bar.width, 1), shade(colour, slope // 2 - slope * row // bar.height))
    ink, left = mix(ink_on(colour), colour, rng.choice([0, 0, 0.5])), 10  # paler if it is not the active window
    if bar.height > 40 and canvas.chance(0.6):  # a header bar
        button(canvas, Box(7, middle - 16, 72, 32), "Cancel")
        button(canvas, Box(bar.right - 79, middle - 16, 72, 32), canvas.phrase(1), True)
    elif style.platform == "mac" and canvas.chance(0.7):
        for number, light in enumerate(TRAFFIC_LIGHTS):
            lit = light if canvas.chance(0.55) else mix(colour, ink, 0.2)
            canvas.rectangle(Box(8 + 20 * number, middle - 6, 13, 13), lit, None, 6)
    elif style.platform != "mac" and canvas.chance(0.9):
        x = bar.right - rng.choice([14, 23])
        if canvas.chance(0.3):
            canvas.rectangle(
                Box(x - 10, middle - 9, 21, 19), rng.choice([(200, 70, 60), mix(colour, ink, 0.2)]), None, 6
            )
        canvas.line([(x - 5, middle - 5), (x + 5, middle + 5)], ink)
        canvas.line([(x - 5, middle + 5), (x + 5, middle - 5)], ink)
        if canvas.chance(0.3):
            canvas.rectangle(Box(x - 45, middle - 5, 10, 10), None, ink)
            canvas.line([(x - 85, middle), (x - 75, middle)], ink)
        if canvas.chance(0.65):
            canvas.icon(Box(7, middle - 8, 16, 16), any_colour(rng))
            left = 29
    centred = canvas.chance({"mac": 1, "windows": 0.1, "linux": 0.7}[style.platform])
    if canvas.chance(0.25):
        title += rng.choice([" - ", " \u2014 ", ": "]) + canvas.phrase()
    place = Box.between(left, bar.y, bar.right - left, bar.bottom)
    canvas.text(title, place, ink, 0.5 * centred, max(12, style.size), "title")
    return colour


def rounded(layer: Layer, radius: int) -> Layer:
    mask = Image.new("L", layer.image.size)
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius, 255)
    layer.image.putalpha(mask)
    return layer


def framed(canvas: Canvas, content: Layer, kind: str | None = "dialog", title: str = "") -> Layer:
    """Put a window's frame round `content`, and label the whole as `kind`."""
    rng, style = canvas.rng, canvas.style
    heights = {"mac": [22, 22, 28], "windows": [23, 30, 31], "linux": [22, 28, 37, 46]}
    bar, border = rng.choice(heights[style.platform]), rng.choice([0, 1, 1, 1, 6]) * (style.platform != "mac")
    width, height = (side // style.scale for side in content.image.size)
    frame = canvas.another(width + 2 * border, height + bar + border)
    colour = title_bar(frame, Box(0, 0, frame.box.width, bar), title or canvas.phrase())
    frame.rectangle(Box(0, bar, frame.box.width, height + border), colour)
    frame.place(content, border, bar)
    frame.rectangle(frame.box, None, rng.choice([None, style.edge, grey(110), grey(30), style.accent]))
    if kind:
        frame.layer.regions = [Region(kind, frame.layer.box), *filter(is_detail, frame.layer.regions)]
    return rounded(frame.layer, rng.choice([5, 10] if style.platform == "mac" else [0, 0, 0, 8]) * style.scale)


def dialog(screen: Canvas, assets: Assets) -> Layer:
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
    canvas = screen.another(width, min(rng.randint(lowest, highest), screen.box.height - 70))
    area, size = canvas.box.grow(-rng.randint(8, 20)), rng.randint(66, 100)
    bare = canvas.chance(0.12)  # a sheet or a pop-over: no title bar, perhaps a heading
    if bare and canvas.chance(0.7):
        heading_size = canvas.style.size + rng.choice([0, 2, 5])
        canvas.text(canvas.phrase(), Box(area.x, area.y, area.width, row), size=heading_size, kind="title")
        area = Box.between(area.x, area.y + row + 4, area.right, area.bottom)
    captions = ["OK", "Cancel", canvas.phrase(1), canvas.phrase(1)][: rng.choice([0, 1, 2, 2, 2, 3, 4])]
    in_column = canvas.chance(0.4)
    for number, caption in enumerate(captions):
        if in_column:
            place = Box(area.right - size, area.y + number * (row + 6), size, row - 2)
        else:
            place = Box(area.right - size - number * (size + 10), area.bottom - row + 2, size, row - 2)
        button(canvas, place, caption, number == 0)
    area = area._replace(width=area.width - size - 14) if in_column else area._replace(height=area.height - row - 6)
    if canvas.chance(0.1):
        for y in range(area.y, area.bottom - row, row + 6)[: rng.randint(1, 6)]:
            canvas.text(canvas.phrase(6), Box(area.x, y, area.width, row), size=canvas.style.size + 3)
    else:
        fill(canvas, area, assets, 0.68)
    if not bare:
        return framed(canvas, canvas.layer)
    canvas.rectangle(canvas.box, None, canvas.style.edge)
    canvas.label("dialog", canvas.box)
    return rounded(canvas.layer, rng.choice([0, 4, 10]))


def menu(screen: Canvas) -> Layer:
    rng = screen.rng
    paper = rng.choice([screen.style.paper, screen.style.well, grey(242), grey(236), WHITE, grey(44)])
    style = replace(screen.style, paper=paper, size=max(12, screen.style.size))
    row = style.size + rng.randint(5, 13)
    count = min(rng.choice([2, 3, 5, 8, 12, 16, 22, 28]) + rng.randrange(3), (screen.box.height - 60) // (row + 3))
    gaps = [9 * (number > 0 and screen.chance(0.22)) for number in range(count)]
    canvas = Canvas(rng.randint(130, 340), count * row + sum(gaps) + 8, style, rng, screen.phrases)
    indent, keys, icons = rng.choice([12, 21, 32]), canvas.box.width > 200 and canvas.chance(0.8), canvas.chance(0.25)
    lit, inset, y = rng.randrange(count + count // 3), rng.choice([0, 2, 5]), 4
    for number, gap in enumerate(gaps):
        if gap:
            canvas.line([(inset, y + 4), (canvas.box.width - inset, y + 4)], mix(paper, canvas.ink, 0.18))
        y += gap
        ink = mix(canvas.ink, paper, 0.55) if canvas.chance(0.2) else canvas.ink
        if number == lit:
            canvas.rectangle(Box(inset, y, canvas.box.width - 2 * inset, row), style.accent, None, inset)
            ink = ink_on(style.accent)
        canvas.text(
            canvas.phrase() + rng.choice(["", "..."]),
            Box(indent, y, canvas.box.width - indent - 20 - 60 * keys, row),
            ink,
        )
        if icons and indent > 20 and canvas.chance(0.6):
            canvas.icon(Box(indent - 18, y + row // 2 - 7, 14, 14), ink)
        if canvas.chance(0.2):
            x, middle = canvas.box.width - 12, y + row // 2
            canvas.line([(x - 2, middle - 4), (x + 2, middle), (x - 2, middle + 4)], ink)
        elif keys and canvas.chance(0.45):
            shortcut = rng.choice(["Ctrl+", "Shift+Ctrl+", "#"]) + rng.choice("ACEJNSTVZ")
            canvas.text(shortcut, Box(0, y, canvas.box.width - 16, row), ink, 1)
        y += row
    canvas.rectangle(canvas.box, None, mix(paper, canvas.ink, rng.uniform(0.05, 0.4)))
    canvas.label("menu", canvas.box)
    return rounded(canvas.layer, 6 * style.scale * (style.platform == "mac"))


def drop_down(screen: Canvas, control: Box, paper: Colour) -> Layer:
    """The open list of a control."""
    rng, style = screen.rng, replace(screen.style, paper=paper, scale=1)
    row, count = style.size + rng.randint(2, 12), rng.randint(2, 11)
    canvas = Canvas(control.width + rng.choice([0, 0, 0, 40]), count * row + 2, style, rng, screen.phrases)
    lit, indent = rng.randrange(count), rng.choice([4, 6, 24])
    for number in range(count):
        line = Box(1, 1 + number * row, canvas.box.width - 2, row)
        canvas.rectangle(line, style.accent if number == lit else None)
        if indent > 20:
            canvas.icon(Box(4, line.y + row // 2 - 6, 13, 13), any_colour(rng))
        canvas.text(canvas.phrase(), line.shift(indent, 0), ink_on(style.accent) if number == lit else None)
    canvas.rectangle(canvas.box, None, rng.choice([style.accent, mix(paper, canvas.ink, rng.uniform(0.15, 0.6))]))
    canvas.label("menu", canvas.box)
    return canvas.layer


def note(screen: Canvas) -> Layer:
    """A tooltip, a subtitle or a keystroke overlay: none of them is a cue."""
    rng = screen.rng
    paper = rng.choice([(255, 255, 210), grey(15), grey(50), WHITE, any_colour(rng), screen.style.paper])
    style = replace(screen.style, paper=paper, size=rng.choice([12, 12, 13, 22, 30]))
    lines, row = rng.choice([1, 1, 2, 2, 3, 4]), style.size * 3 // 2
    canvas = Canvas(style.size * rng.randint(6, 28), lines * row + 8, style, rng, screen.phrases)
    for number in range(lines):
        canvas.text(
            canvas.phrase(6) + f" {canvas.phrase(6).lower()}" * rng.randrange(3),
            Box(6, 4 + number * row, canvas.box.width - 12, row),
        )
    canvas.rectangle(canvas.box, None, rng.choice([None, grey(100)]))
    return canvas.layer

"""Drawing boxes and names on a picture."""

from collections.abc import Iterable, Sequence

from PIL import Image, ImageDraw, ImageFont

from kg.concepts import Catalog
from vision.boxes import Box, Pixels
from vision.cues import BAR, Cue

COLOURS = {"dialog": "#d62839", "panel": "#1669c1", "menu": "#1b873f", "tool": "#c25e00"}
COLOURS |= {"button": "#1669c1", "icon": "#e08a00", "field": "#00a3a3", "list": "#c2189b", "tick": "#1b873f"}
OTHER = "#8b46c7"


def annotate_cues(pixels: Pixels, cues: Sequence[Cue], catalog: Catalog) -> Image.Image:
    parts = [(control.kind, "", control.box) for cue in cues for control in cue.controls]
    parts += [("option", "", box) for cue in cues if cue.type == "menu" for box in cue.options.values()]
    named = [(cue.type, cue.label(catalog), cue.box) for cue in cues if cue.box and cue.type != BAR]
    return annotate(pixels, parts + named)


def annotate(pixels: Pixels, marks: Iterable[tuple[str, str, Box]]) -> Image.Image:
    """Each mark is (type, text, box)."""
    image = Image.fromarray(pixels)
    draw, size = ImageDraw.Draw(image), max(11, image.width // 100)
    font = ImageFont.load_default(size)
    for kind, text, box in marks:
        colour = COLOURS.get(kind, OTHER)
        draw.rectangle((box.x, box.y, box.right, box.bottom), outline=colour, width=size // 6 if text else 1)
        if text:
            width = draw.textlength(text, font) + 6
            x = max(0, min(box.x, image.width - width))
            y = box.bottom if box.height < 4 * size else box.bottom - size - 5
            draw.rectangle((x, y, x + width, y + size + 5), colour)
            draw.text((x + 3, y + 1), text, "white", font)
    return image

"""A contact sheet with the ground truth drawn in, to check it by eye."""

import json
import math
from typing import Any

import av
import pysubs2
from PIL import Image, ImageDraw, ImageFont

from tools.record.recording import Files
from tools.record.truth import FPS

COLOURS = {"dialog": "#ff2020", "panel": "#00b0ff", "menu": "#00d000", "tool": "#ff00ff"}
COLUMNS = 4
TILE_WIDTH = 500


def contact_sheet(files: Files) -> Image.Image:
    """One frame for each sentence, at its end, and one for each menu in which an item is chosen."""
    cues = json.loads(files.truth.read_text(encoding="utf-8"))["cues"]
    moments = {round(cue["end"] * FPS) - 1: cue["chosen"] for cue in cues if "chosen" in cue}
    for number, line in enumerate(pysubs2.load(str(files.subtitles)), 1):
        moments[round(line.end / 1000 * FPS)] = f"{number}. {line.text}"
    with av.open(str(files.video)) as video:
        tiles = [
            _tile(Image.fromarray(frame.to_ndarray(format="rgb24")), index / FPS, cues, moments[index])
            for index, frame in enumerate(video.decode(video=0))
            if index in moments
        ]
    sheet = Image.new("RGB", (COLUMNS * TILE_WIDTH, math.ceil(len(tiles) / COLUMNS) * tiles[0].height))
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % COLUMNS * TILE_WIDTH, index // COLUMNS * tile.height))
    return sheet


def _tile(frame: Image.Image, moment: float, cues: list[dict[str, Any]], caption: str) -> Image.Image:
    scale = TILE_WIDTH / frame.width
    tile = Image.new("RGB", (TILE_WIDTH, round(frame.height * scale) + 18))
    tile.paste(frame.resize((TILE_WIDTH, tile.height - 18), Image.Resampling.LANCZOS))
    draw, font = ImageDraw.Draw(tile), ImageFont.load_default(12)
    for cue in cues:
        if cue["begin"] <= moment < cue["end"]:
            x, y, width, height = (value * scale for value in cue["box"] or (frame.width / 2, 0, 0, 0))
            draw.rectangle((x, y, x + width, y + height), outline=COLOURS[cue["type"]])
            name = str(cue["name"]).removesuffix(" Panel")
            corner = (x + width + 2, y) if cue["type"] == "tool" else (x + 2, y + height - 15)
            draw.text(corner, name, COLOURS[cue["type"]], font, stroke_width=2, stroke_fill="black")
    draw.text((2, tile.height - 16), f"{moment:.1f} s  {caption}", "white", font)
    return tile

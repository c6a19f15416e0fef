"""The picture that is open during a harvest. It is drawn here, so the pack holds nobody's photograph."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

SAMPLE = "hills"
WIDTH, HEIGHT = 480, 320


def draw_sample(folder: Path) -> Path:
    path = folder / f"{SAMPLE}.png"
    if path.is_file():
        return path
    sky = np.linspace((40, 90, 180), (255, 215, 160), HEIGHT)
    picture = Image.fromarray(np.repeat(sky[:, None], WIDTH, axis=1).astype(np.uint8))
    draw = ImageDraw.Draw(picture)
    draw.ellipse((320, 70, 390, 140), fill=(255, 240, 190))
    x = np.arange(WIDTH)
    for ridge, colour in enumerate([(110, 120, 160), (70, 110, 100), (30, 70, 45)]):
        y = 170 + 45 * ridge + 25 * np.sin(x / (45 + 20 * ridge) + 2 * ridge) + 6 * np.sin(x / 13)
        draw.polygon([*zip(x.tolist(), y.tolist(), strict=True), (WIDTH, HEIGHT), (0, HEIGHT)], fill=colour)
    grain = np.random.default_rng(0).normal(0, 4, (HEIGHT, WIDTH, 1))  # gives the histograms a photograph's shape
    Image.fromarray((np.asarray(picture) + grain).clip(0, 255).astype(np.uint8)).save(path)
    return path

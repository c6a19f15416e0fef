"""Made-up programs in Chromium, styled by component libraries and by random style sheets."""

import random
import shutil
import subprocess
import tempfile
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tools.looks.layouts import Layouts
from tools.looks.painted import keep
from tools.looks.programs import FONTS, MONO_FONTS
from vision.boxes import Box
from vision.synthesis.assets import Assets, AssetWriter
from vision.synthesis.canvas import WHITE, Colour, Style, grey, ink_on, mix, shade

HERE = Path(__file__).parent
PACKAGES = "bootswatch@5 bulma@0.9 semantic-ui-css@2 uikit@3 98.css xp.css 7.css spectre.css bootstrap-icons@1"
# Each library's style sheets, how often it is used, and its classes for our kinds of control.
LIBRARIES: dict[str, tuple[float, dict[str, str]]] = {
    "bootswatch/dist/*/bootstrap.min.css": (4, {
        "button": "btn btn-sm btn-secondary", "default": "btn btn-sm btn-primary", "tick": "form-check-input",
        "field": "form-control form-control-sm", "list": "form-select form-select-sm", "slider": "form-range",
    }),
    "bulma/css/bulma.min.css": (0.6, {"button": "button", "default": "button is-link", "field": "input"}),
    "semantic-ui-css/semantic.min.css": (
        0.6, {"button": "ui button", "default": "ui primary button", "page": "ui form"}
    ),
    "uikit/dist/css/uikit.min.css": (0.6, {
        "button": "uk-button uk-button-default", "default": "uk-button uk-button-primary", "field": "uk-input",
        "list": "uk-select", "tick": "uk-checkbox", "slider": "uk-range",
    }),
    "spectre.css/dist/spectre.min.css": (0.5, {
        "button": "btn", "default": "btn btn-primary", "field": "form-input", "list": "form-select",
    }),
    "98.css/dist/98.css": (0.3, {"page": "labelled"}),
    "xp.css/dist/XP.css": (0.4, {"page": "labelled"}),
    "7.css/dist/7.css": (1.2, {"page": "labelled"}),
    "": (0.8, {}),  # the browser's own controls
    "own": (11, {"page": "own"}),
}  # fmt: skip
VIEWPORT = {"width": 1920, "height": 1080}


def fetch_libraries(folder: Path) -> Path:
    if not (folder / "node_modules").is_dir():
        command = ["npm", "install", "--ignore-scripts", "--no-save", "--legacy-peer-deps", f"--prefix={folder}"]
        subprocess.run([*command, *PACKAGES.split()], check=True)
    return folder / "node_modules"


@contextmanager
def browser() -> Iterator[Page]:
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
        page = chromium.new_page(viewport=VIEWPORT, offline=True)  # type: ignore[arg-type]
        yield page
        chromium.close()


def capture(page: Page, libraries: Path, layouts: Layouts, out: AssetWriter, rng: random.Random) -> None:
    pattern = rng.choices(list(LIBRARIES), [share for share, _ in LIBRARIES.values()])[0]
    sheets = [rng.choice(sorted(libraries.glob(pattern)))] if "/" in pattern else []
    look = _look(rng, recoloured=pattern == "own")
    look["classes"] = LIBRARIES[pattern][1]
    links = "".join(f'<link rel="stylesheet" href="{path.as_uri()}">' for path in (*sheets, HERE / "web_painter.css"))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "page.html"
        script = f'<script src="{(HERE / "web_painter.js").as_uri()}"></script>'
        file.write_text(f"<!doctype html>{links}{script}<body></body>", encoding="utf-8")
        page.goto(file.as_uri())
    session = page.context.new_cdp_session(page)

    def photograph() -> Image.Image:
        shot = session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return Image.open(BytesIO(b64decode(shot["data"]))).convert("RGB")

    popups = [node | {"framed": node["is"] == "dialog" and rng.random() < 0.5} for node in layouts.batch(0, 7, 3)]
    for nodes in [*([program] for program in layouts.batch(3, 0, 0)), popups[::2], popups[1::2]]:
        painted = page.evaluate("([nodes, look]) => paint(nodes, look)", [nodes, look])
        pictures = [photograph()]
        page.evaluate("document.body.classList.add('unlettered')")
        pictures.append(photograph())
        for node, (place, found) in zip(nodes, painted, strict=True):
            if (box := Box(*map(round, place))).inside(Box(0, 0, *pictures[0].size)) == 1:
                cut = [each.crop((box.x, box.y, box.right, box.bottom)) for each in pictures]
                keep(out, "web", node, cut, found, look["size"])
    session.detach()


def _look(rng: random.Random, recoloured: bool) -> dict[str, Any]:
    style = Style.random(Assets(), rng)
    paper = rng.choice([style.paper, style.paper, WHITE, grey(240), mix(grey(30), style.accent, 0.1)])
    dark, size = sum(paper) < 400, rng.choice([11, 12, 12, 13, 13, 14, 15])
    ink = ink_on(paper)
    colours: dict[str, Colour] = {
        "well": shade(paper, rng.choice([-14, -8, 0, 12, 22])) if dark else rng.choice([WHITE, WHITE, paper]),
        "face": mix(paper, ink, rng.choice([0, 0.06, 0.08, 0.12, 0.2])),
        "edge": mix(paper, ink, rng.uniform(0.12, 0.5)),
        "paper": paper,
        "ink": ink,
    }
    accents = {"accent": style.accent, "on-accent": ink_on(style.accent)}
    variables = {name: f"rgb{value}" for name, value in ((colours if recoloured else {}) | accents).items()}
    variables |= {"radius": f"{rng.choice([0, 0, 0, 2, 3, 4, 6, 14])}px", "pad": f"{rng.choice([1, 2, 2, 3, 5, 7])}px"}
    variables |= {"font": rng.choice(FONTS), "mono": rng.choice(MONO_FONTS), "size": f"{size}px"}
    variables |= {"icon": f"{rng.choice([14, 16, 16, 20, 24])}px", "mark": f"{rng.choice([11, 13, 13, 14, 16, 18])}px"}
    choices = {
        "buttons": ["boxed", "boxed", "boxed", "filled", "filled", "shaded", "capitals"],
        "fields": ["boxed", "boxed", "boxed", "filled", "underlined"],
        "lists": ["like-fields", "like-buttons"],
        "ticks": ["outlined", "outlined", "filled", "filled", "switch"],
        "tabs": ["boxed", "boxed", "underlined", "filled", "pills", "topped"],
        "headers": ["plain", "plain", "barred", "centred", "capitals"],
        "seams": ["lined", "lined", "wide", "toned"],
    }
    return {"variables": variables, "size": size, "choices": {key: rng.choice(each) for key, each in choices.items()}}

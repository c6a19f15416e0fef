"""Made-up programs in Qt's real widgets and styles."""

import json
import os
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

from tools.desktop.session import SYSTEM_PYTHON
from tools.looks.layouts import Layouts
from tools.looks.painted import keep
from tools.looks.programs import FONTS, MONO_FONTS
from vision.synthesis.assets import Assets, AssetWriter
from vision.synthesis.canvas import Style, ink_on, shade

STYLES = ["Fusion"] * 4 + ["Breeze", "Breeze", "Windows", "Adwaita", "Adwaita-Dark", "cleanlooks", "plastique"]
KVANTUM_THEMES = Path("/usr/share/Kvantum")


def capture(layouts: Layouts, out: AssetWriter, rng: random.Random) -> None:
    look, nodes = _look(rng), layouts.batch(programs=4, dialogs=9, menus=3)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "Kvantum").mkdir()
        theme = rng.choice(sorted(path.name for path in KVANTUM_THEMES.iterdir()))
        (folder / "Kvantum" / "kvantum.kvconfig").write_text(f"[General]\ntheme={theme}\n", encoding="utf-8")
        (folder / "job.json").write_text(json.dumps({"look": look, "layouts": nodes}), encoding="utf-8")
        places = {"XDG_CONFIG_HOME": name, "XDG_RUNTIME_DIR": name, "QT_QPA_PLATFORM": "offscreen"}
        command = [SYSTEM_PYTHON, "-I", str(Path(__file__).with_name("qt_painter.py")), name]
        subprocess.run(command, env=os.environ | places | {"QT_LOGGING_RULES": "*=false"}, check=True)
        for number, node in enumerate(nodes):
            pictures = [Image.open(folder / f"{number}{suffix}.ppm") for suffix in ("", "-other")]
            keep(out, "qt", node, pictures, json.loads((folder / f"{number}.json").read_bytes()), look["size"])


def _look(rng: random.Random) -> dict[str, Any]:
    name, style = rng.choice([*STYLES, *["kvantum"] * 5]), Style.random(Assets(), rng)
    colours = {
        **dict.fromkeys(["WindowText", "Text", "ButtonText"], ink_on(style.paper)),
        **{"Window": style.paper, "Base": style.well, "Button": shade(style.paper, rng.choice([-8, 0, 14]))},
        **{"AlternateBase": shade(style.well, -8), "Highlight": style.accent, "HighlightedText": ink_on(style.accent)},
    }
    return {
        "style": name,
        "colours": colours if not name.startswith(("kvantum", "Adwaita")) and rng.random() < 0.55 else None,
        "font": rng.choice(FONTS),
        "mono": rng.choice(MONO_FONTS),
        "size": rng.choice([11, 11, 12, 12, 13, 13, 14, 15]),
        "icon": rng.choice([16, 16, 22, 24, 24, 32]),
        "gap": rng.choice([0, 1, 3, 8]),
        "flat_tabs": rng.random() < 0.3,
    }

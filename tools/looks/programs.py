"""The programs to capture, each in a random look. Inkscape is left out, to test the detector on."""

import random
from dataclasses import replace
from pathlib import Path

from tools.desktop import App, Look, load_app

# name: (command, a pattern for its main window's title)
OTHERS = {
    "mousepad": (["mousepad", "--disable-server"], "- Mousepad$"),
    "geany": (["geany", "--new-instance", "--no-terminal"], "Geany.*instance|- Geany$"),
    "gnumeric": (["gnumeric", "--no-splash"], "- Gnumeric$"),
    "featherpad": (["featherpad", "--standalone"], "^Untitled|^FeatherPad$"),
    "writer": (["soffice", "--writer", "--norestore", "--nologo"], "LibreOffice Writer$"),
    "calc": (["soffice", "--calc", "--norestore", "--nologo"], "LibreOffice Calc$"),
}
SCREENS = [(1280, 720), (1280, 800), (1366, 768), (1440, 900), (1600, 900), (1920, 1080), (1920, 1080)]
FONTS = ["DejaVu Sans", "Liberation Sans", "Open Sans", "Inter", "Cantarell", "Roboto", "Carlito", "Tahoma"]
GTK2_THEMES = ["Clearlooks", "Redmond", "Mist", "Industrial", "ThinIce", "Raleigh"]
GTK3_THEMES = ["Adwaita", "Adwaita:dark", "Adwaita:dark", "HighContrast", "Arc", "Arc-Dark", "Greybird", "Numix"]
MONO_FONTS = ["DejaVu Sans Mono", "Liberation Mono", "Hack", "Inconsolata"]
GIMP_ICONS = {
    "Dark": ["Symbolic", "Symbolic", "Color", "Legacy", "Symbolic-High-Contrast"],
    "Gray": ["Symbolic", "Color", "Legacy", "Symbolic-Inverted", "Symbolic-High-Contrast"],
    "Light": ["Symbolic-Inverted", "Color", "Legacy", "Symbolic-Inverted-High-Contrast"],
    "System": ["Symbolic-Inverted", "Color", "Legacy"],
}


def with_random_look(program: str, fonts: Path, rng: random.Random) -> tuple[App, Look]:
    frames = sorted(path.parent.name for path in Path("/usr/share/themes").glob("*/openbox-3"))
    look = Look(
        *rng.choice(SCREENS),
        font=rng.choice(FONTS),
        font_size=rng.choice([8, 9, 9, 10, 10, 11, 12]),
        frame=rng.choice(frames),
        frame_buttons=rng.choice(["NLIMC", "CIML", "LC"]),
    )
    if program == "gimp":
        app = load_app("gimp")
        theme = rng.choice(["Dark", *GIMP_ICONS])
        settings = {
            "tool_groups": rng.choice(["yes", "no"]),
            "icon_size": rng.choice(["auto", "auto", "small", "medium", "large"]),
            "tooltips": "no",
        }
        look = replace(look, theme=theme, icons=rng.choice(GIMP_ICONS[theme]), settings=settings)
    else:
        command, title = OTHERS[program]
        environment = {"GTK_THEME": rng.choice(GTK3_THEMES), "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        environment["SAL_USE_VCLPLUGIN"] = "gtk3"
        plain: dict[str, dict[str, str]] = {"plain": {}}
        files = {".config/gtk-3.0/settings.ini": "[Settings]\ngtk-font-name = $font $font_size\n"}
        app = App(program, command, title, environment, files, {}, plain, plain, plain)
    files = {
        ".config/fontconfig/fonts.conf": f"<fontconfig><dir>{fonts}</dir></fontconfig>",
        ".gtkrc-2.0": app.files.get(".gtkrc-2.0", "") + f'gtk-theme-name = "{rng.choice(GTK2_THEMES)}"\n',
    }
    return replace(app, files=app.files | files), look

"""What differs between apps (read from apps/*.toml) and between looks."""

import tomllib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from string import Template

from tools.desktop.errors import DesktopError

APPS = Path(__file__).parent / "apps"


@dataclass(frozen=True)
class Look:
    """How the desktop and the app appear. An empty theme, icons or layout means the app's first."""

    width: int = 1600
    height: int = 900
    theme: str = ""
    icons: str = ""
    layout: str = ""
    font: str = "DejaVu Sans"
    font_size: int = 10
    frame: str = "Clearlooks"  # an Openbox theme
    frame_buttons: str = "NLIMC"  # Openbox's title layout; "CIML" puts the buttons on the left
    maximized: bool = True
    background: str = "#3a5570"
    settings: dict[str, str] = field(default_factory=dict)  # overrides the app's [settings]


@dataclass(frozen=True)
class App:
    """How to start one app. Themes, icons and layouts each map a name to values for the `$name`s in the templates."""

    name: str
    command: list[str]
    main_window: str  # a pattern that its title matches
    environment: dict[str, str]
    files: dict[str, str]  # templates, by their path under the home folder
    settings: dict[str, str]
    themes: dict[str, dict[str, str]]
    icons: dict[str, dict[str, str]]
    layouts: dict[str, dict[str, str]]

    def values(self, look: Look) -> dict[str, str]:
        """What the templates' `$name`s stand for in this look."""
        values = {key: str(value) for key, value in asdict(look).items()} | self.settings
        values |= {"window_width": str(look.width - 80), "window_height": str(look.height - 80)}  # unless maximized
        for kind, choices in (("theme", self.themes), ("icons", self.icons), ("layout", self.layouts)):
            chosen = values[kind] or next(iter(choices))
            if chosen not in choices:
                raise DesktopError(f"{self.name} has no {kind} {chosen!r}. Choose from: {', '.join(choices)}.")
            values |= {kind: chosen} | choices[chosen]
        values |= look.settings
        return {key: Template(value).safe_substitute(values) for key, value in values.items()}


def load_app(name: str) -> App:
    path = APPS / f"{name}.toml"
    if not path.is_file():
        known = ", ".join(sorted(file.stem for file in APPS.glob("*.toml")))
        raise DesktopError(f"No app is described as {name!r}. Choose from: {known}.")
    return App(name=name, **tomllib.loads(path.read_text(encoding="utf-8")))

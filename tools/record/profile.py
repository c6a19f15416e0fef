"""What the recorder knows about one app, read from apps/*.toml."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path

from tools.desktop import App, load_app

PROFILES = Path(__file__).parent / "apps"


@dataclass(frozen=True)
class Profile:
    name: str
    pack: str  # the sheet that holds the cues' names
    fit_key: str  # fits the picture to the canvas
    picture_size: str  # a pattern for its width and height in the main window's title, or else the size itself
    tools: dict[str, str]  # how a toolbox button's tooltip starts -> the tool
    panels: dict[str, str]  # a panel -> a caption or tooltip that only it shows
    buttonless_tools: dict[str, str] = field(default_factory=dict)  # a heading in the main window -> the tool
    bars: dict[str, str] = field(default_factory=dict)  # a window-wide panel -> "above" or "below" the toolbox
    menu_noise: str = "$^"  # a pattern for the changing part of a menu's caption
    themes: dict[str, dict[str, str]] = field(default_factory=dict)
    layouts: dict[str, dict[str, str]] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    append: dict[str, str] = field(default_factory=dict)  # to the app's configuration files

    def app(self) -> App:
        """The app, with the further themes and layouts that recordings use."""
        app = load_app(self.name)
        return replace(
            app,
            themes=app.themes | self.themes,
            layouts=app.layouts | self.layouts,
            settings=app.settings | self.settings,
            files=app.files | {name: app.files.get(name, "") + text for name, text in self.append.items()},
        )


def load_profile(app: str) -> Profile:
    return Profile(name=app, **tomllib.loads((PROFILES / f"{app}.toml").read_text(encoding="utf-8")))

"""One app's particulars, read from apps/APP.toml: what to open, how, and what to leave out."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from kg.errors import CuegraphError
from tools.desktop import Look

RECIPES = Path(__file__).parent / "apps"


@dataclass(frozen=True)
class Scene:
    """A freshly started app after some steps."""

    look: Look
    steps: list[str]


@dataclass(frozen=True)
class Surface:
    """A dialog, panel or tool, and how to bring its controls on screen."""

    name: str
    type: str
    scenes: list[str]  # the first in which its menu item is enabled is used
    opened_by: list[str] = field(default_factory=list)
    item: tuple[str, ...] = ()  # the menu path that opens it
    open: list[str] = field(default_factory=list)  # steps, after that item
    region: str = ""  # selects its widgets; empty for a window of its own
    frame: str = ""  # selects what its picture shows, where that is more than the region
    heading: str = ""  # selects a label that names it
    button: str = ""  # selects the button that chooses it; the tooltip describes it
    ignore: str = ""  # selects widgets that are not its own
    size: tuple[int, ...] = ()  # for a window that opens too small to read
    pages: list[str] = field(default_factory=list)  # rows of a list that act as tabs
    reveal: bool = False  # tick the check boxes that hide further controls
    popup: list[str] = field(default_factory=list)  # steps that open its own menu
    popup_root: str = "menu"
    close: list[str] = field(default_factory=list)
    restart: bool = False  # it leaves the app changed
    picture: bool = True
    options: bool = True


@dataclass(frozen=True)
class Family:
    """Surfaces that are opened alike. Each menu item that matches `items` gives one."""

    name: str  # "{} Dialog", where {} is the item's caption
    fields: dict[str, Any]
    items: list[str]
    but: list[str]


@dataclass(frozen=True)
class MenuRules:
    skip: list[str] = field(default_factory=list)  # globs over item names
    rewrite: dict[str, str] = field(default_factory=dict)  # a pattern in captions -> its replacement


@dataclass(frozen=True)
class OptionRules:
    skip: list[str] = field(default_factory=list)  # globs over option names
    folded: list[str] = field(default_factory=list)  # expanders that are left shut
    by_value: dict[str, str] = field(default_factory=dict)  # a pattern of a dropdown list's value -> its caption
    captions: dict[str, str] = field(default_factory=dict)  # a caption as read -> the text that stands beside it
    by_siblings: dict[str, list[str]] = field(default_factory=dict)  # a caption -> the roles in a nameless button's box
    rename: dict[str, str] = field(default_factory=dict)  # an option's name -> its caption and widget
    painted: list[str] = field(default_factory=list)  # programs that hold the captions which widgets paint


@dataclass(frozen=True)
class Recipe:
    app: str
    title: str
    output: str
    scenes: dict[str, Scene]
    families: dict[str, Family]
    surfaces: list[Surface]
    menus: MenuRules
    options: OptionRules
    names: dict[str, str] = field(default_factory=dict)  # menu item -> its surface's name, where the rule won't do
    icon_looks: list[Look] = field(default_factory=list)
    subtitle: str = ""  # selects the heading that a dialog shows under its title bar
    title_noise: str = ""  # a pattern for the part of a window title that names the document
    needs_picture: bool = False  # start the app with a picture open
    pointer_menus: bool = False  # click through menus; GTK 3 stops answering if AT-SPI opens a modal dialog
    images: bool = True

    @property
    def glossary(self) -> Path:
        return RECIPES / f"{self.app}.glossary.csv"


def matches(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def load_recipe(app: str) -> Recipe:
    path = RECIPES / f"{app}.toml"
    if not path.is_file():
        known = ", ".join(sorted(file.stem for file in RECIPES.glob("*.toml")))
        raise CuegraphError(f"There is no recipe for {app!r}. Choose from: {known}.")
    try:
        return _recipe(app, tomllib.loads(path.read_text(encoding="utf-8")))
    except (tomllib.TOMLDecodeError, TypeError, KeyError) as error:
        raise CuegraphError(f"{path.name} is not a valid recipe: {error}. docs/harvesting.md lists the keys.") from None


def _recipe(app: str, data: dict[str, Any]) -> Recipe:
    scenes = {name: Scene(Look(**each.get("look", {})), each.get("steps", [])) for name, each in data["scenes"].items()}
    families = {
        key: Family(name=each.pop("name", "{}"), items=each.pop("items", []), but=each.pop("but", []), fields=each)
        for key, each in data["families"].items()
    }
    surfaces = [
        Surface(**families[family].fields | each | {"name": name, "item": tuple(each.get("item", ()))})
        for family, members in data.get("surfaces", {}).items()
        for name, each in members.items()
    ]
    parsed: dict[str, Any] = {
        "scenes": scenes,
        "families": families,
        "surfaces": surfaces,
        "menus": MenuRules(**data.get("menus", {})),
        "options": OptionRules(**data.get("options", {})),
        "icon_looks": [Look(**look) for look in data.get("icon_looks", [])],
    }
    return Recipe(app=app, **data | parsed)

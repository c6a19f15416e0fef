"""Drive the app through a recipe, and store what it shows. What is already stored is not visited again."""

import logging
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

from kg.runtime.progress import track
from tools.desktop import Desktop, DesktopError, Node, Window, launch
from tools.harvest.captures import Capture, Store
from tools.harvest.menus import Entry
from tools.harvest.pages import overflows, read_pages
from tools.harvest.recipe import Recipe, Scene, Surface
from tools.harvest.sample import draw_sample
from tools.harvest.steps import click_through, find, perform, select

log = logging.getLogger("cuegraph")
ATTEMPTS = 2


@contextmanager
def staged(recipe: Recipe, scene: Scene, store: Store) -> Iterator[Desktop]:
    files = [draw_sample(store.folder)] if recipe.needs_picture else []
    with launch(recipe.app, scene.look, files) as desktop:
        perform(desktop, scene.steps)
        yield desktop


def survey_menus(recipe: Recipe, store: Store) -> Node:
    if (menu_bar := store.menus()) is None:
        with staged(recipe, next(iter(recipe.scenes.values())), store) as desktop:
            menu_bar = desktop.tree(desktop.menu_bar(), hidden=True, prune=())
        store.save_menus(menu_bar)
    return menu_bar


def survey_surfaces(recipe: Recipe, surfaces: list[Surface], store: Store) -> None:
    for name, scene in recipe.scenes.items():
        for _ in range(ATTEMPTS):
            waiting = [surface for surface in surfaces if name in surface.scenes and surface.name not in store]
            queue = iter(track(waiting, f"Scene {name}"))
            while first := next(queue, None):
                with staged(recipe, scene, store) as desktop:
                    surface: Surface | None = first
                    while surface and _visit(desktop, surface, recipe, store):
                        surface = next(queue, None)


def survey_icons(recipe: Recipe, tools: dict[str, Entry], store: Store) -> None:
    """Cut out each tool's button, known by its menu item's tooltip, while another tool is the active one."""
    for look in track(recipe.icon_looks, "Icons"):
        if all(store.icon(tool, look.icons).is_file() for tool in tools):
            continue
        with staged(recipe, Scene(look, []), store) as desktop:
            desktop.move((0, 0))
            for active in list(tools)[:2]:
                desktop.activate(desktop.menu_item(*tools[active].path))
                time.sleep(0.5)
                buttons = {node.description: node.box for node in desktop.tree().walk()}
                for tool, entry in tools.items():
                    if tool != active and entry.tooltip in buttons:
                        desktop.screenshot(buttons[entry.tooltip]).save(store.icon(tool, look.icons))
        icons = [store.icon(tool, look.icons) for tool in tools]
        if len({icon.read_bytes() for icon in icons if icon.is_file()}) < len(icons) / 2:
            for icon in icons:
                icon.unlink(missing_ok=True)
            raise DesktopError(f"The {look.icons} icons did not load. Is librsvg2-common installed?")


def _visit(desktop: Desktop, surface: Surface, recipe: Recipe, store: Store) -> bool:
    """Capture one surface, if this scene enables it. Says whether the app is fit for the next."""
    try:
        if surface.item:
            item = desktop.menu_item(*surface.item)
            if "sensitive" not in item.states:
                return True
            if recipe.pointer_menus:
                click_through(desktop, surface.item)
            else:
                desktop.activate(item)
            time.sleep(0.3)
        store.save(surface.name, _capture(desktop, surface, recipe))
        if surface.restart:
            return False
        perform(desktop, surface.close)
        # A dialog left open would be taken for the next one.
        while dialogs := desktop.dialogs():
            desktop.close(dialogs[-1], timeout=15)
    except (DesktopError, subprocess.TimeoutExpired) as error:
        log.warning("%s: %s", surface.name, error)
        return False
    return True


def _capture(desktop: Desktop, surface: Surface, recipe: Recipe) -> Capture:
    perform(desktop, surface.open)
    tooltip = ""
    if surface.button:
        tooltip = find(desktop, surface.button).description
        perform(desktop, [f"click {surface.button}"])
    desktop.move((0, 0))  # a resting pointer raises tooltips
    titles = [find(desktop, surface.heading).caption] if surface.heading else []
    if surface.region:
        desktop.settle()
        root = find(desktop, surface.region)
        picture = desktop.screenshot(find(desktop, surface.frame).box if surface.frame else root.box)
    else:
        window = desktop.wait_for_window(timeout=20)
        desktop.settle(window.box)
        window = desktop.place(desktop.wait_for_window(), 40, 10, *surface.size)
        titles.append(window.title)
        root = desktop.window_tree(window)
        picture = desktop.wait(lambda: _drawn(desktop, window), f"{window.title!r} to be drawn", timeout=60)
        if overflows(root) or surface.pages:
            desktop.place(window, 40, 10, window.client.width + 100, desktop.look.height - 60)
    pages = list(read_pages(desktop, root, surface, recipe.options.folded))
    return Capture(picture, pages, titles, tooltip, _popup(desktop, surface) if surface.popup else None)


def _drawn(desktop: Desktop, window: Window) -> Image.Image | None:
    """A dialog stays blank while its filter's preview keeps the app busy."""
    blank = desktop.screenshot(window.client).getcolors(2)
    return None if blank else desktop.settle(window.box, pause=0.15)


def _popup(desktop: Desktop, surface: Surface) -> Node | None:
    perform(desktop, surface.popup)
    popup = desktop.wait(lambda: select(desktop.tree(depth=2), "window > menu > .."), "a popup menu", timeout=5)
    menu = select(desktop.tree(popup, hidden=True, prune=()), surface.popup_root)
    perform(desktop, ["key Escape"])
    return menu

"""Menus and dialogs of any program with a menu bar, each cut out on its own."""

import random
import re
import time
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from tools.desktop import App, Desktop, DesktopError, Look, Node, launch
from tools.desktop.places import middle, window_box
from tools.looks.docks import plain_picture, tool_items
from tools.looks.widgets import control_regions
from vision.boxes import Box
from vision.synthesis.assets import AssetWriter, Region

MENUS, DIALOGS = 6, 12
# These reach outside the program, or take long.
AVOIDED = re.compile(
    r"print|page setup|help|mail|location|web|scan|screenshot|plug-?in|fu|build|animation|macro|update|donat|exit|quit",
    re.I,
)
ON_CANVAS = ["Rotate", "Scale", "Shear", "Perspective", "Unified Transform", "3D Transform"]


def capture(app: App, look: Look, out: AssetWriter, rng: random.Random) -> None:
    look = replace(look, settings=look.settings | {"tooltips": "yes"})
    with plain_picture(rng) as picture, launch(app, look, [picture] if app.name == "gimp" else []) as desktop:
        if app.name != "gimp":
            screen = desktop.screenshot()
            out.add("window", screen, regions=control_regions(desktop.tree(), Box(0, 0, *screen.size)))
        bar = desktop.wait(desktop.menu_bar, "the menu bar")
        tops = [top for top in bar.children if top.showing and not AVOIDED.search(top.name)]
        for top in rng.sample(tops, min(MENUS, len(tops))):
            _menus(desktop, top, out, rng)
        if app.name == "gimp":
            _tooltips(desktop, out, rng)
            _on_canvas(desktop, out, rng)
        openers = [found for top in tops if (found := _openers(desktop, top))]
        for item in {
            (chosen := rng.choice(rng.choice(openers))).id: chosen for _ in range(DIALOGS if openers else 0)
        }.values():
            _dialog(desktop, item, out)


def _openers(desktop: Desktop, top: Node) -> list[Node]:
    return [
        item
        for item in desktop.tree(top, hidden=True, prune=()).find_all("menu item")
        if item.name.strip().endswith(("...", "…"))
        and "sensitive" in item.states
        and not any(AVOIDED.search(node.name) for node in (item, *item.ancestors()))
    ]


def _popups(desktop: Desktop, tooltips: bool = False) -> list[Box]:
    boxes = []
    for window in re.findall(
        r"^ +(0x[0-9a-f]+) .* \d{2,}x\d{2,}\+", desktop.run("xwininfo", "-root", "-children"), re.M
    ):
        info = desktop.run("xwininfo", "-id", window, check=False)
        if "IsViewable" not in info or "Override Redirect State: yes" not in info:
            continue
        if ("TOOLTIP" in desktop.run("xprop", "-id", window, "_NET_WM_WINDOW_TYPE", check=False)) == tooltips:
            boxes.append(window_box(info))
    return [box for box in boxes if box.x >= 0 and (tooltips or box.height > 36)]


def _menus(desktop: Desktop, top: Node, out: AssetWriter, rng: random.Random) -> None:
    desktop.click(top.box)
    time.sleep(0.5)
    for menu in _popups(desktop)[:1]:
        desktop.move((middle(menu)[0], rng.randrange(menu.y, menu.bottom)))
        time.sleep(0.6)
        for box in _popups(desktop):
            out.add("menu", desktop.screenshot(box), family="gimp" if desktop.app.name == "gimp" else "desktop")
    desktop.key("Escape", "Escape", "Escape")


def _tooltips(desktop: Desktop, out: AssetWriter, rng: random.Random) -> None:
    """Capture tooltips, which the detector must learn not to take for menus."""
    for button in rng.sample(desktop.tree().find_all("toggle button"), 4):
        desktop.move(button.box)
        time.sleep(1)
        for box in _popups(desktop, tooltips=True):
            out.add("tooltip", desktop.screenshot(box))


def _dialog(desktop: Desktop, item: Node, out: AssetWriter) -> None:
    family = "gimp" if desktop.app.name == "gimp" else "desktop"
    with suppress(DesktopError):
        desktop.activate(item)
        desktop.wait_for_window(timeout=4)
        desktop.settle()
        window = desktop.place(desktop.wait_for_window(timeout=1), 0, 0)
        client = Region("window", window.client.shift(-window.box.x, -window.box.y))
        picture = desktop.settle(window.box)
        controls = control_regions(desktop.window_tree(window), window.box)
        out.add("dialog", picture, window.title, [client, *(controls if len(controls) > 1 else ())], family)
    for window in reversed(desktop.dialogs()):
        desktop.close(window, timeout=5)


def _on_canvas(desktop: Desktop, out: AssetWriter, rng: random.Random) -> None:
    """Transform tools put a dialog with no window of its own in a corner of the canvas."""
    tools = {item.caption: item for item in tool_items(desktop)}
    desktop.click((desktop.look.width // 2, desktop.look.height // 2), button=2)
    desktop.key(*["minus"] * 5)
    for name in rng.sample(ON_CANVAS, 3):
        before = desktop.settle()
        desktop.activate(tools[name])
        desktop.click((desktop.look.width // 2, desktop.look.height // 2))
        after = desktop.settle()
        # It is not in the accessibility tree either: it is the largest change away from the tool options.
        changed = np.any(np.asarray(before) != np.asarray(after), axis=2).astype(np.uint8)
        boxes = [Box(*map(int, row[:4])) for row in cv2.connectedComponentsWithStats(changed)[2][1:]]
        boxes = [box for box in boxes if box.x > desktop.look.width / 3 and min(box[2:]) > 80]
        if boxes and not desktop.dialogs():
            box = max(boxes, key=lambda box: box.area)
            out.add("dialog", Image.fromarray(box.crop(np.asarray(after))), name, [Region("canvas", box)], "gimp")
        desktop.activate(tools["Move"])
    desktop.settle()

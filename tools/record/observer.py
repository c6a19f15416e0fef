"""Read the ground truth from the X server and the accessibility tree, never from pixels."""

import math
import re
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from tools.desktop import Desktop, Node, Window
from tools.desktop.places import holds, middle
from tools.desktop.tree import MENU_ROLES
from tools.record.profile import Profile
from tools.record.screen import Screen, Surface
from tools.record.script import ScriptError
from tools.record.truth import Sight, hidden
from vision.boxes import Box

CANVAS_ROLES = ("panel", "drawing area")
MENU_MARGIN = 30  # pixels; a scroll arrow fits in it
WORKING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
BUTTON_ROLES = ("toggle button", "radio button")


def words(node: Node) -> list[str]:
    return [text for text in (node.caption, node.description) if text]


def fills(items: list[Node], popup: Box) -> bool:
    """Whether these are the items of this pop-up. In one that scrolls, they run past its bottom."""
    if not items:
        return False
    first, last = items[0].box, items[-1].box
    margins = first.x - popup.x, popup.right - first.right, first.y - popup.y
    return all(0 <= margin < MENU_MARGIN for margin in margins) and popup.bottom - last.bottom < MENU_MARGIN


class Observer:
    def __init__(self, desktop: Desktop, screen: Screen, profile: Profile) -> None:
        self.desktop = desktop
        self.screen = screen
        self.profile = profile
        self.names: dict[int, str | None] = {}  # of dialogs, by window or widget id, as the script gave them
        self.surfaces: list[Surface] = []
        self.sights: list[Sight] = []
        self.main = desktop.window_tree(desktop.main_window())

    def await_idle(self, timeout: float = 60) -> None:
        """Wait until the app and its plug-ins are idle, however busy the machine is."""
        deadline, quiet = time.monotonic() + timeout, 0
        while quiet < 5 and time.monotonic() < deadline:
            time.sleep(0.015)
            with suppress(psutil.Error):
                app = psutil.Process(self.desktop.process.pid if self.desktop.process else None)
                threads = (thread for process in (app, *app.children()) for thread in process.threads())
                busy = any(psutil.Process(thread.id).status() in WORKING for thread in threads)
                quiet = 0 if busy else quiet + 1

    def look(self, docks: bool = True) -> None:
        """Bring `sights` up to date. Docks are slow to read, and only a click or a key changes them."""
        self.await_idle()
        self.surfaces = self.screen.surfaces()
        if docks:
            self.read_main_window()
        panels = list(self._panels())
        layers = [*panels, *self._dialogs(), *self._menus()]
        screen = Box(0, 0, self.desktop.look.width, self.desktop.look.height)
        boxes = [sight.box.clip(screen) for sight in layers if sight.box]
        self.sights = [
            Sight(sight.type, sight.name, box, sight.title)
            for index, (sight, box) in enumerate(zip(layers, boxes, strict=True))
            if not hidden(box, boxes[index + 1 :])
        ]
        self.sights.append(self._tool(covers=boxes[len(panels) :]))

    def read_main_window(self) -> None:
        self.main = self.desktop.tree(self.main, prune=("menu", "tree table"))

    def tool_buttons(self) -> list[tuple[str, Node]]:
        return [
            (name, node)
            for node in self.main.walk()
            if node.role in BUTTON_ROLES and node.parent
            for text in (words(node) or words(node.parent))[-1:]
            for start, name in self.profile.tools.items()
            if text.startswith(start)
        ]

    def canvas(self) -> Node:
        """The largest area that is either a leaf or holds only overlays, which never touch its corner."""
        areas = (
            node
            for node in self.main.walk()
            if node.role in CANVAS_ROLES and all(child.box.x > node.box.x + 4 for child in node.children)
        )
        return max(areas, key=lambda node: node.box.area)

    def picture(self) -> Box:
        """Where the picture lies when it is fitted to the canvas."""
        size = re.search(self.profile.picture_size, self.desktop.main_window().title)
        width, height = map(int, (size[0] if size else self.profile.picture_size).split("x"))
        canvas = self.canvas().box
        zoom = min(canvas.width / width, canvas.height / height)
        width, height = round(width * zoom), round(height * zoom)
        return Box(middle(canvas)[0] - width // 2, middle(canvas)[1] - height // 2, width, height)

    def dialogs(self) -> list[Node | Window]:
        """The open dialogs: those drawn on the canvas, then those with a window, bottom first."""
        overlays = [node for node in self.canvas().children if node.id in self.names]
        return [*overlays, *self.desktop.dialogs()]

    def _tool(self, covers: list[Box]) -> Sight:
        for name, button in self.tool_buttons():
            if "checked" in button.states:
                return Sight("tool", name, None if hidden(button.box, covers) else button.box)
        headings = (self.profile.buttonless_tools.get(label.caption) for label in self.main.find_all("label"))
        return Sight("tool", next(filter(None, headings), None), None)

    def _dialogs(self) -> Iterator[Sight]:
        for dialog in self.dialogs():
            title = dialog.title if isinstance(dialog, Window) else ""
            if dialog.id not in self.names:
                raise ScriptError(f"The window {title!r} opened unannounced. Add '-> opens NAME' to the step.")
            name = self.names[dialog.id]
            yield Sight("panel" if name and name.endswith(" Panel") else "dialog", name, dialog.box, title)

    def _panels(self) -> Iterator[Sight]:
        buttons = [button for _, button in self.tool_buttons()]
        books = [book for book in self.main.find_all("page tab list") if self._is_dock(book)]
        if buttons:
            toolbox = self._toolbox(buttons)
            yield Sight("panel", "Toolbox Panel", toolbox)
            for name, side in self.profile.bars.items():
                yield Sight("panel", name, self._bar(toolbox.y - 12 if side == "above" else toolbox.bottom + 12))
        for book in books:
            front = [tab for tab in book.children if tab.children]
            texts = [text for tab in front for node in tab.walk() for text in words(node)]
            names = [name for name, mark in self.profile.panels.items() if any(re.match(mark, t) for t in texts)]
            if not names:
                raise ScriptError(f"A panel shows {texts}. Add it to [panels] in apps/{self.profile.name}.toml.")
            yield Sight("panel" if names[0].endswith(" Panel") else "dialog", names[0], book.box)

    def _is_dock(self, book: Node) -> bool:
        nested = any(node.role == "page tab list" for node in book.ancestors())
        return not nested and not holds(book.box, middle(self.canvas().box))

    def _toolbox(self, buttons: list[Node]) -> Box:
        """The outermost container of the buttons that holds neither a dock nor the canvas."""
        centre = middle(self.canvas().box)
        containers = (
            node for node in buttons[0].ancestors() if not node.find("page tab list") and not holds(node.box, centre)
        )
        return list(containers)[-1].box

    def _bar(self, y: int) -> Box:
        """The thinnest widget that spans the window at this height."""
        left, right = self.main.box.x + 10, self.main.box.right - 10
        spanning = (node.box for node in self.main.walk() if all(holds(node.box, (x, y)) for x in (left, right)))
        return min(spanning, key=lambda box: box.height)

    def items(self, menu: Node) -> list[Node]:
        """An open menu's items, which GTK 2 does not mark as showing."""
        items = self.desktop.tree(menu, depth=1, hidden=True, prune=()).children
        return [item for item in items if "visible" in item.states and item.role in MENU_ROLES]

    def caption(self, item: Node) -> str:
        return re.sub(self.profile.menu_noise, "", item.caption)

    def _menus(self) -> Iterator[Sight]:
        """A pop-up is named after the item whose own items fill it. Context menus have no such item."""
        popups = [surface.box for surface in self.surfaces if surface.kind.endswith("menu")]
        bar = self.desktop.menu_bar() if popups else None
        items, path = bar.children if bar else [], []
        for box in popups:
            pointer = self.desktop.pointer()
            submenus = (item for item in items if item.role == "menu")
            owners = sorted(submenus, key=lambda item: math.dist(middle(item.box), pointer))
            filled = ((owner, found) for owner in owners if fills(found := self.items(owner), box))
            owner, items = next(filled, (None, []))
            if owner:
                path.append(self.caption(owner))
            yield Sight("menu", "-".join(path) if owner else None, box)

"""A running app: its windows, widgets, pointer, keyboard and pixels."""

import json
import re
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from PIL import Image, ImageChops, ImageGrab

from tools.desktop.apps import App, Look
from tools.desktop.errors import DesktopError
from tools.desktop.places import Point, middle, window_box
from tools.desktop.tree import MENU_ROLES, Node, clean
from vision.boxes import Box

T = TypeVar("T")
Target = Box | Point

BULKY_ROLES = ("menu", "table", "tree table")
CARET_PIXELS = 60  # a blinking caret changes no more than this


@dataclass(frozen=True)
class Window:
    """A window that the window manager frames."""

    id: int
    title: str
    box: Box  # with the frame and title bar
    client: Box  # without them


class Desktop:
    """Made by `launch`."""

    def __init__(self, app: App, look: Look, home: Path, env: dict[str, str], server: "subprocess.Popen[str]") -> None:
        self.app = app
        self.look = look
        self.home = home
        self.env = env
        self.display = env["DISPLAY"]
        self.process: subprocess.Popen[str] | None = None
        self._server = server
        self._menu_bar: Node | None = None

    def run(self, *command: str, check: bool = True) -> str:
        """Run a program on this display and return its output."""
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, errors="replace", timeout=120)
        if check and done.returncode:
            raise DesktopError(f"{' '.join(command)} failed: {done.stderr.strip()}")
        return done.stdout

    def wait(self, condition: Callable[[], T | None], what: str, timeout: float = 30) -> T:
        """Poll until `condition` gives something true, and return that."""
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            if self.process and self.process.poll() is not None:
                raise DesktopError(f"{self.app.name} ended while waiting for {what}.")
            if time.monotonic() > deadline:
                titles = [window.title for window in self.windows()]
                raise DesktopError(f"Waited {timeout:g} s for {what}. Open windows: {titles}.")
            time.sleep(0.1)
        return result

    # Widgets

    def tree(
        self, root: Node | None = None, *, depth: int = 99, hidden: bool = False, prune: Iterable[str] = BULKY_ROLES
    ) -> Node:
        """Read `root` afresh, or all windows. Widgets out of sight need `hidden`; roles in `prune` get no children."""
        listing = "" if root else self.run("wmctrl", "-lp", check=False)
        processes = [int(line.split()[2]) for line in listing.splitlines()] + (
            [self.process.pid] if self.process else []
        )
        data = self._ask("read", root, depth=depth, hidden=hidden, prune=list(prune), processes=processes)
        if data is None:
            raise DesktopError(f"The widget is gone or out of sight: {root}")
        return Node.from_json(data)

    def window_tree(self, window: Window, *, hidden: bool = False, prune: Iterable[str] = BULKY_ROLES) -> Node:
        """The widgets of one window."""

        def top() -> Node | None:
            tops = self.tree(depth=1).children
            named = [node for node in tops if node.name == window.title]
            placed = [node for node in named or tops if node.box in (window.box, window.client)]
            return next(iter(placed or named), None)

        return self.tree(self.wait(top, f"the widgets of {window.title!r}"), hidden=hidden, prune=prune)

    def menu_bar(self) -> Node | None:
        """The main window's menu bar with its top menus."""
        if self._menu_bar is None:
            self._menu_bar = self.tree(depth=5, prune=["menu bar"]).find("menu bar")
        return self._menu_bar and self.tree(self._menu_bar, depth=1)

    def menu_item(self, *path: str) -> Node:
        """The item at a path such as ("Image", "Scale Image"). It has a box while its menu is open."""
        node = self.wait(self.menu_bar, "the menu bar")
        for caption in path:
            items = [n for n in self.tree(node, depth=1, hidden=True, prune=()).children if n.role in MENU_ROLES]
            matches = [item for item in items if item.caption == clean(caption)]
            if not matches:
                raise DesktopError(f"No {caption!r} in {path}. Choose from: {[item.caption for item in items]}.")
            node = max(matches, key=lambda item: "visible" in item.states)
        return node

    def activate(self, node: Node) -> None:
        """Trigger a button or menu item without the pointer."""
        self._ask("activate", node)

    def select(self, node: Node) -> None:
        """Bring a tab to the front without the pointer."""
        self._ask("select", node)

    def _ask(self, do: str, node: Node | None, **arguments: object) -> Any:
        requests, replies = self._server.stdin, self._server.stdout
        if self._server.poll() is not None or not (requests and replies):
            raise DesktopError("The AT-SPI reader has ended. Is python3-pyatspi installed?")
        requests.write(json.dumps({"do": do, "id": node.id if node else 0, **arguments}) + "\n")
        requests.flush()
        reply = json.loads(replies.readline() or '{"error": "the reader ended; is python3-pyatspi installed?"}')
        if "error" in reply:
            raise DesktopError(f"AT-SPI could not {do} {node}: {reply['error']}")
        return reply["result"]

    # Windows

    def windows(self) -> list[Window]:
        """The visible framed windows, bottom first. Menus and tooltips are not among them."""
        ids = re.findall(r"0x[0-9a-f]+", self.run("xprop", "-root", "_NET_CLIENT_LIST_STACKING"))
        return [window for window_id in ids if (window := self._window(int(window_id, 16)))]

    def _window(self, window_id: int) -> Window | None:
        info = self.run("xwininfo", "-id", str(window_id), "-stats", "-wm", check=False)
        title = re.search(r'Window id: \S+ "(.*)"', info)
        if not title or "IsViewable" not in info:
            return None
        client = window_box(info)
        extents = re.search(r"Frame extents: (\d+), (\d+), (\d+), (\d+)", info)
        left, right, top, bottom = map(int, extents.groups()) if extents else (0, 0, 0, 0)
        box = Box(client.x - left, client.y - top, client.width + left + right, client.height + top + bottom)
        return Window(window_id, title[1], box, client)

    def find_main_window(self) -> Window | None:
        return next((window for window in self.windows() if re.search(self.app.main_window, window.title)), None)

    def main_window(self) -> Window:
        return self.wait(self.find_main_window, "the main window")

    def dialogs(self) -> list[Window]:
        """Every window but the main one."""
        return [window for window in self.windows() if not re.search(self.app.main_window, window.title)]

    def wait_for_window(self, title: str = "", timeout: float = 30) -> Window:
        """The topmost dialog whose title contains `title`."""
        return self.wait(
            lambda: next((window for window in reversed(self.dialogs()) if title in window.title), None),
            f"a window titled {title!r}",
            timeout,
        )

    def wait_closed(self, window: Window, timeout: float = 30) -> None:
        self.wait(lambda: self._window(window.id) is None, f"{window.title!r} to close", timeout)

    def close(self, window: Window, timeout: float = 30) -> None:
        """Close a window as its title bar's button does."""
        self.run("wmctrl", "-ic", str(window.id), check=False)
        self.wait_closed(window, timeout)

    def place(self, window: Window, x: int, y: int, width: int = -1, height: int = -1) -> Window:
        """Move a window's frame, and resize it if asked."""
        self.run("wmctrl", "-ir", str(window.id), "-e", f"1,{x},{y},{width},{height}")
        time.sleep(0.2)
        return self.wait(lambda: self._window(window.id), f"{window.title!r} to move")

    # Pointer and keys

    def xdotool(self, *arguments: object) -> str:
        return self.run("xdotool", *map(str, arguments))

    def pointer(self) -> Point:
        x, y = re.findall(r"\d+", self.xdotool("getmouselocation"))[:2]
        return int(x), int(y)

    def move(self, target: Target) -> None:
        self.xdotool("mousemove", *(middle(target) if isinstance(target, Box) else target))

    def click(self, target: Target | None = None, button: int = 1, times: int = 1) -> None:
        """Buttons: 1 left, 2 middle, 3 right, 4 and 5 the wheel."""
        if target:
            self.move(target)
        self.xdotool("click", "--repeat", times, "--delay", 60, button)

    def key(self, *keys: str) -> None:
        """Press keys in xdotool's spelling: "ctrl+shift+e", "Return"."""
        self.xdotool("key", *keys)

    def type(self, text: str, delay_ms: int = 30) -> None:
        self.xdotool("type", "--delay", delay_ms, "--", text)

    # Pixels

    def screenshot(self, box: Box | None = None) -> Image.Image:
        """The screen, or the part of `box` that is on it, without the pointer."""
        screen = ImageGrab.grab(xdisplay=self.display)
        if box is None:
            return screen
        return screen.crop((max(box.x, 0), max(box.y, 0), min(box.right, screen.width), min(box.bottom, screen.height)))

    def settle(self, box: Box | None = None, pause: float = 0.25, timeout: float = 4) -> Image.Image:
        """Wait until the picture stops changing (a selection's outline never does), and return it."""
        deadline = time.monotonic() + timeout
        after = self.screenshot(box)
        while time.monotonic() < deadline:
            time.sleep(pause)
            before, after = after, self.screenshot(box)
            if sum(ImageChops.difference(before, after).convert("L").histogram()[1:]) <= CARET_PIXELS:
                break
        return after

"""The two small languages of a recipe: selectors find a widget, and steps act on the app."""

import re
import time

from tools.desktop import Desktop, DesktopError, Node
from tools.desktop.places import Point, middle

BUTTONS = {"click": (1, 1), "double-click": (1, 2), "right-click": (3, 1)}
PART = re.compile(r"(?P<role>[a-z ]*)(?::(?P<pattern>.*?))?(?:\[(?P<index>-?\d+)\])?")


def select(root: Node, selector: str) -> Node | None:
    """Follow "role:pattern[index] > ..." down from `root`. The pattern is searched for in captions and tooltips."""
    node = root
    for part in selector.split(" > "):
        if part == "..":
            node = node.parent or node
            continue
        if (wanted := PART.fullmatch(part)) is None:
            raise DesktopError(f"{part!r} in {selector!r} is not of the form role:pattern[index].")
        found = [
            each
            for each in node.find_all(wanted["role"] or None)
            if each is not node
            and any(re.search(wanted["pattern"] or "", text) for text in (each.caption, each.description))
        ]
        index = int(wanted["index"] or 0)
        if not -len(found) <= index < len(found):
            return None
        node = found[index]
    return node


def find(desktop: Desktop, selector: str) -> Node:
    """Wait for a widget, in any window."""
    return desktop.wait(lambda: select(desktop.tree(prune=()), selector), repr(selector), timeout=10)


def perform(desktop: Desktop, steps: list[str]) -> None:
    for step in steps:
        verb, _, argument = step.partition(" ")
        match verb:
            case "menu":
                desktop.activate(desktop.menu_item(*argument.split(" > ")))
            case "press":
                desktop.activate(find(desktop, argument))
            case "click" | "double-click" | "right-click":
                desktop.click(_point(desktop, argument), *BUTTONS[verb])
            case "drag":
                target, _, offset = argument.rpartition(" by ")
                desktop.move(_point(desktop, target))
                half = [int(pixels) // 2 for pixels in offset.split(",")]
                desktop.xdotool("mousedown", 1, *["sleep", 0.2, "mousemove_relative", "--", *half] * 2, "mouseup", 1)
            case "key":
                desktop.key(*argument.split())
            case "type":
                desktop.type(argument)
            case "await":
                desktop.settle(desktop.wait_for_window(argument).box)
            case _:
                raise DesktopError(f"{step!r} is not a step. docs/harvesting.md lists them.")
        time.sleep(0.4)


def click_through(desktop: Desktop, path: tuple[str, ...]) -> None:
    """Choose a menu item with the pointer."""
    for depth in range(1, len(path) + 1):
        desktop.click(desktop.menu_item(*path[:depth]).box)
        time.sleep(0.6)


def _point(desktop: Desktop, target: str) -> Point:
    """A widget's centre, or with " @x,y" a point in it; negative numbers count from the right and the bottom."""
    selector, _, offset = target.partition(" @")
    box = find(desktop, selector).box
    if not offset:
        return middle(box)
    x, y = map(int, offset.split(","))
    return box.x + x % box.width, box.y + y % box.height

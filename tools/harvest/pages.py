"""Read all of a surface's controls: those in sight, behind tabs, in expanders and under check boxes."""

import time
from collections.abc import Iterator

from tools.desktop import Desktop, Node
from tools.harvest.captures import Page
from tools.harvest.recipe import Surface

MAX_PAGES = 30


def read_pages(desktop: Desktop, root: Node, surface: Surface, folded: list[str]) -> Iterator[Page]:
    """Leaves the surface changed, so take its picture first."""
    visited: set[int] = set()
    rows = list(surface.pages)
    for _ in range(MAX_PAGES):
        page = _read(desktop, root)
        yield page
        fresh = [node for node in page.tree.walk() if node.id not in visited and "sensitive" in node.states]
        if switches := [node for node in fresh if node.caption not in folded and _hides(desktop, node, surface)]:
            for node in switches:
                desktop.activate(node)
            visited.update(node.id for node in switches)
        elif tab := _next_tab(page.tree, visited):
            desktop.select(tab)
        elif rows:
            cell = desktop.tree(root, prune=["menu"]).find("table cell", rows.pop(0))
            if cell:
                desktop.click(cell.box)
                desktop.move((0, 0))
        else:
            return
        time.sleep(0.3)


def overflows(tree: Node) -> bool:
    """Whether some controls are scrolled out of sight."""
    return any(child.box.height > view.box.height + 4 for view in tree.find_all("viewport") for child in view.children)


def _read(desktop: Desktop, root: Node) -> Page:
    desktop.settle(root.box, pause=0.15, timeout=1.5)
    tree = desktop.tree(root)
    picture = desktop.screenshot().crop((tree.box.x, tree.box.y, tree.box.right, tree.box.bottom))
    for combo in tree.find_all("combo box"):
        combo.children = desktop.tree(combo, depth=2, hidden=True, prune=()).children  # its choices
    return Page(tree, picture)


def _hides(desktop: Desktop, node: Node, surface: Surface) -> bool:
    if node.role == "toggle button":
        return "expandable" in node.states and "expanded" not in node.states
    if not (surface.reveal and node.role == "check box" and "checked" not in node.states and node.parent):
        return False
    siblings = desktop.tree(node.parent, depth=1, hidden=True).children
    return len(siblings) == 2 and not all(sibling.showing for sibling in siblings)


def _next_tab(tree: Node, visited: set[int]) -> Node | None:
    """The innermost named tab that has not been in front yet."""
    tabs = [tab for tab in tree.find_all("page tab") if tab.name]
    visited.update(tab.id for tab in tabs if "selected" in tab.states)
    tab = max((tab for tab in tabs if tab.id not in visited), key=lambda tab: len(list(tab.ancestors())), default=None)
    if tab:
        visited.add(tab.id)
    return tab

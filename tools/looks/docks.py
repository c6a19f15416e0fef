"""GIMP's main window with random docks, and the boxes of its panels, front tabs, toolbox and active tool."""

import random
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PIL import Image

from tools.desktop import App, Desktop, Look, Node, launch
from tools.looks.widgets import control_regions
from vision.boxes import Box
from vision.synthesis.assets import AssetWriter, Region

COMMON = "tool-options layer-list channel-list vectors-list undo-history brush-grid pattern-grid gradient-list"
RARE = (
    "device-status image-list font-list document-list histogram-editor navigation-view cursor-view color-editor "
    "palette-list selection-editor sample-point-editor symmetry-editor dynamics-list mypaint-brush-grid "
    "tool-preset-list buffer-list template-list error-console indexed-palette dashboard"
)
TAB_STYLES = ["automatic", "automatic", "automatic", "icon", "icon", "preview", "name", "icon-name", "preview-name"]
EDITS = [("Layer", "Duplicate Layer"), ("Image", "Transform", "Flip Horizontally"), ("Select", "All")]
SHOTS = 6


@contextmanager
def plain_picture(rng: random.Random) -> Iterator[Path]:
    """A smooth picture to open, so that screenshots stay small. Synthesis paints over it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{rng.choice(['photo', 'harbour', 'portrait', 'scan'])}.png"
        Image.frombytes("RGB", (3, 2), rng.randbytes(18)).resize((480, 320)).save(path)
        yield path


def tool_items(desktop: Desktop) -> list[Node]:
    tools = desktop.tree(desktop.menu_item("Tools"), hidden=True, prune=()).find_all("menu item")
    others = ("Empty", "Toolbox", "Default Colors", "Swap Colors", "GEGL Operation")
    return [item for item in tools if item.caption not in others]


def capture(app: App, look: Look, out: AssetWriter, rng: random.Random) -> None:
    layout, books = _layout(look, rng)
    # AT-SPI has no box for a tab that shows only an icon, but GTK can give each tab an X window.
    app = replace(app, environment=app.environment | {"GDK_NATIVE_WINDOWS": "1"}, layouts={"random": layout})
    with plain_picture(rng) as picture, launch(app, look, [picture]) as desktop:
        tools = tool_items(desktop)
        for _ in range(SHOTS):
            for _ in range(rng.randrange(3)):
                desktop.activate(desktop.menu_item(*rng.choice(EDITS)))
            tool = rng.choice(tools)
            desktop.activate(tool)
            fronts = [rng.randrange(len(book)) for book in books]
            for notebook, front in zip(_notebooks(desktop.tree())[1], fronts, strict=False):
                for tab in desktop.tree(notebook, hidden=True, depth=1).children[front : front + 1]:
                    desktop.select(tab)
            desktop.move(rng.choice(_toolbox(desktop.tree())).box if rng.random() < 0.3 else (look.width // 2, 5))
            screen = desktop.settle()
            regions = list(_regions(desktop, tool.caption, books, fronts))
            # A window that outgrew the screen, or a tab strip that scrolls, cannot be labelled.
            if sum(region.kind == "tab" for region in regions) == len(books):
                out.add("scene", screen, regions=regions, family="gimp")


def _layout(look: Look, rng: random.Random) -> tuple[dict[str, str], list[list[str]]]:
    style = rng.choice(TAB_STYLES)
    unused = dict.fromkeys(COMMON.split(), 4.0) | dict.fromkeys(RARE.split(), 1.0)
    books: list[list[str]] = []

    def book(position: int) -> str:
        names: list[str] = []
        for _ in range(rng.randint(1, 2 if "name" in style else 4)):
            names += rng.choices(list(unused), list(unused.values()))
            del unused[names[-1]]
        books.append(names)
        dockables = " ".join(f'(dockable "gimp-{name}" (tab-style {style}))' for name in names)
        return f"(book {f'(position {position})' if position else ''} (current-page 0) {dockables})"

    narrow, mirrored = rng.random() < 0.25, rng.random() < 0.2
    count = rng.choice([1, 2, 2, 2, 3] if look.height >= 900 else [1, 2, 2])
    step = int(look.height / count * rng.uniform(0.7, 1.0))

    def dock(side: str, tools: bool) -> str:
        if tools:
            return f"(gimp-toolbox (side {side}) {'' if narrow else book(0)})"
        return f"(gimp-dock (side {side}) {' '.join(book(step if row else 0) for row in range(count))})"

    docks = dock("left", not mirrored) + dock("right", mirrored)
    widths = [str(rng.randint(60, 130) if narrow else rng.randint(190, 320)), str(rng.randint(210, 360))]
    return {"docks": docks, "left_width": widths[mirrored], "right_width": widths[not mirrored]}, books


def _notebooks(tree: Node) -> tuple[Node, list[Node]]:
    """The notebook that holds the images, and those of the docks from left to right and top to bottom."""
    every = [n for n in tree.find_all("page tab list") if all(up.role != "page tab" for up in n.ancestors())]
    canvas = min(every, key=lambda node: len(list(node.ancestors())))
    return canvas, sorted((node for node in every if node is not canvas), key=lambda node: node.box[:2])


def _toolbox(tree: Node) -> list[Node]:
    buttons = [n for n in tree.find_all("toggle button") if all(up.role != "page tab" for up in n.ancestors())]
    return [button for button in buttons if button.box.width > 8]


def _regions(desktop: Desktop, tool: str, books: list[list[str]], fronts: list[int]) -> Iterator[Region]:
    tree = desktop.tree()
    screen = Box(0, 0, desktop.look.width, desktop.look.height)
    canvas, notebooks = _notebooks(tree)
    yield from control_regions(tree, screen)
    yield Region("canvas", canvas.box.clip(screen))
    yield Region("window", desktop.main_window().client.clip(screen))
    buttons = _toolbox(tree)
    holders = [node for node in buttons[0].ancestors() if not node.find("page tab list")]
    yield Region("toolbox", holders[-1].box.clip(screen))
    yield from (Region("tool", b.box, f"gimp-tool:{tool}") for b in buttons if "checked" in b.states)
    listing = re.findall(r"(\d+)x(\d+)\S+  \+(-?\d+)\+(-?\d+)", desktop.run("xwininfo", "-root", "-tree"))
    windows = {Box(int(x), int(y), int(width), int(height)) for width, height, x, y in listing}
    for notebook, names, front in zip(notebooks, books, fronts, strict=False):
        box = notebook.box
        strips = [w for w in windows if w[:2] == box[:2] and w.height < 70 and box.width / 2 < w.width <= box.width]
        tabs = sorted(w for w in windows if strips and w.inside(strips[0].grow(-1)) == 1 and w.area > 100)
        if len(tabs) == len(names) and box.inside(screen) > 0.8:
            yield Region("panel", box.clip(screen), f"gimp-panel:{names[front]}")
            yield Region("tab", tabs[front].grow(3), f"gimp-tab:{names[front]}")
            if not notebook.children[front : front + 1] or notebook.children[front].box.width < 7:
                yield from (Region("control tab", tab.grow(2), on=at == front) for at, tab in enumerate(tabs))

"""The controls of a running program, from its accessibility tree."""

from collections.abc import Iterator

from tools.desktop import Node
from vision.boxes import Box
from vision.synthesis.assets import Region

KINDS = {
    "push button": "button", "toggle button": "button", "spin button": "field", "text": "field", "entry": "field",
    "password text": "field", "combo box": "list", "slider": "slider", "check box": "tick", "radio button": "tick",
    "page tab": "tab",
}  # fmt: skip
MOST_ICON_ASPECT = 1.7  # a wider button has words on it, whatever its name
MOST_HEIGHT_PIXELS = 200
MARK_PIXELS = 17


def controls_in(node: Node, within: Box) -> Iterator[tuple[str, Node]]:
    """Each control on screen, with its kind. Its parts, such as a list's arrow, are no controls."""
    box, kind = node.box, KINDS.get(node.role)
    if kind and min(box[2:]) > 6 and box.height < MOST_HEIGHT_PIXELS and box.inside(within) > 0.8:
        narrow = box.width < MOST_ICON_ASPECT * box.height
        yield "icon" if narrow and (kind == "button" or node.role == "radio button") else kind, node
        if kind != "tab":
            return
    for child in node.children:
        yield from controls_in(child, box.clip(within) if node.role == "scroll pane" else within)


def control_regions(tree: Node, picture: Box) -> list[Region]:
    """Measured from the picture's corner. The tree does not tell where text is."""
    regions = [Region("unread", Box(0, 0, *picture[2:]))]
    for kind, node in controls_in(tree, picture):
        box = node.box.clip(picture).shift(-picture.x, -picture.y)
        if kind == "tick":
            box = Box(box.x + 1, round(box.centre[1] - MARK_PIXELS / 2), MARK_PIXELS, MARK_PIXELS)
        on = bool({"checked", "selected"} & node.states) and kind in ("tick", "tab", "icon")
        # GTK gives a tab the box of its label.
        regions.append(Region(f"control {kind}", box.grow(5) if kind == "tab" else box, on=on))
    # Rows of lists may hold ticks and buttons, which are not read.
    lists = (node.box for node in tree.walk() if node.role in ("table", "tree table"))
    return regions + [Region("unlabelled", box.clip(picture).shift(-picture.x, -picture.y)) for box in lists]

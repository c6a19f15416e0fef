"""A surface's widgets as options: which are controls, what each is called on screen, and what it does."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from PIL import Image

from tools.desktop import Node, clean
from tools.desktop.places import middle
from tools.harvest.captures import Page
from tools.harvest.keys import split_tooltip
from tools.harvest.recipe import OptionRules
from vision.boxes import Box

WIDGETS = {
    "push button": "Button",
    "toggle button": "Button",
    "check box": "Check Box",
    "radio button": "Radio Button",
    "slider": "Slider",
    "spin button": "Text Box",
    "text": "Text Box",
    "combo box": "Dropdown List",
    "page tab": "Tab",
}
FIELDS = ("slider", "spin button", "text", "combo box")  # their own name is a value, not a caption
MODIFIER_HINT = re.compile(r" \((Shift|Ctrl|Alt)\)$")
MIN_PAINTED_WIDTH = 100
MIN_SWATCH_WIDTH = 60  # a nameless button this wide shows a colour or a preview, not an icon
MAX_LABEL_GAP = 14
MAX_CAPTION = 64
MAX_CHOICES = 40

Reader = Callable[[Image.Image], str]


@dataclass(frozen=True)
class Option:
    caption: str
    widget: str
    tooltip: str = ""
    group: str = ""  # the frame or tab around it
    choices: tuple[str, ...] = ()
    modifier: str = ""  # the key that switches it while held


def read_options(pages: list[Page], rules: OptionRules, read_painted: Reader) -> list[Option]:
    """Each control once. A caption that recurs in another group has that group added in brackets."""
    found: dict[tuple[str, str], Option] = {}
    seen: set[int] = set()
    for page in pages:
        for node in _controls(page.tree):
            if node.id in seen or (option := option_of(node, page, rules, read_painted)) is None:
                continue
            seen.add(node.id)
            first = found.get(_key(option))
            if first and option.group not in ("", first.group, option.caption):
                option = replace(option, caption=f"{option.caption} ({option.group})")
            first = found.setdefault(_key(option), option)
            if first.widget == "Text Box" and option.widget == "Slider":
                found[_key(option)] = replace(first, widget="Slider")
    return list(found.values())


def _key(option: Option) -> tuple[str, str]:
    """A slider and the number box beside it are one option."""
    return option.caption.casefold(), option.widget.replace("Text Box", "Slider")


def _controls(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.role in WIDGETS and (child.role != "text" or "editable" in child.states):
            yield child
        if child.role != "combo box":
            yield from _controls(child)


def option_of(node: Node, page: Page, rules: OptionRules, read_painted: Reader) -> Option | None:
    widget = WIDGETS[node.role]
    tooltip = split_tooltip(node.description or _wrapper_tooltip(node))[0]
    caption = "" if node.role in FIELDS else clean(node.name)
    if node.role == "combo box":
        caption = next((name for value, name in rules.by_value.items() if re.search(value, node.name)), "")
    if not caption and (caption := _painted(node, page, read_painted)) and node.role == "spin button":
        widget = "Slider"
    if not (node.role == "radio button" and tooltip):  # that label names the whole row
        caption = caption or clean(node.label)
    if node.role in FIELDS:
        caption = caption or _label_beside(node) or _label_above(node)
    elif node.role == "push button" and node.parent and not caption:
        roles = sorted(sibling.role for sibling in node.parent.children)
        caption = next((name for name, wanted in rules.by_siblings.items() if sorted(wanted) == roles), "")
        if not caption and (not tooltip or node.box.width >= MIN_SWATCH_WIDTH):
            caption = _label_beside(node)
    caption = caption or _headline(tooltip)
    caption = rules.captions.get(caption, caption)
    if not re.search(r"[^\W\d_]", caption) or len(caption) > MAX_CAPTION:
        return None
    choices = [clean(item.name) for item in node.find_all("menu item") if item.name] if node.role == "combo box" else []
    hint = MODIFIER_HINT.search(caption)
    caption, group = (MODIFIER_HINT.sub("", text) for text in (caption, _group(node)))
    return Option(caption, widget, tooltip, group, tuple(dict.fromkeys(choices))[:MAX_CHOICES], hint[1] if hint else "")


def _painted(node: Node, page: Page, read_painted: Reader) -> str:
    if node.role not in ("spin button", "combo box") or node.box.width < MIN_PAINTED_WIDTH or node.find("text"):
        return ""
    if node.role == "combo box" and node.label:
        return ""
    x, y = node.box.x - page.tree.box.x, node.box.y - page.tree.box.y
    text = clean(read_painted(page.picture.crop((x, y, x + node.box.width, y + node.box.height))))
    return "" if text.casefold() in (node.name.casefold(), node.text.casefold()) else text


def _wrapper_tooltip(node: Node) -> str:
    return node.parent.description if node.parent and len(node.parent.children) <= 2 else ""


def _headline(tooltip: str) -> str:
    """A tooltip's first clause, to name a control that shows only an icon."""
    line = tooltip.partition("\n")[0].partition("  ")[0]
    return clean(re.split(r"\. |; | \(|: ", line)[0]).rstrip(".")


def _labels(around: Node) -> list[Node]:
    return [label for label in around.find_all("label") if re.search(r"[^\W\d_]", label.name)]


def _label_beside(node: Node) -> str:
    """The nearest label to the left on the same row, looking no further out than the enclosing frame."""
    for around in list(node.ancestors())[:4]:
        row = [each for each in _labels(around) if _same_row(each.box, node.box) and each.box.right <= node.box.x + 2]
        if row:
            return clean(max(row, key=lambda label: label.box.x).name)
        if around.name:
            break
    return ""


def _label_above(node: Node) -> str:
    """The label right over a field, where the two have a container to themselves."""
    for around in list(node.ancestors())[:4]:
        labels = _labels(around)
        if len(labels) == 1 and 0 <= node.box.y - labels[0].box.bottom <= MAX_LABEL_GAP:
            alone = sum(each.role == node.role for each in _controls(around)) == 1
            return clean(labels[0].name) if alone or labels[0].name.endswith(":") else ""
    return ""


def _same_row(label: Box, field: Box) -> bool:
    return field.y <= middle(label)[1] < field.bottom


def _group(node: Node) -> str:
    for around in node.ancestors():
        if around.name and around.role in ("panel", "page tab", "toggle button"):
            return clean(around.name)
        switch = next((each for each in around.children if each.role == "check box" and each is not node), None)
        if around.role == "panel" and len(around.children) == 2 and switch and switch.name:
            return clean(switch.name)
    return ""

"""What only the whole manual can tell: which paths are menus, and which names are one thing."""

import re
from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kg.manuals.assembly.tree import Node
from kg.manuals.extraction.captions import SETTINGS_WINDOWS, is_usual_caption
from kg.manuals.extraction.paths import CONTEXT_MENU
from kg.manuals.extraction.statements import Quality, Step
from kg.text.english import BUTTON_CAPTIONS
from kg.text.interface import is_interface_word
from kg.text.spelling import caption_key
from kg.text.terms import words

USUAL_MENUS = frozenset(
    map(caption_key, ("File", "Edit", "View", "Insert", "Format", "Tools", "Window", "Help", "Settings", CONTEXT_MENU))
)
COMMON_BUTTONS = BUTTON_CAPTIONS | {"next", "back", "forward", "finish", "add", "remove", "browse"}
CONFIRMING_BUTTONS = ("ok", "run", "apply")  # a tool in a toolbox has none
LEAST_MENU_ITEMS = 3  # of a menu that neither markup nor its name vouches for
LEAST_MENTIONS = 2  # of a thing that no single mention is sure of
LEAST_MISSPELT_LETTERS = 7
MOST_COMPARED_SIBLINGS = 500
_WINDOW_LISTS = re.compile("view|window|pane|dock|dialog", re.IGNORECASE)  # the menus that show panels


def settle(root: Node) -> None:
    _graft_menus(root)
    for node in [root, *root.descendants()]:
        _mend_typos(node)
    items = _by_key(each for menu in root.of_family("menu") for each in menu.descendants())
    _join_tools_and_dialogs(root, items)
    _join_labels_and_windows(root)
    _join_commands(root, items)
    _drop_unconfirmed(root)
    _link_openers(root, items)


def _by_key(nodes: Iterable[Node]) -> dict[str, list[Node]]:
    found = defaultdict(list)
    for node in nodes:
        found[caption_key(node.caption)].append(node)
    return found


def _top(node: Node) -> Node:
    return _top(node.owner) if node.owner and node.owner.owner else node


def _is_menu(node: Node) -> bool:
    declared = any(each.sure for each in node.descendants())
    mentions = len({evidence.passage for each in node.descendants() for evidence in each.evidence})
    is_likely = node.key in USUAL_MENUS or (is_usual_caption(node.caption) and mentions >= LEAST_MENTIONS)
    return bool(node.parts) and (declared or is_likely or len(node.parts) >= LEAST_MENU_ITEMS)


def _graft_menus(root: Node) -> None:
    """A path may begin in the middle, or follow a right click that had nothing to do with it."""
    if context := root.find((Step("menu", CONTEXT_MENU),)):
        for item in list(context.parts.values()):
            bar = root.parts.get(("menu", item.key))
            if bar and bar is not context and len(bar.parts) > len(item.parts) and bar.parts.keys() & item.parts.keys():
                bar.absorb(item)
    items = _by_key(each for menu in root.of_family("menu") for each in menu.descendants())
    menus = set(filter(_is_menu, root.of_family("menu")))
    for menu in root.of_family("menu"):
        places = [each for each in items.get(menu.key, ()) if not each.successor and _top(each) is not menu]
        places = [each for each in places if _top(each) in menus]
        sharing = [each for each in places if each.parts.keys() & menu.parts.keys()]
        is_minor = menu not in menus or menu.caption.lower() in SETTINGS_WINDOWS
        if menu.key in USUAL_MENUS or not menu.parts or ("menu", menu.key) in menu.parts:
            continue
        larger = [each for each in sharing if is_minor or len(each.parts) >= len(menu.parts)]
        if larger or (is_minor and len(places) == 1):
            max(larger or places, key=lambda each: len(each.parts)).absorb(menu)
    for menu in root.of_family("menu"):
        if not _is_menu(menu):
            menu.remove()


def _mend_typos(owner: Node) -> None:
    """A rarer spelling with a word that is none joins the one that is a letter away."""
    if len(owner.parts) > MOST_COMPARED_SIBLINGS:
        return
    for (kind, key), node in list(owner.parts.items()):
        if kind == "keys" or len(key) < LEAST_MISSPELT_LETTERS or not key.isalpha():
            continue
        if not all(map(is_interface_word, words(node.caption))):
            others = [other for same, other in owner.parts if same == kind and other != key and other[0] == key[0]]
            others = list(filter(str.isalpha, others))
            near = process.extractOne(key, others, scorer=OSA.distance, score_cutoff=1)
            if near and (right := owner.parts[kind, near[0]]).spellings.total() >= node.spellings.total():
                right.absorb(node)


def _join_tools_and_dialogs(root: Node, items: dict[str, list[Node]]) -> None:
    """Manuals also say "tool" for a dialog that a menu opens. A true tool is in the menu of tools, or in none."""
    for tool in root.of_family("tool"):
        window = root.parts.get(("window", tool.key))
        openers = [each for each in items.get(tool.key, ()) if not each.parts]
        is_confirmed = any(("option", each) in tool.parts for each in CONFIRMING_BUTTONS)
        in_tools = any(_top(each).key == caption_key("Tools") for each in openers)
        if (openers or is_confirmed) and not in_tools:
            root.reach((Step(window.type if window else "dialog", tool.caption),)).absorb(tool)
        elif window and not window.sure:
            tool.absorb(window)


def _join_labels_and_windows(root: Node) -> None:
    """Authors mark the name of a window or a menu just as they mark a control's."""
    for label in [each for each in root.descendants() if each.type == "option" and {*each.widgets} <= {"Tab"}]:
        named = root.parts.get(("window", label.key)) or root.parts.get(("menu", label.key))
        is_defined = any(each.quality is Quality.DEFINITION for each in label.evidence)
        is_near = label.owner in (root, named) or (named and named.type == "panel" and not label.widgets)
        if named and is_near and not is_defined:
            label.evidence = [each._replace(quality=Quality.NONE) for each in label.evidence]
            label.sure = False
            named.absorb(label)


def _join_commands(root: Node, items: dict[str, list[Node]]) -> None:
    """A row of a table, or a name with no owner, is the one menu item or window of that name."""
    controls = _by_key(part for each in root.parts.values() for part in each.of_family("option"))
    for node in (*root.of_family("action"), *root.of_family("option")):
        key = caption_key(node.caption)
        commands = [each for each in items.get(key, ()) if not each.parts and not each.successor]
        on_bar = [each for each in commands if _top(each).caption != CONTEXT_MENU]
        same = (
            on_bar
            or (commands if " " in node.caption or node.type == "option" else [])
            or list(filter(None, [root.parts.get(("tool", caption_key(node.caption, "tool")))]))
        )
        if node.type == "option":
            if node.caption.lower() in COMMON_BUTTONS or node.widgets.count("Tab"):
                same = []
            action = root.parts.get(("action", key))
            same = same or ([action] if action else controls.get(key, []) if node.caption.count(" ") else [])
        if len(same) == 1 and (node.type == "option" or " " in node.caption or not _keys_differ(node, same[0])):
            same[0].absorb(node)
        elif node.type == "option" and (same or node.caption.lower() in COMMON_BUTTONS or key in controls):
            node.remove()  # it could be any of them


def _keys_differ(one: Node, other: Node) -> bool:
    first, second = ({to for relation, to in each.links if relation == "shortcut"} for each in (one, other))
    return bool(first and second and not first & second)


def _is_confirmed(node: Node) -> bool:
    if node.type == "option":
        is_lone_word = " " not in node.caption and not (node.owner and node.owner.owner)  # as a value or a file is
        explained = {each.passage for each in node.evidence if each.description}
        return node.sure or (len(explained) >= LEAST_MENTIONS and not is_lone_word)
    # The passages under a heading count as mentions of what it may name, and have no description.
    named = {each.passage for each in node.evidence if each.description and each.quality < Quality.DEFINITION}
    return node.sure or bool(node.parts) or len(named) >= LEAST_MENTIONS


def _drop_unconfirmed(root: Node) -> None:
    for node in reversed(list(root.descendants())):
        if node.type != "menu" and not _is_confirmed(node):
            node.remove()


def _link_openers(root: Node, items: dict[str, list[Node]]) -> None:
    """A window is opened by the one menu item that has its name."""
    for window in root.of_family("window"):
        same = [each for each in items.get(window.key, ()) if not each.successor]
        if len(same) == 1 and not any(relation == "opened_by" for relation, _ in window.links):
            is_switch = same[0].owner is not None and _WINDOW_LISTS.search(same[0].owner.caption)
            if window.type == "dialog" or is_switch:
                window.links.append(("opened_by", same[0]))
        # Its title bar may say only what the item does: New Layer, for "Create a New Layer".
        openers = (item.present for relation, item in window.links if relation == "opened_by")
        window.aliases += [
            each.caption
            for each in openers
            if " " in each.caption and each.key in window.key and ("window", each.key) not in root.parts
        ]

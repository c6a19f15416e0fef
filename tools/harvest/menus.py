"""A menu's tree as a flat list of entries, and the surfaces that they open."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tools.desktop import Node
from tools.desktop.tree import MENU_ROLES
from tools.harvest.keys import from_binding
from tools.harvest.recipe import MenuRules, Recipe, Surface, matches


@dataclass(frozen=True)
class Entry:
    name: str  # Image-Scale Image
    parent: str
    caption: str
    path: tuple[str, ...]  # the captions as the app spells them
    tooltip: str
    keys: str
    ellipsis: bool


def entries(menu: Node, rules: MenuRules, parent: str = "", path: tuple[str, ...] = ()) -> Iterator[Entry]:
    """Every item and submenu, parents first. Of two with one name in a menu, the first is kept."""
    seen = set()
    for node in menu.children:
        caption = node.caption
        for pattern, replacement in rules.rewrite.items():
            caption = re.sub(pattern, replacement, caption)
        name = f"{parent}-{caption}" if parent else caption
        if node.role not in MENU_ROLES or not caption or name.casefold() in seen or matches(name, rules.skip):
            continue
        here = (*path, node.caption)
        below = list(entries(node, rules, name, here))
        if node.role == "menu" and "visible" not in node.states and not below:
            continue
        seen.add(name.casefold())
        ellipsis = node.name.endswith(("...", "…"))
        yield Entry(name, parent, caption, here, node.description, from_binding(node.keys), ellipsis)
        yield from below


def plan(menu: list[Entry], recipe: Recipe) -> list[Surface]:
    """The recipe's own surfaces, and one for each menu item that a family claims."""
    listed = {surface.name: surface for surface in recipe.surfaces}
    found: dict[str, Surface] = {}
    tooltips: dict[str, str] = {}
    for entry in menu:
        spelled = entry.name + "..." * entry.ellipsis
        claims = (f for f in recipe.families.values() if matches(spelled, f.items) and not matches(entry.name, f.but))
        if (family := next(claims, None)) is None:
            continue
        name = recipe.names.get(entry.name) or family.name.format(entry.caption)
        if tooltips.setdefault(name, entry.tooltip) != entry.tooltip and entry.name not in recipe.names:
            name = family.name.format(f"{entry.caption} ({entry.path[-2]})")  # another command with the same caption
        surface = found.get(name) or listed.get(name) or Surface(name=name, **family.fields)
        item = surface.item or entry.path
        found[name] = replace(surface, item=item, opened_by=[*surface.opened_by, entry.name])
    return list((listed | found).values())

"""A concept as a person would use it: where it is, how to open it, and its keys on their platform."""

import sys
from typing import Any

from kg.concepts import KEY_TYPES, Catalog, Concept

PLATFORMS = ("mac", "windows", "linux")


def own_platform() -> str:
    return {"darwin": "mac", "win32": "windows"}.get(sys.platform, "linux")


def keys_on(concept: Concept, platform: str) -> str:
    return (concept.mac if platform == "mac" else concept.windows) or concept.label


def brief(concept: Concept, platform: str) -> dict[str, Any]:
    return concept.to_json() | ({"keys": keys_on(concept, platform)} if concept.type in KEY_TYPES else {})


def shortcuts_of(concept: Concept, catalog: Catalog) -> list[str]:
    """Its own keys or, failing those, the keys of the menu items that open it."""
    items = (catalog[name] for name in concept.opened_by if catalog[name].type == "menu")
    return list(dict.fromkeys(concept.shortcut or (name for item in items for name in item.shortcut)))


def card(concept: Concept, catalog: Catalog, platform: str) -> dict[str, Any]:
    openers = [catalog[name] for name in concept.opened_by]
    triggered = catalog.incoming(concept.name, "shortcut")
    menus = [each.label for each in (concept, *openers, *triggered) if each.type == "menu"]
    owners = [catalog[name] for name in concept.belongs_to]
    return brief(concept, platform) | {
        "description": concept.description,
        "menu_path": menus[0] if menus else None,
        "shortcuts": [keys_on(catalog[name], platform) for name in shortcuts_of(concept, catalog)],
        "owner": owners[0].to_json() if owners else None,
        "opened_by": [each.to_json() for each in openers],
        "opens": [each.to_json() for each in catalog.incoming(concept.name, "opened_by")],
        "triggers": [each.to_json() for each in triggered],
        "images": list(concept.images),
        "sources": list(concept.sources),
    }

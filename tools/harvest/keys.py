"""Key combinations: from the toolkit's spelling to the pack's."""

import re

from kg.concepts import Concept

MODIFIERS = {"primary": "Ctrl", "control": "Ctrl", "ctrl": "Ctrl", "alt": "Alt", "shift": "Shift"}
ORDER = ("Ctrl", "Alt", "Shift")
ON_MAC = {"Ctrl": "Command", "Alt": "Option", "Enter": "Return"}
SYMBOLS = {
    "ampersand": "&",
    "asciicircum": "^",
    "asciitilde": "~",
    "asterisk": "*",
    "bar": "|",
    "bracketleft": "[",
    "bracketright": "]",
    "comma": ",",
    "exclam": "!",
    "grave": "`",
    "minus": "-",
    "numbersign": "#",
    "parenleft": "(",
    "parenright": ")",
    "period": ".",
    "plus": "+",
    "question": "?",
    "semicolon": ";",
    "slash": "/",
}


def from_binding(binding: str) -> str:
    """AT-SPI's "s;<Alt>f:s;<Primary><Shift>s" is Ctrl+Shift+S. Mnemonics alone give ""."""
    accelerator = binding.split(";", 2)[2] if binding.count(";") >= 2 else ""
    key = accelerator.rpartition(">")[2]
    modifiers = re.findall(r"<(\w+)>", accelerator)
    if key == "ISO_Left_Tab":
        key, modifiers = "Tab", [*modifiers, "shift"]
    key = SYMBOLS.get(key, key).replace("_", " ").replace("Return", "Enter")
    return _join(modifiers, key) if key else ""


def split_tooltip(tooltip: str) -> tuple[str, str]:
    """A tooltip's text, and the keys in brackets at its end, if any."""
    found = re.search(r"\s*\(((?:(?:Shift|Ctrl|Alt)\+)*)([^a-z\s]|F\d+)\)$", tooltip)
    return (tooltip[: found.start()], _join(found[1].split("+")[:-1], found[2])) if found else (tooltip, "")


def parts(keys: str) -> list[str]:
    """Ctrl++ is Ctrl and +."""
    return re.split(r"(?<=\w)\+", keys)


def key_concept(keys: str) -> Concept:
    pressed = parts(keys)
    mac = "+".join(ON_MAC.get(key, key) for key in pressed)
    return Concept(keys, "shortcut" if len(pressed) > 1 else "key", mac=mac if mac != keys else "")


def _join(modifiers: list[str], key: str) -> str:
    held = {MODIFIERS[modifier.lower()] for modifier in modifiers}
    return "+".join([*(modifier for modifier in ORDER if modifier in held), key.upper() if len(key) == 1 else key])

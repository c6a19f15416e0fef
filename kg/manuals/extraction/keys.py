"""Keys and their combinations, as manuals write them."""

import re
from typing import NamedTuple

from kg.manuals.document import Style, Text
from kg.manuals.extraction.statements import Place, Step
from kg.text.english import MODIFIER_NAMES

MODIFIERS = MODIFIER_NAMES | {"win": "Super", "windows": "Super", "primary": "Ctrl"}
CLOSING_KEYS = ("Enter", "Escape", "Tab")  # they end or leave whatever is open
MODIFIER_ORDER = ("Command", "Ctrl", "Super", "Meta", "Alt", "Option", "Shift")
ARROWS = {"Up": "\u2191", "Down": "\u2193", "Left": "\u2190", "Right": "\u2192"}
# By their letters in lower case, without spaces.
KEY_NAMES = {
    **{name.lower(): name for name in ("Enter", "Tab", "Space", "Backspace", "Delete", "Insert", "Home", "End")},
    **{form: name for name, sign in ARROWS.items() for form in (sign, *(
        each.format(name.lower()) for each in ("{}", "{}arrow", "arrow{}")))},
    "return": "Enter", "esc": "Escape", "escape": "Escape", "del": "Delete", "ins": "Insert", "spacebar": "Space",
    "pageup": "Page Up", "pgup": "Page Up", "pagedown": "Page Down", "pgdn": "Page Down", "pgdown": "Page Down",
    "plus": "+", "plussign": "+", "minus": "-", "minussign": "-", "comma": ",", "period": ".", "slash": "/",
}  # fmt: skip

_QUOTE = "['\"\u2018\u2019\u201c\u201d`]?"
_MODIFIER = rf"(?i:{'|'.join(sorted(filter(str.isalpha, MODIFIERS), key=len, reverse=True))})\b"
_NAMED = (
    r"(?i:page[ -]?(?:up|down)|(?:up|down|left|right)[ -]?arrow|arrow[ -]?(?:up|down|left|right)|space ?bar"
    rf"|(?:plus|minus) sign|{'|'.join(sorted(KEY_NAMES, key=len, reverse=True))}|F(?:1\d|2[0-4]|[1-9]))"
)
_NOT_A_KEY = r"(?!\w|-[a-z]{2}| ?(?i:mouse|click|button|arrow keys))"
_HELD = rf"{_MODIFIER}(?: ?/ ?{_MODIFIER})?{_QUOTE}(?: ?[+-] ?| ){_QUOTE}|[⌘⌃⇧⌥] ?\+? ?"
_CHORD = re.compile(
    rf"(?<![\w+-])(?P<modifiers>(?:{_HELD}){{1,4}})"
    rf"(?P<key>{_NAMED}|[^\W_]|[^\w\s](?!['\"]?\w))(?<![\u2018\u2019\u201c\u201d]){_NOT_A_KEY}"
)
_LONE = re.compile(rf"(?<![\w+./-])(?:{_NAMED}|[^\W_]|[^\w\s]){_NOT_A_KEY}")
_FUNCTION_KEY = re.compile(r"F\d\d?")
_PRESSED = re.compile(rf"\b(?:press(?:ing)?|hit(?:ting)?|(?:shortcut|hotkey|key)(?: is)?:?)(?: the)? {_QUOTE}$", re.I)
_KEYED = re.compile(rf"{_QUOTE} (?:key|hotkey)\b")
_MAY_HAVE_KEYS = re.compile(r"F\d|press|\bhit|shortcut|key", re.IGNORECASE)
_BETWEEN_PLATFORMS = re.compile(r"[\s/(,]*(?:or|on Windows(?: and Linux)?|and)?[\s/(,]*")
_BETWEEN_ALTERNATIVES = re.compile(r"[\s/,;'\"]*(?:or)?[\s'\"]*")
CUE_LENGTH = 24  # characters


class Keys(NamedTuple):
    start: int
    end: int
    name: str
    mac: str = ""

    @property
    def place(self) -> Place:
        return (Step("shortcut" if "+" in self.name[1:] else "key", self.name),)


def keys_in(text: Text) -> list[Keys]:
    """In running text, where a single key must be marked as one or said to be pressed."""
    found = _chords(text)
    if _MAY_HAVE_KEYS.search(text.plain) or any(each.style is Style.KEY for each in text.marks):
        for lone in _LONE.finditer(text.plain):
            if _is_key(text, lone) and not any(each.start <= lone.start() < each.end for each in found):
                found.append(Keys(*lone.span(), _key_name(lone[0])))
    return _with_mac_forms(text, sorted(found))


def keys_of_cell(text: Text) -> list[Keys]:
    """Of a cell or a term that begins with keys. Any others must be alternatives to those."""
    found: list[Keys] = []
    chords, at = {each.start: each for each in _chords(text, trusted=True)}, 0
    whole = text.plain.strip("'\" ")
    if _LONE.fullmatch(whole) and whole not in ("-", "\u2013", "\u2014"):  # a dash stands for none
        return [Keys(0, len(text.plain), _key_name(whole))]
    while gap := _BETWEEN_ALTERNATIVES.match(text.plain, at):
        lone = _LONE.match(text.plain, gap.end())
        if gap.end() in chords:
            found.append(chords[gap.end()])
        elif lone and lone[0][0].isupper() and re.match(r"['\"]?(?:$|,|;| ?/| or )", text.plain[lone.end() :]):
            found.append(Keys(*lone.span(), _key_name(lone[0])))
        else:
            break
        at = found[-1].end
    is_sequence = re.match(r" ?\+|,? then\b", text.plain[at:]) or re.search(r"\w, [A-Z]$", text.plain[:at])
    return [] if is_sequence else _with_mac_forms(text, found)


def _chords(text: Text, trusted: bool = False) -> list[Keys]:
    found = []
    for chord in _CHORD.finditer(text.plain):
        held, key = chord["modifiers"], chord["key"]
        marked = Style.KEY in text.styles(*chord.span("key"))
        # "Option A" and "Control - a thing" are prose.
        spaced = held.endswith(" ") and held.rstrip()[-1] not in "+⌘⌃⇧⌥"
        wordy = "+" not in held and not re.match(r"(?i:ctrl|cmd|alt|shift)|\W", held)
        if (spaced and not key[0].isalnum()) or (not marked and (wordy or (spaced and not trusted))):
            continue
        first, second = (_modifiers(re.sub(pattern, "", held)) for pattern in (r" ?/ ?\w+", r"\w+ ?/ ?"))
        names = sorted({"+".join([*each, _key_name(key)]) for each in (first, second)}, key=is_for_mac)
        found.append(Keys(*chord.span(), *names))
    return found


def _modifiers(held: str) -> list[str]:
    names = {MODIFIERS[each] for each in re.findall(r"[a-z]+|[⌘⌃⇧⌥]", held.casefold()) if each in MODIFIERS}
    return sorted(names, key=MODIFIER_ORDER.index)


def _key_name(key: str) -> str:
    return KEY_NAMES.get(re.sub(r"(?<=.)[ -]", "", key.lower()), key.upper())


def is_for_mac(name: str) -> bool:
    return "Command+" in name or "Option+" in name


def _is_key(text: Text, lone: re.Match[str]) -> bool:
    before, after = text.plain[max(0, lone.start() - CUE_LENGTH) : lone.start()], text.plain[lone.end() :]
    if re.search(r"\+ ?$", before) or re.match(r" ?\+", after):
        return False
    if any((each.start, each.end, each.style) == (*lone.span(), Style.KEY) for each in text.marks):
        return True
    if _FUNCTION_KEY.fullmatch(lone[0]):  # unless it is a spreadsheet's cell
        return bool(re.search(r"(?i:press|hit|shortcut|key)", text.plain)) or lone[0] == text.plain
    named = lone[0][0].isupper() and (len(lone[0]) > 1 or not re.match(r" [A-Z]", after))
    return named and bool(_PRESSED.search(before) or _KEYED.match(after)) and not after.startswith(" button")


def _with_mac_forms(text: Text, found: list[Keys]) -> list[Keys]:
    """In "Ctrl+L / Cmd+L", the two are one shortcut."""
    kept: list[Keys] = []
    for keys in found:
        last = kept[-1] if kept else None
        if (
            last
            and not last.mac
            and is_for_mac(last.name) != is_for_mac(keys.name)
            and _BETWEEN_PLATFORMS.fullmatch(text.plain, last.end, keys.start)
        ):
            kept[-1] = Keys(last.start, keys.end, *sorted((last.name, keys.name), key=is_for_mac))
        else:
            kept.append(keys)
    return kept

"""All that one sentence names, and which keys go with which command."""

import re
from dataclasses import dataclass
from itertools import pairwise

from kg.manuals.document import Text
from kg.manuals.extraction.keys import CLOSING_KEYS, Keys, keys_in
from kg.manuals.extraction.names import Name, names_in
from kg.manuals.extraction.paths import CONTEXT_MENU, MenuPath, paths_in
from kg.manuals.extraction.statements import Step, menu_place

_IN_MENU = re.compile(r"(?: (?:item|entry))? (?:in|from|under|of|on) the ")
_THEN_ITEM = re.compile(r",? (?:and |then )*(?:choose|select|click)(?: on)? ", re.IGNORECASE)
_RIGHT_CLICKED = re.compile(
    r"\b(?:right[- ]?click|context menu).{0,80}\b(?:choos|select|click|pick)\w*(?: on)? $", re.I
)
_IN_CONTEXT_MENU = re.compile(r"(?: \w+)? (?:in|from) the (?:\w+ )?(?:context|right-click) menu")
_SAME_CLAUSE = r"(?:(?!\b(?:and|then)\b)[^;])"
# What stands between a command and its keys, or the other way round.
_SAME_COMMAND = re.compile(
    r"[\u2026.\"'\u201d)]*(?: (?:menu|item|command|entry|tool))* ?[(\[:](?:[\w ]{0,25}(?:shortcut|key):? )?"
    rf"|{_SAME_CLAUSE}{{0,70}}?\b(?:or|as well as|shortcut|hotkey)\b{_SAME_CLAUSE}{{0,45}}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sentence:
    text: Text
    paths: list[MenuPath]
    keys: list[Keys]
    names: list[Name]

    def keys_of(self, thing: MenuPath | Name) -> list[Keys]:
        """In "A, the B button or Ctrl+K", the keys go with both."""
        return [keys for keys in self.keys if thing in self._commands_of(keys)]

    def _commands_of(self, keys: Keys) -> list[MenuPath | Name]:
        commands: list[MenuPath | Name] = [
            *self.paths,
            *(each for each in self.names if each.type in ("option", "tool")),
        ]
        if keys.name in CLOSING_KEYS:
            return []
        for near in (
            max((each for each in commands if each.end <= keys.start), key=lambda each: each.end, default=None),
            min((each for each in commands if each.start >= keys.end), key=lambda each: each.start, default=None),
        ):
            if near and self._are_alternatives(near, keys):
                return [near, *(each for each in self.paths if each.end <= near.start and self._are_listed(each, near))]
        return []

    def _are_alternatives(self, command: MenuPath | Name, keys: Keys) -> bool:
        start, end = min(command.end, keys.end), max(command.start, keys.start)
        between = self.text.plain[start:end]
        if any(start <= each.start < end for each in self.keys) or re.search(r"\b(?:or|and) (?:to|for)\b", between):
            return False
        return bool(_SAME_COMMAND.fullmatch(between)) and (command.start < keys.start or " or " in between)

    def _are_listed(self, first: MenuPath, second: MenuPath | Name) -> bool:
        between = self.text.plain[first.end : second.start]
        return isinstance(second, Name) and bool(re.fullmatch(r"[\w ]{0,20}(?:,| or)(?: \w+){0,2} ", between))


def read_sentence(text: Text) -> Sentence:
    keys = keys_in(text)
    paths = [path for path in paths_in(text) if not any(each.start <= path.start < each.end for each in keys)]
    names = names_in(text, [*(each[:2] for each in keys), *(each[:2] for each in paths)])
    for first, second in pairwise(names):
        between = text.plain[first.end : second.start]
        if (first.type, second.type) == ("option", "menu") and _IN_MENU.fullmatch(between):
            paths.append(MenuPath(first.start, second.end, menu_place([second.caption, first.caption]), False, False))
        elif (first.type, second.type) == ("menu", "option") and _THEN_ITEM.fullmatch(between):
            paths.append(MenuPath(first.start, second.end, menu_place([first.caption, second.caption]), False, False))
    for name in (each for each in names if each.type == "option" and not each.part):
        if _RIGHT_CLICKED.search(text.plain, 0, name.start) or _IN_CONTEXT_MENU.match(text.plain, name.end):
            place = (Step("menu", CONTEXT_MENU), Step("menu", name.caption))
            if not any(each.start <= name.start for each in paths):
                paths.append(MenuPath(name.start, name.end, place, False, False))
    names = [name for name in names if not any(each.start <= name.start < each.end for each in paths)]
    return Sentence(text, sorted(paths), keys, names)

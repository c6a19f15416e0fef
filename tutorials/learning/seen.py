"""Drafting concepts from the screen: dialogs, panels, their options, menus and the shortcuts beside their items."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from tutorials.learning.draft import MODIFIERS, WINDOWS, Draft, Entry, Occurrence
from vision.boxes import Box
from vision.cues import Cue, Sighting, Word

MIN_WINDOW_SECONDS = 1.0
OPENS_WITHIN = 4.0
SAME_NAME = 85
MAX_CAPTION_WORDS = 6
BUTTONS = frozenset({"OK", "Cancel", "Apply", "Close", "Help", "No", "Done"})  # and whatever is in a line with them
_MODIFIER = "|".join(MODIFIERS)
_KEY = r"F\d\d?|[A-Z][a-z]{1,9}(?: (?:Up|Down))?|\S"
_CHORD = re.compile(rf"\(?((?:(?i:{_MODIFIER}) ?\+ ?|[⌘⌃⇧⌥] ?)+)({_KEY})\)?$")
# An icon before a caption is read as a letter or two; an arrow, a slider's end or a value may follow it.
_ICON = re.compile(r"^(?:[\W_]+|\w (?=[A-Z])|[^\x00-\x7f]{1,2}\W*(?=[A-Z][a-z])|[A-Z](?=[A-Z][a-z]{3}))+")
_TAIL = re.compile(r"(?:[\s.,…>\u203a▸▶\u00d7|_\[\]-]|\s[-+]?\d[\d.,]*\s?(?:%|px)?$)+$")
# A tab's closing cross, or the name of the open document.
_AFTER_TITLE = re.compile(r"(?<=[a-z)]) ?[X\u00d7]$| [-\u2013\u2014] .*")
_LONE_KEY = re.compile(r"F\d\d?|Delete|Del|Home|End|Tab|Insert|Page ?(?:Up|Down)|[A-Z\d+=#|%-]")


class _Closed(NamedTuple):
    t: float
    items: list[Entry]
    chosen: Entry | None


def draft_seen(draft: Draft, video: str, menus: Sequence[Sighting], cues: Sequence[Cue]) -> None:
    """`menus` have their titles and shortcuts: see MenuReader."""
    closed = _menus(draft, video, menus, cues)
    for cue in cues:
        title = _caption(_CHORD.sub("", _AFTER_TITLE.sub("", cue.title)))
        if cue.type not in (*WINDOWS, "tool") or not (cue.name or title) or not cue.box:
            continue
        if cue.end - cue.begin < MIN_WINDOW_SECONDS:
            continue
        occurrence = Occurrence(video, round((cue.begin + cue.end) / 2, 1), cue.box, seconds=cue.end - cue.begin)
        entry = draft.known[cue.name] if cue.name else draft.note(cue.type, title, occurrence)
        entry.occurrences += [occurrence] if cue.name else []
        if not entry.known:
            entry.opened_by.update(_opener(title, [each for each in closed if -1 < cue.begin - each.t < OPENS_WITHIN]))
        if cue.type in WINDOWS:
            tools = (each for each in cues if each.type == "tool" and each.begin < cue.end and cue.begin < each.end)
            _options(draft, entry, cue, occurrence, [draft.known[each.name] for each in tools if each.name])


def _opener(title: str, closed: list[_Closed]) -> list[Entry]:
    """An item named like the window, in a menu that has just closed; or else the one that the pointer was on."""
    items = [item for menu in closed for item in menu.items]
    named = max(reversed(items), key=lambda item: fuzz.ratio(item.caption, title), default=None)
    if named and fuzz.ratio(named.caption, title) >= SAME_NAME:
        return [named]
    return [menu.chosen for menu in closed if menu.chosen][-1:]


def _options(draft: Draft, owner: Entry, cue: Cue, occurrence: Occurrence, tools: list[Entry]) -> None:
    """A window may show the settings of the `tools` in use, which are not its own."""
    captions, buttons = {}, set[Word]()
    for number, line in enumerate(_lines(cue.words)):
        buttons.update(line if any(word.text in BUTTONS for word in line) else ())
        # The first line is the title or the tabs. What follows "Mode:" is its value.
        heading = number == 0 and cue.box and line[0].box.y - cue.box.y < 1.5 * line[0].box.height
        for before, word in () if heading else pairwise([None, *line]):
            if word and not (before and before.text.endswith(":") and ":" not in word.text):
                captions[word] = "" if _CHORD.search(word.text) else _caption(word.text)
    for word, caption in captions.items():
        placed = any(word.box.inside(box) > 0.5 for box in cue.options.values())
        of_tool = any(draft.find("option", caption, tool) or draft.find("tool", caption) is tool for tool in tools)
        if caption and not placed and not of_tool and caption != _caption(cue.title):
            place = replace(occurrence, box=_line(word.box, cue.box))
            entry = draft.note("option", caption, place, owner, tuple(captions.values()))
            entry.part = entry.part or ("Button" if word in buttons else "")


def _menus(draft: Draft, video: str, menus: Sequence[Sighting], cues: Sequence[Cue]) -> list[_Closed]:
    closed = []
    read: list[tuple[Sighting, dict[str, Entry]]] = []
    for menu in sorted(menus, key=lambda menu: (menu.begin, menu.box.x)):
        title = _caption(menu.title)
        same = (cue for cue in cues if cue.type == "menu" and cue.begin <= menu.begin < cue.end and not cue.chosen)
        named = [draft.known[cue.name] for cue in same if cue.name and cue.box and cue.box.iou(menu.box) > 0.7]
        if not title and not named:
            continue
        occurrence = Occurrence(video, round((menu.begin + menu.end) / 2, 1), menu.box, seconds=menu.end - menu.begin)
        above = [rows[title] for other, rows in read if other.end > menu.begin and title in rows]
        parent = (above + named)[-1] if above or named else draft.note("menu", title, occurrence)
        rows = {}
        lines = [(_caption(text), word, keys) for text, word, keys in _rows(menu.words)]
        for caption, word, keys in lines:
            if caption:
                place = replace(occurrence, box=_line(word.box, menu.box))
                item = rows[caption] = draft.note("menu", caption, place, parent, tuple(each[0] for each in lines))
                if word == menu.highlighted and not item.known:
                    item.spellings[caption] -= 1  # the pointer may hide a letter
                if keys and not (item.known and item.known.shortcut):
                    item.shortcut[draft.note_keys(*keys, place)] += 1
        read = [*read[-8:], (menu, rows)]
        picked = menu.highlighted.text if menu.highlighted and menu.chosen_at is not None else ""
        closed.append(_Closed(menu.end, list(rows.values()), rows.get(_caption(_CHORD.sub("", picked)))))
    return sorted(closed, key=lambda each: each.t)


def _lines(words: Sequence[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.centre[1]):
        if lines and word.box.centre[1] < lines[-1][0].box.bottom:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.box.x) for line in lines]


def _rows(words: Sequence[Word]) -> list[tuple[str, Word, tuple[list[str], str] | None]]:
    """Each row's text, its first word, and the modifiers and key at its end."""
    rows = []
    for line in _lines(words):
        first, keys = next((word for word in line if _caption(word.text)), line[0]), None
        if chord := _CHORD.search(line[-1].text):
            keys = (re.findall(_MODIFIER, chord[1], re.IGNORECASE), chord[2])
        elif line[-1] is not first and _LONE_KEY.fullmatch(line[-1].text):
            keys = ([], line[-1].text)
        rows.append((_CHORD.sub("", first.text), first, keys))
    return rows


def _caption(text: str) -> str:
    """A control's name in a run of text, or nothing for a value, a file's name or a sentence."""
    text = _TAIL.sub("", _ICON.sub("", text.strip()).partition(":")[0])
    letters = sum(map(str.isalpha, text))
    too_short = letters < (3 if text.isascii() else 2) and text not in BUTTONS
    if too_short or letters < len(text) / 2 or not text[0].isalpha() or text[0].islower():
        return ""
    odd = re.search(r'\w\.\w{2,4}\b|[\\@#"\[\]]', text) or text.count("(") != text.count(")")
    return "" if odd or len(text.split()) > MAX_CAPTION_WORDS else text


def _line(word: Box, within: Box | None) -> Box:
    """The word with what is beside it, so that a reader can tell what kind of control it is."""
    return Box(word.x - 2 * word.height, word.y - 4, word.width + 16 * word.height, word.height + 8).clip(
        within or word
    )

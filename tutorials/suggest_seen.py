"""Drafting concepts from the screen: dialogs, panels, their options, menus and the shortcuts beside their items."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tutorials.draft import MODIFIERS, WINDOWS, Draft, Entry, Evidence
from vision.boxes import Box
from vision.cues import SURE, Cue, Sighting, Word

MIN_WINDOW_SECONDS = 1.0
OPENS_WITHIN = 4.0
MAX_CAPTION_WORDS = 6
BUTTONS = frozenset({"OK", "Cancel", "Apply", "Close", "Help", "Reset", "Save", "Open", "Export", "Yes", "No", "Done"})
_MODIFIER = "|".join(MODIFIERS)
_KEY = r"F\d\d?|[A-Z][a-z]{1,9}(?: (?:Up|Down))?|\S"
_CHORD = re.compile(rf"\(?((?:(?i:{_MODIFIER}) ?\+ ?|[⌘⌃⇧⌥] ?)+)({_KEY})\)?$")
_LONE_KEY = re.compile(r"F\d\d?|Delete|Del|Home|End|Tab|Insert|Page ?(?:Up|Down)|[A-Z\d+=#|%-]")


def draft_seen(draft: Draft, video: str, sightings: Sequence[Sighting], cues: Sequence[Cue]) -> None:
    chosen = _menus(draft, video, [each for each in sightings if each.kind == "menu" and each.confidence >= SURE])
    for cue in cues:
        title = _caption(_CHORD.sub("", cue.title))
        if cue.type not in (*WINDOWS, "tool") or not (cue.name or title) or not cue.box:
            continue
        if cue.end - cue.begin < MIN_WINDOW_SECONDS:
            continue
        evidence = Evidence(video, round((cue.begin + cue.end) / 2, 1), cue.box, seconds=cue.end - cue.begin)
        entry = draft.known[cue.name] if cue.name else draft.note(cue.type, title, evidence)
        entry.evidence += [evidence] if cue.name else []
        if not entry.known:
            entry.opened_by.update([item for t, item in chosen if -1 < cue.begin - t < OPENS_WITHIN][-1:])
        if cue.type in WINDOWS:
            _options(draft, entry, cue, evidence)


def _options(draft: Draft, owner: Entry, cue: Cue, evidence: Evidence) -> None:
    captions = {word: _caption(word.text) for word in cue.words if not _CHORD.search(word.text)}
    for word, caption in captions.items():
        placed = any(word.box.inside(box) > 0.5 for box in cue.options.values())
        if caption and not placed and caption != _caption(cue.title):
            place = replace(evidence, box=_line(word.box, cue.box))
            entry = draft.note("option", caption, place, owner, tuple(captions.values()))
            entry.part = entry.part or ("Button" if caption in BUTTONS else "")


def _menus(draft: Draft, video: str, menus: list[Sighting]) -> list[tuple[float, Entry]]:
    """Returns the items that were chosen, each with the time at which its menu closed."""
    chosen = []
    read: list[tuple[Sighting, dict[str, Entry]]] = []
    for menu in sorted(menus, key=lambda menu: (menu.begin, menu.box.x)):
        title = _caption(menu.title)
        if not title:
            continue
        evidence = Evidence(video, round((menu.begin + menu.end) / 2, 1), menu.box, seconds=menu.end - menu.begin)
        above = [rows[title] for other, rows in read if other.end > menu.begin and title in rows]
        parent = above[-1] if above else draft.note("menu", title, evidence)
        rows = {}
        lines = [(_caption(text), word, keys) for text, word, keys in _rows(menu.words)]
        for caption, word, keys in lines:
            if caption:
                place = replace(evidence, box=_line(word.box, menu.box))
                item = rows[caption] = draft.note("menu", caption, place, parent, tuple(each[0] for each in lines))
                if keys and not (item.known and item.known.shortcut):
                    item.shortcut[draft.note_keys(*keys, place)] += 1
        read = [*read[-8:], (menu, rows)]
        if menu.highlighted and menu.chosen_at is not None:
            picked = _caption(_CHORD.sub("", menu.highlighted.text))
            chosen += [(menu.end, rows[picked])] if picked in rows else []
    return sorted(chosen, key=lambda each: each[0])


def _rows(words: Sequence[Word]) -> list[tuple[str, Word, tuple[list[str], str] | None]]:
    """Each row's text, its first word, and the modifiers and key at its end."""
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.centre[1]):
        if lines and word.box.centre[1] < lines[-1][0].box.bottom:
            lines[-1].append(word)
        else:
            lines.append([word])
    rows = []
    for line in lines:
        line.sort(key=lambda word: word.box.x)
        text, keys = " ".join(word.text for word in line), None
        if chord := _CHORD.search(text):
            text, keys = text[: chord.start()], (re.findall(_MODIFIER, chord[1], re.IGNORECASE), chord[2])
        elif len(line) > 1 and _LONE_KEY.fullmatch(line[-1].text):
            text, keys = text.removesuffix(line[-1].text), ([], line[-1].text)
        rows.append((text, line[0], keys))
    return rows


def _caption(text: str) -> str:
    """A control's name in a run of text, or nothing for a value, a file's name or a sentence."""
    text = re.sub(r"^(?:[\W_]+|\w (?=[A-Z]))", "", text.strip()).partition(":")[0]
    text = re.sub(r"(?:[\s.…>›▸▶×|_-]|\s[-+]?\d[\d.,]*\s?(?:%|px)?$)+$", "", text)  # noqa: RUF001
    letters = sum(map(str.isalpha, text))
    if letters < 2 or letters < len(text) / 2 or text[0].islower() or len(text.split()) > MAX_CAPTION_WORDS:
        return ""
    return "" if re.search(r"\w\.\w{2,4}\b|[\\@#]", text) or text.count("(") != text.count(")") else text


def _line(word: Box, within: Box | None) -> Box:
    """The word with what is beside it, so that a reader can tell what kind of control it is."""
    return Box(word.x - 2 * word.height, word.y - 4, word.width + 16 * word.height, word.height + 8).clip(
        within or word
    )

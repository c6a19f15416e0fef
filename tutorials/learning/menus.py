"""Learning menus from the screen: the menu bar, each menu's items, and the shortcuts beside them."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

from kg.text.english import COMMAND_VERBS
from kg.text.interface import is_interface_word
from tutorials.learning.captions import Trust, caption, is_data, keys_in
from tutorials.learning.draft import Draft, Entry, Occurrence
from tutorials.learning.layout import rows_of
from vision.boxes import SAME_PLACE_IOU, Box
from vision.cues import CONTEXT_MENU, MENU_BAR, SURE, Cue, Sighting, Word
from vision.menu_bar import entries_in
from vision.menus import opening_row

DESKTOP_MENUS = frozenset({"Applications", "Places", "System", "Activities", "Start"})
MOST_OPEN_SECONDS = 20  # what stays longer is a list in a panel
LEAST_CONTEXT_ITEMS = 3
LEAST_CAPTION_SHARE = 0.6  # of a menu's rows; with fewer it is a list of the user's things
LEAST_COMMAND_SHARE = 0.4  # of a context menu's items begin with a verb; a drop-down list's do not
LIKE_AN_ENTRY = 75  # of 100
REMEMBERED_MENUS = 8  # of those before it, among which a submenu's parent is looked for


class ClosedMenu(NamedTuple):
    t: float
    items: list[Entry]
    chosen: Entry | None


class _Row(NamedTuple):
    caption: str
    word: Word
    keys: tuple[list[str], str] | None


def learn_menus(draft: Draft, video: str, sightings: Sequence[Sighting], cues: Sequence[Cue]) -> list[ClosedMenu]:
    """Returns the menus that were learned, in the order in which they closed."""
    for bar in (each for each in sightings if each.kind == MENU_BAR):
        for entry in bar_entries(bar):
            draft.note("menu", entry, Occurrence(video, bar.begin, bar.box))
    closed: list[ClosedMenu] = []
    recent: list[tuple[Sighting, dict[Word, Entry]]] = []
    menus = (each for each in sightings if each.kind == "menu" and each.confidence >= SURE)
    for menu in sorted(menus, key=lambda each: (each.begin, each.box.x)):
        seen = Occurrence(video, round((menu.begin + menu.end) / 2, 1), menu.box, seconds=menu.end - menu.begin)
        rows = _rows(menu)
        parent = _parent(draft, menu, rows, recent, cues, seen)
        # The files that were opened last are the user's.
        items = _items(draft, parent, menu, rows, seen) if parent and "Recent" not in parent.caption else {}
        recent = [*recent[-REMEMBERED_MENUS:], (menu, items)]
        chosen = items.get(menu.highlighted) if menu.highlighted and menu.chosen_at is not None else None
        closed.append(ClosedMenu(menu.end, list(items.values()), chosen))
    return sorted(closed, key=lambda each: each.t)


def bar_entries(bar: Sighting) -> list[str]:
    found = (caption(entry, Trust.COMMAND) for word in bar.words for entry in entries_in(word.text))
    return [entry for entry in dict.fromkeys(found) if is_interface_word(entry) and entry not in DESKTOP_MENUS]


def _rows(menu: Sighting) -> list[_Row]:
    rows = []
    for line in rows_of([*menu.words, *menu.shortcuts]):
        first = next((word for word in line if word not in menu.shortcuts and caption(word.text, Trust.COMMAND)), None)
        if first:
            rows.append(_Row(caption(first.text, Trust.COMMAND), first, keys_in(line[-1].text, line[-1] is not first)))
    return rows


def _parent(
    draft: Draft,
    menu: Sighting,
    rows: list[_Row],
    recent: list[tuple[Sighting, dict[Word, Entry]]],
    cues: Sequence[Cue],
    seen: Occurrence,
) -> Entry | None:
    """The concept whose items these are. None for a drop-down list, the desktop's menus and what is no menu at all."""
    for cue in cues:
        here = cue.type == "menu" and not cue.chosen and cue.begin <= menu.begin < cue.end
        if here and cue.box and cue.box.iou(menu.box) > SAME_PLACE_IOU and (cue.name or cue.options):
            for name in filter(None, [cue.name, *cue.options]):
                draft.known(name).occurs(seen)
            return draft.known(cue.name) if cue.name else None
    captions = [row for row in rows if not is_data(row.word.text)]
    if (
        len(captions) < LEAST_CAPTION_SHARE * len(rows_of(menu.words))
        or seen.seconds > MOST_OPEN_SECONDS
        or not captions
    ):
        return None
    on_bar = _bar_entry(draft, menu.title)
    for other, items in () if on_bar else reversed(recent):
        if opener := opening_row(menu, other):
            return items.get(opener)
    if title := on_bar or caption(menu.title, Trust.COMMAND):
        return (
            draft.note("menu", title, seen)
            if title not in DESKTOP_MENUS and (on_bar or is_interface_word(title))
            else None
        )
    commands = sum(row.caption.split()[0].lower() in COMMAND_VERBS for row in rows)
    is_context = len(rows) >= LEAST_CONTEXT_ITEMS and commands >= LEAST_COMMAND_SHARE * len(rows)
    return draft.note("menu", CONTEXT_MENU, seen) if is_context else None


def _bar_entry(draft: Draft, title: str) -> str:
    """The entry of the menu bar that a title reads like. It is highlighted or under the pointer, so often misread."""
    entries = [
        each.caption for each in draft.entries if each.type == "menu" and not each.owner and " " not in each.caption
    ]
    found = process.extractOne(title, entries, scorer=fuzz.ratio, score_cutoff=LIKE_AN_ENTRY)
    return found[0] if found else ""


def _items(draft: Draft, parent: Entry, menu: Sighting, rows: list[_Row], seen: Occurrence) -> dict[Word, Entry]:
    items, captions = {}, [row.caption for row in rows]
    for text, word, keys in rows:
        # Menus list documents and layers too, and only real words vouch for a row that hangs from nothing.
        if not caption(word.text, Trust.TITLE) and (parent.caption == CONTEXT_MENU or " " in text):
            continue
        place = seen._replace(box=Box(menu.box.x, word.box.y, menu.box.width, word.box.height))
        item = items[word] = draft.note("menu", text, place, parent, captions)
        if word == menu.highlighted and not item.known:
            item.spellings[text] -= 1  # the pointer may hide a letter
        if keys and not (item.known and item.known.shortcut):
            item.links["shortcut"][draft.note_keys(*keys, place)] += 1
    return items

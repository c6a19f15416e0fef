"""What was chosen from menus, with the path to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from kg.concepts import PATH_SEPARATOR
from vision.boxes import Box
from vision.controls.reading import plain
from vision.cues import Control, Sighting, Word
from vision.menus import TOGETHER, opening_row
from vision.spans import Spans

if TYPE_CHECKING:
    from vision.steps.settling import Record

EFFECT_SECONDS = 2.0
DIALOG_SECONDS = 6.0
PROMPT_SECONDS = 1.5  # from reaching an item to clicking it. Who stays longer and changes nothing has pressed Escape
_OPENS_A_DIALOG = re.compile(r"(\.\.|…)\W*$")


def choices(menus: Sequence[Sighting], dialogs: Sequence[Sighting], record: "Record") -> Iterator[Sighting]:
    everything, opened = Spans(menus), Spans(dialogs)
    for menu in menus:
        around = everything.touching(menu.end - TOGETHER, menu.end + TOGETHER)
        if any(each.end > menu.end + TOGETHER for each in around):
            continue  # the pointer went on to another menu
        since, spot = record.spot_before(menu.end)
        if spot is None:
            row = menu.highlighted if menu.chosen_at is not None else None
            since = menu.chosen_at or since
        else:
            front = max(
                (each for each in around if each.box.holds(spot.x, spot.y)), key=lambda each: each.begin, default=None
            )
            row = _row_at(menu, spot.y) if front is menu else None
        if row is None:
            continue
        path, first = _path(menu, row, around)
        area = menu.box.join(first.box).grow(3 * row.box.height)
        came = any(each.begin >= menu.end - TOGETHER for each in opened.touching(menu.end, menu.end + DIALOG_SECONDS))
        changed = any(
            each.inside(area) < 0.9 for each in record.changes_between(menu.end - 0.05, menu.end + EFFECT_SECONDS)
        )
        changed = changed or bool(record.changes_between(menu.end + TOGETHER, menu.end + EFFECT_SECONDS))
        if came or changed or (menu.end - since < PROMPT_SECONDS and not _OPENS_A_DIALOG.search(row.text)):
            box = Box(menu.box.x, row.box.y, menu.box.width, row.box.height)
            control = Control("menu", box, PATH_SEPARATOR.join(map(plain, path)))
            yield Sighting("choose", box, menu.confidence, first.begin, menu.end, controls=(control,))


def with_chosen_rows(seen: Sequence[Sighting], steps: Sequence[Sighting]) -> Iterator[Sighting]:
    """A menu has a chosen row only where there is a step for it."""
    chosen = {step.end: step for step in steps if step.kind == "choose"}
    for each in seen:
        step = chosen.get(each.end) if each.kind == "menu" else None
        row = step and step.box.x == each.box.x and _row_at(each, step.box.centre[1])
        if row:
            yield replace(each, highlighted=row, chosen_at=each.chosen_at or max(each.begin, each.end - TOGETHER))
        else:
            yield replace(each, chosen_at=None) if each.chosen_at is not None else each


def _row_at(menu: Sighting, y: float) -> Word | None:
    lettered = [word for word in menu.words if re.search(r"\w\w", word.text)]
    lit = menu.highlighted
    if lit and abs(lit.box.centre[1] - y) < 1.2 * lit.box.height:
        return lit
    nearest = min(lettered, key=lambda word: (abs(word.box.centre[1] - y) // 4, word.box.x), default=None)
    return nearest if nearest and abs(nearest.box.centre[1] - y) < nearest.box.height else None


def _path(menu: Sighting, row: Word, around: Sequence[Sighting]) -> tuple[list[str], Sighting]:
    """The captions from the menu bar to the row, and the first menu."""
    path, others = [row.text], [each for each in around if each is not menu]
    while found := next(((each, opener) for each in others if (opener := opening_row(menu, each))), None):
        menu, path = found[0], [found[1].text, *path]
        others.remove(menu)
    return [*filter(None, [menu.title]), *path], menu

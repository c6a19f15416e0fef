"""Settling on the steps once the whole recording has been seen, with its windows and menus."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from vision.boxes import Box
from vision.controls.finding import Spot
from vision.cues import SURE, Sighting
from vision.recognition.vocabulary import fold
from vision.spans import Spans
from vision.steps.choices import choices
from vision.steps.moments import Moment

OPENS_WITHIN_SECONDS = 2.5  # of a click, a dialog
OPENER_SECONDS = 1.2  # a step this shortly before a dialog is surely what opened it
MENU_WITHIN_SECONDS = 0.6  # the same for a menu
SAME_CLICK_SECONDS = 0.8
SAME_EDIT_SECONDS = 4.0


@dataclass
class Record:
    """What was noted as the frames went by."""

    steps: list[Sighting] = field(default_factory=list)
    hovers: list[Sighting] = field(default_factory=list)  # clicks for which there was no evidence at the time
    tooltips: list[Sighting] = field(default_factory=list)
    lists: list[tuple[float, float, Box]] = field(default_factory=list)  # when and where a list was open
    path: list[tuple[float, Spot | None]] = field(default_factory=list)
    changes: list[tuple[float, Box]] = field(default_factory=list)

    def note(self, now: Moment) -> None:
        if now.moved or not self.path:
            self.path.append((now.time, now.spot))
        self.changes += [(now.time, each) for each in now.patches if each.width > 2 * now.aura.width or not now.spot]

    def spot_before(self, t: float) -> tuple[float, Spot | None]:
        """Where the pointer was just before a time, and since when."""
        return self.path[max(0, bisect_left(self.path, t - 0.01, key=lambda each: each[0]) - 1)]

    def changes_between(self, begin: float, end: float) -> list[Box]:
        first, last = (bisect_right(self.changes, t, key=lambda each: each[0]) for t in (begin, end))
        return [box for _, box in self.changes[first:last]]


def settled(record: Record, seen: Sequence[Sighting]) -> list[Sighting]:
    menus = [each for each in seen if each.kind == "menu" and each.confidence >= SURE and len(each.words) > 1]
    dialogs = [each for each in seen if each.kind == "dialog" and each.confidence >= SURE]
    open_menus = Spans(menus)
    steps = [step for step in record.steps if not _is_of_a_menu(step, open_menus, record)]
    steps += choices([menu for menu in menus if not _is_a_list(menu, record)], dialogs, record)
    steps += _openers(dialogs, steps, [each for each in record.hovers if not _is_of_a_menu(each, open_menus, record)])
    return [*_once_each(_without_echoes(sorted(steps, key=lambda step: step.begin))), *record.tooltips]


def _is_a_list(menu: Sighting, record: Record) -> bool:
    return any(
        begin < menu.end and menu.begin < end and menu.box.inside(box.grow(16)) > 0.6
        for begin, end, box in record.lists
    )


def _is_of_a_menu(step: Sighting, menus: Spans[Sighting], record: Record) -> bool:
    """Whether it lies in a menu or an open list, or only opened a menu."""
    if step.controls[0].kind == "tab" and step.box.height > step.box.width:
        return False  # the panel that it unfolds may look like a menu
    if step.kind == "set" and step.controls[0].kind in ("field", "list"):
        come = (each for each in menus.touching(step.begin, step.end) if abs(each.begin - step.begin) < 0.3)
        covered = step.controls[0].kind == "field" and step.end - step.begin < 0.5 and any(come)
        return covered or any(
            begin + 0.2 < step.begin <= end and step.box.inside(box) > 0.6 for begin, end, box in record.lists
        )
    boxes = [box for begin, end, box in record.lists if begin - 0.2 <= step.begin <= end + 0.2]
    for menu in menus.touching(step.begin - 0.25, step.begin + MENU_WITHIN_SECONDS):
        opened = menu.begin >= step.begin - 0.25 and step.kind == "click"
        boxes.append(menu.box.grow(2 * step.box.height) if opened else menu.box.grow(2))
        if (
            opened
            and menu.box.y - 2 * step.box.height < step.box.y < menu.box.bottom
            and step.controls[0].kind == "row"
        ):
            return True
    return any(box.touches(step.box) and step.box.inside(box) > 0.1 for box in boxes)


def _openers(dialogs: Sequence[Sighting], steps: Sequence[Sighting], hovers: Sequence[Sighting]) -> Iterator[Sighting]:
    """A slow dialog comes after the pointer has moved on. If nothing else opened it, the last button under that did."""
    done, earlier = Spans(steps), Spans(dialogs)
    for dialog in dialogs:
        since = dialog.begin - OPENS_WITHIN_SECONDS
        is_new = not any(
            each is not dialog and each.box.iou(dialog.box) > 0.5 for each in earlier.touching(since, dialog.begin)
        )
        before = done.touching(since - 1, dialog.begin + 0.2)
        if is_new and not any(each.kind == "choose" or each.end > dialog.begin - OPENER_SECONDS for each in before):
            since = max([since, *(each.end for each in before)])
            under = [each for each in hovers if since < each.begin <= dialog.begin + SAME_CLICK_SECONDS]
            yield from (replace(each, confidence=SURE, begin=min(each.begin, dialog.begin)) for each in under[-1:])


def _without_echoes(steps: Sequence[Sighting]) -> Iterator[Sighting]:
    """Of values that change together, as a preview does with what is typed, the surest is the step."""
    edits = Spans(step for step in steps if step.kind == "set" and step.controls[0].kind != "tick")
    others = Spans(step for step in steps if step.kind != "drag")
    for step in steps:
        control = step.controls[0]
        of_edit = (
            each
            for each in edits.touching(step.begin - 0.5, step.end + SAME_EDIT_SECONDS)
            if each.box.grow(8).touches(step.box)
        )
        if (
            step.kind == "click"
            and (not control.caption or control.kind in ("row", "button"))
            and any(each for each in of_edit if not control.caption or step.box.inside(each.box.grow(3)) > 0.7)
        ):
            continue
        if control.kind == "tick" and any(
            each.box.touches(step.box) for each in edits.touching(step.begin - 3, step.end)
        ):
            continue  # a search field's icon
        if step.kind == "drag" and any(
            each.box.touches(step.box) for each in others.touching(step.begin - 0.3, step.end)
        ):
            continue
        rivals = edits.touching(step.begin, step.end) if step.kind == "set" and step.confidence < 1 else []
        together = (
            each
            for each in rivals
            if min(each.end, step.end) - max(each.begin, step.begin) >= (step.end - step.begin) / 2
        )
        if not any((each.confidence, -each.box.y) > (step.confidence, -step.box.y) for each in together):
            yield step


def _once_each(steps: Iterator[Sighting]) -> list[Sighting]:
    """A double click is one, and a value that is set in several goes is set once."""
    kept: list[Sighting] = []
    for step in steps:
        last, control = kept[-1] if kept else None, step.controls[0]
        if (
            last
            and last.kind == step.kind
            and (last.controls[0].kind == control.kind or step.kind == "click")
            and last.box.iou(step.box) > 0.5
        ):
            gap, same = step.begin - last.end, fold(last.controls[0].caption) == fold(control.caption)
            if step.kind in ("click", "press") and same and gap < SAME_CLICK_SECONDS:
                kept[-1] = replace(last, end=step.end)
                continue
            if control.kind in ("field", "list", "slider") and gap < SAME_EDIT_SECONDS:
                kept[-1] = replace(
                    step, begin=last.begin, controls=(replace(control, caption=last.controls[0].caption),)
                )
                continue
        kept.append(step)
    return kept

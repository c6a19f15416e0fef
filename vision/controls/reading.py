"""Giving each control its caption and its value, from the text in it and round it. Distances are in text heights."""

import re
from collections.abc import Sequence
from dataclasses import replace

import cv2

from kg.text.interface import is_interface_word
from vision.boxes import Box, Pixels
from vision.controls.finding import Widget
from vision.cues import Control, Word

VALUED = ("field", "list", "slider")
ICON_PIXELS = 32  # the side of an icon's picture
TICK_REACH = 3.0  # from a tick's mark to its caption; an icon may stand between them
LEFT_REACH = 22.0  # from a label to the control on its right
CLOSE_LEFT = 2.0  # a label this near wins over one above
ABOVE_REACH, ABOVE_INDENT = 1.4, 3.0  # from a label to the control under it
FAR_LEFT, HEADING_REACH = 8.0, 2.0  # with no label nearer than this, a heading this far above serves
NEIGHBOUR_REACH = 3.0  # a control this near to the one on its left may share that one's label
UNIT_REACH = 1.2
INNER_GAP = 1.5  # between a caption and a value that are both inside the control

MAGNIFIER = "Q"  # as the icon of a search field is read

NUMBER = re.compile(r"[-+]?\d[\d.,]*\s?\D{0,4}")
UNIT = re.compile(
    r"%|°|px|pt|[mck]?m|in|m?s|sec|[dp]pi|pixels?(/\w+)?|percent|inch(es)?|degrees?|(milli|centi|kilo)?meters?"
)
_ICON = re.compile(r"^(?:[^\w(\[\"'<.+-]|[QXxO0√]|[^\x00-\u024f]) ?(?=([A-Z][a-z]{2,}|OK)\b)")
_UNDERLINED_OK = re.compile(r"^(?:[Q0]K|O[^\x00-\u024f])$")
_MASK = re.compile(r"[•●*·]{3,}")


def state(widget: Widget) -> str:
    return "on" if widget.on >= 0.5 else "off"


def read_controls(image: Pixels, widgets: Sequence[Widget], words: Sequence[Word]) -> tuple[Control, ...]:
    """From the top. `words` are those of the widgets' window."""
    free = [word for word in words if not any(each.box.holds(*word.box.centre) for each in widgets)]
    ticks = {each: _tick_caption(each.box, free) for each in widgets if each.kind == "tick"}
    labels = [word for word in free if any(map(str.isalpha, word.text)) and word.text != MAGNIFIER]
    controls: list[Control] = []
    for widget in sorted(widgets, key=lambda each: each.box.x):
        kind, box = widget.kind, widget.box
        inside = [word for word in words if box.holds(*word.box.centre)]
        if kind == "tick":
            word = ticks[widget]
            control = Control(
                kind, box.join(word.box) if word else box, plain(word.text) if word else "", state(widget)
            )
        elif kind in VALUED:
            control = _valued(widget, inside, labels, controls, set(filter(None, ticks.values())))
        elif inside and (kind != "icon" or len(joined(inside)) > 2):
            control = Control("tab" if kind == "tab" else "button", box, plain(joined(inside)))
            control = replace(control, value=state(widget)) if kind == "tab" else control
        else:
            control = Control(
                "tab" if kind == "tab" else "icon", box, "", state(widget), picture=icon_picture(image, box)
            )
        controls.append(control)
    measured = (_with_measure(each, controls, free) if each.kind in VALUED else each for each in controls)
    return tuple(sorted(measured, key=lambda each: (each.box.y, each.box.x)))


def texts_needed(widgets: Sequence[Widget], lines: Sequence[Box], among: Sequence[Widget] = ()) -> list[Box]:
    """The lines that may be a caption or a value of these widgets, so that no other need be read."""
    unread, needed = [Word("", line) for line in lines], set()
    outside = [word for word in unread if not any(each.box.holds(*word.box.centre) for each in among or widgets)]
    for widget in widgets:
        needed |= {word for word in unread if widget.box.holds(*word.box.centre)}
        if widget.kind == "tick":
            needed |= set(filter(None, [_tick_caption(widget.box, unread)]))
        elif widget.kind in VALUED:
            near = (
                _left_of(widget.box, outside),
                _above(widget.box, outside, HEADING_REACH),
                _right_of(widget.box, outside, UNIT_REACH),
            )
            needed |= set(filter(None, near))
    return [word.box for word in unread if word in needed]


def icon_picture(image: Pixels, box: Box) -> bytes:
    side = min(box[2:])
    crop = Box.between(*(at + side * way / 2 for way in (-1, 1) for at in box.centre)).crop(image)
    if not crop.size:
        return b""
    small = cv2.resize(crop, (ICON_PIXELS, ICON_PIXELS), interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 88, cv2.IMWRITE_JPEG_OPTIMIZE, 1])[
        1
    ].tobytes()


def joined(words: Sequence[Word]) -> str:
    """In reading order."""
    top = min((word.box.y for word in words), default=0)
    ordered = sorted(words, key=lambda word: (round((word.box.y - top) / word.box.height), word.box.x))
    return " ".join(word.text for word in ordered)


def plain(caption: str) -> str:
    """Without its colon or dots, and the icon before it that was read as a letter."""
    caption = _ICON.sub(lambda found: "" if is_interface_word(found[1]) else found[0], caption)
    caption = _UNDERLINED_OK.sub("OK", caption)
    return re.sub(r"(?<=\S)\s*(:|\.{2,}|…)\s*$", "", caption).strip()


def _valued(
    widget: Widget, inside: list[Word], labels: list[Word], earlier: list[Control], of_ticks: set[Word]
) -> Control:
    box, row = widget.box, sorted(inside, key=lambda word: word.box.x)
    if len(row) > 1 and _level(row[0].box, row[-1].box) and row[0].text[0].isalpha():
        first, last = row[0].box, row[-1].box
        if row[1].box.x - first.right > INNER_GAP * first.height and last.centre[0] > box.centre[0]:
            return Control(widget.kind, box, plain(row[0].text), joined(row[1:]))
    value = _MASK.sub(lambda mask: "•" * len(mask[0]), joined(inside))
    left, above = _left_of(box, labels), _above(box, [word for word in labels if word not in of_ticks])
    if not left or (box.x - left.box.right > FAR_LEFT * left.box.height and not left.text.endswith(":")):
        above = above or _above(box, [word for word in labels if word not in of_ticks], HEADING_REACH)
    beside = [each for each in earlier if _level(each.box, box) and each.box.right <= box.centre[0]]
    neighbour = max((each for each in beside if each.kind != "icon"), key=lambda each: each.box.right, default=None)
    if neighbour and left and neighbour.box.right > left.box.right + left.box.height:
        left = None
    if left and (not above or left.text.endswith(":") or box.x - left.box.right < CLOSE_LEFT * left.box.height):
        return Control(widget.kind, box, plain(left.text), value, left.box)
    if above:
        return Control(widget.kind, box, plain(above.text), value, above.box)
    if neighbour and neighbour.kind in VALUED and box.x - neighbour.box.right < NEIGHBOUR_REACH * box.height:
        return Control(widget.kind, box, neighbour.caption, value)
    return Control(widget.kind, box, "", value)


def _with_measure(control: Control, controls: list[Control], free: list[Word]) -> Control:
    """A slider's number and a number's unit stand beside it."""
    beside = [*free, *(Word(each.value, each.box) for each in controls if each.kind in ("field", "list"))]
    if control.kind == "slider" and not control.value:
        near = [
            _right_of(control.box, beside, NEIGHBOUR_REACH),
            _left_of(control.box, beside),
            _above_end(control.box, beside),
        ]
        number = next((word for word in near if word and NUMBER.fullmatch(word.text)), None)
        caption = control.caption or next((each.caption for each in controls if number and each.box == number.box), "")
        return replace(control, value=number.text, caption=caption) if number else control
    unit = _right_of(control.box, beside, UNIT_REACH)
    if unit and UNIT.fullmatch(unit.text.lower()) and re.fullmatch(r"[-+]?\d[\d.,]*", control.value):
        return replace(control, value=f"{control.value} {unit.text}")
    return control


def _tick_caption(mark: Box, words: Sequence[Word]) -> Word | None:
    """A switch has it on its left."""
    is_switch = mark.width > 1.5 * mark.height
    return _right_of(mark, words, TICK_REACH) or (_left_of(mark, words) if is_switch else None)


def _level(one: Box, other: Box) -> bool:
    """Whether they stand in one row. A tall box's row is its first."""
    lower, higher = sorted((one, other), key=lambda box: box.height)
    return higher.y - 1 <= lower.centre[1] <= min(higher.bottom, higher.y + 3 * lower.height) + 1


def _right_of(box: Box, words: Sequence[Word], reach: float) -> Word | None:
    row = (w for w in words if _level(w.box, box) and -w.box.height / 2 < w.box.x - box.right < reach * w.box.height)
    return min(row, key=lambda word: word.box.x, default=None)


def _left_of(box: Box, words: Sequence[Word]) -> Word | None:
    row = (w for w in words if _level(w.box, box) and -w.box.height < box.x - w.box.right < LEFT_REACH * w.box.height)
    return max(row, key=lambda word: word.box.right, default=None)


def _over(box: Box, words: Sequence[Word], reach: float = ABOVE_REACH) -> list[Word]:
    return [word for word in words if -word.box.height / 2 < box.y - word.box.bottom < reach * word.box.height]


def _above(box: Box, words: Sequence[Word], reach: float = ABOVE_REACH) -> Word | None:
    aligned = (word for word in _over(box, words, reach) if abs(word.box.x - box.x) < ABOVE_INDENT * word.box.height)
    return max(aligned, key=lambda word: word.box.y, default=None)


def _above_end(box: Box, words: Sequence[Word]) -> Word | None:
    return next(
        (word for word in _over(box, words) if box.centre[0] < word.box.centre[0] < box.right + box.height), None
    )

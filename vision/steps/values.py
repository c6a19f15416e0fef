"""The value that an edit left."""

import re
from dataclasses import replace
from functools import reduce

from rapidfuzz import fuzz

from vision.boxes import Box
from vision.controls.reading import NUMBER, joined, plain
from vision.cues import Control
from vision.recognition.vocabulary import fold
from vision.screen import Eye
from vision.steps.edits import LINE, SAME_LOOK, Edit
from vision.steps.moments import Moment, changed_share, likeness

LEAST_LINE_CHARACTERS = 2
MOST_PLACEHOLDER_WORDS = 5
SAME_WORDS = 80  # of 100
ROW_PIXELS = (400, 30)  # searched to each side of the pointer, and above and below it
_PROGRESS = re.compile(r"\d+ ?%")


def edited(eye: Eye, edit: Edit) -> Control | None:
    """None if nothing was changed, or if it changed by itself."""
    if not edit.touched and edit.restless > len(edit.strokes) / 2:
        return None  # it follows the pointer, as a status bar's position does
    if edit.target.kind == LINE:
        return _typed_line(eye, edit) if edit.is_typed else None
    if not (edit.touched or edit.is_typed or (edit.caret and edit.strokes)):
        return None
    old, new = (eye.control(each.shot.pixels, edit.target, edit.window) for each in (edit.before, _clearest(edit)))
    new = replace(new, value=new.value.rstrip("|"))
    if edit.is_typed and edit.fullest and new.value in ("", old.value):  # Enter may have cleared it
        written = reduce(Box.join, edit.strokes).grow(3).clip(edit.target.box)
        new = replace(new, value=eye.reader.read(edit.fullest.shot.pixels, [written])[0].rstrip("|"))
    if edit.strokes and edit.touched and edit.target.kind == "field" and not new.value:  # a lone digit is easily missed
        box = edit.target.box.grow(-2)
        start = box._replace(width=min(box.width // 2, 2 * box.height))
        new = replace(new, value="".join(filter(str.isdigit, eye.reader.read(_clearest(edit).shot.pixels, [start])[0])))
    if edit.picked and edit.is_list and fold(new.value) in ("", fold(old.value)):  # the window may be slow to redraw
        row = _row_under_pointer(eye, edit.picked, edit.shown or edit.picked)
        new = replace(new, value=row) if row and fuzz.ratio(row, new.value) < SAME_WORDS else new
    if edit.target.kind == "list" and not (edit.popups or edit.is_typed or edit.caret or NUMBER.match(new.value)):
        return None
    is_part = old.value in new.value or new.value in old.value
    if old.value and is_part and not (edit.popups or edit.is_typed or edit.caret or NUMBER.match(new.value)):
        return None  # something came over it, or went
    if not edit.touched and _PROGRESS.fullmatch(new.value):
        return None
    if not new.value and edit.target.kind != "slider":
        return None
    unread = edit.target.kind == "slider" and not new.value and edit.strokes
    if fold(old.value) == fold(new.value) and not unread and not (edit.picked and edit.is_list):
        return None
    hint = _placeholder(old.value, new.value) if edit.target.kind == "field" else ""
    return replace(
        new,
        kind="list" if edit.popups and not edit.is_typed else new.kind,
        caption=new.caption if new.caption and new.caption in old.value else old.caption or new.caption or hint,
    )


def _placeholder(old: str, new: str) -> str:
    """The words that an empty field showed, if it did."""
    is_prompt = re.fullmatch(r"\D+", old) and len(old.split()) <= MOST_PLACEHOLDER_WORDS and not old.isupper()
    return plain(old) if is_prompt and fold(old) not in fold(new) else ""


def _row_under_pointer(eye: Eye, moment: Moment, earlier: Moment) -> str:
    """It is read in the earlier moment if the list has not scrolled since, as the pointer hides it now."""
    tip, (across, down) = moment.tip, ROW_PIXELS
    y = moment.spot.y if moment.spot else 0
    lines = eye.parts(moment.shot.pixels, Box(tip.x - across, round(y) - down, 2 * across, 2 * down)).lines
    level = [line.box for line in lines if line.box.y - 2 <= y <= line.box.bottom + 2 and line.box.x < tip.right + down]
    if not level:
        return ""
    box = max(level, key=lambda each: each.x)
    box = reduce(Box.join, (each for each in level if each.grow(tip.width).touches(box)))
    clear = earlier if not earlier.tip.touches(box) and likeness(earlier, moment, box) > SAME_LOOK else moment
    return plain(eye.reader.read(clear.shot.pixels, [box])[0])


def _clearest(edit: Edit) -> Moment:
    """Of the last moments, one without the caret."""
    moments = filter(None, (edit.last, None if edit.popups else edit.blinked))
    box = edit.target.box
    return min(moments, key=lambda each: (each.aura.touches(box), changed_share(each, edit.before, box, pointers=True)))


def _typed_line(eye: Eye, edit: Edit) -> Control | None:
    band, start = edit.target.box, min(stroke.x for stroke in edit.strokes)
    end = max(stroke.right for stroke in edit.strokes)

    def written(moment: Moment) -> tuple[str, Box]:
        lines = [each.box for each in eye.parts(moment.shot.pixels, band.grow(band.height / 2)).lines]
        own = [box for box in lines if band.holds(*box.centre) and box.x < end and box.right > start + 3]
        cut = [Box.between(max(box.x, start - 2), box.y, box.right, box.bottom) for box in own]
        return joined(eye.reader.words(moment.shot.pixels, cut)).strip(" |_"), cut[0].join(cut[-1]) if cut else band

    (old, _), (new, box) = written(edit.before), written(_clearest(edit))
    new = new.removesuffix(old).strip()
    hint = _placeholder(old, new) if old.endswith(("..", "…")) else ""
    return Control("field" if hint else LINE, box, hint, new) if len(fold(new)) >= LEAST_LINE_CHARACTERS else None

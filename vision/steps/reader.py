"""Reading the steps of a recording as its frames go by."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from rapidfuzz import fuzz

from vision.boxes import Box
from vision.controls.finding import Parts, Spot, Widget
from vision.controls.reading import NUMBER, VALUED, icon_picture, joined, plain
from vision.cues import TOOLTIP, Control, Sighting
from vision.recognition.vocabulary import fold
from vision.screen import Eye, reading_scale
from vision.steps import settling
from vision.steps.edits import KEYSTROKE_HEIGHTS, LINE, Edit
from vision.steps.gestures import DragWatcher, overlay_keys
from vision.steps.moments import Moment, changed_box, likeness
from vision.steps.motion import Motion
from vision.steps.pointer import Pointer
from vision.steps.values import SAME_WORDS, edited
from vision.steps.visits import ROW, ROW_LEAD, ROW_TRAIL, SAME_TEXT, Visit, targets_at
from vision.tracking.shots import Shot

REMEMBERED_MOMENTS = 20
WINDOW_POINTS = (80, 44)  # the least that a window is wide and high
LOOK_POINTS = (260, 44)  # how far to each side of the pointer, and above and below it, its target is looked for
MOST_LINE_POINTS = 64  # in height
BUTTON_ASPECT = 5  # width over height: a narrower field or list may be a button
MOST_EDITS = 6
CLICKED = ("button", "icon", "tab")
SURELY_ON, SURELY_OFF = 0.8, 0.2


class StepReader:
    def __init__(self, eye: Eye, window_at: Callable[[float, float], Sighting | None], unit: float) -> None:
        self._eye, self._window_at = eye, window_at
        self._unit = unit
        self._pointer, self._drags = Pointer(eye.finder, unit), DragWatcher(unit)
        self._moments: deque[Moment] = deque(maxlen=REMEMBERED_MOMENTS)
        self._visits: list[Visit] = []
        self._edits: list[Edit] = []
        self._looked: Spot | None = None
        self._record = settling.Record()

    def feed(self, shot: Shot) -> None:
        now = self._moment(shot, self._pointer)
        previous = self._moments[-1] if self._moments else now
        self._record.note(now)
        spot = now.spot or previous.spot
        # A click may come with no pause, but the effect of one just before may come as the pointer passes by.
        passing = now.moved and any(each.target.confidence and each.target.kind != ROW for each in self._visits)
        if now.windows and spot and self._moments and not previous.windows and not passing:
            self._visit(previous, spot)
        for visit in list(self._visits):
            if visit.feed(now, previous, self._unit):
                self._end_visit(visit)
            elif visit.target.kind == "tick" and any(each.touches(visit.target.box) for each in now.patches):
                self._note_state(visit, now)
        for edit in [edit for edit in self._edits if edit.feed(now, previous)]:
            self._end_edit(edit)
        self._notice_list(now, previous)
        self._moments.append(now)
        self._record.steps += filter(None, [self._drags.feed(self._moments), overlay_keys(self._eye, now, self._unit)])
        if now.windows and now.spot and any(each.holds(now.spot.x, now.spot.y) for each in now.windows):
            self._looked = None
        elif now.spot and now.spot != self._looked and (not now.moved or now.time - previous.time > 0.3):
            self._looked = now.spot
            self._visit(now, now.spot)
        if not now.moved or now.spot is None:
            self._notice_typing(now, previous)

    @property
    def aura(self) -> Box:
        """What the pointer and its halo cover."""
        return self._pointer.aura(self._pointer.spot)

    def finish(self, seen: Sequence[Sighting]) -> list[Sighting]:
        """The steps and the tooltips. `seen` has the windows and menus."""
        for visit in list(self._visits):
            self._end_visit(visit)
        for edit in list(self._edits):
            self._end_edit(edit)
        self._record.steps += filter(None, [self._drags.finish()])
        return settling.settled(self._record, seen)

    def _moment(self, shot: Shot, pointer: Pointer) -> Moment:
        motion, was = Motion((self._moments[-1].shot if self._moments else shot).grey, shot.grey), pointer.spot
        pointer.feed(shot, motion)
        aura = pointer.aura(pointer.spot)
        own = [aura, pointer.aura(was)]
        # A recorder's mark of a click is as large as its halo.
        width, height = WINDOW_POINTS[0] * self._unit, WINDOW_POINTS[1] * self._unit
        windows = [each for each in motion.windows(own, width, height) if max(each[2:]) > 1.3 * aura.width]
        return Moment(shot, pointer.spot, aura, pointer.moved, motion.patches(own * pointer.moved), windows)

    def _visit(self, now: Moment, spot: Spot) -> None:
        staying = [each.target for each in self._visits if each.left_at is None]
        if any(each.box.holds(spot.x, spot.y) and each.confidence for each in staying):
            return
        across, down = (round(points * self._unit) for points in LOOK_POINTS)
        region = Box(round(spot.x) - across, round(spot.y) - down, 2 * across, 2 * down)
        before = self._before(Box(round(spot.x) - across // 2, round(spot.y), across, 0).grow(8 * self._unit))
        parts = self._eye.parts(before.shot.pixels, region)
        for target in targets_at(parts, spot, self._unit):
            if not any(
                each.box.iou(target.box) > 0.4 and (each.kind == ROW) == (target.kind == ROW) for each in staying
            ):
                self._begin(self._whole(target, before, region), parts, before, now, region)

    def _begin(self, target: Widget, parts: Parts, before: Moment, now: Moment, region: Box) -> None:
        box, zone = target.box, target.box.grow(4)
        if target.kind in VALUED:
            self._edit(target, before, touched=True)
            if box.width > BUTTON_ASPECT * box.height or target.kind == "slider":
                return
        elif target.kind == "button" and box.width > 2 * box.height:
            self._edit(target._replace(kind="list"), before, True).maybe_button = True
        elif target.kind == ROW:
            zone = Box.between(
                box.x - ROW_LEAD * box.height, box.y - 3, box.right + ROW_TRAIL * box.height, box.bottom + 3
            )
            if tick := _tick_of(box, parts):
                self._visits.append(Visit(tick, zone, before, now, now, states=[(before.time, tick.on > 0.5)]))
        else:
            for each in (
                each for each in parts.widgets if each.kind in ("field", "list") and box.width < 2 * box.height
            ):
                if (
                    each.box.grow(4 + box.width / 2).touches(box)
                    and each.box.x < box.x
                    and each.box.y < box.centre[1] < each.box.bottom
                ):
                    self._edit(self._whole(each, before, region), before, touched=True)  # its arrow
        visit = Visit(
            target,
            zone,
            before,
            now,
            now,
            self._before(box.grow(40 * self._unit)),
            states=[(before.time, target.on > 0.5)],
        )
        window = self._window_at(*box.centre)
        visit.words = [
            w for w in (window.words if window else ()) if w.box.inside(box.grow(3)) > 0.6 and len(w.text) > 1
        ]
        self._visits.append(visit)

    def _whole(self, target: Widget, moment: Moment, region: Box) -> Widget:
        """A target that reaches out of the region where it was found is looked for again, in a wider one."""
        if region.x + 4 < target.box.x and target.box.right < region.right - 4:
            return target
        window = self._window(target.box, moment)[0]
        lines, widgets, _ = self._eye.parts(
            moment.shot.pixels, Box(window.x, region.y, window.width, region.height).join(region)
        )
        boxes = [line.box for line in lines] if target.kind == ROW else [each.box for each in widgets]
        wider = max(boxes, key=target.box.inside, default=target.box)
        if target.box.inside(wider) < 0.7:
            return target
        alike = (each for each in widgets if (each.kind in VALUED) >= (target.kind in VALUED))
        return next((each for each in alike if each.box == wider), target._replace(box=wider))

    def _before(self, place: Box) -> Moment:
        """The latest moment that shows a place as it is now, but without the pointer."""
        for moment in reversed(self._moments):
            if not moment.aura.touches(place):
                return moment
            if any(place.inside(each) > 0.3 and each.height > 3 * place.height for each in moment.windows):
                return moment
        return self._moments[0]

    def _window(self, box: Box, moment: Moment) -> tuple[Box, str]:
        window = self._window_at(*box.centre)
        return (window.box.grow(6), window.title) if window else (moment.shot.box, "")

    def _edit(self, target: Widget, before: Moment, touched: bool) -> Edit:
        edit = next((each for each in self._edits if each.target.box.iou(target.box) > 0.4), None)
        if edit is None:
            edit = Edit(target, *self._window(target.box, before), before, before, touched)
            self._edits.append(edit)
            if len(self._edits) > MOST_EDITS:
                self._end_edit(min(self._edits[:-1], key=lambda each: (len(each.strokes), each.changed_at)))
        edit.touched |= touched
        return edit

    def _notice_list(self, now: Moment, previous: Moment) -> None:
        """A list that drops down shows how wide its control is, of which only the arrow may have been found."""
        spot, reach = now.spot, round(LOOK_POINTS[1] * self._unit)
        if spot is None or now.moved or previous.windows or any(each.popup for each in self._edits):
            return
        for patch in now.windows:
            if patch.x + reach < spot.x < patch.right + 4 and abs(spot.y - patch.y) < reach < patch.height:
                row = Box(patch.x, round(spot.y), patch.width, 0).grow(reach)
                widgets = self._eye.parts(previous.shot.pixels, row).widgets
                level = [each.box for each in widgets if each.kind in VALUED and each.box.y < spot.y < each.box.bottom]
                if level and min(abs(each.right - patch.right) for each in level) < reach / 2:
                    box = Box(patch.x, level[0].y, patch.width, level[0].height)
                    edit = self._edit(Widget("list", box, 0.0, 1.0), self._before(box), touched=True)
                    edit.feed(now, previous)

    def _notice_typing(self, now: Moment, previous: Moment) -> None:
        low = [each for each in now.patches if each.height <= MOST_LINE_POINTS * self._unit]
        for patch in low[:MOST_EDITS] if len(low) <= MOST_EDITS else ():
            stroke = changed_box(now, previous, patch.grow(4), pointers=True)
            if (
                stroke.width < 3
                or stroke.height < 5
                or any(e.target.box.grow(2).holds(*stroke.centre) for e in self._edits)
            ):
                continue
            across, down = (round(points * self._unit) for points in LOOK_POINTS)
            region = Box(stroke.x - across, stroke.y - down, stroke.width + 2 * across, stroke.height + 2 * down)
            lines, widgets, _ = self._eye.finder.find(now.shot.pixels, region, reading_scale(now.shot.grey))
            holder = next((each for each in widgets if each.box.grow(2).holds(*stroke.centre)), None)
            line = next(
                (
                    each.box
                    for each in lines
                    if each.box.grow(each.box.height / 2).touches(stroke)
                    and each.box.y < stroke.centre[1] < each.box.bottom
                ),
                None,
            )
            quick = stroke.width > KEYSTROKE_HEIGHTS * max(0.1, min(0.5, now.time - previous.time)) * stroke.height
            if holder and holder.kind in ("field", "list") and holder.box.height < MOST_LINE_POINTS * self._unit:
                self._edit(self._whole(holder, now, region), previous, touched=False).feed(now, previous)
            elif line and not quick and (holder is None or holder.kind != "slider"):
                band = line.join(stroke)
                window = self._window(band, now)[0]
                box = Box.between(max(window.x, band.x - band.height), band.y - 2, window.right, band.bottom + 2)
                box = box._replace(width=min(box.width, band.width + 45 * band.height))
                self._edit(Widget(LINE, box.clip(now.shot.box), 0.0, 1.0), previous, touched=False).feed(now, previous)

    def _note_state(self, visit: Visit, now: Moment, surely: bool = True) -> None:
        box = visit.target.box
        found = self._eye.finder.find(now.shot.pixels, box.grow(48 * self._unit), reading_scale(now.shot.grey)).widgets
        tick = next((each for each in found if each.kind == "tick" and each.box.iou(box) > 0.3), None)
        if tick and (not surely or not SURELY_OFF < tick.on < SURELY_ON) and (tick.on > 0.5) != visit.states[-1][1]:
            visit.states.append((now.time, tick.on > 0.5))

    def _end_visit(self, visit: Visit) -> None:
        self._visits.remove(visit)
        target, record = visit.target, self._record
        if target.kind == "tick":
            if visit.after:
                self._note_state(visit, visit.after, surely=False)
            control = self._read(visit) if visit.states[1:] else Control("tick", target.box)
            caption = Box.between(target.box.right, control.box.y, control.box.right, control.box.bottom)
            # Rows that move up or down bring another's mark to the place.
            stayed = caption.width < 8 or self._same_text(caption, visit.before, visit.after or visit.last)
            for time, on in visit.states[1:] if stayed and len(control.caption) > 1 else ():
                time, ticked = min(time, visit.last.time), replace(control, value="on" if on else "off")
                record.steps.append(Sighting("set", control.box, 1.0, time, time, controls=(ticked,)))
            return
        if target.kind in ("icon", "tab") and visit.tooltip:
            self._read_tooltip(visit, *visit.tooltip)
        times = visit.clicks(partial(self._same_text, target.box))
        if target.kind in VALUED:
            edits = [each for each in self._edits if each.popup or each.target.box.touches(target.box)]
            edited_too = any(each.popup or each.popups or each.is_typed for each in edits)
            times = times * (not edited_too and (visit.covered is not None or bool(visit.presses and visit.effects)))
        rested = target.kind == ROW and any(time <= visit.last.time for time, _ in visit.effects)
        if times or (rested and visit.last.points_at(target.box)) or (target.kind in CLICKED and target.confidence):
            control = self._read(visit)
            if target.kind in VALUED:
                if NUMBER.match(control.value):
                    return
                control = Control("button", target.box, control.value)
            if target.kind != ROW or re.search(r"\w\w", control.caption):
                clicks = [
                    Sighting("click", target.box, 1.0, time, time, controls=(control,))
                    for time in times or [visit.last.time]
                ]
                (record.steps if times else record.hovers).extend(clicks)

    def _same_text(self, box: Box, one: Moment, other: Moment) -> bool:
        if likeness(one, other, box) > SAME_TEXT:
            return True
        texts = [fold(self._eye.reader.read(each.shot.pixels, [box])[0]) for each in (one, other)]
        return all(texts) and fuzz.ratio(*texts) >= SAME_WORDS

    def _read(self, visit: Visit) -> Control:
        """From the moment in which the pointer and its halo hid least of it."""
        target, box = visit.target, visit.target.box
        moments = filter(None, (visit.earlier, visit.before, visit.after, *self._moments))
        alike = [each for each in moments if each is visit.before or likeness(each, visit.before, box) > SAME_TEXT]
        moment = min(
            alike,
            key=lambda each: (each.tip.touches(box.grow(4)), each.aura.grow(12).touches(box), each is not visit.before),
        )
        if target.kind == ROW:
            around = box.grow(box.height).join(box.shift(-6 * box.height, 0)).join(box.shift(6 * box.height, 0))
            lines = (line.box for line in self._eye.parts(moment.shot.pixels, around).lines)
            box = next((each for each in lines if box.inside(each) > 0.6 and each.height < 1.5 * box.height), box)
            control = Control(ROW, box, plain(self._eye.reader.read(moment.shot.pixels, [box])[0]))
        else:
            control = self._eye.control(moment.shot.pixels, target, self._window(box, moment)[0])
        if visit.words and (moment.tip.touches(box) or not control.caption) and target.kind != "tick":
            return replace(
                control, kind=control.kind.replace("icon", "button"), caption=plain(joined(visit.words)), picture=b""
            )
        return control

    def _read_tooltip(self, visit: Visit, moment: Moment, patch: Box) -> None:
        lines = self._eye.parts(moment.shot.pixels, patch.grow(4)).lines
        new = [
            each.box for each in lines if changed_box(moment, visit.first, each.box, True).width > each.box.width / 2
        ]
        words = [word for word in self._eye.reader.words(moment.shot.pixels, new) if re.search(r"\w\w", word.text)]
        if words:
            title = joined([word for word in words if word.box.centre[1] < words[0].box.bottom])
            picture = icon_picture(visit.before.shot.pixels, visit.target.box)
            tip = Sighting(
                TOOLTIP, visit.target.box, 1.0, moment.time, visit.last.time, title, tuple(words), icon=picture
            )
            self._record.tooltips.append(tip)

    def _end_edit(self, edit: Edit) -> None:
        self._edits.remove(edit)
        control = edited(self._eye, edit) if edit.began is not None else None
        if control or edit.is_list:
            self._record.lists += edit.popups
        if control and edit.began is not None:
            sure = 1.0 if edit.touched else min(0.9, 0.5 + len(edit.strokes) / 20)
            step = Sighting("set", control.box, sure, edit.began, edit.changed_at, edit.title, controls=(control,))
            self._record.steps.append(step)


def _tick_of(line: Box, parts: Parts) -> Widget | None:
    """A click on a tick's caption is on the tick."""
    level = (each for each in parts.widgets if each.kind == "tick" and line.y < each.box.centre[1] < line.bottom)
    return next((each for each in level if 0 < line.x - each.box.centre[0] < 1.5 * line.height), None)

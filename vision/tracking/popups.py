"""Checking the detector's dialogs and menus against what has changed since it last ran."""

from collections.abc import Sequence

from vision.boxes import SAME_PLACE_IOU, Box
from vision.cues import SURE
from vision.detection import Detection
from vision.layout import POPUPS, SAME_WINDOW_IOU, distinct
from vision.screen import Eye
from vision.steps.motion import Motion
from vision.tracking.outlines import Edges, edges_of, is_outlined, new_edges, outline_around
from vision.tracking.shots import Shot

OUTLINED_CONFIDENCE = 0.75  # the least for a window whose whole outline has just come
SURE_WITHOUT_OUTLINE = 0.9
SURE_OF_ITS_BOX = 0.8
MOST_GROWTH = {"dialog": (6.0, 1.6), "menu": (1.6, 1.05)}  # in area, from an unsure and a sure box to its outline
LEAST_UNDETECTED_PIXELS = (100, 40)
NEW_SCENE = 0.7  # share of the screen: after such a change, outlines tell nothing
FRAGMENT_INSIDE = 0.8  # share of a detection that lies in a window known to be there


class PopupChecker:
    def __init__(self, eye: Eye) -> None:
        self._eye = eye
        self._before: tuple[Shot, Edges] | None = None

    def checked(
        self, shot: Shot, found: Sequence[Detection], known: Sequence[Detection], ignored: Sequence[Box]
    ) -> list[Detection]:
        """`known` are the dialogs and menus that were open, from the back. `ignored` is the pointer's trail."""
        edges, before = edges_of(shot.grey), self._before
        self._before = shot, edges
        if before is None:
            return list(found)
        fresh, changed = (
            new_edges(edges, before[1]),
            Motion(before[0].grey, shot.grey).windows(ignored, *LEAST_UNDETECTED_PIXELS),
        )
        popups = [each for each in found if each.kind in POPUPS]
        unknown = [each for each in popups if not any(_same(each, other) for other in known)]
        outlined = distinct([whole for each in popups if (whole := self._outlined(each, fresh))])
        come = [each for each in outlined if not any(each.box.iou(other.box) > SAME_WINDOW_IOU for other in known)]
        unexplained = [box for box in changed if not any(box.iou(each.box) > 0.4 for each in come)]
        undetected = self._undetected(shot, unexplained, fresh, come)
        come += [each for each in undetected if not any(_same(each, other) for other in known)]
        staying: list[Detection] = []
        for each in reversed(known):
            over = [other.box for other in (*come, *staying)]
            rivals = [*over, *(other.box for other in known)]
            claimed = [found for found in popups if any(found.box.iou(box) > found.box.iou(each.box) for box in rivals)]
            same = next((other for other in popups if _same(each, other) and other not in claimed), None)
            if same or (is_outlined(edges, each.box, over) and each.confidence >= SURE):
                staying.append(
                    each._replace(confidence=max(each.confidence, same.confidence if same else 0))
                    if not same or same.box.iou(each.box) < 0.9 or is_outlined(edges, each.box, over)
                    else same
                )
        is_new_scene = any(box.area > NEW_SCENE * shot.box.area for box in changed)
        gone = [each.box for each in known if not any(_same(each, other) for other in staying)]

        def is_plausible(thing: Detection) -> bool:
            """With no new outline, it is a piece of another, or was uncovered, or is part of a page."""
            if any(thing.box.inside(other.box) > FRAGMENT_INSIDE and thing.kind == other.kind for other in come):
                return False
            if thing.kind == "menu":
                return not any(thing.box.iou(other.box) > 0.5 for other in come)
            if any(
                thing.box.inside(other.box) > FRAGMENT_INSIDE or thing.box.iou(other.box) > 0.5
                for other in staying
                if other.kind == "dialog"
            ):
                return thing.confidence >= SURE_WITHOUT_OUTLINE and any(box.iou(thing.box) > 0.6 for box in changed)
            return (
                is_new_scene
                or any(thing.box.touches(box) for box in gone)
                or any(thing.box.iou(box) > 0.4 for box in changed)
            )

        docked = [
            each
            for each in found
            if each.kind not in POPUPS and not any(each.box.inside(other.box) > 0.9 for other in (*come, *staying))
        ]
        return [*docked, *reversed(staying), *come, *filter(is_plausible, unknown)]

    def _outlined(self, thing: Detection, fresh: Edges) -> Detection | None:
        box = outline_around(fresh, thing.box, thing.confidence >= SURE_WITHOUT_OUTLINE or thing.kind == "menu")
        is_sure = thing.confidence >= SURE_OF_ITS_BOX
        if box is None or box.area > MOST_GROWTH[thing.kind][is_sure] * thing.box.area:
            # The picture beside it may have changed with it, and a frame's edge passes for any outline.
            return thing if box and is_sure else None
        return thing._replace(box=box, confidence=max(thing.confidence, OUTLINED_CONFIDENCE))

    def _undetected(
        self, shot: Shot, changed: Sequence[Box], fresh: Edges, come: Sequence[Detection]
    ) -> list[Detection]:
        """A new rectangle that the detector overlooked gets a closer look."""
        found: list[Detection] = []
        for region in sorted(changed, key=lambda box: -box.area)[:2]:
            box = outline_around(fresh, region.grow(-min(region[2:]) / 6))
            if box and box.iou(region) > 0.35 and not any(box.inside(each.box) > FRAGMENT_INSIDE for each in come):
                found += filter(None, [self._eye.popup_at(shot.pixels, box)])
        return found


def _same(one: Detection, other: Detection) -> bool:
    return one.kind == other.kind and one.box.iou(other.box) > SAME_PLACE_IOU

"""Following the toolbox's pressed button through a recording."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vision.boxes import Pixels
from vision.cues import Sighting
from vision.detection import Detection
from vision.layout import covers
from vision.screen import Eye
from vision.tracking.changes import Cells, Changes

FAINT = 6  # grey levels: in some themes a pressed button hardly stands out
BUTTON_COVERED = 0.1  # share of the pressed button under a window at which the toolbox is not read
SAME_BUTTON_IOU = 0.5


class ToolTracker:
    def __init__(self, eye: Eye, changes: Changes) -> None:
        self._eye, self._changes = eye, changes
        self._tool: Sighting | None = None
        self._done: list[Sighting] = []
        self._seen: Pixels | None = None  # the screen when the buttons were last searched for
        self._seen_at = 0.0

    def update(self, things: Sequence[Detection], pixels: Callable[[], Pixels], moving: Cells) -> None:
        """Note any change of tool. `things` are the open windows. A tool stays in use while its button is covered."""
        changes, held = self._changes, self._tool
        toolboxes = [thing for thing in things if thing.kind == "toolbox"]
        if not toolboxes:
            if not things:
                self._change(None, changes.time)
            return
        toolbox = max(toolboxes, key=lambda thing: thing.confidence)
        cells, over = changes.cells(toolbox.box), covers(toolbox, things)
        if moving[cells].any() or (held and any(held.box.inside(cover) > BUTTON_COVERED for cover in over)):
            return
        changed = np.ones_like(moving) if self._seen is None else changes.differing(self._seen, FAINT)
        changed = changes.outside(changed, over)
        if not changed[cells].any():
            return
        buttons = self._eye.buttons(pixels(), toolbox.box)
        # While the pressed button looks the same, it is still pressed, whatever lights up under the pointer.
        untouched = held and not changed[changes.cells(held.box)].any()
        stays = held and untouched and any(button.box.iou(held.box) > SAME_BUTTON_IOU for button in buttons)
        pressed = buttons[0] if buttons else None
        if not stays and (button := pressed or held):
            pressed = pressed and self._eye.described(pixels(), pressed, toolbox.box)
            self._change(pressed, 0.0 if self._seen is None else changes.when(button.box, self._seen_at))
        self._seen, self._seen_at = changes.grey, changes.time

    def finish(self, duration: float) -> list[Sighting]:
        self._change(None, duration)
        return self._done

    def _change(self, tool: Sighting | None, when: float) -> None:
        if self._tool:
            self._done.append(replace(self._tool, end=when))
        self._tool = tool and replace(tool, begin=when)

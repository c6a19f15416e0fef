"""What a recording's tooltips say of its icons, wherever else in it those icons show."""

import re
from collections.abc import Iterable

from vision.appearance import same_icon
from vision.boxes import Box
from vision.cues import TOOLTIP, Sighting

SAME_BUTTON_IOU = 0.5
_AFTER_THE_NAME = re.compile(r"\s*[(\[].*|:\s.*|\.\s.*|\s+(?:(?:Shift|Ctrl|Alt|Cmd)\s?\+.*|[A-Z]|F\d\d?)$|[.…]+$")


def tooltip_name(title: str) -> str:
    """Without the keys and the explanation that may follow."""
    return _AFTER_THE_NAME.sub("", title).strip()


class Tooltips:
    def __init__(self, sightings: Iterable[Sighting]) -> None:
        self._tips = [each for each in sightings if each.kind == TOOLTIP]

    def about(self, box: Box, picture: bytes) -> str:
        """The name of the icon that looks like this and is in this place."""
        here = (tip for tip in self._tips if picture and tip.box.iou(box) > SAME_BUTTON_IOU)
        return next((tooltip_name(tip.title) for tip in here if same_icon(tip.icon, picture)), "")

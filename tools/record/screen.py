"""What has to be asked of the X server for every frame, over one connection."""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from Xlib import X, Xatom, display, error

from tools.desktop import Desktop
from vision.boxes import Box


class Surface(NamedTuple):
    """A window directly under the root."""

    kind: str  # "frame", or a pop-up's window type: "dropdown_menu", "popup_menu", "combo", "tooltip"...
    box: Box


class Screen:
    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self._display = display.Display(desktop.display)
        self._display.xfixes_query_version()
        self._root = self._display.screen().root

    def close(self) -> None:
        self._display.close()

    def surfaces(self) -> list[Surface]:
        """Every mapped window except tooltips, bottom first."""
        found = (self._surface(window) for window in self._root.query_tree().children)
        return [surface for surface in found if surface and surface.kind != "tooltip" and surface.box.width > 10]

    def _surface(self, window: Any) -> Surface | None:
        try:
            if window.get_attributes().map_state != X.IsViewable:
                return None
            place = window.get_geometry()
            kinds = window.get_full_property(self._display.get_atom("_NET_WM_WINDOW_TYPE"), Xatom.ATOM)
        except error.XError:  # it closed meanwhile
            return None
        kind = self._display.get_atom_name(kinds.value[0]).removeprefix("_NET_WM_WINDOW_TYPE_") if kinds else "frame"
        return Surface(kind.lower(), Box(place.x, place.y, place.width, place.height))

    def picture(self) -> Image.Image:
        """The screen with the pointer, which X leaves out of screenshots."""
        picture = self._desktop.screenshot()
        cursor = self._display.xfixes_get_cursor_image(self._root)
        pixels = np.array(cursor.cursor_image, dtype="<u4").tobytes()
        pointer = Image.frombytes("RGBA", (cursor.width, cursor.height), pixels, "raw", "BGRa")
        picture.paste(pointer, (cursor.x - cursor.xhot, cursor.y - cursor.yhot), pointer)
        return picture

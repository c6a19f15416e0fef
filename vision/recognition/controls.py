"""Naming controls: by their captions, and icons by tooltips and example images."""

from collections.abc import Sequence
from dataclasses import replace

from kg.concepts import Catalog
from vision.cues import Control, Cue, Sighting
from vision.recognition.examples import Examples
from vision.recognition.tooltips import Tooltips
from vision.recognition.vocabulary import Vocabulary

# The last word of an option's name, for each kind of control. It tells apart options that share a caption.
KIND_WORDS = {
    "button": ("Button",), "icon": ("Button",), "field": ("Box", "Slider"), "list": ("List", "Menu"),
    "slider": ("Slider",), "tick": ("Box", "Button"), "tab": ("Tab",),
}  # fmt: skip
KIND_BONUS = 0.02


class ControlNamer:
    def __init__(self, catalog: Catalog, examples: Examples) -> None:
        self._catalog, self._examples = catalog, examples
        self._vocabulary = Vocabulary(catalog, catalog.of_type("dialog", "panel", "tool"))
        self._loose = {
            each.caption.removesuffix(" Button").casefold(): each.name
            for each in catalog.of_type("option")
            if not each.belongs_to
        }

    def named(self, cue: Cue, sighting: Sighting, tool: str | None, tooltips: Tooltips, is_toolbox: bool) -> Cue:
        """The cue with its controls. `tool` is in use, and a panel or a bar may hold its settings."""
        owners = [name for name in (cue.name, tool if cue.type != "dialog" else None) if name]
        controls = tuple(self.control(each, owners, tooltips, is_toolbox) for each in sighting.controls)
        boxes = dict(cue.options)
        for control in controls:
            if control.name and cue.name in self._catalog[control.name].belongs_to:
                known = boxes.get(control.name)
                boxes[control.name] = (
                    known.join(control.extent) if known and _level(control, known.centre[1]) else control.extent
                )
        return replace(cue, controls=controls, options=boxes, level=sighting.level)

    def control(self, control: Control, owners: Sequence[str], tooltips: Tooltips, is_toolbox: bool = False) -> Control:
        caption = control.caption or tooltips.about(control.box, control.picture)
        name = self._by_caption(caption, control.kind, owners) if caption else None
        if control.picture and not name:
            tools = self._vocabulary.titled(caption) if caption else {}
            name = max(
                (each for each in tools if self._catalog[each].type == "tool"), key=tools.__getitem__, default=None
            )
        if control.picture and not name and not caption:
            name = self._examples.recognise(
                ("tool",) if is_toolbox else ("option", "tool"), control.picture, is_toolbox
            )
        return replace(control, caption=caption, name=name, picture=b"")

    def _by_caption(self, caption: str, kind: str, owners: Sequence[str]) -> str | None:
        for owner in owners:
            if scores := self._vocabulary.options_of(owner, caption):
                return max(scores, key=lambda name: scores[name] + KIND_BONUS * name.endswith(KIND_WORDS.get(kind, ())))
        return self._loose.get(caption.casefold())


def _level(control: Control, y: float) -> bool:
    return control.extent.y <= y <= control.extent.bottom

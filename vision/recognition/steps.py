"""Linking steps to the concepts that they use, whose spelling then mends the OCR's."""

from collections.abc import Callable, Sequence

from kg.concepts import PATH_SEPARATOR, Catalog
from vision.cues import BAR, CONTEXT_MENU, Control, Cue, Sighting
from vision.recognition.vocabulary import WIDGET, fold
from vision.spans import Spans
from vision.steps.settling import OPENS_WITHIN_SECONDS
from vision.steps.step import Step

CHOSEN_WITHIN_SECONDS = 0.3
TOOL_WITHIN_SECONDS = 0.6
LEAD_SECONDS = 0.3  # a window may be gone by the time of the click that closed it


class StepNamer:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._paths = {fold(each.label): each.name for each in catalog.of_type("menu")}

    def name(
        self,
        sighting: Sighting,
        cues: Spans[Cue],
        surfaces: Spans[Cue],
        name_control: Callable[[Control, list[str]], Control],
    ) -> Step:
        control, begin = sighting.controls[0], sighting.begin
        around = cues.touching(begin - TOOL_WITHIN_SECONDS, sighting.end + TOOL_WITHIN_SECONDS)
        tools = [cue for cue in around if cue.type == "tool" and cue.name]
        tool = next((cue.name for cue in tools if cue.begin <= begin < cue.end), None)
        window = _window(sighting, surfaces)
        if sighting.kind == "choose":
            name = self._chosen(sighting, around)
        elif sighting.kind == "drag":
            name = tool
        elif sighting.kind == "press":
            name = next(
                (each.name for each in self._catalog.matching(control.caption) if each.type in ("key", "shortcut")),
                None,
            )
        else:
            owners = [
                each
                for each in (window and window.name, tool if not window or window.type != "dialog" else None)
                if each
            ]
            control = name_control(control, owners) if control.kind not in ("row", "line") else control
            picked = (
                cue.name
                for cue in tools
                if cue.box and cue.box.iou(control.box) > 0.3 and cue.end > sighting.end + LEAD_SECONDS
            )
            name = next(picked, control.name)
        title = self._title(window) if window else sighting.title
        is_set = sighting.kind == "set"
        target = self._spelling(name) if name and sighting.kind != "press" else control.caption
        target = target or (title if is_set and control.kind in ("field", "list") else "")
        if not target and sighting.kind == "click" and not self._follows_a_choice(sighting, cues):
            target = self._opener(sighting, cues)
        value = (control.value or None) if is_set else None
        return Step(begin, sighting.end, sighting.kind, target, value, control.kind, title, sighting.box, name)

    def _follows_a_choice(self, click: Sighting, cues: Spans[Cue]) -> bool:
        return any(cue.type == "menu" for cue in cues.touching(click.begin - OPENS_WITHIN_SECONDS, click.begin))

    def _opener(self, click: Sighting, cues: Spans[Cue]) -> str:
        """A button with no words is called by the dialog that it opens."""
        later = cues.touching(click.begin, click.begin + OPENS_WITHIN_SECONDS)
        opened = (cue for cue in later if cue.type == "dialog" and cue.begin >= click.begin - LEAD_SECONDS)
        return next(map(self._title, opened), "")

    def _chosen(self, sighting: Sighting, around: Sequence[Cue]) -> str | None:
        chosen = (cue.name for cue in around if cue.chosen and abs(cue.end - sighting.end) < CHOSEN_WITHIN_SECONDS)
        return next(chosen, None) or self._paths.get(fold(sighting.controls[0].caption))

    def _spelling(self, name: str) -> str:
        concept = self._catalog[name]
        if concept.type == "menu":
            return concept.label.removeprefix(f"{CONTEXT_MENU}{PATH_SEPARATOR}")
        return WIDGET.sub("", concept.caption) if concept.type == "option" else concept.caption

    def _title(self, window: Cue) -> str:
        return (
            self._catalog[window.name].caption.removesuffix(f" {window.type.title()}") if window.name else window.title
        )


def _window(sighting: Sighting, surfaces: Spans[Cue]) -> Cue | None:
    shown = surfaces.touching(sighting.begin - LEAD_SECONDS, sighting.begin - LEAD_SECONDS / 2) or surfaces.touching(
        sighting.begin, sighting.end
    )
    there = (cue for cue in shown if cue.type not in (BAR, "menu") and cue.box and cue.box.holds(*sighting.box.centre))
    return (
        max(there, key=lambda cue: (cue.type == "dialog", cue.level, cue.begin), default=None)
        if sighting.kind != "choose"
        else None
    )

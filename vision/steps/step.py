"""One thing that was done, and how to say it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from vision.boxes import Box

VERBS = {"on": "Tick", "off": "Untick"}


@dataclass(frozen=True)
class Step:
    begin: float
    end: float
    action: str  # choose, click, set, press or drag
    target: str = ""  # a caption, a menu path or keys; for a drag, the tool in use
    value: str | None = None
    control: str = ""  # a kind of control, or "row", "menu" or "line"
    window: str = ""
    box: Box | None = None
    concept: str | None = None

    @property
    def text(self) -> str:
        return self.worded(str)

    def worded(self, quoted: Callable[[str], str]) -> str:
        """`quoted` marks up the words that come from the screen."""
        target, value = self.target and quoted(self.target), self.value and quoted(self.value)
        if self.action == "set" and self.control == "tick":
            return f"{VERBS[self.value or 'on']} {target or 'the box'}"
        if self.action == "set" and not value:
            return f"Adjust {target or 'the slider'}"
        if self.action == "set" and (self.control == "line" or self.target in ("", self.window)):
            return f"{'Pick' if self.control == 'list' else 'Type'} {value}" + f" in {target}" * bool(target)
        if self.action == "set":
            return f"Set {target} to {value}"
        if self.action == "drag":
            return f"Drag with the {target}" if target else "Drag"
        if self.action == "click" and self.control == "tab" and target:
            return f"Open the {target} tab"
        return f"{'Select' if self.control == 'row' else self.action.title()} {target or 'the button'}"

    def to_json(self) -> dict[str, Any]:
        return {
            "t": round(self.begin, 2),
            "end": round(self.end, 2),
            "action": self.action,
            "target": self.target or None,
            "value": self.value,
            "text": self.text,
            "concept": self.concept,
            "box": self.box and list(self.box),
            "control": self.control,
            "window": self.window,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Step":
        box = data["box"] and Box(*data["box"])
        words = (data["action"], data["target"] or "", data["value"], data["control"], data["window"])
        return cls(data["t"], data["end"], *words, box, data["concept"])

"""The truth about what the player does, and about the controls that a viewer could point at meanwhile."""

from collections.abc import Iterator
from typing import Any

from tools.desktop import Node, Window
from tools.harvest.captures import Page
from tools.harvest.options import WIDGETS, option_of
from tools.harvest.painted import PaintedCaptions
from tools.harvest.recipe import load_recipe
from tools.looks.widgets import controls_in
from tools.record.camera import Camera
from vision.boxes import Box

MOST_COVERED = 0.05  # share of a control


class Log:
    def __init__(self, camera: Camera) -> None:
        self._camera, self._observer = camera, camera.observer
        self._recipe = load_recipe(self._observer.profile.name)
        self._painted = PaintedCaptions(self._recipe.options.painted, self._observer.desktop.home / "painted.json")
        self._known: set[tuple[str, Box]] = set()

    def caption(self, node: Node) -> str:
        """What a harvested pack calls a control."""
        screen = self._observer.screen.picture()
        page = Page(Node(0, "screen", box=Box(0, 0, *screen.size)), screen)
        option = option_of(node, page, self._recipe.options, self._painted.read) if node.role in WIDGETS else None
        return option.caption if option else node.caption

    def step(
        self, action: str, target: str = "", value: str = "", since: float | None = None, seen: bool = True
    ) -> None:
        """One that is not `seen` has no words on screen."""
        now = self._camera.timeline.now
        if self._camera.film:
            step = {"t": now if since is None else since, "end": now, "action": action}
            words = {"target": [target] * bool(target), "value": [value] * bool(value)}
            self._camera.timeline.steps.append(step | words | {"optional": not seen})

    def controls(self) -> None:
        """Note each control that is in view now for the first time in its place."""
        if self._camera.film and all(each.kind == "frame" for each in self._observer.surfaces):
            self._camera.timeline.controls += self._new_controls()

    def _new_controls(self) -> Iterator[dict[str, Any]]:
        observer = self._observer
        dialogs = observer.dialogs()
        tools = {node.id: name for name, node in observer.tool_buttons()}
        trees = [observer.desktop.window_tree(it) if isinstance(it, Window) else it for it in dialogs]
        for at, tree in enumerate([observer.main, *trees]):
            for kind, node in controls_in(tree, tree.box):
                covered = any(node.box.inside(dialog.box) > MOST_COVERED for dialog in dialogs[at:])
                if not covered and (key := (node.name + node.description, node.box)) not in self._known:
                    self._known.add(key)
                    if caption := tools.get(node.id) or self.caption(node):
                        found = {"kind": "tool" if node.id in tools else kind, "caption": caption}
                        yield {"t": round(self._camera.timeline.now - 0.1, 1), "box": list(node.box), **found}

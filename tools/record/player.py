"""Carry out a script's steps."""

import re
from collections.abc import Mapping

from tools.desktop import DesktopError, Node, Window
from tools.desktop.places import Point, middle
from tools.record.camera import Camera
from tools.record.devices import InputDevices
from tools.record.log import Log
from tools.record.observer import words
from tools.record.script import Outcome, ScriptError, Step
from tools.record.voice import RATE, Clip
from tutorials.video import Sentence
from vision.boxes import Box

SENTENCE_PAUSE = 0.9  # seconds between sentences
LEAST_CLICK_TIME = 0.2  # seconds
POINT = re.compile(r"(-?[\d.]+),(-?[\d.]+)")
NTH = re.compile(r"(.+)#(\d+)")
MODIFIERS = ("ctrl", "shift")


def find_widget(root: Node, target: str) -> Node | None:
    """The widget with this caption, role or start of a tooltip; `#2` takes the second in reading order."""
    text, number = (nth[1], int(nth[2])) if (nth := NTH.fullmatch(target)) else (target, 1)
    nodes = [node for node in root.walk() if node.box.width > 1 and node.role not in ("filler", "dialog", "frame")]
    named = [node for node in nodes if text in (node.caption, node.role)]
    found = named or [node for node in nodes if any(word.startswith(text) for word in words(node))]
    found = [node for node in found if node.role not in ("label", "panel")] or found
    found.sort(key=lambda node: (node.box.y, node.box.x))
    return found[number - 1] if number <= len(found) else None


def inside(box: Box, x: float, y: float) -> Point:
    """A point given as shares of the box's size, or, above 1, in pixels from its corner."""
    return box.x + round(x if x > 1 else x * box.width), box.y + round(y if y > 1 else y * box.height)


class Player:
    def __init__(self, camera: Camera, clips: Mapping[str, Clip], seed: str) -> None:
        self.camera = camera
        self.observer = camera.observer
        self.desktop = camera.observer.desktop
        self.devices = InputDevices(self.desktop, camera, seed)
        self.log = Log(camera)
        self.clips = clips
        self.sentences: list[Sentence] = []
        self._acted = False  # whether a step was played since the sentence began

    def play(self, step: Step) -> None:
        try:
            before = [dialog.id for dialog in self.observer.dialogs()]
            if self._acted and any(outcome.kind == "closes" for outcome in step.outcomes):
                self._await_sentence_end(-LEAST_CLICK_TIME)  # a dialog stays open while it is being talked about
            self._acted = step.verb != "say"
            getattr(self, step.verb)(step.argument)
            if step.verb in ("say", "wait"):
                return
            for outcome in step.outcomes:
                self._await(outcome, before)
            self.observer.look()
            self.camera.hold(0.5 if step.outcomes else 0.2)
        except (DesktopError, ScriptError) as error:
            raise ScriptError(f"At '{step.verb} {step.argument}': {error}") from error

    def finish_sentence(self) -> None:
        self._await_sentence_end(SENTENCE_PAUSE)
        believed = self.observer.sights
        self.observer.look()
        if changed := set(believed) ^ set(self.observer.sights):
            raise ScriptError(f"The screen changed after the last step was over: {changed}. Add its outcome.")
        self.log.controls()

    def _await_sentence_end(self, then: float) -> None:
        if self.sentences:
            self.camera.hold(self.sentences[-1].end + then - self.camera.timeline.now)

    # The verbs

    def say(self, sentence: str) -> None:
        self.finish_sentence()
        now = self.camera.timeline.now
        self.sentences.append(Sentence(now, now + len(self.clips[sentence]) / RATE, sentence))
        self.camera.hold(0.3)

    def wait(self, seconds: str) -> None:
        self.camera.hold(float(seconds))

    def key(self, keys: str) -> None:
        self.desktop.key(*keys.split())
        self.log.step("press", keys, seen=False)

    def type(self, text: str) -> None:
        since = self.camera.timeline.now
        self.devices.type(text)
        self.log.step("set", "", text, since)

    def point(self, target: str) -> None:
        self.devices.move(self._locate(target))

    def click(self, target: str) -> None:
        how, _, rest = target.partition(" ")
        if how in MODIFIERS:
            point = self._locate(rest)
            self.desktop.xdotool("keydown", how)
            self.devices.click(point)
            self.desktop.xdotool("keyup", how)
        else:
            widget = None if POINT.fullmatch(target.rpartition(" @ ")[2]) else self._widget(target)
            caption = self.log.caption(widget) if widget else ""
            self.devices.click(self._locate(target))
            if widget and widget.role in ("check box", "radio button") and widget.name:
                self.log.step("set", caption, "off" if "checked" in widget.states else "on")
            else:
                self.log.step(
                    "click", caption, seen=bool(widget and widget.name and widget.box.width > 1.7 * widget.box.height)
                )
            return
        self.log.step("click", seen=False)

    def drag(self, points: str) -> None:
        since = self.camera.timeline.now
        self.devices.drag([self._locate(point) for point in points.split(" > " if " > " in points else " ")])
        self.log.step("drag", since=since)

    def carry(self, place: str) -> None:
        """Drag the front dialog by its title bar."""
        box = self.observer.dialogs()[-1].box
        x, y = self._corner(box, *map(float, place.split(",")))
        self.devices.drag([(middle(box)[0], box.y + 10), (x + box.width // 2, y + 10)])

    def fill(self, assignment: str) -> None:
        target, value = assignment.split(" = ")
        widget = self._widget(target)
        box, caption = widget.box, self.log.caption(widget)
        self.devices.click((box.right - 26, middle(box)[1]) if box.width > 130 else middle(box))
        self.observer.await_idle()
        self.desktop.key("ctrl+a")
        self.camera.hold(0.2)
        since = self.camera.timeline.now
        self.devices.type(value)
        self.log.step("set", caption, value, since)
        self.desktop.key("Tab")

    def slide(self, assignment: str) -> None:
        target, shares = assignment.split(" = ")
        widget, since = self._widget(target), self.camera.timeline.now
        caption = self.log.caption(widget)
        self.devices.drag([inside(widget.box, float(share), 0.3) for share in shares.split()])
        self.observer.await_idle()
        self.log.step("set", caption, self.desktop.tree(widget).text, since)

    def pick(self, assignment: str) -> None:
        target, entry = assignment.split(" = ")
        combo, since = self._widget(target), self.camera.timeline.now
        caption = self.log.caption(combo)
        self.devices.click(inside(combo.box, 0.85, 0.5))
        self._await_popups(1)
        item = self.desktop.wait(
            lambda: self.desktop.tree(combo, hidden=True, prune=()).find("menu item", entry), repr(entry), 10
        )
        self.devices.click((self.devices.at[0] - 12, middle(item.box)[1]), straight=True)
        self.log.step("set", caption, entry, since)
        self._await_popups(0)

    def tool(self, name: str) -> None:
        buttons = dict(self.observer.tool_buttons())
        if f"{name} Tool" not in buttons:
            raise ScriptError(f"The toolbox shows no {name} Tool, only {', '.join(buttons)}.")
        self.devices.click(middle(buttons[f"{name} Tool"].box))
        self.log.step("click", name, seen=False)

    def menu(self, text: str) -> None:
        path, since = text.split(" > "), self.camera.timeline.now
        item = self.desktop.menu_item(path[0])
        self.devices.click(self.devices.aim(item.box))
        for depth, caption in enumerate(path[1:], 1):
            self._await_popups(depth)
            named = {self.observer.caption(node): node for node in self.observer.items(item)}
            if caption not in named or "sensitive" not in named[caption].states:
                raise ScriptError(f"{caption!r} is missing or greyed out among {list(named)}.")
            item = named[caption]
            if depth > 1:  # sideways first, or the submenu closes
                self.devices.move((item.box.x + 60, self.devices.at[1]), straight=True, slowness=0.7)
            drift = min(abs(middle(item.box)[1] - self.devices.at[1]) // 5, 40)
            self.devices.move((self.devices.at[0] + drift, middle(item.box)[1]), straight=True)
        self.camera.hold(0.5)
        self.camera.timeline.choose("-".join(path[:-1]), "-".join(path))
        self.desktop.click()
        self.log.step("choose", text, since=since)
        self._await_popups(0)

    # Finding things and waiting for them

    def _widget(self, target: str) -> Node:
        """Find a widget in the front dialog, or else in the main window."""
        front = self.observer.dialogs()[-1:]
        trees = [self.desktop.window_tree(it, prune=["menu"]) if isinstance(it, Window) else it for it in front]
        for tree in trees or [self.desktop.tree(self.observer.main, prune=["menu"])]:
            if widget := find_widget(tree, target):
                return widget
            shown = [f"{node.role} {words(node)}" for node in tree.walk() if words(node) and node.role != "menu"]
        raise ScriptError(f"There is no {target!r} among: {'; '.join(shown)}")

    def _locate(self, target: str) -> Point:
        """`x,y` is in the picture; `NAME @ x,y` is in a widget, dialog or panel."""
        name, _, offset = target.rpartition(" @ ")
        if not (point := POINT.fullmatch(offset)):
            return self.devices.aim(self._box(target))
        return inside(self._box(name) if name else self.observer.picture(), float(point[1]), float(point[2]))

    def _box(self, name: str) -> Box:
        boxes = [sight.box for sight in self.observer.sights if sight.name == name and sight.box]
        return boxes[0] if boxes else self._widget(name).box

    def _corner(self, box: Box, x: float, y: float) -> Point:
        return round(x * (self.desktop.look.width - box.width)), round(y * (self.desktop.look.height - box.height))

    def _await_popups(self, count: int) -> None:
        def popups() -> int:
            return sum(surface.kind.endswith(("menu", "combo")) for surface in self.observer.screen.surfaces())

        self.observer.await_idle()
        self.desktop.wait(lambda: popups() == count, f"{count} open menus", 15)
        if count:
            self.observer.look(docks=False)
            self.camera.hold(0.3)

    def _await(self, outcome: Outcome, before: list[int]) -> None:
        observer = self.observer

        def opened() -> Node | Window | None:
            observer.await_idle()
            observer.read_main_window()
            candidates: list[Node | Window] = [*self.desktop.dialogs(), *observer.canvas().children]
            return next((dialog for dialog in candidates if dialog.id not in before), None)

        def closed() -> bool:
            observer.read_main_window()
            return before[-1] not in (dialog.id for dialog in observer.dialogs())

        def shown() -> bool:
            observer.look()
            return any(sight.name == outcome.name for sight in observer.sights)

        if outcome.kind == "opens":
            dialog = self.desktop.wait(opened, outcome.name)
            observer.names[dialog.id] = None if outcome.name == "unknown" else outcome.name
            if outcome.place and isinstance(dialog, Window):
                self.desktop.place(dialog, *self._corner(dialog.box, *outcome.place))
            self.desktop.settle(dialog.box, timeout=2)
        elif outcome.kind == "closes":
            self.desktop.wait(closed, "the dialog to close", 60)
        else:
            self.desktop.wait(shown, outcome.name, 15)

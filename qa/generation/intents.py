"""What could be asked at a moment, with the answer that follows from the graph and the screen."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random

from kg.concepts import KEY_TYPES, Catalog, Concept
from qa.evidence import places
from qa.generation.wording import spoken_name
from qa.index.concepts import kind_of
from tutorials.video import Video
from vision.boxes import Box
from vision.cues import Cue

PLACES = {
    "left": (-1, None), "right": (1, None), "top": (None, -1), "bottom": (None, 1), "top left": (-1, -1),
    "top right": (1, -1), "upper right": (1, -1), "bottom left": (-1, 1), "lower left": (-1, 1),
    "bottom right": (1, 1), "lower right": (1, 1),
}  # fmt: skip
PART_NAMES = {
    "menu": "menu item",
    "open menu": "menu",
    "confirm": "button",
    "cancel": "button",
    "list": "dropdown",
    "modifier": "key",
}
# How many times an intent is offered where it applies, and so how much more often it is picked.
COMMON_REPEATS, MENU_REPEATS, PLACE_REPEATS = 2, 3, 4
RECENT_SECONDS = 45  # how long after something has gone a viewer may still ask about it
# A place such as "top left" means a panel only if it is this near, and this much nearer than any other panel.
MIN_NEARNESS, MIN_NEARNESS_LEAD = 0.55, 0.15
POINTABLE_OPTIONS = 2  # of each window, so that windows are pointed at about as often as options
DESCRIPTION_SHARE = 0.7  # of a description's words, kept in a question that describes the concept


@dataclass(frozen=True)
class Intent:
    """A question before it is put into words, with its answer."""

    family: str  # the key of its wordings in wordings.toml
    answer: str | None
    slots: dict[str, str] = field(default_factory=dict)  # values for the wording's placeholders
    previous: str | None = None  # the answer that it follows up
    box: Box | None = None  # what the viewer points at
    video: Video | None = None  # an altered copy of the video, if it must be asked about that one


class Intents:
    """Lists the possible questions. One that is yielded more than once is picked more often."""

    def __init__(self, catalog: Catalog, random: Random) -> None:
        self._catalog = catalog
        self._random = random

    def of_screen(self, video: Video, shown: list[Cue], mentioned: set[str]) -> Iterator[Intent]:
        catalog = self._catalog
        latest = {cue.type: catalog[cue.name] for cue in shown if cue.name}
        if dialog := latest.get("dialog"):
            yield from [Intent("dialog", dialog.name), Intent("dialog_keys", self._keys(dialog))] * COMMON_REPEATS
            yield from [Intent("dialog_opener", name) for name in dialog.opened_by[:1]] * COMMON_REPEATS
            buttons = ((kind_of(each, catalog), each.name) for each in catalog.children(dialog.name))
            yield from (Intent(kind, name) for kind, name in buttons if kind in ("confirm", "cancel"))
            if mentioned.isdisjoint([dialog.name, *dialog.opened_by]):
                # A dialog that the pack lacks must not be taken for another.
                cues = [replace(cue, name=None, options={}) if dialog.name == cue.name else cue for cue in video.cues]
                yield Intent(
                    "dialog", None, video=replace(video, cues=tuple(c for c in cues if c.name not in dialog.opened_by))
                )
        if tool := latest.get("tool"):
            yield from (Intent("tool", tool.name), Intent("tool_keys", self._keys(tool)))
            yield from (Intent("tool_menu", name) for name in tool.opened_by[:1] if catalog[name].type == "menu")
        for cue in shown:
            if cue.name and cue.chosen:
                yield from [
                    Intent("chosen", cue.name),
                    Intent("chosen_keys", self._keys(catalog[cue.name])),
                ] * COMMON_REPEATS
        menus = [catalog[cue.name] for cue in shown if cue.name and cue.type == "menu" and not cue.chosen]
        for menu in (each for each in menus if not any(each.name in other.belongs_to for other in menus)):
            yield from [
                Intent("menu", menu.name),
                Intent("submenu" if menu.belongs_to else "menu", menu.name),
            ] * MENU_REPEATS

    def of_past(self, video: Video, t: float, shown: list[Cue]) -> Iterator[Intent]:
        names = {cue.name for cue in shown}
        gone = [
            cue
            for cue in video.cues
            if t - RECENT_SECONDS < cue.end <= t and cue.name not in names and cue.name in self._catalog
        ]
        last = {"chosen" if cue.chosen else cue.type: cue.name for cue in sorted(gone, key=lambda cue: cue.end)}
        yield from (Intent(f"past_{kind}", last[kind]) for kind in ("tool", "dialog") if kind in last)
        if "chosen" in last and not any(cue.type == "menu" for cue in shown):
            yield Intent("chosen", last["chosen"])

    def of_places(self, video: Video, t: float, shown: list[Cue]) -> Iterator[Intent]:
        random, catalog = self._random, self._catalog
        panels = {cue.name: cue.box for cue in shown if cue.type == "panel" and cue.name and cue.box}
        place, frame = random.choice(list(PLACES)), Box(0, 0, video.width, video.height)
        ranked = sorted(
            ((places.nearness(PLACES[place], box, frame), name) for name, box in panels.items()), reverse=True
        )
        if (
            ranked
            and ranked[0][0] > MIN_NEARNESS
            and (len(ranked) == 1 or ranked[0][0] - ranked[1][0] > MIN_NEARNESS_LEAD)
        ):
            slots = {"part": random.choice(["panel", "panel", "dock", "tab"]), "place": place}
            yield from [
                Intent("placed", ranked[0][1], slots),
                Intent("placed_thing", ranked[0][1], slots),
            ] * PLACE_REPEATS
        columns = [panels]
        for options in (
            {n: box for n, box in cue.options.items() if n in catalog} for cue in shown if cue.type == "dialog"
        ):
            columns.append(options)
            sliders = {name: box for name, box in options.items() if self.part(catalog[name]) == "slider"}
            ordinal = random.choice(["first", "top", "second", "third", "last", "bottom"])
            if len(sliders) > 1 and (name := places.in_order(sliders, places.ORDINALS[ordinal])):
                yield from [Intent("counted", name, {"part": "slider", "place": ordinal})] * COMMON_REPEATS
        for boxes in filter(None, columns):
            anchor, side = random.choice(list(boxes)), random.choice(list(places.VERTICAL))
            if name := places.beside(boxes, anchor, places.VERTICAL[side]):
                slots = {"part": self.part(catalog[name]), "place": side, "name": spoken_name(catalog[anchor], random)}
                yield from [Intent("beside", name, slots)] * COMMON_REPEATS
                yield Intent("then_beside", name, slots, anchor)
        if boxes_shown := [
            box for cue in shown for box in (cue.box, *list(cue.options.values())[:POINTABLE_OPTIONS]) if box
        ]:
            x, y, width, height = random.choice(boxes_shown)
            point = Box(x + random.randrange(width + 1), y + random.randrange(height + 1), 0, 0)
            yield from (Intent("pointed", name, box=point) for name in places.pointed_at(point, video, t, catalog)[:1])

    def of_graph(self, concept: Concept) -> Iterator[Intent]:
        catalog, name = self._catalog, {"name": spoken_name(concept, self._random)}
        if concept.type in KEY_TYPES:
            triggered = catalog.incoming(concept.name, "shortcut")
            yield from (Intent("keys_meaning", each.name, name) for each in triggered if len(triggered) == 1)
            return
        if concept.type == "option":
            owners = [catalog[owner] for owner in concept.belongs_to[:1]]
            if len(catalog.matching(concept.caption)) > 1:
                name = {"name": " in ".join([name["name"], *(owner.caption for owner in owners)])}
            else:
                yield from (Intent("owner_of", owner.name, name | {"part": self.part(owner)}) for owner in owners)
        elif concept.type != "action":
            yield Intent("keys_of", self._keys(concept), name)
        yield Intent("menu_path" if concept.type == "menu" else "named", concept.name, name)
        yield from (Intent("opener_of", opener, name) for opener in concept.opened_by[:1])
        opened = catalog.incoming(concept.name, "opened_by")
        yield from (Intent("opened_by", each.name, name) for each in opened[:1] if each.type == "dialog")
        if concept.description:
            words = concept.description.lower().rstrip(".").split()
            words = [word for word in words if self._random.random() < DESCRIPTION_SHARE]
            yield Intent("described", concept.name, {"part": self.part(concept), "does": " ".join(words)})

    def following(self, concept: Concept) -> Iterator[Intent]:
        catalog, last = self._catalog, concept.name
        if concept.type in KEY_TYPES:
            menus = [each for each in catalog.incoming(last, "shortcut") if each.type == "menu"]
            yield from (Intent("then_command", each.name, previous=last) for each in menus[:1])
        elif concept.type == "option":
            for owner in concept.belongs_to[:1]:
                yield Intent("then_owner", owner, {"part": self.part(catalog[owner])}, last)
        elif concept.type != "action":
            yield from [Intent("then_keys", self._keys(concept), previous=last)] * COMMON_REPEATS
        yield from (Intent("then_opener", opener, previous=last) for opener in concept.opened_by[:1])
        opened = catalog.incoming(last, "opened_by")
        yield from (Intent("then_opened", each.name, previous=last) for each in opened[:1] if each.type == "dialog")

    def part(self, concept: Concept) -> str:
        """What a viewer would call this kind of thing."""
        kind = kind_of(concept, self._catalog)
        return PART_NAMES.get(kind, kind)

    def _keys(self, concept: Concept) -> str | None:
        openers = (self._catalog[name] for name in concept.opened_by)
        return next((keys for each in (concept, *openers) for keys in each.shortcut), None)

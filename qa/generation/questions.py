"""Questions whose answers follow from the graph, the screen and the narration."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from kg.concepts import KEY_TYPES, Catalog, Concept
from qa.evidence.pool import kind_of
from qa.evidence.screen import nearness, pointed_at
from qa.generation.wording import as_typed, spoken_name, worded
from qa.library import Example
from qa.query import Query
from tutorials.mentions import MentionLinker
from tutorials.video import Box, Shown, Video

PLACES = {
    "left": (-1, None), "right": (1, None), "top": (None, -1), "bottom": (None, 1), "top left": (-1, -1),
    "top right": (1, -1), "upper right": (1, -1), "bottom left": (-1, 1), "lower left": (-1, 1),
    "bottom right": (1, 1), "lower right": (1, 1),
}  # fmt: skip
PART_NAMES = {"menu": "menu item", "confirm": "button", "cancel": "button", "list": "dropdown"}
# How often a question that has no answer is kept, such as one for a shortcut that does not exist.
UNANSWERED_SHARE = 0.35
SILENT_SHARE = 0.12


@dataclass(frozen=True)
class Idea:
    family: str
    answer: str | None
    slots: dict[str, str] = field(default_factory=dict)
    previous: str | None = None
    box: Box | None = None
    video: Video | None = None


class QuestionMaker:
    def __init__(self, catalog: Catalog, random: Random) -> None:
        self._catalog = catalog
        self._concepts = list(catalog)
        self._random = random
        self._linker = MentionLinker(catalog)

    def about(self, videos: Sequence[Video], count: int) -> list[Example]:
        random = self._random
        mentions = {video.id: self._linker.link(video) for video in videos}
        examples = []
        for video in random.choices(videos, k=count):
            t = random.uniform(0, video.duration)
            sentence = video.sentence_at(t)
            said = [] if sentence is None else [self._catalog[name] for name in mentions[video.id][sentence]]
            shown = [cue for cue in video.cues_at(t) if cue.name in self._catalog]
            near = said + [self._catalog[cue.name] for cue in shown if cue.name]
            subject = random.choice(near if near and random.random() < 0.4 else self._concepts)
            groups = [
                (6, self._of_screen(video, shown, mentions[video.id])),
                (2, self._of_places(video, shown)),
                (1, (Idea("used", each.name, {"part": _part(each)}) for each in said if each.type != "action")),
                (3, self._of_graph(subject)),
                (2, self._following(random.choice(near) if near and random.random() < 0.7 else subject)),
                (0.7, [Idea("unanswerable", None, {"name": spoken_name(subject, random)})]),
            ]
            kept = [
                (weight, [each for each in ideas if each.answer or weight < 1 or random.random() < UNANSWERED_SHARE])
                for weight, ideas in groups
            ]
            idea = random.choice(
                random.choices([ideas for _, ideas in kept], [w * bool(ideas) for w, ideas in kept])[0]
            )
            # A question that stands alone must not be swayed by the answer before it.
            stands_alone = idea.family not in ("dialog_keys", "dialog_opener") and random.random() < 0.3
            previous = idea.previous or (random.choice(near or [subject]).name if stands_alone else None)
            text = as_typed(worded("ask", idea.family, random, **idea.slots), random)
            heard = idea.video or video
            if video.cues and idea.family != "used" and random.random() < SILENT_SHARE:
                heard = replace(heard, sentences=(), vectors=None)
            examples.append(Example(Query(text, heard, t, heard.sentence_at(t), previous, idea.box), idea.answer))
        return examples

    def _of_screen(self, video: Video, shown: list[Shown], mentions: list[list[str]]) -> Iterator[Idea]:
        latest = {cue.type: self._catalog[cue.name] for cue in shown if cue.name}
        if dialog := latest.get("dialog"):
            yield from [Idea("dialog", dialog.name)] * 2
            yield Idea("dialog_keys", self._keys(dialog))
            yield from (Idea("dialog_opener", name) for name in dialog.opened_by[:1])
            # A dialog that the pack lacks must not be taken for another.
            cues = tuple(replace(cue, name=None, options={}) if dialog.name == cue.name else cue for cue in video.cues)
            cues = tuple(cue for cue in cues if cue.name not in dialog.opened_by)
            if not any(dialog.name in names or set(dialog.opened_by) & set(names) for names in mentions):
                yield Idea("dialog", None, video=replace(video, cues=cues))
        if tool := latest.get("tool"):
            yield Idea("tool", tool.name)
            yield Idea("tool_keys", self._keys(tool))
        menus = [self._catalog[cue.name] for cue in shown if cue.name and cue.type == "menu"]
        for menu in menus:
            if not self._catalog.children(menu.name):
                yield from (Idea("chosen", menu.name), Idea("chosen_keys", self._keys(menu)))
            elif not any(menu.name in other.belongs_to and self._catalog.children(other.name) for other in menus):
                yield Idea("menu", menu.name)

    def _of_places(self, video: Video, shown: list[Shown]) -> Iterator[Idea]:
        random = self._random
        panels = [(cue.name, cue.box) for cue in shown if cue.type == "panel" and cue.box]
        place = random.choice(list(PLACES))
        ranked = sorted(
            ((nearness(PLACES[place], box, (0, 0, video.width, video.height)), name) for name, box in panels),
            reverse=True,
        )
        if ranked and ranked[0][0] > 0.55 and (len(ranked) == 1 or ranked[0][0] - ranked[1][0] > 0.15):
            yield from [
                Idea("placed", ranked[0][1], {"part": random.choice(["panel", "panel", "dock", "tab"]), "place": place})
            ] * 3
            yield Idea("placed_thing", ranked[0][1], {"place": place})
        if boxes := [box for cue in shown for box in (cue.box, *list(cue.options.values())[:2]) if box]:
            x, y, width, height = random.choice(boxes)
            point = (x + random.randrange(width + 1), y + random.randrange(height + 1), 0, 0)
            t = max(cue.begin for cue in shown)
            if names := pointed_at(Query("", replace(video, cues=tuple(shown)), t, None, box=point), self._catalog):
                yield Idea("pointed", names[0], box=point)

    def _of_graph(self, concept: Concept) -> Iterator[Idea]:
        catalog, name = self._catalog, {"name": spoken_name(concept, self._random)}
        if concept.type in KEY_TYPES:
            triggered = catalog.sources(concept.name, "shortcut")
            yield from (Idea("keys_meaning", each.name, name) for each in triggered if len(triggered) == 1)
            return
        if concept.type == "option":
            owners = [catalog[owner] for owner in concept.belongs_to[:1]]
            if len(catalog.matching(concept.caption)) > 1:
                name = {"name": " in ".join([name["name"], *(owner.caption for owner in owners)])}
            else:
                yield from (Idea("owner_of", owner.name, name | {"part": _part(owner)}) for owner in owners)
        elif concept.type != "action":
            yield Idea("keys_of", self._keys(concept), name)
        yield Idea("menu_path" if concept.type == "menu" else "named", concept.name, name)
        yield from (Idea("opener_of", opener, name) for opener in concept.opened_by[:1])
        opened = catalog.sources(concept.name, "opened_by")
        yield from (Idea("opened_by", each.name, name) for each in opened[:1] if each.type == "dialog")
        if concept.description:
            words = [word for word in concept.description.lower().rstrip(".").split() if self._random.random() < 0.7]
            yield Idea("described", concept.name, {"part": _part(concept), "does": " ".join(words)})

    def _following(self, concept: Concept) -> Iterator[Idea]:
        catalog, last = self._catalog, concept.name
        if concept.type in KEY_TYPES:
            menus = [each for each in catalog.sources(last, "shortcut") if each.type == "menu"]
            yield from (Idea("then_command", each.name, previous=last) for each in menus[:1])
        elif concept.type == "option":
            for owner in concept.belongs_to[:1]:
                yield Idea("then_owner", owner, {"part": _part(catalog[owner])}, last)
        elif concept.type != "action":
            yield from [Idea("then_keys", self._keys(concept), previous=last)] * 2
        yield from (Idea("then_opener", opener, previous=last) for opener in concept.opened_by[:1])
        opened = catalog.sources(last, "opened_by")
        yield from (Idea("then_opened", each.name, previous=last) for each in opened[:1] if each.type == "dialog")

    def _keys(self, concept: Concept) -> str | None:
        openers = (self._catalog[name] for name in concept.opened_by)
        return next((keys for each in (concept, *openers) for keys in each.shortcut), None)


def _part(concept: Concept) -> str:
    kind = kind_of(concept)
    return PART_NAMES.get(kind, kind)

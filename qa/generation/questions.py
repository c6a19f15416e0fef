"""Drawing questions about videos."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from kg.concepts import Catalog
from qa.generation.intents import Intent, Intents
from qa.generation.wording import as_typed, spoken_name, worded
from qa.library import Example
from qa.query import Query
from tutorials.linking.mentions import MentionLinker
from tutorials.video import Video

# How often an idea that has no answer is kept, such as one for a shortcut that does not exist.
UNANSWERED_SHARE = 0.35
SILENT_SHARE = 0.12
# These would rightly be read as follow-ups, if anything had been answered before.
SWAYED_BY_LAST_ANSWER = ("dialog_keys", "dialog_opener")


class QuestionMaker:
    def __init__(self, catalog: Catalog, random: Random) -> None:
        self._catalog = catalog
        self._concepts = list(catalog)
        self._random = random
        self._intents = Intents(catalog, random)
        self._linker = MentionLinker(catalog)

    def about(self, videos: Sequence[Video], count: int) -> list[Example]:
        mentions = {video.id: self._linker.link(video) for video in videos}
        return [self._draw(video, mentions[video.id]) for video in self._random.choices(videos, k=count)]

    def _draw(self, video: Video, mentions: list[list[str]]) -> Example:
        random, catalog, intents = self._random, self._catalog, self._intents
        t = random.uniform(0, video.duration)
        sentence = video.sentence_at(t)
        said = [] if sentence is None else [catalog[name] for name in mentions[sentence]]
        shown = [cue for cue in video.cues_at(t) if cue.name in catalog]
        near = said + [catalog[cue.name] for cue in shown if cue.name]
        subject = random.choice(near if near and random.random() < 0.4 else self._concepts)
        groups = [
            (6, intents.of_screen(video, shown, {name for names in mentions for name in names})),
            (1, intents.of_past(video, t, shown)),
            (4, intents.of_places(video, shown)),
            (1, (Intent("used", each.name, {"part": intents.part(each)}) for each in said if each.type != "action")),
            (3, intents.of_graph(subject)),
            (3, intents.following(random.choice(near) if near and random.random() < 0.4 else subject)),
        ]
        kept = [
            (weight, [i for i in group if i.answer or random.random() < UNANSWERED_SHARE]) for weight, group in groups
        ]
        kept.append((1, [Intent("unanswerable", None, {"name": spoken_name(subject, random)})]))
        intent = random.choice(random.choices([group for _, group in kept], [w * bool(group) for w, group in kept])[0])
        after_another = intent.family not in SWAYED_BY_LAST_ANSWER and random.random() < 0.3
        previous = intent.previous or (random.choice(near or [subject]).name if after_another else None)
        video = intent.video or video
        if video.cues and intent.family != "used" and random.random() < SILENT_SHARE:
            video, sentence = replace(video, sentences=(), vectors=None), None
        text = as_typed(worded("ask", intent.family, random, **intent.slots), random)
        return Example(Query(text, video, t, sentence, previous, intent.box), intent.answer)

"""Generating random questions about videos, with their answers."""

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

# How often an intent that has no answer is kept, such as one for a shortcut that does not exist.
UNANSWERED_SHARE = 0.35
SILENT_SHARE = 0.12  # of questions, asked with the narration removed
NEARBY_SUBJECT_SHARE = 0.4  # of questions about the graph, whose subject is said or shown at that moment
AFTER_ANOTHER_SHARE = 0.3  # of questions that are not follow-ups, given an earlier answer all the same
# How often each source of intents is picked, relative to the others.
WEIGHTS = {"screen": 6, "past": 1, "places": 4, "said": 1, "graph": 3, "follow-up": 3, "unanswerable": 1}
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
        subject = random.choice(near if near and random.random() < NEARBY_SUBJECT_SHARE else self._concepts)
        followed = random.choice(near) if near and random.random() < NEARBY_SUBJECT_SHARE else subject
        sources = {
            "screen": intents.of_screen(video, shown, {name for names in mentions for name in names}),
            "past": intents.of_past(video, t, shown),
            "places": intents.of_places(video, t, shown),
            "said": (Intent("used", each.name, {"part": intents.part(each)}) for each in said if each.type != "action"),
            "graph": intents.of_graph(subject),
            "follow-up": intents.following(followed),
        }
        kept = {
            source: [each for each in offered if each.answer or random.random() < UNANSWERED_SHARE]
            for source, offered in sources.items()
        }
        kept["unanswerable"] = [Intent("unanswerable", None, {"name": spoken_name(subject, random)})]
        weights = [WEIGHTS[source] if offered else 0 for source, offered in kept.items()]
        intent = random.choice(random.choices(list(kept.values()), weights)[0])
        after_another = intent.family not in SWAYED_BY_LAST_ANSWER and random.random() < AFTER_ANOTHER_SHARE
        previous = intent.previous or (random.choice(near or [subject]).name if after_another else None)
        video = intent.video or video
        if video.cues and intent.family != "used" and random.random() < SILENT_SHARE:
            video, sentence = replace(video, sentences=(), vectors=None), None
        text = as_typed(worded("ask", intent.family, random, **intent.slots), random)
        return Example(Query(text, video, t, sentence, previous, intent.box), intent.answer)

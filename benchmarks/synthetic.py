"""Packs and libraries of any size, made up from the GIMP pack and its demos."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

from kg.concepts import RELATIONS, Catalog, Concept
from kg.graph import Graph, Transaction
from kg.pack import Pack, read_pack
from kg.runtime.progress import track
from kg.settings import BUNDLED
from tutorials import store
from tutorials.ingest.demos import demo_videos
from tutorials.linking.matching import locked_namers
from tutorials.sightings import load_sightings, write_sightings
from tutorials.video import Sentence, Video
from vision.weights import vision_stamp

PACK = BUNDLED / "gimp"
EDITIONS = ("Alpine", "Basalt", "Cedar", "Dune", "Ember", "Fjord", "Granite", "Harbour", "Island", "Juniper")
WORDINGS = [
    "Now open {a} and then {b}.",
    "I use {a} here, rather than {b}.",
    "With {a} set, have a look at {b}.",
    "{about} That is {a}.",
    "{line} See {a} too.",
]
SENTENCES = 40
BATCH = 20


def grown_pack(size: int) -> Pack:
    """The first `size` concepts of GIMP followed by its renamed editions, no two of which are described alike."""
    gimp = read_pack(PACK)

    def editions() -> Iterator[Concept]:
        yield from gimp.catalog
        for word in EDITIONS:
            for each in gimp.catalog:
                links = {name: tuple(f"{word} {target}" for target in getattr(each, name)) for name in RELATIONS}
                about = f"{each.description} In the {word} edition."
                yield replace(each, name=f"{word} {each.name}", label="", description=about, images=(), **links)  # type: ignore[arg-type]

    kept = {each.name: each for each in islice(editions(), size)}
    concepts = [
        replace(each, **{name: tuple(filter(kept.__contains__, getattr(each, name))) for name in RELATIONS})  # type: ignore[arg-type]
        for each in kept.values()
    ]
    images = {name: gimp.image_files[name] for each in concepts for name in each.images}
    return Pack(Catalog(gimp.app, concepts), gimp.title, images)


class Studio:
    """Writes videos with the demos' screens. Hardly two sentences are alike, since repeats would be cheaper."""

    def __init__(self, graph: Graph, catalog: Catalog) -> None:
        self._graph, self._concepts, self._random = graph, list(catalog), Random(1)
        self._demos = list(store.find_videos(graph, [path.stem for path in demo_videos(PACK)]).values())
        self._lines = [each.text for demo in self._demos for each in demo.sentences]
        self._screens = {
            name: [replace(each, appearance=b"", icon=b"") for each in sightings]
            for name, sightings in load_sightings(graph, [demo.id for demo in self._demos]).items()
        }

    def add_videos(self, numbers: Sequence[int]) -> None:
        for start in track(range(0, len(numbers), BATCH), "Writing videos"):
            demos = {number: self._demos[number % len(self._demos)] for number in numbers[start : start + BATCH]}
            self._write(
                [replace(demo, id=f"{demo.id}-{n}", sentences=self._speech(demo.duration)) for n, demo in demos.items()]
            )

    def add_long_video(self, minutes: int) -> Video:
        """The demos' screens end to end, with a sentence every four seconds."""
        cues, t = [], 0.0
        while t < 60 * minutes:
            demo = self._random.choice(self._demos)
            cues += [replace(cue, begin=cue.begin + t, end=cue.end + t) for cue in demo.cues]
            t += demo.duration
        speech = self._speech(t, round(t / 4))
        video = replace(self._demos[0], id=f"v1-{minutes}min", duration=t, sentences=speech, cues=tuple(cues))
        self._write([video])
        return video

    def _speech(self, duration: float, count: int = SENTENCES) -> tuple[Sentence, ...]:
        def text() -> str:
            (a, b), line = self._random.sample(self._concepts, 2), self._random.choice(self._lines)
            return self._random.choice(WORDINGS).format(a=a.caption, b=b.caption, about=a.description, line=line)

        step = duration / count
        return tuple(Sentence(index * step, (index + 0.9) * step, text().strip()) for index in range(count))

    def _write(self, videos: list[Video]) -> None:
        def write(transaction: Transaction, videos: list[Video]) -> None:
            matcher = locked_namers(transaction, self._graph, videos[0].app).matcher(transaction)
            store.write_videos(transaction, videos, matcher.linker)
            for video in videos:
                write_sightings(transaction, video.id, self._screens[video.id.partition("-")[0]], "", vision_stamp())

        self._graph.transaction(partial(write, videos=store.with_vectors(videos)))

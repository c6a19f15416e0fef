"""A library of videos: adding an unchanged folder again, searching, and transcribing.

Run it from the project's root: python -m benchmarks.library_speed unchanged | search | speech
The first two start a Neo4j of their own, in a scratch folder.
"""

import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import numpy as np
from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from benchmarks.scratch import own_graph
from kg.concepts import Catalog
from kg.graph import Graph, Transaction
from kg.loading import load_pack
from kg.pack import read_pack
from kg.settings import BUNDLED
from kg.words import words
from qa.search import search
from tutorials import speech, store, tracks
from tutorials.demos import demo_videos, load_demos
from tutorials.matching import locked_matcher
from tutorials.sightings import load_sightings, write_sightings
from tutorials.subtitles import read_subtitles
from tutorials.video import Sentence, Video
from vision.cues import Sighting
from vision.frames import probe

PACK = BUNDLED / "gimp"
QUERIES = ["layer mask", "Hue/Saturation", "Command++", "make the picture brighter", "how do I remove a spot", "the"]
WORDINGS = [
    "Now open {a} and then {b}.",
    "I use {a} here, rather than {b}.",
    "With {a} set, have a look at {b}.",
    "{about} That is {a}.",
    "{line} See {a} too.",
]
BATCH = 20


@contextmanager
def scratch_graph(kept: Path | None = None) -> Iterator[Graph]:
    """With the GIMP pack and its demos."""
    with own_graph(kept) as graph:
        load_pack(graph, read_pack(PACK))
        load_demos(graph, PACK, "gimp")
        yield graph


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--videos", default=200, show_default=True)
def unchanged(videos: int) -> None:
    """Time the whole command, from starting Python, on a folder of copies of the demos that was added before."""
    with scratch_graph() as graph:
        folder, demos = graph.settings.home / "films", demo_videos(PACK)
        folder.mkdir()
        for number in range(videos):
            for suffix in (".mp4", ".vtt"):
                shutil.copyfile(demos[number % len(demos)].with_suffix(suffix), folder / f"film{number}{suffix}")
        environment = {key: value for key, value in os.environ.items() if not key.startswith("NEO4J_")}
        environment["CUEGRAPH_HOME"] = str(graph.settings.home)
        seconds = []
        for _ in range(6):
            start = time.perf_counter()
            command = [sys.executable, "-m", "cli", "video", "add", str(folder), "--app", "gimp"]
            output = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
            seconds.append(time.perf_counter() - start)
        print(f"{output.strip()} Median {np.median(seconds[1:]):.2f} s, slowest of five {max(seconds[1:]):.2f} s")


@main.command("search")
@click.option("--videos", default=1000, show_default=True)
@click.option("--sentences", default=40, show_default=True, help="In each video.")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder that keeps the library for the next run.")
def search_speed(videos: int, sentences: int, keep: Path | None) -> None:
    """Time searches in one process, as the server runs them, over made-up videos with the demos' screens."""
    rng, catalog = random.Random(0), read_pack(PACK).catalog
    with scratch_graph(keep) as graph:
        if len(store.list_videos(graph)) < videos:
            fill(graph, catalog, videos, sentences, random.Random(1))
        lines = [each.text for path in demo_videos(PACK) for each in read_subtitles(path.with_suffix(".vtt"))]
        queries = QUERIES + [each.caption for each in rng.sample(list(catalog), 200)] + rng.sample(lines, 94)
        rng.shuffle(queries)
        for text in rng.sample(lines, 30):
            search(graph, text)
        for app in (None, "gimp"):
            times, found = [], 0
            for text in queries:
                start = time.perf_counter()
                found += bool(search(graph, text, app))
                times.append(1000 * (time.perf_counter() - start))
            median, p95 = np.percentile(times, [50, 95])
            print(f"{app or 'All apps'}: median {median:.0f} ms, p95 {p95:.0f} ms; {found} of {len(times)} had results")


def fill(graph: Graph, catalog: Catalog, count: int, sentences: int, rng: random.Random) -> None:
    """Hardly two sentences are alike, since a vector index has less to do with repeats."""
    demos = list(store.find_videos(graph, [path.stem for path in demo_videos(PACK)]).values())
    screens: dict[str, list[Sighting]] = {
        name: [replace(each, appearance=b"", icon=b"") for each in sightings]
        for name, sightings in load_sightings(graph, [demo.id for demo in demos]).items()
    }
    concepts, lines = list(catalog), [each.text for demo in demos for each in demo.sentences]

    def made_up(demo: Video, number: int) -> Video:
        step, said = demo.duration / sentences, []
        for index in range(sentences):
            a, b = rng.sample(concepts, 2)
            text = rng.choice(WORDINGS).format(a=a.caption, b=b.caption, about=a.description, line=rng.choice(lines))
            said.append(Sentence(index * step, (index + 0.9) * step, text.strip()))
        return replace(demo, id=f"{demo.id}-{number}", sentences=tuple(said))

    def write(transaction: Transaction, batch: list[Video]) -> None:
        store.write_videos(transaction, batch, locked_matcher(transaction, graph, catalog.app).linker)
        for video in batch:
            write_sightings(transaction, video.id, screens[video.id.partition("-")[0]], "")

    for start in tqdm(range(0, count, BATCH), "Writing videos", disable=None):
        batch = [made_up(demos[number % len(demos)], number) for number in range(start, min(start + BATCH, count))]
        graph.transaction(partial(write, batch=store.with_vectors(batch)))


@main.command("speech")
@click.option("--model", default=speech.DEFAULT_MODEL, show_default=True)
@click.option("--hints/--no-hints", default=True)
def speech_errors(model: str, hints: bool) -> None:
    """Word error rate and speed on the demos' sound, against their subtitles. Case and punctuation don't count."""
    catalog = read_pack(PACK).catalog if hints else Catalog("gimp", [])
    speech.transcribe(tracks.sound(demo_videos(PACK)[0], 6), catalog, model)
    errors = total = 0
    heard = spent = 0.0
    for path in tqdm(demo_videos(PACK), disable=None):
        duration, start = probe(path).duration, time.perf_counter()
        captions = speech.transcribe(tracks.sound(path, duration), catalog, model)
        heard, spent = heard + duration, spent + time.perf_counter() - start
        truth, got = (
            words(" ".join(c.text for c in each)) for each in (read_subtitles(path.with_suffix(".vtt")), captions)
        )
        errors, total = errors + Levenshtein.distance(truth, got), total + len(truth)
    print(f"{model}: {errors / total:.1%} of {total:,} words wrong; {heard:.0f} s at {heard / spent:.1f}x real time")


if __name__ == "__main__":
    main()

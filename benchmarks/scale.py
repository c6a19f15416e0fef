"""The same work on a synthetic library, and on one ten times its size."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import psutil

from benchmarks import tour
from benchmarks.profiling import profiled
from benchmarks.scratch import own_graph
from benchmarks.synthetic import PACK, Studio, grown_pack
from benchmarks.timing import Figures, cuegraph, milliseconds, seconds, spread
from kg.concepts import Catalog
from kg.export import write_pack
from kg.graph import Graph
from kg.pack import Pack
from kg.server.process import LocalServer
from qa.answering import Answerer
from qa.search import search
from tutorials.ingest.demos import demo_videos, load_demos
from tutorials.store import list_videos
from tutorials.transcripts.subtitles import read_subtitles

QUESTIONS = 100
SEARCHES = ["layer mask", "Hue/Saturation", "Command++", "make the picture brighter", "how do I remove a spot", "the"]


@dataclass(frozen=True)
class Size:
    concepts: int
    videos: int
    minutes: int


SIZES = {"small": Size(3500, 100, 18), "large": Size(35_000, 1000, 180)}


def measure() -> Figures:
    return {f"{name}_{key}": value for name, size in SIZES.items() for key, value in _measure(size).items()}


def _measure(size: Size) -> Figures:
    pack, random = grown_pack(size.concepts), Random(0)
    with own_graph() as graph:
        home, figures = graph.settings.home, Figures()

        def command(name: str, *arguments: object, repeats: int = 1) -> None:
            figures[name], figures[f"{name}_megabytes"] = cuegraph(home, *arguments, repeats=repeats)

        write_pack(pack, home / "pack")
        command("load", "kg", "load", home / "pack")
        load_demos(graph, PACK, pack.app)
        command("first_ask", "ask", "--video", "v12", "--t", 34, "What is this?")
        studio, tenth = Studio(graph, pack.catalog), size.videos // 10
        figures["write"] = seconds(lambda: studio.add_videos(range(tenth)))
        figures |= spread("few_videos", _questions(graph, pack.catalog, random, first_only=True))
        figures["write"] += seconds(lambda: studio.add_videos(range(tenth, size.videos)))
        figures |= spread("all_videos", _questions(graph, pack.catalog, random, first_only=True))
        figures |= spread("short_video", _questions(graph, pack.catalog, random, video="v12"))
        long = studio.add_long_video(size.minutes)
        figures |= spread("long_video", _questions(graph, pack.catalog, random, video=long.id))
        command("new_process", "ask", "--video", long.id, "--t", 600, "What is this?", repeats=3)
        figures |= spread("search", _searches(graph, pack.catalog, random))
        write_pack(_edited(pack), home / "pack", overwrite=True)
        command("reload", "kg", "load", home / "pack")
        figures["neo4j_megabytes"] = psutil.Process(LocalServer(home).start().pid).memory_info().rss / 1e6
        figures |= _unchanged_folder(home, size.videos // 5)
        return figures | _profiles(graph)


def _questions(
    graph: Graph, catalog: Catalog, random: Random, video: str = "", first_only: bool = False
) -> list[float]:
    """Questions at 0:30 of one video or, with `first_only`, each about a video that the process has not met."""
    answerer, ids = Answerer(graph), [row["id"] for row in list_videos(graph) if "-" in row["id"]]
    videos = random.sample(ids, min(QUESTIONS, len(ids))) if first_only else [video] * QUESTIONS
    texts = (f"Where is the {each.caption}?" for each in random.sample(list(catalog), QUESTIONS))
    answerer.ask("v1", "What is this?", 1)
    asked = zip(videos, texts, strict=False)
    return milliseconds(lambda pair: answerer.ask(*pair, t=random.uniform(20, 40)), asked)


def _searches(graph: Graph, catalog: Catalog, random: Random) -> list[float]:
    lines = [each.text for path in demo_videos(PACK) for each in read_subtitles(path.with_suffix(".vtt"))]
    texts = SEARCHES + [each.caption for each in random.sample(list(catalog), 200)] + random.sample(lines, 94)
    for text in random.sample(lines, 30):
        search(graph, text)
    return milliseconds(lambda text: search(graph, text), random.sample(texts, len(texts)))


def _edited(pack: Pack) -> Pack:
    """One new alias, after which every video is matched again."""
    first, *rest = pack.catalog
    return replace(pack, catalog=Catalog(pack.app, [replace(first, aliases=("nickname",)), *rest]))


def _unchanged_folder(home: Path, count: int) -> Figures:
    folder, demos = home / "films", demo_videos(PACK)
    folder.mkdir()
    for number in range(count):
        for suffix in (".mp4", ".vtt"):
            shutil.copyfile(demos[number % len(demos)].with_suffix(suffix), folder / f"film{number}{suffix}")
    cuegraph(home, "video", "add", folder, "--app", "gimp")
    return {"unchanged": cuegraph(home, "video", "add", folder, "--app", "gimp", repeats=3).seconds}


def _profiles(graph: Graph) -> Figures:
    folder = graph.settings.home / "tour"
    folder.mkdir()
    with profiled() as asking:
        tour.ask_and_search(graph)
    with profiled() as others:
        tour.life_of_an_app(graph, folder)
    return {
        f"{key}:{name}": value
        for name, profile in (others | asking).items()
        for key, value in (("hits", profile.hits), ("scans", len(profile.scans)), ("asking", name in asking))
    }

"""`manual add` on a made-up manual of a given size: python -m benchmarks.manuals 1000 10000"""

import json
import random
import tempfile
from pathlib import Path

import click
import psutil

from benchmarks.scratch import own_graph
from benchmarks.timing import Figures, cuegraph
from kg.manuals.store import list_manuals
from kg.server.process import LocalServer
from kg.text.english import FILLER_WORDS
from kg.text.interface import program_counts

PAGE_WORDS = 500
OPTIONS_PER_PAGE = 3
VOCABULARY = 3000  # of the commonest words in interfaces


def write_manual(folder: Path, pages: int) -> None:
    """No two pages are alike. Each describes a dialog, with its menu path and its options."""
    chance, counts = random.Random(0), program_counts()
    nouns = sorted((word for word in counts if len(word) > 3), key=lambda word: -counts[word])[:VOCABULARY]
    fillers = FILLER_WORDS.split()

    def caption() -> str:
        return " ".join(chance.sample(nouns, 2)).title()

    def sentences(number: int) -> str:
        made = (" ".join(chance.choice(chance.choice((nouns, fillers))) for _ in range(15)) for _ in range(number))
        return " ".join(f"{each.capitalize()}." for each in made)

    for number in range(pages):
        name = caption()
        text = (
            f"# The {name} dialog\n\n{sentences(3)}\n\nChoose **Tools > {nouns[number // 50].title()} > {name}**.\n\n"
        )
        text += "".join(f"{caption()}\n: {sentences(2)}\n\n" for _ in range(OPTIONS_PER_PAGE))
        text += "## Details\n\n" + "".join(f"1. {sentences(1)}\n" for _ in range(4))
        while len(text.split()) < PAGE_WORDS:
            text += f"\n{sentences(4)}\n"
        (folder / f"{number}.md").write_text(text, encoding="utf-8")


def measure(pages: int = 1000) -> Figures:
    """Into a running, empty server. The times are from starting Python."""
    with own_graph() as graph, tempfile.TemporaryDirectory() as folder:
        write_manual(Path(folder), pages)
        home, state = graph.settings.home, LocalServer(graph.settings.home).status()
        server, own = psutil.Process(state.pid if state else None), psutil.Process()
        server_before, own_before = sum(server.cpu_times()[:2]), sum(own.cpu_times()[2:4])
        first = cuegraph(home, "manual", "add", folder, "--app", "made-up")
        figures = {
            "pages": pages,
            "passages": list_manuals(graph, "made-up")[0].passages,
            "seconds": first.seconds,
            "cpu_seconds": sum(own.cpu_times()[2:4]) - own_before,
            "megabytes": first.megabytes,
            "server_cpu_seconds": sum(server.cpu_times()[:2]) - server_before,
            "server_megabytes": server.memory_info().rss / 1e6,
        }
        return figures | {"again_seconds": cuegraph(home, "manual", "add", folder, "--app", "made-up").seconds}


@click.command(help=__doc__)
@click.argument("sizes", nargs=-1, type=click.IntRange(1, 50_000), required=True)
def main(sizes: tuple[int, ...]) -> None:
    for pages in sizes:
        print(json.dumps({key: round(value, 1) for key, value in measure(pages).items()}), flush=True)


if __name__ == "__main__":
    main()

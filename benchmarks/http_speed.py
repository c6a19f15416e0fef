"""The server under load: latency with 4 clients, then errors, answers and memory with 32.

Run it from the project's root: python -m benchmarks.http_speed [--pstuts FILE]
It starts a Neo4j and a server of its own, in a scratch folder. The clients share the machine with both.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import click
import numpy as np
import psutil

from benchmarks.library_speed import scratch_graph
from kg.graph import Graph
from kg.loading import load_pack
from kg.pack import read_pack
from kg.settings import BUNDLED
from qa.generation.questions import QuestionMaker
from qa.library import Example, Library
from tutorials.importing import import_files

QUESTIONS = 600  # for each app
HEADERS = {"Content-Type": "application/json"}


@dataclass(frozen=True)
class Reply:
    question: int
    seconds: float
    body: bytes | None  # None for an error


@contextmanager
def running_server(home: Path) -> Iterator[tuple[str, psutil.Process]]:
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("NEO4J_", "CUEGRAPH_TOKEN"))}
    command = [sys.executable, "-m", "cli", "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment | {"CUEGRAPH_HOME": str(home)}, stdout=subprocess.PIPE) as process:
        try:
            announcement = process.stdout.readline().decode() if process.stdout else ""
            url = next(word for word in announcement.split() if word.startswith("http"))
            yield urlsplit(url).netloc, psutil.Process(process.pid)
        finally:
            process.terminate()


def questions(graph: Graph, pstuts: Path | None) -> list[bytes]:
    """Made-up questions about the demos and, if given, PsTuts' own."""
    rng, demos = random.Random(0), Library.load(graph, "gimp")
    examples: list[Example] = QuestionMaker(demos.catalog, rng).about(list(demos.videos.values()), QUESTIONS)
    if pstuts:
        load_pack(graph, read_pack(BUNDLED / "photoshop"))
        import_files(graph, [pstuts], "photoshop")
        examples += rng.sample(Library.load(graph, "photoshop").examples(), QUESTIONS)
    rng.shuffle(examples)
    queries = [each.query for each in examples]
    return [
        json.dumps({"video": each.video.id, "t": min(each.t, each.video.duration), "question": each.text}).encode()
        for each in queries
    ]


def client(address: str, bodies: list[bytes], turns: Iterator[int], until: float) -> list[Reply]:
    """Asks the next question as soon as it has the last one's answer."""
    replies = []
    with closing(HTTPConnection(address, timeout=30)) as connection:
        for turn in turns:
            number, start, body = turn % len(bodies), time.perf_counter(), None
            if start > until:
                break
            try:
                connection.request("POST", "/api/ask", bodies[number], HEADERS)
                response = connection.getresponse()
                data = response.read()
                body = data if response.status == 200 else None
            except (OSError, HTTPException):
                connection.close()
            replies.append(Reply(number, time.perf_counter() - start, body))
    return replies


def report(title: str, replies: list[Reply], alone: list[Reply], seconds: float) -> None:
    median, p95 = np.percentile([1000 * each.seconds for each in replies], [50, 95])
    errors = sum(each.body is None for each in replies)
    changed = sum(each.body not in (None, alone[each.question].body) for each in replies)
    print(
        f"{title}: {len(replies):,} questions, {len(replies) / seconds:.0f} a second, median {median:.0f} ms, "
        f"p95 {p95:.0f} ms, {errors} errors, {changed} replies unlike those given alone"
    )


@click.command(help=__doc__)
@click.option("--pstuts", type=click.Path(exists=True, path_type=Path), help="A PsTuts file, served as a second app.")
@click.option("--seconds", default=60, show_default=True, help="How long 32 clients ask. 4 ask for half as long.")
def main(pstuts: Path | None, seconds: int) -> None:
    with scratch_graph() as graph:
        bodies = questions(graph, pstuts)
        with running_server(graph.settings.home) as (address, server):
            print(f"{os.cpu_count()} cores, load average {psutil.getloadavg()[0]:.1f}")
            start = time.perf_counter()
            alone = client(address, bodies, iter(range(len(bodies))), float("inf"))
            report("1 client", alone, alone, time.perf_counter() - start)
            for clients, length in ((4, seconds / 2), (32, seconds)):
                turns, until, megabytes = count(), time.perf_counter() + length, []
                with ThreadPoolExecutor(clients) as pool:
                    running = [pool.submit(client, address, bodies, turns, until) for _ in range(clients)]
                    while wait(running, timeout=0.5).not_done:
                        megabytes.append(server.memory_info().rss / 1e6)
                report(f"{clients} clients", [each for done in running for each in done.result()], alone, length)
                quarters = ", ".join(f"{part.max():.0f}" for part in np.array_split(np.array(megabytes), 4))
                print(f"  server's peak memory by quarter: {quarters} MB; load average {psutil.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()

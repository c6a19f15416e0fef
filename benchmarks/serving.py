"""The server under load: latency with 4 clients, then errors, answers and memory with 32."""

import json
import random
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from benchmarks.scratch import own_graph
from benchmarks.timing import CUEGRAPH, Figures, cuegraph, environment, spread
from kg.graph import Graph
from qa.generation.questions import QuestionMaker
from qa.library import Library

SECONDS = {4: 20, 32: 60}  # by the number of clients
QUESTIONS = 600  # for each app
HEADERS = {"Content-Type": "application/json"}


@dataclass(frozen=True)
class Reply:
    question: int
    seconds: float
    body: bytes | None  # None for an error


@contextmanager
def running_server(home: Path) -> Iterator[tuple[str, psutil.Process]]:
    command = [*CUEGRAPH, "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment(home), stdout=subprocess.PIPE) as process:
        try:
            announcement = process.stdout.readline().decode() if process.stdout else ""
            url = next(word for word in announcement.split() if word.startswith("http"))
            yield urlsplit(url).netloc, psutil.Process(process.pid)
        finally:
            process.terminate()


def questions(graph: Graph) -> list[bytes]:
    """Generated questions about the demos, and PsTuts' own."""
    rng, demos = random.Random(0), Library.load(graph, "gimp")
    examples = QuestionMaker(demos.catalog, rng).about(list(demos.videos.values()), QUESTIONS)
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


def ask_in_turn(address: str, bodies: list[bytes]) -> list[Reply]:
    return client(address, bodies, iter(range(len(bodies))), float("inf"))


def measure(pstuts: Path) -> Figures:
    """The clients share the machine with the server and Neo4j."""
    figures: Figures = {}
    with own_graph() as graph:
        cuegraph(graph.settings.home, "kg", "load")
        cuegraph(graph.settings.home, "data", "import", pstuts / "dev.json", "--app", "photoshop")
        bodies = questions(graph)
        with running_server(graph.settings.home) as (address, server):
            alone = ask_in_turn(address, bodies)
            for clients, length in SECONDS.items():
                turns, until, megabytes = count(), time.perf_counter() + length, []
                with ThreadPoolExecutor(clients) as pool:
                    running = [pool.submit(client, address, bodies, turns, until) for _ in range(clients)]
                    while wait(running, timeout=0.5).not_done:
                        megabytes.append(server.memory_info().rss / 1e6)
                replies = [each for done in running for each in done.result()]
                figures |= spread(str(clients), [1000 * each.seconds for each in replies]) | {
                    f"{clients}_rate": len(replies) / length,
                    f"{clients}_errors": sum(each.body is None for each in replies),
                    f"{clients}_changed": sum(each.body not in (None, alone[each.question].body) for each in replies),
                    f"{clients}_early_megabytes": max(megabytes[: len(megabytes) // 4]),
                    f"{clients}_megabytes": max(megabytes),
                }
    return figures

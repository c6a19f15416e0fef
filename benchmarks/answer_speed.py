"""Loading, importing and answering on PsTuts, each beside its peer or its limit.

Run it from the project's root, with the bench extra: python -m benchmarks.answer_speed PSTUTS_FOLDER MODEL
MODEL is a file from 'qa train --app photoshop'. It starts a Neo4j of its own, in a scratch folder.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, median

import click
import neo4j
import numpy as np
import psutil

from benchmarks.graphrag_peer import Peer
from benchmarks.scratch import own_graph
from kg.graph import Graph
from kg.loading import load_pack
from kg.pack import read_pack
from kg.server import LocalServer
from qa.answering import Answerer
from qa.library import Library
from tutorials.video import Question

CLI = [sys.executable, "cli.py"]
BARE_NODES = "UNWIND $rows AS row CREATE (n:Bare) SET n = row"
BARE_LINKS = "UNWIND $rows AS row MATCH (a:Bare {key: row[0]}), (b:Bare {key: row[1]}) CREATE (a)-[:LINK]->(b)"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(arguments: Sequence[object], environment: dict[str, str], repeats: int = 1) -> float:
    run = partial(
        subprocess.run, list(map(str, arguments)), env=os.environ | environment, check=True, capture_output=True
    )
    return median(seconds(run) for _ in range(repeats))


def loading(graph: Graph) -> None:
    """Both sides write the same concepts and links into a warm server, three times over."""
    ours, bare = [], []
    with neo4j.GraphDatabase.driver(graph.login.uri, auth=("neo4j", graph.login.password)) as driver:
        driver.execute_query("CREATE CONSTRAINT FOR (n:Bare) REQUIRE n.key IS UNIQUE")
        for copy in "abc":
            pack = read_pack("photoshop", copy)
            ours.append(seconds(partial(load_pack, graph, pack)))
            fields = ("name", "type", "label", "aliases", "description", "mac", "windows")
            nodes = [{"key": copy + each.name} | {f: getattr(each, f) for f in fields} for each in pack.catalog]
            links = [[copy + each.name, copy + target] for each in pack.catalog for _, target in each.links()]
            writes = [
                partial(driver.execute_query, text, rows=rows)
                for text, rows in ((BARE_NODES, nodes), (BARE_LINKS, links))
            ]
            bare.append(sum(map(seconds, writes)))
    print(f"load_pack: {median(ours):.2f} s; bare UNWIND: {median(bare):.2f} s")


def latency(title: str, ask: Callable[[Question], Sequence[str]], questions: Sequence[Question]) -> None:
    times, right = [], []
    for question in questions:
        started = time.perf_counter()
        right.append(list(ask(question)[:1]) == [question.answer])
        times.append(1000 * (time.perf_counter() - started))
    speed = f"median {median(times):.1f} ms, p95 {np.percentile(times, 95):.1f} ms, {1000 / fmean(times):.0f} a second"
    print(f"{title}: R@1 {fmean(right):.3f}; {speed}")


def tuned_peer(graph: Graph, library: Library) -> Peer:
    """The peer, with the mix of vector and full-text scores that does best on a sample of the training questions."""
    peer = Peer(graph.login.uri, graph.login.password, library.catalog)
    sample = random.Random(0).sample(library.split("train"), 300)

    def accuracy(alpha: float | None) -> float:
        peer.alpha = alpha
        return fmean(peer.ask(each.video, each.t, each.text)[:1] == [each.answer] for each in sample)

    peer.alpha = max([None, 0.2, 0.5, 0.8], key=accuracy)
    return peer


@click.command(help=__doc__)
@click.argument("pstuts", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("model", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(pstuts: Path, model: Path) -> None:
    with own_graph() as graph:
        home = {"CUEGRAPH_HOME": str(graph.settings.home), "NEO4J_URI": ""}
        print(f"--help: {command([*CLI, '--help'], home, 9):.2f} s")
        print(f"kg load photoshop, on a new server: {command([*CLI, 'kg', 'load', 'photoshop'], home):.1f} s")
        print(
            f"data import: {command([*CLI, 'data', 'import', pstuts / 'train.json', pstuts / 'dev.json'], home):.1f} s"
        )
        library = Library.load(graph, "photoshop")
        # In no order, so that neither side gains from a run of questions about one moment.
        questions = random.Random(0).sample(library.split("dev"), len(library.split("dev")))
        first = questions[0]
        ask = [*CLI, "ask", "--model", model]
        one = [*ask, "--video", first.video, "--t", first.t, first.text]
        print(f"ask, first after loading: {command(one, home):.1f} s; later: {command(one, home, 7):.2f} s")
        answerer = Answerer(graph, model)
        latency("Warm ask", lambda q: [c["name"] for c in answerer.ask(q.video, q.text, q.t)["candidates"]], questions)
        batch = graph.settings.home / "batch.jsonl"
        batch.write_text(
            "".join(json.dumps({"video": q.video, "t": q.t, "question": q.text}) + "\n" for q in questions)
        )
        print(
            f"ask --batch, start-up included: {len(questions) / command([*ask, '--batch', batch], home):.0f} a second"
        )
        server = LocalServer(graph.settings.home).start()
        print(f"Neo4j: {psutil.Process(server.pid).memory_info().rss / 1e9:.2f} GB")
        peer = tuned_peer(graph, library)
        latency(f"Peer (alpha {peer.alpha})", lambda q: peer.ask(q.video, q.t, q.text), questions)
        remote = {"NEO4J_URI": graph.login.uri, "NEO4J_PASSWORD": graph.login.password, "HF_HUB_OFFLINE": "1"}
        script = [sys.executable, "-m", "benchmarks.graphrag_peer", first.video, first.t, first.text]
        print(f"Peer as a new process: {command(script, remote, 3):.2f} s")
        loading(graph)


if __name__ == "__main__":
    main()

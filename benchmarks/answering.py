"""Answering PsTuts dev through each interface, beside neo4j-graphrag's hybrid retriever."""

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

import psutil

from benchmarks import loading, serving
from benchmarks.graphrag_peer import Peer
from benchmarks.scratch import own_graph
from benchmarks.timing import Figures, cuegraph, environment, milliseconds, run, spread
from kg.graph import Graph
from kg.server import LocalServer
from qa.answering import Answerer
from qa.library import Library
from tutorials.video import Question

PEER_MIXES = (None, 0.2, 0.5, 0.8, 1.0)
PEER_TUNING_QUESTIONS = 300


def measure(pstuts: Path) -> Figures:
    with own_graph() as graph:
        home = graph.settings.home
        figures = {
            "help": cuegraph(home, "--help", repeats=9).seconds,
            "load": cuegraph(home, "kg", "load", "photoshop").seconds,
            "import": cuegraph(home, "data", "import", pstuts / "train.json", pstuts / "dev.json").seconds,
        }
        library = Library.load(graph, "photoshop")
        # In no order, so that neither side gains from a run of questions about one moment.
        questions = Random(0).sample(library.split("dev"), len(library.split("dev")))
        first = questions[0]
        figures["first_ask"] = cuegraph(home, "ask", "--video", first.video, "--t", first.t, first.text).seconds
        figures["train"], figures["train_megabytes"] = cuegraph(home, "qa", "train")
        figures |= _ours(graph, questions)
        figures["neo4j_megabytes"] = psutil.Process(LocalServer(home).start().pid).memory_info().rss / 1e6
        return figures | _peer(graph, library, questions) | loading.measure(graph)


def _ours(graph: Graph, questions: Sequence[Question]) -> Figures:
    home, first, answerer = graph.settings.home, questions[0], Answerer(graph)
    bodies = [json.dumps({"video": each.video, "t": each.t, "question": each.text}) for each in questions]
    batch = home / "batch.jsonl"
    batch.write_text("\n".join(bodies), encoding="utf-8")
    figures = _warm("python", lambda q: answerer.ask(q.video, q.text, q.t)["candidates"][0]["name"], questions)
    with serving.running_server(home) as (address, _):
        replies = serving.ask_in_turn(address, [body.encode() for body in bodies])
    if any(each.body is None for each in replies):
        raise RuntimeError("the server refused a question")
    return (
        figures
        | spread("http", [1000 * each.seconds for each in replies])
        | {
            "questions": len(questions),
            "new_process": cuegraph(home, "ask", "--video", first.video, "--t", first.t, first.text, repeats=9).seconds,
            "batch_rate": len(questions) / cuegraph(home, "ask", "--batch", batch).seconds,
        }
    )


def _peer(graph: Graph, library: Library, questions: Sequence[Question]) -> Figures:
    """With the mix of vector and full-text scores that does best on a sample of the training questions."""
    peer = Peer(graph.login.uri, graph.login.password, library.catalog)
    sample = Random(0).sample(library.split("train"), PEER_TUNING_QUESTIONS)

    def best(question: Question) -> str | None:
        return next(iter(peer.ask(question.video, question.t, question.text)), None)

    def accuracy(alpha: float | None) -> float:
        peer.alpha = alpha
        return fmean(best(each) == each.answer for each in sample)

    peer.alpha = max(PEER_MIXES, key=accuracy)
    figures, first = _warm("peer", best, questions), questions[0]
    script = [sys.executable, "-m", "benchmarks.graphrag_peer", first.video, first.t, first.text]
    login = {"NEO4J_URI": graph.login.uri, "NEO4J_PASSWORD": graph.login.password, "HF_HUB_OFFLINE": "1"}
    runs = sorted(run(script, environment(graph.settings.home) | login).seconds for _ in range(3))
    return figures | {"peer_new_process": runs[1]}


def _warm(name: str, best: Callable[[Question], str | None], questions: Sequence[Question]) -> Figures:
    right: list[bool] = []
    best(questions[-1])
    times = milliseconds(lambda question: right.append(best(question) == question.answer), questions)
    return spread(name, times) | {f"{name}_accuracy": fmean(right), f"{name}_rate": 1000 / fmean(times)}

"""Answering PsTuts dev through each interface, beside neo4j-graphrag's hybrid retriever."""

import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean, median

import psutil

from benchmarks import loading, serving
from benchmarks.graphrag_peer import Peer
from benchmarks.scratch import own_graph
from benchmarks.timing import Figures, cuegraph, environment, milliseconds, run, spread
from kg.graph import Graph
from kg.server.process import LocalServer
from qa.answering import Answerer
from qa.library import Library
from tutorials.video import Question

PEER_MIXES = (None, 0.2, 0.5, 0.8, 1.0)
PEER_TUNING_QUESTIONS = 300
QUESTIONS_PER_TURN = 100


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
        figures |= _commands(home, questions)
        figures["neo4j_megabytes"] = psutil.Process(LocalServer(home).start().pid).memory_info().rss / 1e6
        figures |= _warm(graph, _tuned_peer(graph, library), questions)
        return figures | {"peer_new_process": _peer_script(graph, first)} | loading.measure(graph)


def _body(question: Question) -> bytes:
    return json.dumps({"video": question.video, "t": question.t, "question": question.text}).encode()


def _commands(home: Path, questions: Sequence[Question]) -> Figures:
    first, batch = questions[0], home / "batch.jsonl"
    batch.write_bytes(b"\n".join(map(_body, questions)))
    return {
        "questions": len(questions),
        "new_process": cuegraph(home, "ask", "--video", first.video, "--t", first.t, first.text, repeats=9).seconds,
        "batch_rate": len(questions) / cuegraph(home, "ask", "--batch", batch).seconds,
    }


def _tuned_peer(graph: Graph, library: Library) -> Peer:
    """With the mix of vector and full-text scores that does best on a sample of the training questions."""
    peer = Peer(graph.login.uri, graph.login.password, library.catalog)
    sample = Random(0).sample(library.split("train"), PEER_TUNING_QUESTIONS)

    def accuracy(alpha: float | None) -> float:
        peer.alpha = alpha
        return fmean(peer.ask(each.video, each.t, each.text)[:1] == [each.answer] for each in sample)

    peer.alpha = max(PEER_MIXES, key=accuracy)
    return peer


def _peer_script(graph: Graph, question: Question) -> float:
    script = [sys.executable, "-m", "benchmarks.graphrag_peer", question.video, question.t, question.text]
    login = {"NEO4J_URI": graph.login.uri, "NEO4J_PASSWORD": graph.login.password, "HF_HUB_OFFLINE": "1"}
    return median(run(script, environment(graph.settings.home) | login).seconds for _ in range(3))


def _warm(graph: Graph, peer: Peer, questions: Sequence[Question]) -> Figures:
    """The three take turns, so that a slow spell of the machine falls on all alike."""
    answerer = Answerer(graph)
    times: dict[str, list[float]] = defaultdict(list)
    right: dict[str, list[bool]] = defaultdict(list)

    def python(each: Question) -> None:
        right["python"].append(answerer.ask(each.video, each.text, each.t)["candidates"][0]["name"] == each.answer)

    def retriever(each: Question) -> None:
        right["peer"].append(peer.ask(each.video, each.t, each.text)[:1] == [each.answer])

    with serving.running_server(graph.settings.home) as (address, _):
        answerer.ask(questions[0].video, "What is this?", 0)
        for start in range(0, len(questions), QUESTIONS_PER_TURN):
            turn = questions[start : start + QUESTIONS_PER_TURN]
            times["python"] += milliseconds(python, turn)
            replies = serving.ask_in_turn(address, [_body(each) for each in turn])
            if any(each.body is None for each in replies):
                raise RuntimeError("the server refused a question")
            times["http"] += [1000 * each.seconds for each in replies]
            times["peer"] += milliseconds(retriever, turn)
    figures = {f"{name}_accuracy": fmean(values) for name, values in right.items()}
    for name, values in times.items():
        figures |= spread(name, values)
    return figures | {"peer_rate": 1000 / fmean(times["peer"])}

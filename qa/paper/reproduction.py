"""`qa reproduce`: all of the paper's experiments, on the apps in the graph that have held-out questions."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from kg.catalog import list_apps
from kg.errors import BadInputError, require_extra
from kg.graph import Graph
from kg.runtime.threads import sleep_when_idle
from qa.library import HELD_OUT_PREFIXES
from tutorials.importing.questions import load_questions
from tutorials.store import list_videos


def reproduce_all(
    graph: Graph, folder: Path, truth: list[Path], seeds: int = 1, epochs: int | None = None, app: str | None = None
) -> dict[str, Any]:
    """Rows that need no frames run on every such app; the rest only where the videos have ground-truth cues."""
    require_extra("train", "torch", "torch_geometric", "fasttext", "spacy", "matplotlib")
    sleep_when_idle()
    from qa.paper.attention_plot import plot_attention
    from qa.paper.corpora import load_corpus
    from qa.paper.experiments import reproduce, train_on
    from qa.paper.inputs import PaperSettings

    result: dict[str, Any] = {"rows": [], "plot": None, "seeds": seeds}
    for name in [app] if app else list_apps(graph):
        splits = {each.split for each in load_questions(graph, [row["id"] for row in list_videos(graph, name)])}
        held_out = sorted(split for split in splits if split.startswith(HELD_OUT_PREFIXES))
        if not held_out or len(held_out) == len(splits):
            continue
        corpus = load_corpus(graph, name, "test" if "test" in held_out else held_out[0], truth)
        result["rows"] += reproduce(corpus, folder, seeds, epochs)
        if corpus.truth:
            plot = folder / f"attention-{name}.png"
            if not plot.is_file():
                dialogs = [each for each in corpus.testing if corpus.catalog[each.answer or ""].type == "dialog"]
                dual = replace(PaperSettings(attention="dual"), epochs=epochs or PaperSettings.epochs)
                plot_attention(train_on(corpus, dual), (dialogs or corpus.testing)[0], plot)
            result["plot"] = str(plot)
    if not result["rows"]:
        raise BadInputError("No app has both training and dev or test questions. Import them with 'data import'.")
    return result

"""Where dual attention looks for one question, as in the paper's Figure 7."""

import textwrap
from pathlib import Path

import torch
from matplotlib.figure import Figure

from qa.library import Example
from qa.paper.inputs import STREAMS
from qa.paper.training import PaperModel

FIGURE_INCHES, DOTS_PER_INCH = (9, 5.5), 100
LABEL_LETTERS, LABEL_POINTS = 62, 9  # the length of a label's line, and the size of its type


def plot_attention(network: PaperModel, example: Example, path: Path) -> None:
    query, reach = example.query, network.network.settings.window
    with torch.no_grad():
        scores, weights = network.network.attend(**network.tensors([query]))
    sentences = query.video.sentences
    indices = range((query.sentence or 0) - reach, (query.sentence or 0) + reach + 1)
    said = [f"s{at}: {sentences[at].text}" if 0 <= at < len(sentences) else "(no sentence)" for at in indices]
    shown = query.video.cues_at(query.t)
    cues = [f"{kind}: {', '.join(c.name for c in shown if c.type == kind and c.name) or 'none'}" for kind in STREAMS]
    figure = Figure(figsize=FIGURE_INCHES, layout="constrained")
    for axes, kind, labels in zip(
        figure.subplots(2, height_ratios=[len(said), len(cues)]), ("temporal", "spatial"), (said, cues), strict=True
    ):
        axes.barh(range(len(labels)), weights[kind][0].tolist())
        wrapped = [textwrap.fill(label, LABEL_LETTERS) for label in labels]
        axes.set_yticks(range(len(labels)), wrapped, parse_math=False, size=LABEL_POINTS)
        axes.set(xlim=(0, 1), title=f"{kind.capitalize()} attention")
        axes.invert_yaxis()
    predicted = network.answers[int(scores.argmax())]
    figure.suptitle(f"Q: {query.text}\nAnswer: {example.answer}.  Predicted: {predicted}", parse_math=False)
    figure.savefig(path, dpi=DOTS_PER_INCH)

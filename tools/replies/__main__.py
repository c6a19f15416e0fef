"""python -m tools.replies: fit the guesser of purposes on questions.txt, and write the cross-encoder's graph."""

import random
import re
from pathlib import Path

import click
import numpy as np
import torch
from safetensors.numpy import save_file

from kg.text.reranker import GRAPH
from qa.replies.purposes import MODEL, PURPOSES, features_of
from tools.replies.reranker_graph import write_graph

QUESTIONS = Path(__file__).with_name("questions.txt")
VARIANTS = 6  # of each line, with other fillers, people and openings
FOLDS = 5
PENALTY = 2e-4
OPENINGS = ["", "", "", "", "", "wait ", "sorry, ", "ok so ", "hmm ", "and ", "can you tell me ", "quick question, "]
PEOPLE = [
    ("he", "his"),
    ("she", "her"),
    ("they", "their"),
    ("the presenter", "the"),
    ("the guy", "his"),
    ("you", "your"),
]


def read_questions() -> tuple[list[tuple[str, str]], dict[str, list[str]]]:
    """Each question with its purpose, and what may fill each slot."""
    questions: list[tuple[str, str]] = []
    slots: dict[str, list[str]] = {}
    heading = ""
    for line in QUESTIONS.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            parts = [part.strip() for part in line.split("|")]
            if heading in PURPOSES:
                questions += [(part, heading) for part in parts]
            else:
                slots[heading] = [*slots.get(heading, []), *parts]
    return questions, slots


def varied(text: str, slots: dict[str, list[str]], rng: random.Random) -> str:
    person, owner = rng.choice(PEOPLE)
    text = re.sub(r"\{(\w+)\}", lambda slot: rng.choice(slots[slot[1]]), text)
    text = re.sub(r"\bhis\b", owner, re.sub(r"\bhe\b", person, text))
    if rng.random() < 0.4:
        text = text.replace("what is", rng.choice(["what's", "whats"])).replace("'", rng.choice(["'", ""]))
    return rng.choice(OPENINGS) + text + rng.choice(["", "?"])


def fitted(features: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    weights = torch.zeros(features.shape[1], len(PURPOSES), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        total = torch.nn.functional.cross_entropy(features @ weights, labels) + PENALTY * weights.square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return weights.detach()


@click.command(help=__doc__)
def main() -> None:
    (questions, slots), rng = read_questions(), random.Random(0)
    rows = [
        (varied(text, slots, rng), PURPOSES.index(purpose), at % FOLDS)
        for at, (text, purpose) in enumerate(questions)
        for _ in range(VARIANTS)
    ]
    features = torch.from_numpy(np.stack([features_of(text) for text, _, _ in rows]))
    labels, held = torch.tensor([row[1] for row in rows]), torch.tensor([row[2] == 0 for row in rows])
    right = (features[held] @ fitted(features[~held], labels[~held])).argmax(1) == labels[held]
    click.echo(
        f"{len(questions)} wordings. Of a fifth that is left out, {right.float().mean():.3f} get the right purpose."
    )
    save_file({"weights": fitted(features, labels).numpy().astype(np.float16)}, MODEL)
    write_graph(GRAPH)


if __name__ == "__main__":
    main()

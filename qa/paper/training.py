"""Training the paper's network."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from kg.concepts import Catalog
from kg.errors import BadInputError
from kg.text.fasttext import DIMENSIONS, WordVectors, read_vectors
from qa.arrays import Floats, Indices
from qa.library import Example
from qa.models.files import ModelFile
from qa.models.torch_support import SCORING_BATCH, best_device, fit, shuffled_batches, to_onnx
from qa.paper.inputs import FrameFeatures, InputMaker, PaperSettings, tokens
from qa.paper.network import PaperNetwork
from qa.query import Query

WORD_SPREAD, ANSWER_SPREAD = 0.3, 0.1  # the root mean square of a vector's entries when training starts


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    vectors: Floats

    @classmethod
    def build(cls, catalog: Catalog, examples: Sequence[Example], published: Path | None = None) -> "Vocabulary":
        """The words of the training questions, their videos and the pack, with fastText vectors."""
        videos = {example.query.video.id: example.query.video for example in examples}
        texts = [example.query.text for example in examples]
        texts += [sentence.text for video in videos.values() for sentence in video.sentences]
        texts += [f"{concept.label} {' '.join(concept.aliases)} {concept.description}" for concept in catalog]
        corpus = [tokens(text) for text in texts]
        words = sorted({word for sentence in corpus for word in sentence})
        return cls(words, read_vectors(published, words) if published else WordVectors.train(corpus)(words))


@dataclass(frozen=True)
class PaperModel:
    network: PaperNetwork
    inputs: InputMaker
    words: list[str]
    answers: list[str]

    @classmethod
    def untrained(
        cls,
        settings: PaperSettings,
        catalog: Catalog,
        vocabulary: Vocabulary,
        graph_vectors: Floats | None = None,
        frames: FrameFeatures | None = None,
    ) -> "PaperModel":
        torch.manual_seed(settings.seed)
        answers = torch.randn(len(catalog), DIMENSIONS) if graph_vectors is None else torch.from_numpy(graph_vectors)
        words = torch.nn.functional.pad(_standardised(torch.from_numpy(vocabulary.vectors), WORD_SPREAD), (0, 0, 1, 0))
        network = PaperNetwork(settings, words, _standardised(answers, ANSWER_SPREAD)).to(best_device())
        names = list(catalog.positions)
        return cls(network, InputMaker(settings, vocabulary.words, names, frames), vocabulary.words, names)

    def learn(self, catalog: Catalog, examples: Sequence[Example]) -> None:
        """Minimise the negative log likelihood of the answer over all the concepts."""
        answered = [(example.query, catalog.positions[example.answer]) for example in examples if example.answer]
        if not answered:
            raise BadInputError(
                f"The paper's model needs labelled questions, and {catalog.app} has none. See 'data import'."
            )
        settings = self.network.settings
        targets = torch.tensor([position for _, position in answered], device=best_device())

        def loss(batch: Indices) -> Tensor:
            scores = self.network(**self.tensors([answered[row][0] for row in batch]))
            return torch.nn.functional.cross_entropy(scores, targets[torch.from_numpy(batch)])

        batches = shuffled_batches(len(answered), settings.batch_size, settings.epochs, settings.seed)
        fit(self.network, loss, batches, "Training the paper's network", settings.learning_rate)

    def tensors(self, queries: Sequence[Query]) -> dict[str, Tensor]:
        device = self.network.answers.device
        return {name: torch.from_numpy(array).to(device) for name, array in self.inputs(queries).items()}

    def scores(self, queries: Sequence[Query]) -> Floats:
        with torch.no_grad():
            starts = range(0, len(queries), SCORING_BATCH)
            parts = [self.network(**self.tensors(queries[at : at + SCORING_BATCH])) for at in starts]
        return torch.cat(parts).cpu().numpy()

    def to_file(self, sample: Query) -> ModelFile:
        varying = {"questions": [1], "sentences": [0, 1]}
        details = {
            "kind": "paper",
            "settings": asdict(self.network.settings),
            "words": self.words,
            "concepts": self.answers,
        }
        return ModelFile(details, {"network": to_onnx(self.network, self.tensors([sample]), varying)})


def train_network(
    settings: PaperSettings,
    catalog: Catalog,
    examples: Sequence[Example],
    vocabulary: Vocabulary,
    graph_vectors: Floats | None = None,
    frames: FrameFeatures | None = None,
) -> PaperModel:
    model = PaperModel.untrained(settings, catalog, vocabulary, graph_vectors, frames)
    model.learn(catalog, examples)
    return model


def _standardised(vectors: Tensor, spread: float) -> Tensor:
    """Centre and rescale. Vectors trained on little data share a large common part that hides their differences."""
    centred = vectors - vectors.mean(dim=0)
    return torch.nn.functional.normalize(centred, dim=1) * spread * float(np.sqrt(vectors.shape[1]))

"""`qa train`: from the graph to a model file."""

import time
from pathlib import Path
from random import Random
from typing import Any

from kg.embeddings import load_embeddings
from kg.errors import require_extra
from kg.graph import Graph
from kg.runtime.threads import sleep_when_idle
from qa.generation.questions import QuestionMaker
from qa.generation.synthetic_videos import as_recognised, synthetic_video
from qa.index.cache import prepare_index
from qa.library import Example, Library
from qa.models.files import ModelFile
from qa.models.selection import STARTER, trained_model_path
from tutorials.store import with_vectors

MAX_GENERATED_QUESTIONS = 3000
GENERATED_PER_CONCEPT = 10
QUESTIONS_PER_SYNTHETIC_VIDEO = 40
MISSED_CUE_SHARES = (0, 0.1, 1)  # one is drawn for each synthetic video; 1 leaves a bare transcript


def train_model(
    graph: Graph,
    app: str,
    kind: str = "evidence",
    *,
    epochs: int | None = None,
    seed: int = 0,
    vectors: Path | None = None,
    output: Path | None = None,
) -> dict[str, Any]:
    """Train on all but the held-out splits. The app's old model stays in place until the new one is whole."""
    require_extra("train", "torch", "torch_geometric", "onnx", "fasttext", "spacy")
    sleep_when_idle()
    started = time.monotonic()
    if output:
        # Fail on an unusable path now, not after the training.
        output.parent.mkdir(parents=True, exist_ok=True)
    library = Library.load(graph, app).training_part()
    catalog, labelled = library.catalog, library.examples()
    generated = []
    if kind == "paper" or vectors:
        from qa.paper.inputs import PaperSettings
        from qa.paper.training import Vocabulary, train_network

        has_cues = any(each.query.video.cues for each in labelled)
        settings = PaperSettings(
            visual="cues" if has_cues else "none", epochs=epochs or PaperSettings.epochs, seed=seed
        )
        vocabulary = Vocabulary.build(catalog, labelled, vectors)
        network = train_network(settings, catalog, labelled, vocabulary, load_embeddings(graph, catalog, "deepwalk"))
        model = network.to_file(labelled[0].query)
    else:
        from qa.training.evidence import train_for_app

        concept_index = prepare_index(catalog, graph.settings.home)
        count = min(MAX_GENERATED_QUESTIONS, GENERATED_PER_CONCEPT * len(catalog))
        generated = generate_examples(library, count, Random(seed))
        deepwalk = load_embeddings(graph, catalog, "deepwalk")
        model = train_for_app(ModelFile.load(STARTER), concept_index, labelled, generated, deepwalk, epochs, seed)
    model.details["app"] = catalog.app
    model.details["answers"] = sorted({each.answer for each in labelled if each.answer})
    model.details["videos"] = sorted({each.query.video.id for each in (*labelled, *generated)} & library.videos.keys())
    path = output or trained_model_path(graph.settings.home, catalog.app)
    model.save(path)
    counts = {"labelled": len(labelled), "generated": len(generated), "seconds": round(time.monotonic() - started, 1)}
    return {"app": catalog.app, "model": model.details["kind"], "path": str(path)} | counts


def generate_examples(library: Library, count: int, random: Random) -> list[Example]:
    """Half are about the app's own videos. The rest are about synthetic ones, which cover the other concepts."""
    maker, videos = QuestionMaker(library.catalog, random), list(library.videos.values())
    examples = maker.about(videos, count // 2) if videos else []
    remaining = count - len(examples)
    synthetic = []
    for number in range(1 + remaining // QUESTIONS_PER_SYNTHETIC_VIDEO):
        video = synthetic_video(f" synthetic {number}", library.catalog, random)
        synthetic.append(as_recognised(video, random, random.choice(MISSED_CUE_SHARES)))
    return examples + maker.about(with_vectors(synthetic), remaining)

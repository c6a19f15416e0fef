"""What the paper's experiments are trained and measured on."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from kg.concepts import Catalog
from qa.arrays import Floats
from qa.library import Example, Library
from qa.paper.frames import frame_features
from qa.paper.training import Vocabulary
from tutorials.video import Video

if TYPE_CHECKING:
    from kg.graph import Graph

GENERATED_QUESTIONS = 2000


@dataclass(frozen=True)
class Corpus:
    """`truth` holds the videos with their true cues, and is empty for an app whose videos have no frames."""

    catalog: Catalog
    split: str
    training: list[Example]
    testing: list[Example]
    graph_vectors: dict[str, Floats]
    truth: dict[str, Video] = field(default_factory=dict)

    # Slow to make, and not needed by runs that are already done.
    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.build(self.catalog, self.training)

    @cached_property
    def frames(self) -> dict[str, Floats]:
        return frame_features(self.truth.values())


def load_corpus(graph: "Graph", app: str, split: str, truth_folders: list[Path]) -> Corpus:
    """Where there are frames, training sees true cues and testing sees the predicted ones in the graph."""
    from kg.embeddings import METHODS, load_embeddings
    from qa.generation.questions import QuestionMaker

    library = Library.load(graph, app)
    catalog, part = library.catalog, library.training_part()
    testing = [each for each in replace(library, questions=library.split(split)).examples() if each.answer]
    truth = {key: found for key, video in library.videos.items() if (found := _with_true_cues(video, truth_folders))}
    generated = []
    if all(each.query.video.id in truth for each in testing):
        part = replace(part, videos={key: truth.get(key, video) for key, video in part.videos.items()})
        # A few recordings have too few labelled questions to train a network from nothing.
        generated = QuestionMaker(catalog, Random(0)).about(list(part.videos.values()), GENERATED_QUESTIONS)
    else:
        truth = {}
    # The paper's network has no input for an earlier answer or a pointer.
    training = [each for each in part.examples() + generated if each.answer and not each.query.box]
    vectors = {method: load_embeddings(graph, catalog, method) for method in METHODS}
    return Corpus(catalog, split, training, testing, vectors, truth)


def _with_true_cues(video: Video, folders: list[Path]) -> Video | None:
    from vision.truth import read_recordings

    source = Path(video.source)
    for folder in (source.parent, *folders) if video.width else ():
        if (folder / f"{source.stem}.json").is_file():
            cues = read_recordings([source], folder)[0].cues
            return replace(video, cues=tuple(replace(cue, chosen=False) for cue in cues if cue.name))
    return None

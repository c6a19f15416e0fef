"""Rebuild packs/starter/model.safetensors: python -m tools.starter.build"""

import logging
from pathlib import Path
from random import Random

import click

from kg.concepts import Catalog
from kg.pack import bundled_packs, read_pack
from kg.progress import log
from kg.settings import Settings
from qa.evidence.features import Collector
from qa.evidence.training import Lesson, read_lessons, train_starter
from qa.generation.imagining import as_recognised, staged
from qa.generation.questions import QuestionMaker
from qa.generation.wording import as_typed
from qa.library import Example, Library
from qa.models import STARTER, prepare_pool
from qa.query import Query
from qa.training import generate_examples
from tools.starter.corpus import Tutorial, read_tutorials
from tutorials.store import with_vectors
from tutorials.video import Video

GENERATED_ON_TUTORIALS, GENERATED_ON_IMAGINED = 2000, 1200


def written_examples(tutorial: Tutorial, video: Video, random: Random) -> list[Example]:
    """Each question is asked of the video with its screen, and again with as much of it as vision might leave."""
    examples = []
    for variant in (video, as_recognised(video, random, miss=random.choice([0.2, 1, 1]))):
        for asked in tutorial.questions:
            spoken = video.sentences[asked.sentence]
            for wording in asked.wordings:
                t = spoken.begin + random.uniform(0.4, 1) * (spoken.end - spoken.begin)
                previous = asked.before if asked.is_follow_up or random.random() < 0.4 else None
                text = as_typed(wording.rstrip("?"), random) if random.random() < 0.3 else wording
                examples.append(Example(Query(text, variant, t, asked.sentence, previous), asked.answer))
    return examples


def lessons_for(catalog: Catalog, random: Random) -> list[Lesson]:
    tutorials = read_tutorials(catalog)
    videos = with_vectors(
        [staged(f"{catalog.app} {n}", each.title, each.steps, catalog, random) for n, each in enumerate(tutorials)]
    )
    examples = [each for pair in zip(tutorials, videos, strict=True) for each in written_examples(*pair, random)]
    seen = [as_recognised(video, random, miss=0.05) for video in videos]
    examples += QuestionMaker(catalog, random).about(seen, GENERATED_ON_TUTORIALS)
    examples += generate_examples(Library(catalog, {}, []), GENERATED_ON_IMAGINED, random)
    return read_lessons(Collector(prepare_pool(catalog, Settings.from_environment().home)), examples)


@click.command()
@click.option("--seed", default=0)
@click.option("--output", type=click.Path(path_type=Path), default=STARTER)
def main(seed: int, output: Path) -> None:
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    random = Random(seed)
    catalogs = [read_pack(folder).catalog for folder in bundled_packs()]
    lessons = [lesson for catalog in catalogs for lesson in lessons_for(catalog, random)]
    log.info("Training on %d questions", len(lessons))
    train_starter(lessons, seed).save(output)
    output.chmod(0o644)


if __name__ == "__main__":
    main()

"""Rebuild packs/starter/model.safetensors: python -m tools.starter.build"""

import logging
from dataclasses import replace
from pathlib import Path
from random import Random

import click

from kg.concepts import Catalog
from kg.pack import bundled_packs, read_pack
from kg.runtime.progress import log
from kg.settings import Settings
from qa.evidence.features import FeatureCollector
from qa.generation.questions import QuestionMaker
from qa.generation.synthetic_videos import as_recognised, staged
from qa.generation.wording import as_typed
from qa.index.cache import prepare_index
from qa.index.concepts import ConceptIndex
from qa.library import Example, Library
from qa.models.selection import STARTER
from qa.query import Query
from qa.training import generate_examples
from qa.training.evidence import TrainingExample, prepare_examples, train_starter
from tools.starter.corpus import Tutorial, fictional_packs, read_tutorials
from tutorials.store import with_vectors
from tutorials.video import Video

GENERATED_FOR_EACH_TUTORIAL, GENERATED_ON_SYNTHETIC_VIDEOS = 24, 1000  # questions
TUTORIALS_FOR_A_SMALL_PACK = 2
ASKED_AT = (0.4, 1)  # the range of when a question is asked, as a share of its sentence
AFTER_ANOTHER_SHARE = 0.4  # of questions that are not follow-ups, given the earlier answer all the same
RETYPED_SHARE = 0.3  # of written questions, passed through `as_typed`
# In each of the tuples below, one share is drawn for each pack or video.
SMALL_PACK_OPTION_SHARES = (0, 0.3, 1)  # of the options that no tutorial uses, kept in a small pack
MISSED_WITH_GOOD_SCREEN = 0.05  # this and the next two are shares of a video's cues
MISSED_WITH_POOR_SCREEN = (0.3, 1, 1)
MISSED_WITH_SMALL_PACK = (0, 0, 0.1, 1)


def written_examples(tutorial: Tutorial, video: Video, random: Random, one_wording: bool = False) -> list[Example]:
    examples = []
    for asked in tutorial.questions:
        spoken = video.sentences[asked.sentence]
        for wording in random.sample(asked.wordings, 1) if one_wording else asked.wordings:
            t = spoken.begin + random.uniform(*ASKED_AT) * (spoken.end - spoken.begin)
            previous = asked.before if asked.is_follow_up or random.random() < AFTER_ANOTHER_SHARE else None
            text = as_typed(wording.rstrip("?"), random) if random.random() < RETYPED_SHARE else wording
            examples.append(Example(Query(text, video, t, asked.sentence, previous), asked.answer))
    return examples


def small_pack(catalog: Catalog, tutorials: list[Tutorial], random: Random) -> Catalog:
    """What someone might type up for a few videos: only what they use, perhaps with no descriptions or aliases."""
    names = {name for each in tutorials for step in each.steps for name in step.shown}
    names |= {asked.answer for each in tutorials for asked in each.questions if asked.answer}
    share = random.choice(SMALL_PACK_OPTION_SHARES)
    names |= {child.name for name in sorted(names) for child in catalog.children(name) if random.random() < share}
    while linked := {target for name in names for _, target in catalog[name].links()} - names:
        names |= linked
    bare = random.choice([{}, {"aliases": ()}, {"aliases": (), "description": ""}])
    return Catalog(catalog.app, (replace(catalog[name], **bare) for name in names))  # type: ignore[arg-type]


def examples_for(catalog: Catalog, random: Random) -> list[TrainingExample]:
    """Each question is asked three times: with the screen, with little or none of it, and against a small pack."""
    tutorials = read_tutorials(catalog)
    videos = with_vectors(
        [staged(f"{catalog.app} {n}", each.title, each.steps, catalog, random) for n, each in enumerate(tutorials)]
    )
    pairs = list(zip(tutorials, videos, strict=True))
    examples = generate_examples(Library(catalog, {}, []), min(GENERATED_ON_SYNTHETIC_VIDEOS, len(catalog)), random)
    seen = [as_recognised(video, random, MISSED_WITH_GOOD_SCREEN) for video in videos]
    examples += QuestionMaker(catalog, random).about(seen, GENERATED_FOR_EACH_TUTORIAL * len(seen))
    for tutorial, video in pairs:
        examples += written_examples(tutorial, video, random)
        poorly_seen = as_recognised(video, random, random.choice(MISSED_WITH_POOR_SCREEN))
        examples += written_examples(tutorial, poorly_seen, random, one_wording=True)
    prepared = prepare_examples(FeatureCollector(prepare_index(catalog, Settings.from_environment().home)), examples)
    for start in range(0, len(pairs), TUTORIALS_FOR_A_SMALL_PACK):
        few = pairs[start : start + TUTORIALS_FOR_A_SMALL_PACK]
        small = small_pack(catalog, [tutorial for tutorial, _ in few], random)
        seen = [as_recognised(video, random, random.choice(MISSED_WITH_SMALL_PACK)) for _, video in few]
        examples = QuestionMaker(small, random).about(seen, GENERATED_FOR_EACH_TUTORIAL)
        for (tutorial, _), video in zip(few, seen, strict=True):
            examples += written_examples(tutorial, video, random, one_wording=True)
        prepared += prepare_examples(FeatureCollector(ConceptIndex(small)), examples)
    return prepared


@click.command()
@click.option("--seed", default=0)
@click.option("--output", type=click.Path(path_type=Path), default=STARTER)
def main(seed: int, output: Path) -> None:
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    random = Random(seed)
    catalogs = [read_pack(folder).catalog for folder in (*bundled_packs(), *fictional_packs())]
    prepared = [each for catalog in catalogs for each in examples_for(catalog, random)]
    log.info("Training on %d questions", len(prepared))
    train_starter(prepared, seed).save(output)


if __name__ == "__main__":
    main()

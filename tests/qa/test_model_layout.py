"""A model gets the feature groups that it names, or is refused. Files of format 1 keep answering."""

import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
from safetensors import safe_open

from kg.concepts import Catalog, Concept
from kg.errors import BadInputError
from kg.pack import read_pack
from qa.evidence.features import FeatureCollector
from qa.evidence.groups import ALL_GROUPS, layout_of
from qa.evidence.guesses import KIND_CLASSES, Memory, with_guesses
from qa.evidence.layout import Group, Layout
from qa.evidence.ranker import EvidenceRanker
from qa.index.concepts import ConceptIndex
from qa.library import Library
from qa.models import files as model_files
from qa.models.files import ModelFile
from qa.models.selection import STARTER, load_ranker
from qa.query import Query
from qa.training import generate_examples
from qa.training.evidence import prepare_examples, train_for_app, train_starter
from tutorials.video import Sentence, Video

# Written by commit c5567ba, trained on the two moments of the test that reads it.
PAPER_FORMAT_1 = Path(__file__).with_name("paper-format-1.safetensors")


@pytest.fixture
def concept_index(pack_folder):
    return ConceptIndex(read_pack(pack_folder).catalog)


@pytest.fixture
def examples(concept_index):
    return generate_examples(Library(concept_index.catalog, {}, []), 60, Random(0))


def scores(ranker, examples):
    return np.array([ranker(each.query).scores for each in examples])


def format_of(path):
    with safe_open(path, "numpy") as stored:
        return stored.metadata()["format"]


def test_what_is_computed_is_what_is_listed(concept_index, examples):
    collector, query = FeatureCollector(concept_index), examples[0].query
    guessed, classes = np.ones(len(KIND_CLASSES), np.float32), Memory().classes(concept_index)
    collected = with_guesses(collector.collect(query, collector.encode(query)), concept_index, guessed, None, classes)
    features = {name: values[0].size for name, values in collected.features.items()}
    facts = {name: np.size(values) for name, values in collected.facts.items()}
    for computed, listed in [(features, ALL_GROUPS.features), (facts, ALL_GROUPS.facts)]:
        assert sorted(computed.items()) == sorted((group.name, group.width) for group in listed)


def test_a_model_gets_only_the_groups_it_names_in_its_own_order():
    layout = Layout((Group.of("pair", "xy"), Group("one")), (Group("flag"), Group("vector", 2)))
    features = {"one": np.array([1, 2]), "newer": np.array([9, 9]), "pair": np.array([[3, 4], [5, 6]])}
    arranged = layout.arrange(features, {"vector": [7, 8], "newer": 9, "flag": True})
    assert [each.tolist() for each in arranged] == [[[3, 4, 1], [5, 6, 2]], [1, 7, 8]]
    assert [layout.feature_columns(name) for name in ("one", "newer")] == [slice(2, 3), None]


def test_a_starter_with_fewer_groups_in_another_order_trains_and_answers(concept_index, examples, tmp_path):
    layout = Layout(ALL_GROUPS.features[-2::-1], ALL_GROUPS.facts[:-3])
    starter = train_starter(prepare_examples(FeatureCollector(concept_index), examples), layout=layout)
    train_for_app(starter, concept_index, [], examples, None, epochs=1).save(tmp_path / "model")
    assert format_of(tmp_path / "model") == "2" and layout_of(ModelFile.load(tmp_path / "model")) == layout
    assert np.isfinite(scores(load_ranker(tmp_path / "model", concept_index), examples)).all()


@pytest.mark.parametrize(
    ("part", "name", "change", "message"),
    [
        ("features", "visible", {"name": "glowing"}, "feature group 'glowing', which this Cuegraph does not compute"),
        ("facts", "question_embedding", {"width": 768}, "'question_embedding' with width 768, and here its width is"),
        ("features", "track_record", {"columns": ["decoy", "answer"]}, r"the columns \('decoy', 'answer'\), and here"),
        ("features", "visible", None, r"lists \d+ columns of features, and its scorer takes \d+"),
    ],
)
def test_a_layout_that_does_not_fit_is_refused_on_load(concept_index, tmp_path, part, name, change, message):
    model, path = ModelFile.load(STARTER), tmp_path / "model"
    groups = model.details["layout"][part]
    group = next(each for each in groups if each["name"] == name)
    if change:
        group.update(change)
    else:
        groups.remove(group)
    model.save(path)
    with pytest.raises(BadInputError, match=message) as refusal:
        load_ranker(path, concept_index)
    assert str(path) in str(refusal.value) and "qa train" in str(refusal.value)


def test_an_evidence_model_of_format_1_answers_as_before(concept_index, examples, tmp_path, monkeypatch):
    names, path = list(concept_index.catalog.positions), tmp_path / "model"
    vectors = np.random.default_rng(0).normal(size=(len(names), 8)).astype(np.float16)
    starter = ModelFile.load(STARTER)
    model = ModelFile(starter.details | {"concepts": names}, starter.arrays | {"graph_vectors": vectors})
    with monkeypatch.context() as released:
        released.setattr(model_files, "MODEL_FORMAT", 1)
        replace(model, details={"kind": "evidence", "pool": names}).save(path)
    before = path.read_bytes()
    converted = scores(load_ranker(path, concept_index), examples)
    assert np.array_equal(converted, scores(EvidenceRanker(model, concept_index), examples))
    assert path.read_bytes() == before and layout_of(ModelFile.load(path)).widths[0] == 227


def test_a_paper_model_of_format_1_answers_as_before(tmp_path):
    path = shutil.copy(PAPER_FORMAT_1, tmp_path)
    ranker = load_ranker(path, ConceptIndex(Catalog("a", [Concept(name, "dialog") for name in ("Blur", "Crop")])))
    video = Video("v", "a", "", 10, (Sentence(0, 4, "we soften it"), Sentence(5, 9, "now cut it")), ())
    assert [ranker(Query("what is this?", video, 5 * n + 2, n)).best(1) for n in range(2)] == [[0], [1]]
    assert format_of(path) == "1"

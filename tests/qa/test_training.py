import json
import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from kg.concepts import Catalog, Concept
from kg.loading import load_pack
from kg.pack import read_pack
from qa.arrays import log_softmax
from qa.evaluation.metrics import calibration_error, interval_by_video, rank_of, summarise
from qa.generation.questions import QuestionMaker
from qa.generation.synthetic_videos import synthetic_video
from qa.library import Example, Library
from qa.models import files as model_files
from qa.models.files import ModelFile
from qa.models.selection import STARTER, trained_model_path
from qa.paper.experiments import experiments
from qa.paper.ranker import PaperRanker
from qa.paper.training import Vocabulary, train_network
from qa.query import Query
from tutorials.importing import import_files
from tutorials.video import Sentence, Video
from vision.cues import Cue

from support.samples import QUESTIONS, ROOT, pstuts_video

# No model could guess this, so it must be learnt from the labels.
QUIRK = (0, "What is the secret ingredient?", "Paint Tool")


@pytest.fixture
def labelled(sketch, tmp_path):
    (tmp_path / "train.json").write_text(json.dumps([pstuts_video(n, [*QUESTIONS, QUIRK] * 8) for n in range(6)]))
    (tmp_path / "dev.json").write_text(json.dumps([pstuts_video("held", [*QUESTIONS, QUIRK, (2, "How?", "Drag")])]))
    import_files(sketch, [tmp_path / "train.json", tmp_path / "dev.json"], "sketch")
    return sketch


def asked(cuegraph, sentence, question):
    return json.loads(cuegraph("ask", "--video", "held", "--sentence", sentence, "--json", question).stdout)


@pytest.mark.parametrize("kind", ["evidence", "paper"])
def test_a_trained_model_becomes_the_default_and_outlives_edits_to_the_pack(labelled, cuegraph, pack_folder, kind):
    trained = json.loads(cuegraph("qa", "train", "--app", "sketch", "--model", kind, "--epochs", 12, "--json").stdout)
    assert trained["labelled"] == 336
    result = json.loads(cuegraph("qa", "eval", "--baselines", "--json").stdout)
    assert result["model"] == trained["path"] and result["videos_in_training"] == []
    assert (result["seen"]["questions"], result["seen"]["r@1"], result["unseen"]["questions"]) == (7, 1, 1)
    assert result["baselines"]["majority"]["r@1"] == 0
    sheet = pack_folder / "concepts.csv"
    sheet.write_text(sheet.read_text().replace("Brush Tool", "Airbrush Tool"))
    load_pack(labelled, read_pack(pack_folder))
    assert asked(cuegraph, *QUIRK[:2])["answer"]["name"] == QUIRK[2]


def test_training_needs_no_labels_and_an_interruption_keeps_the_old_model(sketch, cuegraph, tmp_path, monkeypatch):
    (tmp_path / "bare.json").write_text(json.dumps([pstuts_video("held", [])]))
    import_files(sketch, [tmp_path / "bare.json"], "sketch")
    assert "needs labelled questions" in cuegraph("qa", "train", "--model", "paper", fails=True).stderr
    assert "0 labelled and 180 generated" in cuegraph("qa", "train").stdout
    assert asked(cuegraph, 3, "Which tool is this?")["answer"]["name"] == "Crop Tool"
    path = trained_model_path(sketch.settings.home, "sketch")
    before = path.read_bytes()

    def interrupted(scratch, data):
        with scratch.open("wb") as stream:
            stream.write(data[:100])
        raise KeyboardInterrupt

    monkeypatch.setattr(type(path), "write_bytes", interrupted)
    cuegraph("qa", "train", "--epochs", 1, fails=True)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_bad_model_file_is_refused_by_name(labelled, cuegraph, monkeypatch):
    path, starter = trained_model_path(labelled.settings.home, "sketch"), ModelFile.load(STARTER)

    def refusal():
        message = cuegraph("ask", "--video", "held", "--t", 1, "what", fails=True).stderr
        assert str(path) in message
        return message

    replace(starter, details=starter.details | {"app": "other"}).save(path)
    assert "trained for other" in refusal()
    replace(starter, details={}).save(path)
    assert "not a model that" in refusal()
    replace(starter, arrays=starter.arrays | {"scorer": starter.arrays["guesser"]}).save(path)
    assert "does not fit" in refusal()
    path.write_bytes(STARTER.read_bytes()[:-4] + b"oops")
    assert "damaged" in refusal()
    path.write_bytes(b"\x80\x04 a pickle")
    assert "not a readable model" in refusal()
    with monkeypatch.context() as newer:
        newer.setattr(model_files, "MODEL_FORMAT", 3)
        starter.save(path)
    assert "format 3" in refusal()


def test_the_starter_names_no_app_or_concept():
    assert ModelFile.load(STARTER).details.keys() == {"kind", "layout"}


def test_help_and_asking_load_no_heavy_library(library):
    probe = (
        "import sys, cli; cli.main({}, standalone_mode=False);"
        "print('loaded:', *sorted({{'torch', 'spacy', 'pandas', 'ultralytics', 'numpy', 'neo4j'}} & set(sys.modules)))"
    )
    for arguments, expected in [
        (["--help"], "loaded:"),
        (["ask", "--video=7", "--t=1", "what"], "loaded: neo4j numpy"),
    ]:
        done = subprocess.run([sys.executable, "-c", probe.format(arguments)], cwd=ROOT, capture_output=True, text=True)
        assert done.stdout.splitlines()[-1] == expected, done.stderr


def test_generated_questions_agree_with_the_graph_and_the_screen(pack_folder):
    catalog, random = read_pack(pack_folder).catalog, Random(0)
    examples = QuestionMaker(catalog, random).about([synthetic_video(str(n), catalog, random) for n in range(5)], 600)
    assert all(each.answer is None or each.answer in catalog for each in examples)
    assert 0.03 < np.mean([each.answer is None for each in examples]) < 0.25
    about_tools = [each for each in examples if each.query.text.lower().startswith("which tool is active")]
    assert about_tools
    assert all(each.answer in {cue.name for cue in each.query.video.cues_at(each.query.t)} for each in about_tools)


@pytest.fixture(scope="module")
def two_dialogs():
    """The same question at two moments, which only the context tells apart."""
    catalog = Catalog("a", [Concept(name, "dialog") for name in ("Blur", "Crop", "Other")])
    sentences = (Sentence(0, 4, "we soften it"), Sentence(5, 9, "now cut the edge away from the whole picture"))
    video = Video("v", "a", "", 10, sentences, (Cue("dialog", "Blur", 0, 5), Cue("dialog", "Crop", 5, 10)))
    examples = [Example(Query("what is this?", video, 5 * n + 2, n), name) for n, name in enumerate(["Blur", "Crop"])]
    return catalog, examples, Vocabulary.build(catalog, examples)


@pytest.mark.parametrize("experiment", experiments(), ids=lambda each: each.name)
def test_each_of_the_papers_networks_learns_saves_and_reloads(experiment, two_dialogs, tmp_path):
    catalog, examples, vocabulary = two_dialogs
    settings = replace(experiment.settings, filters=8, hidden=8, dropout=0, epochs=40, learning_rate=0.01)
    trained = train_network(settings, catalog, examples, vocabulary)
    scores = trained.scores([each.query for each in examples])
    if settings.transcript or settings.visual != "none":
        assert scores.argmax(axis=1).tolist() == [0, 1]
    else:
        assert scores[0] == pytest.approx(scores[1], abs=1e-4) and scores[0].argmin() == 2
    trained.to_file(examples[0].query).save(tmp_path / "model")
    reloaded = PaperRanker(ModelFile.load(tmp_path / "model"), catalog)
    assert reloaded(examples[1].query).scores == pytest.approx(log_softmax(scores[1]), abs=1e-3)


def test_reproduce_prints_ours_beside_the_papers_and_resumes(labelled, cuegraph, tmp_path):
    first = cuegraph("qa", "reproduce", "--epochs", 1, "--output", tmp_path / "runs")
    assert "paper's Q+T+GE, on PsTuts test" in first.stdout and "0.481" in first.stdout and "Q+V" not in first.stdout
    runs = sorted((tmp_path / "runs").iterdir())
    runs[0].unlink()
    second = cuegraph("qa", "reproduce", "--epochs", 1, "--output", tmp_path / "runs")
    assert (len(runs), second.stderr.count("seed 0"), second.stdout) == (6, 1, first.stdout)


def test_held_out_videos_are_never_trained_on(labelled):
    assert "held" not in Library.load(labelled, "sketch").training_part().videos


def test_metrics():
    assert rank_of(np.zeros(9), 3) == 5
    assert rank_of(np.array([3, 1, 3, 4]), 0) == 2.5
    assert summarise([1, 2, 8, 20]) == pytest.approx(
        {"questions": 4, "mrr": 0.41875, "r@1": 0.25, "r@5": 0.5, "r@10": 0.75, "mean_rank": 7.75}
    )
    assert interval_by_video([1] * 50 + [0] * 50, ["a"] * 50 + ["b"] * 50) == (0, 1)
    assert calibration_error([0.75] * 4 + [0.95], [True] * 3 + [False] * 2) == pytest.approx(0.19)

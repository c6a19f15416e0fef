"""Floors on the starter's accuracy with the real packs. The small made-up app is too easy to show a broken feature."""

import json

from kg.loading import load_pack
from kg.pack import read_pack
from kg.settings import BUNDLED
from qa.evaluation import evaluate
from tutorials.importing import import_files
from tutorials.ingest.demos import load_demos

from support.samples import ROOT, shared_data

# The floors are about two points under what is measured, for the text encoder's rounding on other processors.


def test_the_starter_answers_questions_about_the_gimp_demos(graph):
    load_pack(graph, read_pack(BUNDLED / "gimp"))
    load_demos(graph, BUNDLED / "gimp", "gimp")
    import_files(graph, [ROOT / "tools/evaluation/questions/gimp/train.csv"], "gimp")
    result = evaluate(graph, "gimp", "train", "starter")
    assert (result["questions"], result["unanswerable"]) == (580, 69)
    assert result["r@1"] >= 0.80  # measured: 0.821
    assert result["r@5"] >= 0.935  # 0.955
    assert result["rightly_refused"] >= 0.85  # 0.913, on few questions
    assert result["wrongly_refused"] <= 0.03  # 0.012


def test_the_starter_answers_a_sample_of_pstuts_dev(graph, tmp_path):
    videos = json.loads(shared_data("pstuts/dev.json").read_text(encoding="utf-8"))
    (tmp_path / "dev.json").write_text(json.dumps(videos[::4]), encoding="utf-8")
    load_pack(graph, read_pack(BUNDLED / "photoshop"))
    import_files(graph, [tmp_path / "dev.json"], "photoshop")
    result = evaluate(graph, "photoshop", "dev", "starter")
    assert result["questions"] == 643
    assert result["r@1"] >= 0.42  # measured: 0.440
    assert result["r@5"] >= 0.72  # 0.743

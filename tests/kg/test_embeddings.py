import json

import numpy as np
import pytest
import torch

from kg.catalog import load_catalog
from kg.concepts import Catalog, Concept
from kg.embeddings import METHODS, load_embeddings
from kg.embeddings.walks import RandomWalkEmbedding, embed_catalog
from kg.errors import CuegraphError
from kg.loading import load_pack
from kg.pack import read_pack
from kg.text.fasttext import read_vectors


@pytest.mark.parametrize(("p", "q"), [(1, 1), (2, 0.5), (0.25, 4)])
def test_a_step_follows_p_and_q(p, q):
    # A triangle 0-1-2 with a tail 1-3. After 0 -> 1: back to 0, sideways to 2, or outwards to 3.
    edges = torch.tensor([[0, 1], [1, 2], [0, 2], [1, 3]]).T
    model = RandomWalkEmbedding(torch.cat([edges, edges.flip(0)], dim=1), 4, 2, p, q)
    torch.manual_seed(0)
    steps = model.step(torch.zeros(20_000, dtype=torch.long), torch.ones(20_000, dtype=torch.long))
    weights = np.array([1 / p, 0, 1, 1 / q])
    assert np.bincount(steps, minlength=4) / len(steps) == pytest.approx(weights / weights.sum(), abs=0.015)


@pytest.mark.parametrize("method", METHODS)
def test_options_of_one_dialog_lie_together(method):
    concepts = [Concept(f"{d}", "dialog") for d in range(30)] + [Concept("alone", "key")]
    concepts += [Concept(f"{d}#{o}", "option", belongs_to=(f"{d}",)) for d in range(30) for o in range(6)]
    catalog = Catalog("a", concepts)
    vectors = embed_catalog(catalog, method, 32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    trees = np.array([each.name.split("#")[0] for each in catalog])
    assert (trees[(vectors @ vectors.T - 2 * np.eye(len(trees))).argmax(axis=1)] == trees).mean() > 0.9


def test_embeddings_are_stored_shown_and_renewed_when_links_change(sketch, pack_folder, cuegraph, raw):
    cuegraph("kg", "embed", "--dimensions", 16)
    assert raw("MATCH (c:Concept) RETURN DISTINCT size(c.deepwalk) AS d, size(c.node2vec) AS n") == [{"d": 16, "n": 16}]
    neighbours = json.loads(cuegraph("kg", "show", "Layers Panel", "--json").stdout)["neighbours"]
    assert len(neighbours) == 8 and neighbours[0]["similarity"] >= neighbours[-1]["similarity"]
    assert load_embeddings(sketch, load_catalog(sketch, "sketch"), "deepwalk").shape == (18, 16)
    with (pack_folder / "concepts.csv").open("a") as sheet:
        sheet.write("Pencil Tool,tool,Paint Tool\n")
    load_pack(sketch, read_pack(pack_folder))
    assert load_embeddings(sketch, load_catalog(sketch, "sketch"), "deepwalk").shape == (19, 300)


def test_published_word_vectors_are_read_for_the_words_asked(tmp_path):
    (tmp_path / "cc.vec").write_text("3 2\nlayer 1 2\nmask 3 4\ncrop 5 6\n")
    assert read_vectors(tmp_path / "cc.vec", ["crop", "zzz", "layer"]).tolist() == [[5, 6], [0, 0], [1, 2]]
    (tmp_path / "bad.bin").write_text("not a model")
    with pytest.raises(CuegraphError, match=r"bad\.bin"):
        read_vectors(tmp_path / "bad.bin", ["crop"])


def test_the_notebook_classes_read_the_graph(library):
    from kg.ogm import Concept, Video, repository

    found = repository()
    dialog = found.get(Concept, "sketch/Scale Image Dialog")
    assert [[keys.name for keys in item.shortcuts] for item in dialog.opened_by] == [["Ctrl+I"]]
    assert next(iter(dialog.images)).data[1:4] == b"PNG"
    assert [app.title for app in dialog.in_app] == ["Sketch"]
    last = max(found.get(Video, "7").sentences, key=lambda sentence: sentence.index)
    assert [answer.name for question in last.questions for answer in question.answered_by] == ["Ctrl+S"]

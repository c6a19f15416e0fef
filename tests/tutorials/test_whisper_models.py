"""Whisper models as other programs leave them, and as people publish them."""

import json
import shutil

import numpy as np
import pytest

from kg.errors import BadInputError
from kg.runtime.hub import download
from tutorials.transcripts import speech, whisper_models
from tutorials.transcripts.whisper_models import CHECKPOINT, CHECKPOINT_NEEDS, model_folder

from support.networks import COMMIT, own_network, serving

pytestmark = pytest.mark.skipif(not speech.installed(), reason="needs the speech extra")
CONVERTED = ("config.json", "model.bin", "tokenizer.json")
LAYOUTS = {
    "checkpoint": ({}, CHECKPOINT_NEEDS),
    "converted": ({"suppress_ids": []}, (*CONVERTED, "vocabulary.txt")),
    "third version": (
        {"suppress_ids": [], "lang_ids": list(range(100))},
        (*CONVERTED, "vocabulary.json", "preprocessor_config.json"),
    ),
}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with own_network(tmp_path, monkeypatch) as use_hub, serving() as server:
        use_hub(server.url)
        yield server


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_folder_cached_in_part_is_completed_and_then_needs_no_network(layout, hub):
    config, names = LAYOUTS[layout]
    for revision in ("main", COMMIT):
        hub.files |= {f"/some/whisper/resolve/{revision}/{name}": json.dumps(config).encode() for name in names}
    for name in names[:2]:
        folder = download("some/whisper", name).parent
    assert whisper_models._fetch("some/whisper") == folder
    assert {path.name for path in folder.iterdir()} == set(names)
    hub.asked.clear()
    assert whisper_models._fetch("some/whisper") == folder and not hub.asked


def test_a_refused_download_keeps_its_cause_and_remedy(hub):
    hub.refusal = lambda _: 401
    assert speech._load("some/private").endswith("set HF_TOKEN to a token that may read it.")


def test_what_a_folder_lacks_is_named(tmp_path):
    (tmp_path / CHECKPOINT).touch()
    with pytest.raises(BadInputError, match=r"lacks config\.json, generation_config\.json, tokenizer\.json"):
        model_folder(str(tmp_path))


def test_a_bfloat16_checkpoint_gives_the_model_that_its_numbers_do_as_float32(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    from safetensors.torch import load_file, save_file

    tiny = whisper_models._fetch("openai/whisper-tiny")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    rounded = {name: tensor.bfloat16() for name, tensor in load_file(tiny / CHECKPOINT).items()}
    models = []
    for kind in (torch.bfloat16, torch.float32):
        folder = shutil.copytree(tiny, tmp_path / str(kind), ignore=shutil.ignore_patterns(CHECKPOINT))
        # Some checkpoints keep their norms in full precision.
        weights = {name: tensor.to(torch.float32 if "norm" in name else kind) for name, tensor in rounded.items()}
        save_file(weights, folder / CHECKPOINT)
        models.append(np.fromfile(model_folder(str(folder)) / "model.bin", np.uint8))
    assert np.array_equal(*models)

"""Which model answers for an app, and making it ready."""

import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from kg.concepts import Catalog
from kg.errors import CuegraphError
from kg.settings import BUNDLED
from kg.text_encoder import text_encoder
from qa.evidence.pool import Pool, concept_text
from qa.model_files import ModelFile
from qa.query import Ranker

STARTER = BUNDLED / "starter" / "model.safetensors"


def trained_model_path(home: Path, app: str) -> Path:
    return home / "models" / f"{app}.safetensors"


def model_path(home: Path, app: str, choice: str | Path | None = None) -> Path:
    """The chosen file, or 'starter'. By default, the app's trained model if it has one, else the starter."""
    if choice is not None:
        if str(choice) != "starter" and not Path(choice).is_file():
            raise CuegraphError(f"There is no model file {choice}. Give a file from 'qa train --output', or 'starter'.")
        return STARTER if str(choice) == "starter" else Path(choice)
    trained = trained_model_path(home, app)
    return trained if trained.exists() else STARTER


def load_ranker(path: Path, pool: Pool) -> Ranker:
    model = ModelFile.load(path)
    if model.details.get("app") not in (None, pool.catalog.app):
        raise CuegraphError(f"{path} was trained for {model.details['app']}, not {pool.catalog.app}. Run 'qa train'.")
    if model.details["kind"] == "paper":
        from qa.paper.ranker import PaperRanker

        return PaperRanker(model, pool.catalog)
    from qa.evidence.ranker import EvidenceRanker

    return EvidenceRanker(model, pool)


def prepare_pool(catalog: Catalog, home: Path) -> Pool:
    """Concepts' embeddings are kept in the home by their text, so an edit to a pack encodes only what it changed."""
    if not len(catalog):
        raise CuegraphError(f"{catalog.app} has no concepts to answer with. Load a pack; 'kg suggest' drafts one.")
    texts = [concept_text(concept) for concept in catalog]
    keys = [hashlib.blake2b(text.encode(), digest_size=8).hexdigest() for text in texts]
    path = home / "cache" / f"{catalog.app}.safetensors"
    known = {}
    with suppress(CuegraphError):
        cached = ModelFile.load(path)
        known = dict(zip(cached.details["keys"], cached.arrays["vectors"], strict=True))
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    if missing:
        vectors = text_encoder().encode(list(missing.values()), f"Reading the concepts of {catalog.app}, once")
        known |= dict(zip(missing, vectors, strict=True))
    vectors = np.stack([known[key] for key in keys])
    if missing:
        # Answering needs no cache, so a full disk must not stop it.
        with suppress(OSError):
            ModelFile({"keys": keys}, {"vectors": vectors}).save(path)
    return Pool(catalog, vectors)

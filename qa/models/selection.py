"""Choosing the model file that answers for an app, and loading it."""

from pathlib import Path

from kg.errors import BadInputError
from kg.settings import BUNDLED
from qa.evidence.layout import LayoutError
from qa.evidence.ranker import EvidenceRanker
from qa.index.concepts import ConceptIndex
from qa.models.files import ModelFile
from qa.models.hiding import without_hidden
from qa.query import Ranker

STARTER = BUNDLED / "starter" / "model.safetensors"


def trained_model_path(home: Path, app: str) -> Path:
    return home / "models" / f"{app}.safetensors"


def model_path(home: Path, app: str, choice: str | Path | None = None) -> Path:
    """The chosen file, or 'starter'. By default, the app's trained model if it has one, else the starter."""
    if choice is not None:
        if str(choice) != "starter" and not Path(choice).is_file():
            raise BadInputError(f"There is no model file {choice}. Give a file from 'qa train --output', or 'starter'.")
        return STARTER if str(choice) == "starter" else Path(choice)
    trained = trained_model_path(home, app)
    return trained if trained.exists() else STARTER


def load_ranker(path: Path, concept_index: ConceptIndex) -> Ranker:
    return without_hidden(_ranker_in(path, concept_index), concept_index.catalog)


def _ranker_in(path: Path, concept_index: ConceptIndex) -> Ranker:
    model = ModelFile.load(path)
    if model.details.get("app") not in (None, concept_index.catalog.app):
        raise BadInputError(
            f"{path} was trained for {model.details['app']}, not {concept_index.catalog.app}. Run 'qa train'."
        )
    try:
        if model.details["kind"] == "paper":
            from qa.paper.ranker import PaperRanker

            return PaperRanker(model, concept_index.catalog)
        return EvidenceRanker(model, concept_index)
    except LayoutError as error:
        raise LayoutError(
            f"{path} does not fit this Cuegraph: {error}. If a newer Cuegraph wrote it, upgrade. "
            "Otherwise run 'qa train' again."
        ) from error
    except (KeyError, TypeError) as error:
        raise BadInputError(f"{path} is not a model that this Cuegraph can answer with. Run 'qa train'.") from error

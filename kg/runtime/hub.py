"""Fetching a pretrained model's file from Hugging Face."""

import hashlib
import os
from pathlib import Path

from kg.errors import DISK_FULL, UnavailableError
from kg.runtime.network import Route, diagnose, environment_proxy, status_of
from kg.runtime.progress import log


def download(repository: str, name: str, remedy: str = "", revision: str | None = None) -> Path:
    """`remedy` is a sentence to add to an error. `revision` is a commit; by default, the cached one or the newest."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, name, revision=revision), str):
        return Path(cached)
    log.info("Fetching %s of %s", name, repository)
    try:
        try:
            return Path(hf_hub_download(repository, name, revision=revision))
        except OSError as error:
            if status_of(error) != 401:
                raise
        # An expired token is refused even for a model that needs none.
        return Path(hf_hub_download(repository, name, revision=revision, token=False))
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        if isinstance(error, OSError) and error.errno in DISK_FULL:
            raise OSError(error.errno, error.strerror, constants.HF_HUB_CACHE) from error
        # Not chained, since a traceback would show the client's message.
        raise UnavailableError(f"Cannot fetch {name} of {repository}: {_cause(error)} {remedy}".strip()) from None


def verified_download(repository: str, name: str, revision: str, sha256: str, remedy: str) -> bytes:
    fetched = download(repository, name, remedy, revision)
    data = fetched.read_bytes()
    if hashlib.sha256(data).hexdigest() != sha256:
        raise UnavailableError(
            f"{name} of {repository} does not have the SHA-256 sum {sha256}. "
            f"Delete {fetched.resolve()} and try again. {remedy}".strip()
        )
    return data


def _cause(error: Exception) -> str:
    from huggingface_hub import constants, get_token

    if constants.HF_HUB_OFFLINE:
        return "it is not in the cache, and HF_HUB_OFFLINE is set. Unset that for one run."
    if isinstance(error, PermissionError) and error.filename:
        return f"{error.filename} cannot be written. Set HF_HOME to a folder of your own."
    if get_token():
        login = "Check the model's name, and that your token (HF_TOKEN) is valid and may read it."
    else:
        login = "Check the model's name, or set HF_TOKEN to a token that may read it."
    return diagnose(error, Route(constants.ENDPOINT, login, environment_proxy(constants.ENDPOINT)))

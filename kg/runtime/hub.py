"""Fetching a pretrained model's file from Hugging Face."""

import os
from pathlib import Path

from kg.errors import DISK_FULL, UnavailableError
from kg.runtime.progress import log


def download(repository: str, name: str, remedy: str = "Check the network and try again.") -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, name), str):
        return Path(cached)
    log.info("Fetching %s of %s", name, repository)
    try:
        return Path(hf_hub_download(repository, name, token=False))
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        if isinstance(error, OSError) and error.errno in DISK_FULL:
            raise OSError(error.errno, error.strerror, constants.HF_HUB_CACHE) from error
        raise UnavailableError(f"Cannot fetch {name} of {repository} ({type(error).__name__}). {remedy}") from error

"""Getting a Whisper model as a folder that faster-whisper runs.

OpenAI's own checkpoints, and fine-tuned ones, are safetensors files. CTranslate2's converter for them needs torch and
Transformers, so their arrays are copied into its model specification here.
"""

import hashlib
import json
import shutil
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from kg.errors import BadInputError, UnavailableError
from kg.runtime.files import scratch_beside
from kg.runtime.hub import download
from kg.runtime.progress import log
from kg.settings import download_folder

CHECKPOINT = "model.safetensors"
CONVERTED = "model.bin"
BESIDE = ("tokenizer.json", "preprocessor_config.json")
CHECKPOINT_NEEDS = (CHECKPOINT, "config.json", "generation_config.json", *BESIDE)
# Whisper 3 added the hundredth language, and changed the spectrogram that faster-whisper assumes.
WHISPER_3_LANGUAGES = 100
FLOATS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4", "F64": "<f8"}
Weights = dict[str, Any]


def model_folder(model: str) -> Path:
    """`model` is a folder, a repository on the Hugging Face Hub, or one of faster-whisper's names such as small.en."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        if folder.is_absolute() or model.startswith("."):
            raise BadInputError("there is no such folder")
        folder = _fetch(model)
    if (folder / CONVERTED).is_file():
        return folder
    if not (folder / CHECKPOINT).is_file():
        raise BadInputError(f"it holds neither {CONVERTED} nor {CHECKPOINT}")
    if missing := [name for name in CHECKPOINT_NEEDS if not (folder / name).is_file()]:
        raise BadInputError(f"it lacks {', '.join(missing)}")
    from filelock import FileLock

    checkpoint = (folder / CHECKPOINT).resolve()
    key = hashlib.sha256(f"{checkpoint} {checkpoint.stat().st_mtime_ns}".encode()).hexdigest()[:16]
    converted = download_folder() / "whisper" / key
    converted.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(converted.with_suffix(".lock")):
        if not converted.is_dir():
            log.info("Preparing %s, once", model)
            with scratch_beside(converted) as scratch:
                _convert(folder, scratch)
                scratch.rename(converted)
    return converted


def _fetch(name: str) -> Path:
    from faster_whisper.utils import _MODELS as repositories

    if "/" not in name and name not in repositories:
        raise BadInputError(f"it is no folder, no repository and none of {', '.join(repositories)}")
    repository = repositories.get(name, name)
    folder = download(repository, "config.json").parent
    # Another program may have cached any part of this commit. A file that is there is not asked for again.
    fetch = partial(download, repository, revision=folder.name)
    config = json.loads((folder / "config.json").read_bytes())
    files = list(CHECKPOINT_NEEDS)
    if "suppress_ids" in config:  # only CTranslate2's configuration has these
        files = ["tokenizer.json", CONVERTED]
        if len(config.get("lang_ids") or []) >= WHISPER_3_LANGUAGES:
            files.append("preprocessor_config.json")
        if not (folder / "vocabulary.json").is_file():
            try:
                fetch("vocabulary.txt")
            except UnavailableError:
                fetch("vocabulary.json")
    for file in files:
        fetch(file)
    return folder


def _read_weights(path: Path) -> Weights:
    """NumPy has no bfloat16, whose bits are the upper half of a float32's."""
    from safetensors import deserialize, safe_open
    from safetensors.numpy import load_file

    with safe_open(path, "numpy") as checkpoint:
        names = checkpoint.keys()
        if all(checkpoint.get_slice(name).get_dtype() != "BF16" for name in names):
            return load_file(path)
    weights, tensors = {}, deserialize(path.read_bytes())  # type: ignore[no-untyped-call]
    while tensors:
        name, tensor = tensors.pop()
        array = np.frombuffer(tensor["data"], FLOATS[tensor["dtype"]]).reshape(tensor["shape"])
        is_bfloat = tensor["dtype"] == "BF16"
        weights[name] = (array.astype(np.uint32) << 16).view(np.float32) if is_bfloat else array.astype(np.float32)
    return weights


def _convert(source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from tokenizers import Tokenizer

    config, generation = (
        json.loads((source / f"{name}.json").read_bytes()) for name in ("config", "generation_config")
    )
    weights = {name.removeprefix("model."): array for name, array in _read_weights(source / CHECKPOINT).items()}
    spec = WhisperSpec(
        *(config[f"{part}_{size}"] for part in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    _fill(spec.encoder, weights, "encoder")
    _fill(spec.decoder, weights, "decoder")
    _linear(spec.encoder.conv1, weights, "encoder.conv1")
    _linear(spec.encoder.conv2, weights, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    vocabulary = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    spec.register_vocabulary(tokens + [f"<|{n * 0.02:.2f}|>" for n in range(config["vocab_size"] - len(tokens))])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    last_heads = [[config["decoder_layers"] - 1, head] for head in range(config["decoder_attention_heads"])]
    spec.config.alignment_heads = generation.get("alignment_heads", last_heads)
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir()
    spec.save(str(target))
    for name in BESIDE:
        shutil.copyfile(source / name, target / name)


def _fill(stack: Any, weights: Weights, name: str) -> None:
    stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    _norm(stack.layer_norm, weights, f"{name}.layer_norm")
    for number, layer in enumerate(stack.layer):
        prefix = f"{name}.layers.{number}"
        _attention(layer.self_attention, weights, f"{prefix}.self_attn", [["q", "k", "v"], ["out"]])
        if name == "decoder":
            _attention(layer.attention, weights, f"{prefix}.encoder_attn", [["q"], ["k", "v"], ["out"]])
        _linear(layer.ffn.linear_0, weights, f"{prefix}.fc1")
        _linear(layer.ffn.linear_1, weights, f"{prefix}.fc2")
        _norm(layer.ffn.layer_norm, weights, f"{prefix}.final_layer_norm")


def _attention(attention: Any, weights: Weights, name: str, fused: list[list[str]]) -> None:
    for linear, parts in zip(attention.linear, fused, strict=True):
        _linear(linear, weights, *(f"{name}.{part}_proj" for part in parts))
    _norm(attention.layer_norm, weights, f"{name}_layer_norm")


def _linear(linear: Any, weights: Weights, *names: str) -> None:
    """Several layers' outputs side by side. Whisper's keys have no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    linear.weight = np.concatenate(matrices)
    biases = (weights.get(f"{name}.bias", np.zeros(len(m), m.dtype)) for name, m in zip(names, matrices, strict=True))
    linear.bias = np.concatenate(list(biases))


def _norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

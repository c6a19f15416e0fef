"""What the networks' training shares: the optimiser's loop, and saving as ONNX."""

import json
import math
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from kg.errors import BadInputError
from kg.runtime.files import replacing
from kg.runtime.progress import log
from vision.networks import FORMAT

Batch = TypeVar("Batch")
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
RATE = 2.5e-3  # the peak learning rate
WARM_UP = 0.04  # share of the schedule
SAVE_SECONDS = 200
REPORTS = 20  # log lines in one run


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    minutes: float = math.inf  # the schedule is compressed to end by then
    seed: int = 0
    rate: float = RATE


def fit(
    model: nn.Module,
    batches: Iterator[Batch],
    loss_of: Callable[[Batch], Tensor],
    schedule: Schedule,
    save: Callable[[], None] = lambda: None,
) -> int:
    """AdamW with a warm-up and a cosine decay. `save` is called now and then, and last. Returns the steps taken."""
    torch.backends.cudnn.benchmark = True
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [parameter for parameter in trained if parameter.ndim > 1], "weight_decay": 0.05},
        {"params": [parameter for parameter in trained if parameter.ndim <= 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    model.train()
    step, done, reported, start, losses = 0, 0.0, 0, time.monotonic(), []
    saved = start
    while done < 1:
        for group in optimiser.param_groups:
            group["lr"] = schedule.rate * min(1, 0.02 + done / WARM_UP) * (0.505 + 0.495 * math.cos(math.pi * done))
        loss = loss_of(next(batches))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(trained, 10)
        optimiser.step()
        step += 1
        losses.append(loss.detach())
        if step == 1:
            start = time.monotonic()  # the first step also picks the kernels
        done = max(step / schedule.steps, (time.monotonic() - start) / 60 / schedule.minutes)
        if int(done * REPORTS) > reported:
            reported = int(done * REPORTS)
            mean, losses = torch.stack(losses).mean().item(), []
            log.info("%3.0f%%  step %d  loss %.3f", 100 * min(1, done), step, mean)
            if not math.isfinite(mean):
                raise BadInputError(f"Training diverged at step {step}. Try a larger --batch.")
            if done < 1 and time.monotonic() - saved > SAVE_SECONDS:
                save()
                saved = time.monotonic()
    model.eval()
    save()
    return step


def half_precision() -> torch.autocast:
    """Only where the hardware has it: emulated, it is slower."""
    native = DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=native)


def recoloured(images: Tensor) -> Tensor:
    def noise(channels: int) -> Tensor:
        return torch.randn(len(images), channels, 1, 1, device=images.device)

    gain = (0.14 * noise(1) + 0.025 * noise(3)).exp() * torch.where(noise(1) > 1.6, -1, 1)  # a few are inverted
    return ((images - 0.5) * gain + (0.5 + 0.05 * noise(1))).clamp_(0, 1)


def stored_weights(path: Path) -> dict[str, Tensor]:
    """From an earlier run's .safetensors, or from a network that `export` wrote."""
    try:
        if path.suffix != ".onnx":
            return load_file(path)
        stored = onnx.load(path, load_external_data=False).graph.initializer
    except (OSError, SafetensorError, DecodeError) as error:
        raise BadInputError(f"{path} is not a network that 'vision train' wrote.") from error
    return {each.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(each)) for each in stored}


def start_from(model: nn.Module, path: Path) -> None:
    weights = stored_weights(path)
    try:
        model.load_state_dict({name: weights[name] for name in model.state_dict()})
    except (KeyError, RuntimeError) as error:
        raise BadInputError(f"{path} does not hold this network's weights. Give one from 'vision train'.") from error


def as_input(images: Tensor) -> Tensor:
    """Turn batch x height x width x RGB bytes into batch x RGB x height x width, from 0 to 1."""
    return images.to(DEVICE, non_blocking=True).permute(0, 3, 1, 2) / 255


def export(
    model: nn.Module, size: tuple[int, int], classes: Sequence[str], path: Path, free: Sequence[str] = ()
) -> None:
    """Weights are stored as 16-bit floats, which halves the file; onnxruntime widens them as it loads.

    `free` names the output's last axes, if the network takes images of any size.
    """
    stream = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.cpu().eval(),
            (torch.zeros(1, 3, size[1], size[0]),),
            stream,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=["output"],
            dynamic_axes={"image": {2: "height", 3: "width"}, "output": dict(enumerate(free, 2))} if free else None,
            opset_version=17,
            dynamo=False,
        )
    network = onnx.load_from_string(stream.getvalue())
    for tensor in network.graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size > 256:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            network.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    helper.set_model_props(network, {"format": FORMAT, "classes": json.dumps(list(classes))})
    with replacing(path) as scratch:
        scratch.write_bytes(network.SerializeToString())

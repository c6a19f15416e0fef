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
from onnx import helper, numpy_helper
from torch import Tensor, nn

from kg.errors import BadInputError
from kg.runtime.progress import log
from vision.networks import FORMAT

Batch = TypeVar("Batch")
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
RATE = 2.5e-3  # the peak learning rate
WARM_UP = 0.04  # share of the schedule
REPORTS = 20  # log lines in one run


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    minutes: float = math.inf  # the schedule is compressed to end by then
    seed: int = 0


def fit(model: nn.Module, batches: Iterator[Batch], loss_of: Callable[[Batch], Tensor], schedule: Schedule) -> int:
    """AdamW with a warm-up and a cosine decay. Returns the number of steps taken."""
    torch.backends.cudnn.benchmark = True
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [parameter for parameter in trained if parameter.ndim > 1], "weight_decay": 0.05},
        {"params": [parameter for parameter in trained if parameter.ndim <= 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    model.train()
    step, done, reported, start = 0, 0.0, 0, time.monotonic()
    while done < 1:
        for group in optimiser.param_groups:
            group["lr"] = RATE * min(1, 0.02 + done / WARM_UP) * (0.505 + 0.495 * math.cos(math.pi * done))
        loss = loss_of(next(batches))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(trained, 10)
        optimiser.step()
        step += 1
        if step == 1:
            start = time.monotonic()  # the first step also picks the kernels
        done = max(step / schedule.steps, (time.monotonic() - start) / 60 / schedule.minutes)
        if int(done * REPORTS) > reported:
            reported = int(done * REPORTS)
            log.info("%3.0f%%  step %d  loss %.3f", 100 * min(1, done), step, loss.item())
            if not math.isfinite(loss.item()):
                raise BadInputError(f"Training diverged at step {step}. Try a larger --batch.")
    model.eval()
    return step


def half_precision() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda")


def as_input(images: Tensor) -> Tensor:
    """Turn batch x height x width x RGB bytes into batch x RGB x height x width, from 0 to 1."""
    return images.to(DEVICE, non_blocking=True).permute(0, 3, 1, 2) / 255


def export(model: nn.Module, size: tuple[int, int], classes: Sequence[str], path: Path, any_size: bool = False) -> None:
    """Weights are stored as 16-bit floats, which halves the file; onnxruntime widens them as it loads."""
    stream = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.cpu().eval(),
            (torch.zeros(1, 3, size[1], size[0]),),
            stream,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=["output"],
            dynamic_axes={"image": {2: "height", 3: "width"}, "output": {2: "anchors"}} if any_size else None,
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
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(network.SerializeToString())

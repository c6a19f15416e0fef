"""What the torch models share: the device, the training loop and export to ONNX."""

import io
import warnings
from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kg.runtime.progress import track
from qa.arrays import Indices

WARM_UP_SHARE = 0.05  # of the steps
MAX_GRADIENT_NORM = 5.0
SCORING_BATCH = 256  # questions at a time, when nothing is being learnt


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def shuffled_batches(size: int, batch_size: int, epochs: int, seed: int) -> list[Indices]:
    generator = np.random.default_rng(seed)
    return [part for _ in range(epochs) for part in np.array_split(generator.permutation(size), -(-size // batch_size))]


def fit(
    network: nn.Module,
    loss: Callable[[Indices], Tensor],
    batches: Sequence[Indices],
    title: str,
    learning_rate: float,
    weight_decay: float = 0.0,
) -> None:
    """Train with AdamW. The rate warms up and then falls to 0, so no held-out data is needed to pick a checkpoint."""
    optimiser = torch.optim.AdamW(network.parameters(), learning_rate, weight_decay=weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP_SHARE * len(batches) + 1), 1 - step / len(batches))
    )
    network.train()
    for batch in track(batches, title):
        optimiser.zero_grad()
        torch.autograd.backward(loss(batch))
        nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)
        optimiser.step()
        schedule.step()
    network.eval()


def to_onnx(network: nn.Module, inputs: dict[str, Tensor], varying: dict[str, list[int]]) -> NDArray[np.uint8]:
    """The network as the bytes of an ONNX file. `varying` lists the axes of each input whose size may change."""
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            tuple(tensor.cpu() for tensor in inputs.values()),
            stream,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=varying,
            # The tracing exporter is ten times quicker, and writes no source paths into the file.
            dynamo=False,
        )
    return np.frombuffer(stream.getvalue(), np.uint8)

"""Training the network that finds text, controls and the pointer."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from vision.controls import finding
from vision.synthesis.assets import Assets
from vision.training import crops
from vision.training.fitting import DEVICE, Schedule, as_input, export, fit, half_precision, recoloured, start_from

WIDTHS = (16, 32, 56, 80, 96)  # at strides of 2 to 32
RARE = -4.0  # the first logit of what few cells have


def _layer(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(before, after, size, stride, size // 2, bias=False), nn.BatchNorm2d(after), nn.ReLU(inplace=True)
    )


class PartNetwork(nn.Module):
    """A feature pyramid of plain convolutions, which are what a CPU runs fastest."""

    def __init__(self) -> None:
        super().__init__()
        a, b, c, d, e = WIDTHS
        self.down = nn.ModuleList(
            [
                nn.Sequential(_layer(3, a, 2), _layer(a, b, 2), _layer(b, b)),
                nn.Sequential(_layer(b, c, 2), _layer(c, c)),
                nn.Sequential(_layer(c, d, 2), _layer(d, d)),
                nn.Sequential(_layer(d, e, 2), _layer(e, e), _layer(e, e)),
            ]
        )
        self.narrow = nn.ModuleList([_layer(e, d, size=1), _layer(d, c, size=1), _layer(c, b, size=1)])
        self.up = nn.ModuleList([_layer(d, d), _layer(c, c), _layer(b, 48)])
        self.head = nn.Conv2d(48, finding.CHANNELS, 1)
        with torch.no_grad():
            self.get_parameter("head.bias")[[finding.TEXT, finding.CONTROL, finding.POINTER]] = RARE

    def forward(self, images: Tensor) -> Tensor:
        levels = [images - 0.5]
        for stage in self.down:
            levels.append(stage(levels[-1]))
        features = levels.pop()
        for narrow, merge in zip(self.narrow, self.up, strict=True):
            features = merge(levels.pop() + functional.interpolate(narrow(features), scale_factor=2.0))
        maps: Tensor = self.head(features)  # batch x channels x rows x columns
        if self.training:
            return maps
        chances = torch.zeros(finding.CHANNELS, 1, 1, dtype=torch.bool)
        chances[[finding.TEXT, finding.TITLE, finding.CONTROL, finding.ON, finding.POINTER]] = True
        return torch.where(chances, maps.sigmoid(), maps)


def train_controls(data: Path, assets: Assets, out: Path, schedule: Schedule, start: Path | None = None) -> int:
    """Writes controls.onnx, and controls.safetensors for a later run to start from."""
    samples = crops.samples(data, assets, schedule.seed)
    torch.manual_seed(schedule.seed)
    model = PartNetwork()
    if start:
        start_from(model, start)
        schedule = replace(schedule, rate=schedule.rate / 2)
    model.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def batches() -> Iterator[list[Tensor]]:
        while True:
            taken = [next(samples) for _ in range(schedule.batch)]
            yield [torch.from_numpy(np.stack(part)) for part in zip(*taken, strict=True)]

    def loss_of(batch: list[Tensor]) -> Tensor:
        with half_precision():
            maps = model(recoloured(as_input(batch[0])))
        return _loss(maps.permute(0, 2, 3, 1).flatten(0, 2).float(), batch[1].to(DEVICE).flatten(0, 2))

    def save() -> None:
        export(copy.deepcopy(model), (crops.SIDE,) * 2, finding.KINDS, out / "controls.onnx", ("rows", "columns"))
        state = {name: value.cpu().contiguous() for name, value in model.state_dict().items()}
        save_file(state, out / "controls.safetensors")

    return fit(model, batches(), loss_of, schedule, save)


def _loss(maps: Tensor, truth: Tensor) -> Tensor:
    """Both are cells x channels."""
    entropy, total = functional.binary_cross_entropy_with_logits, torch.zeros((), device=maps.device)
    for core, weight, mark in (
        (finding.TEXT, crops.TEXT_WEIGHT, finding.TITLE),
        (finding.CONTROL, crops.CONTROL_WEIGHT, finding.ON),
    ):
        inside = truth[:, core].nonzero()[:, 0]
        given, wanted = maps[inside], truth[inside]
        weights, edges = wanted[:, weight], slice(core + 1, core + 5)
        parts = entropy(maps[:, core], truth[:, core], truth[:, weight], reduction="sum")
        # A cell is asked only about the edges that are near it.
        errors = (given[:, edges] - wanted[:, edges]).abs() / (0.5 + wanted[:, edges] ** 2)
        parts = parts + 0.7 * (errors.sum(1) * weights).sum()
        parts = parts + entropy(given[:, mark], wanted[:, mark], weights * (1 + wanted[:, mark]), reduction="sum")
        if core == finding.CONTROL:
            kinds = functional.cross_entropy(given[:, finding.KIND], wanted[:, finding.KIND], reduction="none")
            parts = parts + 0.7 * (kinds * weights).sum()
        total = total + parts / (weights.sum() + 50)
    return total + 0.35 * _pointer_loss(maps, truth)


def _pointer_loss(maps: Tensor, truth: Tensor) -> Tensor:
    """CenterNet's focal loss (Zhou et al., 2019), with offsets from the cells round the hot spot."""
    logits, heat = maps[:, finding.POINTER], truth[:, finding.POINTER]
    chance, peaks, near = logits.sigmoid(), heat == 1, heat > 0.3
    missed = -((1 - chance[peaks]) ** 2 * functional.logsigmoid(logits[peaks])).sum()
    invented = -((1 - heat) ** 4 * chance**2 * functional.logsigmoid(-logits) * truth[:, crops.POINTER_WEIGHT]).sum()
    offsets = (maps[near][:, finding.POINTER_OFFSET] - truth[near][:, finding.POINTER_OFFSET]).abs().sum()
    loss: Tensor = (missed + invented) / (peaks.sum() + 1) + 0.3 * offsets / (near.sum() + 1)
    return loss

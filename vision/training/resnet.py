"""A small ResNet (He et al., 2016), trained as the paper's classifier of tool icons or as a measure of likeness."""

import os
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageOps
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset, get_worker_info
from torchvision.models.resnet import BasicBlock

from kg.concepts import Catalog
from kg.errors import CuegraphError
from vision.appearance import SIDE, square
from vision.boxes import Box
from vision.frames import decode_image
from vision.synthesis.assets import Assets
from vision.synthesis.canvas import any_colour, draw_pointer, grey
from vision.synthesis.scenes import compressed
from vision.training.fitting import DEVICE, Schedule, as_input, export, fit, half_precision

WIDTHS = (24, 32, 64, 96, 128)
DIMENSIONS = 96
SHARPNESS, MARGIN = 16, 0.15  # of the softmax over cosines
CONTEXT = 8  # pixels kept round a region, so that its box can be shifted at random

Example = tuple[str, Image.Image, int]  # kind, picture, pixels of context
Classes = dict[str, list[Example]]  # by "family:name"


class TooFewImages(CuegraphError):
    """Fewer than two concepts have images, so there is nothing to tell apart."""


class ResNet(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        layers: list[nn.Module] = [nn.Conv2d(3, WIDTHS[0], 3, 2, 1, bias=False), nn.BatchNorm2d(WIDTHS[0]), nn.ReLU()]
        for before, after in pairwise(WIDTHS):
            shortcut = nn.Sequential(nn.AvgPool2d(2), nn.Conv2d(before, after, 1, bias=False), nn.BatchNorm2d(after))
            layers.append(BasicBlock(before, after, 2, shortcut))
        self.body = nn.Sequential(*layers, nn.Flatten(), nn.Linear(WIDTHS[-1] * (SIDE // 32) ** 2, DIMENSIONS))
        self.centres = nn.Parameter(0.1 * torch.randn(classes, DIMENSIONS))
        self.classify = True

    def forward(self, images: Tensor) -> Tensor:
        centred = images - images.mean((2, 3), keepdim=True)  # so that a theme's tone and contrast matter less
        vectors = functional.normalize(self.body(centred / (centred.abs().mean((1, 2, 3), keepdim=True) + 0.02)))
        return vectors @ functional.normalize(self.centres).T if self.classify else vectors  # batch x classes


def train_tools(catalog: Catalog, images: Mapping[str, Sequence[bytes]], out: Path, schedule: Schedule) -> int:
    """The paper's classifier: it knows one app's tools, and must be trained again when they change."""
    classes = _pack_classes(catalog, images, "tool")
    if len(classes) < 2:
        raise TooFewImages(f"Fewer than two of {catalog.app}'s tools have an example image. Add some to its pack.")
    model, steps = _train(classes, schedule)
    export(model, (SIDE, SIDE), [name.partition(":")[2] for name in classes], out / "tools.onnx")
    return steps


def train_appearance(
    catalog: Catalog, images: Mapping[str, Sequence[bytes]], assets: Assets, out: Path, schedule: Schedule
) -> int:
    """Train a classifier of many icons and panels, and export it without its last layer, to give vectors."""
    classes: Classes = defaultdict(
        list, _pack_classes(catalog, images, "tool") | _pack_classes(catalog, images, "panel")
    )
    for icon in assets.pictures["icon"]:
        classes[icon.name].append(("tool", icon.open("RGBA"), 0))
    for scene in assets.pictures["scene"]:
        screen = scene.open()
        for kind, box, name, *_ in (region for region in scene.regions if region.name):
            around = box.grow(CONTEXT)
            classes[name].append((kind, screen.crop((around.x, around.y, around.right, around.bottom)), CONTEXT))
    if len(classes) < 2:
        raise TooFewImages(f"{catalog.app} has no images of tools or panels. Add some, or give --looks.")
    model, steps = _train(dict(classes), schedule)
    model.classify = False
    export(model, (SIDE, SIDE), [], out / "appearance.onnx")
    return steps


def _pack_classes(catalog: Catalog, images: Mapping[str, Sequence[bytes]], kind: str) -> Classes:
    return {
        f"{kind}:{concept.name}": [(kind, Image.fromarray(decode_image(data)), 0) for data in images[concept.name]]
        for concept in catalog.of_type(kind)
        if images.get(concept.name)
    }


def _train(classes: Classes, schedule: Schedule) -> tuple[ResNet, int]:
    torch.manual_seed(schedule.seed)
    model = ResNet(len(classes)).to(DEVICE)
    # Two families may hold the same thing under different names, so only classes of one family are rivals.
    families = torch.tensor(np.unique([name.partition(":")[0] for name in classes], return_inverse=True)[1]).to(DEVICE)

    def loss_of(batch: Sequence[Tensor]) -> Tensor:
        labels = batch[1].to(DEVICE)
        with half_precision():
            cosines = model(as_input(batch[0]))
        scores = SHARPNESS * (cosines.float() - MARGIN * functional.one_hot(labels, len(classes)))
        return functional.cross_entropy(scores.masked_fill(families[labels, None] != families, -1e4), labels)

    workers = min(6, (os.cpu_count() or 1) // 3)
    loader = DataLoader(_Samples(classes, schedule.seed), schedule.batch, num_workers=workers)
    return model, fit(model, iter(loader), loss_of, schedule)


class _Samples(IterableDataset[tuple[Tensor, int]]):
    def __init__(self, classes: Classes, seed: int) -> None:
        self.examples, self.seed = list(classes.values()), seed

    def __iter__(self) -> Iterator[tuple[Tensor, int]]:
        worker = get_worker_info()
        rng = random.Random(self.seed * 100 + (worker.id if worker else 0))
        weights = [len(examples) ** 0.8 for examples in self.examples]
        while True:
            for label in rng.choices(range(len(weights)), weights, k=1000):
                yield torch.from_numpy(_varied(rng.choice(self.examples[label]), rng)), label


def _varied(example: Example, rng: random.Random) -> np.ndarray:
    kind, image, context = example
    if image.mode == "RGBA":
        image, context = _as_button(image, rng), CONTEXT
    inner = Box(0, 0, *image.size).grow(-context)
    reach = min(7.0, 0.11 * min(inner[2:]))
    left, top, right, bottom = (edge + rng.uniform(-reach, reach) for edge in (*inner[:2], inner.right, inner.bottom))
    if context == 0 and kind == "tool":
        context = image.width // 5
        image = Image.fromarray(np.pad(np.asarray(image), ((context,), (context,), (0,)), "edge"))
        slack = rng.uniform(0, 0.8 * context)
        left, top, right, bottom = np.add((left - slack, top - slack, right + slack, bottom + slack), context).tolist()
    whole = Box.between(left, top, right, bottom).clip(Box(0, 0, *image.size))
    image = image.crop((whole.x, whole.y, whole.right, whole.bottom))
    if rng.random() < 0.15:
        x, y, size = rng.uniform(0.3, 0.9) * image.width, rng.uniform(0.3, 0.9) * image.height, rng.uniform(0.8, 1.2)
        draw_pointer(image, x, y, size, rng)
    if kind != "panel" and rng.random() < 0.4:
        share = rng.uniform(0.6, 1)
        image = image.resize((max(8, int(image.width * share)), max(8, int(image.height * share))))
        image = compressed(image, rng.randint(45, 95))
    image = Image.fromarray(square(kind, np.asarray(image)))
    if rng.random() < 0.25:
        image = ImageOps.invert(image)
    if rng.random() < 0.15:
        image = image.convert("L").convert("RGB")
    return np.array(image)


def _as_button(icon: Image.Image, rng: random.Random) -> Image.Image:
    size = rng.randint(16, 32)
    icon = icon.resize((size, size))
    ink = np.asarray(icon.convert("LA"))
    level = np.average(ink[..., 0], weights=ink[..., 1] + 1e-3)
    paper = rng.choice([tone for tone in range(20, 256, 5) if abs(tone - level) > 35])
    side = int(size * rng.uniform(1.05, 1.7)) + 2 * CONTEXT
    button = Image.new("RGB", (side, side), grey(min(255, paper + rng.randint(0, 40))))
    draw, far = ImageDraw.Draw(button), side - CONTEXT - 1
    fill = any_colour(rng) if rng.random() < 0.1 else grey(paper)
    draw.rounded_rectangle((CONTEXT, CONTEXT, far, far), rng.randrange(4), fill, rng.choice([None, grey(paper // 2)]))
    button.paste(icon, ((side - size) // 2,) * 2, icon)
    if rng.random() < 0.4:  # the mark of a group of tools
        draw.polygon([(far - 2, far - 6), (far - 2, far - 2), (far - 6, far - 2)], grey(int(level)))
    return button

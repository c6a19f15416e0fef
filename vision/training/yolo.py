"""Training ultralytics' YOLO11n from scratch, with its own loss.

Its Trainer is not used: that pickles checkpoints, downloads fonts, and builds mosaics, which no screen resembles.
Importing ultralytics patches PIL and torch, so import this module only in a process that trains.
"""

import os
import random
import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from kg.errors import BadInputError
from kg.runtime.files import read_bytes
from vision.boxes import Box
from vision.detection import CLASSES, FRAME, PADDING
from vision.synthesis.assets import Region
from vision.synthesis.datasets import labelled_images
from vision.training.fitting import DEVICE, Schedule, as_input, export, fit, half_precision

Batch = tuple[Tensor, Tensor]  # images; a row of (image, class, centre, size) for each box
JITTER = 10


def train_detector(data: Path, out: Path, schedule: Schedule, start: Path | None = None) -> int:
    """Writes detector.onnx, and detector.safetensors for a later run to start from."""
    examples = list(labelled_images(data, "train"))
    if not examples:
        raise BadInputError(f"{data} has no images/train/*.jpg. Make it with 'vision synth'.")
    torch.manual_seed(schedule.seed)
    model = _new_model()
    if start:
        try:
            model.load_state_dict(load_file(start))
        except (OSError, RuntimeError, SafetensorError) as error:
            raise BadInputError(f"{start} is not a detector.safetensors that 'vision train' wrote.") from error
    model.to(DEVICE, memory_format=torch.channels_last)
    criterion = model.init_criterion()

    def loss_of(batch: Batch) -> Tensor:
        images, boxes = batch
        with half_precision():
            output = model(_recoloured(as_input(images)))
        output |= {"boxes": output["boxes"].float(), "scores": output["scores"].float()}
        parts: Tensor = criterion(output, {"batch_idx": boxes[:, 0], "cls": boxes[:, 1], "bboxes": boxes[:, 2:]})[0]
        return parts.sum() / len(images)

    steps = fit(model, _batches(examples, schedule), loss_of, schedule)
    out.mkdir(parents=True, exist_ok=True)
    state = {name: value.cpu().contiguous() for name, value in model.state_dict().items()}
    save_file(state, out / "detector.safetensors")
    model = model.cpu().fuse(verbose=False)
    head = model.model[-1]
    head.export, head.dynamic, head.format = True, True, "onnx"
    export(model, FRAME, CLASSES, out / "detector.onnx", any_size=True)
    return steps


def _new_model() -> Any:
    threads = torch.get_num_threads()
    with tempfile.TemporaryDirectory() as settings:
        # Otherwise it sends analytics and installs packages.
        os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=settings, YOLO_VERBOSE="false")
        from ultralytics.nn.tasks import DetectionModel

    torch.set_num_threads(threads)
    model: Any = DetectionModel("yolo11n.yaml", nc=len(CLASSES), verbose=False)
    model.args = SimpleNamespace(box=7.5, cls=1.0, dfl=1.5)
    return model


def _recoloured(images: Tensor) -> Tensor:
    def noise(channels: int) -> Tensor:
        return torch.randn(len(images), channels, 1, 1, device=images.device)

    gain = (0.14 * noise(1) + 0.025 * noise(3)).exp() * torch.where(noise(1) > 1.6, -1, 1)  # a few are inverted
    return ((images - 0.5) * gain + (0.5 + 0.05 * noise(1))).clamp_(0, 1)


def _batches(examples: list[tuple[Path, list[Region]]], schedule: Schedule) -> Iterator[Batch]:
    rng = random.Random(schedule.seed)
    workers = min(8, os.cpu_count() or 1)
    order: list[tuple[Path, list[Region]]] = []
    with ThreadPoolExecutor(workers) as pool:
        ahead: deque[Any] = deque()
        while True:
            while len(order) < schedule.batch:
                order += rng.sample(examples, len(examples))
            ahead.append(pool.submit(_load, order[: schedule.batch], random.Random(rng.random())))
            del order[: schedule.batch]
            if len(ahead) > workers:
                yield ahead.popleft().result()


def _load(examples: list[tuple[Path, list[Region]]], rng: random.Random) -> Batch:
    frame = Box(0, 0, *FRAME)
    images = torch.empty((len(examples), FRAME[1], FRAME[0], 3), dtype=torch.uint8, pin_memory=DEVICE.type == "cuda")
    rows = []
    for number, (path, regions) in enumerate(examples):
        image = cv2.imdecode(np.frombuffer(read_bytes(path) or b"0", np.uint8), cv2.IMREAD_COLOR_RGB)
        if image is None or image.shape[:2] != FRAME[::-1]:
            raise BadInputError(f"{path} is not a {FRAME[0]}x{FRAME[1]} JPEG. Run 'vision synth' again.")
        x, y = (rng.randint(-JITTER, JITTER), rng.randint(-JITTER, JITTER)) if rng.random() < 0.6 else (0, 0)
        padded = cv2.copyMakeBorder(image, JITTER, JITTER, JITTER, JITTER, cv2.BORDER_CONSTANT, value=(PADDING,) * 3)
        images[number].numpy()[:] = padded[JITTER - y :, JITTER - x :][: FRAME[1], : FRAME[0]]
        for kind, box, _ in regions:
            if (moved := box.shift(x, y)).inside(frame) > 0.4:
                moved = moved.clip(frame)
                rows.append([number, CLASSES.index(kind), *moved.centre, *moved[2:]])
    return images, torch.from_numpy(np.reshape(rows, (-1, 6)) / (1, 1, *FRAME, *FRAME)).float()

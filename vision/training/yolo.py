"""Training ultralytics' YOLO11n, with its own loss.

Its Trainer is not used: that pickles checkpoints, downloads fonts, and builds mosaics, which no screen resembles.
Importing ultralytics patches PIL and torch, so import this module only in a process that trains.
"""

import copy
import os
import random
import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor

from kg.errors import BadInputError
from kg.runtime.files import read_bytes
from vision.boxes import Box
from vision.detection import CLASSES, FRAME, PADDING
from vision.synthesis.assets import Region
from vision.synthesis.datasets import labelled_images
from vision.training.fitting import (
    DEVICE,
    Schedule,
    as_input,
    export,
    fit,
    half_precision,
    recoloured,
    start_from,
    stored_weights,
)

Batch = tuple[Tensor, Tensor]  # images; a row of (image, class, centre, size) for each box
JITTER = 10
FUSED_RATE = 3e-4
KEPT_LAYERS = 4  # the first ones see only edges and corners, and are the slowest to train


def train_detector(data: Path, out: Path, schedule: Schedule, start: Path | None = None) -> int:
    """Writes detector.onnx, and detector.safetensors for a later run to start from."""
    examples = list(labelled_images(data, "train"))
    if not examples:
        raise BadInputError(f"{data} has no images/train/*.jpg. Make it with 'vision synth'.")
    torch.manual_seed(schedule.seed)
    model = _new_model()
    if start:
        if not any(".bn." in name for name in stored_weights(start)):
            # An exported network has no batch normalisation left, and so takes only small steps.
            model, schedule = model.fuse(verbose=False), replace(schedule, rate=FUSED_RATE)
            model.model[KEPT_LAYERS:].requires_grad_(True)
            model.model[-1].dfl.requires_grad_(False)
            model.model[:KEPT_LAYERS].requires_grad_(False)
        start_from(model, start)
    model.to(DEVICE, memory_format=torch.channels_last)
    criterion = model.init_criterion()

    def loss_of(batch: Batch) -> Tensor:
        images, boxes = batch
        with half_precision():
            output = model(recoloured(as_input(images)))
        output |= {"boxes": output["boxes"].float(), "scores": output["scores"].float()}
        parts: Tensor = criterion(output, {"batch_idx": boxes[:, 0], "cls": boxes[:, 1], "bboxes": boxes[:, 2:]})[0]
        return parts.sum() / len(images)

    def save() -> None:
        fused = copy.deepcopy(model).cpu().fuse(verbose=False)
        head = fused.model[-1]
        head.export, head.dynamic, head.format = True, True, "onnx"
        export(fused, FRAME, CLASSES, out / "detector.onnx", ("anchors",))
        state = {name: value.cpu().contiguous() for name, value in model.state_dict().items()}
        save_file(state, out / "detector.safetensors")

    return fit(model, _batches(examples, schedule), loss_of, schedule, save)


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
        for kind, box, *_ in regions:
            if (moved := box.shift(x, y)).inside(frame) > 0.4:
                moved = moved.clip(frame)
                rows.append([number, CLASSES.index(kind), *moved.centre, *moved[2:]])
    return images, torch.from_numpy(np.reshape(rows, (-1, 6)) / (1, 1, *FRAME, *FRAME)).float()

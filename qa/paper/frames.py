"""Whole-frame features from an ImageNet ResNet, for the paper's baseline without visual cues."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file
from torchvision.models import ResNet18_Weights, resnet18

from kg.runtime.hub import download
from kg.runtime.progress import track
from qa.arrays import Floats
from qa.paper.inputs import FRAME_FEATURES
from tutorials.video import Video
from vision.frames import frame_at

WEIGHTS = "timm/resnet18.a1_in1k"
SIDE = 224  # pixels


def frame_features(videos: Iterable[Video]) -> dict[str, Floats]:
    """For each video, [sentences, FRAME_FEATURES]: the frame in the middle of each sentence."""
    network = resnet18()
    network.load_state_dict(load_file(download(WEIGHTS, "model.safetensors")))
    network.fc = torch.nn.Identity()
    network.eval()
    normalise = ResNet18_Weights.DEFAULT.transforms()
    features = {}
    for video in track(list(videos), "Whole frames"):
        frames = (frame_at(Path(video.source), video.time_of(index)) for index in range(len(video.sentences)))
        batch = [normalise(Image.fromarray(frame).resize((SIDE, SIDE))) for frame in frames]
        with torch.no_grad():
            features[video.id] = (
                network(torch.stack(batch)).numpy() if batch else np.zeros((0, FRAME_FEATURES), np.float32)
            )
    return features

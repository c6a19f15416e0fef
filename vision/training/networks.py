"""Training the networks one after another, each on its usual schedule."""

import math
from collections.abc import Sequence
from pathlib import Path

from kg.pack import Pack
from kg.runtime.progress import log
from vision.synthesis.assets import Assets
from vision.training import controls, resnet, yolo
from vision.training.fitting import DEVICE, Schedule

# (steps, batch) on a GPU and on a CPU
SCHEDULES = {
    "detector": ((8000, 64), (1500, 8)),
    "controls": ((30_000, 64), (10_000, 12)),
    "appearance": ((4000, 256), (2500, 64)),
    "tools": ((800, 128),) * 2,
}
USUAL = ("detector", "appearance", "tools")  # what an app's own pictures can improve


def train_networks(
    pack: Pack,
    data: Path,
    out: Path,
    networks: Sequence[str] = (),
    start: Path | None = None,
    assets: Path | None = None,
    *,
    steps: int | None = None,
    batch: int | None = None,
    minutes: float | None = None,
    seed: int = 0,
) -> dict[str, int]:
    """Train the named networks, or all that the pack has images for. Returns the steps that each took."""
    taken = {}
    for network in networks or USUAL:
        usual_steps, usual_batch = SCHEDULES[network][DEVICE.type == "cpu"]
        schedule = Schedule(steps or usual_steps, batch or usual_batch, minutes or math.inf, seed)
        log.info("Training the %s network on the %s.", network, "CPU" if DEVICE.type == "cpu" else "GPU")
        try:
            if network == "detector":
                taken[network] = yolo.train_detector(data, out, schedule, start)
            elif network == "controls":
                taken[network] = controls.train_controls(data, Assets(assets), out, schedule, start)
            elif network == "appearance":
                taken[network] = resnet.train_appearance(pack.catalog, pack.images, Assets(assets), out, schedule)
            else:
                taken[network] = resnet.train_tools(pack.catalog, pack.images, out, schedule)
        except resnet.TooFewImages as error:
            if networks:
                raise
            log.info("Skipped. %s", error)
    return taken

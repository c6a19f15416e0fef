"""The `vision` commands."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kg.errors import BadInputError, CuegraphError, report_all, require_extra
from kg.runtime.console import app_option, json_option, open_graph, report, table
from kg.runtime.progress import log
from kg.runtime.threads import sleep_when_idle
from kg.settings import BUNDLED, Settings
from vision.weights import NETWORKS

if TYPE_CHECKING:
    from kg.pack import Pack

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
PATH = click.Path(exists=True, path_type=Path)
POSITIVE = click.IntRange(min=1)
DEMO_PACK = BUNDLED / "gimp"
FIGURES = ("count", "precision", "recall", "f1", "accuracy", "name_precision")

pack_option = click.option("--pack", help="Read this pack (a folder, a sheet or a bundled name) instead of the graph.")
weights_option = click.option("--weights", type=FOLDER, help="Use the networks that 'vision train' wrote here.")
looks_option = click.option("--looks", type=FOLDER, help="Screenshots, icons, photos and fonts from tools/looks.")
truth_option = click.option("--truth", type=FOLDER, help="Where each video's STEM.json is.  [default: beside it]")


@click.group()
def vision() -> None:
    """See dialogs, panels, menus and tools in pictures, and train the networks that do."""


def _pack(app: str | None, pack: str | None) -> "Pack":
    from kg.catalog import choose_app, load_pack_from_graph
    from kg.pack import read_pack

    if pack:
        return read_pack(pack, app)
    graph = open_graph()
    return load_pack_from_graph(graph, choose_app(graph, app))


def _own_folder(app: str, name: str) -> Path:
    return Settings.from_environment().home / "vision" / app / name


@vision.command()
@click.argument("images", nargs=-1, required=True, type=click.Path(path_type=Path))
@app_option
@pack_option
@weights_option
@click.option("--annotate", type=NEW_FOLDER, help="Write each image with its cues drawn on it to this folder.")
@json_option
def read(
    images: Sequence[Path],
    app: str | None,
    pack: str | None,
    weights: Path | None,
    annotate: Path | None,
    as_json: bool,
) -> None:
    """Print what each screenshot shows.

    Example: vision read shot.png --app gimp --annotate marked
    """
    from kg.runtime.files import read_bytes
    from vision.annotation import annotate_cues
    from vision.cues import BAR
    from vision.frames import decode_image
    from vision.recognition import Recogniser
    from vision.screen import Eye

    known = _pack(app, pack)
    eye, recogniser = Eye(weights), Recogniser(known.catalog, known.images, weights)
    problems, stems = [], [path.stem for path in images]
    for number, path in enumerate(images, 1):
        try:
            pixels = decode_image(read_bytes(path), str(path))
        except CuegraphError as error:
            log.debug("Reading %s failed", path, exc_info=True)
            problems.append(str(error))
            continue
        cues, surfaces, _ = recogniser.read(eye.see(pixels))
        bars = [each for each in surfaces if each.type == BAR]
        data: dict[str, Any] = {"image": str(path), "cues": [cue.to_detailed_json(known.catalog) for cue in cues]}
        data["controls"] = [control.to_json() for each in surfaces for control in each.controls]
        if annotate:
            annotate.mkdir(parents=True, exist_ok=True)
            target = annotate / f"{path.stem}{f'-{number}' if stems.count(path.stem) > 1 else ''}.cues.png"
            annotate_cues(pixels, [*cues, *bars], known.catalog).save(target)
            data["annotated"] = str(target)
        report(data, as_json, _read_lines)
    report_all(f"{len(problems)} of {len(images)} images could not be read:", problems)


def _read_lines(data: dict[str, Any]) -> Iterator[str]:
    yield data["image"]
    rows = [
        (f"  {cue['type']}", cue["label"], f"{cue['confidence']:.2f}", cue["box"] or "", "highlighted" * cue["chosen"])
        for cue in data["cues"]
    ]
    yield from table(rows) if rows else ["  No dialog, panel, menu or tool was found."]


@vision.command()
@click.argument("folder", required=False, type=NEW_FOLDER)
@app_option
@pack_option
@click.option("--count", default=10_000, type=click.IntRange(1, 999_999), show_default=True, help="How many images.")
@click.option(
    "--recipe",
    type=click.Choice(["varied", "paper"]),
    default="varied",
    show_default=True,
    help="paper: example images on random backgrounds. varied: whole programs, in many styles.",
)
@looks_option
@click.option("--real", multiple=True, type=PATH, help="Instead, take labelled frames from these videos or folders.")
@truth_option
@click.option("--seed", default=0, type=click.IntRange(min=0), help="The same seed gives the same images.")
@json_option
def synth(
    folder: Path | None,
    app: str | None,
    pack: str | None,
    count: int,
    recipe: str,
    looks: Path | None,
    real: Sequence[Path],
    truth: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    """Make training images for the detector, in YOLO's format, and a contact sheet.

    FOLDER defaults to one under CUEGRAPH_HOME, where 'vision train' looks. Example: vision synth --app gimp
    """
    from vision.synthesis.assets import Assets
    from vision.synthesis.datasets import extract, synthesise
    from vision.synthesis.programs import VariedScenes
    from vision.synthesis.scenes import PastedScenes
    from vision.truth import read_recordings

    if real:
        recordings = read_recordings(real, truth)
        folder = folder or _own_folder(recordings[0].app, "images")
        count = extract(recordings, folder, count)
    else:
        known = _pack(app, pack)
        folder = folder or _own_folder(known.app, "images")
        scenes = (PastedScenes if recipe == "paper" else VariedScenes)(known.catalog, known.images, Assets(looks))
        if recipe == "paper" and not any(scenes.examples.values()):
            raise BadInputError(f"{known.app} has no example images to paste. Add some, or use --recipe varied.")
        synthesise(scenes, folder, count, seed)
    data = {"folder": str(folder), "images": count, "contact_sheet": str(folder / "contact-sheet.jpg")}
    report(data, as_json, lambda _: [f"Wrote {count} images to {folder}. See {data['contact_sheet']}."])


@vision.command()
@click.argument("data", required=False, type=FOLDER)
@app_option
@pack_option
@click.option("--out", type=NEW_FOLDER, help="Where to write the networks.  [default: under CUEGRAPH_HOME]")
@click.option("--network", "networks", multiple=True, type=click.Choice(NETWORKS), help="[default: all but controls]")
@click.option("--steps", type=POSITIVE, help="[default: by network; fewer without a GPU]")
@click.option("--batch", type=click.IntRange(2, 1024), help="[default: by network; smaller without a GPU]")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="End each network's training by then.")
@click.option("--start", type=PATH, help="Go on from an earlier run's .safetensors, or a detector.onnx.")
@looks_option
@click.option("--seed", default=0, type=click.IntRange(min=0), help="Seeds the weights and the order of images.")
@json_option
def train(
    data: Path | None,
    app: str | None,
    pack: str | None,
    out: Path | None,
    networks: Sequence[str],
    start: Path | None,
    looks: Path | None,
    as_json: bool,
    **schedule: Any,
) -> None:
    """Train the YOLO detector on DATA (from 'vision synth'), and the ResNets on the app's images.

    No app needs this: the bundled networks are general. Example: vision train --app gimp --minutes 10
    """
    require_extra("train", "torch", "torchvision", "ultralytics", "onnx")
    sleep_when_idle()
    from vision.training.networks import train_networks

    known = _pack(app, pack)
    data, out = data or _own_folder(known.app, "images"), out or _own_folder(known.app, "weights")
    taken = train_networks(known, data, out, networks, start, looks, **schedule)
    summary = f"Trained {', '.join(taken)}. To use the result, give 'video add' or 'vision read' --weights {out}"
    report({"weights": str(out), "steps": taken}, as_json, lambda _: [summary])


@vision.command("eval")
@click.argument("videos", nargs=-1, type=PATH)
@click.option("--app", help="Score only this app's recordings.")
@pack_option
@truth_option
@weights_option
@click.option("--method", "methods", multiple=True, type=click.Choice(["default", "paper"]), help="[default: both]")
@json_option
def evaluate(
    videos: Sequence[Path],
    app: str | None,
    pack: str | None,
    truth: Path | None,
    weights: Path | None,
    methods: Sequence[str],
    as_json: bool,
) -> None:
    """Score detection and recognition on VIDEOS (files or folders) against their ground truth.

    Example: vision eval build/evaluation --app gimp
    """
    from vision.evaluation import score
    from vision.truth import of_one_app, read_recordings

    if "paper" in methods:
        require_extra("train", "fasttext")
    elif not methods and not find_spec("fasttext"):
        log.warning("The paper's method is left out, since it needs the 'train' extra.")
        methods = ["default"]
    if not videos:
        log.warning("Scoring the demo videos, on which the thresholds were tuned. Give VIDEOS for a fair figure.")
        # Their truth names the bundled pack's concepts, so nothing has to be loaded first.
        videos, truth, pack = [DEMO_PACK / "videos"], truth or DEMO_PACK / "truth", pack or str(DEMO_PACK)
    app, recordings = of_one_app(read_recordings(videos, truth), app)
    scores = score(recordings, _pack(app, pack), methods or ("default", "paper"), weights)
    report({"app": app, "videos": [each.video.stem for each in recordings], "methods": scores}, as_json, _eval_lines)


def _eval_lines(data: dict[str, Any]) -> Iterator[str]:
    yield f"{data['app']}: {' '.join(data['videos'])}"
    rows = [
        [kind, method, row["count"], *("-" if row[key] is None else f"{row[key]:.3f}" for key in FIGURES[1:])]
        for kind in next(iter(data["methods"].values()))
        for method, kinds in data["methods"].items()
        if (row := kinds[kind])["count"]
    ]
    yield from table([["type", "method", *(key.replace("_", " ") for key in FIGURES)], *rows])

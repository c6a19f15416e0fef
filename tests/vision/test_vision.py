"""From pixels to cues with the bundled networks, and the commands."""

import io
import json
import os
import subprocess
import sys
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from kg.errors import CuegraphError
from kg.pack import read_pack
from vision.appearance import thumbnail
from vision.boxes import Box
from vision.frames import decode_image, frame_at
from vision.recognition import Recogniser
from vision.recognition.examples import Examples
from vision.screen import Eye
from vision.synthesis.datasets import labelled_images
from vision.video import watch

from support.samples import ROOT

DEMO = ROOT / "packs" / "gimp" / "videos" / "v12.mp4"
TRUTH = ROOT / "packs" / "gimp" / "truth"
PLACE = Box(420, 200, 400, 220)


def screen(title=None, scale=1):
    """A made-up program. Its canvas names a dialog and a tool that are not open."""
    image = Image.new("RGB", (1280 * scale, 720 * scale), "#282828")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(14 * scale)

    def box(x, y, width, height, fill, text=""):
        draw.rectangle([side * scale for side in (x, y, x + width, y + height)], fill, "#777", scale)
        draw.text(((x + 10) * scale, (y + 5) * scale), text, "black" if fill == "white" else "#eee", font)

    box(0, 0, 1280, 26, "#535353", "File    Edit    Image    Layer")
    draw.ellipse([side * scale for side in (200, 100, 1100, 650)], "#3f8f6a")
    draw.text((260 * scale, 480 * scale), "Gaussian Blur\nCrop Tool", "white", ImageFont.load_default(36 * scale))
    if title:
        box(*PLACE, "#535353")
        box(*PLACE[:3], 28, "white", title)
        for row, caption in enumerate(["Width:", "Height:", "Resolution:"]):
            draw.text(((PLACE.x + 20) * scale, (PLACE.y + 55 + 36 * row) * scale), caption, "#eee", font)
            box(PLACE.x + 120, PLACE.y + 50 + 36 * row, 90, 26, "#454545", "300")
        box(PLACE.right - 190, PLACE.bottom - 42, 80, 26, "#626262", "Cancel")
        box(PLACE.right - 95, PLACE.bottom - 42, 80, 26, "#626262", "OK")
    return np.array(image)


def film(path, stills):
    """A variable rate: one frame for each (time, picture), and none while the screen stands still."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=10, options={"preset": "ultrafast"})
        stream.height, stream.width = stills[0][1].shape[:2]
        for time, picture in stills:
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = time * 10, Fraction(1, 10)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


@pytest.fixture(scope="module")
def photoshop():
    return Recogniser(read_pack("photoshop").catalog)


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("cropped", [False, True])
def test_an_app_with_no_images_yields_its_dialog(photoshop, scale, cropped):
    picture, place = screen("Image Size", scale), PLACE.scale(scale)
    if cropped:
        picture, place = place.crop(picture), place._replace(x=0, y=0)
    (cue,) = photoshop.name(Eye().see(picture))
    assert cue.name == "Image Size Dialog"
    assert cue.box.iou(place) > 0.85


@pytest.mark.parametrize("picture", [screen(), np.zeros((1, 1, 3), np.uint8), np.zeros((3, 5000, 3), np.uint8)])
def test_words_on_the_canvas_and_empty_pictures_give_no_cues(photoshop, picture):
    assert photoshop.name(Eye().see(picture)) == []


@pytest.mark.parametrize("scale", [1, 3])  # 3 is 4K
def test_two_dialogs_that_differ_only_in_title_are_two_cues(tmp_path, photoshop, scale):
    titles = {0: None, 1: "Image Size", 4: "Canvas Size", 6: "Wobble", 9: None, 10: None}
    path = film(tmp_path / "film.mp4", [(time, screen(title, scale)) for time, title in titles.items()])
    cues = photoshop.name(watch(path))
    assert [(cue.name, cue.title, cue.begin, cue.end) for cue in cues] == [
        ("Image Size Dialog", "Image Size", 1, 4),
        ("Canvas Size Dialog", "Canvas Size", 4, 6),
        (None, "Wobble", 6, 9),
    ]
    assert all(cue.box.iou(PLACE.scale(scale)) > 0.85 for cue in cues)


def test_an_image_alone_teaches_a_new_concept(tmp_path):
    Image.fromarray(PLACE.crop(screen("Wobble"))).save(tmp_path / "example.png")
    (tmp_path / "app.csv").write_text("name,type,images\nShake Dialog,dialog,example.png\n")
    pack = read_pack(tmp_path / "app.csv", "app")
    recogniser = Recogniser(pack.catalog, pack.images)
    names = [recogniser.name(Eye().see(screen(title)))[0].name for title in ("Wobble", "Ripple")]
    assert names == ["Shake Dialog", None]


def test_remembered_examples_follow_the_images_and_survive_damage(tmp_path, monkeypatch):
    monkeypatch.setattr("vision.recognition.examples.download_folder", lambda: tmp_path)
    pack = read_pack("gimp")
    crop, move = (pack.images[f"{name} Tool"][:1] for name in ("Crop", "Move"))

    def likeliest(images):
        likeness = Examples(pack.catalog, images).likeness("tool", thumbnail("tool", decode_image(crop[0])))
        return max(likeness, key=likeness.get)

    assert [likeliest({"Crop Tool": crop, "Move Tool": move}) for _ in range(2)] == ["Crop Tool"] * 2
    (remembered,) = tmp_path.glob("examples/*")
    assert likeliest({"Move Tool": crop, "Crop Tool": move}) == "Move Tool"
    assert likeliest({"Crop Tool": move, "Move Tool": crop}) == "Move Tool"
    remembered.write_bytes(remembered.read_bytes()[:-5])
    assert likeliest({"Crop Tool": crop, "Move Tool": move}) == "Crop Tool"


def test_eval_scores_a_demo(cuegraph):
    result = cuegraph("vision", "eval", DEMO, "--truth", TRUTH, "--pack", "gimp", "--method", "default", "--json")
    rows = json.loads(result.stdout)["methods"]["default"]
    assert all(rows[kind]["accuracy"] >= 0.9 for kind in ("dialog", "panel", "tool", "menu"))
    assert rows["chosen"]["accuracy"] >= 0.75


def test_the_papers_method_names_the_nearest_example(tmp_path):
    pytest.importorskip("fasttext")
    from vision.recognition.paper import PaperRecogniser

    catalog = read_pack("gimp").catalog
    images = {}
    for name in ("Levels", "Curves"):
        Image.fromarray(PLACE.crop(screen(name))).save(stream := io.BytesIO(), "PNG")
        images[f"{name} Dialog"] = [stream.getvalue()]
    assert [cue.name for cue in PaperRecogniser(catalog, images).name(Eye().see(screen("Curves")))] == ["Curves Dialog"]


def test_read_uses_the_graph_annotates_and_goes_on_past_a_bad_file(cuegraph, sketch, tmp_path):
    Image.fromarray(frame_at(DEMO, 1)).save(tmp_path / "idle.png")
    Image.fromarray(screen("Resize")).save(tmp_path / "open.jpg")
    (tmp_path / "bad.png").write_text("no picture")
    files = [tmp_path / name for name in ("idle.png", "bad.png", "open.jpg")]
    result = cuegraph("vision", "read", *files, "--annotate", tmp_path / "marked", "--json", fails=True)
    idle, opened = map(json.loads, result.stdout.splitlines())
    assert "Layers Panel" in [cue["name"] for cue in idle["cues"]]
    assert {"name": "Scale Image Dialog", "type": "dialog", "aliases": ["Resize"]}.items() <= opened["cues"][0].items()
    assert Image.open(opened["annotated"]).size == (1280, 720)
    assert "bad.png" in result.stderr


@pytest.mark.parametrize("source", [["--recipe", "varied"], ["--recipe", "paper"], ["--real", DEMO, "--truth", TRUTH]])
def test_synth_writes_yolo_data(cuegraph, tmp_path, source):
    cuegraph("vision", "synth", tmp_path, "--pack", "gimp", "--count", 6, *source)
    labelled = list(labelled_images(tmp_path, "train"))
    assert len(labelled) == 6
    assert {"dialog", "panel"} <= {region.kind for _, regions in labelled for region in regions}
    assert all(0 <= float(n) <= 1 for f in tmp_path.glob("labels/*/*") for n in f.read_text().split() if "." in n)
    assert (tmp_path / "contact-sheet.jpg").is_file()


def test_synth_leaves_other_folders_alone(cuegraph, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    assert "something else" in cuegraph("vision", "synth", tmp_path, "--pack", "photoshop", fails=True).stderr


def test_training_gives_networks_that_run(cuegraph, tmp_path):
    pytest.importorskip("torchvision")
    cuegraph("vision", "synth", tmp_path / "data", "--pack", "gimp", "--count", 2)
    arguments = ["vision", "train", tmp_path / "data", "--pack", "gimp", "--out", tmp_path, "--steps=1", "--batch=2"]
    # A process of its own, because ultralytics patches the one that imports it.
    subprocess.run([sys.executable, ROOT / "cli.py", *arguments], check=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    assert {path.stem for path in tmp_path.glob("*.onnx")} == {"detector", "appearance", "tools"}
    Image.fromarray(PLACE.crop(screen("Levels"))).save(tmp_path / "shot.png")
    result = cuegraph("vision", "read", tmp_path / "shot.png", "--pack", "gimp", "--weights", tmp_path)
    assert "Levels Dialog" in result.stdout


def test_training_passes_over_networks_that_the_pack_has_no_images_for(pack_folder, tmp_path, monkeypatch):
    pytest.importorskip("torchvision")
    from vision.training.networks import USUAL, train_networks

    monkeypatch.setattr("vision.training.networks.USUAL", USUAL[1:])
    pack = read_pack(pack_folder)  # its one image is of a dialog
    assert train_networks(pack, tmp_path, tmp_path) == {}
    with pytest.raises(CuegraphError, match="Fewer than two"):
        train_networks(pack, tmp_path, tmp_path, ["tools"])

"""Controls, pointing at them, and a recording that zooms."""

import av
import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from kg.concepts import Catalog, Concept
from kg.pack import read_pack
from vision.boxes import Box
from vision.controls.finding import Widget
from vision.controls.reading import read_controls
from vision.cues import Sighting, Word
from vision.frames import frame_at
from vision.ocr import TextReader
from vision.pointing import names_at
from vision.recognition import Recogniser
from vision.screen import Eye
from vision.video import watch

from support.samples import ROOT

DEMO = ROOT / "packs" / "gimp" / "videos" / "v12.mp4"
BLANK = np.zeros((200, 400, 3), np.uint8)


@pytest.fixture(scope="module")
def gimp():
    pack = read_pack("gimp")
    return Recogniser(pack.catalog, pack.images)


@pytest.fixture(scope="module")
def shot(gimp):
    return gimp.read(Eye().see(frame_at(DEMO, 34)))


def test_a_dialog_has_its_controls_with_their_captions_and_values(shot):
    (dialog,) = [cue for cue in shot.cues if cue.type == "dialog"]
    found = {(each.kind, each.caption, each.value) for each in dialog.controls}
    assert found >= {("field", "Layer name", "Border"), ("tick", "Visible", "on"), ("button", "Cancel", "")}


def test_pointing_at_a_control_or_an_idle_tool_names_it_and_the_canvas_nothing(shot):
    (dialog,) = [cue for cue in shot.cues if cue.type == "dialog"]
    field = next(each.box for each in dialog.controls if each.caption == "Layer name")

    def at(x, y):
        return names_at(Box.point(x, y), shot.surfaces, shot.cues)[:1]

    assert at(field.right - 20, field.centre[1]) == ["New Layer Dialog#Layer name Text Box"]
    assert at(14, 87) == ["Move Tool"]
    assert at(990, 400) == []


@pytest.mark.parametrize(
    ("words", "caption", "value"),
    [
        ({"Width:": (40, 52), "600": (104, 52), "px": (206, 52)}, "Width", "600 px"),
        ({"Distance": (100, 30), "10": (104, 52)}, "Distance", "10"),
        ({"Password": (40, 52), "●●●●": (104, 52)}, "Password", "••••"),
    ],
)
def test_a_field_takes_the_label_beside_or_above_it_and_its_unit(words, caption, value):
    placed = [Word(text, Box(*at, 50, 16)) for text, at in words.items()]
    (control,) = read_controls(BLANK, [Widget("field", Box(100, 50, 100, 20), 0, 1)], placed)
    assert (control.caption, control.value) == (caption, value)


@pytest.mark.parametrize("caret", [False, True])
def test_a_caret_is_not_a_letter_and_a_last_l_is(caret):
    image, font = Image.new("RGB", (200, 40), "white"), ImageFont.load_default(20)
    draw = ImageDraw.Draw(image)
    draw.text((10, 6), "manual", "black", font)
    right = round(12 + draw.textlength("manual", font))
    if caret:
        draw.line([right, 8, right, 30], "black")
    assert TextReader().read(np.array(image), [Box(6, 7, right, 24)]) == ["manual"]


def test_a_tool_with_no_image_is_named_by_its_place_in_the_toolbox():
    tools = [Concept(f"{name} Tool", "tool", place=place) for name, place in {"Move": "1", "Lasso": "3.1"}.items()]
    pressed = Sighting("tool", Box(0, 90, 24, 24), 0.9, place=3)
    assert [cue.name for cue in Recogniser(Catalog("any", tools)).name([pressed])] == ["Lasso Tool"]


def test_a_dialog_is_followed_through_a_slow_zoom(gimp, tmp_path):
    still, path = frame_at(DEMO, 9), tmp_path / "zoom.mp4"
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=10, options={"preset": "ultrafast"})
        stream.height, stream.width = still.shape[:2]
        for zoom in np.linspace(1, 1.15, 30):
            moved = cv2.warpAffine(still, cv2.getRotationMatrix2D((640, 360), 0, zoom), still.shape[1::-1])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(moved, "rgb24")))
        container.mux(stream.encode())
    sightings = watch(path)
    reading = gimp.read(sightings)
    dialogs = [cue for cue in reading.cues if cue.type == "dialog"]
    assert {cue.name for cue in dialogs} == {"Brightness-Contrast Dialog"} and not reading.steps
    assert dialogs[-1].box.width / dialogs[0].box.width == pytest.approx(1.15, abs=0.04)
    assert sum(each.kind == "dialog" for each in sightings) == 1


def test_an_unknown_dialog_in_front_of_a_known_one_of_its_size_is_kept(gimp):
    under = Sighting("dialog", Box(100, 100, 400, 300), 0.9, 0, 9, "New Layer")
    over = Sighting("dialog", Box(110, 110, 400, 300), 0.9, 2, 6, "Select Color Ramp", level=1)
    assert [cue.title for cue in gimp.name([under, over])] == ["New Layer", "Select Color Ramp"]

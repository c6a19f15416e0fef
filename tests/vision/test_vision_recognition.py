"""Naming, smoothing and scoring, on sightings written out here."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kg.concepts import Catalog
from kg.pack import read_pack
from vision.boxes import Box
from vision.cues import TOOLBOX, Cue, Sighting, Word
from vision.evaluation import figures, tally
from vision.menus import highlighted_row
from vision.recognition import Reading, Recogniser
from vision.recognition.paper import similarity
from vision.truth import Recording

BOX = Box(100, 100, 300, 500)


def seen(kind, title, *lines, begin=0.0, end=5.0, box=BOX, confidence=0.9, **more):
    rows = enumerate([title, *lines] if kind != "menu" else lines)
    words = tuple(Word(text, Box(box.x + 10, box.y + 4 + 30 * row, 120, 20)) for row, text in rows if text)
    return Sighting(kind, box, confidence, begin, end, title, words, **more)


@pytest.fixture(scope="module")
def recognise():
    recognisers = {app: Recogniser(read_pack(app).catalog) for app in ("gimp", "photoshop")}
    return lambda app, *sightings: recognisers[app].name(sightings)


@pytest.mark.parametrize(
    ("app", "title", "lines", "name"),
    [
        ("gimp", "Scale lmage", [], "Scale Image Dialog"),
        ("gimp", "Set Image Canvas Size", [], "Canvas Size Dialog"),
        ("gimp", "Export Image as PNM", ["Raw", "ASCII"], None),
        ("gimp", "Scale Sprite", ["Width:", "Height:", "Interpolation:", "X resolution:", "Reset"], None),
        ("photoshop", "Gaussian Bur", [], "Gaussian Blur Dialog"),
        ("photoshop", "Color Picker (Solid Color)", [], "Color Picker Dialog"),
        ("photoshop", "Layer Style", ["Stroke", "Satin"], "Layer Style Dialog"),
        ("photoshop", "Layer Style", ["Distance:", "Spread:", "Use Global Light"], "Layer Style-Drop Shadow Dialog"),
        ("photoshop", "", ["Fit To:", "Width:", "Resolution:", "Resample:", "Reduce Noise:"], "Image Size Dialog"),
    ],
)
def test_a_dialog_is_named_by_its_words_or_left_unknown(recognise, app, title, lines, name):
    (cue,) = recognise(app, seen("dialog", title, *lines))
    assert (cue.type, cue.name, cue.title) == ("dialog", name, title)


def test_options_are_located(recognise):
    sighting = seen("dialog", "Image Size", "Width: 800", "Resample")
    (cue,) = recognise("photoshop", sighting)
    assert cue.options["Image Size Dialog#Width Slider"] == sighting.words[1].box
    assert "Image Size Dialog#Height Slider" not in cue.options


def test_a_doubtful_sighting_counts_only_if_it_can_be_named(recognise):
    assert recognise("gimp", seen("dialog", "Holiday", confidence=0.3)) == []
    assert recognise("gimp", seen("dialog", "Levels", confidence=0.3))[0].name == "Levels Dialog"


def test_a_heading_names_the_tool_but_a_history_does_not(recognise):
    settings = seen("panel", "", "Crop", "Current layer only", "Allow growing")
    assert {cue.name for cue in recognise("gimp", settings)} == {"Tool Options Panel", "Crop Tool"}
    history = seen("panel", "Undo History", "Crop", "Scale Image", "Paintbrush")
    assert [cue.name for cue in recognise("gimp", history)] == ["Undo History Panel"]


def test_the_toolbox_is_a_panel(recognise):
    assert recognise("photoshop", Sighting("panel", BOX, 0.9, 0, 5, TOOLBOX))[0].name == "Tools Panel"


def test_a_chosen_item_is_a_cue_and_the_others_are_not(recognise):
    items = ["Duplicate", "Mode", "Canvas Size...", "Print Size...", "Scale Image...", "Flatten Image", "Guides"]
    words = seen("menu", "", *items).words
    menu, item = recognise("gimp", seen("menu", "", *items, highlighted=words[4], chosen_at=4.5))
    assert (menu.name, menu.chosen) == ("Image", False)
    assert (item.name, item.chosen, item.begin, item.end) == ("Image-Scale Image", True, 4.5, 5)
    for row, when in ((words[4], None), (words[1], 4.5)):  # left again; a submenu
        assert len(recognise("gimp", seen("menu", "", *items, highlighted=row, chosen_at=when))) == 1


def test_pieces_join_but_a_second_opening_or_another_place_does_not(recognise):
    spans = [(0, 2, BOX), (2, 5, BOX), (8, 10, BOX), (10, 13, BOX.shift(400, 0))]
    cues = recognise("gimp", *(seen("dialog", "Levels", begin=a, end=b, box=box) for a, b, box in spans))
    assert [(cue.begin, cue.end) for cue in cues] == [(0, 5), (8, 10), (10, 13)]


def test_a_long_video_is_named_as_its_parts_would_be(recognise):
    def part(at):
        return [
            seen("panel", "", "Crop", "Current layer only", "Allow growing", begin=at, end=at + 130),
            Sighting("tool", Box(0, 0, 20, 20), 0.9, at + 50, at + 70),
            seen("dialog", "Levels", begin=at + 1, end=at + 125, box=BOX.shift(400, 0)),
            seen("dialog", "Lvs", begin=at + 119, end=at + 122, box=BOX.shift(400, 0)),
        ]

    starts, alone = range(0, 3 * 3600, 137), recognise("gimp", *part(0))
    assert [cue.name for cue in alone] == ["Tool Options Panel", "Crop Tool", "Levels Dialog"]
    expected = [replace(cue, begin=cue.begin + at, end=cue.end + at) for at in starts for cue in alone]
    assert recognise("gimp", *(sighting for at in starts for sighting in part(at))) == expected


def test_a_sighting_survives_json():
    sighting = seen("menu", "", "Open", appearance=b"\xff\x00", highlighted=Word("Open", BOX), chosen_at=1.5)
    assert Sighting.from_json(json.loads(json.dumps(sighting.to_json()))) == sighting


def test_algorithm_1_with_an_exact_match():
    words = np.array([[0, 0], [3, 4]], np.float32)
    example = np.array([[0, 0], [3, 6]], np.float32)
    assert similarity(words, [2, 1], example, floor=0.1) == pytest.approx(2 / 0.1 + 1 / 2)
    assert similarity(words, [2, 1], example[:0], floor=0.1) == 0


def test_a_cue_must_be_in_the_right_place_and_have_the_right_name():
    def dialog(name, begin, end, box=BOX):
        return Cue("dialog", name, begin, end, box)

    recording = Recording(Path("v.mp4"), "app", 10, (dialog("A", 0, 4),))
    cues = [dialog("A", 0, 1), dialog("B", 1, 2), dialog("A", 2, 3, BOX.shift(200, 0))]
    row = figures([tally(recording, Reading(cues, [], []), Catalog("app", []))])["dialog"]
    assert (row["count"], row["accuracy"], row["recall"]) == (8, 0.25, 0.5)
    assert (row["precision"], row["f1"]) == pytest.approx((2 / 3, 4 / 7), abs=1e-3)


@pytest.mark.parametrize(
    ("strip", "title", "lines"),
    [
        ("Layers x Image Size x", "Image Si", []),
        ("> Image Size x", "", []),
        ("", "", ["Fit To:", "Dimensions:", "Resolution:", "Resample:", "Reduce Noise:"]),
    ],
)
def test_a_docked_dialog_is_named_by_its_tab_or_its_options(recognise, strip, title, lines):
    (cue,) = recognise("photoshop", replace(seen("panel", strip, *lines), title=title))
    assert (cue.type, cue.name) == ("dialog", "Image Size Dialog")


def test_a_tooltip_over_a_menu_does_not_move_the_highlight():
    rows = [Word(f"Item {n}", Box(10, 20 * n + 4, 60, 12)) for n in range(8)]
    menu, box = np.full((160, 200), 200, np.uint8), Box(0, 0, 200, 160)
    menu[20:40] = 170
    assert highlighted_row(menu, box, rows) == rows[1]
    menu[60:80] = 20
    assert highlighted_row(menu, box, rows, before=rows[1]) == rows[1]
    menu[20:40] = 200
    assert highlighted_row(menu, box, rows, before=rows[1]) == rows[3]

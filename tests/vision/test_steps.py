"""What was done in a recording, from what was noted as its frames went by."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.concepts import Catalog
from kg.pack import read_pack
from tutorials.ingest.demos import seen_file
from tutorials.sightings import unpack_sightings
from vision.controls.finding import Spot
from vision.recognition import Recogniser
from vision.steps.gestures import keys_shown
from vision.steps.settling import Record, settled
from vision.steps.step import Step

from support.films import did, seen
from support.samples import ROOT

MENU = seen("menu", "Filter", 2, 5, ["Blur Edges...", "Sharpen"])
ON_FIRST_ROW = [(0.0, None), (2.5, Spot(40, 47, 1))]
DIALOG = seen("dialog", "Blur Edges", 5.3, 20, ["Radius:", "Cancel\tOK"])


def texts(sightings):
    return [step.text for step in Recogniser(Catalog("any", [])).read(sightings).steps]


def test_a_demo_has_the_steps_of_its_script():
    pack, demo = read_pack("gimp"), ROOT / "packs" / "gimp" / "videos" / "v12.mp4"
    sightings = unpack_sightings(seen_file(demo).read_bytes()).sightings
    steps = Recogniser(pack.catalog, pack.images).read(sightings).steps
    assert [step.text for step in steps if step.action != "drag"] == [
        "Choose Colors > Brightness-Contrast",
        "Set Brightness to 64",
        "Set Contrast to 32",
        "Click OK",
        "Click Rectangle Select Tool",
        "Choose Layer > New Layer",
        "Set Layer name to Border",
        "Set Fill with to White",
        "Click OK",
        "Choose Edit > Clear",
        "Choose Select > None",
    ]
    confirmed = [step.concept for step in steps if step.target == "OK"]
    assert confirmed == ["Brightness-Contrast Dialog#OK Button", "New Layer Dialog#OK Button"]


def test_a_menu_that_closes_on_an_item_and_opens_its_dialog_is_a_choice():
    assert texts(settled(Record(path=ON_FIRST_ROW), [MENU, DIALOG])) == ["Choose Filter > Blur Edges"]


def test_a_menu_that_closes_with_no_effect_was_dismissed():
    assert settled(Record(path=ON_FIRST_ROW), [MENU]) == []


def test_a_value_that_is_set_in_two_goes_is_one_step():
    record = Record([did("set", 1, "field", "Width", "60"), did("set", 3, "field", "Width", "600")])
    assert texts(settled(record, [])) == ["Set Width to 600"]


def test_a_value_that_follows_the_typed_one_is_no_step():
    linked = replace(did("set", 1, "field", "Height", "4", row=2), confidence=0.6)
    assert texts(settled(Record([did("set", 1, "field", "Width", "6"), linked]), [])) == ["Set Width to 6"]


def test_a_wordless_button_is_called_by_the_dialog_that_it_opens_or_left_out():
    assert texts([did("click", 5, "icon", ""), DIALOG, did("click", 30, "icon", "")]) == ["Click Blur Edges"]


@pytest.mark.parametrize(
    ("step", "text"),
    [
        (Step(0, 1, "set", "Dissolve result", "on", "tick"), "Tick Dissolve result"),
        (Step(0, 1, "set", "Preview", "off", "tick"), "Untick Preview"),
        (Step(0, 1, "set", "", "ls -a", "line"), "Type ls -a"),
        (Step(0, 1, "click", "Source", None, "tab"), "Open the Source tab"),
        (Step(0, 1, "press", "Ctrl+S", None, "keys"), "Press Ctrl+S"),
        (Step(0, 1, "drag", "Crop Tool"), "Drag with the Crop Tool"),
    ],
)
def test_a_step_is_put_in_plain_words(step, text):
    assert step.text == text and Step.from_json(step.to_json()) == step


@pytest.mark.parametrize(
    ("shown", "keys"), [("Ctrl + s", "Ctrl+S"), ("⇧⌘Z", "Shift+Command+Z"), ("enter", "Enter"), ("Shift work", "")]
)
def test_an_overlay_counts_only_if_it_shows_nothing_but_keys(shown, keys):
    assert keys_shown(shown) == keys


@given(st.text(max_size=20))
def test_keys_that_were_read_read_the_same_again(shown):
    assert keys_shown(keys_shown(shown)) == keys_shown(shown)

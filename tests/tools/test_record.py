"""The recorder's logic, its scripts, and the recordings that they made."""

import csv
import itertools
import json
import wave

import av
import numpy as np
import pysubs2
import pytest
from click.testing import CliRunner

from tools.desktop import Node
from tools.record.__main__ import main
from tools.record.devices import MOVES_PER_FRAME, glide
from tools.record.observer import fills
from tools.record.pictures import DRAWINGS, PICTURES
from tools.record.player import find_widget
from tools.record.profile import load_profile
from tools.record.recording import ROOT, files_of
from tools.record.script import Outcome, ScriptError, Step, all_scripts, load_script, parse_step
from tools.record.truth import FPS, Sight, Timeline, hidden
from tools.record.voice import RATE, write_track
from vision.boxes import Box

SCRIPTS = all_scripts()
DEMOS = [script for script in SCRIPTS if script.demo]
EVALUATION = [script for script in SCRIPTS if not script.demo]
each_script = pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.id)


def concepts(app):
    with (ROOT / load_profile(app).pack).open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def truth_of(script):
    path = files_of(script).truth
    if not script.demo and not path.exists():
        pytest.skip("not recorded: python -m tools.record evaluation")
    return json.loads(path.read_text(encoding="utf-8"))


def opened(script):
    return {outcome.name for step in script.steps for outcome in step.outcomes if outcome.kind == "opens"}


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("say Left -> right.", Step("say", "Left -> right.")),
        ("  menu A > B -> opens", Step("menu", "A > B", (Outcome("opens", "B Dialog"),))),
        ("menu A > B -> opens at 0.5,1", Step("menu", "A > B", (Outcome("opens", "B Dialog", (0.5, 1)),))),
        ("click OK -> closes; shows C Panel", Step("click", "OK", (Outcome("closes"), Outcome("shows", "C Panel")))),
    ],
)
def test_steps_are_parsed(line, step):
    assert parse_step(line) == step


@pytest.mark.parametrize("line", ["jump 3", "click", "click OK -> vanishes", "key F1 -> opens"])
def test_a_malformed_step_is_refused(line):
    with pytest.raises(ScriptError, match=r"Write|Add"):
        parse_step(line)


def test_an_unknown_key_names_the_script(tmp_path):
    (tmp_path / "x.toml").write_text('colour = "red"')
    with pytest.raises(ScriptError, match=r"x\.toml.*colour"):
        load_script(tmp_path / "x.toml")


def test_an_unknown_id_lists_the_known_ones():
    result = CliRunner().invoke(main, ["v99"])
    assert result.exit_code == 2
    assert "'v99'" in result.output
    assert "v12" in result.output


def test_frames_merge_into_intervals():
    menu = Sight("menu", "File", Box(0, 0, 9, 9))
    dialog, moved = (Sight("dialog", "Open Dialog", Box(x, 0, 9, 9)) for x in (0, 5))
    timeline = Timeline()
    timeline.add_frame([menu])
    timeline.add_frame([menu])
    timeline.choose("File", "File-Open")
    for sights in ([dialog], [moved], [], [menu]):
        timeline.add_frame(sights)
    assert [(cue["name"], cue["begin"], cue["end"], cue.get("chosen")) for cue in timeline.cues] == [
        ("File", 0, 0.2, "File-Open"),
        ("Open Dialog", 0.2, 0.3, None),
        ("Open Dialog", 0.3, 0.4, None),
        ("File", 0.5, 0.6, None),
    ]


def test_covers_add_up_but_overlaps_count_once():
    panel, left, right = Box(10, 10, 100, 100), Box(0, 0, 60, 200), Box(60, 0, 200, 200)
    assert hidden(panel, [left, right])
    assert not hidden(panel, [left, left, Box(0, 0, 5, 5)])


def test_a_window_beyond_the_screen_is_hidden():
    assert hidden(Box(120, 10, 30, 30).clip(Box(0, 0, 100, 100)), [])


def test_items_are_matched_to_their_popup():
    items = [Node(1, "menu item", box=Box(102, 52, 96, 20)), Node(2, "menu item", box=Box(102, 128, 96, 20))]
    assert fills(items, Box(100, 50, 100, 100))
    assert fills(items, Box(100, 50, 100, 60))  # it scrolls
    assert not fills(items, Box(100, 50, 100, 300))
    assert not fills(items, Box(200, 50, 100, 100))


def test_widgets_are_found_by_caption_tooltip_or_order():
    label = Node(1, "label", "Width:", box=Box(0, 0, 9, 9))
    width = Node(2, "spin button", label="Width:", box=Box(10, 0, 9, 9))
    height = Node(3, "spin button", description="How tall it is", box=Box(10, 10, 9, 9))
    dialog = Node(0, "dialog", children=[height, label, width])
    found = [find_widget(dialog, target) for target in ("Width", "How tall", "spin button#2", "spin button#3")]
    assert found == [width, height, height, None]


def test_the_pointer_eases_to_its_target():
    points = glide((0, 0), (300, 0), bow=0.1, seconds=1)
    assert (len(points), points[-1]) == (FPS * MOVES_PER_FRAME, (300, 0))
    strides = np.diff([x for x, _ in points])
    assert max(strides[0], strides[-1]) < strides[len(strides) // 2] / 3


def test_clips_are_laid_at_their_times(tmp_path):
    write_track(tmp_path / "a.wav", [(1.0, np.full(3, 7, np.int16))], duration=2)
    with wave.open(str(tmp_path / "a.wav")) as file:
        samples = np.frombuffer(file.readframes(3 * RATE), np.int16)
    assert (len(samples), list(np.flatnonzero(samples))) == (2 * RATE, [RATE, RATE + 1, RATE + 2])


@each_script
def test_a_script_names_only_what_exists(script):
    load_profile(script.app).app().values(script.look)
    assert all(name in PICTURES or (DRAWINGS / name).exists() for name in script.pictures + script.nearby)
    named = {outcome.name for step in script.steps for outcome in step.outcomes}
    named |= {step.argument.replace(" > ", "-") for step in script.steps if step.verb == "menu"}
    assert named - {"", "unknown"} - set(concepts(script.app)) == set()


@pytest.mark.parametrize("feature", [opened, lambda it: {it.look.theme}, lambda it: {it.look.layout}])
def test_evaluation_shares_no_dialog_theme_or_layout_with_the_demos(feature):
    seen = set().union(*map(feature, DEMOS))
    assert set().union(*(feature(script) for script in EVALUATION if script.app == "gimp")) & seen == set()


@each_script
def test_the_truth_uses_the_packs_names_and_stays_in_bounds(script):
    truth, pack = truth_of(script), concepts(script.app)
    for cue in truth["cues"]:
        assert cue["name"] is None or pack[cue["name"]]["type"] == cue["type"]
        assert 0 <= cue["begin"] < cue["end"] <= truth["duration"]
        if cue["box"]:
            assert Box(*cue["box"]).clip(Box(0, 0, truth["width"], truth["height"])) == Box(*cue["box"])
    tools = [cue for cue in truth["cues"] if cue["type"] == "tool"]
    assert all(first["end"] == second["begin"] for first, second in itertools.pairwise(tools))


@each_script
def test_a_recording_is_of_its_script(script):
    truth, files = truth_of(script), files_of(script)
    assert [line.text for line in pysubs2.load(str(files.subtitles))] == script.sentences
    chosen = [cue["chosen"] for cue in truth["cues"] if "chosen" in cue]
    assert chosen == [step.argument.replace(" > ", "-") for step in script.steps if step.verb == "menu"]
    assert opened(script) - {"unknown"} <= {cue["name"] for cue in truth["cues"]}
    with av.open(str(files.video)) as video:
        picture = video.streams.video[0]
        assert video.metadata["title"] == script.title
        assert [stream.codec_context.name for stream in video.streams] == ["h264", "aac"]
        assert (picture.width, picture.height, picture.format.name) == (truth["width"], truth["height"], "yuv420p")
        assert picture.frames == round(truth["duration"] * FPS)
    assert 45 <= truth["duration"] <= 90


def test_the_twelve_demos_are_small():
    assert [script.id for script in DEMOS] == [f"v{number}" for number in range(1, 13)]
    assert sum(files_of(script).video.stat().st_size for script in DEMOS) <= 18e6


def test_v12_shows_a_dialog_with_a_shortcut_around_34_seconds():
    cues, pack = truth_of(DEMOS[-1])["cues"], concepts("gimp")
    [dialog] = [cue for cue in cues if cue["type"] == "dialog" and cue["begin"] < 30 and cue["end"] > 38]
    assert any(pack[opener]["shortcut"] for opener in pack[dialog["name"]]["opened_by"].split("|"))

"""The harvester's reading of widget trees. Only the last test needs an app and a display."""

import itertools
import shutil

import pytest
from PIL import Image, ImageDraw, ImageFont

from kg.concepts import Concept
from kg.errors import CuegraphError
from tools.desktop import DesktopError, Look, Node, launch, load_app
from tools.desktop.places import holds, middle
from tools.harvest.assemble import sentence, without_paths
from tools.harvest.captures import Capture, Page, Store
from tools.harvest.glossary import merge_glossary
from tools.harvest.keys import from_binding, key_concept, split_tooltip
from tools.harvest.menus import entries, plan
from tools.harvest.options import read_options
from tools.harvest.painted import PaintedCaptions, caption_strip
from tools.harvest.recipe import MenuRules, OptionRules, load_recipe
from tools.harvest.steps import select
from vision.boxes import Box

ids = itertools.count(1)


def widget(role, name="", *children, box=(0, 0, 400, 300), **facts):
    node = Node(
        next(ids), role, name, box=Box(*box), children=list(children), **{"states": frozenset({"visible"})} | facts
    )
    for child in children:
        child.parent = node
    return node


def page(*children):
    return Page(widget("dialog", "", *children), Image.new("RGB", (400, 300), "gray"))


def options(*children, painted=""):
    found = read_options([page(*children)], OptionRules(by_value={"^pixels$": "Unit"}), lambda picture: painted)
    return [f"{option.caption} {option.widget}" for option in found]


@pytest.mark.parametrize(
    ("binding", "keys"),
    [
        ("s;<Alt>f:s;<Primary><Shift><Alt>s", "Ctrl+Alt+Shift+S"),
        ("s;<Alt>f:s;", ""),
        ("", ""),
        (";;<Primary>semicolon", "Ctrl+;"),
        (";;<Shift>Page_Up", "Shift+Page Up"),
        (";;<Primary>ISO_Left_Tab", "Ctrl+Shift+Tab"),
    ],
)
def test_accelerators_are_spelled_in_one_order(binding, keys):
    assert from_binding(binding) == keys


def test_a_plus_key_is_not_a_combination():
    assert (key_concept("+").type, key_concept("+").mac) == ("key", "")
    assert (key_concept("Ctrl++").type, key_concept("Ctrl++").mac) == ("shortcut", "Command++")


def test_only_keys_are_split_off_a_tooltip():
    assert split_tooltip("Export (Shift+Ctrl+E)") == ("Export", "Ctrl+Shift+E")
    assert split_tooltip("Offset (in pixels)") == ("Offset (in pixels)", "")


def test_a_tooltip_becomes_sentences():
    assert (
        sentence("Raise this layer\nShift  Move it to the top") == "Raise this layer. With Shift: Move it to the top."
    )


def test_menus_lose_placeholders_and_the_document_name():
    hidden = widget("menu", "Recent", widget("menu item", "Empty"), states=frozenset())
    file = widget("menu", "File", widget("menu item", "Overwrite a.png"), widget("separator"), hidden)
    rules = MenuRules(skip=["*-Empty"], rewrite={"^Overwrite .*": "Overwrite"})
    found = list(entries(widget("menu bar", "", file), rules))
    assert [entry.name for entry in found] == ["File", "File-Overwrite"]
    assert found[1].path == ("File", "Overwrite a.png")


def test_one_command_in_two_menus_is_one_dialog_and_a_namesake_is_another():
    menus = [
        widget("menu", name, widget("menu item", "Waves...", description=tooltip))
        for name, tooltip in [("A", "Ripples"), ("B", "Ripples"), ("C", "Animates")]
    ]
    surfaces = plan(list(entries(widget("menu bar", "", *menus), MenuRules())), load_recipe("gimp"))
    openers = {surface.name: surface.opened_by for surface in surfaces if "Waves" in surface.name}
    assert openers == {"Waves Dialog": ["A-Waves", "B-Waves"], "Waves (C) Dialog": ["C-Waves"]}


def test_a_field_takes_the_label_on_its_row_and_shares_it_with_its_slider():
    assert options(
        widget("label", "Width:", box=(0, 0, 50, 20)),
        widget("label", "Radius:", box=(0, 30, 50, 20)),
        widget("spin button", box=(200, 30, 50, 20)),
        widget("slider", box=(60, 30, 130, 20)),
        widget("spin button", box=(60, 0, 50, 20)),
        widget("combo box", "pixels", box=(120, 0, 50, 20)),
    ) == ["Radius Slider", "Width Text Box", "Unit Dropdown List"]


def test_a_painted_caption_is_used_unless_it_is_the_value():
    assert options(widget("spin button", box=(0, 0, 200, 20)), painted="Size") == ["Size Slider"]
    assert options(widget("combo box", "Cubic", box=(0, 0, 200, 20)), painted="Cubic") == []


def test_icon_buttons_are_named_by_tooltip_and_repeats_by_group():
    frames = [widget("panel", name, widget("check box", "Clockwise (Shift)")) for name in ("Source", "Target")]
    button = widget("push button", description="Delete this layer\nShift  Delete all")
    assert options(button, *frames) == [
        "Delete this layer Button",
        "Clockwise Check Box",
        "Clockwise (Target) Check Box",
    ]


def test_a_caption_is_cut_from_under_a_sliders_bar():
    slider = Image.new("L", (200, 20), 40)
    draw = ImageDraw.Draw(slider)
    draw.rectangle((0, 0, 20, 20), fill=110)
    draw.text((5, 4), "Opacity", fill=230, font=ImageFont.load_default(11))
    assert caption_strip(slider) is None  # no value to its right
    draw.text((165, 4), "50.0", fill=230, font=ImageFont.load_default(11))
    assert 35 < caption_strip(slider).width < 65


def test_a_reading_must_be_one_of_the_programs_strings(tmp_path):
    (tmp_path / "program").write_bytes(b"\x01Brush Size\0Abyss _policy:\0")
    captions = PaintedCaptions([str(tmp_path / "program")], tmp_path / "cache.json")
    readings = ["Size", "Abyss po1icy", "Unheard of", "50.0"]
    assert [captions.confirm(reading) for reading in readings] == ["Size", "Abyss policy", "", ""]


def test_selectors():
    tree = widget("frame", "", *(widget("panel", "", widget("label", name)) for name in ("One", "Two")))
    assert select(tree, "panel[-1] > label").name == "Two"
    assert select(tree, "label:^O > ..") is tree.children[0]
    assert select(tree, "panel[2]") is None


def test_a_capture_survives_the_store_and_loses_its_paths(tmp_path):
    shown = page(
        widget("label", "In /home/me/a.png", box=(10, 10, 90, 20)), widget("label", "a/b/c", box=(10, 50, 90, 20))
    )
    for spot in [(20, 20), (20, 60)]:
        shown.picture.putpixel(spot, (255, 0, 0))
    Store(tmp_path).save("A Dialog", Capture(shown.picture, [shown], ["Title"]))
    capture = Store(tmp_path).load("A Dialog")
    assert capture.pages[0].tree == shown.tree
    cleaned = without_paths(capture)
    assert (cleaned.getpixel((20, 20)), cleaned.getpixel((20, 60))) == ((128, 128, 128), (255, 0, 0))


def test_the_glossary_adds_and_merges_and_refuses_stale_rows(tmp_path):
    sheet = tmp_path / "glossary.csv"
    sheet.write_text(
        "name,type,is_a,aliases,description\n"
        "Filter,dialog,,,\nopened by Filters-*,,Filter,,Generic.\nBlur,,,soften,Ours.\n"
    )
    concepts = {"Blur": Concept("Blur", "dialog", description="Tooltip.", opened_by=("Filters-Blur",))}
    merge_glossary(concepts, sheet)
    blur = concepts["Blur"]
    assert (blur.is_a, blur.aliases, blur.description) == (("Filter",), ("soften",), "Ours. Tooltip.")
    with pytest.raises(CuegraphError, match=r"row 4 .'Blur'."):
        merge_glossary({}, sheet)


def test_unknown_apps_and_looks_name_the_choices():
    with pytest.raises(CuegraphError, match="gimp, inkscape"):
        load_recipe("paint")
    with pytest.raises(DesktopError, match=r"no theme 'Pink'.*Dark"):
        load_app("gimp").values(Look(theme="Pink"))


@pytest.mark.skipif(not all(map(shutil.which, ["gimp", "Xvfb", "openbox", "wmctrl"])), reason="needs GIMP and Xvfb")
def test_a_real_dialog_is_opened_read_and_closed():
    with launch("gimp", Look(1024, 768)) as desktop:
        desktop.activate(desktop.menu_item("File", "New"))
        window = desktop.wait_for_window("Create a New Image")
        tree = desktop.window_tree(window)
        assert tree.box == window.box
        assert holds(window.client, middle(tree.find("spin button", "Width").box))
        desktop.close(window)
        assert desktop.dialogs() == []
    assert desktop.process.poll() is not None
    assert not desktop.home.exists()

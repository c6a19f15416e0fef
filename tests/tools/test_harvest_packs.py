"""What the harvested packs promise."""

import re

import pytest

from kg.pack import read_pack

from support.samples import ROOT

FOLDERS = [ROOT / "packs/gimp", ROOT / "tools/evaluation/inkscape"]


@pytest.fixture(scope="module")
def gimp():
    return read_pack(FOLDERS[0])


def test_gimp_is_covered(gimp):
    catalog = gimp.catalog
    assert len(catalog) >= 2500
    assert (
        sum(bool(each.images and each.opened_by and catalog.children(each.name)) for each in catalog.of_type("dialog"))
        >= 150
    )
    assert all(
        catalog.matching(f"{item.caption} Panel")[0].images for item in catalog.children("Windows-Dockable Dialogs")
    )
    assert all(each.description for each in catalog.of_type("tool", "dialog", "panel"))


def test_each_toolbox_tool_has_options_and_icons_of_its_own(gimp):
    tools = [tool for tool in gimp.catalog.of_type("tool") if tool.images]
    assert len(tools) == 39
    assert all(gimp.catalog.children(tool.name) for tool in tools)
    assert len({icon for tool in tools for icon in gimp.images[tool.name]}) >= 5 * len(tools)


def test_a_dialog_is_linked_to_its_item_title_and_keys(gimp):
    dialog = gimp.catalog["Export As Dialog"]
    assert dialog.opened_by == ("File-Export As",)
    assert "Export Image" in dialog.aliases
    assert gimp.catalog[dialog.shortcut[0]].mac == "Command+Shift+E"


def test_inkscape_has_menus_shortcuts_and_tools():
    catalog = read_pack(FOLDERS[1]).catalog
    assert catalog["Path-Union"].shortcut == ("Ctrl++",)
    assert catalog["Rectangle Tool"].shortcut == ("R",)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_nothing_names_a_path_or_the_sample_picture(folder):
    assert not re.findall(r"/(?:tmp|home|usr)/|hills", (folder / "concepts.csv").read_text(encoding="utf-8"))

"""What sentences and tables state, and what only looks as if they did."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from manual_samples import concepts_of, written

from kg.manuals.document import Text
from kg.manuals.extraction.keys import keys_in


@pytest.fixture
def learned(tmp_path):
    return lambda page: concepts_of(written(tmp_path, "page.md", page))


@pytest.mark.parametrize(
    ("sentence", "leaf"),
    [
        ("Choose File > Export > Save As to keep a copy.", "File-Export-Save As"),
        ("Select View → Go to Line from the menu bar.", "View-Go to Line"),
        ("Click `File` -> `Open…` -> Navigate to your folder.", "File-Open"),
        ("Choose **Format - Page Style**.", "Format-Page Style"),
        ("Use {menuselection}`Shape --> Run last step` again.", "Shape-Run last step"),
        ('Use the command "File/Make Template" on it.', "File-Make Template"),
        ("Click **Undo** in the **Edit** menu.", "Edit-Undo"),
        ("Right-click the shape and choose **Flip**.", "Context Menu-Flip"),
        ("Right-click on `Roads` -> `Export` -> `Save As`.", "Context Menu-Export-Save As"),
    ],
)
def test_menu_paths(learned, sentence, leaf):
    steps = leaf.split("-")
    assert list(learned(sentence)) == ["-".join(steps[: end + 1]) for end in range(len(steps))]


@pytest.mark.parametrize(
    "sentence",
    [
        "If Width > Height, the page is turned.",
        "Put it in `data` > `temp`.",
        "The route is Oslo → Bergen.",
        "Option A is the cheaper one, and Shift-click extends it.",
        "Type the sum in cell F2.",
        "Select **Zanzibar** and then **never** look back.",
        "The left window shows it.",
        "```\nChoose File > Open or press Ctrl+O\n```",
    ],
)
def test_what_names_nothing(learned, sentence):
    assert learned(sentence) == {}


@given(
    st.permutations(["Ctrl", "Alt", "Shift"]),
    st.integers(1, 3),
    st.sampled_from(["+", "-", " + "]),
    st.sampled_from([("s", "S"), ("F12", "F12"), ("PgUp", "Page Up"), ("Return", "Enter"), ("[", "["), ("+", "+")]),
    st.sampled_from([str, str.upper]),
)
def test_a_shortcut_has_one_name_however_it_is_written(modifiers, count, joint, key, case):
    name = "+".join([*(each for each in ("Ctrl", "Alt", "Shift") if each in modifiers[:count]), key[1]])
    sentence = f"Press {case(joint.join([*modifiers[:count], key[0]]))} to do it."
    assert [each.name for each in keys_in(Text(sentence))] == [name]


def test_keys_go_with_their_own_command(learned):
    concepts = learned(
        "To search, use **Edit > Find** or Ctrl-F / Cmd-F, and to swap, use **Edit > Replace** (Ctrl+R).\n\n"
        "Choose **Edit > Rename** and press Ctrl+A to select the old name.\n"
    )
    assert [concepts[f"Edit-{each}"].shortcut for each in ("Find", "Replace", "Rename")] == [
        ("Ctrl+F",),
        ("Ctrl+R",),
        (),
    ]
    assert concepts["Ctrl+F"].mac == "Command+F" and "Command+F" not in concepts


def test_lists_of_keys_in_either_order(learned):
    concepts = learned("- Zoom in : Ctrl+Plus\n- **F2**: rename\n- Windows: Ctrl+Q\n\nCtrl+D\n: Duplicate line\n")
    assert {name: each.shortcut for name, each in concepts.items() if each.type == "action"} == {
        "Zoom in": ("Ctrl++",), "Rename": ("F2",), "Duplicate line": ("Ctrl+D",),
    }  # fmt: skip


def test_a_command_opens_the_dialog_of_its_subsection(learned):
    concepts = learned("# Paper\n\nSets the sheet's size. Choose **File > Paper…**.\n\n## The Page Setup dialog\n")
    assert {name: each.opened_by for name, each in concepts.items() if each.type == "dialog"} == {
        "Page Setup Dialog": ("File-Paper",)
    }


def test_a_row_joins_the_menu_item_of_its_name(learned):
    concepts = learned(
        "Choose **File > Save As**.\n\n| Windows | macOS | Command | What it does |\n|-|-|-|-|\n"
        "| Ctrl+Shift+S | ⇧⌘S | Save as… | Writes a copy under a new name |\n"
        "| F5 | F5 | Redraw | Paints it all again |\n"
    )
    assert concepts["File-Save As"].shortcut == ("Ctrl+Shift+S",)
    assert concepts["File-Save As"].description == "Writes a copy under a new name."
    assert concepts["Ctrl+Shift+S"].mac == "Command+Shift+S"
    assert (concepts["Redraw"].type, concepts["Redraw"].shortcut) == ("action", ("F5",))


def test_a_control_belongs_to_the_window_that_is_spoken_of(learned):
    concepts = learned(
        "# Posters\n\n1. Choose **File > Print…**.\n2. Tick **Center**.\n"
        "3. In the **Layers** panel, click the **Lock** button to keep it from moving.\n\n"
        "# Grow\n\nThe **Grow** tool widens a shape. Choose **Edit > Grow**.\n\n"
        "- **Distance**: see below.\n- **Corners**: how sharp bends are drawn.\n\n"
        "Set **Distance** to 5. The **Distance** slider sets how far the outline moves.\n"
    )
    assert {name: each.description for name, each in concepts.items() if each.type == "option"} == {
        "Print Dialog#Center": "",
        "Layers Panel#Lock Button": "In the Layers panel, click the Lock button to keep it from moving.",
        "Grow Dialog#Corners": "How sharp bends are drawn.",
        "Grow Dialog#Distance Slider": "The Distance slider sets how far the outline moves.",
    }


def test_a_path_that_begins_in_the_middle_and_a_typo(learned):
    concepts = learned(
        "Choose **Edit > Transform > Rotate**. Choose **Edit > Tranform > Flip**. Choose **Transform > Shear**.\n\n"
        "Choose **Edit > Compose**. Choose **Edit > Decompose**. Choose **Edit > Recompose**."
    )
    assert {name.removeprefix("Edit-") for name in concepts} == {
        "Edit", "Transform", "Transform-Rotate", "Transform-Flip", "Transform-Shear", "Compose", "Decompose",
        "Recompose",
    }  # fmt: skip

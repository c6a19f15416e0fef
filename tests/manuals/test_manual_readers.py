"""Each format gives the same passages and concepts, and a bad file gives its cause."""

import codecs
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from manual_samples import (
    HTML,
    MARKDOWN,
    PLAIN,
    RST,
    concepts_of,
    passages_of,
    texts_of,
    write_pdf,
    write_word,
    written,
)
from openpyxl import Workbook

from kg.errors import BadInputError
from kg.manuals.folders import Folder
from kg.manuals.links import checked_url, link_to
from kg.manuals.passages import MAX_LENGTH, MAX_PROCEDURE_LENGTH

TEXTS = {".md": MARKDOWN, ".rst": RST, ".html": HTML, ".txt": PLAIN}
WRITERS = {".docx": write_word, ".pdf": write_pdf}


@pytest.mark.parametrize("suffix", [*TEXTS, *WRITERS])
def test_every_format_says_the_same(tmp_path, suffix):
    path = written(tmp_path, f"guide{suffix}", TEXTS.get(suffix, ""))
    WRITERS.get(suffix, lambda _: None)(path)
    concepts = concepts_of(path)
    assert concepts.keys() == {
        "Shape", "Shape-Grow", "Ctrl+G", "Grow Dialog", "Grow Dialog#Distance", "Scatter Dialog",
        "Scatter Dialog#Distance",
    }  # fmt: skip
    assert concepts["Shape-Grow"].shortcut == ("Ctrl+G",)
    assert concepts["Grow Dialog"].opened_by == ("Shape-Grow",)
    assert concepts["Grow Dialog"].description == "Makes each shape larger on all sides."
    assert concepts["Grow Dialog#Distance"].description == "How far the outline moves, in pixels."
    assert concepts["Scatter Dialog#Distance"].description == "The least gap between two copies."
    first, *_, last = passages_of(path)
    assert first["headings"] == ["The Grow dialog"]
    assert first["anchor"] == {".pdf": "page=1", ".txt": "", ".docx": ""}.get(suffix, "the-grow-dialog")
    assert (last["kind"], last["text"]) == ("note", "Warning: Locked shapes stay where they are.")


@pytest.mark.parametrize("suffix", TEXTS)
def test_files_as_windows_saves_them(tmp_path, suffix):
    text = TEXTS[suffix].replace("→", "&rarr;")
    clean = passages_of(written(tmp_path, f"clean{suffix}", text))
    for data in (codecs.BOM_UTF8 + text.encode(), text.replace("\n", "\r\n").encode("utf-16"), text.encode("cp1252")):
        assert passages_of(written(tmp_path, f"saved{suffix.upper()}", data)) == clean


@pytest.mark.parametrize(
    "source",
    [
        "```{warning}\n:class: dropdown\nSave first.\n```",
        "::::{grid} 2\n:::{admonition}\n:class: warning\nSave first.\n:::\n::::",
        "!!! warning\n    Save first.",
        '??? warning "Warning"\n    Save first.',
        '{% hint style="warning" %}\nSave first.\n{% endhint %}',
        "import Tabs from '@theme/Tabs';\n\n:::warning\nSave first.\n:::",
        "% a comment\n(target)=\n> [!WARNING]\n> Save first.",
    ],
)
def test_the_warnings_of_each_flavour_of_markdown(tmp_path, source):
    (passage,) = passages_of(written(tmp_path, "page.md", f"---\ntitle: 'Saving: a guide'\nid: 4\n---\n{source}\n"))
    assert (passage["headings"], passage["text"]) == (["Saving: a guide"], "Warning: Save first.")


@pytest.mark.parametrize(
    "source",
    [
        '=== "Linux"\n\n    Press ++ctrl+q++ to quit.',
        "````{tab-set}\n```{tab-item} Linux\nPress {kbd}`ctrl+q` to quit.\n```\n````",
        '{% tabs %}\n{% tab title="Linux" %}\nPress `ctrl+q` to quit.\n{% endtab %}\n{% endtabs %}',
        '<Tabs>\n  <TabItem value="l" label="Linux">\n    Press **ctrl+q** to quit.\n  </TabItem>\n</Tabs>',
    ],
)
def test_a_tab_heads_its_text(tmp_path, source):
    path = written(tmp_path, "page.md", f"## Leaving {{#bye}}\n\n{source}\n")
    (passage,) = passages_of(path)
    assert [passage[key] for key in ("headings", "anchor", "text")] == [
        ["Leaving", "Linux"], "bye", "Press ctrl+q to quit.",
    ]  # fmt: skip
    assert list(concepts_of(path)) == ["Ctrl+Q"]


def test_procedures_and_rows_keep_their_sense(tmp_path):
    page = "To print:\n\n3. Pick a size.\n4. Wait.\n\n| Format | Keeps layers |\n|-|-|\n| Flat | No |\n| Deep | Yes |\n"
    assert texts_of(written(tmp_path, "page.md", page)) == [
        "To print:\n3. Pick a size.\n4. Wait.",
        "Format: Flat; Keeps layers: No",
        "Format: Deep; Keeps layers: Yes",
    ]
    spanning = "<table><tr><th>Kind<th>Name<tr><td rowspan=2>Soft<td>Chalk<tr><td>Wax</table>"
    assert texts_of(written(tmp_path, "page.html", spanning)) == ["Kind: Soft; Name: Chalk", "Kind: Soft; Name: Wax"]


def test_a_pdf_loses_its_running_lines_and_knows_its_pages(tmp_path):
    pages = [[(True, f"The {name} brush"), (False, f"It paints like {name}.")] for name in ("ink", "wax", "oil")]
    write_pdf(tmp_path / "book.pdf", pages)
    assert [(each["anchor"], each["text"]) for each in passages_of(tmp_path / "book.pdf")] == [
        ("page=1", "It paints like ink."), ("page=2", "It paints like wax."), ("page=3", "It paints like oil."),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "sheet",
    [
        "Action,Shortcut\nZoom in,Ctrl++\nRename,F2\n",
        "Keys of Sketch;\n;\nSHORTCUT;Command\nctrl + +;Zoom in\nf2;Rename\n",
        "Zoom in\tCtrl+Plus\nRename\tF2\n",
        None,
    ],
)
def test_a_sheet_of_shortcuts(tmp_path, sheet):
    path = written(tmp_path, "keys.csv" if sheet else "keys.xlsx", sheet or "")
    if not sheet:
        book = Workbook()
        for row in (("Action", "Shortcut"), ("Zoom in", "Ctrl++"), ("Rename", "F2")):
            book.active.append(row)
        book.save(path)
    actions = {name: each.shortcut for name, each in concepts_of(path).items() if each.type == "action"}
    assert actions == {"Zoom in": ("Ctrl++",), "Rename": ("F2",)}


def test_nothing_outside_the_folder_is_read(tmp_path):
    secret = written(tmp_path, "secret.txt", "Private words.")
    written(tmp_path, "secret.png", "x")
    docs = tmp_path / "docs"
    rst = f".. include:: {secret}\n\n.. raw:: html\n   :file: {secret}\n\n"
    rst += f".. csv-table::\n   :file: {secret}\n\nOpen text."
    markdown = f'```{{include}} {secret}\n```\n\n--8<-- "{secret}"\n\nOpen text.'
    page = f'<?xml version="1.0"?><!DOCTYPE p [<!ENTITY e SYSTEM "{secret.as_uri()}">]><p>Open text.</p><p>&e;</p>'
    for name, source in (("a.rst", rst), ("b.md", markdown), ("c.xhtml", page)):
        found = " ".join(texts_of(written(docs, name, source)))
        assert "Open text." in found and "Private" not in found
    for name, target in (("link.md", secret), ("up", tmp_path), ("link.png", tmp_path / "secret.png")):
        (docs / name).symlink_to(target)
    os.mkfifo(docs / "pipe.md")
    written(docs, "_build/a.html", "A copy.")
    written(docs, "static/img/own.png", "x")
    folder = Folder(docs.resolve())
    pages, problems = folder.pages()
    assert (pages, sorted(problems)) == (["a.rst", "b.md", "c.xhtml"], ["link.md", "up"])
    outside = ("../secret.png", "link.png", "up/secret.png", str(tmp_path / "secret.png"), "file:secret.png")
    assert [folder.picture("b.md", each) for each in outside] == [""] * len(outside)
    assert folder.picture("b.md", "/img/own.png?v=2") == "static/img/own.png"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"%PDF-1.4 cut short", "is damaged"),
        ("a.docx", b"not a zip", "not a Word file"),
        ("a.doc", b"old", "Save it as .docx"),
        ("a.md", bytes(200), "not text"),
        ("a.html", b"<div>" * 5000 + b"deep", "nested too deeply"),
        ("a.rst", b"x" * 10_001, "line 1, is over the limit"),
        ("a.txt", b"x" * 20_000_001, "limit of 20 MB"),
        ("a.csv", b"city,people\nOslo,7\n", "not a sheet of shortcuts"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(tmp_path, name, data, cause):
    with pytest.raises(BadInputError, match=cause):
        passages_of(written(tmp_path, name, data))


def test_a_scan_is_refused(tmp_path):
    write_pdf(tmp_path / "scan.pdf", [[]], picture=[[0, 1], [1, 0]])
    with pytest.raises(BadInputError, match="may be a scan"):
        passages_of(tmp_path / "scan.pdf")


def test_links():
    site = "https://example.org/d"
    assert link_to("", "a.md", "x") is None
    assert link_to(site, "my page/a.rst", "x") == f"{site}/my%20page/a.html#x"
    assert link_to(f"{site}/{{page}}/", "use/index.md", "") == f"{site}/use/"
    assert link_to(f"{site}/{{page}}/", "index.md", "x") == f"{site}/#x"
    assert link_to(f"{site}/book.pdf", "local.pdf", "page=3") == f"{site}/book.pdf#page=3"
    with pytest.raises(BadInputError, match="not a web address"):
        checked_url("javascript:go()")


PIECES = [
    "\n", "\n\n", " ", "   ", "\t", "# ", "**", "`", "```{note}\n", "```", ":::", "| ", "|-|-|\n", "- ", "1. ", ": ",
    ".", ".. note:: ", ".. tab:: ", ":kbd:`", "|x|", "====\n", "<table>", "<tr>", "<td>", "<dl>", "<dt>", "<dd>",
    "<h2>", "<b>", "</b>", "<kbd>", "<ol>", "<li>", "<details>", "<summary>", "![](a.png)", " > ", " - ", "Ctrl", "+",
    "F2", "File", "Save As…", "the Grow dialog", "Choose ", "right-click ", " button", " menu", " or ", '"', ",", "é",
    "\x1b",
]  # fmt: skip


@pytest.mark.parametrize("suffix", TEXTS)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_markup_gives_sound_concepts(tmp_path_factory, suffix, source):
    path = written(tmp_path_factory.getbasetemp(), f"any{suffix}", source)
    passages, concepts = passages_of(path), concepts_of(path)
    assert len({each["id"] for each in passages}) == len(passages)
    assert all(each["text"].strip() for each in passages)
    assert all(target in concepts for each in concepts.values() for _, target in each.links())


WORD = st.text("abcdé", min_size=2, max_size=12)
PARAGRAPH = st.tuples(
    st.sampled_from(["", "- ", "1. ", "> "]),
    st.lists(st.lists(WORD, min_size=1, max_size=9).map(" ".join), min_size=1, max_size=4),
    st.integers(1, 40),
    st.sampled_from([" ", ". A"]),
)


@given(st.lists(PARAGRAPH, min_size=1, max_size=5))
def test_passages_are_short_and_lose_no_word(tmp_path_factory, paragraphs):
    source = "\n\n".join(lead + joint.join(parts * times) for lead, parts, times, joint in paragraphs)
    passages = passages_of(written(tmp_path_factory.getbasetemp(), "long.md", source))
    assert re.findall("[a-dé]+", " ".join(each["text"] for each in passages)) == re.findall("[a-dé]+", source)
    for each in passages:
        longest = MAX_PROCEDURE_LENGTH if each["kind"] == "procedure" else MAX_LENGTH
        assert len(each["text"]) <= longest

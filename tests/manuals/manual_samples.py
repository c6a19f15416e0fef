"""One small, made-up manual, written in each format."""

import zipfile
from html import escape

from kg.manuals.assembly.concepts import assemble
from kg.manuals.findings import read_page

MARKDOWN = """# The Grow dialog

Makes each shape larger on all sides.

To open it, choose **Shape > Grow…** or press <kbd>Ctrl</kbd>+<kbd>G</kbd>.

Distance
: How far the outline moves, in pixels.

# The Scatter dialog

Spreads copies over the page. The seed decides where each of them lands.

Distance
: The least gap between two copies.

> [!WARNING]
> Locked shapes stay where they are.
"""
RST = """The Grow dialog
===============

Makes each shape larger on all sides.

To open it, choose :menuselection:`&Shape --> Grow...` or press :kbd:`Ctrl-G`.

Distance
    How far the outline moves, in pixels.

The Scatter dialog
==================

Spreads copies over the page.

Distance
    The least gap between two copies.

.. warning:: Locked shapes stay where they are.
"""
HTML = """<html><head><title>Site</title><script>var menu = "File > Never";</script></head><body>
<nav><a href="a.html">Home</a> &gt; <b>Guide</b> is where you are</nav><div class="sidebar">Latest news</div>
<h1 id="the-grow-dialog">The Grow dialog<a class="headerlink" href="#x">¶</a></h1>
<p>Makes each shape {% if big %}larger{% endif %} on all sides.{{ page.note }}
<p>To open it, choose <span class="guimenu">Shape</span> → <span class="guimenuitem">Grow…</span>
or press <span class="keycap">Ctrl</span>+<span class="keycap">G</span>.
<dl><dt>Distance<dd>How far the outline moves, in pixels.</dl>
<h1>The Scatter dialog</h1><p>Spreads copies over the page.
<dl><dt>Distance<dd>The least gap between two copies.</dl>
<div class="warning"><table><tr><th>Warning<tr><td>Locked shapes stay where they are.</table></div>
<footer>All rights reserved</footer></body></html>"""
# Whether each paragraph is a heading, and its text.
PARAGRAPHS = [
    (True, "The Grow dialog"),
    (False, "Makes each shape larger on all sides."),
    (False, "To open it, choose Shape > Grow... or press Ctrl+G."),
    (False, "Distance"),
    (False, "How far the outline moves, in pixels."),
    (True, "The Scatter dialog"),
    (False, "Spreads copies over the page."),
    (False, "Distance"),
    (False, "The least gap between two copies."),
    (False, "Warning: Locked shapes stay where they are."),
]
PLAIN = "\n\n".join(f"{text}\n{'=' * len(text)}" if heading else text for heading, text in PARAGRAPHS)


def write_word(path):
    style = '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>'
    body = "".join(f"<w:p>{style * heading}<w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for heading, text in PARAGRAPHS)
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>')


def write_pdf(path, pages=(PARAGRAPHS,), picture=None):
    """Each page has a running header and its number."""
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    with rc_context({"pdf.fonttype": 42}), PdfPages(path) as document:
        for number, paragraphs in enumerate(pages, 1):
            figure = Figure((8, 11))
            for at, (heading, text) in enumerate(paragraphs):
                figure.text(0.1, 0.9 - 0.04 * at, text, size=16 if heading else 10)
            if len(pages) > 1:
                figure.text(0.1, 0.97, "Sketch handbook", size=10)
                figure.text(0.5, 0.03, str(number), size=10)
            if picture is not None:
                figure.figimage(picture, 100, 100)
            document.savefig(figure)


def written(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def concepts_of(*paths):
    layer = assemble((read_page(path, path.name)[1], lambda _: None) for path in paths)
    return {each.name: each for each in layer.concepts}


def passages_of(path):
    return read_page(path)[0]


def texts_of(path):
    return [each["text"] for each in passages_of(path)]

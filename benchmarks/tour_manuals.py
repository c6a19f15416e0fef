"""A small job that runs every query about manuals."""

from pathlib import Path

from PIL import Image

from kg.graph import Graph
from kg.manuals.lookup import passages_by_meaning, passages_by_words, passages_explaining
from tutorials.coverage import coverage
from tutorials.manuals.adding import add_manuals, remove_manual

PAGE = """# The Blur dialog

Softens the picture. Click the ![](dice.png) **Randomize** button to try another pattern.
"""


def life_of_a_manual(graph: Graph, folder: Path, app: str) -> None:
    """It leaves the app's concepts as they were."""
    manual = folder / "manual"
    manual.mkdir()
    (manual / "blur.md").write_text(PAGE, encoding="utf-8")
    Image.new("RGB", (24, 24)).save(manual / "dice.png")
    add_manuals(graph, [manual], app)
    passages_explaining(graph, app, "Blur Dialog")
    passages_by_words(graph, app, "soften")
    passages_by_meaning(graph, app, "make it less sharp")
    coverage(graph, app)
    remove_manual(graph, manual.name, app)

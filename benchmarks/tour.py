"""Small jobs that between them run every query, in a graph that already holds the GIMP pack and its demos."""

from pathlib import Path

from PIL import Image

from benchmarks.synthetic import PACK
from benchmarks.tour_manuals import life_of_a_manual
from kg.catalog import load_catalog, load_pack_from_graph
from kg.editing import rename_concept
from kg.embeddings import load_embeddings
from kg.graph import Graph
from kg.loading import load_pack
from kg.migrations import GRAPH_FORMAT
from kg.pack import read_pack
from kg.reports import describe
from qa import corrections
from qa.answering import Answerer
from qa.search import search
from tutorials import store
from tutorials.coverage import coverage
from tutorials.importing import import_files
from tutorials.ingest.demos import load_demos, seen_file

APP, VIDEO, DIALOG = "tour", "tour", "New Layer Dialog"
SHEET = f"""name,type,belongs_to,description,images
{DIALOG},dialog,,Adds a layer.,layer.png
Opacity Slider,option,{DIALOG},Sets how much shows through.,
"""
EDITED_SHEET = f"name,type,description\n{DIALOG},dialog,Adds an empty layer.\n"
QUESTIONS = f"video,t,question,answer\n{VIDEO},34,What is this?,{DIALOG}\n"


def ask_and_search(graph: Graph) -> None:
    """As a new process does."""
    with Graph(graph.settings) as connected:
        Answerer(connected).ask("v12", "What is this dialog?", 34)
        search(connected, "layer mask")


def life_of_an_app(graph: Graph, folder: Path) -> None:
    """A two-concept app with one video, whose cost should not depend on what else the graph holds."""
    sheet, demo = folder / "concepts.csv", PACK / "videos" / "v12.mp4"
    sheet.write_text(SHEET, encoding="utf-8")
    Image.new("RGB", (40, 30)).save(folder / "layer.png")
    (folder / "videos").mkdir()
    for path in (demo, demo.with_suffix(".vtt"), seen_file(demo)):
        (folder / "videos" / path.name.replace(demo.stem, VIDEO)).write_bytes(path.read_bytes())
    (folder / "train.csv").write_text(QUESTIONS, encoding="utf-8")

    load_pack(graph, read_pack(sheet, APP))
    load_demos(graph, folder, APP)
    import_files(graph, [folder / "train.csv"], APP)
    life_of_a_manual(graph, folder, APP)
    catalog = load_catalog(graph, APP)
    load_embeddings(graph, catalog, "deepwalk")
    describe(graph, catalog, catalog[DIALOG])
    coverage(graph, APP)
    load_pack_from_graph(graph, APP)
    graph.read("image", app=APP, name="layer.png")
    graph.read("concept_browse", id=f"{APP}/{DIALOG}")
    graph.write("format_write", format=GRAPH_FORMAT)

    corrections.note_unanswered(graph, VIDEO, 34, "Why?")
    corrections.dismiss_unanswered(
        graph, VIDEO, next(e["key"] for e in corrections.list_unanswered(graph) if e["video"] == VIDEO)
    )
    corrections.remove_correction(graph, VIDEO, corrections.correct(graph, VIDEO, 34, "Why?", DIALOG)["number"])

    rename_concept(graph, APP, DIALOG, "Add Layer Dialog")
    # What an upgrade runs, which changes nothing here.
    graph.write("format_lock")
    graph.read("image_sums", app=APP)
    graph.write("format_2_app", app=APP, demos=[])
    graph.write("format_raise", format=GRAPH_FORMAT)

    sheet.write_text(EDITED_SHEET, encoding="utf-8")
    load_pack(graph, read_pack(sheet, APP))
    store.relink(graph, APP)
    store.remove_video(graph, VIDEO, drop_questions=True)

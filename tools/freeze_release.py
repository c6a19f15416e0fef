"""Have a released commit write a small library, and keep its backup for the tests of upgrading.

Run it once for each format version, in a checkout with its history: python -m tools.freeze_release COMMIT FORMAT
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import click
from PIL import Image

ROOT = Path(__file__).parent.parent
SHEET = """\
name,type,belongs_to,shortcut,opened_by,aliases,description,images
Layer,menu,,,,,,
Layer-New Layer,menu,Layer,Ctrl+Shift+N,,,Adds a layer.,
New Layer Dialog,dialog,,,Layer-New Layer,Create a New Layer,Sets up a new layer.,images/layer.png
New Layer Dialog#Opacity Slider,option,New Layer Dialog,,,,Sets how much shows through.,
Layers Panel,panel,,,,,Lists the layers.,
Crop Tool,tool,,C,,,Cuts away the edges.,
"""
ADDITION = "name,type,aliases,description\nCrop Tool,tool,cutter,\nOur Plug-in Dialog,dialog,,Made here.\n"
QUESTIONS = "video,t,question,answer\nlesson,34,what is this box,New Layer Dialog\n"
CORRECTING = """
from kg.graph import connect
from qa.corrections import correct, note_unanswered
with connect() as graph:
    correct(graph, "lesson", 34, "Who made this?", "Our Plug-in Dialog")
    correct(graph, "lesson", 34, "where is it?", "Layers Panel", "What is this dialog?")
    correct(graph, "lesson", 10, "Is it free?", None)
    note_unanswered(graph, "lesson", 20, "Why is mine slow?")
"""
ASKED = ["What is this dialog?", "How do I open this dialog?", "Who made this?", "how do I make it see-through"]


@click.command(help=__doc__)
@click.argument("commit")
@click.argument("version", type=int)
def main(commit: str, version: int) -> None:
    target = ROOT / "tests" / "released" / f"format-{version}"
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        work, code = Path(name), Path(name) / "code"
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(code, filter="data")
        environment = os.environ | {"CUEGRAPH_HOME": str(work / "home"), "PYTHONPATH": str(code)}

        def python(*arguments: str | Path) -> bytes:
            return subprocess.run(
                [sys.executable, *arguments], cwd=work, env=environment, check=True, stdout=subprocess.PIPE
            ).stdout

        def cuegraph(*arguments: str | Path) -> bytes:
            return python(code / "cli.py", *arguments)

        (work / "images").mkdir()
        Image.new("RGB", (40, 30), "teal").save(work / "images" / "layer.png")
        for file, text in {"first.csv": SHEET, "more.csv": ADDITION, "train.csv": QUESTIONS}.items():
            (work / file).write_text(text, encoding="utf-8")
        shutil.copy(code / "packs/gimp/videos/v12.mp4", work / "lesson.mp4")
        try:
            cuegraph("kg", "load", "photoshop")
            cuegraph("kg", "load", "first.csv", "--app", "editor")
            for app in ("photoshop", "editor"):
                cuegraph("kg", "load", "more.csv", "--app", app, "--add")
            cuegraph("video", "add", "lesson.mp4", "--app", "editor", "--subtitles", code / "packs/gimp/videos/v12.vtt")
            cuegraph("data", "import", "train.csv", "--app", "editor")
            python("-c", CORRECTING)
            cuegraph("qa", "train", "--app", "editor", "--epochs", "1")
            answers = [json.loads(cuegraph("ask", "--video", "lesson", "--t", "34", "--json", each)) for each in ASKED]
            video = json.loads(cuegraph("video", "show", "lesson", "--json"))
            expected = {
                "answers": {each["question"]: [each["answer"]["name"], each["confidence"]] for each in answers},
                "stats": json.loads(cuegraph("kg", "stats", "--json")),
                "sentences": video["sentences"],
                "cues": [[cue["name"], cue["begin"], cue["end"], cue["box"]] for cue in video["cues"]],
            }
            (target / "expected.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")
            cuegraph("db", "backup", target / "backup.zip", "--overwrite")
        finally:
            cuegraph("db", "stop")


if __name__ == "__main__":
    main()

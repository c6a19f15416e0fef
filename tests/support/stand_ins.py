"""Small files in place of those that the docs' commands name. None is read from the held-out evaluation set."""

import csv
import json
import re
import shutil
from pathlib import Path

import openpyxl
from PIL import Image

from vision.frames import frame_at
from vision.synthesis.assets import AssetWriter

from support.films import LINES, film
from support.samples import QUESTIONS, ROOT, SENTENCES, SHEET, pstuts_video

DEMOS = ROOT / "packs" / "gimp" / "videos"
ROWS = [row[:-1] for row in csv.reader(SHEET.splitlines())]  # without the images


def furnish(line):
    """Make, in the current folder, whatever the line names that is not there yet."""
    for name, make in STAND_INS.items():
        path = Path(name)
        if re.search(rf"(?<![\w./-])(~/)?{re.escape(name)}(?![\w.-])", line) and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            make(path)


def pack(folder, app):
    folder.mkdir()
    with (folder / "concepts.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(ROWS)
    (folder / "pack.toml").write_text(f'format = 1\napp = "{app}"\n')
    return folder


def _workbook(path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(path)


def _transcript(video_id, length):
    return lambda path: path.write_text(json.dumps([pstuts_video(video_id) | {"length": length}]))


def _truth(path, app):
    tool = {"type": "tool", "name": "Crop Tool", "begin": 0, "end": 2, "box": None}
    panel = {"type": "panel", "name": "Layers Panel", "begin": 0, "end": 2, "box": [0, 0, 40, 40]}
    path.write_text(json.dumps({"app": app, "duration": 2, "cues": [tool, panel]}))


def _recordings(folder):
    for shade, (name, app) in enumerate({"e1": "gimp", "i1": "inkscape"}.items(), 1):
        film(folder / f"{name}.mp4", [(begin, end, text) for text, begin, end in SENTENCES[:2]], shade=9 * shade)
        _truth(folder / f"{name}.json", app)


def _questions(folder):
    for app, video in {"gimp": "e1", "inkscape": "i1"}.items():
        (folder / app).mkdir(parents=True)
        (folder / app / "test.csv").write_text(f"video,t,question,answer\n{video},5,{','.join(QUESTIONS[3][1:])}\n")


def _looks(folder):
    AssetWriter(folder).add("photo", Image.new("RGB", (640, 480), "teal"))


STAND_INS = {
    "lesson.mp4": lambda path: film(path, LINES, shade=77, times=range(12)),
    "Screencasts": lambda path: film(path / "lesson.mp4", LINES, shade=50),
    "talk.mp4": lambda path: film(path, shade=60),
    "mnt/screencasts": lambda path: film(path / "shared.mp4", LINES, shade=70),
    "my-app.xlsx": _workbook,
    "train.json": _transcript(4103, "00:02:00.00"),
    "dev.json": _transcript("held", "00:00:30.00"),
    "questions.jsonl": lambda path: path.write_text('{"video": "v12", "t": 34, "question": "What is this?"}\n'),
    "shot.png": lambda path: Image.fromarray(frame_at(DEMOS / "v12.mp4", 34)).save(path),
    "build/evaluation": _recordings,
    "build/looks": _looks,
    "packs/gimp/videos": lambda path: shutil.copytree(DEMOS, path),
    "packs/vision": Path.mkdir,
    "tools/evaluation/inkscape": lambda path: pack(path, "inkscape"),
    "tools/evaluation/questions": _questions,
    "packs/gimp/truth": lambda path: shutil.copytree(ROOT / path, path),
}

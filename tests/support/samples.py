"""A small made-up app and one video of it, and where other data lies."""

from pathlib import Path

import neo4j
import pytest

ROOT = Path(__file__).parents[2]
SHEET = """\
name,type,is_a,belongs_to,shortcut,opened_by,aliases,description,images
Image,menu,,,,,,Commands for the whole picture.,
Image-Scale Image,menu,,Image,Ctrl+I,,,Changes the size in pixels.,
File,menu,,,,,,Commands for files.,
File-Save,menu,,File,Ctrl+S,,,Saves the picture.,
Scale Image Dialog,dialog,,,,Image-Scale Image,Resize,Sets the new size in pixels.,images/scale.png
Scale Image Dialog#Width Slider,option,,Scale Image Dialog,,,,Sets how wide the picture is.,
Scale Image Dialog#OK Button,option,,Scale Image Dialog,,,,Applies the new size.,
Layers Panel,panel,,,,,,Lists the layers.,
Layers Panel#Opacity Slider,option,,Layers Panel,,,transparency,Sets how much shows through a layer.,
Layers Panel#Delete layer Button,option,,Layers Panel,,,trash can|bin,Removes the selected layer.,
Paint Tool,tool,,,,,,Any tool that lays down colour.,
Brush Tool,tool,Paint Tool,,B,,paintbrush,Paints soft strokes.,
Crop Tool,tool,,,C,,,Cuts away the edges of the picture.,
Drag,action,,,,,,Move the mouse with its button held.,
"""
SENTENCES = [
    ("Today we make a photo smaller.", 1, 3),
    ("Go to the Image menu and choose Scale Image.", 4, 8),
    ("Drag the width down to 800, and click OK.", 10, 14),
    ("Now pick the Crop tool and cut away the sky.", 15, 19),
    ("In the Layers panel, lower the opacity.", 20, 24),
    ("Finally press Control S to save.", 25, 28),
]
QUESTIONS = [
    (1, "How did she open this dialog?", "Image-Scale Image"),
    (2, "What is this dialog?", "Scale Image Dialog"),
    (2, "Which button confirms it?", "Scale Image Dialog#OK Button"),
    (3, "Which tool is this?", "Crop Tool"),
    (4, "How do I make the layer see-through?", "Layers Panel#Opacity Slider"),
    (5, "What is the shortcut for saving?", "Ctrl+S"),
]


def pstuts_video(video_id=7, questions=QUESTIONS):
    return {
        "video_id": video_id,
        "title": "Shrink a photo",
        "length": "00:00:30.00",
        "transcripts": [{"sent_id": n, "sent": s, "begin": b, "end": e} for n, (s, b, e) in enumerate(SENTENCES)],
        "qa": [{"sent_id": n, "q": q, "a": a} for n, q, a in questions],
    }


def own_driver(login):
    return neo4j.GraphDatabase.driver(
        login.uri, auth=(login.username, login.password), notifications_min_severity="OFF", telemetry_disabled=True
    )


def shared_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"{name} is outside data that is not part of the project")
    return path


EVERYTHING = """
MATCH (n) OPTIONAL MATCH (n)-[r]->(m)
RETURN elementId(n) AS n, labels(n) AS labels, properties(n) AS p, elementId(r) AS r, elementId(m) AS m ORDER BY n, r
"""


def edit(folder, *replacements):
    sheet = folder / "concepts.csv"
    text = sheet.read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    sheet.write_text(text)

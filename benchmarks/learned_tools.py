"""How often the tool in use is named when the pack has no images: python -m benchmarks.learned_tools PACK FOLDER

Only tools that the library names somewhere count: in the narration, in a tooltip, or in a heading on screen.
"""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.scratch import own_graph
from kg.concepts import Catalog
from kg.loading import load_pack
from kg.pack import Pack, read_pack
from tutorials.ingest.adding import add_videos
from tutorials.store import load_video
from vision.evaluation import STEP
from vision.truth import of_one_app, read_recordings


@click.command(help=__doc__)
@click.argument("pack")
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def main(pack: str, folder: Path) -> None:
    given = read_pack(pack).catalog
    app, recordings = of_one_app(read_recordings([folder]), given.app)
    with own_graph() as graph:
        load_pack(graph, Pack(Catalog(app, [replace(each, images=()) for each in given])))
        add_videos(graph, [each.video for each in recordings], app)
        videos = [load_video(graph, each.video.stem) for each in recordings]
        named = {row["name"] for row in graph.read_text("MATCH ()-[:MENTIONS]->(tool:Tool) RETURN tool.name AS name")}
    named |= {cue.name for video in videos for cue in video.cues if cue.name and cue.title}
    right = [
        any(cue.name == truth.name for cue in video.cues_at(t))
        for recording, video in zip(recordings, videos, strict=True)
        for t in np.arange(STEP / 2, recording.duration, STEP).tolist()
        for truth in recording.at(t)
        if truth.type == "tool" and truth.name in named
    ]
    click.echo(f"{app}: {np.mean(right):.3f} of {len(right)} moments")


if __name__ == "__main__":
    main()

"""A video's steps as an illustrated how-to."""

from dataclasses import dataclass
from pathlib import Path

from kg.catalog import load_catalog
from kg.concepts import Catalog
from kg.errors import BadInputError
from kg.graph import Graph
from kg.runtime.progress import track
from tutorials.chapters import grouped_steps
from tutorials.guide.pages import Entry, Guide, write_html, write_markdown
from tutorials.guide.pictures import picture_of
from tutorials.store import load_video
from tutorials.video import Video
from vision.steps.step import Step

WRITERS = {".md": write_markdown, ".html": write_html, ".htm": write_html}
SAID_BEFORE_SECONDS = 1.0  # a narrator mostly says what to do a moment before doing it


@dataclass(frozen=True)
class Written:
    path: str
    steps: int
    pictures: int


def write_guide(graph: Graph, video_id: str, path: Path, overwrite: bool = False) -> Written:
    """`path` ends in .html for one file, or in .md for Markdown with a folder of pictures beside it."""
    if path.suffix.lower() not in WRITERS:
        raise BadInputError(f"Cannot write {path}. End its name in .md or .html.")
    if path.exists() and not overwrite:
        raise BadInputError(f"{path} exists, and may hold your edits. Choose another name, or add --overwrite.")
    video = load_video(graph, video_id)
    if not video.steps:
        raise BadInputError(
            f"No steps are known in {video_id!r}. If its screen has not been read, run 'video add' on it."
        )
    if not Path(video.source).is_file():
        raise BadInputError(f"The file of {video_id} is missing: {video.source}. Run 'video add' on its new place.")
    guide = guide_of(video, load_catalog(graph, video.app))
    WRITERS[path.suffix.lower()](guide, path)
    entries = [entry for _, part in guide.sections for entry in part]
    return Written(str(path), len(entries), sum(bool(entry.picture) for entry in entries))


def guide_of(video: Video, catalog: Catalog) -> Guide:
    pictures = {step: picture_of(video, step) for step in track(video.steps, "Pictures")}
    numbers, quoted = {step: number for number, step in enumerate(video.steps, 1)}, set[str]()

    def entry(step: Step) -> Entry:
        near = (
            each for each in video.sentences if each.begin <= step.end and step.begin - SAID_BEFORE_SECONDS <= each.end
        )
        said = [each.text for each in near if each.text not in quoted][-2:]
        quoted.update(said)
        concept = catalog[step.concept] if step.concept and step.concept in catalog and step.action != "drag" else None
        keys = [catalog[name].windows or catalog[name].label for name in concept.shortcut] if concept else []
        return Entry(numbers[step], step, " ".join(said), " or ".join(keys), pictures[step])

    return Guide(
        video.title,
        video.duration,
        [(title, list(map(entry, steps))) for title, steps in grouped_steps(video, catalog)],
    )

"""The demo videos that come with a bundled pack. Their screens were read beforehand, so loading them is quick."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from kg.errors import BadInputError, report_all
from kg.graph import Graph
from tutorials.ingest.origins import file_sum, load_origins
from tutorials.ingest.plan import Options, Planner
from tutorials.ingest.workers import run_jobs


@dataclass(frozen=True)
class Demos:
    loaded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)  # ids that the user's own videos have


def demo_videos(pack_folder: Path) -> list[Path]:
    return sorted(pack_folder.glob("videos/*.mp4"), key=lambda path: (len(path.stem), path.stem))


def seen_file(video: Path) -> Path:
    return video.with_suffix(".seen.json.gz")


def load_demos(graph: Graph, pack_folder: Path, app: str, dry_run: bool = False) -> Demos:
    """Add the pack's demos, or bring them up to date. A video of the user's own is never touched."""
    stored, demos, jobs = load_origins(graph), Demos(), []
    planner = Planner(stored, app, Options(screen=False, speech=False, replace=True))
    for path in demo_videos(pack_folder.resolve()):
        before = stored.get(path.stem)
        if before and not (before.demo and before.app == app):
            (demos.unchanged if before.path == str(path) else demos.taken).append(path.stem)
            continue
        if not path.with_suffix(".vtt").is_file():
            raise BadInputError(f"The demo {path} has no subtitles. Install Cuegraph again.")
        job = planner.plan(path, path.with_suffix(".vtt"), video_id=path.stem)
        screen = file_sum(seen_file(path)) if seen_file(path).is_file() else job.origin.screen
        seen = seen_file(path) if screen != job.origin.screen else None
        job = replace(job, origin=replace(job.origin, demo=True, screen=screen), seen=seen)
        (demos.loaded if job.needed else demos.unchanged).append(path.stem)
        jobs += [job] if job.needed and not dry_run else []
    report_all("Some demos were not loaded:", [each.error for each in run_jobs(graph, jobs) if each.error])
    return demos

"""The demo videos that come with a bundled pack. Their screens were read beforehand, so loading them is quick."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from kg.errors import BadInputError, report_all
from kg.graph import Graph
from tutorials.ingest.origins import load_origins
from tutorials.ingest.plan import Options, Planner
from tutorials.ingest.workers import run_jobs
from tutorials.sightings import unpack_sightings
from tutorials.store import relink


@dataclass(frozen=True)
class Demos:
    loaded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)  # ids that the user's own videos have
    removed: list[str] = field(default_factory=list)  # by the user, so they stay out


def demo_videos(pack_folder: Path) -> list[Path]:
    return sorted(pack_folder.glob("videos/*.mp4"), key=lambda path: (len(path.stem), path.stem))


def seen_file(video: Path) -> Path:
    return video.with_suffix(".seen.json.gz")


def load_demos(graph: Graph, pack_folder: Path, app: str, dry_run: bool = False, bring_back: bool = False) -> Demos:
    """Add the pack's demos, or bring them up to date. A video of the user's own is never touched."""
    stored, demos, jobs = load_origins(graph), Demos(), []
    planner = Planner(stored, app, Options(screen=False, speech=False, replace=True))
    removed = [each for row in graph.read("apps") if row["app"] == app for each in row["removed_demos"]]
    for path in demo_videos(pack_folder.resolve()):
        before = stored.get(path.stem)
        if not before and path.stem in removed and not bring_back:
            demos.removed.append(path.stem)
            continue
        if before and not (before.demo and before.app == app):
            (demos.unchanged if before.path == str(path) else demos.taken).append(path.stem)
            continue
        if not path.with_suffix(".vtt").is_file():
            raise BadInputError(f"The demo {path} has no subtitles. Install Cuegraph again.")
        job = planner.plan(path, path.with_suffix(".vtt"), video_id=path.stem)
        screen = (
            unpack_sightings(seen_file(path).read_bytes()).stamp if seen_file(path).is_file() else job.origin.screen
        )
        seen = seen_file(path) if screen != job.origin.screen or not job.origin.checksum else None
        job = replace(job, origin=replace(job.origin, demo=True, screen=screen), seen=seen)
        (demos.loaded if job.needed else demos.unchanged).append(path.stem)
        jobs += [job] if job.needed and not dry_run else []
    report_all("Some demos were not loaded:", [each.error for each in run_jobs(graph, jobs) if each.error])
    if not dry_run:
        relink(graph, app)
    return demos

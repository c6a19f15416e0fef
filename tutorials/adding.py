"""Adding files and folders of videos."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kg.catalog import list_apps
from kg.errors import CuegraphError, nearest
from kg.graph import Graph
from kg.pack import app_id
from kg.progress import log, track
from tutorials.finding import SubtitleFinder, find_videos
from tutorials.ingest import Outcome, failure
from tutorials.origins import load_origins
from tutorials.planning import Options, Planner
from tutorials.store import relink
from tutorials.workers import run_jobs


def add_videos(
    graph: Graph,
    paths: Sequence[Path],
    app: str,
    options: Options | None = None,
    *,
    video_id: str | None = None,
    subtitles: Path | None = None,
    title: str | None = None,
    workers: int = 1,
    scheduler: str | None = None,
) -> list[Outcome]:
    """One outcome for each file, in order. A file that fails does not stop the others. The app needs no pack yet."""
    app = app_id(app)
    files, problems = find_videos(paths)
    if len(files) > 1 and (video_id is not None or subtitles or title):
        raise CuegraphError(f"--id, --subtitles and --title are for one video, and there are {len(files)}.")
    if subtitles and not subtitles.is_file():
        raise CuegraphError(f"Cannot read the subtitles {subtitles}: there is no such file.")
    outcomes = {str(path): failure(path, problem) for path, problem in problems}
    planner, finder = Planner(load_origins(graph), app, options or Options()), SubtitleFinder()
    planner.reserve(files)
    jobs = []
    for path in track(files, "Looking for changes"):
        try:
            job = planner.plan(
                path, subtitles.absolute() if subtitles else finder.beside(path), bool(subtitles), video_id
            )
        except (CuegraphError, OSError) as error:
            outcomes[str(path)] = failure(path, error)
            continue
        outcomes[str(path)] = Outcome(str(path), "unchanged", job.origin.id)
        if (job := replace(job, title=title)).needed:
            jobs.append(job)
    is_new = app not in (apps := list_apps(graph))
    outcomes |= {outcome.path: outcome for outcome in run_jobs(graph, jobs, workers, scheduler)}
    if is_new and app in list_apps(graph):
        known = f" (The nearest loaded app is {nearest(app, apps)[0]!r}.)" if apps else ""
        log.warning("%r is a new app, with no pack yet.%s 'kg suggest' drafts one; 'kg load' loads it.", app, known)
    # A 'kg load' that was interrupted may have left some videos matched to the pack before.
    relink(graph, app)
    return list(outcomes.values())

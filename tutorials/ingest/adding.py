"""Adding files and folders of videos."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kg.catalog import list_apps
from kg.errors import BadInputError, CuegraphError
from kg.graph import Graph
from kg.pack import app_id, bundled_packs
from kg.runtime.progress import log, track
from tutorials.ingest.discovery import SubtitleFinder, find_videos, stray_subtitles
from tutorials.ingest.job import Outcome, failure
from tutorials.ingest.origins import load_origins
from tutorials.ingest.plan import Options, Planner
from tutorials.ingest.workers import run_jobs
from tutorials.store import relink
from vision.cues import Sighting
from vision.weights import app_weights, use_weights


def add_videos(
    graph: Graph,
    paths: Sequence[Path],
    app: str,
    options: Options | None = None,
    *,
    video_id: str | None = None,
    subtitles: Path | None = None,
    title: str | None = None,
    new_app: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    weights: Path | str | None = None,
    seen: Sequence[Sighting] | None = None,
) -> list[Outcome]:
    """One outcome for each file, in order. A file that fails does not stop the others. The app needs no pack.

    Args:
        weights: a folder from `vision train`, whose networks read this app's videos from now on, or "bundled".
        seen: for one video, its screen, if the bundled networks have just read it.
    """
    app, apps = app_id(app), list_apps(graph)
    if app not in apps and not new_app:
        _refuse_misspelling(app, apps)
    files, problems = find_videos(paths)
    if len(files) > 1 and (video_id is not None or subtitles or title):
        raise BadInputError(f"--id, --subtitles and --title are for one video, and there are {len(files)}.")
    if subtitles and not subtitles.is_file():
        raise BadInputError(f"Cannot read the subtitles {subtitles}: there is no such file.")
    for note in [] if subtitles else stray_subtitles(paths):
        log.warning("%s", note)
    outcomes = {str(path): failure(path, problem) for path, problem in problems}
    home = graph.settings.home
    if weights:
        use_weights(home, app, None if weights == "bundled" else Path(weights))
    planner, finder = Planner(load_origins(graph), app, options or Options(), app_weights(home, app)), SubtitleFinder()
    planner.identify(files)
    jobs = []
    for path in track(files, "Looking for changes"):
        try:
            job = planner.plan(
                path, subtitles.absolute() if subtitles else finder.beside(path), bool(subtitles), video_id
            )
        except (CuegraphError, OSError) as error:
            log.debug("Planning %s failed", path, exc_info=True)
            outcomes[str(path)] = failure(path, error)
            continue
        outcomes[str(path)] = Outcome(str(path), "unchanged", job.origin.id)
        if (job := replace(job, title=title, seen=seen if job.watch and not app_weights(home, app) else None)).needed:
            jobs.append(job)
    outcomes |= {outcome.path: outcome for outcome in run_jobs(graph, jobs, workers, scheduler)}
    if app not in apps and app in (folder.name for folder in bundled_packs()):
        log.warning("%r is a new app. 'kg load %s' loads the pack that is bundled for it.", app, app)
    relink(graph, app)
    return list(outcomes.values())


def _refuse_misspelling(app: str, apps: list[str]) -> None:
    """Hours of work would go into an app that nobody wanted. One that differs in a number is another version."""
    from rapidfuzz.distance import OSA

    for other in apps:
        if len(other) > 3 and OSA.distance(app, other) == 1 and re.findall(r"\d", app) == re.findall(r"\d", other):
            raise BadInputError(f"The app {app!r} is not loaded. Did you mean {other!r}? If not, add --new-app.")

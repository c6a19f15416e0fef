"""Making one file ready to be asked about, with no set-up."""

import re
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

from kg.catalog import list_apps
from kg.errors import BadInputError
from kg.graph import Graph
from kg.pack import MAX_APP_LENGTH, app_id, bundled_packs
from kg.runtime.progress import log
from tutorials.ingest.adding import add_videos
from tutorials.ingest.discovery import find_videos
from tutorials.ingest.identity import Identifier
from tutorials.ingest.origins import load_origins
from vision.cues import Sighting


def add_video(graph: Graph, path: Path | str, app: str | None = None) -> str:
    """The id of the video in a file, which is added unless it is there already.

    With no `app`, it joins the loaded app that its screen clearly shows, or else gets an app of its own.
    """
    if Path(path).is_dir():
        raise BadInputError(f"{path} is a folder. Name one video, or add them all with 'video add'.")
    files, problems = find_videos([Path(path)])
    if problems:
        raise BadInputError(problems[0][1])
    file, seen = files[0], None
    identifier = Identifier(load_origins(graph).values())
    stored = identifier.match([file], app and app_id(app)).get(file)
    if not (stored and (stored.missing or identifier.by_path.get(file.resolve()) is stored)):
        # Asking about a copy must not tie the video to it, since the copy may soon be deleted.
        for copy in identifier.copies(file):
            if app_id(app or copy.app) == copy.app and not copy.missing and identifier.same_file(copy, Path(copy.path)):
                return copy.id
    if stored is None:
        log.info("Adding %s, once.", file.name)
    if app is None and stored is None:
        from vision.video import watch

        seen = watch(file)
        app = _app_shown(graph, file, seen)
    (outcome,) = add_videos(graph, [file], app or (stored.app if stored else ""), new_app=seen is not None, seen=seen)
    if outcome.error or not outcome.id:
        raise BadInputError(outcome.error)
    for note in outcome.notes:
        log.warning("%s: %s", file.name, note)
    return outcome.id


def _app_shown(graph: Graph, file: Path, sightings: Sequence[Sighting]) -> str:
    from tutorials.ingest.app_choice import program_name, recognise_app

    if app := recognise_app(graph, sightings):
        log.info("It shows the app %r.", app)
        return app
    # A title may end in the name of a browser or a document, so the file's path must agree with it.
    program, named = program_name(sightings), f"{file.parent.name} {file.stem}".lower()
    wanted = program if program in re.findall(r"[^\W_]+", named) else file.stem.lower()
    plain = " ".join(re.findall(r"\w[\w.+-]*", wanted))[: MAX_APP_LENGTH - 4].strip() or "app"
    taken = {*list_apps(graph), *(folder.name for folder in bundled_packs())}
    app = next(name for name in chain([plain], (f"{plain}-{n}" for n in count(2))) if name not in taken)
    log.info("It shows no loaded app, so it gets its own: %r.", app)
    return app

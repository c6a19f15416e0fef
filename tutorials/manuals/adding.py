"""`manual add` and `manual remove`."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any

from kg.catalog import choose_app, list_apps, load_catalog
from kg.errors import BadInputError, NotFoundError, report_all, suggestion
from kg.graph import Graph, Transaction
from kg.manuals.folders import Folder
from kg.manuals.learning import learn_manuals
from kg.manuals.links import checked_url, names_one_file
from kg.manuals.pages import Outcome, update_pages
from kg.manuals.quoting import quote_passages
from kg.manuals.readers import READERS
from kg.manuals.store import Manual, State, StoredFiles, delete_manual, list_manuals, write_manual
from kg.pack import app_id
from kg.runtime.progress import log
from kg.runtime.terminal import printable
from kg.sources.writing import Changes
from tutorials.manuals.pictures import update_pictures
from tutorials.store import relink


def add_manuals(
    graph: Graph, paths: Iterable[Path | str], app: str, *, url: str | None = None, screenshots: bool = True
) -> dict[str, Any]:
    """Each file or folder is one manual. Adding it again reads only what has changed, and a bad file is listed.

    Args:
        app: it is created if it is new.
        url: where the manual is published. None keeps the one that it has.
        screenshots: run vision on its pictures, which takes most of the time where there are many.
    """
    app = app_id(app)
    folders = _folders([Path(each) for each in paths], list_manuals(graph, app))
    listed = {folder: folder.pages() for folder in folders}
    for folder, (names, problems) in listed.items():
        if not names:
            report_all(f"{folder.path} has no file that can be read:", list(problems.values()))
            raise BadInputError(f"{folder.path} has no file of a manual. Cuegraph reads {', '.join(READERS)}.")
    if url and names_one_file(checked_url(url)) and sum(len(names) for names, _ in listed.values()) > 1:
        raise BadInputError(f"{url} is the address of one file. Give that of the folder that holds the pages.")
    known = {each.name for each in load_catalog(graph, app)} if app in list_apps(graph) else set()
    outcomes = []
    for folder, (names, problems) in listed.items():
        outcome = Outcome(failed=problems)
        outcomes.append((_add(graph, app, folder, names, url, outcome, screenshots), outcome))
    added = [each for each in list_manuals(graph, app) if any(each.path == manual.path for manual, _ in outcomes)]
    if not added:
        causes = [cause for _, each in outcomes for cause in each.failed.values()]
        report_all(
            "No file could be read, so nothing was added:", causes or ["There are only sheets with no shortcuts."]
        )
    _finish(graph, app, added)
    stored, now = {each.path: each for each in list_manuals(graph, app)}, load_catalog(graph, app)
    return {
        "app": app,
        "manuals": [stored.get(manual.path, manual).to_json() | asdict(each) for manual, each in outcomes],
        "concepts": len(now),
        "added": [each.name for each in now if each.name not in known],
        "removed": sorted(name for name in known if name not in now),
    }


def remove_manual(graph: Graph, name: str, app: str | None = None, *, drop_questions: bool = False) -> dict[str, Any]:
    """`name` may also be its path. Its files are not touched, and what other sources say stays."""
    app = choose_app(graph, app)
    manuals = list_manuals(graph, app)
    by_path = (each for each in manuals if each.path == str(Path(name).resolve()))
    manual = next((each for each in manuals if each.name == name), None) or next(by_path, None)
    if manual is None:
        hint = suggestion(name, (each.name for each in manuals), 3)
        raise NotFoundError(f"{app} has no manual {name!r}.{hint} 'manual list' shows them all.")

    def forget(transaction: Transaction) -> Changes:
        write_manual(transaction, manual, State.REMOVING)
        return learn_manuals(transaction, app, drop_questions=drop_questions)

    changes = graph.transaction(forget)
    relink(graph, app)
    delete_manual(graph, manual)
    quote_passages(graph, app)
    return asdict(changes) | {"manual": manual.name, "passages": manual.passages}


def _folders(paths: Sequence[Path], manuals: list[Manual]) -> list[Folder]:
    """A path inside another of them, or inside a stored manual, is a part of that one."""
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            raise BadInputError(f"{path} is not a file or a folder.")
        if printable(str(path.resolve())) != str(path.resolve()):
            raise BadInputError(f"{path} has a control character or invalid Unicode in its path. Rename it.")
    given = [path.resolve() for path in paths]
    holders = {*given, *(Path(each.path) for each in manuals if each.state != State.REMOVING)}
    outermost = (
        next((each for each in reversed(path.parents) if each in holders and Folder(each).holds(path)), path)
        for path in given
    )
    return [Folder(path) for path in dict.fromkeys(outermost)]


def _identify(folder: Folder, app: str, manuals: list[Manual]) -> Manual:
    """The manual at that path, or one of that name whose own path is gone, as after a move; or else a new one."""
    path, name = str(folder.path), folder.path.name or "manual"
    moved = (each for each in manuals if Path(each.path).name == name and not Path(each.path).exists())
    if found := next((each for each in manuals if each.path == path), None) or next(moved, None):
        return replace(found, path=path)
    taken = {each.name for each in manuals}
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return Manual(app, next(each for each in names if each not in taken), path)


def _add(
    graph: Graph, app: str, folder: Folder, names: list[str], url: str | None, outcome: Outcome, screenshots: bool
) -> Manual:
    manuals = list_manuals(graph, app)
    manual = _identify(folder, app, manuals)
    manual = manual if url is None else replace(manual, url=url)
    # A new one is written with its first page, so that a mistaken path creates nothing.
    if any(each.name == manual.name for each in manuals):
        graph.transaction(lambda transaction: write_manual(transaction, manual, State.ADDING))
    update_pages(StoredFiles(graph, manual), folder, names, manual.name, outcome)
    update_pictures(graph, manual, folder, outcome, screenshots=screenshots)
    return manual


def _finish(graph: Graph, app: str, added: list[Manual]) -> None:
    """A manual that lies inside one of the new ones is now a part of that."""
    manuals = list_manuals(graph, app)
    folders = [Folder(Path(each.path)) for each in added]
    parts = [each for each in manuals if any(folder.holds(Path(each.path)) for folder in folders)]

    def learn(transaction: Transaction) -> None:
        for manual in (*added, *parts):
            write_manual(transaction, manual, State.REMOVING if manual in parts else State.READY)
        learn_manuals(transaction, app)

    log.info("Merging what the manuals of %s state.", app)
    graph.transaction(learn)
    for manual in parts:
        delete_manual(graph, manual)
    relink(graph, app)
    quote_passages(graph, app)

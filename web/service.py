"""What the server holds between requests."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from threading import BoundedSemaphore
from typing import Any

from kg.concepts import Catalog
from kg.errors import CuegraphError, NotFoundError, suggestion
from kg.graph import Graph, Record
from kg.pack import app_id
from kg.runtime.progress import log
from qa.answering import Answerer
from qa.corrections import list_unanswered, note_unanswered
from qa.index.catalogs import catalog_at
from qa.models.selection import model_path
from tutorials.ingest.origins import Origin, load_origins
from tutorials.store import list_videos, unknown_video
from web.media import Media

ANSWERING_THREADS = 2  # more only queue for the interpreter's lock, and each holds memory
PICTURE_THREADS = 2
WAITING_NOTES = 200


class Service:
    def __init__(self, graph: Graph, model: str | Path | None = None) -> None:
        model_path(graph.settings.home, "", model)  # refuses a missing file before serving
        self.graph = graph
        self.answerer = Answerer(graph, model)
        self.media = Media(graph.settings.home / "cache" / "media")
        # Apart, so that a page of thumbnails or a long write never holds up a question.
        self.answering = ThreadPoolExecutor(ANSWERING_THREADS, "answering")
        self.picturing = ThreadPoolExecutor(PICTURE_THREADS, "picturing")
        self._noting = ThreadPoolExecutor(1, "noting")
        self._room_for_notes = BoundedSemaphore(WAITING_NOTES)

    def warm_up(self) -> None:
        """Load each app's pack and model now, so that the first question is as quick as the rest."""
        self.media.keep_only(load_origins(self.graph).values())
        for app, video in {row["app"]: row["id"] for row in list_videos(self.graph)}.items():
            try:
                self.answerer.ask(video, "What is this?", 0)
            except (CuegraphError, OSError) as error:
                log.warning("Questions about %s cannot be answered yet: %s", app, error)

    def close(self) -> None:
        self.media.close()
        for threads in (self.answering, self.picturing, self._noting):
            threads.shutdown(cancel_futures=threads is not self._noting)

    def ask(self, video: str, **arguments: Any) -> dict[str, Any]:
        result = self.answerer.ask(video, **arguments)
        # A click on nothing in particular is no gap in the pack.
        open_question = result["text"] is None and not result["corrected"] and arguments.get("box") is None
        if open_question and self._room_for_notes.acquire(blocking=False):
            self._noting.submit(self._note, result, arguments.get("previous"))
        return result

    def unanswered(self) -> list[Record]:
        """Including those just asked, unless a long write is holding them up."""
        wait([self._noting.submit(lambda: None)], timeout=5)
        return list_unanswered(self.graph)

    def origin(self, video: str) -> Origin:
        """Files are reached only through this: by the id of a stored video."""
        if found := load_origins(self.graph, video).get(video):
            return found
        raise unknown_video(self.graph, video)

    def app(self, name: str | None) -> str | None:
        """The loaded app that a filter names, however it is capitalised. None for no filter."""
        return self._loaded(name)["app"] if name else None

    def catalog(self, app: str) -> Catalog:
        found = self._loaded(app)
        return catalog_at(self.graph, found["app"], found["revision"])

    def _loaded(self, name: str) -> Record:
        apps = {row["app"]: row for row in self.graph.read("apps")}
        if app_id(name) not in apps:
            raise NotFoundError(f"The app {name!r} is not loaded.{suggestion(name, apps, 3)}")
        return apps[app_id(name)]

    def _note(self, result: dict[str, Any], previous: str | None) -> None:
        try:
            with suppress(CuegraphError):  # the video may have been removed since
                note_unanswered(self.graph, result["video"], result["t"], result["question"], previous)
        finally:
            self._room_for_notes.release()

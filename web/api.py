"""The API's routes. Each is a thin wrapper over a function that the command line and Python users call too."""

import asyncio
import io
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Path, Query, Request
from fastapi.responses import FileResponse, Response
from PIL import Image

from kg.errors import NotFoundError
from qa import corrections
from qa.answering.cards import own_platform
from qa.answering.fields import Name
from qa.search import search
from tutorials.ingest.origins import load_origins
from tutorials.store import list_videos, load_video
from tutorials.times import parse_time
from web import schemas
from web.concepts import complete, concept_page
from web.replies import Json, failure
from web.service import Service

MAX_LISTED = corrections.MAX_CORRECTIONS_PER_VIDEO  # so that one video's always come whole
Result = TypeVar("Result")
router = APIRouter(
    prefix="/api",
    responses={"4XX": {"model": schemas.Failure}, 503: {"model": schemas.Failure}},
    generate_unique_id_function=lambda route: route.name,
)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]


async def _on(threads: Executor, work: Callable[[], Result]) -> Result:
    return await asyncio.wrap_future(threads.submit(work))


def _bytes_of(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


@router.post("/ask", tags=["Asking"], response_model=schemas.Answer)
async def ask(body: schemas.Ask, request: Request) -> Json:
    """The object that `ask --json` prints."""
    service = await _service(request)  # not as a dependency, which FastAPI works out anew for every request
    return Json(await _on(service.answering, lambda: service.ask(**dict(body))))


@router.get("/videos/{video}/moment", tags=["Asking"], response_model=schemas.Moment)
def moment(video: str, service: Served, t: str | None = None, sentence: int | None = None) -> Json:
    """What is said and on screen at a time or sentence, and questions worth asking."""
    return Json(service.answerer.moment(service.origin(video).id, t, sentence))


@router.get("/search", tags=["Asking"], response_model=list[schemas.Hit])
def search_moments(q: str, service: Served, app: str | None = None, top: int = 10) -> Json:
    """Moments across the library, best first."""
    return Json([hit.to_json() for hit in search(service.graph, q, service.app(app), top)])


@router.get("/videos", tags=["Videos"], response_model=list[schemas.Listed])
def videos(service: Served, app: str | None = None) -> Json:
    with_file = {each.id for each in load_origins(service.graph).values() if each.path and not each.missing}
    return Json([row | {"has_file": row["id"] in with_file} for row in list_videos(service.graph, service.app(app))])


@router.get("/videos/{video}", tags=["Videos"], response_model=schemas.Video)
def video_contents(video: str, service: Served) -> Json:
    """A video's transcript and cues."""
    found = load_video(service.graph, service.origin(video).id)
    contents = found.to_json(service.catalog(found.app)) | {"width": found.width, "height": found.height}
    del contents["source"]
    return Json(contents)


@router.get("/videos/{video}/playback", tags=["Videos"], response_model=schemas.Playback)
def playback(video: str, service: Served, repair: bool = False) -> Json:
    """Whether the file can be played yet. Starts its conversion, if it needs one or `repair` asks for one."""
    found = service.media.playback(service.origin(video), repair)
    return Json({"state": found.state, "message": found.message, "progress": found.progress})


@router.get("/videos/{video}/file", tags=["Videos"], **_bytes_of("video/mp4"))
@router.head("/videos/{video}/file", include_in_schema=False)
def video_file(video: str, service: Served) -> Response:
    """The video as browsers can play it, with range requests. 503 while it is being converted."""
    found = service.media.playback(service.origin(video))
    if found.file:
        return FileResponse(found.file, media_type=found.media_type)
    return failure(503 if found.state == "converting" else 404, found.message)


@router.get("/videos/{video}/frame", tags=["Videos"], **_bytes_of("image/jpeg"))
async def frame(video: str, service: Served, t: str | None = None) -> Response:
    """A small still at `t` or, without it, the video's thumbnail."""

    def picture() -> bytes:
        if t is None:
            return service.media.thumbnail(service.origin(video), lambda: load_video(service.graph, video))
        return service.media.still(service.origin(video), parse_time(t))

    data = await _on(service.picturing, picture)
    return Response(data, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=60"})


@router.get("/apps", tags=["Concepts"], response_model=list[schemas.App])
def apps(service: Served) -> Json:
    return Json([{"app": row["app"], "title": row["title"] or row["app"]} for row in service.graph.read("apps")])


@router.get("/apps/{app}/concepts", tags=["Concepts"], response_model=list[schemas.Concept])
def find_concepts(
    app: str, q: Annotated[str, Query(max_length=200)], service: Served, top: Annotated[int, Query(ge=1, le=100)] = 10
) -> Json:
    """Concepts whose label, name or alias is like `q`."""
    return Json([concept.to_json() for concept in complete(service.catalog(app), q, top)])


@router.get("/apps/{app}/concept", tags=["Concepts"], response_model=schemas.ConceptPage)
def concept(app: str, name: Name, service: Served, platform: schemas.Platform | None = None) -> Json:
    """A concept with its relations, images and moments."""
    return Json(concept_page(service.graph, service.catalog(app), name, platform or own_platform()))


@router.get("/apps/{app}/image", tags=["Concepts"], **_bytes_of("image/*"))
def image(app: str, name: str, service: Served) -> Response:
    """An example image, by the name that a concept's `images` gives. It comes from the graph, never from a path."""
    rows = service.graph.read("image", app=service.app(app), name=name)
    if not rows:
        raise NotFoundError(f"{app} has no image {name!r}. A concept's 'images' names those that it has.")
    data = bytes(rows[0]["data"])
    with Image.open(io.BytesIO(data)) as picture:
        return Response(data, media_type=picture.get_format_mimetype())


@router.post("/corrections", tags=["Teaching"], response_model=schemas.Correction, status_code=201)
def correct(body: schemas.Correct, service: Served) -> Json:
    """Store the right answer. It holds at once for those words, moment and subject, and `qa train` learns from it."""
    return Json(corrections.correct(service.graph, **dict(body)), 201)


@router.get("/corrections", tags=["Teaching"], response_model=list[schemas.Correction])
def list_corrections(
    service: Served,
    video: str | None = None,
    top: Annotated[int, Query(ge=1, le=MAX_LISTED)] = MAX_LISTED,
    skip: Annotated[int, Query(ge=0)] = 0,
) -> Json:
    """Newest first."""
    found = corrections.list_corrections(service.graph, service.origin(video).id if video else None)
    return Json(found[skip : skip + top])


@router.delete("/corrections/{video}/{number}", tags=["Teaching"], status_code=204)
def remove_correction(video: str, number: Annotated[int, Path(ge=0, lt=2**31)], service: Served) -> None:
    if not corrections.remove_correction(service.graph, service.origin(video).id, number):
        raise NotFoundError(f"Video {video!r} has no correction {number}. It may have been removed already.")


@router.get("/unanswered", tags=["Teaching"], response_model=list[schemas.Unanswered])
def list_unanswered(service: Served) -> Json:
    """Questions that got "I don't know", most asked first."""
    return Json(service.unanswered())


@router.delete("/unanswered/{video}/{key}", tags=["Teaching"], status_code=204)
def dismiss_unanswered(video: str, key: str, service: Served) -> None:
    if not corrections.dismiss_unanswered(service.graph, service.origin(video).id, key):
        raise NotFoundError(f"Video {video!r} has no unanswered question {key!r}. It may have been dismissed already.")


@router.put("/unanswered/{video}/{key}", tags=["Teaching"], status_code=204)
def restore_unanswered(video: str, key: str, service: Served) -> None:
    """Undo a dismissal."""
    if not corrections.dismiss_unanswered(service.graph, service.origin(video).id, key, dismissed=False):
        raise NotFoundError(f"Video {video!r} has no dismissed question {key!r}. It may be listed again already.")

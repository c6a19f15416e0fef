"""The application: the API, its reference and the player's files, behind the guard."""

import mimetypes
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from kg.errors import CuegraphError
from web.api import router
from web.guard import MAX_BODY_BYTES, Guard
from web.replies import explain
from web.service import Service

STATIC = Path(__file__).parent / "static"
PAGES = ("/", "/search", "/watch/{video}", "/concept/{app}", "/review")


def create_app(service: Service, token: str | None = None) -> FastAPI:
    app = FastAPIOffline(
        title="Cuegraph",
        version="1",
        summary="Ask about a moment of a software tutorial.",
        redoc_url=None,
        favicon_url="/static/icon.svg",
        swagger_ui_parameters={"validatorUrl": None},
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        # The second stops a body that did not state its length.
        middleware=[Middleware(Guard, token), Middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)],
        exception_handlers=dict.fromkeys((CuegraphError, RequestValidationError, HTTPException, Exception), explain),
    )
    app.state.service = service
    # The guard checks the token. This only gives the reference its Authorize button.
    app.include_router(router, dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [])
    # Windows' registry may call scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))
    for page in PAGES:
        app.add_route(page, lambda _: FileResponse(STATIC / "index.html"), include_in_schema=False)
    return app

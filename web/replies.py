"""JSON replies, and the status and message that each kind of error becomes."""

import json
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from kg.errors import CuegraphError, NotFoundError, UnavailableError

STATUSES = {NotFoundError: 404, UnavailableError: 503}


class Json(JSONResponse):
    """The same bytes as `--json` prints. Returning one also skips FastAPI's slow re-encoding."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def failure(status: int, message: str) -> Json:
    return Json({"error": message}, status)


async def explain(request: Request, error: Exception) -> Json:
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes):
            return failure(415, "Send the request as JSON, with the header 'Content-Type: application/json'.")
        problems = {_field(each["loc"]): each["msg"] for each in reversed(error.errors())}
        return failure(422, " ".join(f"{name}: {text}." for name, text in reversed(problems.items())) + " See /docs.")
    if isinstance(error, HTTPException):
        reply = failure(
            error.status_code, f"{request.method} {request.scope['path'][:200]}: {error.detail}. See /docs."
        )
        reply.headers.update(error.headers or {})
        return reply
    if isinstance(error, CuegraphError):
        return failure(next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 400), str(error))
    return failure(500, "Cuegraph failed on this request. The server's terminal shows why.")


def _field(location: tuple[str | int, ...]) -> str:
    return next((part for part in location[1:] if isinstance(part, str)), str(location[0]))

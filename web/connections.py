"""Limits on connections, so that idle, slow or departed clients cannot hold up the others."""

import asyncio
import logging
import socket
import sys
import time
from typing import Any

import uvicorn
from anyio import CancelScope
from starlette.types import Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from web.replies import failure

MAX_CONNECTIONS = 400
MIN_CONNECTIONS = 8
REQUEST_SECONDS = 10  # for a whole request to arrive
# For Neo4j's connections, the models, the decoders, and connections that are accepted but not yet counted.
RESERVED_FILES = 128
# asyncio accepts this many at once, before any of them can be counted or closed.
ACCEPTED_AT_ONCE = 8
WAITING_TO_CONNECT = 2048
REPEAT_WARNING_SECONDS = 60


def connection_limit() -> int:
    """As many as the limit on open files allows, if each connection is also reading a video."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if files == resource.RLIM_INFINITY:
        return MAX_CONNECTIONS
    return max(MIN_CONNECTIONS, min(MAX_CONNECTIONS, (files - RESERVED_FILES) // 2))


# h11 is the parser that limits the size of headers.
class LimitedConnection(H11Protocol):
    """Uvicorn's own connection waits for ever for a request, and works on for a client that has left."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._application, self.app = self.app, self._respond
        self._work: CancelScope | None = None
        self._refused = not self._make_room()
        super().connection_made(transport)
        self._await_request()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._deadline.cancel()
        if self._work:
            self._work.cancel()

    def on_response_complete(self) -> None:
        self._deadline.cancel()
        self._await_request()
        super().on_response_complete()

    async def _respond(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._refused:
            reply = failure(503, f"The server is busy with its limit of {connection_limit()} requests. Try again soon.")
            reply.headers.update({"Connection": "close", "Retry-After": "1"})
            await reply(scope, receive, send)
        elif not _only_reads(scope):
            # A correction is stored even if its tab is closed at once.
            await self._application(scope, receive, send)
        elif not self.transport.is_closing():
            # Cancelling takes work off the threads' queues. What a thread has begun, it finishes.
            with CancelScope() as self._work:
                await self._application(scope, receive, send)

    def _await_request(self) -> None:
        self._waiting_since = self.loop.time()
        self._deadline = self.loop.call_later(REQUEST_SECONDS, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self._is_idle():
            self.transport.close()

    def _is_idle(self) -> bool:
        """Whether there is no whole request to answer."""
        return self.cycle is None or self.cycle.response_complete or self.cycle.more_body

    def _make_room(self) -> bool:
        """At the limit, drop the oldest idle connection, or else the oldest whose client has stopped reading."""
        if len(self.connections) < connection_limit():
            return True
        others = [each for each in self.connections if isinstance(each, LimitedConnection)]
        spare = [each for each in others if each._is_idle()] or [each for each in others if each.flow.write_paused]
        if not spare:
            return False
        oldest = min(spare, key=lambda each: each._waiting_since)
        self.connections.discard(oldest)
        oldest.transport.abort()
        return len(self.connections) < connection_limit()


class LimitedServer(uvicorn.Server):
    def __init__(self, app: Any, **options: Any) -> None:
        super().__init__(uvicorn.Config(app, http=LimitedConnection, backlog=ACCEPTED_AT_ONCE, **options))
        logging.getLogger("uvicorn.error").addFilter(_without_repeats)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # asyncio has set the system's queue to ACCEPTED_AT_ONCE too, which would turn a burst of clients away.
        for listener in sockets or ():
            listener.listen(WAITING_TO_CONNECT)


def _only_reads(scope: Scope) -> bool:
    return scope["method"] in ("GET", "HEAD") or scope["path"] == "/api/ask"


_last_warned: dict[str, float] = {}


def _without_repeats(record: logging.LogRecord) -> bool:
    """Uvicorn warns of each malformed request, so a client could fill the log."""
    if record.levelno != logging.WARNING:
        return True
    now, last = time.monotonic(), _last_warned.get(record.msg)
    if last is not None and now - last < REPEAT_WARNING_SECONDS:
        return False
    _last_warned[record.msg] = now
    return True

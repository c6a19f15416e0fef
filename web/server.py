"""Listening on a port, and running the application there."""

import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from kg.errors import BadInputError
from kg.graph import Graph
from web.app import create_app
from web.connections import LimitedServer
from web.guard import check_token, is_loopback
from web.service import Service

SHUTDOWN_SECONDS = 2  # a browser that has paused a video holds its connection open


def listen(host: str, port: int, token: str | None = None) -> socket.socket:
    """Take the port before any slow work, so that a mistake is reported at once."""
    if token is not None:
        check_token(token)
    elif not is_loopback(host):
        raise BadInputError(
            f"--host {host!r} would let other machines in, so it needs a token. "
            "Set CUEGRAPH_TOKEN to a secret of at least 16 characters, or leave --host out."
        )
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise BadInputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
    # asyncio sets this only on sockets that it made. Without it, each reply can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server:
    def __init__(
        self, graph: Graph, listener: socket.socket, token: str | None = None, model: str | Path | None = None
    ) -> None:
        host, port = listener.getsockname()[:2]
        host = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.url = f"http://{host}:{port}"
        self._listener = listener
        self._service = Service(graph, model)
        self._uvicorn = LimitedServer(
            create_app(self._service, token),
            loop="asyncio",
            log_config=None,  # uvicorn's own handlers would print a file's name raw
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=False,  # nothing here depends on the client's address
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )

    def run(self, on_ready: Callable[[str], None] = lambda _: None) -> None:
        """Serve until Ctrl+C or `stop`. `on_ready` is called with the address once the models are loaded."""
        try:
            with suppress(KeyboardInterrupt):
                self._service.warm_up()
                on_ready(self.url)
                self._uvicorn.run([self._listener])
        finally:
            self._service.close()

    def stop(self) -> None:
        self._uvicorn.should_exit = True

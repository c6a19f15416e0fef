"""A real server on a free port of loopback, and a small watched video for it to serve."""

from contextlib import contextmanager
from threading import Thread

import httpx

from web.server import Server, listen

from support.films import add_watched, seen

TOKEN = "a-token-for-the-tests"
LINES = [(1, 4, "Go to the Image menu."), (30, 38, "Type the new width here."), (44, 48, "Pick the Crop tool.")]


@contextmanager
def serving(graph, token=None):
    with listen("127.0.0.1", 0, token) as listener:
        server = Server(graph, listener, token)
        thread = Thread(target=server.run)
        thread.start()
        try:
            with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:
                client.get("/")
                yield client
        finally:
            server.stop()
            thread.join()


def add_resize(graph, folder, lines=LINES):
    """The video `resize` of the app `sketch`, which shows the Scale Image dialog from 30 s to 40 s."""
    add_watched(graph, folder, "sketch", {"resize": (lines, [seen("dialog", "Scale Image", 30, 40, ["Width:", "OK"])])})
    return folder / "videos" / "resize.mp4"

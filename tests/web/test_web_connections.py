"""Clients that leave, say nothing or come in crowds, against a real server on loopback."""

import socket
from contextlib import ExitStack, suppress
from threading import Event

import pytest

from web.connections import connection_limit
from web.media import Media
from web.service import PICTURE_THREADS

from support.processes import wait_until
from support.serving import serving

FRAME = b"GET /api/videos/7/frame?t=1 HTTP/1.1\r\nHost: localhost\r\n\r\n"
HALF_A_BODY = b"POST /api/corrections HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"


@pytest.fixture
def client(library):
    with serving(library) as client:
        yield client


@pytest.fixture
def connect(client):
    with ExitStack() as opened:

        def connected(data=b""):
            connection = opened.enter_context(socket.create_connection(("127.0.0.1", client.base_url.port), 30))
            connection.sendall(data)
            return connection

        yield connected


@pytest.fixture
def stills(client, monkeypatch):
    """Stills take until `stills.set()`, and `stills.begun` lists them."""
    gate = Event()
    gate.begun = []
    monkeypatch.setattr(Media, "still", lambda _self, _origin, t: gate.begun.append(t) or (gate.wait(60) and b"still"))
    yield gate
    gate.set()


def is_closed(connection):
    with suppress(ConnectionResetError):
        return connection.recv(1) == b""
    return True


def test_abandoned_requests_are_not_worked_on(client, connect, stills, caplog):
    waiting = [connect(FRAME) for _ in range(100)]
    wait_until(lambda: len(stills.begun) == PICTURE_THREADS)
    for connection in waiting:
        connection.shutdown(socket.SHUT_WR)
    assert all(map(is_closed, waiting)) and client.get("/api/apps").is_success
    stills.set()
    assert client.get("/api/videos/7/frame?t=2").content == b"still"
    assert len(stills.begun) == PICTURE_THREADS + 1 and not caplog.records


def test_idle_connections_make_way_and_busy_ones_do_not(client, connect, stills, monkeypatch, caplog):
    monkeypatch.setattr("web.connections.MAX_CONNECTIONS", 8)
    busy = [connect(FRAME)]
    wait_until(lambda: stills.begun)
    idle = [connect(data) for data in (b"", b"GET / HT", HALF_A_BODY) * 30]
    assert connect(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").recv(12) == b"HTTP/1.1 200"
    assert all(map(is_closed, idle[:-16]))
    # Until its request has been read, a connection is idle, and the next may take its place.
    read = []
    monkeypatch.setattr("web.connections._only_reads", lambda scope: read.append(scope) or True)
    for count in range(1, 8):
        busy.append(connect(FRAME))
        wait_until(lambda count=count: len(read) == count)
    assert all(map(is_closed, idle))
    wait_until(lambda: client.get("/", headers={"Connection": "close"}).status_code == 503)
    stills.set()
    assert {connection.recv(12) for connection in busy} == {b"HTTP/1.1 200"}
    assert client.get("/").is_success and not caplog.records


def test_a_request_must_arrive_in_time_but_its_answer_may_take_longer(connect, stills, monkeypatch):
    monkeypatch.setattr("web.connections.REQUEST_SECONDS", 0.5)
    slow = connect(FRAME)
    assert all(map(is_closed, [connect(), connect(b"GET / HT"), connect(HALF_A_BODY)]))
    stills.set()
    assert slow.recv(12) == b"HTTP/1.1 200"


def test_malformed_requests_do_not_fill_the_log(connect, caplog):
    assert {connect(b"nonsense\r\n\r\n").recv(12) for _ in range(20)} == {b"HTTP/1.1 400"}
    assert len(caplog.records) <= 1


@pytest.mark.parametrize(("files", "limit"), [(64, 8), (256, 64), (1024, 400)])
def test_the_limit_leaves_files_for_the_work(monkeypatch, files, limit):
    monkeypatch.setattr(pytest.importorskip("resource"), "getrlimit", lambda _: (files, files))
    assert connection_limit() == limit

import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import psutil
import pytest

from kg.server.process import LocalServer
from tutorials.ingest.adding import add_videos
from tutorials.ingest.origins import load_origins
from tutorials.ingest.plan import Options
from tutorials.store import find_videos, list_videos

from support.films import LINES, film, parsed
from support.processes import finish, start, wait_until
from support.samples import ROOT, own_driver

COUNT = 12


@pytest.fixture
def folder(tmp_path):
    for n in range(COUNT):
        film(tmp_path / "films" / f"{n}.mp4", LINES, shade=20 * n)
    return tmp_path / "films"


def whole_videos(graph):
    videos = find_videos(graph, [row["id"] for row in list_videos(graph)], vectors=True).values()
    assert all(len(video.sentences) == len(video.vectors) == len(LINES) and video.width for video in videos)
    return len(videos)


def add_and_interfere(graph, folder, interfere, **where):
    with ThreadPoolExecutor(1) as thread:
        adding = thread.submit(add_videos, graph, [folder], "sketch", Options(screen=False), **where)
        wait_until(lambda: list_videos(graph) or adding.done())
        interfere()
        assert len(list_videos(graph)) < COUNT
        return sorted(outcome.status for outcome in adding.result())


def test_local_workers_finish_although_one_is_killed(sketch, folder):
    (folder / "bad.mp4").write_text("not a video")
    statuses = add_and_interfere(sketch, folder, lambda: multiprocessing.active_children()[0].kill(), workers=2)
    assert statuses == ["added"] * COUNT + ["failed"]
    assert whole_videos(sketch) == COUNT
    assert not multiprocessing.active_children()


def test_a_scheduler_that_does_not_answer_is_named(sketch, folder, cuegraph, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("tutorials.ingest.workers.CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert address in cuegraph("video", "add", folder, "--scheduler", address, fails=True).stderr


def test_a_cluster_finishes_although_a_worker_is_killed(sketch, folder, tmp_path):
    distributed = pytest.importorskip("distributed")
    places = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, **places) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)
        statuses = add_and_interfere(sketch, folder, victim.kill, scheduler=cluster.scheduler_address)
    assert statuses == ["added"] * COUNT
    assert whole_videos(sketch) == COUNT


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize(("sent", "workers"), [("SIGINT", 2), ("SIGKILL", 1)])
def test_an_interrupted_run_leaves_whole_videos_and_goes_on(sketch, folder, cuegraph, sent, workers):
    arguments = ["video", "add", str(folder), "--no-screen", "--json"]
    command = [sys.executable, ROOT / "cli.py", *arguments, f"--workers={workers}"]
    # A test run that was started in the background ignores SIGINT, and its children would inherit that.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"stderr": subprocess.PIPE, "start_new_session": True, "text": True, "preexec_fn": listen}
    with subprocess.Popen(command, **options) as process:
        wait_until(lambda: list_videos(sketch))
        os.killpg(process.pid, getattr(signal, sent))
        messages = process.communicate()[1]
    assert "Traceback" not in messages and (sent == "SIGKILL" or "leaked" not in messages)
    assert process.returncode and whole_videos(sketch) < COUNT
    assert {each["status"] for each in parsed(cuegraph(*arguments))} == {"added", "unchanged"}
    assert whole_videos(sketch) == COUNT


@contextmanager
def locked(graph, label):
    """Writers of these nodes wait meanwhile, so that a fault comes at a known moment."""
    with own_driver(graph.login) as driver, driver.session() as session:
        session.begin_transaction().run(f"MATCH (n:{label}) SET n.held = true").consume()
        yield


def wait_for_writers(raw, count):
    blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"
    wait_until(lambda: len(raw(blocked)) == count)


def test_neo4j_killed_between_videos_loses_none(sketch, tmp_path, raw, cuegraph, monkeypatch):
    def add(folder, *more):
        return "video", "add", tmp_path / folder, "--no-screen", *more

    for shade, name in enumerate(["remote/a", "remote/b", "remote/c", "local/d", "local/e", "local/f"]):
        film(tmp_path / f"{name}.mp4", LINES, shade=20 * shade)
    cuegraph(*add("remote/b.mp4"))
    with locked(sketch, "Video"):
        with monkeypatch.context() as patch:
            patch.setenv("NEO4J_URI", uri := sketch.login.uri)
            patch.setenv("NEO4J_PASSWORD", sketch.login.password)
            remote = start(*add("remote", "--force"))
        wait_for_writers(raw, 1)  # it has written a, and is in the middle of b
        local = start(*add("local", "--workers=2"))
        wait_for_writers(raw, 3)
        psutil.Process(LocalServer(sketch.settings.home).status().pid).kill()
        # The home's own server is started again. Another is not Cuegraph's to start.
        assert "3 added" in finish(local)
        assert f"Cannot reach Neo4j at {uri}" in finish(remote, fails=True)
    assert whole_videos(sketch) == 5
    assert [each["status"] for each in parsed(cuegraph(*add("remote", "--json")))] == ["unchanged"] * 2 + ["added"]
    assert whole_videos(sketch) == 6


def test_commands_at_once_add_each_video_once_and_overwrite_none(sketch, tmp_path, raw, cuegraph):
    names = ["one/same", "one/intro", "two/intro"]
    same, *intros = (film(tmp_path / f"{name}.mp4", LINES, shade=50 * n) for n, name in enumerate(names))
    commands = [("video", "add", same, intro, "--no-screen") for intro in intros]
    with locked(sketch, "App"):
        processes = [start(*command) for command in commands]
        wait_for_writers(raw, 2)
    results = [(process.communicate()[1], process.returncode) for process in processes]
    (_, won), (message, lost) = sorted(results)
    assert (won, lost) == (0, 1) and "Another command has just written the video 'intro'" in message
    assert whole_videos(sketch) == 2
    for command in commands:
        cuegraph(*command)
    assert whole_videos(sketch) == 3 and len(raw("MATCH (s:Sentence) RETURN s.index")) == 3 * len(LINES)
    assert {each.path for each in load_origins(sketch).values()} == {str(path) for path in (same, *intros)}

"""What happens to a server that somebody else looks after: dropped indexes, outages and certificates."""

import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import cypher
from kg.errors import UnavailableError
from kg.graph import connect
from kg.migrations import GRAPH_FORMAT
from kg.schema import missing_statements
from kg.settings import Settings
from qa.search import search

from support.processes import require
from support.relay import relayed

READ_MODE = b"\x84mode\x81r"  # as Bolt packs it


def through(relay, graph, scheme, host="127.0.0.1"):
    return connect(Settings(graph.settings.home, replace(graph.login, uri=f"{scheme}://{host}:{relay.port}")))


def missing(raw):
    return set(missing_statements({row["name"] for row in raw("SHOW INDEXES YIELD name")}))


def test_every_statement_of_the_schema_is_known_by_its_index(graph, raw):
    assert len(missing_statements(())) == len(cypher.statements("schema"))
    assert not missing(raw)


def test_what_was_dropped_is_rebuilt(library, raw):
    found = search(library, "scale")
    raw("DROP CONSTRAINT cuegraph_video")
    raw("DROP INDEX cuegraph_screen")
    connect(library.settings).close()
    assert not missing(raw)
    for name in ("cuegraph_speech", "cuegraph_meaning"):  # under a process that is already running
        raw(f"DROP INDEX {name}")
        assert search(library, "scale") == found != []


def test_what_cannot_be_rebuilt_stops_no_question(library, raw, cuegraph):
    raw("DROP CONSTRAINT cuegraph_image")
    raw("CREATE (:Image {cuegraph_id: 'twin'}), (:Image {cuegraph_id: 'twin'})")
    try:
        assert "cuegraph_image is missing" in cuegraph("ask", "What is this?", "--video=7", "--t=1").stderr
    finally:
        raw("MATCH (n:Image {cuegraph_id: 'twin'}) DELETE n")
        connect(library.settings).close()


def test_an_older_graph_has_the_schema_before_its_upgrade_and_a_newer_one_is_left_alone(graph, raw, monkeypatch):
    lacked = []
    monkeypatch.setattr("kg.graph.upgrade", lambda *_: lacked.append(missing(raw)))
    raw("DROP CONSTRAINT cuegraph_image")
    for own_format in (GRAPH_FORMAT - 1, GRAPH_FORMAT + 1):
        monkeypatch.setattr("kg.graph.GRAPH_FORMAT", own_format)
        connect(graph.settings).close()
    assert lacked == [{"cuegraph_image"}, set()]


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_read_is_one_round_trip_and_on_a_cluster_goes_to_the_leader(graph, scheme):
    with relayed(graph.login.uri) as relay, through(relay, graph, scheme) as remote:
        relay.sent.clear()
        remote.read("apps")
        assert [READ_MODE in data for data in relay.sent] == [scheme == "bolt"]
        # The caller's own Cypher may go to a replica, which the bookmark makes catch up.
        remote.read_text("RETURN 1")
        assert READ_MODE in relay.sent[-1] and b"bookmarks" in relay.sent[-1]
        with pytest.raises(UnavailableError, match="read access mode"):
            remote.read_text("CREATE (:Stray)")


def test_reads_and_writes_on_a_cluster_outlast_an_outage(graph):
    with relayed(graph.login.uri) as relay, through(relay, graph, "neo4j") as remote, ThreadPoolExecutor() as threads:
        relay.down_until = time.monotonic() + 9  # longer than the retries for a single server
        calls = threads.submit(remote.read, "format_read"), threads.submit(remote.write, "format_write", format=0)
        assert [call.result() for call in calls] == [[{"format": GRAPH_FORMAT}]] * 2
        assert time.monotonic() > relay.down_until


def test_a_cluster_that_is_down_is_waited_for_only_once(graph, monkeypatch):
    with relayed(graph.login.uri) as relay, through(relay, graph, "neo4j") as remote:
        relay.down_until = float("inf")
        with monkeypatch.context() as patch, pytest.raises(UnavailableError, match="Cannot reach"):
            patch.setattr("kg.graph.ELECTION_RETRY_SECONDS", 0)
            remote.read("apps")
        began = time.monotonic()
        for call in (lambda: remote.read("apps"), lambda: through(relay, graph, "neo4j")):
            with pytest.raises(UnavailableError, match="Cannot reach"):
                call()
        assert time.monotonic() - began < 15
        relay.down_until = 0
        assert remote.read("apps") == []


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_trouble_with_tls_is_named_and_its_remedies_work(graph, tmp_path, monkeypatch, scheme):
    require("openssl", "version")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with relayed(graph.login.uri, tls) as relay:
        with pytest.raises(UnavailableError, match=rf"self.signed.*SSL_CERT_FILE.*{scheme}\+ssc://"):
            through(relay, graph, f"{scheme}+s")
        with pytest.raises(UnavailableError, match=rf"requires TLS.*{scheme}\+s://"):
            through(relay, graph, scheme)
        through(relay, graph, f"{scheme}+ssc").close()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        through(relay, graph, f"{scheme}+s").close()
        with pytest.raises(UnavailableError, match="host name that the certificate is for"):
            through(relay, graph, f"{scheme}+s", "localhost")
    with relayed(graph.login.uri) as relay, pytest.raises(UnavailableError, match=f"no TLS.*{scheme}://"):
        through(relay, graph, f"{scheme}+s")

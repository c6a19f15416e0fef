"""A company's network in small: file servers and proxies on loopback."""

import hashlib
import http.server
import os
import select
import socket
import socketserver
import ssl
import subprocess
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

from support.processes import require

COMMIT = "c" * 40


class Files(http.server.BaseHTTPRequestHandler):
    """Answers as a Maven repository, the Hugging Face Hub, or a proxy in front of either."""

    def do_GET(self):
        server, path = self.server, urlsplit(self.path).path
        server.asked.append((self.path, self.headers))
        content = server.files.get(path)
        status = server.refusal(self.headers) or (302 if server.moved_to else 404 if content is None else 200)
        content = content if status == 200 else b""
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("X-Repo-Commit", server.commit)
        if status == 302:
            self.send_header("Location", server.moved_to + path)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_CONNECT = do_GET

    def log_message(self, *_):
        pass


class Socks(socketserver.StreamRequestHandler):
    """SOCKS 5 with no login, to loopback only."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        port = int.from_bytes(self.rfile.read(10)[-2:])
        self.server.asked.append(port)
        with socket.create_connection(("127.0.0.1", port)) as target:
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            other = {self.connection: target, target: self.connection}
            while (ready := select.select(list(other), [], [], 5)[0]) and (data := ready[0].recv(65536)):
                other[ready[0]].sendall(data)


@contextmanager
def serving(files=(), handler=Files, certificate=None):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.files, server.asked, server.commit, server.moved_to = dict(files), [], COMMIT, None
        server.refusal = lambda headers: None
        server.address = f"127.0.0.1:{server.server_port}"
        server.url = f"http{'s' if certificate else ''}://{server.address}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def deaf_address():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{bound.getsockname()[1]}"


def self_signed(folder):
    require("openssl", "version")
    path = folder / "company.pem"
    command = ["openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    command += ["-subj", "/CN=company", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-out", path, "-keyout", path.with_suffix(".key")], check=True, capture_output=True)
    return path


@contextmanager
def own_network(folder, monkeypatch):
    """None of the user's settings, and no waiting between tries. Yields a function that sets the Hub's address."""
    from huggingface_hub import close_session, constants

    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_CA_BUNDLE", "SSL_CERT_FILE", "_TOKEN", "CUEGRAPH_MAVEN_MIRROR")):
            monkeypatch.delenv(name)
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(folder / "hub"))
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(folder / "token"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr("time.sleep", lambda _: None)

    def use_hub(url):
        close_session()
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")

    with deaf_address() as nowhere:
        use_hub(f"http://{nowhere}")
        try:
            yield use_hub
        finally:
            close_session()

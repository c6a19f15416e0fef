"""A relay in front of the tests' Neo4j. It can speak TLS, have an outage, and tell what clients sent."""

import select
import socket
import socketserver
import time
from contextlib import contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, uri, tls):
        super().__init__(("127.0.0.1", 0), None)
        self.target, self.tls = (urlsplit(uri).hostname, urlsplit(uri).port), tls
        self.port = self.server_address[1]
        self.down_until = 0
        self.sent = []

    def finish_request(self, client, _address):
        with suppress(OSError):
            client = self.tls.wrap_socket(client, server_side=True) if self.tls else client
            with client, socket.create_connection(self.target) as server:
                self._copy(client, server)

    def _copy(self, client, server):
        while True:
            for source in select.select([client, server], [], [])[0]:
                data = source.recv(1 << 20)
                if not data or time.monotonic() < self.down_until:
                    return
                if source is client:
                    self.sent.append(data)
                (server if source is client else client).sendall(data)


@contextmanager
def relayed(uri, tls=None):
    with Relay(uri, tls) as relay:
        Thread(target=relay.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()

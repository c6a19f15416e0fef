"""What the local Neo4j is started with: its configuration, first password and Java's options."""

import hashlib
import secrets
from pathlib import Path

from kg.runtime.files import write_private

HOST = "127.0.0.1"
USERNAME = "neo4j"
HASH_ROUNDS = 1024
JVM_FLAGS = [
    "-Xms128m",
    # A ceiling for the largest loads. The heap grows only as far as a transaction needs.
    "-Xmx4g",
    "-XX:MaxNewSize=128m",
    "-XX:-ShrinkHeapInSteps",
    "-XX:+UseSerialGC",
    # The optimising compiler costs a laptop more in start-up time than it wins back.
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=128m",
    "-XX:-UsePerfData",
    "-XX:+ExitOnOutOfMemoryError",
    "-Dfile.encoding=UTF-8",
    "-Djava.awt.headless=true",
    "-Dlog4j2.disable.jmx=true",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
]
CONFIGURATION = {
    "server.default_listen_address": HOST,
    "server.default_advertised_address": HOST,
    "server.memory.pagecache.size": "256m",
    "dbms.security.auth_enabled": "true",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    # By default, stopping waits five seconds for connections that are already closed.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    # A command whose transaction is cut short runs it again.
    "db.shutdown_transaction_end_timeout": "1s",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "32m",
    "db.tx_log.rotation.retention_policy": "keep_none",
}


def configure(folder: Path, bolt_port: int, http_port: int) -> None:
    # Neo4j serves Browser from the classpath only if an empty web/ exists.
    for name in ("logs", "web"):
        (folder / name).mkdir(exist_ok=True)
    lines = dict(CONFIGURATION)
    for connector, port in (("bolt", bolt_port), ("http", http_port)):
        lines[f"server.{connector}.listen_address"] = f"{HOST}:{port}"
        lines[f"server.{connector}.advertised_address"] = f"{HOST}:{port}"
    # Community lacks browser.allow_outgoing_connections, so a content policy keeps Browser on this machine.
    lines["dbms.security.http_static_content_security_policy_header"] = (
        f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://{HOST}:{bolt_port} ws://localhost:{bolt_port}"
    )
    write_private(folder / "conf" / "neo4j.conf", "".join(f"{key}={value}\n" for key, value in lines.items()))


def set_first_password(folder: Path, password_file: Path) -> None:
    """Write what 'neo4j-admin dbms set-initial-password' would, without the seconds that a second JVM takes."""
    password, salt = secrets.token_hex(16), secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    write_private(password_file, password + "\n")
    account = f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{HASH_ROUNDS}:\n"
    write_private(folder / "data" / "dbms" / "auth.ini", account)

"""The connection to Neo4j. The driver's objects and errors stay in this module."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from types import TracebackType
from typing import Any, Self, TypeVar

import cypher
from kg.errors import BadInputError, UnavailableError
from kg.migrations import GRAPH_FORMAT, upgrade
from kg.runtime.imports import hidden
from kg.server.process import LocalServer
from kg.settings import Login, Settings

# The driver imports these only to accept their types as parameters, which would add 0.4 s to every command.
with hidden("pandas", "pyarrow"):
    import neo4j
    from neo4j import exceptions

# By a part of Neo4j's status code.
REMEDIES = {
    "DatabaseNotFound": "Check NEO4J_DATABASE.",
    "OutOfMemory": "Nothing was changed. Load less at a time, or set NEO4J_URI to a server with more memory.",
    "ConstraintValidationFailed": "Nothing was changed. If that constraint is not Cuegraph's, use another database.",
    "DatabaseUnavailable": "See the server's log. If its files are damaged, restore a backup.",
    "DatabaseError": "See the server's log, and check that its disk is not full.",
}
Record = dict[str, Any]
Result = TypeVar("Result")


class Transaction:
    def __init__(self, transaction: neo4j.ManagedTransaction) -> None:
        self._transaction = transaction

    def read(self, query: str, /, **parameters: Any) -> list[Record]:
        """Run the file cypher/<query>.cypher."""
        return [dict(record) for record in self._transaction.run(cypher.query(query), parameters)]

    write = read


class Graph:
    """Safe to share between threads. Use `connect()` to get one."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._reconnecting = Lock()
        self._open(self._find_login())
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._driver.close()

    def read(self, query: str, /, **parameters: Any) -> list[Record]:
        """Run the file cypher/<query>.cypher as a read, in one round trip."""
        return self.read_text(cypher.query(query), **parameters)

    def read_text(self, text: str, /, **parameters: Any) -> list[Record]:
        """Run the caller's own Cypher. The server refuses it if it writes."""
        return self._in_session(neo4j.READ_ACCESS, lambda session: [dict(row) for row in session.run(text, parameters)])

    def write(self, query: str, /, **parameters: Any) -> list[Record]:
        return self.transaction(lambda transaction: transaction.write(query, **parameters))

    def transaction(self, work: Callable[[Transaction], Result]) -> Result:
        """Run `work` all or nothing. It may be run again after a deadlock or a lost connection."""
        return self._in_session(
            neo4j.WRITE_ACCESS, lambda session: session.execute_write(lambda inner: work(Transaction(inner)))
        )

    def _in_session(self, access: str, work: Callable[[neo4j.Session], Result]) -> Result:
        def attempt() -> Result:
            with self._driver.session(
                database=self.login.database,
                default_access_mode=access,
                bookmark_manager=self._bookmarks,
                fetch_size=-1,
            ) as session:
                return work(session)

        with self._explaining_errors():
            try:
                return attempt()
            except (exceptions.ServiceUnavailable, exceptions.SessionExpired):
                pass  # The local server may have been killed, or restarted on other ports.
            except exceptions.Neo4jError as error:
                if self.settings.remote or not self._local_server_is_gone(error):
                    raise
            with self._reconnecting:
                if (login := self._find_login()) != self.login:
                    self.close()
                    self._open(login)
            return attempt()

    def _local_server_is_gone(self, error: exceptions.Neo4jError) -> bool:
        """Whether it was stopped, as for a backup, or has failed, in which case it is ended here."""
        server = LocalServer(self.settings.home)
        state = server.status()
        if state is None or state.uri != self.login.uri:
            return True
        if isinstance(error, exceptions.ClientError):
            return False
        # After a write that the disk refused, Neo4j stays up but answers nothing.
        try:
            with self._driver.session(database=self.login.database) as session:
                session.run(cypher.query("format_read")).consume()
        except (exceptions.DatabaseError, exceptions.DatabaseUnavailable):
            server.discard(state)
            return True
        return False

    def _find_login(self) -> Login:
        return self.settings.remote or LocalServer(self.settings.home).login()

    def _open(self, login: Login) -> None:
        self.login = login
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        with self._explaining_errors():
            try:
                self._driver = neo4j.GraphDatabase.driver(
                    login.uri,
                    auth=(login.username, login.password) if login.password else None,
                    connection_timeout=10,
                    # For a port that accepts the connection and then says nothing.
                    connection_acquisition_timeout=20,
                    max_transaction_retry_time=5,
                    notifications_min_severity="OFF",
                    telemetry_disabled=True,
                )
            except (ValueError, exceptions.ConfigurationError) as error:
                raise BadInputError(f"NEO4J_URI is not usable: {error}. It looks like bolt://HOST:7687") from error

    def _prepare(self) -> None:
        found = self.read("format_read")
        if not found:
            for statement in cypher.statements("schema"):
                self._in_session(
                    neo4j.WRITE_ACCESS,
                    lambda session, text=statement: session.execute_write(lambda inner: inner.run(text).consume()),  # type: ignore[misc]
                )
            found = self.write("format_write", format=GRAPH_FORMAT)
        upgrade(self, found[0]["format"])

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError as error:
            raise UnavailableError(
                f"Neo4j at {self.login.uri} refused the password of {self.login.username!r}. "
                + (
                    "Check NEO4J_USERNAME and NEO4J_PASSWORD."
                    if self.settings.remote
                    else f"If you changed it, write the new one in {LocalServer(self.settings.home).password_file}"
                )
            ) from error
        except exceptions.DriverError as error:
            remedy = "Check NEO4J_URI and that the server runs." if self.settings.remote else "Run the command again."
            cause = str(error).splitlines()[0].rstrip(":.")
            raise UnavailableError(f"Cannot reach Neo4j at {self.login.uri}: {cause}. {remedy}") from error
        except exceptions.Neo4jError as error:
            if "still has relationships" in (error.message or ""):
                raise BadInputError(
                    "A node that this would delete has relationships that Cuegraph did not write. "
                    "Delete them in Neo4j first. Nothing was changed."
                ) from error
            cause = (error.message or "").rstrip(".")
            remedy = next((f" {text}" for code, text in REMEDIES.items() if code in (error.code or "")), "")
            raise UnavailableError(f"Neo4j at {self.login.uri} reported: {cause}.{remedy}") from error


def connect(settings: Settings | None = None) -> Graph:
    """Connect to NEO4J_URI or, without it, to the home's own server, which is started if need be."""
    return Graph(settings or Settings.from_environment())

"""The connection to Neo4j. The driver's objects and errors stay in this module."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Lock
from types import TracebackType
from typing import Any, Self, TypeVar

import cypher
from kg.errors import BadInputError, UnavailableError
from kg.migrations import GRAPH_FORMAT, upgrade
from kg.runtime.imports import hidden
from kg.runtime.progress import log
from kg.schema import missing_statements
from kg.server.process import LocalServer
from kg.settings import Login, Settings
from kg.unreachable import diagnose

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
    "Forbidden": "Use an account, and a database, that may be written to.",
}
RETRY_SECONDS = 5
# The driver's pauses double from 1 s, and it stops at the first failure after this: so its last try is at about 31 s.
ELECTION_RETRY_SECONDS = 20
# For a port that accepts the connection and then says nothing. Times the number of tries, each is under a minute.
CONNECT_SECONDS = 20
CLUSTER_CONNECT_SECONDS = 12
Record = dict[str, Any]
Result = TypeVar("Result")


class _MissingIndexError(UnavailableError):
    """A search named an index that the database does not have."""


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
        self._answering = False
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
        # A replica may lag behind what another process has just written, and a cluster's leader never does.
        access = neo4j.WRITE_ACCESS if self.login.routed else neo4j.READ_ACCESS
        try:
            return self._read(cypher.query(query), parameters, access)
        except _MissingIndexError:  # dropped while this process ran
            self._repair_schema()
            return self._read(cypher.query(query), parameters, access)

    def read_text(self, text: str, /, **parameters: Any) -> list[Record]:
        """Run the caller's own Cypher. The server refuses it if it writes."""
        return self._read(text, parameters, neo4j.READ_ACCESS)

    def write(self, query: str, /, **parameters: Any) -> list[Record]:
        return self.transaction(lambda transaction: transaction.write(query, **parameters))

    def transaction(self, work: Callable[[Transaction], Result]) -> Result:
        """Run `work` in one transaction. It may be run again after a deadlock, a lost connection or an election."""
        return self._in_session(
            neo4j.WRITE_ACCESS, lambda session: session.execute_write(lambda inner: work(Transaction(inner)))
        )

    def _read(self, text: str, parameters: Record, access: str) -> list[Record]:
        def rows(runner: neo4j.Session | neo4j.ManagedTransaction) -> list[Record]:
            return [dict(row) for row in runner.run(text, parameters)]

        def work(session: neo4j.Session) -> list[Record]:
            try:
                return rows(session)
            except (exceptions.DriverError, exceptions.Neo4jError) as error:
                if not (self.login.routed and error.is_retryable()):
                    raise
            # A managed read takes three round trips, so it comes second. It needs no leader, and its bookmarks make
            # a replica wait until it has all that this process has seen.
            return session.execute_read(rows)

        return self._in_session(access, work)

    def _in_session(self, access: str, work: Callable[[neo4j.Session], Result]) -> Result:
        def attempt() -> Result:
            with self._driver.session(
                database=self.login.database,
                default_access_mode=access,
                bookmark_manager=self._bookmarks,
                fetch_size=-1,
                max_transaction_retry_time=self._retry_seconds(),
            ) as session:
                result = work(session)
            self._answering = True
            return result

        with self._explaining_errors():
            try:
                return attempt()
            except (exceptions.ServiceUnavailable, exceptions.SessionExpired):
                if self.login.routed:  # the driver has done the retrying
                    self._answering = False
                    raise
                # The local server may have been killed, or restarted on other ports.
            except exceptions.Neo4jError as error:
                if self.settings.remote or not self._local_server_is_gone(error):
                    raise
            with self._reconnecting:
                if (login := self._find_login()) != self.login:
                    self.close()
                    self._open(login)
            return attempt()

    def _retry_seconds(self) -> float:
        if not self.login.routed:
            return RETRY_SECONDS
        # A wrong address, or a cluster that is already known to be down, is reported without the wait.
        return ELECTION_RETRY_SECONDS if self._answering else 0

    def _local_server_is_gone(self, error: exceptions.Neo4jError) -> bool:
        """Whether the local server was stopped, as for a backup, or has failed. A failed one is killed here."""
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
                    connection_timeout=CLUSTER_CONNECT_SECONDS / 2,  # which leaves time to try another member
                    connection_acquisition_timeout=CLUSTER_CONNECT_SECONDS if login.routed else CONNECT_SECONDS,
                    notifications_min_severity="OFF",
                    telemetry_disabled=True,
                )
            except (ValueError, exceptions.ConfigurationError) as error:
                raise BadInputError(f"NEO4J_URI is not usable: {error}. It looks like bolt://HOST:7687") from error

    def _prepare(self) -> None:
        found = self.read("format_read")
        if not found:
            self._create(missing_statements(()))
            found = self.write("format_write", format=GRAPH_FORMAT)
        elif found[0]["format"] < GRAPH_FORMAT:
            self._create(missing_statements(()))  # the migrations rely on all of it
        elif found[0]["format"] == GRAPH_FORMAT:
            self._repair_schema()
        upgrade(self, found[0]["format"])

    def _repair_schema(self) -> None:
        """Rebuild dropped indexes and constraints. Questions work without them, so a refusal stops nothing."""
        try:
            present = {row["name"] for row in self.read("index_names")}
        except UnavailableError as error:
            if not isinstance(error.__cause__, exceptions.ClientError):
                raise
            return  # this account may not list them
        for name, statement in missing_statements(present).items():
            try:
                # One try, since a read-only database refuses with an error that the driver would retry.
                self._in_session(neo4j.WRITE_ACCESS, partial(_run_once, statement))
            except UnavailableError as error:
                log.warning("The index or constraint %s is missing, and could not be rebuilt. %s", name, error)

    def _create(self, statements: dict[str, str]) -> None:
        for statement in statements.values():
            try:
                self._in_session(neo4j.WRITE_ACCESS, partial(_run_with_retries, statement))
            except UnavailableError as error:
                # IF NOT EXISTS does not cover another command that creates it at the same moment.
                if "EquivalentSchemaRuleAlreadyExists" not in (getattr(error.__cause__, "code", None) or ""):
                    raise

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
            if self.settings.remote:
                why = diagnose(error, self.login.uri)
            else:
                why = f"{str(error).splitlines()[0].rstrip(':.')}. Run the command again."
            raise UnavailableError(f"Cannot reach Neo4j at {self.login.uri}: {why}") from error
        except exceptions.Neo4jError as error:
            if "still has relationships" in (error.message or ""):
                raise BadInputError(
                    "A node that this would delete has relationships that Cuegraph did not write. "
                    "Delete them in Neo4j first. Nothing was changed."
                ) from error
            cause = (error.message or "").rstrip(".")
            if "no such" in cause and "schema index" in cause:
                raise _MissingIndexError(
                    f"Neo4j at {self.login.uri} reported: {cause}. "
                    "To rebuild it, run 'kg stats' with an account that may create indexes."
                ) from error
            remedy = next((f" {text}" for code, text in REMEDIES.items() if code in (error.code or "")), "")
            raise UnavailableError(f"Neo4j at {self.login.uri} reported: {cause}.{remedy}") from error


def _run_once(statement: str, session: neo4j.Session) -> None:
    session.run(statement).consume()


def _run_with_retries(statement: str, session: neo4j.Session) -> None:
    session.execute_write(lambda transaction: transaction.run(statement).consume())


def connect(settings: Settings | None = None) -> Graph:
    """Connect to NEO4J_URI or, without it, to the home's own server, which is started if need be."""
    return Graph(settings or Settings.from_environment())

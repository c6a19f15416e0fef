"""Neo4j's jars: fetched by Maven coordinates and checked against committed SHA-256 sums."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

from filelock import FileLock

from kg.errors import UnavailableError
from kg.runtime.files import replacing
from kg.runtime.network import diagnose
from kg.runtime.progress import log, track
from kg.server import maven
from kg.settings import download_folder

if TYPE_CHECKING:
    from requests import Response, Session

SUMS = Path(__file__).with_name("jars.sha256")
BROWSER = "org.neo4j.client:neo4j-browser"
CONNECTIONS = 8
RETRIES = 3
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Jar:
    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def is_browser(self) -> bool:
        return f"{self.group}:{self.artifact}" == BROWSER

    def path(self, repository: Path) -> Path:
        filename = "-".join(filter(None, [self.artifact, self.version, self.classifier])) + ".jar"
        return repository.joinpath(*self.group.split("."), self.artifact, self.version, filename)

    def is_intact(self, repository: Path) -> bool:
        path = self.path(repository)
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def listed_jars() -> list[Jar]:
    lines = (line.split() for line in SUMS.read_text(encoding="utf-8").splitlines())
    return [Jar(sha256, *coordinates.split(":")) for sha256, coordinates in lines]


def local_repository() -> Path:
    return download_folder() / "maven"


def fetch(jars: list[Jar], repository: Path) -> list[Jar]:
    """Download what is missing or damaged, and return the jars that are ready. Only Browser may be left out."""
    repository.mkdir(parents=True, exist_ok=True)
    with FileLock(repository / "download.lock"):
        missing = [jar for jar in jars if not jar.is_intact(repository)]
        if not missing:
            return jars
        log.info("Fetching Neo4j (%d jars) into %s", len(missing), repository)
        remote, pool = maven.remote(), ThreadPoolExecutor(CONNECTIONS)
        with _session() as session:
            try:
                fetched = pool.map(lambda jar: _download(session, remote, jar, repository), missing)
                failed = {jar for jar, ok in zip(missing, track(fetched, "Neo4j", len(missing)), strict=True) if not ok}
            finally:
                pool.shutdown(cancel_futures=True)
    return [jar for jar in jars if jar not in failed]


def _session() -> "Session":
    """Connections are kept open: setting one up for each jar costs ten times what the download does."""
    from requests import Session
    from requests.adapters import HTTPAdapter
    from urllib3 import Retry

    session = Session()
    retries = Retry(RETRIES, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False)
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retries))
    return session


def _download(session: "Session", remote: maven.Remote, jar: Jar, repository: Path) -> bool:
    """Returns False if the jar is optional and could not be had."""
    jar.path(repository).unlink(missing_ok=True)
    url = f"{remote.route.url}/{jar.path(Path()).as_posix()}"
    try:
        content = _read_file(url) if urlsplit(url).scheme == "file" else _get(session, remote, url)
    except UnavailableError as error:
        cause = str(error)
    else:
        if hashlib.sha256(content).hexdigest() == jar.sha256:
            with replacing(jar.path(repository)) as scratch:
                scratch.write_bytes(content)
            return True
        cause = "its SHA-256 sum is not the expected one. Check that no login page or filter answers in its place."
    if jar.is_browser:
        log.warning("Neo4j Browser is left out: %s", cause)
        return False
    raise UnavailableError(
        f"Cannot fetch {jar.group}:{jar.artifact}:{jar.version} from {remote.title}: {cause} "
        f"You can also set {maven.MIRROR_VARIABLE} to use another repository, or NEO4J_URI to use another server."
    )


def _read_file(url: str) -> bytes:
    parts = urlsplit(url)
    share = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"
    path = Path(url2pathname(share + parts.path))
    try:
        return path.read_bytes()
    except OSError as error:
        raise UnavailableError(f"{path} cannot be read ({error.strerror}). Check the folder.") from error


def _get(session: "Session", remote: maven.Remote, url: str) -> bytes:
    from requests.auth import HTTPBasicAuth

    def keep_headers_on_this_host(response: "Response", **_: object) -> None:
        # requests does this for a login, but not for a token in another header.
        if response.is_redirect and session.should_strip_auth(url, urljoin(response.url, response.headers["location"])):
            for name in remote.headers:
                response.request.headers.pop(name, None)

    route = remote.route
    try:
        response = session.get(
            url,
            # As bytes, or requests would encode them as Latin-1.
            auth=HTTPBasicAuth(*(part.encode() for part in remote.login)) if remote.login else None,
            headers=remote.headers,
            # An empty one keeps requests from taking the environment's.
            proxies=dict.fromkeys(("http", "https", "all"), route.proxy or "") if remote.proxy_is_set else None,
            verify=os.environ.get(route.certificates_variable) or True,
            hooks={"response": keep_headers_on_this_host},
            timeout=TIMEOUT_SECONDS,
        )
        response.raise_for_status()
    except (OSError, ValueError) as error:
        # Not chained, since a traceback would show the library's message.
        raise UnavailableError(diagnose(error, route)) from None
    return response.content

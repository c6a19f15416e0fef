"""Neo4j's jars: fetched by Maven coordinates and checked against committed SHA-256 sums."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from filelock import FileLock

from kg.errors import UnavailableError
from kg.runtime.files import replacing
from kg.runtime.progress import log, track
from kg.settings import download_folder

if TYPE_CHECKING:
    from requests import Session

SUMS = Path(__file__).with_name("jars.sha256")
BROWSER = "org.neo4j.client:neo4j-browser"
CONNECTIONS = 8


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


def mirror() -> str | None:
    """The user's stand-in for Maven Central."""
    if url := os.environ.get("CUEGRAPH_MAVEN_MIRROR"):
        return url.rstrip("/")
    settings = Path.home() / ".m2" / "settings.xml"
    if not settings.is_file():
        return None
    try:
        entries = ElementTree.parse(settings).findall("{*}mirrors/{*}mirror")
    except ElementTree.ParseError as error:
        raise UnavailableError(
            f"{settings} is not valid XML ({error}). Fix it, or set CUEGRAPH_MAVEN_MIRROR."
        ) from error
    for entry in entries:
        covered = {part.strip() for part in entry.findtext("{*}mirrorOf", "").split(",")}
        if covered & {"*", "central", "external:*"} and "!central" not in covered:
            return entry.findtext("{*}url", "").strip().rstrip("/")
    return None


def fetch(jars: list[Jar], repository: Path) -> list[Jar]:
    """Download what is missing or damaged, and return the jars that are ready. Only Browser may be left out."""
    repository.mkdir(parents=True, exist_ok=True)
    with FileLock(repository / "download.lock"):
        missing = [jar for jar in jars if not jar.is_intact(repository)]
        if not missing:
            return jars
        log.info("Fetching Neo4j (%d jars) into %s", len(missing), repository)
        pool = ThreadPoolExecutor(CONNECTIONS)
        with _session() as session:
            try:
                fetched = pool.map(lambda jar: _download(session, jar, repository), missing)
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
    retries = Retry(3, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504))
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retries))
    return session


def _download(session: "Session", jar: Jar, repository: Path) -> bool:
    """Returns False if the jar is optional and could not be had."""
    from jgo.constants import MAVEN_CENTRAL_URL
    from requests import RequestException

    url = mirror()
    jar.path(repository).unlink(missing_ok=True)
    try:
        response = session.get(f"{url or MAVEN_CENTRAL_URL}/{jar.path(Path()).as_posix()}", timeout=60)
        response.raise_for_status()
    except RequestException as error:
        cause = f"the download failed ({type(error).__name__})"
    else:
        if hashlib.sha256(response.content).hexdigest() == jar.sha256:
            with replacing(jar.path(repository)) as scratch:
                scratch.write_bytes(response.content)
            return True
        cause = "its SHA-256 sum is not the expected one"
    if jar.is_browser:
        log.warning("Neo4j Browser is left out: %s.", cause)
        return False
    raise UnavailableError(
        f"Cannot fetch {jar.group}:{jar.artifact}:{jar.version} from {'your mirror' if url else 'Maven Central'}: "
        f"{cause}. Check the network and try again, set CUEGRAPH_MAVEN_MIRROR, or set NEO4J_URI to use another server."
    )

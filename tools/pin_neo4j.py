"""Rewrite kg/server/jars.sha256 from Neo4j's runtime classpath: python -m tools.pin_neo4j"""

import hashlib
import tempfile
from pathlib import Path

from jgo.env import EnvironmentBuilder
from jgo.maven import MavenContext

from kg.server import jars

SERVER = "org.neo4j:neo4j:5.26.30"
BROWSER_VERSION = "5.24.0"


def line_for(path: Path, repository: Path) -> str:
    *group, artifact, version, _ = path.relative_to(repository).parts
    classifier = path.stem.removeprefix(f"{artifact}-{version}").lstrip("-")
    coordinates = ":".join(filter(None, [".".join(group), artifact, version, classifier]))
    return f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {coordinates}\n"


def main() -> None:
    repository = jars.local_repository()
    maven = MavenContext(repo_cache=repository, timeout=60)
    with tempfile.TemporaryDirectory() as scratch:
        environment = EnvironmentBuilder(context=maven, cache_dir=Path(scratch)).from_endpoint(SERVER)
        names = {jar.name for jar in environment.all_jars}
    paths = sorted(path for path in repository.rglob("*.jar") if path.name in names)
    paths.append(maven.project(*jars.BROWSER.split(":")).at_version(BROWSER_VERSION).artifact().resolve())
    jars.SUMS.write_text("".join(line_for(path, repository) for path in paths), encoding="utf-8")


if __name__ == "__main__":
    main()

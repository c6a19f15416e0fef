"""Where Cuegraph keeps things, and which Neo4j it uses."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

BUNDLED = Path(__file__).parent.parent / "packs"


@dataclass(frozen=True)
class Login:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None

    @property
    def routed(self) -> bool:
        """Whether the driver chooses among a cluster's members, as it does for neo4j:// and not for bolt://."""
        return self.uri.lower().startswith("neo4j")


@dataclass(frozen=True)
class Settings:
    home: Path
    remote: Login | None = None

    @classmethod
    def from_environment(cls) -> "Settings":
        home = os.environ.get("CUEGRAPH_HOME") or platformdirs.user_data_path("cuegraph", appauthor=False)
        remote = None
        if uri := os.environ.get("NEO4J_URI"):
            remote = Login(
                uri,
                os.environ.get("NEO4J_USERNAME") or "neo4j",
                os.environ.get("NEO4J_PASSWORD", ""),
                os.environ.get("NEO4J_DATABASE") or None,
            )
        return cls(Path(home).expanduser().resolve(), remote)


def download_folder() -> Path:
    """Where downloaded files are kept. Every CUEGRAPH_HOME uses the same one."""
    return platformdirs.user_cache_path("cuegraph", appauthor=False)

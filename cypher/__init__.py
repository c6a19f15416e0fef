"""Every query and the schema, one named file each."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def query(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def statements(name: str) -> list[str]:
    """The statements of a file that holds several, which Neo4j runs one at a time."""
    return [statement for statement in query(name).split(";") if statement.strip()]

"""Which of Cuegraph's indexes and constraints a database lacks."""

import re
from collections.abc import Collection

import cypher

_NAME = re.compile(r"^\s*CREATE\b[\w\s]*?(\w+)\s+IF\s+NOT\s+EXISTS\b", re.MULTILINE)


def missing_statements(present: Collection[str]) -> dict[str, str]:
    """The statements of cypher/schema.cypher, by name, except those whose names are in `present`."""
    named = {name: text for text in cypher.statements("schema") for name in _NAME.findall(text)}
    return {name: text for name, text in named.items() if name not in present}

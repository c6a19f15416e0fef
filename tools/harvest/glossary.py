"""Merge what the app cannot tell (aliases, kinds, plain descriptions) into what was harvested."""

from dataclasses import replace
from pathlib import Path

from kg.concepts import KEY_TYPES, RELATIONS, Concept
from kg.errors import CuegraphError
from kg.pack import COLUMNS
from kg.pack.sheets import Row, read_sheet
from tools.harvest.keys import key_concept
from tools.harvest.recipe import matches

LISTS = (*RELATIONS, "aliases")
BY_OPENER = "opened by "


def merge_glossary(concepts: dict[str, Concept], path: Path) -> None:
    """A row with a type adds a concept. A row without adds to those that its name, a glob, matches."""
    rows = read_sheet(path, COLUMNS, ["name"])
    for row in rows:
        if row["type"]:
            keys = row["type"] in KEY_TYPES
            concepts.setdefault(row["name"], key_concept(row["name"]) if keys else Concept(row["name"], row["type"]))
    unused = []
    for row in rows:
        exact = row["name"] in concepts
        names = [row["name"]] if exact else [name for name in concepts if _selects(row["name"], concepts[name])]
        if not names:
            unused.append(f"row {row.number} ({row['name']!r})")
        concepts.update({name: _merged(concepts[name], row, exact) for name in names})
    if unused:
        raise CuegraphError(f"Nothing harvested matches {', '.join(unused)} of {path.name}. Correct or delete them.")


def _selects(glob: str, concept: Concept) -> bool:
    if glob.startswith(BY_OPENER):
        return any(matches(opener, [glob.removeprefix(BY_OPENER)]) for opener in concept.opened_by)
    return matches(concept.name, [glob])


def _merged(concept: Concept, row: Row, exact: bool) -> Concept:
    """A named concept's description goes before the harvested one; a glob's yields to any written earlier."""
    for column in LISTS:
        added = (value for value in row.values(column) if value != concept.name)
        concept = replace(concept, **{column: tuple(dict.fromkeys((*getattr(concept, column), *added)))})  # type: ignore[arg-type]
    if exact or not concept.description or concept.description.startswith(("Choices: ", "Under ")):
        concept = replace(concept, description=f"{row['description']} {concept.description}".strip())
    return concept

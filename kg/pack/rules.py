"""What makes a sheet's rows a valid set of concepts."""

import re
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import PureWindowsPath

from kg.concepts import HIERARCHIES, KEY_TYPES, RELATIONS, TYPES, Concept
from kg.errors import MAX_PROBLEMS, suggestion
from kg.pack.sheets import Row

Problem = tuple[int, str]
MAX_NAME_LENGTH = 300
MAX_CYCLES = 10
TYPE_SPELLINGS = {name + plural: name for name in TYPES for plural in ("", "s")}


def concepts_from_rows(rows: list[Row], whole: bool = True) -> tuple[list[Concept], dict[str, int], list[Problem]]:
    """The concepts, the row that each came from, and every problem found. Unless `whole`, links may lead elsewhere."""
    problems: list[Problem] = [(row.number, row.problem) for row in rows if row.problem]
    concepts: dict[str, Concept] = {}
    numbers: dict[str, int] = {}

    def add(concept: Concept, number: int) -> None:
        if len(concept.name) > MAX_NAME_LENGTH:
            problems.append((number, f"the name {concept.name[:30]!r}... has over {MAX_NAME_LENGTH} characters."))
        concepts[concept.name.casefold()] = concept
        numbers[concept.name] = number

    for row in rows:
        concept = _concept(row, problems)
        earlier = concepts.get(concept.name.casefold())
        if not concept.name:
            problems.append((row.number, "the name is empty."))
        elif earlier is None:
            add(concept, row.number)
        elif earlier != concept:
            problems.append((row.number, f"{concept.name!r} is already in row {numbers[earlier.name]}. Merge the two."))
    for concept in list(concepts.values()):
        for keys in concept.shortcut:
            if whole and keys.casefold() not in concepts:
                add(implied_keys(keys), numbers[concept.name])
    linked = [_with_exact_links(each, concepts, numbers[each.name], problems, whole) for each in concepts.values()]
    for relation in HIERARCHIES:
        problems += _cycles(linked, relation, numbers)
    return linked, numbers, problems


def implied_keys(name: str) -> Concept:
    """Keys that a sheet names need no row of their own."""
    return Concept(name, "shortcut" if "+" in name[1:] else "key")


def _concept(row: Row, problems: list[Problem]) -> Concept:
    kind = TYPE_SPELLINGS.get(row["type"].casefold(), "")
    if not kind:
        what = (
            f"{row['type']!r} is not a type.{suggestion(row['type'], TYPES)}" if row["type"] else "the type is empty."
        )
        problems.append((row.number, f"{what} The types are {', '.join(TYPES)}."))
    place = row["place"].replace(",", ".")  # as some spreadsheets write a number
    if place and not re.fullmatch(r"[1-9][0-9]{0,2}(\.[0-9]{1,2})?", place):
        problems.append((row.number, f"the place {row['place']!r} is not a button's number, such as 3 or 3.2."))
    return Concept(
        name=row["name"],
        type=kind,
        label=row["label"],
        aliases=row.values("aliases"),
        description=row["description"],
        is_a=row.values("is_a"),
        belongs_to=row.values("belongs_to"),
        shortcut=row.values("shortcut"),
        opened_by=row.values("opened_by"),
        images=tuple(dict.fromkeys(PureWindowsPath(path).as_posix() for path in row.values("images"))),
        mac=row["mac"],
        windows=row["windows"],
        place=place,
    )


def _with_exact_links(
    concept: Concept, concepts: dict[str, Concept], number: int, problems: list[Problem], whole: bool
) -> Concept:
    """Links may be typed in any case; the graph holds each target's own spelling."""
    links: dict[str, dict[str, None]] = {relation: {} for relation in RELATIONS}
    for relation, name in concept.links():
        target = concepts.get(name.casefold())
        if target is None and not whole:
            links[relation][name] = None
        elif target is None:
            names = (each.name for each in concepts.values() if each is not concept)
            hint = suggestion(name, names) if len(problems) < MAX_PROBLEMS else ""
            problems.append((number, f"{relation} names {name!r}, which has no row.{hint}"))
        elif target is concept:
            problems.append((number, f"{relation} names {name!r}, which is this row itself."))
        elif relation == "shortcut" and target.type not in (*KEY_TYPES, ""):
            problems.append((number, f"shortcut names {name!r}, which is a {target.type}, not a shortcut or key."))
        else:
            links[relation][target.name] = None
    is_a, belongs_to, shortcut, opened_by = (tuple(links[relation]) for relation in RELATIONS)
    return replace(concept, is_a=is_a, belongs_to=belongs_to, shortcut=shortcut, opened_by=opened_by)


def _cycles(concepts: list[Concept], relation: str, numbers: dict[str, int]) -> list[Problem]:
    targets = {concept.name: getattr(concept, relation) for concept in concepts}
    problems: list[Problem] = []
    while len(problems) < MAX_CYCLES:
        try:
            TopologicalSorter(targets).prepare()
            break
        except CycleError as error:
            cycle = error.args[1][::-1]
            shown = cycle if len(cycle) < 20 else [*cycle[:10], "...", cycle[-1]]
            problems.append((numbers[cycle[0]], f"{relation} goes round in a circle: {' -> '.join(shown)}."))
            targets[cycle[0]] = ()
    return problems

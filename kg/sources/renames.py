"""Telling, between two versions of a sheet, a concept that was renamed from one that was removed."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from kg.concepts import Concept, own_part

Clues = Callable[[Concept, Mapping[str, str]], Iterable[Hashable]]


def find_renames(old: Sequence[Concept], new: Sequence[Concept]) -> dict[str, str]:
    """New names by old. A clue counts only if it fits one concept on each side."""
    old_names, new_names = {each.name for each in old}, {each.name for each in new}
    gone = [each for each in old if each.name not in new_names]
    fresh = [each for each in new if each.name not in old_names]
    renames = _kept_as_aliases(gone, old, new)
    parts = [_parts(old), _parts(new)]

    def same_parts(concept: Concept, _: Mapping[str, str]) -> Iterable[Hashable]:
        found = parts[concept.name not in old_names].get(concept.name)
        return [(concept.type, frozenset(found))] if found else []

    while gone and fresh:
        count = len(renames)
        for clues in (_same_letters, _same_place, _same_row, same_parts):
            taken = set(renames.values())
            before = _unique([each for each in gone if each.name not in renames], clues, renames)
            after = _unique([each for each in fresh if each.name not in taken], clues, {})
            renames |= {name: after[clue] for clue, name in before.items() if clue in after}
        if len(renames) == count:
            break
    return renames


def _kept_as_aliases(gone: Sequence[Concept], old: Sequence[Concept], new: Sequence[Concept]) -> dict[str, str]:
    """An old name may also become an alias of a concept that was there before, which merges the two."""
    had = {(each.name, alias) for each in old for alias in each.aliases}
    holders = defaultdict(list)
    for concept in new:
        for alias in (alias for alias in concept.aliases if (concept.name, alias) not in had):
            holders[alias.casefold()].append(concept.name)
    spellings = {each.name: (each.name, each.label, *(part for _, part in _placed(each))) for each in gone}
    found = {name: {to for text in texts for to in holders[text.casefold()]} for name, texts in spellings.items()}
    return {name: targets.pop() for name, targets in found.items() if len(targets) == 1}


def _unique(concepts: Iterable[Concept], clues: Clues, renames: Mapping[str, str]) -> dict[Hashable, str]:
    found = defaultdict(list)
    for concept in concepts:
        for clue in clues(concept, renames):
            found[clue].append(concept.name)
    return {clue: names[0] for clue, names in found.items() if len(names) == 1}


def _same_letters(concept: Concept, _: Mapping[str, str]) -> Iterable[Hashable]:
    return [concept.name.casefold()]


def _same_place(concept: Concept, renames: Mapping[str, str]) -> Iterable[Hashable]:
    """The same words under the same owner, who may have a new name."""
    return {(renames.get(owner, owner), part.casefold()) for owner, part in _placed(concept)}


def _same_row(concept: Concept, renames: Mapping[str, str]) -> Iterable[Hashable]:
    """Every other cell is the same, and says more than where the concept belongs."""
    each = concept.renamed(renames)
    telling = (each.description, each.aliases, each.images, each.shortcut, each.opened_by)
    return [(each.type, each.is_a, each.belongs_to, *telling)] if any(telling) else []


def _placed(concept: Concept) -> list[tuple[str, str]]:
    return [(owner, own_part(concept.name, owner) or concept.name) for owner in concept.belongs_to]


def _parts(concepts: Iterable[Concept]) -> dict[str, list[str]]:
    parts = defaultdict(list)
    for concept in concepts:
        for owner, part in _placed(concept):
            parts[owner].append(part)
    return parts

"""Finding a manual's concepts among a pack's, whichever came first and however each spells them."""

from collections.abc import Iterable, Sequence

from kg.concepts import KEY_TYPES, Concept, own_part
from kg.text.spelling import caption_key, family

OWNED = ("menu", "option")  # told apart only among those of one owner
ALIASED = ("dialog", "panel", "tool", *KEY_TYPES)  # the aliases of others say what they do, not what they are called
# What else a pack may have made of a thing.
ALSO = {"window": ("tool",), "tool": ("window",), "action": ("tool",)}


def own_caption(concept: Concept) -> str:
    derived = next(filter(None, (own_part(concept.name, owner) for owner in concept.belongs_to)), None)
    return concept.caption if concept.label else derived or concept.name


def aligned_names(concepts: Sequence[Concept], higher: Iterable[Concept]) -> dict[str, str]:
    """New names for `concepts`, in which an owner comes before its parts. A part follows its owner's name."""
    index: dict[tuple[str, str, str], str] = {}
    stated = set()
    for concept in higher:
        stated.add(concept.name.casefold())
        owners = concept.belongs_to if concept.type in OWNED else ()
        others = (*concept.seen_as, *(concept.aliases if concept.type in ALIASED else ()), concept.windows)
        for owner in owners or ("",):
            place = family(concept.type), owner.casefold()
            for spelling in filter(None, others):
                index.setdefault((*place, caption_key(spelling, concept.type)), concept.name)
            index[*place, caption_key(own_caption(concept), concept.type)] = concept.name
    names: dict[str, str] = {}
    for concept in (each for each in concepts if stated and each.name.casefold() not in stated):
        owner = concept.belongs_to[0] if concept.belongs_to else ""
        key, kind = caption_key(own_caption(concept), concept.type), family(concept.type)
        places = ((each, names.get(owner, owner).casefold(), key) for each in (kind, *ALSO.get(kind, ())))
        if found := next(filter(None, map(index.get, places)), None):
            names[concept.name] = found
        elif owner in names and own_part(concept.name, owner):
            names[concept.name] = names[owner] + concept.name.removeprefix(owner)
    return names

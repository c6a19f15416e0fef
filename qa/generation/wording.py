"""Putting generated questions into words."""

import re
import tomllib
from functools import cache
from pathlib import Path
from random import Random

from kg.concepts import KEY_TYPES, Concept

_CHOICE = re.compile(r"\[([^\[\]]*)\]")


@cache
def _wordings() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))


def worded(section: str, family: str, random: Random, **slots: str) -> str:
    text = random.choice(_wordings()[section][family])
    while _CHOICE.search(text):
        text = _CHOICE.sub(lambda match: random.choice(match[1].split("|")), text)
    return " ".join(text.format(who=random.choice(["he", "she", "he", "she", "they"]), **slots).split())


def as_typed(question: str, random: Random) -> str:
    """Some people write a tidy question; others use lower case and slip."""
    if random.random() < 0.5:
        return f"{question[0].upper()}{question[1:]}?"
    letters = list(question.lower())
    if random.random() < 0.2:
        at = random.randrange(len(letters))
        letters[at : at + 2] = random.choice([letters[at : at + 2][::-1], letters[at + 1 : at + 2]])
    return "".join(letters).strip() + random.choice(["", "?"]) or question


def spoken_name(concept: Concept, random: Random) -> str:
    if concept.aliases and concept.type not in KEY_TYPES and random.random() < 0.2:
        return random.choice(concept.aliases)
    words = concept.caption.split()
    shortened = len(words) > 1 and concept.type in ("tool", "dialog", "option") and random.random() < 0.3
    return " ".join(words[:-1] if shortened else words)

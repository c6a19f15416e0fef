"""Putting generated questions into words."""

import re
import tomllib
from functools import cache
from pathlib import Path
from random import Random

from kg.concepts import KEY_TYPES, Concept

TIDY_SHARE = 0.5  # of questions, typed with a capital and a question mark
TYPO_SHARE = 0.2  # of the others, with two letters swapped or one left out
ALIAS_SHARE = 0.2  # of names, replaced by an alias
SHORTENED_SHARE = 0.3  # of the others, said without their last word: "crop" for Crop Tool
_CHOICE = re.compile(r"\[([^\[\]]*)\]")


@cache
def _wordings() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))


def worded(section: str, family: str, random: Random, **slots: str) -> str:
    """A random wording from wordings.toml, with each [this|that] chosen and the slots filled in."""
    text = random.choice(_wordings()[section][family])
    while _CHOICE.search(text):
        text = _CHOICE.sub(lambda match: random.choice(match[1].split("|")), text)
    return " ".join(text.format(who=random.choice(["he", "she", "he", "she", "they"]), **slots).split())


def as_typed(question: str, random: Random) -> str:
    """The question as someone might type it: tidily, or in lower case and perhaps with a typo."""
    if random.random() < TIDY_SHARE:
        return f"{question[0].upper()}{question[1:]}?"
    letters = list(question.lower())
    if random.random() < TYPO_SHARE:
        at = random.randrange(len(letters))
        letters[at : at + 2] = random.choice([letters[at : at + 2][::-1], letters[at + 1 : at + 2]])
    return "".join(letters).strip() + random.choice(["", "?"]) or question


def spoken_name(concept: Concept, random: Random) -> str:
    if concept.aliases and concept.type not in KEY_TYPES and random.random() < ALIAS_SHARE:
        return random.choice(concept.aliases)
    words = concept.caption.split()
    shortened = len(words) > 1 and concept.type in ("tool", "dialog", "option") and random.random() < SHORTENED_SHARE
    return " ".join(words[:-1] if shortened else words)

"""Linking sentences to the concepts that they name."""

from collections import defaultdict
from functools import cache

from kg.concepts import Catalog, Concept
from kg.text.phrases import PART_WORDS, Form, PhraseIndex
from kg.text.terms import Terms, terms
from tutorials.video import Video

# How many sentences a dialog, panel, tool or menu stays in mind after it was named.
MEMORY = 6
PLAIN = frozenset(terms("a and as at by for from in of on to top bottom left right")).union(*PART_WORDS)
LEADING_ON = frozenset(terms("and then choose pick down to"))
Span = tuple[int, int]


class _Meanings:
    """The concepts that one phrase may name, sorted out once: "OK" may name thousands."""

    def __init__(self, phrase: Terms, found: list[tuple[Concept, Form]]) -> None:
        self.standalone = [each for each, form in found if form == Form.FULL and each.type != "option"]
        self.menus = [each for each, _ in found if each.type == "menu"]
        self.by_owner: dict[str, list[Concept]] = defaultdict(list)
        for concept, _ in found:
            for owner in concept.belongs_to:
                self.by_owner[owner].append(concept)
        # Many a dialog that nobody has named has a "top slider", or a box called "to right".
        telling = len(found) == 1 and sum(term not in PLAIN for term in phrase) > 1
        distinctive = [each for each, _ in found if each.type != "option" or telling]
        self.distinctive = distinctive if len(phrase) > 1 and len(distinctive) <= 3 else []


class MentionLinker:
    """Errs on the side of silence: "size" is a mention only where the thing that has a Size is in use."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._phrases = PhraseIndex.of(catalog)
        concepts, named = list(catalog), self._phrases.concepts
        self._meanings = cache(lambda phrase: _Meanings(phrase, [(concepts[at], form) for at, form in named[phrase]]))

    def link(self, video: Video) -> list[list[str]]:
        """The names mentioned by each sentence."""
        last_named: dict[str, int] = {}
        mentions = []
        for index, sentence in enumerate(video.sentences):
            said = terms(sentence.text)
            found = {span: self._meanings(said[slice(*span)]) for span in self._phrases.longest_spans(said)}
            full = [span for span, meanings in found.items() if meanings.standalone]
            # In "open the Image menu", "open image" is no name.
            spans = [span for span in found if span in full or not any(_crosses(span, other) for other in full)]
            last_named |= {
                cue.name: index
                for cue in video.cues_between(sentence.begin, sentence.end)
                if cue.name and cue.begin < sentence.end and sentence.begin < cue.end
            }
            named: dict[str, None] = {}
            # The second pass finds options whose owner is named later in the sentence.
            for span in spans * 2:
                for concept in self._choose(found[span], said[: span[0]], last_named, index):
                    named[concept.name] = None
                    opened = self._catalog.incoming(concept.name, "opened_by")
                    last_named |= {each.name: index for each in (concept, *opened)}
            mentions.append(list(named))
        return mentions

    def _choose(self, meanings: _Meanings, before: Terms, last_named: dict[str, int], index: int) -> list[Concept]:
        def age(concept: Concept) -> int:
            return min(
                (index - last_named[owner] for owner in concept.belongs_to if owner in last_named), default=MEMORY
            )

        if meanings.standalone:
            return [min(meanings.standalone, key=lambda concept: (age(concept), len(concept.name)))]
        in_mind = (each for owner in meanings.by_owner.keys() & last_named.keys() for each in meanings.by_owner[owner])
        if owned := [each for each in in_mind if age(each) < (2 if each.type == "menu" else MEMORY)]:
            return [min(owned, key=lambda concept: (age(concept), concept.name))]
        in_path = next((each for each in meanings.menus if self._follows_owner(each, before)), None)
        return [in_path] if in_path else meanings.distinctive

    def _follows_owner(self, item: Concept, before: Terms) -> bool:
        """As in "go to Colors, then Levels"."""
        while before and before[-1] in LEADING_ON:
            before = before[:-1]
        owners = (terms(self._catalog[name].caption) for name in item.belongs_to)
        return any(owner and before[-len(owner) :] == owner for owner in owners)


def _crosses(one: Span, other: Span) -> bool:
    return one[0] < other[0] < one[1] or other[0] < one[0] < other[1]

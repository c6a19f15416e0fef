"""Linking sentences to the concepts that they name."""

from collections import defaultdict

from kg.concepts import Catalog, Concept
from kg.phrases import PART_WORDS, Form, Match, PhraseIndex
from kg.words import Terms, terms
from tutorials.video import Video

# How many sentences a dialog, panel, tool or menu stays in mind after it was named.
MEMORY = 6
PLAIN = frozenset(terms("a and as at by for from in of on to top bottom left right")).union(*PART_WORDS)
LEADING_ON = frozenset(terms("and then choose pick down to"))


class MentionLinker:
    """Errs on the side of silence: "size" is a mention only where the thing that has a Size is in use."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._concepts = list(catalog)
        self._phrases = PhraseIndex.of(catalog)

    def link(self, video: Video) -> list[list[str]]:
        """The names mentioned by each sentence."""
        last_named: dict[str, int] = {}
        mentions = []
        for index, sentence in enumerate(video.sentences):
            said = terms(sentence.text)
            found = self._phrases.longest_matches(said)
            full = [each for each in found if each.form == Form.FULL and self._concepts[each.concept].type != "option"]
            by_span = defaultdict(list)
            for match in found:
                # In "open the Image menu", "open image" is no name.
                if not any(_crosses(match, other) for other in full if match not in full):
                    by_span[match.start, match.end].append(match)
            last_named |= {
                cue.name: index
                for cue in video.cues_between(sentence.begin, sentence.end)
                if cue.name and cue.begin < sentence.end and sentence.begin < cue.end
            }
            named: dict[str, None] = {}
            # The second pass finds options whose owner is named later in the sentence.
            for matches in [*by_span.values()] * 2:
                for concept in self._choose(matches, said, last_named, index):
                    named[concept.name] = None
                    opened = self._catalog.sources(concept.name, "opened_by")
                    last_named |= {each.name: index for each in (concept, *opened)}
            mentions.append(list(named))
        return mentions

    def _choose(self, matches: list[Match], said: Terms, last_named: dict[str, int], index: int) -> list[Concept]:
        def age(concept: Concept) -> int:
            return min(
                (index - last_named[owner] for owner in concept.belongs_to if owner in last_named), default=MEMORY
            )

        found = [(self._concepts[match.concept], match.form) for match in matches]
        in_full = [concept for concept, form in found if form == Form.FULL]
        if standalone := [concept for concept in in_full if concept.type != "option"]:
            return [min(standalone, key=lambda concept: (age(concept), len(concept.name)))]
        owned = [each for each, _ in found if age(each) < (2 if each.type == "menu" else MEMORY)]
        if owned:
            return [min(owned, key=age)]
        start, end = matches[0].start, matches[0].end
        if in_path := [each for each, _ in found if each.type == "menu" and self._follows_owner(each, said[:start])]:
            return in_path[:1]
        # Many a dialog that nobody has named has a "top slider", or a box called "to right".
        telling = sum(term not in PLAIN for term in said[start:end]) > 1
        distinctive = [concept for concept, _ in found if concept.type != "option" or (len(found) == 1 and telling)]
        return distinctive if end - start > 1 and len(distinctive) <= 3 else []

    def _follows_owner(self, item: Concept, before: Terms) -> bool:
        """As in "go to Colors, then Levels"."""
        while before and before[-1] in LEADING_ON:
            before = before[:-1]
        owners = (terms(self._catalog[name].caption) for name in item.belongs_to)
        return any(owner and before[-len(owner) :] == owner for owner in owners)


def _crosses(one: Match, other: Match) -> bool:
    return one.start < other.start < one.end or other.start < one.start < other.end

"""Linking sentences to the concepts that they name."""

from collections import defaultdict

from kg.concepts import Catalog, Concept
from kg.phrases import Form, Match, PhraseIndex
from kg.words import terms
from tutorials.video import Video

# How many sentences a dialog, panel, tool or menu stays in mind after it was named.
MEMORY = 6


class MentionLinker:
    """Errs on the side of silence: "size" is a mention only where the thing that has a Size is in use."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._concepts = list(catalog)
        self._phrases = PhraseIndex(catalog)

    def link(self, video: Video) -> list[list[str]]:
        """The names mentioned by each sentence."""
        last_named: dict[str, int] = {}
        mentions = []
        for index, sentence in enumerate(video.sentences):
            by_span = defaultdict(list)
            for match in self._phrases.longest_matches(terms(sentence.text)):
                by_span[match.start, match.end].append(match)
            last_named |= {
                cue.name: index
                for cue in video.cues
                if cue.name and cue.begin < sentence.end and sentence.begin < cue.end
            }
            named: dict[str, None] = {}
            # The second pass finds options whose owner is named later in the sentence.
            for matches in [*by_span.values()] * 2:
                for concept in self._choose(matches, last_named, index):
                    named[concept.name] = None
                    opened = self._catalog.sources(concept.name, "opened_by")
                    last_named |= {each.name: index for each in (concept, *opened)}
            mentions.append(list(named))
        return mentions

    def _choose(self, matches: list[Match], last_named: dict[str, int], index: int) -> list[Concept]:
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
        several_words = matches[0].end - matches[0].start > 1
        distinctive = [concept for concept, _ in found if concept.type != "option" or len(found) == 1]
        return distinctive if several_words and len(distinctive) <= 3 else []

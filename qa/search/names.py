"""Finding the concepts that a search names."""

from collections import defaultdict

from kg.concepts import Catalog, Concept
from kg.text.phrases import PhraseIndex
from kg.text.terms import Terms, terms
from qa.index.lexicon import FILLER

MAX_NAMED, MAX_EXPANDED = 36, 12  # concepts kept, and how many of the best also bring in linked ones
# A name's fit is the share of its terms and the search's that both have. One shared term needs more than several do.
MIN_FIT, MIN_FIT_OF_ONE_TERM = 0.3, 0.5
OPTION_WEIGHT, LINKED_WEIGHT = 0.8, 0.7  # factors on the fit of an option, and of a concept reached by a link
# These tell commands apart, as in Save As and Paste Into.
IGNORED = FILLER.difference(terms("about again as by from into"))


def content(phrase: Terms) -> Terms:
    """The phrase without filler words, unless it has nothing else."""
    # In "control a" or "press i", the small word is a key.
    kept = (term for n, term in enumerate(phrase) if term not in IGNORED or (len(term) == 1 and n == len(phrase) - 1))
    return tuple(dict.fromkeys(kept)) or phrase


class Names:
    """An app's names and aliases, by the terms in them."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._concepts = catalog, list(catalog)
        self._phrases = PhraseIndex.of(catalog).concepts
        self._with_term: dict[str, list[Terms]] = defaultdict(list)
        for phrase in self._phrases:
            for term in set(phrase):
                self._with_term[term].append(phrase)

    def fitting(self, phrase: Terms) -> list[tuple[Concept, float]]:
        """Concepts whose name contains the phrase or is part of it, then those linked to them, each with its fit."""
        wanted = set(content(phrase))
        fits: dict[str, float] = {}
        for words in {words for term in wanted for words in self._with_term.get(term, ())}:
            shared = wanted.intersection(words)
            if shared == wanted or wanted.issuperset(content(words)):
                fit = len(shared) / len(wanted.union(content(words)))
                needed = MIN_FIT_OF_ONE_TERM if len(shared) == 1 else MIN_FIT
                for position, _ in self._phrases[words] if fit > needed else ():
                    concept = self._concepts[position]
                    weight = OPTION_WEIGHT if concept.type == "option" else 1
                    fits[concept.name] = max(fits.get(concept.name, 0), fit * weight)
        best = sorted(fits, key=lambda name: (-fits[name], name))[:MAX_NAMED]
        for name in best[:MAX_EXPANDED]:
            sources = [each for way in ("shortcut", "opened_by") for each in self._catalog.incoming(name, way)]
            opened = [each for source in sources for each in self._catalog.incoming(source.name, "opened_by")]
            for other in (*self._catalog[name].opened_by, *(each.name for each in sources + opened)):
                fits[other] = max(fits.get(other, 0), LINKED_WEIGHT * fits[name])
                best.append(other)
        return [(self._catalog[name], fits[name]) for name in dict.fromkeys(best)]

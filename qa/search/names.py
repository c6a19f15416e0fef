"""The words of a search that count, and the concepts that they name."""

from collections import defaultdict

from kg.concepts import Catalog, Concept
from kg.text.phrases import PhraseIndex
from kg.text.terms import Terms, terms
from qa.index.lexicon import FILLER

CONCEPTS = 12
# These tell commands apart, as in Save As and Paste Into.
IGNORED = FILLER.difference(terms("about again as by from into"))


def content(phrase: Terms) -> Terms:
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
        """Concepts with a name that is in the phrase or holds it, then what they open, trigger or are reached by."""
        wanted = set(content(phrase))
        fits: dict[str, float] = {}
        for words in {words for term in wanted for words in self._with_term.get(term, ())}:
            shared = wanted.intersection(words)
            if shared == wanted or wanted.issuperset(content(words)):
                fit = len(shared) / len(wanted.union(content(words)))
                for position, _ in self._phrases[words] if fit > (0.5 if len(shared) == 1 else 0.3) else ():
                    concept = self._concepts[position]
                    fits[concept.name] = max(fits.get(concept.name, 0), fit * (0.8 if concept.type == "option" else 1))
        best = sorted(fits, key=lambda name: (-fits[name], name))[: 3 * CONCEPTS]
        for name in best[:CONCEPTS]:
            sources = [each for way in ("shortcut", "opened_by") for each in self._catalog.sources(name, way)]
            opened = [each for source in sources for each in self._catalog.sources(source.name, "opened_by")]
            for other in (*self._catalog[name].opened_by, *(each.name for each in sources + opened)):
                fits[other] = max(fits.get(other, 0), 0.7 * fits[name])
                best.append(other)
        return [(self._catalog[name], fits[name]) for name in dict.fromkeys(best)]

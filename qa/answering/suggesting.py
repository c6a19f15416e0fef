"""Questions worth asking at a moment."""

from kg.concepts import Concept
from kg.text.terms import terms
from qa.index.concepts import ConceptIndex
from qa.index.lexicon import Channel
from qa.query import Query

MAX_SUGGESTIONS = 4


def worth_asking(query: Query, concept_index: ConceptIndex) -> list[str]:
    """Only questions that the graph can answer, about what is on screen or has just been named."""
    catalog, questions = concept_index.catalog.visible, []
    shown = {cue.type: catalog[cue.name] for cue in query.video.cues_at(query.t) if cue.name and cue.name in catalog}
    if dialog := shown.get("dialog"):
        questions.append("What is this dialog?")
        if dialog.opened_by:
            questions.append("How do I open this dialog?")
        if any(catalog[name].shortcut for name in dialog.opened_by):
            questions.append("What is the shortcut for this dialog?")
    if tool := shown.get("tool"):
        questions.append("Which tool is this?")
        if tool.shortcut:
            questions.append("What is the shortcut for this tool?")
    if query.sentence is not None:
        named = concept_index.lexicon.match(terms(query.video.sentences[query.sentence].text))[Channel.FULL].nonzero()[
            0
        ]
        names = (concept_index.concepts[at].name for at in named)
        questions += [question for name in names if name in catalog for question in _about(catalog[name])]
    return list(dict.fromkeys(questions or ["Which tool is being used?", "How was that done?"]))[:MAX_SUGGESTIONS]


def _about(concept: Concept) -> list[str]:
    if concept.shortcut:
        return [f"What is the shortcut for {concept.caption}?"]
    return [f"How do I open the {concept.caption}?"] if concept.opened_by else []

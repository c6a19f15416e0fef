"""Which nearby sentence a question is about, and what that sentence names."""

from dataclasses import dataclass

import numpy as np

from kg.text.terms import Terms
from qa.arrays import Floats
from qa.evidence.narration import NEAR, Narration
from qa.index.lexicon import FILLER, Lexicon

UNKNOWN_TERM_WEIGHT = 0.6  # of a question's term that the pack lacks; the pack's own terms weigh 0 to 1
QUESTION_SMOOTHING = 0.3  # added to the question's total weight, so that one weak term is not a full overlap
# A sentence's logit rises with its cosine and its overlap with the question, and falls for each sentence of distance.
COSINE_GAIN, OVERLAP_GAIN, DISTANCE_COST = 6, 3, 0.9
MIN_ATTENTION = 0.02  # a sentence with a smaller share is skipped
ECHO_DECAY = 0.85  # for each term between a concept's name and a term of the question


@dataclass(frozen=True)
class Attention:
    weights: Floats  # each nearby sentence's share, adding up to 1
    match: Floats  # [Channel, concepts]: the sentences' matches, averaged by those shares
    echoed: Floats  # [concepts]: how close each is named to the question's own terms, in the likeliest sentence
    facts: dict[str, float]


def attend(asked: Terms, vector: Floats, narration: Narration, lexicon: Lexicon) -> Attention:
    """`asked` and `vector` are the question's terms and its embedding."""
    content = {term: lexicon.weight.get(term, UNKNOWN_TERM_WEIGHT) for term in asked if term not in FILLER}
    total = sum(content.values()) + QUESTION_SMOOTHING
    overlaps = np.array([sum(content[t] for t in content if t in each.text) / total for each in narration.near])
    cosines = np.array([each.vector @ vector for each in narration.near])
    distances = np.abs(np.arange(-NEAR, NEAR + 1))
    weights = np.exp(COSINE_GAIN * cosines + OVERLAP_GAIN * overlaps - DISTANCE_COST * distances)
    weights = (weights / weights.sum()).astype(np.float32)
    match = np.zeros_like(narration.near[0].match)
    for weight, sentence in zip(weights, narration.near, strict=True):
        if weight > MIN_ATTENTION:
            match += weight * sentence.match
    facts = {
        "cosine_now": cosines[NEAR],
        "cosine_best": cosines.max(),
        "overlap_now": overlaps[NEAR],
        "overlap_best": overlaps.max(),
        "attention_now": weights[NEAR],
    }
    return Attention(
        weights, match, _echoed(narration.near[int(weights.argmax())].text, content, total, lexicon), facts
    )


def _echoed(sentence: Terms, content: dict[str, float], total: float, lexicon: Lexicon) -> Floats:
    echoes = [(at, content[term]) for at, term in enumerate(sentence) if term in content]
    echoed = np.zeros(lexicon.size, np.float32)
    for start, end in lexicon.index.longest_spans(sentence):
        outside = ((at, weight) for at, weight in echoes if not start <= at < end)
        pull = sum(weight * ECHO_DECAY ** max(start - at, at - end + 1) for at, weight in outside)
        concepts, _ = lexicon.concepts_named(sentence[start:end])
        echoed[concepts] = np.maximum(echoed[concepts], pull / total)
    return echoed

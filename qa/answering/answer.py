"""An answer, and the JSON that every interface gives for it."""

from dataclasses import dataclass
from typing import Any

from kg.concepts import Catalog, Concept
from qa.answering.cards import brief, card
from qa.answering.explaining import Explanation, sentence_json
from qa.answering.wording import concept_text
from qa.query import Query
from tutorials.video import Sentence
from vision.cues import Cue


@dataclass(frozen=True)
class Answer:
    query: Query
    catalog: Catalog
    platform: str  # whose keys are shown
    concept: Concept | None  # None for "I don't know"
    confidence: float
    candidates: list[tuple[Concept, float]]  # with their probabilities, best first
    explanation: Explanation | None = None
    nearest_sentences: tuple[int, ...] = ()
    corrected: bool = False

    @property
    def stretch(self) -> Cue | Sentence | None:
        """Where the answer is shown or, failing that, said."""
        found = self.explanation
        if found is None or found.cue:
            return found.cue if found else None
        return self.query.video.sentences[found.sentence] if found.said and found.sentence is not None else None

    def to_json(self) -> dict[str, Any]:
        video, stretch = self.query.video, self.stretch
        return {
            "text": self.concept and concept_text(self.concept, self.catalog, self.platform),
            "kind": self.concept and "concept",
            "moment": stretch and {"video": video.id, "t": stretch.begin, "end": stretch.end},
            "answer": self.concept and card(self.concept, self.catalog, self.platform),
            "confidence": round(self.confidence, 4),
            "candidates": [brief(concept, self.platform) | {"score": score} for concept, score in self.candidates],
            "evidence": self.explanation and self.explanation.to_json(video, self.catalog),
            "nearest_sentences": [sentence_json(video, index) for index in self.nearest_sentences],
            "corrected": self.corrected,
            "video": video.id,
            "t": self.query.t,
            "question": self.query.text,
        }

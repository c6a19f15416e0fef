"""An answer, and the JSON that every interface gives for it."""

from dataclasses import dataclass
from typing import Any

from kg.concepts import Catalog, Concept
from qa.answering.cards import brief, card
from qa.answering.explaining import Explanation, sentence_json
from qa.query import Query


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

    def to_json(self) -> dict[str, Any]:
        video = self.query.video
        return {
            "answer": self.concept and card(self.concept, self.catalog, self.platform),
            "confidence": round(self.confidence, 4),
            "candidates": [brief(concept, self.platform) | {"score": score} for concept, score in self.candidates],
            "evidence": self.explanation and self.explanation.to_json(video, self.catalog),
            "nearest_sentences": [sentence_json(video, index) for index in self.nearest_sentences],
            "video": video.id,
            "t": self.query.t,
            "question": self.query.text,
        }

"""An answer, and the JSON that every interface gives for it."""

from dataclasses import dataclass
from typing import Any

from kg.concepts import Catalog, Concept
from qa.answering.cards import brief, card
from qa.answering.explaining import Explanation, sentence_json
from qa.query import Query
from qa.replies.reply import Reply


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
    reply: Reply | None = None

    @property
    def stretch(self) -> tuple[float, float] | None:
        """Where the answer is shown or, failing that, said."""
        found = self.explanation
        if self.reply and self.reply.stretch:
            return self.reply.stretch
        said = (
            self.query.video.sentences[found.sentence] if found and found.said and found.sentence is not None else None
        )
        shown = (found and found.cue) or said
        return (shown.begin, shown.end) if shown else None

    def to_json(self) -> dict[str, Any]:
        video, stretch, reply = self.query.video, self.stretch, self.reply
        return {
            "text": reply and reply.text,
            "kind": reply and reply.kind,
            "moment": stretch and {"video": video.id, "t": round(stretch[0], 2), "end": round(stretch[1], 2)},
            "steps": [step.to_json() for step in reply.steps] if reply else [],
            "source": (reply and reply.source) or None,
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

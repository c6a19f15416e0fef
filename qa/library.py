"""An app's concepts, videos and labelled questions, read out of the graph for training and evaluation."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from kg.concepts import Catalog
from kg.errors import BadInputError
from qa.query import Query
from tutorials.video import Question, Video

if TYPE_CHECKING:
    from kg.graph import Graph

HELD_OUT_PREFIXES = ("dev", "val", "test", "eval")


@dataclass(frozen=True)
class Example:
    """`answer` is None where the right reply is "I don't know"."""

    query: Query
    answer: str | None


@dataclass(frozen=True)
class Library:
    catalog: Catalog
    videos: dict[str, Video]
    questions: list[Question]

    @classmethod
    def load(cls, graph: "Graph", app: str) -> "Library":
        from kg.catalog import load_catalog
        from tutorials.importing.questions import load_questions
        from tutorials.store import find_videos, list_videos

        catalog = load_catalog(graph, app, hidden=True)
        ids = [row["id"] for row in list_videos(graph, catalog.app)]
        return cls(catalog, find_videos(graph, ids, vectors=True), load_questions(graph, ids))

    def split(self, name: str) -> list[Question]:
        questions = [question for question in self.questions if question.split == name.lower()]
        if not questions:
            splits = ", ".join(sorted({question.split for question in self.questions})) or "none"
            raise BadInputError(
                f"{self.catalog.app} has no questions in the split {name!r}. Its splits: {splits}. "
                "Add one with 'data import'."
            )
        return questions

    def training_part(self) -> "Library":
        """Without the held-out splits and their videos, so that nothing is trained on what is evaluated."""
        trained = [each for each in self.questions if not each.split.startswith(HELD_OUT_PREFIXES)]
        held_out = {each.video for each in self.questions if each.split.startswith(HELD_OUT_PREFIXES)}
        videos = {key: video for key, video in self.videos.items() if key not in held_out}
        return Library(self.catalog, videos, [each for each in trained if each.video in videos])

    def query(self, question: Question, previous: str | None = None) -> Query:
        return Query(
            question.text,
            self.videos[question.video],
            question.t,
            question.sentence,
            question.previous or previous,
            question.box,
        )

    def examples(self) -> list[Example]:
        """A follow-up is given the true answer of the question before it."""
        answers = {(each.video, each.t, each.text): each.answer for each in self.questions}
        return [
            Example(self.query(each, answers.get((each.video, each.t, each.follows))), each.answer)
            for each in self.questions
        ]

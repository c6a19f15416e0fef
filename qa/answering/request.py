"""A question as a user puts it. Its values are checked here, whichever interface it came through."""

import unicodedata
from dataclasses import dataclass

from kg.errors import BadInputError
from qa.answering.cards import PLATFORMS, own_platform
from qa.query import Query
from tutorials.times import parse_time
from tutorials.video import Video
from vision.boxes import Box

MAX_QUESTION_LENGTH = 1000

Time = float | str | None


def question_text(text: str) -> str:
    """The form in which a question is ranked, stored and compared."""
    if not text.strip():
        raise BadInputError("The question is empty. Ask something, such as 'What is this dialog?'")
    if len(text) > MAX_QUESTION_LENGTH:
        raise BadInputError(f"The question has {len(text):,} characters. The limit is {MAX_QUESTION_LENGTH:,}.")
    return unicodedata.normalize("NFC", text.strip().encode(errors="replace").decode())


@dataclass(frozen=True)
class Position:
    """Where a video is paused: at a time, or in a sentence."""

    t: float | None
    sentence: int | None

    @classmethod
    def checked(cls, t: Time, sentence: int | None) -> "Position":
        if (t is None) == (sentence is None):
            raise BadInputError("Give the moment in one way: as a time (--t TIME) or as a sentence (--sentence N).")
        return cls(None if t is None else parse_time(t), sentence)

    def in_video(self, video: Video) -> tuple[float, int | None]:
        """Both the time and the sentence."""
        t = video.time_of(self.sentence or 0) if self.t is None else self.t
        return t, video.sentence_at(t) if self.sentence is None else self.sentence


@dataclass(frozen=True)
class Request:
    text: str
    position: Position
    previous: str | None
    box: Box | None
    top: int
    platform: str

    @classmethod
    def checked(
        cls,
        question: str,
        t: Time = None,
        sentence: int | None = None,
        previous: str | None = None,
        box: tuple[int, int, int, int] | None = None,
        top: int = 5,
        platform: str | None = None,
    ) -> "Request":
        """The arguments are those of `Answerer.ask`."""
        if top < 1:
            raise BadInputError(f"top is {top}. Ask for at least 1 candidate.")
        if platform and platform not in PLATFORMS:
            raise BadInputError(f"{platform!r} is not a platform. Choose one of: {', '.join(PLATFORMS)}.")
        position = Position.checked(t, sentence)
        return cls(
            question_text(question), position, previous, Box(*box) if box else None, top, platform or own_platform()
        )

    def query(self, video: Video) -> Query:
        return Query(self.text, video, *self.position.in_video(video), self.previous, self.box)

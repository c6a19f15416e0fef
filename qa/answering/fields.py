"""The fields of a question sent as JSON, in a batch or over HTTP."""

from typing import Annotated

from pydantic import BaseModel, Field, StrictFloat, StrictStr

# With a limit, pydantic also refuses half of a surrogate pair, which Neo4j could not be sent.
Name = Annotated[str, Field(max_length=1000)]
VideoId = Annotated[Name, Field(coerce_numbers_to_str=True)]
Time = Annotated[StrictFloat | StrictStr, Field(description="Seconds, or text such as 0:34 or 1m34s.")]
Pixel = Annotated[int, Field(ge=0, le=100_000)]
Pointer = Annotated[tuple[Pixel, Pixel, Pixel, Pixel], Field(description="x, y, width, height in the video's pixels.")]


class QuestionFields(BaseModel):
    video: VideoId
    question: str
    t: Time | None = None
    sentence: int | None = Field(None, description="In place of t: a sentence's number, from 0.")
    previous: Name | None = Field(None, description="The last answer's name, for a follow-up.")
    box: Pointer | None = None

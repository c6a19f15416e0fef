"""What requests must hold, and what replies do. Replies may have more keys than are named here."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from qa.answering.fields import Name, Pointer, QuestionFields, Time, VideoId

Platform = Literal["mac", "windows", "linux"]


class Ask(QuestionFields):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"video": "v12", "t": 34, "question": "What is this dialog?"}]}
    )

    top: int = Field(5, ge=1, le=10_000, description="How many candidates to give.")
    platform: Platform | None = Field(None, description="Whose keys to show. By default, the server's.")


class Correct(BaseModel):
    video: VideoId
    t: Time
    question: Name
    answer: Name | None = Field(description='A concept, or null where the right reply is "I don\'t know".')
    follows: Name = Field("", description="The question asked just before, if this one follows it up.")
    previous: Name | None = Field(None, description="As it was sent with the question.")
    box: Pointer | None = None


class Failure(BaseModel):
    error: str


class Concept(BaseModel):
    name: str
    label: str
    type: str
    aliases: list[str]


class Candidate(Concept):
    score: float


class Card(Concept):
    description: str
    menu_path: str | None
    shortcuts: list[str]
    owner: Concept | None
    opened_by: list[Concept]
    opens: list[Concept]
    triggers: list[Concept]
    images: list[str]
    sources: list[str]


class Sentence(BaseModel):
    begin: float
    end: float
    text: str


class NumberedSentence(Sentence):
    index: int


class Cue(BaseModel):
    name: str | None = Field(description="Null if it is no concept.")
    label: str
    type: str
    begin: float
    end: float
    box: list[int] | None


class Step(BaseModel):
    source: Concept = Field(alias="from")
    relation: str
    to: Concept


class Evidence(BaseModel):
    sentence: NumberedSentence | None
    cue: Cue | None
    path: list[Step]


class Stretch(BaseModel):
    video: str
    t: float
    end: float


class Done(BaseModel):
    t: float
    end: float
    action: Literal["choose", "click", "set", "press", "drag"]
    target: str | None
    value: str | None
    text: str
    concept: str | None
    box: list[int] | None
    control: str
    window: str


class Answer(BaseModel):
    text: str | None = Field(description='As a tutor would say it. Null for "I don\'t know".')
    kind: Literal["concept", "step", "steps", "moment", "passage"] | None
    moment: Stretch | None = Field(description="Where the answer is shown or said.")
    steps: list[Done] = Field(description="Those that the text tells of.")
    source: dict[str, Any] | None = Field(description="Of a quotation: `from` is narration, screen or manual.")
    corrected: bool = Field(description="Whether a correction gave it.")
    answer: Card | None = Field(description="The concept that it is about, if any.")
    confidence: float
    candidates: list[Candidate]
    evidence: Evidence | None
    nearest_sentences: list[NumberedSentence]
    video: str
    t: float
    question: str


class App(BaseModel):
    app: str
    title: str


class Summary(BaseModel):
    id: str
    app: str
    title: str
    duration: float


class Listed(Summary):
    has_file: bool


class Video(Summary):
    width: int
    height: int
    sentences: list[Sentence]
    cues: list[Cue]


class Moment(BaseModel):
    video: Summary
    t: float
    sentence: NumberedSentence | None
    cues: list[Cue]
    questions: list[str]


class Playback(BaseModel):
    state: Literal["ready", "converting", "transcript", "missing", "failed"]
    message: str
    progress: float


class Place(BaseModel):
    video: str
    title: str


class Hit(Place):
    app: str
    t: float
    text: str
    on_screen: list[str]
    concepts: list[Concept]
    score: float


class Appearance(Place, Sentence):
    how: Literal["said", "shown"]


class ConceptPage(Card):
    app: str
    relations: dict[str, list[Concept]]
    incoming: dict[str, list[Concept]]
    neighbours: list[Concept]
    appearances: list[Appearance] = Field(description="The first moments of the videos that have the most.")
    appearance_count: int
    video_count: int
    cypher: str
    browser_url: str | None


class Asked(Place):
    app: str
    t: float
    question: str
    previous: str | None


class Correction(Asked):
    number: int = Field(description="Never used again for another correction.")
    follows: str
    box: list[int] | None
    answer: Concept | None


class Unanswered(Asked):
    key: str
    times: int

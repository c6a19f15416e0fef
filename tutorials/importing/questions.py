"""Labelled questions: in sheets, and in the graph."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from kg.concepts import Catalog
from kg.errors import MAX_PROBLEMS, BadInputError, CuegraphError, report_all
from kg.graph import Graph, Transaction
from kg.pack.sheets import read_sheet
from tutorials.times import parse_time
from tutorials.video import Question, Video
from vision.boxes import Box

COLUMNS = ("video", "t", "sentence", "question", "answer", "follows")
NO_ANSWER = "(none)"


def read_question_sheet(path: Path, find_video: Callable[[str], Video]) -> list[Question]:
    """Rows of video, t or sentence, question and answer. The file's stem names the split."""
    questions, problems = [], []
    for row in read_sheet(path, COLUMNS, ("video", "question", "answer")):
        try:
            if row.problem or not row["question"] or not row["answer"]:
                raise BadInputError(row.problem or f"it needs a question and an answer, which may be {NO_ANSWER}.")
            video = find_video(row["video"])
            if row["t"]:
                t = parse_time(row["t"])
                sentence = video.sentence_at(t)
            elif row["sentence"].isdecimal():
                sentence = int(row["sentence"])
                t = video.time_of(sentence)
            else:
                raise BadInputError("it needs a time in the column t, or a whole number in the column sentence.")
            answer = None if row["answer"].casefold() == NO_ANSWER else row["answer"]
            questions.append(
                Question(video.id, t, sentence, row["question"], answer, path.stem.lower(), row["follows"])
            )
        except CuegraphError as error:
            problems.append(f"{path}, row {row.number}: {error}")
            if len(problems) > MAX_PROBLEMS:
                break
    report_all(f"{path} was not imported:", problems)
    return questions


def with_exact_answers(questions: Sequence[Question], catalog: Catalog, source: Path) -> list[Question]:
    """Answers may be typed as labels or aliases, in any case."""
    names: dict[str | None, str | None] = {None: None}
    problems = []
    for answer in sorted({question.answer for question in questions if question.answer}):
        try:
            names[answer] = catalog.find(answer).name
        except CuegraphError as error:
            problems.append(str(error))
            if len(problems) > MAX_PROBLEMS:
                break
    report_all(f"{source} has answers that are not in the pack, so nothing was imported:", problems)
    return [replace(question, answer=names[question.answer]) for question in questions]


def load_questions(graph: Graph | Transaction, video_ids: Sequence[str]) -> list[Question]:
    rows = graph.read("questions", ids=list(video_ids))
    return [replace(Question(**row), box=row["box"] and Box(*row["box"])) for row in rows]


def write_questions(transaction: Transaction, app: str, sets: dict[tuple[str, str], list[Question]]) -> None:
    """Replace the questions of each (video, split). Those of other splits stay."""
    rows = [
        {"video": video, "split": split, "questions": [asdict(question) for question in questions]}
        for (video, split), questions in sets.items()
    ]
    transaction.write("questions_delete", sets=[list(key) for key in sets])
    transaction.write("questions_write", app=app, sets=rows)

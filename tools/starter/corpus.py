"""Reading the model-written tutorials: one folder for each bundled pack, and some for fictional apps.

    # A title
    S: A spoken sentence. || tool=NAME; dialog=NAME; panel=NAME; panel=NAME; menu=NAME
    Q: a question / another wording => NAME
    F: a follow-up to the question above => NAME, or - where the pack has no answer

The tool, the dialog and the set of panels stay on screen until they are set again; menus last one sentence.
"""

from dataclasses import dataclass, field
from pathlib import Path

from kg.concepts import Catalog
from qa.generation.synthetic_videos import Step

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Asked:
    sentence: int
    wordings: list[str]
    answer: str | None
    before: str | None  # the answer to the question before, at the same sentence
    is_follow_up: bool


@dataclass(frozen=True)
class Tutorial:
    title: str
    steps: list[Step] = field(default_factory=list)
    questions: list[Asked] = field(default_factory=list)


def fictional_packs() -> list[Path]:
    return sorted(manifest.parent for manifest in FOLDER.glob("*/pack.toml"))


def read_tutorials(catalog: Catalog) -> list[Tutorial]:
    tutorials: list[Tutorial] = []
    screen: dict[str, list[str]] = {}
    lines = [
        line for path in sorted((FOLDER / catalog.app).glob("*.txt")) for line in path.read_text("utf-8").splitlines()
    ]
    for mark, _, rest in (line.partition(" ") for line in lines if line.strip()):
        if mark == "#":
            tutorials.append(Tutorial(rest))
            screen = {}
        elif mark == "S:":
            text, _, changes = rest.partition("||")
            pairs = [change.strip().partition("=")[::2] for change in changes.split("; ") if change.strip()]
            screen |= {"menu": []} | {
                kind: [name for each, name in pairs if each == kind and name] for kind, _ in pairs
            }
            tutorials[-1].steps.append(
                Step(text.strip(), [catalog[n].name for names in screen.values() for n in names])
            )
        elif mark in ("Q:", "F:"):
            wordings, _, name = rest.rpartition(" => ")
            questions, sentence = tutorials[-1].questions, len(tutorials[-1].steps) - 1
            before = questions[-1].answer if questions and questions[-1].sentence == sentence else None
            answer = None if name.strip() == "-" else catalog[name.strip()].name
            questions.append(Asked(sentence, wordings.split(" / "), answer, before, mark == "F:"))
        else:
            raise ValueError(f"{catalog.app}: cannot read the line {mark} {rest}")
    return tutorials

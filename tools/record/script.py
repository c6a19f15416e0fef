"""A recording's script: its look, picture, voice and steps. docs/recordings.md describes the format."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from kg.errors import CuegraphError
from tools.desktop import Look

SCRIPTS = Path(__file__).parent / "scripts"
VERBS = ("say", "wait", "menu", "key", "type", "tool", "click", "point", "fill", "slide", "pick", "drag", "carry")
OUTCOME = re.compile(r"(?P<kind>opens|closes|shows)(?: (?!at \d)(?P<name>.+?))?(?: at (?P<x>[\d.]+),(?P<y>[\d.]+))?")


class ScriptError(CuegraphError):
    """A script is malformed, or the app did not do what it says."""


@dataclass(frozen=True)
class Outcome:
    """What a step must bring about before the recording goes on."""

    kind: str
    name: str = ""
    place: tuple[float, float] | None = None  # where a dialog opens: 0,0 is the top left corner, 1,1 the bottom right


@dataclass(frozen=True)
class Step:
    verb: str
    argument: str
    outcomes: tuple[Outcome, ...] = ()


@dataclass(frozen=True)
class Script:
    id: str
    app: str
    title: str
    voice: str
    pictures: list[str]
    look: Look
    setup: list[Step]  # played before the camera starts
    steps: list[Step]
    demo: bool = False  # bundled with the pack; otherwise for evaluation
    nearby: list[str] = field(default_factory=list)  # pictures that lie in the folder, unopened
    crf: int = 25

    @property
    def sentences(self) -> list[str]:
        return [step.argument for step in self.steps if step.verb == "say"]


def parse_step(line: str) -> Step:
    """Read `verb argument -> outcome; outcome`."""
    verb, _, rest = line.strip().partition(" ")
    if verb not in VERBS or not rest:
        raise ScriptError(f"{line.strip()!r} is not a step. Write one of {', '.join(VERBS)}, then its argument.")
    argument, _, expected = (rest, "", "") if verb == "say" else rest.partition(" -> ")
    outcomes = []
    for text in filter(None, expected.split("; ")):
        match = OUTCOME.fullmatch(text)
        if not match:
            raise ScriptError(f"{text!r} is not an outcome. Write opens NAME, closes or shows NAME.")
        name = match["name"] or ""
        if not name and match["kind"] == "opens" and verb == "menu":
            name = f"{argument.split(' > ')[-1]} Dialog"
        if not name and match["kind"] != "closes":
            raise ScriptError(f"{line.strip()!r} does not say what it {match['kind']}. Add the concept's name.")
        outcomes.append(Outcome(match["kind"], name, (float(match["x"]), float(match["y"])) if match["x"] else None))
    return Step(verb, argument, tuple(outcomes))


def load_script(path: Path) -> Script:
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        for key in ("setup", "steps"):
            data[key] = [parse_step(line) for line in data.get(key, "").splitlines() if line.strip()]
        data["look"] = Look(**data.get("look", {}))
        return Script(id=path.stem, **data)
    except (OSError, ValueError, TypeError, ScriptError) as error:
        raise ScriptError(f"Cannot read the script {path.name}: {error}") from error


def all_scripts() -> list[Script]:
    paths = sorted(SCRIPTS.glob("*.toml"), key=lambda path: (len(path.stem), path.stem))
    return [load_script(path) for path in paths]

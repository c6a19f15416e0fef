"""Finding an app's passages: by the concept that they explain, by their words, or by their meaning."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from kg.manuals.links import link_to
from kg.pack import app_id
from kg.text.english import FILLER_WORDS
from kg.text.terms import terms

if TYPE_CHECKING:
    from kg.graph import Graph, Record

MAX_TERMS = 64  # of a search
HEADING_WEIGHT = 0.5  # of a word in the headings, against one in the text
NEAREST = (100, 2000, 50_000)  # how many vectors the index is asked for, until enough are the app's


@dataclass(frozen=True)
class Passage:
    id: str
    text: str  # a step or an item is on a line of its own
    kind: str  # text, procedure, list, definition, row, note or code
    headings: tuple[str, ...]  # from the outermost
    manual: str
    file: str  # from the manual's root
    anchor: str
    link: str | None  # if the manual has a URL
    concepts: tuple[str, ...]  # the names of those that it explains
    score: float | None = None  # in a search: Lucene's BM25, or the cosine

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"headings": list(self.headings), "concepts": list(self.concepts)}


def passages_explaining(graph: "Graph", app: str, concept: str, limit: int = 5) -> list[Passage]:
    """`concept` is its exact name. The one that explains it best comes first."""
    return list(map(_passage, graph.read("passages_explaining", app=app_id(app), name=concept, limit=limit)))


def passages_by_words(graph: "Graph", app: str, text: str, limit: int = 10) -> list[Passage]:
    """Those that have the most telling of the words in their text or their headings, best first."""
    wanted = list(dict.fromkeys(terms(text)))
    filler = set(terms(FILLER_WORDS))
    # Terms hold only letters, digits and apostrophes, so in quotes they are never Lucene's syntax.
    quoted = " ".join(f'"{each}"' for each in ([each for each in wanted if each not in filler] or wanted)[:MAX_TERMS])
    words = f"terms:({quoted}) heading:({quoted})^{HEADING_WEIGHT}"
    return list(
        map(_passage, graph.read("passages_by_words", app=app_id(app), words=words, limit=limit) if quoted else ())
    )


def passages_by_meaning(graph: "Graph", app: str, text: str, limit: int = 10) -> list[Passage]:
    """Those whose MiniLM vectors are nearest to the text's, best first."""
    from kg.text.encoder import text_encoder

    app = app_id(app)
    vector = text_encoder().encode_one(text.encode(errors="replace").decode()).tolist()
    for nearest in NEAREST:
        rows = graph.read("passages_by_meaning", app=app, vector=vector, nearest=max(nearest, limit), limit=limit)
        if len(rows) >= limit or len(rows) >= sum(each["passages"] for each in graph.read("manuals", app=app)):
            break
    return list(map(_passage, rows))


def _passage(row: "Record") -> Passage:
    stored = dict(row["passage"])
    link = link_to(stored.pop("url"), stored["file"], stored["anchor"])
    stored["headings"] = tuple(stored["headings"])
    return Passage(**stored, link=link, concepts=tuple(sorted(row["concepts"])), score=row.get("score"))

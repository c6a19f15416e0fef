"""The names that most programs need. Each is also in the module that defines it."""

from kg.errors import BadInputError, CuegraphError, NotFoundError, UnavailableError
from kg.graph import connect
from kg.loading import load_pack
from kg.manuals.lookup import passages_by_meaning, passages_by_words, passages_explaining
from kg.pack import read_pack
from qa.answering import Answerer
from qa.search import search
from tutorials.ingest.adding import add_videos
from tutorials.ingest.single import add_video
from tutorials.manuals.adding import add_manuals

__all__ = [
    "Answerer",
    "BadInputError",
    "CuegraphError",
    "NotFoundError",
    "UnavailableError",
    "add_manuals",
    "add_video",
    "add_videos",
    "connect",
    "load_pack",
    "passages_by_meaning",
    "passages_by_words",
    "passages_explaining",
    "read_pack",
    "search",
]

"""A correction holds for its own subject, and for no other."""

from kg.loading import load_pack
from kg.pack import read_pack
from kg.settings import BUNDLED
from qa.answering import Answerer
from qa.corrections import correct
from tutorials.ingest.demos import load_demos


def test_the_same_words_about_something_else_keep_their_own_answer(graph):
    load_pack(graph, read_pack("gimp"))
    load_demos(graph, BUNDLED / "gimp", "gimp")
    answerer = Answerer(graph)

    def corrected(video, question, t, **more):
        return answerer.ask(video, question, t, **more)["corrected"]

    correct(graph, "v12", 34, "where is it?", "Layer-New Layer", previous="New Layer Dialog")
    assert corrected("v12", "where is it?", 34, previous="New Layer Dialog")
    assert not corrected("v12", "where is it?", 34, previous="Rectangle Select Tool")

    correct(graph, "v7", 36.5, "Which tool is this?", "Crop Tool")
    assert corrected("v7", "Which tool is this?", 36.6) and not corrected("v7", "Which tool is this?", 40)

    correct(graph, "v12", 34, "What is this?", "Crop Tool", box=(120, 90, 0, 0))
    assert corrected("v12", "What is this?", 34, box=(122, 91, 0, 0))
    assert not corrected("v12", "What is this?", 34, box=(600, 300, 0, 0)) and not corrected("v12", "What is this?", 34)

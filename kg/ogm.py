"""py2neo classes for exploring the graph in a notebook. Needs the `ogm` extra; Cuegraph itself never uses them."""

from py2neo.ogm import Model, Property, RelatedFrom, RelatedTo, Repository

from kg.graph import connect
from kg.settings import Settings


class _Marked(Model):  # type: ignore[misc]
    __primarykey__ = "cuegraph_id"

    cuegraph_id = Property()
    name = Property()


class App(_Marked):
    title = Property()


class Concept(_Marked):
    app = Property()
    type = Property()
    label = Property()
    aliases = Property()
    sources = Property()
    in_app = RelatedTo("App", "IN_APP")
    description = Property()
    is_a = RelatedTo("Concept", "IS_A")
    belongs_to = RelatedTo("Concept", "BELONGS_TO")
    parts = RelatedFrom("Concept", "BELONGS_TO")
    shortcuts = RelatedTo("Concept", "SHORTCUT")
    opened_by = RelatedTo("Concept", "OPENED_BY")
    images = RelatedTo("Image", "EXAMPLE")
    explained_in = RelatedFrom("Passage", "EXPLAINS")
    mentioned_in = RelatedFrom("Sentence", "MENTIONS")


class Image(_Marked):
    data = Property()


class Manual(_Marked):
    app = Property()
    path = Property()
    url = Property()
    in_app = RelatedTo("App", "IN_APP")
    passages = RelatedTo("Passage", "HAS_PASSAGE")


class Passage(_Marked):
    text = Property()
    headings = Property()
    file = Property()
    anchor = Property()
    explains = RelatedTo("Concept", "EXPLAINS")


class Video(_Marked):
    id = Property()
    app = Property()
    title = Property()
    duration = Property()
    in_app = RelatedTo("App", "IN_APP")
    sentences = RelatedTo("Sentence", "HAS_SENTENCE")
    shows = RelatedTo("Concept", "SHOWS")


class Sentence(_Marked):
    index = Property()
    begin = Property()
    end = Property()
    text = Property()
    mentions = RelatedTo("Concept", "MENTIONS")
    questions = RelatedFrom("Question", "ASKED_AT")


class Question(_Marked):
    text = Property()
    split = Property()
    asked_at = RelatedTo("Sentence", "ASKED_AT")
    answered_by = RelatedTo("Concept", "ANSWERED_BY")


def repository(settings: Settings | None = None) -> Repository:
    """A py2neo repository on the server that Cuegraph uses."""
    with connect(settings) as graph:
        login = graph.login
    return Repository(login.uri, auth=(login.username, login.password), name=login.database)

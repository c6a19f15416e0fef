"""Passages for what the manual explains without marking it: concepts that a sheet or a video named."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kg.concepts import Catalog, Concept
from kg.graph import Graph, Record, Transaction
from kg.manuals.document import Text
from kg.manuals.extraction.captions import title_of
from kg.manuals.extraction.descriptions import as_description, opening, quality_of
from kg.manuals.extraction.names import window_named
from kg.manuals.extraction.statements import Quality
from kg.sources.layers import Kind, Layer, read_knowledge
from kg.sources.merging import merge_fully
from kg.sources.writing import Update
from kg.text.english import BUTTON_CAPTIONS
from kg.text.phrases import split_caption
from kg.text.spelling import caption_key
from kg.text.terms import terms

MAX_PASSAGES = 4  # for one concept
MAX_SECTION_PASSAGES = 100  # that are searched for one window's controls
OWNERS = ("dialog", "panel", "tool")
_LIST_LEAD = re.compile(r"^(?:-|\d+\.) ")
_WORD = re.compile(r"[^\W_]+")


class _Quote(NamedTuple):
    passage: str
    quality: Quality
    description: str


def quote_passages(graph: Graph, app: str) -> None:
    """Do it if the app's concepts or manuals have changed. It adds no concept, so no video is matched again."""

    def work(transaction: Transaction) -> None:
        transaction.write("app_lock", app=app)
        before = read_knowledge(transaction, app)
        catalog, explained, _ = merge_fully(before.without([Kind.QUOTED]))
        quotes = dict(_quotes(catalog, transaction.read("passage_texts", app=app)))
        quotes = {name: each for name, each in quotes.items() if name not in explained or not catalog[name].description}
        concepts = tuple(
            Concept(name, catalog[name].type, description=each[0].description) for name, each in quotes.items()
        )
        passages = {name: tuple(quote.passage for quote in each) for name, each in quotes.items()}
        update = Update(
            transaction, before, before.with_layer(Layer(Kind.QUOTED, Kind.QUOTED, concepts, passages=passages))
        )
        update.write(transaction)
        transaction.write("app_quoted", app=app, changed=bool(update))

    if graph.read("app_unquoted", app=app):
        graph.transaction(work)


def _quotes(catalog: Catalog, passages: list[Record]) -> Iterator[tuple[str, list[_Quote]]]:
    """A window is explained under a heading that is its name, and so are its controls, and no others."""
    under: dict[str, list[Record]] = defaultdict(list)
    for passage in passages:
        for key in set(map(_heading_key, passage["headings"])):
            under[key] += [passage] if len(under[key]) < MAX_SECTION_PASSAGES else []
    for window in catalog.of_type(*OWNERS):
        key = caption_key(window.caption, window.type)
        section = under.get(key, [])
        own = [each for each in section if _heading_key(each["headings"][-1]) == key and each["kind"] != "code"]
        if own and window.sources != ("manual",):
            yield window.name, [_Quote(each["id"], Quality.USE, _summary(each, window)) for each in own[:MAX_PASSAGES]]
        sentences = [(each["id"], sentence) for each in section for sentence in _sentences(each["text"])]
        for control in catalog.children(window.name) if section else ():
            if len(control.belongs_to) == 1 and (found := _naming(control, window, sentences)):
                yield control.name, found


def _heading_key(heading: str) -> str:
    titled = window_named(title := title_of(heading))
    return caption_key(titled[1] if titled else title)


def _sentences(text: str) -> list[str]:
    return [each.plain for line in text.splitlines() for each in Text(_LIST_LEAD.sub("", line)).sentences()]


def _summary(passage: Record, window: Concept) -> str:
    """Its start, if that speaks of the window."""
    start = opening(Text(_LIST_LEAD.sub("", passage["text"].partition("\n")[0])))
    return start if passage["kind"] in ("text", "list") and set(split_caption(window)[0]) <= set(terms(start)) else ""


def _naming(control: Concept, window: Concept, sentences: list[tuple[str, str]]) -> list[_Quote]:
    wanted = split_caption(control)[0]
    if not wanted or wanted == split_caption(window)[0] or " ".join(wanted) in BUTTON_CAPTIONS:
        return []
    best: dict[str, _Quote] = {}
    for passage, sentence in sentences:
        if set(wanted) <= set(terms(sentence)) and (span := _span_of(wanted, sentence)):
            defines = span[0] == 0 and sentence.startswith(":", span[1])
            quality = Quality.DEFINITION if defines else quality_of(sentence, *span)
            if quality > (best[passage].quality if passage in best else Quality.NONE):
                best[passage] = _Quote(passage, quality, as_description(sentence[span[1] :] if defines else sentence))
    return sorted(best.values(), key=lambda each: -each.quality)[:MAX_PASSAGES]


def _span_of(wanted: tuple[str, ...], sentence: str) -> tuple[int, int] | None:
    stems = [(term, word.span()) for word in _WORD.finditer(sentence) for term in terms(word[0])]
    for at in range(len(stems) - len(wanted) + 1):
        if tuple(term for term, _ in stems[at : at + len(wanted)]) == wanted:
            return stems[at][1][0], stems[at + len(wanted) - 1][1][1]
    return None

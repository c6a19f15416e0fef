"""Choosing a reply: each purpose has its sources, and weighs them by how likely it is."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from kg.concepts import KEY_TYPES, Concept
from kg.graph import Graph
from qa.answering.cards import shortcuts_of
from qa.answering.wording import concept_text
from qa.index.concepts import ConceptIndex
from qa.replies import doing, finding, moments
from qa.replies.purposes import purposes_of
from qa.replies.quoting import quoted
from qa.replies.reply import Reply, Situation, within_length
from vision.pointing import control_at

LEAST_PURPOSE = 0.12  # a less likely one's sources are not asked
LEAST_CONFIDENCE = 0.2  # below it, the answer is "I don't know"
SURE = 0.8  # a reply with this much support needs no rival
LIKELY = 0.45
SECOND_OPINION = 0.6  # a reply with this share of the best one's weight is added to it
# How well each source serves each purpose. A purpose's sources are asked in this order.
SERVES = {
    "identify": {"concept": 1.0, "window": 0.7, "tool": 0.8},
    "keys": {"keys": 1.0, "keyed": 1.0, "passage": 0.55},
    "find": {"concept": 1.0, "place": 1.0, "passage": 0.6},
    "way": {"way": 1.0, "concept": 0.95, "passage": 0.6},
    "did": {"did": 1.0, "concept": 0.7},
    "value": {"value": 1.0, "passage": 0.5, "concept": 0.3},
    "next": {"next": 1.0, "concept": 0.5},
    "recap": {"recap": 1.0},
    "when": {"when": 1.0},
    "does": {"does": 1.0, "concept": 0.6},
    "means": {"passage": 1.0, "described": 0.7},
    "why": {"passage": 1.0, "reason": 1.0},
    "how": {"concept": 0.9, "passage": 1.0, "way": 0.25},
    "other": {},
}


class Chooser:
    def __init__(
        self, situation: Situation, best: tuple[Concept, float] | None, index: ConceptIndex | None, manual: Graph | None
    ) -> None:
        """`best` is the ranker's answer with its probability. `manual` is the graph, if the app has a manual in it."""
        self._situation, self._best, self._manual = situation, best, manual
        sources: dict[str, Callable[[], Reply | None]] = {
            "concept": self.concept,
            "window": self._window,
            "keys": self._keys,
            "keyed": lambda: finding.keys_for(situation, index) if index and not self._has_keys() else None,
            "place": lambda: finding.place_of(situation),
            "tool": lambda: doing.tool_picked(situation),
            "reason": self._reason,
            "described": lambda: self.concept() if best and best[0].description else None,
            "does": self._explanation,
            "passage": lambda: quoted(situation, manual, best and best[0].name),
            "way": lambda: doing.way_here(situation),
            "did": lambda: doing.what_was_done(situation),
            "value": lambda: doing.value_given(situation),
            "next": lambda: doing.what_is_next(situation),
            "recap": lambda: doing.summary(situation),
            "when": lambda: moments.when(situation),
        }
        self._offer: Callable[[str], Reply | None] = cache(lambda source: sources[source]())

    def reply(self) -> Reply | None:
        """Its support is the probability that it is right."""
        purposes = purposes_of(self._situation.query.text)
        weights: dict[str, float] = defaultdict(float)
        for source, reply in self._offers(purposes):
            served = sum(chance * SERVES[purpose].get(source, 0) for purpose, chance in purposes.items())
            if reply.kind == "concept":  # the ranker has weighed the wording already
                served = 1 if served > SURE else max(served, self._trust(purposes))
            weights[source] = served * reply.support
        ranked = [
            (weights[source], offered)
            for source in sorted(weights, key=lambda each: -weights[each])
            if (offered := self._offer(source))
        ]
        if not ranked or ranked[0][0] < LEAST_CONFIDENCE:
            return None
        weight, best = ranked[0]
        second = next(
            (reply for other, reply in ranked[1:] if other >= SECOND_OPINION * weight and reply.text != best.text), None
        )
        if (second and best.kind != "steps") or (second and "\n" not in best.text):
            best = replace(
                best,
                text=within_length([best.text, second.text]),
                source=best.source or second.source,
                concept=best.concept or second.concept,
            )
        return replace(best, support=weight)

    def _offers(self, purposes: dict[str, float]) -> Iterator[tuple[str, Reply]]:
        for purpose in (each for each in purposes if purposes[each] >= LEAST_PURPOSE):
            for source, serves in SERVES[purpose].items():
                if reply := self._offer(source):
                    yield source, reply
                    if serves * reply.support >= SURE and purpose != "way":
                        break
        if reply := self._offer("concept"):
            yield "concept", reply

    def _trust(self, purposes: dict[str, float]) -> float:
        return 0.6 * (1 - sum(purposes[each] for each in ("value", "recap", "when", "why", "other", "means", "keys")))

    def concept(self) -> Reply | None:
        if self._best is None:
            return None
        concept, probability = self._best
        return Reply(
            "concept",
            concept_text(concept, self._situation.catalog, self._situation.platform),
            probability,
            concept.name,
        )

    def _keys(self) -> Reply | None:
        """A concept answers a question about keys only if it is or has some."""
        reply, catalog = self.concept(), self._situation.catalog
        if reply is None or self._best is None:
            return None
        if self._best[0].type in KEY_TYPES or shortcuts_of(self._best[0], catalog):
            return reply
        return replace(
            reply,
            text=within_length([f"No shortcut is known for {self._best[0].caption}.", reply.text]),
            support=0.45 * reply.support,
        )

    def _has_keys(self) -> bool:
        reply = self._offer("keys")
        return reply is not None and reply.support > LIKELY

    def _window(self) -> Reply | None:
        """A window that has no concept still has a title."""
        dialog = self._situation.dialog
        if dialog is None or not (title := self._situation.title(dialog)):
            return None
        return Reply("concept", f"The dialog in front is {title}.", 0.6, dialog.name, (dialog.begin, dialog.end))

    def _reason(self) -> Reply | None:
        """Why a step was taken is often what its control is for."""
        situation = self._situation
        step = max(reversed(situation.past), key=lambda each: situation.overlap(each.target), default=None)
        if step is None or not situation.overlap(step.target):
            return None
        reply = quoted(situation, self._manual, step.concept, f"What does {step.target} do in {step.window}?")
        return reply and replace(reply, support=reply.support * situation.overlap(doing.narrated(step)))

    def _explanation(self) -> Reply | None:
        """What "this" is for: the last answer, the last step if it is fresh, or the dialog in front."""
        situation, catalog, query = self._situation, self._situation.catalog, self._situation.query
        step = situation.past[-1] if situation.past and "just" in query.text.lower() else None
        ranked = self._best[0].name if self._best and (query.box or self._best[1] > SURE) else None
        names = (
            ranked,
            step and step.concept,
            query.previous,
            situation.dialog and situation.dialog.name,
            self._best and self._best[0].name,
        )
        concept = next((catalog[name] for name in names if name and name in catalog), None)
        if concept is None:
            return None
        if concept.description:
            return Reply("concept", within_length([f"{concept.caption}: {concept.description}"]), 0.85, concept.name)
        return quoted(situation, self._manual, concept.name, f"What does {concept.caption.removesuffix(' Dialog')} do?")


def pointed_reply(situation: Situation) -> Reply | None:
    """A click on a control that has no concept is told its caption, if it has one."""
    query = situation.query
    control = query.box and control_at(query.box, query.video.surfaces_at(query.t), query.video.cues_at(query.t))
    if not control or not control.caption:
        return None
    value = f", which is {control.value}" if control.value and control.kind not in ("tab", "icon") else ""
    return Reply(
        "concept", within_length([f"The {control.caption} {control.kind}{value}."]), 0.8, None, (query.t, query.t)
    )

"""Whether two askings of the same words are about the same thing, so that a correction of one holds for the other."""

from kg.concepts import Catalog
from kg.text.terms import words
from qa.evidence.places import pointed_at
from qa.query import Query
from vision.boxes import Box

# Words that say which kind of thing on screen is meant.
KIND_WORDS = {
    "dialog": "dialog", "window": "dialog", "popup": "dialog", "tool": "tool", "menu": "menu", "panel": "panel",
    "pane": "panel", "dock": "panel",
}  # fmt: skip
PRONOUNS = frozenset({"it", "its", "it's", "them", "there"})
DEMONSTRATIVES = frozenset({"this", "that", "that's", "these", "those"})
MOST_WORDS_WITH_NO_SUBJECT = 3  # as in "and the shortcut?"
IN_FRONT = frozenset({"dialog", "tool", "menu"})
SAME_SPOT = 0.015  # of the frame's width: about the height of a control


def refers_back(text: str) -> bool:
    """Whether a question may be about the last answer, as "where is it?" is and "which tool is this?" is not."""
    said = words(text)
    vague = not DEMONSTRATIVES.isdisjoint(said) or len(said) <= MOST_WORDS_WITH_NO_SUBJECT
    return not PRONOUNS.isdisjoint(said) or (vague and not _kinds(text))


def same_subject(stored: Query, answer: str | None, asked: Query, catalog: Catalog) -> bool:
    """`answer` is the corrected one. Asking again straight after it is asking the same question."""
    if stored.box and asked.box:
        return _same_spot(stored, stored.box, asked, asked.box, catalog)
    if stored.box or asked.box:
        return False
    if refers_back(asked.text):
        again = answer is not None and asked.previous == answer
        if not again and _antecedent(stored) != _antecedent(asked):
            return False
        if stored.previous and asked.previous:
            return True
    kinds = _kinds(asked.text) or IN_FRONT
    return _on_screen(stored, kinds) == _on_screen(asked, kinds)


def _kinds(text: str) -> frozenset[str]:
    return frozenset(KIND_WORDS[word] for word in words(text) if word in KIND_WORDS)


def _antecedent(query: Query) -> str | None:
    """With nothing answered yet, "it" is the dialog in front."""
    dialogs = [cue.name for cue in query.video.cues_at(query.t) if cue.type == "dialog"]
    return query.previous or (dialogs[-1] if dialogs else None)


def _on_screen(query: Query, kinds: frozenset[str]) -> set[tuple[str, str]]:
    return {(cue.type, cue.name or cue.title) for cue in query.video.cues_at(query.t) if cue.type in kinds}


def _same_spot(stored: Query, stored_box: Box, asked: Query, asked_box: Box, catalog: Catalog) -> bool:
    before = pointed_at(stored_box, stored.video, stored.t, catalog)
    now = pointed_at(asked_box, asked.video, asked.t, catalog)
    reach = SAME_SPOT * asked.video.width
    near = all(abs(one - other) <= reach for one, other in zip(stored_box, asked_box, strict=True))
    # Two names are a control and its window. Anywhere on that control is the same spot.
    return before == now and (near or len(now) > 1 or stored_box.iou(asked_box) > 0.5)

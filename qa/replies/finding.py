"""Replies that say where something is, or which keys do it."""

from dataclasses import replace

from kg.text.encoder import text_encoder
from kg.text.terms import terms, words
from qa.answering.cards import shortcuts_of
from qa.answering.wording import concept_text
from qa.arrays import dot, largest
from qa.index.concepts import ConceptIndex
from qa.replies.reply import ASKING_WORDS, Reply, Situation, chance, within_length
from vision.boxes import Box
from vision.cues import BAR, Control

CONSIDERED = 200  # concepts nearest in meaning, of which few have keys
CLOSE_SECOND = 0.15  # a concept that scores this near to the best is told too
KEY_WORDS = frozenset(terms("shortcut hotkey keyboard key keys combo binding press hit any again"))
ROWS, COLUMNS = ("top", "middle", "bottom"), ("left", "", "right")


def keys_for(situation: Situation, index: ConceptIndex) -> Reply | None:
    """Of the concepts that have a shortcut, the one most like what is to be done, or else like the dialog in front."""
    catalog, dialog = situation.catalog, situation.dialog
    wanted = [word for word in words(situation.query.text) if not set(terms(word)) <= ASKING_WORDS | KEY_WORDS]
    if not wanted and dialog:
        wanted = words(" ".join([situation.title(dialog), *(each.caption for each in _controls(situation)[:1])]))
    if not wanted:
        return None
    cosines, asked = dot(index.vectors, text_encoder().encode_one(" ".join(wanted))), set(terms(" ".join(wanted)))
    near = {index.concepts[at].name: float(cosines[at]) for at in largest(cosines, CONSIDERED).tolist()}
    keyed = [catalog[name] for name in near if name in catalog.visible and shortcuts_of(catalog[name], catalog)]
    scores = {each: near[each.name] + 0.3 * _share(asked, each.caption) for each in keyed}
    if not keyed:
        return None
    best, *others = sorted(keyed, key=scores.__getitem__, reverse=True)
    close = [each for each in others[:1] if scores[each] > scores[best] - CLOSE_SECOND]
    texts = [concept_text(replace(each, description=""), catalog, situation.platform) for each in (best, *close)]
    support = 0.8 * chance(7 * (scores[best] - 0.55))
    return Reply("concept", within_length(texts), support, shortcuts_of(best, catalog)[0])


def place_of(situation: Situation) -> Reply | None:
    """A control on screen that the question names in full."""
    query, asked = situation.query, set(terms(situation.query.text))
    named = [
        (control, cue)
        for cue in query.video.surfaces_at(query.t)
        for control in cue.controls
        if cue.box and cue.type != BAR and situation.overlap(control.caption) and _share(asked, control.caption) == 1
    ]
    if not named:
        return None
    control, cue = max(named, key=lambda pair: (len(pair[0].caption), pair[1].type == "dialog", pair[1].level))
    where = f"{_corner(control.box, cue.box or control.box)} of the {situation.title(cue)} {cue.type}"
    support = 0.4 + situation.overlap(f"{control.caption} {control.kind}") / 2
    text = within_length([f"{control.caption} is at the {where}."])
    return Reply("concept", text, support, control.name, (query.t, query.t))


def _controls(situation: Situation) -> list[Control]:
    shown = situation.query.video.surfaces_at(situation.query.t)
    return [control for cue in shown if cue.type == "dialog" for control in cue.controls if control.label]


def _share(asked: set[str], caption: str) -> float:
    """Of a caption's words, that were asked for."""
    own = set(terms(caption))
    return len(own & asked) / max(1, len(own))


def _corner(box: Box, window: Box) -> str:
    column, row = (min(2, max(0, int(3 * (box.centre[at] - window[at]) / window[2 + at]))) for at in (0, 1))
    return f"{ROWS[row]} {COLUMNS[column]}".strip()

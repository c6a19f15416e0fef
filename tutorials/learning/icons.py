"""Learning what icons look like: a button's picture is kept when a tooltip, a heading or the narrator names it."""

import re
from collections.abc import Iterator, Sequence

from tutorials.learning.captions import Trust, caption, keys_in
from tutorials.learning.draft import Draft, Entry, Occurrence
from tutorials.video import Sentence, Video
from vision.appearance import same_icon
from vision.cues import TOOLBOX, TOOLTIP, Cue, Sighting
from vision.recognition.tooltips import tooltip_name
from vision.spans import Spans

MOST_ICONS = 4  # of one concept, in different themes
EARLY_SECONDS, LATE_SECONDS = 0.5, 1.0  # a button is pressed this near to the sentence that names it
LEAST_SECONDS = 1.0  # that a tool stays in use
LEAST_DESCRIPTION_WORDS = 4
_NAMED_BUTTON = re.compile(r"\b(?:the|this)\s+((?:[\w-]+\s+){1,4}?)(?:button|icon)\b", re.IGNORECASE)


def learn_icons(
    draft: Draft, video: Video, sightings: Sequence[Sighting], cues: Sequence[Cue], mentions: Sequence[Sequence[str]]
) -> None:
    """`mentions` are the known concepts that each sentence names."""
    shown, sentences = Spans(cues), Spans(video.sentences)
    toolboxes = Spans(each for each in sightings if each.title == TOOLBOX)
    named = dict(zip(video.sentences, mentions, strict=True))
    for each in sightings:
        seen = Occurrence(video.id, round(each.begin, 1), each.box, seconds=each.end - each.begin)
        near = sentences.touching(each.begin - LATE_SECONDS, each.begin + EARLY_SECONDS)
        if each.kind == TOOLTIP:
            in_toolbox = any(box.box.holds(*each.box.centre) for box in toolboxes.touching(each.begin, each.begin))
            _from_tooltip(draft, each, seen, in_toolbox, shown)
        elif each.kind == "tool" and seen.seconds >= LEAST_SECONDS:
            middle = (each.begin + each.end) / 2
            read = [cue.name for cue in shown.touching(middle, middle) if cue.type == "tool" and cue.name and cue.title]
            said = {tool for sentence in near for tool in _tools_in(draft, sentence, named[sentence]) if each.begin > 0}
            for entry in [draft.known(name) for name in read] or list(said)[: len(said) == 1]:
                entry.occurs(seen)
                keep_icon(entry, each.appearance)
        elif each.kind == "click" and each.controls[0].picture:
            names = [match[1].strip() for sentence in near for match in _NAMED_BUTTON.finditer(sentence.text)]
            if len(names) == 1 and (text := caption(names[0].title())):
                keep_icon(_button(draft, text, each, seen, shown), each.controls[0].picture)


def keep_icon(entry: Entry, picture: bytes) -> None:
    """A pack's own images are not added to."""
    wanted = not (entry.known and entry.known.images) and len(entry.icons) < MOST_ICONS
    if picture and wanted and not any(same_icon(picture, other) for other in entry.icons):
        entry.icons.append(picture)


def _tools_in(draft: Draft, sentence: Sentence, mentioned: Sequence[str]) -> Iterator[Entry]:
    heard = [each for each in draft.entries if any(found.said == sentence.text for found in each.occurrences)]
    return (each for each in (*heard, *map(draft.known, mentioned)) if each.type == "tool")


def _from_tooltip(draft: Draft, tip: Sighting, seen: Occurrence, in_toolbox: bool, shown: Spans[Cue]) -> None:
    if not (text := caption(tooltip_name(tip.title), Trust.TITLE)):
        return
    is_tool = in_toolbox or text.lower().endswith(" tool")
    entry = draft.note("tool", text, seen) if is_tool else _button(draft, text, tip, seen, shown)
    keep_icon(entry, tip.icon)
    rest = " ".join(word.text for word in tip.words).partition(tooltip_name(tip.title))[2]
    if (keys := keys_in(tip.title, alone=False) or _lone_key(tip.title)) and not (entry.known and entry.known.shortcut):
        entry.links["shortcut"][draft.note_keys(*keys, seen)] += 1
    explanation = re.sub(r"^\W*(?:\(.*?\))?\W*", "", rest)
    if len(explanation.split()) >= LEAST_DESCRIPTION_WORDS:
        entry.description = entry.description or explanation[0].upper() + explanation[1:].rstrip(".") + "."


def _lone_key(title: str) -> tuple[list[str], str] | None:
    found = re.search(r"[ (]([A-Z]|F\d\d?)\)?$", title)
    return ([], found[1]) if found else None


def _button(draft: Draft, text: str, sighting: Sighting, seen: Occurrence, shown: Spans[Cue]) -> Entry:
    """It belongs to the window that it is in, if that has a name. One in a toolbar belongs to nothing."""
    there = [
        c
        for c in shown.touching(seen.t, seen.t)
        if c.type in ("dialog", "panel") and c.box and c.box.holds(*sighting.box.centre)
    ]
    window = max(there, key=lambda cue: (cue.type == "dialog", cue.level), default=None)
    owner = None
    if window:
        title = caption(window.title, Trust.TITLE) or "?"
        owner = draft.known(window.name) if window.name else draft.find(window.type, title)
    entry = draft.note("option", text, seen, owner)
    entry.part = entry.part or "Button"
    return entry

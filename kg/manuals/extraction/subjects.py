"""What a section is about: the window, tool or menu item that its heading names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from kg.manuals.extraction.captions import title_of
from kg.manuals.extraction.mentions import Sentence
from kg.manuals.extraction.names import window_named
from kg.manuals.extraction.statements import Place, Step
from kg.manuals.passages import Page, Passage, Section
from kg.text.spelling import caption_key

OPENING_PASSAGES = 12  # a section names its subject within these, or it is a chapter about many things
_KIND_WORD = re.compile(r" (?:command|filter|options|settings|tab|submenu|menu)$", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    menu: Place = ()
    window: Place = ()
    sure: bool = True  # that there is such a window
    guessed: bool = False  # its name is only that of the menu item


def subjects_of(page: Page, sentences: Mapping[Passage, list[Sentence]]) -> dict[Section, Subject]:
    opening: dict[Section, list[Passage]] = defaultdict(list)
    for passage in page.passages:
        for section in passage.section.lineage:
            opening[section] += [passage] if len(opening[section]) < OPENING_PASSAGES else []
    found = {
        section: _subject(section, [each for passage in opening[section] for each in sentences[passage]])
        for section in page.sections
    }
    subjects = {section: subject for section, subject in found.items() if subject}
    dialogs = defaultdict(list)
    for section, subject in subjects.items():
        if section.parent and not subject.menu and subject.window[0].type == "dialog":
            dialogs[section.parent].append(subject.window)
    # A command's section often has one about its dialog, whose title is not the command's name.
    for section, windows in dialogs.items():
        if section in subjects and subjects[section].guessed and len(windows) == 1:
            subjects[section] = Subject(subjects[section].menu, windows[0])
    return subjects


def _subject(section: Section, sentences: list[Sentence]) -> Subject | None:
    title = title_of(section.title.plain)
    titled = window_named(title)
    keys = {caption_key(each) for each in (title, titled[1] if titled else _KIND_WORD.sub("", title))}
    paths = (path for each in sentences for path in each.paths if caption_key(path.place[-1].caption) in keys)
    named = (
        (name.type, name.caption)
        for each in sentences
        for name in each.names
        if name.type in ("dialog", "panel", "tool") and caption_key(name.caption) in keys
    )
    path, window = next(paths, None), titled or next(named, None)
    if path and path.dialog not in ("", path.place[-1].caption):
        # Many dialogs have a page called General. Videos name a page in the same way.
        return Subject(path.place, (Step("dialog", f"{path.place[-2].caption} ({path.place[-1].caption})"),))
    if window:
        return Subject(path.place if path else (), (Step(*window),))
    if path:
        is_dialog = path.opens or any(re.search(r"\b(?:this|the) dialog\b", each.text.plain) for each in sentences)
        return Subject(path.place, (Step("dialog", path.place[-1].caption),), is_dialog, guessed=True)
    return None

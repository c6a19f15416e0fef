"""Going through a page in order, knowing at each point which window it speaks of."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kg.manuals.document import Block, Role, Style, Text
from kg.manuals.extraction.captions import is_caption, is_usual_caption, tidy, title_of
from kg.manuals.extraction.descriptions import as_description, opening, quality_of, with_antecedent
from kg.manuals.extraction.keys import CLOSING_KEYS, Keys, keys_of_cell
from kg.manuals.extraction.mentions import Sentence, read_sentence
from kg.manuals.extraction.names import Name
from kg.manuals.extraction.paths import MenuPath
from kg.manuals.extraction.statements import Figure, Place, Quality, Statement, Step
from kg.manuals.extraction.subjects import Subject, subjects_of
from kg.manuals.extraction.tables import columns_of, command_statements, has_clear_keys, row_statements
from kg.manuals.passages import Page, Passage, Section
from kg.text.spelling import caption_key

ICON_DISTANCE = 2  # characters between an inline picture and the name that it shows
LEAST_EXPLAINING_WORDS = 3
KEYS_WITHIN_SENTENCES = 2  # of the menu path that they stand for

# Headings and terms that part a page, and name no control.
_RUBRIC = re.compile(
    r"(?:overview|introduction|description|usage|summary|examples?|notes?|tips?|hints?|warning|important|attention"
    r"|see also|related|further|more|optional|result|solution|step|task|syntax|using|how|what|why|activat\w+|about"
    r"|by \w+ing|from the|in the|before|after|if|when"
    r"|key modifiers|defaults?$|tooltips?$)\b.*|.*\b(?:options|settings|parameters|buttons)|\w+ing (?:the|an?|with) .*",
    re.IGNORECASE,
)
_EXPLAINS_A_CONTROL = re.compile(
    r"(?:[A-Z][a-z]+(?<![su])s|Enter|Select|Specify|Click|Choose|Set|Type|Check|Enable|Use this|Mark|Define)\b(?! are)"
)
_DEFINES = re.compile(r"(?:(?<=:)|[\"\u201d]? ?(?:\([^()]{1,40}\))? ?(?::|[-\u2013\u2014](?= ))) ?")
_PLAIN_TERM = re.compile(r"[A-Z][\w/ -]{1,40}(?=: )")
_NAME_THEN_KEYS = re.compile(r"([^:]{2,60}?)(?: ?:| [-\u2013\u2014]) ")
_PLATFORM = re.compile(r"^(?:On )?(?:Windows|Linux|Mac|OS X)|\b(?:press|keys?|default)$", re.IGNORECASE)
_LIES_IN = re.compile(r"\b(?:in|on|of|from|under|within|inside) (?:the )?[\"\u201c']?$", re.IGNORECASE)
_OPENS = re.compile(r"\b(?:open|opens|display|show|bring up|brings up|launch|access)\b", re.IGNORECASE)
_ABOUT_KEYS = re.compile(r"\b(?:shortcut|hotkey|accelerator)\b", re.IGNORECASE)


def statements_of(page: Page) -> tuple[list[Statement], list[Figure]]:
    reader = _PageReader(page)
    statements = [each for section in page.sections for each in reader.section(section)]
    figures = [
        Figure(picture.source, reader.window_of(section), f"{picture.caption} {section.title.plain}")
        for section, picture in page.figures
    ]
    return list(dict.fromkeys(statements)), figures


def _sentences(block: Block) -> list[Sentence]:
    texts = () if block.role is Role.CODE else (*block.cells, block.text)
    return [read_sentence(sentence) for text in texts for sentence in text.sentences()]


def _icon(text: Text, start: int, end: int) -> str:
    near = (each for each in text.pictures if start - ICON_DISTANCE <= each.at <= end + ICON_DISTANCE)
    return next((each.source for each in near), "")


class _PageReader:
    def __init__(self, page: Page) -> None:
        self._sentences = {each: [_sentences(block) for block in each.blocks] for each in page.passages}
        flat = {passage: [each for block in blocks for each in block] for passage, blocks in self._sentences.items()}
        self._subjects = subjects_of(page, flat)
        tables = defaultdict(list)
        for block in (block for each in page.passages for block in each.blocks if block.role is Role.ROW):
            tables[block.group].append(block)
        self._columns = {group: columns_of(rows) for group, rows in tables.items()}
        self._first: dict[Section, Passage] = {}  # with its subsections'
        for passage in page.passages:
            for section in passage.section.lineage:
                self._first.setdefault(section, passage)
        self._scope = Subject()  # from the headings
        self._opened: Place = ()  # the dialog that an earlier step opened
        self._recent: list[list[MenuPath]] = []  # of each sentence in the section

    def window_of(self, section: Section) -> Place:
        return self._subject_around(section).window

    def _subject_around(self, section: Section) -> Subject:
        return next(filter(None, map(self._subjects.get, reversed(section.lineage))), Subject())

    def section(self, section: Section) -> Iterator[Statement]:
        self._scope, self._opened, self._recent = self._subject_around(section), (), []
        yield from self._heading(section)
        group, topic = 0, ""
        for passage in section.passages:
            if not group or passage.blocks[0].group != group or passage.blocks[0].topic != topic:
                self._opened = ()
            group, topic = passage.blocks[-1].group, passage.blocks[-1].topic
            for block, sentences in zip(passage.blocks, self._sentences[passage], strict=True):
                opened = self._opened
                yield from self._entry(block, passage.number)
                if block.role is Role.ROW and self._columns[block.group].keys:  # the row has dealt with its keys
                    sentences = [replace(each, keys=[]) for each in sentences]
                for previous, sentence in zip(["", *(each.text.plain for each in sentences)], sentences, strict=False):
                    yield from self._sentence(sentence, previous, passage.number)
                # What one control's explanation speaks of is not where the next control is.
                if block.role is Role.ROW or block.term or _run_in_term(block)[0].plain or passage.kind == "note":
                    self._opened = opened

    def _heading(self, section: Section) -> Iterator[Statement]:
        """The passages under a heading explain what it names."""
        first, subject, title = self._first.get(section), self._subjects.get(section), title_of(section.title.plain)
        if first is None:
            yield from [Statement(subject.window)] if subject else ()
            return
        block = first.blocks[0]
        plain = block.role in (Role.PARAGRAPH, Role.ITEM) and not block.note and not block.topic
        leads_there = any(sentence.paths for sentence in self._sentences[first][0][:1])
        explains = plain and not leads_there and len(block.text.plain.split()) >= LEAST_EXPLAINING_WORDS
        description = opening(block.text) if explains else ""
        if subject:
            repeats = section.parent is not None and self.window_of(section.parent) == subject.window
            quality = Quality.PURPOSE if repeats else Quality.DEFINITION
            links = (("opened_by", subject.menu),) if subject.menu else ()
            yield Statement(subject.window, first.number, subject.sure, description, quality, links=links)
            if subject.menu:
                yield Statement(subject.menu, first.number, False, description, quality)
            for passage in (each for each in section.passages[1:] if each.kind in ("text", "note", "procedure")):
                yield Statement(subject.window, passage.number, False, quality=Quality.USE)
        elif self._scope.window and _EXPLAINS_A_CONTROL.match(description) and _names_a_control(section, title):
            place = (*self._scope.window, Step("option", title))
            yield Statement(place, first.number, True, description, Quality.DEFINITION)
            yield from (Statement(place, each.number, quality=Quality.USE) for each in section.passages[1:])

    def _entry(self, block: Block, passage: int) -> Iterator[Statement]:
        """A row, a definition, or an item such as "Distance: how far it reaches"."""
        window = self._opened or self._scope.window
        if block.role is Role.ROW:
            yield from row_statements(block, self._columns[block.group], window, passage)
            return
        term, meaning = (block.term, block.text) if block.term else _run_in_term(block)
        if named := _named_keys(block):
            yield from command_statements(named[0], "", named[1], passage)
        elif not term.plain:
            if window and is_usual_caption(topic := tidy(block.topic)) and block.role is Role.PARAGRAPH:
                yield Statement((*window, Step("option", topic)), passage, False, quality=Quality.USE)
        elif has_clear_keys(term) or (Style.KEY in term.styles(0, 1) and keys_of_cell(term)):
            yield from command_statements(meaning.sentences()[0], "", keys_of_cell(term), passage)
        elif window and not keys_of_cell(term) and not re.match(r"(?:Ctrl|Shift|Alt)\b", term.plain):
            for caption in map(tidy, re.split(r" ?; |, (?=[A-Z])", term.plain)):
                is_control = is_caption(caption) if block.term else is_usual_caption(caption)
                is_own_name = caption_key(caption) == caption_key(window[0].caption)
                if is_control and not is_own_name and not _RUBRIC.fullmatch(caption):
                    place, icon = (*window, Step("option", caption)), _icon(term, 0, len(term.plain))
                    yield Statement(place, passage, True, opening(meaning), Quality.DEFINITION, icon=icon)

    def _sentence(self, sentence: Sentence, previous: str, passage: int) -> Iterator[Statement]:
        text = sentence.text
        names_any = sentence.paths or sentence.keys or sentence.names
        description = as_description(with_antecedent(text.plain, previous)) if names_any else ""

        def stated(thing: MenuPath | Name, place: Place, sure: bool) -> Statement:
            quality = quality_of(text.plain, thing.start, thing.end)
            links = tuple(("shortcut", each.place) for each in sentence.keys_of(thing))
            icon = _icon(text, thing.start, thing.end) if isinstance(thing, Name) else ""
            return Statement(place, passage, sure, description if quality else "", quality, links=links, icon=icon)

        windows = [each for each in sentence.names if each.type in ("dialog", "panel", "tool")]
        for path in sentence.paths:
            yield stated(path, path.place, path.sure)
        for name in sentence.names:
            if name.type == "option":
                owner = self._owner(sentence, name, windows)
                # With no owner, it may as well be on a web page or in another program.
                sure = name.sure and (bool(owner) or name.declared)
                yield replace(stated(name, (*owner, Step("option", name.caption)), sure), part=name.part)
            else:
                statement = stated(name, (Step(name.type, name.caption),), name.sure)
                opener = self._opener(sentence, name)
                yield replace(statement, links=(*statement.links, ("opened_by", opener))) if opener else statement
        yield from self._keys(sentence, passage, description)
        self._recent.append(sentence.paths)
        self._follow(sentence, windows)

    def _keys(self, sentence: Sentence, passage: int, description: str) -> Iterator[Statement]:
        plain = sentence.text.plain
        for keys in sentence.keys:
            quality = quality_of(plain, keys.start, keys.end)
            yield Statement(keys.place, passage, True, description if quality else "", quality, mac=keys.mac)
        if len(sentence.keys) != 1 or sentence.paths or any(each.type == "option" for each in sentence.names):
            return
        # Keys on a line of their own, or called the shortcut, are those of the menu path just before them.
        keys, recent = sentence.keys[0], [each for paths in self._recent[-KEYS_WITHIN_SENTENCES:] for each in paths]
        if keys.name not in CLOSING_KEYS and (
            len(plain.strip(" .")) <= keys.end - keys.start or _ABOUT_KEYS.search(plain)
        ):
            subject = [each for each in recent if each.place == self._scope.menu]
            if subject or len(recent) == 1:
                yield Statement((subject or recent)[0].place, None, False, links=(("shortcut", keys.place),))

    def _owner(self, sentence: Sentence, option: Name, windows: list[Name]) -> Place:
        """The window that the sentence places it in, or else the one that is being spoken of."""
        placed = [each for each in windows if _LIES_IN.search(sentence.text.plain, 0, each.start)]
        if named := min(placed, key=lambda each: abs(each.start - option.start), default=None):
            return (Step(named.type, named.caption),)
        if re.search(r"\b(?:tool ?bar|toolbox|menu ?bar|status bar)\b", sentence.text.plain, re.IGNORECASE):
            return ()
        earlier = [each for each in sentence.paths if each.end <= option.start]
        if earlier:
            return _dialog_of(earlier[-1])
        return self._opened or (self._scope.window if self._scope.sure else ())

    def _opener(self, sentence: Sentence, window: Name) -> Place:
        if window.type != "dialog" or len(sentence.paths) != 1 or not _OPENS.search(sentence.text.plain):
            return ()
        return () if _LIES_IN.search(sentence.text.plain, 0, window.start) else sentence.paths[0].place

    def _follow(self, sentence: Sentence, windows: list[Name]) -> None:
        """A dialog stays open until another command is chosen. A panel is only spoken of in passing."""
        dialogs = [each for each in windows if each.type != "panel" and each.sure]
        if self._scope.window and not _OPENS.search(sentence.text.plain):  # so is any other than the section's own
            dialogs = [each for each in dialogs if _LIES_IN.search(sentence.text.plain, 0, each.start)]
        if dialogs:
            self._opened = (Step(dialogs[-1].type, dialogs[-1].caption),)
        elif sentence.paths:
            self._opened = () if sentence.paths[-1].place == self._scope.menu else _dialog_of(sentence.paths[-1])
        elif any(each.caption.upper() == "OK" for each in sentence.names):
            self._opened = ()


def _dialog_of(path: MenuPath) -> Place:
    return (Step("dialog", path.dialog),) if path.dialog else ()


def _names_a_control(section: Section, title: str) -> bool:
    leads_elsewhere = not section.passages or Style.LINK in section.title.styles(0, 1)
    return is_usual_caption(title) and not _RUBRIC.fullmatch(title) and not leads_elsewhere


def _named_keys(block: Block) -> tuple[Text, list[Keys]] | None:
    """A line such as "Zoom in: Ctrl+Plus"."""
    name, rest = block.term, block.text
    if not name and (found := _NAME_THEN_KEYS.match(rest.plain)) and block.role is not Role.STEP:
        name, rest = rest.cut(*found.span(1)), rest.cut(found.end(), len(rest.plain))
    if not name or not has_clear_keys(rest) or _ABOUT_KEYS.search(name.plain) or _PLATFORM.search(name.plain):
        return None
    keys = keys_of_cell(rest)
    return (name, keys) if not rest.plain[keys[-1].end :].strip(" .") else None


def _run_in_term(block: Block) -> tuple[Text, Text]:
    """The name before a colon or a dash, and what follows."""
    text = block.text
    if block.role is not Role.CODE and not block.note:
        ends = [each.end for each in text.marks if each.start <= 1 and each.style is not Style.LINK]
        if block.lead and (plain := _PLAIN_TERM.match(text.plain)):
            ends.append(plain.end())
        ends += [each.end for each in keys_of_cell(text)[-1:]]
        for end in ends:
            if (colon := _DEFINES.match(text.plain, end)) and colon.end() < len(text.plain):
                return text.cut(0, end), text.cut(colon.end(), len(text.plain))
    return Text(), text

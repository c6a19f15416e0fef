"""Splitting a page at its own structure into pieces that are short enough to be an answer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from kg.manuals.document import Block, Picture, Role, Style, Text
from kg.manuals.extraction.captions import is_usual_caption

# Lengths are in characters.
MAX_LENGTH = 700  # of a passage
MAX_PROCEDURE_LENGTH = 1500
JOINED_LENGTH = 400  # short paragraphs share a passage up to this
MAX_TERM_LENGTH = 100
MAX_TERM_WORDS = 4
LEAST_LETTERS = 2
LINKED_SHARE = 0.8  # of a block's letters: with more in links, it only leads elsewhere
LISTED = (Role.ITEM, Role.STEP)


@dataclass(eq=False)
class Section:
    title: Text
    level: int
    parent: "Section | None" = None
    passages: list["Passage"] = field(default_factory=list)  # its own

    @property
    def lineage(self) -> list["Section"]:
        """From the outermost to itself."""
        return [*self.parent.lineage, self] if self.parent else [self]


@dataclass(eq=False)
class Passage:
    section: Section
    blocks: list[Block]
    number: int = 0  # in its file

    @property
    def text(self) -> str:
        body = "\n".join(map(written, self.blocks))
        return f"{note}: {body}" if (note := self.blocks[0].note) else body

    @property
    def headings(self) -> list[str]:
        titles = (*(each.title.plain for each in self.section.lineage), self.blocks[0].topic)
        return list(dict.fromkeys(filter(None, titles)))

    @property
    def kind(self) -> str:
        roles = {each.role for each in self.blocks}
        if self.blocks[0].note:
            return "note"
        named = {Role.STEP: "procedure", Role.ROW: "row", Role.DEFINITION: "definition", Role.ITEM: "list"}
        return next((kind for role, kind in named.items() if role in roles), "code" if roles == {Role.CODE} else "text")


@dataclass
class Page:
    sections: list[Section] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    figures: list[tuple[Section, Picture]] = field(default_factory=list)


def split(blocks: Iterable[Block]) -> Page:
    section = Section(Text(), 0)
    page = Page([section])
    for block in _with_terms(blocks):
        if block.role is Role.HEADING:
            parent = next(each for each in reversed(section.lineage) if each.level < block.level)
            section = Section(block.text, block.level, parent)
            page.sections.append(section)
        elif block.role is Role.FIGURE:
            page.figures += [(section, each) for each in block.text.pictures]
        elif _says_something(block):
            for piece in _pieces(block):
                if section.passages and _belongs(section.passages[-1], piece):
                    section.passages[-1].blocks.append(piece)
                else:
                    section.passages.append(Passage(section, [piece], len(page.passages)))
                    page.passages.append(section.passages[-1])
    return page


def written(block: Block) -> str:
    if block.role is Role.ROW:
        cells = zip((*block.header, *[""] * len(block.cells)), block.cells, strict=False)
        return "; ".join(f"{title}: {cell.plain}" if title else cell.plain for title, cell in cells if cell.plain)
    term = f"{block.term.plain[:MAX_TERM_LENGTH].rstrip(':')}:" if block.term else ""
    return " ".join(filter(None, (block.lead, term, block.text.plain)))


def _with_terms(blocks: Iterable[Block]) -> Iterator[Block]:
    """Where a format has no definition lists, a term is a caption alone above its paragraph."""
    term = None
    for block in blocks:
        is_plain = block.role is Role.PARAGRAPH and not block.note
        if term and is_plain and block.topic == term.topic and "." in block.text.plain[:MAX_LENGTH]:
            block = replace(block, role=Role.DEFINITION, term=term.text)
        elif term:
            yield term
        is_caption = block.role is Role.PARAGRAPH and is_plain and block.text.plain[-1:].isalnum()
        words = block.text.plain[:MAX_TERM_LENGTH].replace(";", ",")
        is_bare = block.text.styles(0, len(words)) <= {Style.STRONG, Style.LABEL} and "+" not in words
        term = (
            block if is_caption and is_bare and is_usual_caption(words) and words.count(" ") < MAX_TERM_WORDS else None
        )
        if not term:
            yield block
    yield from filter(None, [term])


def _says_something(block: Block) -> bool:
    texts = block.cells or (block.text,)
    letters = sum(sum(map(str.isalnum, text.plain)) for text in texts)
    links = (text.plain[each.start : each.end] for text in texts for each in text.marks if each.style is Style.LINK)
    linked = sum(sum(map(str.isalnum, each)) for each in links)
    is_path = any(each.style is Style.MENU for each in block.text.marks)
    return bool(block.term) or is_path or (letters >= LEAST_LETTERS and linked <= LINKED_SHARE * letters)


def _pieces(block: Block) -> Iterator[Block]:
    """A long block is cut between sentences or, failing that, between lines or words."""
    if len(written(block)) <= MAX_LENGTH:
        yield block
        return
    if block.role is Role.ROW:
        yield from _row_pieces(block)
        return
    for at, (start, end) in enumerate(_cuts(block.text, MAX_LENGTH - _lead_length(block))):
        piece = replace(block, text=block.text.cut(start, end))
        role = Role.PARAGRAPH if block.role is Role.DEFINITION else block.role
        yield replace(piece, role=role, lead="", term=None) if at else piece


def _lead_length(block: Block) -> int:
    return len(written(block)) - len(block.text.plain)


def _row_pieces(row: Block) -> Iterator[Block]:
    """The row with the start of each cell. The rest of a cell follows, under the row's name."""
    room = max(MAX_TERM_LENGTH, MAX_LENGTH // sum(len(each.plain) > MAX_TERM_LENGTH for each in (*row.cells, _LONG)))
    cuts = [[cell.cut(*span) for span in _cuts(cell, room)] or [cell] for cell in row.cells]
    yield replace(row, cells=tuple(each[0] for each in cuts))
    name = next(each.plain for each in row.cells if each.plain)[:MAX_TERM_LENGTH]
    for text in (text for each in cuts for text in each[1:]):
        yield replace(row, role=Role.PARAGRAPH, text=text, cells=(), topic=name)


_LONG = Text(" " * (MAX_TERM_LENGTH + 1))  # stands for the column titles and the short cells


def _cuts(text: Text, room: int) -> Iterator[tuple[int, int]]:
    start = end = 0
    for begin, stop in text.sentence_spans():
        if stop - start > room and end > start:
            yield start, end
            start = begin
        while stop - start > room:
            gaps = (text.plain.rfind(gap, start + room // 2, start + room) for gap in "\n ")
            gap = next((each for each in gaps if each > 0), None)
            yield start, gap or start + room
            start = gap + 1 if gap else start + room
        end = stop
    if end > start:
        yield start, end


def _belongs(passage: Passage, block: Block) -> bool:
    first, last = passage.blocks[0], passage.blocks[-1]
    if Role.ROW in (last.role, block.role) or block.term or (first.note, first.topic) != (block.note, block.topic):
        return False
    length = len(passage.text) + 1 + len(written(block))
    is_procedure = any(each.role is Role.STEP for each in (*passage.blocks, block))
    if (block.group and block.group == last.group) or (last.text.plain.endswith(":") and not last.group):
        return length <= (MAX_PROCEDURE_LENGTH if is_procedure else MAX_LENGTH)
    if block.note or is_procedure or block.text.plain.endswith(":"):
        return False
    return length <= JOINED_LENGTH and Role.CODE not in (last.role, block.role)

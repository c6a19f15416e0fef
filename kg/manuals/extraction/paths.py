"""Menu paths: captions joined by arrows."""

import re
from typing import NamedTuple

from kg.manuals.document import Mark, Style, Text
from kg.manuals.extraction.captions import (
    CLICK_VERBS,
    MAX_WORDS,
    OPENING_WORDS,
    QUOTES,
    SETTINGS_WINDOWS,
    is_caption,
    tidy,
)
from kg.manuals.extraction.statements import Place, menu_place

CONTEXT_MENU = "Context Menu"
MAX_STEPS = 6
MAX_PLAIN_WORDS = 5  # of a step that has no markup
CUE_LENGTH = 60  # characters

_ARROW_SIGNS = "\u2192\u2023\u25b8\u25ba\u25b6\u00bb\u203a\u21d2\u2794\u279c\u27f6"
_ARROW = re.compile(rf"-{{1,2}}>|[=\u2013\u2014]>|(?<![<>=])>{{1,2}}(?!=)|[{_ARROW_SIGNS}]")
_IN_THE_MENU = re.compile(r"\b(?:menu ?bar|(?:main|top) menu|menu item)\b", re.IGNORECASE)
# A path may begin with where the menu is, or with the thing that is clicked.
_WHERE = re.compile(r"^(?:(?:Main |Top )?Menu|(?:Menu ?)?Bar|Toolbar)$|\bPanel?$", re.IGNORECASE)
_CLICKED_ON = re.compile(rf"(?:lick(?:ing)?(?: on)?(?: the| your)?| in the) [{QUOTES}]?$", re.IGNORECASE)
_DOTS = re.compile(r"\.\.\.|\u2026")
_INSTRUCTION = re.compile(r"(?:Navigate|Click|Choose|Check or|Search for|Right[- ]click|Double[- ]click|Go to the)\b")
_DASH = re.compile(r" [-\u2013|/] ")  # an arrow only inside a path that is marked or chosen
_DASHED_PATH = re.compile(r"\b[Cc]hoose [A-Z]\w+(?: - [A-Z]\w*(?: (?:and |to )?[A-Z]\w*){0,4}){1,5}")
_SLASHED_PATH = re.compile(
    r'["\u201c](?:File|Edit|View|Insert|Format|Tools|Options|Help)(?:/[A-Z][\w .]{2,40}){1,4}["\u201d]'
)
_TOLD = re.compile(rf"\b(?:{CLICK_VERBS}|menu|menubar|command|dialog|under|via|through)\b", re.IGNORECASE)
_CHOSEN = re.compile(r"\b(?:choos(?:e|ing)|select(?:ing)?|click|under|via|in|menu|to):? (?:the )?$", re.IGNORECASE)
_RIGHT_CLICK = re.compile(r"\bright[- ]?(?:mouse[- ])?c\w?lick|\bcontext menu", re.IGNORECASE)
_KIND_WORD = re.compile(rf"[\s{QUOTES}]*(?:\b(?:[Mm]enu|[Tt]ab)\b)?\s*$")
_LINKING_WORDS = frozenset({"to", "as", "of", "by", "for", "with", "from", "and", "in", "on", "&", "at", "into"})
_ENDING_WORDS = (_LINKING_WORDS | OPENING_WORDS | {
    "allows", "button", "can", "command", "dialog", "entry", "is", "item", "lets", "menu", "option", "sub-menu",
    "submenu", "tab", "will",
}) - {"all"}  # fmt: skip

Span = tuple[int, int]


class MenuPath(NamedTuple):
    start: int
    end: int
    place: Place
    sure: bool  # the markup or the sentence says that it is one
    opens: bool  # its dots promise a dialog
    to_tab: bool = False

    @property
    def dialog(self) -> str:
        """The one that it opens or leads into, if it tells."""
        captions = [each.caption for each in self.place]
        settings = (each for each in captions if each.lower() in SETTINGS_WINDOWS)
        return next(settings, captions[-2] if self.to_tab else captions[-1] if self.opens else "")


def paths_in(text: Text) -> list[MenuPath]:
    arrows = sorted([*(each.span() for each in _ARROW.finditer(text.plain)), *_dashes(text)])
    found: list[MenuPath | None] = []
    steps: list[Span | None] = []
    floor = 0
    for at, (start, end) in enumerate(arrows):
        steps = steps or [_before(text, floor, start)]
        ceiling = arrows[at + 1][0] if at + 1 < len(arrows) else len(text.plain)
        between = _trimmed(text, end, ceiling)
        if at + 1 < len(arrows) and _is_one_step(text, between):
            steps.append(between)
        else:
            last = _after(text, between[0], ceiling)
            found.append(_path(text, [*steps, last]))
            steps, floor = [], last[1] if last else end
    return list(filter(None, found))


def _marks(text: Text) -> list[Mark]:
    return [each for each in text.marks if each.style is not Style.KEY]


def _dashes(text: Text) -> set[Span]:
    marked = (
        each
        for each in text.marks
        if each.style is Style.MENU
        or (each.style is Style.STRONG and _CHOSEN.search(text.plain[max(0, each.start - CUE_LENGTH) : each.start]))
        or (each.style is Style.STRONG and each.start and text.plain[: each.start].rstrip().endswith("-"))
    )
    told = (dash for path in _DASHED_PATH.finditer(text.plain) for dash in _DASH.finditer(text.plain, *path.span()))
    slashes = (
        (at, at + 1)
        for path in _SLASHED_PATH.finditer(text.plain)
        for at in range(*path.span())
        if text.plain[at] == "/"
    )
    # A path may be marked in parts, with the dash at the edge of one.
    return {*slashes, *(dash.span() for dash in told)} | {
        dash.span()
        for each in marked
        if not _ARROW.search(text.plain, each.start, each.end)
        for dash in _DASH.finditer(text.plain, max(0, each.start - 3), each.end + 3)
        if each.style is Style.MENU or each.start <= dash.start() + 1 <= each.end or dash.end() == each.start
    }


def _trimmed(text: Text, start: int, end: int) -> Span:
    """Without spaces, quotes, and a word such as "menu" after a marked caption."""
    part = text.plain[start:end]
    start += len(part) - len(part.lstrip(f" {QUOTES}"))
    bare = start + len(text.plain[start:end].rstrip(f" {QUOTES}"))
    tail = _KIND_WORD.search(text.plain, max(start, end - CUE_LENGTH), end)
    if tail and tail.start() > start and not text.styles(bare - 1, bare):
        return start, tail.start()
    return start, bare


def _is_one_step(text: Text, span: Span) -> bool:
    words = text.plain[span[0] : span[1]]
    if text.styles(*span):
        return is_caption(tidy(words))
    if any(each.start < span[1] and each.end > span[0] for each in text.marks):
        return text.styles(span[0], span[0] + 1) >= {Style.MENU} and len(words.split()) <= MAX_PLAIN_WORDS - 2
    prose = re.search(r"[,;(]|\b(?:or|then|the|click|choose|select)\b", words)
    return is_caption(tidy(words)) and len(words.split()) <= MAX_PLAIN_WORDS and not prose


def _before(text: Text, floor: int, arrow: int) -> Span | None:
    start, end = _trimmed(text, floor, arrow)
    for mark in reversed(_marks(text)):
        words = text.plain[mark.start : end].split()
        if start <= mark.start < end <= mark.end and (len(words) == 1 or words[0].lower() not in OPENING_WORDS):
            return mark.start, end
    last = re.search(r"(?<![\w./-])[A-Z]\w*$", text.plain[max(start, end - CUE_LENGTH) : end])
    return (end - len(last[0]), end) if last else None


def _after(text: Text, start: int, ceiling: int) -> Span | None:
    for mark in _marks(text):
        if mark.start <= start < mark.end <= ceiling and len(text.plain[start : mark.end].split()) <= MAX_WORDS:
            return start, mark.end
    run = re.match(r"[A-Z][\w'&/ -]{0,80}(?:\.\.\.|\u2026)?", text.plain[start:ceiling])
    if not run:
        return None
    words = run[0].split(" ")
    if run[0].endswith(("...", "\u2026")) and len(words) <= MAX_PLAIN_WORDS:
        return start, start + run.end()
    kept = words[:1]
    for word, following in zip(words[1:MAX_PLAIN_WORDS], [*words[2:], ""], strict=False):
        linked = word in _LINKING_WORDS and following[:1].isupper()
        if not linked and (not word[:1].isalnum() or word in _ENDING_WORDS or re.search("^[a-z]+(?:ing|ly)$", word)):
            break
        kept.append(word)
    while kept[-1] in _LINKING_WORDS:
        kept.pop()
    return start, start + len(" ".join(kept))


def _steps(text: Text, spans: list[Span | None]) -> list[Span]:
    """Arrows also join instructions, where an author marks the captions and not the rest."""
    steps: list[Span] = []
    for span in spans[:MAX_STEPS]:
        caption = tidy(text.plain[span[0] : span[1]]) if span else ""
        unmarked = span and len(steps) > 1 and all(text.styles(*each) for each in steps) and not text.styles(*span)
        if span and is_caption(caption) and not unmarked and not _INSTRUCTION.match(caption):
            steps.append(span)
        elif steps:
            break
    return steps


def _path(text: Text, spans: list[Span | None]) -> MenuPath | None:
    if not (steps := _steps(text, spans)):
        return None
    start, end, styles = steps[0][0], steps[-1][1], text.styles(*steps[0])
    captions = [tidy(text.plain[first:last]) for first, last in steps]
    before, is_whole = text.plain[:start], steps[0] == spans[0]
    clicked = _RIGHT_CLICK.search(before) and not re.search(r"\b(?:or|menu ?bar|main menu)\b", before[-CUE_LENGTH:])
    if is_whole and (_WHERE.search(captions[0]) or (clicked and _CLICKED_ON.search(before))):
        captions = captions[1:]
    if not captions or not (clicked or (is_whole and len(captions) > 1)):
        return None
    if not (clicked or styles or _TOLD.search(text.plain) or not start):
        return None
    opens, to_tab = _DOTS.search(text.plain, steps[-1][0], end + 3), re.match(r" ?tab\b", text.plain[end:], re.I)
    to_tab = to_tab or re.search(" tab$", captions[-1])
    captions[-1] = captions[-1].removesuffix(" tab")
    place = menu_place([CONTEXT_MENU] * bool(clicked) + captions)
    sure = Style.MENU in styles or bool(opens or _IN_THE_MENU.search(text.plain))
    return MenuPath(start, end, place, sure, bool(opens), bool(to_tab))

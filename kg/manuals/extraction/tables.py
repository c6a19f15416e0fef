"""What the rows of a table state: commands with their keys and icons, or a window's options."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kg.manuals.document import Block, Text
from kg.manuals.extraction.captions import OPENING_WORDS, is_caption, is_usual_caption, tidy
from kg.manuals.extraction.descriptions import as_description, opening
from kg.manuals.extraction.keys import Keys, is_for_mac, keys_of_cell
from kg.manuals.extraction.paths import paths_in
from kg.manuals.extraction.statements import Place, Quality, Statement, Step

KEYS_TITLE = re.compile(
    r"(?:default |keyboard )?(?:short ?cuts?|hot ?keys?|keys?|key ?bindings?|key ?strokes?|accelerators?|press)"
    r"(?: keys?| combinations?)?(?: \(.*\))?",
    re.IGNORECASE,
)
KEYED_SHARE = 0.4  # of a column's filled cells
CAPTION_SHARE = 0.6
_NAME_TITLE = re.compile(r"(?:action|command|name|function|tool|operation|task|menu item|button|to do this)s?", re.I)
_OPTION_TITLE = re.compile(r"(?:option|setting|field|parameter|control|button|label|element)s?(?: name)?", re.I)
_GROUP_TITLE = re.compile(r"category|group|context|scope|section|mode|type|default|menu|no\.?|#", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    keys: tuple[int, ...]
    name: int | None
    meaning: int | None
    options: bool  # the rows name a window's controls
    icons: bool


def columns_of(rows: Sequence[Block]) -> Columns:
    width = max(len(each.cells) for each in rows)
    titles = [*rows[0].header, *[""] * width]
    cells = [[row.cells[at] for row in rows if at < len(row.cells) and row.cells[at].plain] for at in range(width)]

    def share(at: int, test: Callable[[Text], object]) -> float:
        return sum(map(bool, map(test, cells[at]))) / max(1, len(cells[at]))

    def is_keys(at: int) -> bool:
        titled = KEYS_TITLE.fullmatch(titles[at])
        return share(at, keys_of_cell if titled else has_clear_keys) >= (KEYED_SHARE / 2 if titled else KEYED_SHARE)

    keys = tuple(filter(is_keys, range(width)))
    rest = [at for at in range(width) if cells[at] and at not in keys and not KEYS_TITLE.fullmatch(titles[at])]
    rest = [at for at in rest if not _GROUP_TITLE.fullmatch(titles[at])] or rest
    titled = (at for at in rest if _NAME_TITLE.fullmatch(titles[at]) or _OPTION_TITLE.fullmatch(titles[at]))
    short = (at for at in rest if share(at, lambda cell: is_caption(_capitalised(cell.plain))) >= CAPTION_SHARE)
    name = next(titled, next(short, rest[0] if keys and len(rest) == 1 else None))
    meaning = max((at for at in rest if at != name), key=lambda at: sum(len(c.plain) for c in cells[at]), default=None)
    icons = sum(bool(_icon(row)) for row in rows) >= KEYED_SHARE * len(rows)
    return Columns(keys, name, meaning, name is not None and bool(_OPTION_TITLE.fullmatch(titles[name])), icons)


def has_clear_keys(text: Text) -> bool:
    """A digit or a word such as Home may be anything."""
    return any("+" in each.name[1:] or re.fullmatch(r"F\d+", each.name) for each in keys_of_cell(text))


def row_statements(row: Block, columns: Columns, window: Place, passage: int) -> Iterator[Statement]:
    def cell(at: int | None) -> Text:
        return row.cells[at] if at is not None and at < len(row.cells) else Text()

    keys = _one_for_both_platforms([each for at in columns.keys for each in keys_of_cell(cell(at))])
    name, meaning = cell(columns.name), opening(cell(columns.meaning))
    if sum(bool(each.pictures) for each in row.cells) > 1:  # two tables side by side
        meaning = ""
    if columns.keys:
        yield from command_statements(name, meaning, keys, passage, _icon(row))
    elif (
        is_usual_caption(caption := tidy(name.plain))
        and caption[0].isalpha()
        and (columns.icons or (columns.options and window))
    ):
        place = (*window, Step("option", caption)) if columns.options else (Step("action", caption),)
        yield Statement(place, passage, True, meaning, Quality.DEFINITION, icon=_icon(row))


def command_statements(name: Text, meaning: str, keys: list[Keys], passage: int, icon: str = "") -> Iterator[Statement]:
    """Where what the keys do is a sentence and not a name, it describes them."""
    caption, paths = _capitalised(name.plain), paths_in(name)
    place: Place = paths[0].place if paths else ()
    first = caption.partition(" ")[0].lower()
    is_sentence = name.plain.endswith(".") and not name.plain.endswith("..") and first.endswith("s")
    if not place and is_caption(caption) and not is_sentence and first not in ("the", "this", "if", "when", "you"):
        place = (Step("action", caption),) if keys or meaning or first not in OPENING_WORDS else ()
    if place and (keys or meaning):
        links = tuple(("shortcut", each.place) for each in keys)
        yield Statement(place, passage, True, meaning, Quality.DEFINITION, links=links, icon=icon)
    does = "" if place else opening(name) or as_description(meaning)
    for each in keys:
        yield Statement(each.place, passage, True, does, Quality.DEFINITION, mac=each.mac)


def _capitalised(text: str) -> str:
    text = tidy(text)
    return text[:1].upper() + text[1:]


def _icon(row: Block) -> str:
    return next((picture.source for cell in row.cells for picture in cell.pictures), "")


def _one_for_both_platforms(keys: list[Keys]) -> list[Keys]:
    """From a column for Windows and one for macOS."""
    mac = [each for each in keys if is_for_mac(each.name)]
    others = [each for each in keys if each not in mac]
    return [others[0]._replace(mac=mac[0].name), *others[1:]] if mac and others else keys

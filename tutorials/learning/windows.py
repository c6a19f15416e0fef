"""Learning dialogs and panels from the screen, with their options, their pages and what opens them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz import fuzz

from kg.text.english import BUTTON_CAPTIONS
from tutorials.learning.captions import Trust, caption, is_data, title_parts, without_keys
from tutorials.learning.draft import WINDOWS, Draft, Entry, Occurrence
from tutorials.learning.layout import lists_of, rows_of
from tutorials.learning.menus import ClosedMenu
from vision.boxes import Box
from vision.cues import Cue, Word
from vision.menu_bar import is_menu_bar
from vision.spans import Spans
from vision.steps.step import Step

LEAST_SECONDS = {"dialog": 1.0, "panel": 2.0}  # on screen
OPENS_WITHIN_SECONDS = 4.0  # of its menu's closing
SAME_NAME = 85  # of 100: how alike a window's title and a menu item are if one opens the other
MOST_DATA_SHARE = 0.4  # of a dialog's texts, unless it has buttons; more is a document or a table
LEAST_OPTIONS = 2  # the same
DATA_LIST_SHARE = 0.4  # of a list's rows: with more, the rest are the user's data too
LEAST_PANEL_LIST_ROWS = 6  # a shorter list in a panel may well be of the user's layers or files
HEADING_DROP = 1.5  # how far below a window's top its title or tabs lie, in text heights

PARTS = {
    "button": "Button",
    "field": "Text Box",
    "list": "Dropdown List",
    "slider": "Slider",
    "tick": "Check Box",
    "tab": "Tab",
}


def learn_windows(
    draft: Draft, video: str, cues: Sequence[Cue], menus: Sequence[ClosedMenu], steps: Sequence[Step]
) -> None:
    learned: list[tuple[Cue, Entry]] = []
    for cue in cues:
        seen = Occurrence(video, round((cue.begin + cue.end) / 2, 1), cue.box, seconds=cue.end - cue.begin)
        if cue.type == "menu":
            continue
        for name in filter(None, [cue.name, *cue.options]):
            draft.known(name).occurs(seen._replace(box=cue.options.get(name) or cue.box or Box(0, 0, 0, 0)))
        if cue.type not in WINDOWS or not cue.box or seen.seconds < LEAST_SECONDS[cue.type]:
            continue
        options = _option_captions(cue, cue.box)
        window = draft.known(cue.name) if cue.name else _new_window(draft, cue, cue.box, options, seen, menus)
        if window:
            tools = (each for each in cues if each.type == "tool" and each.begin < cue.end and cue.begin < each.end)
            _note_options(draft, window, cue, options, seen, [draft.known(each.name) for each in tools if each.name])
            learned.append((cue, window))
    _note_opening_buttons(
        draft, video, Spans(cue for cue, _ in learned), {id(cue): entry for cue, entry in learned}, Spans(steps)
    )


def _note_opening_buttons(
    draft: Draft, video: str, windows: Spans[Cue], entries: dict[int, Entry], steps: Spans[Step]
) -> None:
    """A dialog that comes after a click on a button, with no other step between, is opened by that button."""
    for cue in (each for each in windows.touching(0, math.inf) if each.type == "dialog"):
        step = next(reversed(steps.touching(cue.begin - OPENS_WITHIN_SECONDS, cue.begin + 0.2)), None)
        if step and step.box and step.action == "click" and step.control in ("button", "icon") and step.target:
            shown = windows.touching(step.begin - 0.3, step.begin - 0.2)
            under = [each for each in shown if each.box and each.box.holds(*step.box.centre)]
            owner = entries[id(max(under, key=lambda each: (each.type == "dialog", each.level)))] if under else None
            button = draft.known(step.concept) if step.concept else draft.find("option", step.target, owner)
            window = entries[id(cue)]
            if button and owner is not window and step.target.lower() not in BUTTON_CAPTIONS and not window.known:
                window.links["opened_by"][button] += 1
                button.occurs(Occurrence(video, step.begin, step.box))


def _new_window(
    draft: Draft, cue: Cue, box: Box, options: dict[Word, str], seen: Occurrence, menus: Sequence[ClosedMenu]
) -> Entry | None:
    """The window or, if its title names the page that shows, that page, which is a kind of it."""
    heading = _heading(cue.words, box)
    parts = title_parts(cue.title if cue.type == "dialog" else _panel_title(cue, heading))
    if not parts or is_menu_bar(cue.title) or (cue.type == "dialog" and not _looks_like_a_dialog(cue, options)):
        return None
    window = draft.note(cue.type, parts[0], seen)
    if not window.known:
        just_closed = [each for each in menus if -1 < cue.begin - each.t < OPENS_WITHIN_SECONDS]
        window.links["opened_by"].update(_opener(parts[0], just_closed))
    listed = any(caption(word.text) == parts[-1] for word in cue.words if word not in heading)
    if parts[-1] == parts[0] or not listed:
        return window
    page = draft.note(cue.type, f"{parts[0]} ({parts[-1]})", seen)
    page.links["is_a"][window] += 1
    return page


def _heading(words: Sequence[Word], box: Box) -> list[Word]:
    """The first row with letters in it, if it is high enough to be the title or the tabs."""
    first = next(iter(rows_of([word for word in words if re.search("[A-Za-z]{2}", word.text)])), [])
    return first if first and first[0].box.y - box.y < HEADING_DROP * first[0].box.height else []


def _panel_title(cue: Cue, heading: list[Word]) -> str:
    """Several texts on the top row are a table's columns, or tabs of which the front one was not found."""
    return cue.title or (heading[0].text if len(heading) == 1 and not cue.controls else "")


def _looks_like_a_dialog(cue: Cue, options: dict[Word, str]) -> bool:
    if any(caption(word.text).lower() in BUTTON_CAPTIONS for word in cue.words):
        return True
    data = sum(is_data(word.text) for word in cue.words)
    return len(options) >= LEAST_OPTIONS and data < MOST_DATA_SHARE * len(cue.words)


def _opener(title: str, closed: list[ClosedMenu]) -> list[Entry]:
    """An item named like the window, in a menu that has just closed; or else the one that the pointer was on."""
    items = [item for menu in closed for item in menu.items]
    named = max(reversed(items), key=lambda item: fuzz.ratio(item.caption, title), default=None)
    if named and fuzz.ratio(named.caption, title) >= SAME_NAME:
        return [named]
    return [menu.chosen for menu in closed if menu.chosen][-1:]


def _option_captions(cue: Cue, box: Box) -> dict[Word, str]:
    """A text is judged by its own words, and by the company that it keeps."""
    heading, lists = _heading(cue.words, box), lists_of(cue.words)
    controls = {
        word: control for control in cue.controls for word in cue.words if control.extent.holds(*word.box.centre)
    }
    data = {
        word for run in lists if sum(is_data(each.text) for each in run) > DATA_LIST_SHARE * len(run) for word in run
    }
    long_lists = {word for run in lists if len(run) >= LEAST_PANEL_LIST_ROWS for word in run}
    captions = {}
    for row in rows_of([word for word in cue.words if word not in heading]):
        for before, word in pairwise([None, *row]):
            if word is None or without_keys(word.text) != word.text or is_menu_bar(word.text):
                continue
            labelled, valued = bool(re.search(r":(?!\S)", word.text)), bool(re.search(r"[a-z] -?\d[\d.,]*$", word.text))
            is_value = before is not None and before.text.endswith(":")
            if control := controls.get(word):
                # A panel's ticks are mostly the user's layers.
                is_own = (
                    control.kind != "tick"
                    or cue.type == "dialog"
                    or word not in data | {w for run in lists for w in run}
                )
                text = caption(control.caption, Trust.TITLE if cue.type == "dialog" else Trust.BODY)
                captions[word] = text if is_own and text and text == caption(word.text, Trust.COMMAND) else ""
            elif labelled or not (
                word in data or is_value or (cue.type == "panel" and not valued and word not in long_lists)
            ):
                captions[word] = caption(word.text, Trust.TITLE if labelled else Trust.BODY)
    # What stands in several places is a value, such as a table's or that of several lists.
    counts = Counter(captions.values())
    return {word: text for word, text in captions.items() if text and (counts[text] == 1 or ":" in word.text)}


def _note_options(
    draft: Draft, window: Entry, cue: Cue, options: dict[Word, str], seen: Occurrence, tools: list[Entry]
) -> None:
    """A window may show the settings of the `tools` in use, which are not its own."""
    button_rows = (
        row for row in rows_of(cue.words) if any(options.get(each, "").lower() in BUTTON_CAPTIONS for each in row)
    )
    buttons = {word for row in button_rows for word in row}
    for word, text in options.items():
        placed = any(word.box.inside(box) > 0.5 for box in cue.options.values())
        of_tool = any(draft.find("option", text, tool) or draft.find("tool", text) is tool for tool in tools)
        if not placed and not of_tool and text.casefold() not in map(str.casefold, title_parts(cue.title)):
            entry = draft.note(
                "option", text, seen._replace(box=_with_control(word.box, cue.box)), window, options.values()
            )
            kinds = (each.kind for each in cue.controls if each.caption and each.extent.holds(*word.box.centre))
            is_button = word in buttons and text.lower() in BUTTON_CAPTIONS
            entry.part = entry.part or ("Button" if is_button else PARTS.get(next(kinds, ""), ""))


def _with_control(word: Box, within: Box | None) -> Box:
    """The word with what is beside it, so that a reader can tell what kind of control it is."""
    return Box(word.x - 2 * word.height, word.y - 4, word.width + 16 * word.height, word.height + 8).clip(
        within or word
    )

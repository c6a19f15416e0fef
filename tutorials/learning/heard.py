"""Learning concepts from English speech: "the Crop tool", "File > Export", "control shift F"."""

import re
from collections.abc import Iterator, Sequence

from kg.text.english import MODIFIER_NAMES, MODIFIER_PATTERN
from kg.text.terms import SYMBOLS
from tutorials.learning.draft import WINDOWS, Draft, Entry, Occurrence, keys_name
from tutorials.linking.mentions import MEMORY
from tutorials.video import Sentence

PARTS = {
    "slider": "Slider", "button": "Button", "checkbox": "Check Box", "check box": "Check Box", "tab": "Tab",
    "field": "Text Box", "dropdown": "Dropdown List", "drop-down": "Dropdown List",
}  # fmt: skip
KINDS = {"tool": "tool", "dialog": "dialog", "dialogue": "dialog", "panel": "panel", "menu": "menu"}
# A phrase with one of these describes a thing, and does not name it.
NOT_IN_NAMES = frozenset(
    "the a an this that these those it its is are was i we you your our my of in on at with for from by same other "  # noqa: SIM905
    "another little small big whole first second third last next previous right left top bottom main current active "
    "very just only one up down here there which when then so or but context pop-up popup drop-down dropdown "
    "mouse flyout".split()
)
SMALL_WORDS = frozenset({"and", "to", "as", "by", "of", "from", "on"})
SPOKEN_KEYS = {spoken: symbol for symbol, spoken in SYMBOLS.items()} | {"zero": "0", "one": "1", "escape": "Esc"}
_NAMED = re.compile(
    rf"\b(?:the|our|your)\s+(?=((?:[\w/&-]+\s+){{1,4}}?)({'|'.join([*KINDS, *PARTS])})\b)", re.IGNORECASE
)
_TITLE = r"[A-Z][\w/-]+(?: (?:(?:and|to|as|by|of|from|on) )?[A-Z][\w/-]+)*"
_ARROWS = re.compile(rf"{_TITLE}(?:\s*(?:>|→|->)\s*{_TITLE})+")
_NEXT_ITEM = re.compile(
    r"(?:\s+menu)?(?:,\s*|\s+(?=[a-z]))(?:(?:and|then|we|I|you|I'll|we'll|just|choose|pick|select|go|down|to) )*"
    rf"(?!OK\b)({_TITLE})"
)
_TOP_MENU = re.compile(
    r"\bthe (\w+)(?= menu\b)|(?:^|\b(?i:to|choose|pick|select|under|use|open|it's|then) )([A-Z]\w+)(?=,)"
)
_KEY = rf"(?:f\d\d?|{'|'.join(SPOKEN_KEYS)}|enter|return|delete|backspace|tab|space|page up|page down|[a-z\d])(?![\w'])"
_CHORD = re.compile(
    rf"\b((?:{MODIFIER_PATTERN}(?:\s*[+-]\s*|,?\s+(?:plus\s+|and\s+)?))+)({_KEY}|(?<=\+)[^\w\s])", re.IGNORECASE
)
_LONE_KEY = re.compile(r"\b(?i:press|hit|tap|pressing|shortcut is|key is)\s+(?:the\s+)?([A-Z]|F\d\d?)(?![\w'+-])")


def learn_heard(draft: Draft, video: str, sentences: Sequence[Sentence]) -> None:
    window, named_at = None, 0
    for index, sentence in enumerate(sentences):
        window = window if index - named_at < MEMORY else None
        occurrence = Occurrence(video, round((sentence.begin + sentence.end) / 2, 1), said=sentence.text)
        named = list(_paths(draft, sentence.text, occurrence))
        phrases = [(_name(match[1]), match[2].lower()) for match in _NAMED.finditer(sentence.text)]
        for caption, word in phrases:
            if caption and word in KINDS and word != "menu":
                named.append(draft.note(KINDS[word], caption, occurrence))
                if named[-1].type in WINDOWS:
                    window, named_at = named[-1], index
        for caption, word in phrases:
            if caption and word in PARTS:
                owners = draft.owners_of(caption)
                owner = _likeliest([each for each in owners if each.type in WINDOWS], occurrence) or window
                # With no owner to go by, any option of that name may be the one that is meant.
                if owner or not any(each.known for each in owners):
                    option = draft.note("option", caption, occurrence, owner)
                    option.part = option.part or PARTS[word]
        keys = list(dict.fromkeys(draft.note_keys(*each, occurrence) for each in _keys(sentence.text)))
        # With more of either in one sentence, which goes with which would be a guess.
        if len(keys) == len(set(named)) == 1 and not named[0].links["shortcut"] and not named[0].known:
            named[0].links["shortcut"][keys[0]] += 1


def _name(phrase: str) -> str:
    words = phrase.split()
    if NOT_IN_NAMES.intersection(word.lower() for word in words) or {words[0], words[-1]} & SMALL_WORDS:
        return ""
    return " ".join(word if word in SMALL_WORDS else word[0].upper() + word[1:] for word in words)


def _likeliest(windows: list[Entry], heard: Occurrence) -> Entry | None:
    """One that was on screen as the words were heard, or else the first."""
    shown = [
        each
        for each in windows
        if any(seen.video == heard.video and abs(seen.t - heard.t) <= seen.seconds / 2 + 2 for seen in each.occurrences)
    ]
    return next(iter(shown or windows), None)


def _paths(draft: Draft, text: str, occurrence: Occurrence) -> Iterator[Entry]:
    """The last item of each path through the menus."""
    paths = [re.split(r"\s*(?:>|→|->)\s*", match[0]) for match in _ARROWS.finditer(text)]
    # A sentence's first word has a capital whatever it is.
    paths = [[path[0].split()[-1], *path[1:]] for path in paths]
    position = 0
    for top in () if paths else _TOP_MENU.finditer(text):
        caption = _name(top[1] or top[2])
        if top.start() >= position and caption and (top[1] or draft.find("menu", caption)):
            path, position = [caption], top.end()
            while item := _NEXT_ITEM.match(text, position):
                path, position = [*path, item[1]], item.end()
            paths += [path] if len(path) > 1 else []
    for path in paths:
        entry = None
        for caption in path:
            entry = draft.note("menu", caption, occurrence, entry)
        if entry:
            yield entry


def keys_said(text: str) -> list[str]:
    return [keys_name(*each) for each in _keys(text)]


def _keys(text: str) -> Iterator[tuple[list[str], str]]:
    """The modifiers and the key of each."""
    for match in _CHORD.finditer(text):
        # "shift a little", "the option I want", "hold Shift and I'll drag"
        if match[2] in ("a", "i", "I", "one") and match[0][-len(match[2]) - 1] == " ":
            ends = not re.match(r"\s+(?!to\b|for\b|and\b|again\b)\w", text[match.end() :])
            if not ends:
                continue
        modifiers = [MODIFIER_NAMES[each.lower()] for each in re.findall(MODIFIER_PATTERN, match[1], re.IGNORECASE)]
        yield modifiers, SPOKEN_KEYS.get(match[2].lower(), match[2])
    for match in _LONE_KEY.finditer(text):
        yield [], match[1]

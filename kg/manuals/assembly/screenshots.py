"""Which window a screenshot shows, and what it adds to what the text says."""

from kg.manuals.assembly.tree import Node
from kg.manuals.extraction.statements import Figure, Step
from kg.manuals.findings import SeenPicture
from kg.text.spelling import caption_key


def attach(root: Node, figure: Figure, seen: SeenPicture) -> None:
    """The text must agree with the picture, since a title may be misread or be that of a document."""
    window = _window(root, figure, seen)
    if window is None:
        return
    window.sure = True
    window.images.append(seen.image)
    for label in seen.labels:
        place = (Step("option", label),)
        (window.find(place) or window.reach(place)).sure = True


def _window(root: Node, figure: Figure, seen: SeenPicture) -> Node | None:
    own = root.find(figure.window) if figure.window else None
    if own and own.type == "tool":
        if own.key in caption_key(seen.title):
            return None  # its settings, whereas a tool's example is its button
        own = None
    if not seen.title:
        # A panel is shown without its name.
        return own if own and seen.type == "panel" and caption_key(own.caption) in caption_key(figure.words) else None
    place = (Step(seen.type, seen.title),)
    if titled := root.find(place):
        return titled
    if own and f" {own.caption} ".casefold() in f" {seen.title} ".casefold():
        own.aliases.append(seen.title)  # as a video will show it
        return own
    is_named = caption_key(seen.title) in caption_key(figure.words)
    return root.reach(place) if is_named and seen.type == "dialog" else None

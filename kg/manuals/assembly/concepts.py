"""The source `manual`: its concepts, the passages that explain each, and their example images."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from kg.concepts import KEY_TYPES, Concept
from kg.manuals.assembly.screenshots import attach
from kg.manuals.assembly.settling import settle
from kg.manuals.assembly.tree import Evidence, Node
from kg.manuals.extraction.statements import Quality, Statement
from kg.manuals.findings import PageFindings, SeenPicture
from kg.sources.layers import Kind, Layer
from kg.text.spelling import caption_key

MAX_PASSAGES = 12  # for one concept
MAX_IMAGES = 3
MAX_LINKS = {"shortcut": 3, "opened_by": 2}
# In passing, a sentence tells what to do with a control. It does not say what a whole window or a key is for.
LEAST_QUALITY = {"option": Quality.USE, "action": Quality.USE, "menu": Quality.PURPOSE, "shortcut": Quality.PURPOSE}

# A page's findings, and what was seen in the picture that it gives a source for.
PageWithPictures = tuple[PageFindings, Callable[[str], SeenPicture | None]]


def assemble(pages: Iterable[PageWithPictures]) -> Layer:
    root, sums, figures = Node(), {}, []
    for findings, seen_in in pages:
        for statement in findings.statements:
            node = _note(root, statement, "" if statement.passage is None else findings.passages[statement.passage])
            if statement.icon and (icon := seen_in(statement.icon)) and icon.type == "icon":
                node.images.append(icon.image)
                sums[icon.image] = icon.sha256
        shown = ((figure, seen_in(figure.source)) for figure in findings.figures)
        figures += [(figure, seen) for figure, seen in shown if seen and seen.type in ("dialog", "panel")]
    for figure, seen in figures:
        attach(root, figure, seen)
        sums[seen.image] = seen.sha256
    settle(root)
    names = _names(root)
    concepts = tuple(_concept(node, names) for node in names)
    images = {name: sums[name] for each in concepts for name in each.images}
    passages = {name: found for node, name in names.items() if (found := _passages(node))}
    return Layer(Kind.MANUAL, Kind.MANUAL, concepts, images, passages=passages)


def _note(root: Node, statement: Statement, passage: str) -> Node:
    node = root.reach(statement.place)
    node.sure |= statement.sure
    node.evidence += [Evidence(passage, statement.quality, statement.description)] if passage else []
    node.links += [(relation, root.reach(target)) for relation, target in statement.links]
    node.widgets += filter(None, [statement.part])
    node.macs += filter(None, [statement.mac])
    return node


def _names(root: Node) -> dict[Node, str]:
    """As packs and videos name things. Menus have the first right to a bare name, and then keys."""
    names: dict[Node, str] = {}
    taken: set[str] = set()
    for node in sorted(
        root.descendants(), key=lambda each: (each.type in ("option", "action"), each.type in KEY_TYPES)
    ):
        name = node.caption
        if node.type == "option" and node.widgets and not name.casefold().endswith(node.widgets[0].casefold()):
            name += f" {node.widgets[0]}"
        elif node.type in ("dialog", "panel", "tool") and not name.endswith("Toolbar"):
            name += f" {node.type.title()}"
        if node.owner in names:
            name = f"{names[node.owner]}{'-' if node.type == 'menu' else '#'}{name}"
        while name.casefold() in taken:
            name += " Command" if node.type == "action" else f" {node.type.title()}"
        names[node] = name
        taken.add(name.casefold())
    return names


def _concept(node: Node, names: dict[Node, str]) -> Concept:
    links: dict[str, Any] = {}
    for relation, most in MAX_LINKS.items():
        targets = Counter(names[to.present] for kind, to in node.links if kind == relation and to.present in names)
        links[relation] = tuple(name for name, _ in targets.most_common(most))
    aliases = [node.caption] if node.type == "key" and names[node] != node.caption else node.aliases
    return Concept(
        names[node],
        node.type,
        aliases=tuple(dict.fromkeys(aliases)),
        description=_description(node),
        belongs_to=(names[node.owner],) if node.owner in names else (),
        images=tuple(dict.fromkeys(node.images))[:MAX_IMAGES],
        mac=next(iter(node.macs), "") if node.type in KEY_TYPES else "",
        **links,
    )


def _description(node: Node) -> str:
    least = LEAST_QUALITY.get(node.type, Quality.SUBJECT)
    if node.type == "menu" and node.parts:
        least = Quality.SUBJECT
    found = [each for each in node.evidence if each.description and each.quality >= least]
    found = [each for each in found if caption_key(each.description) != caption_key(node.caption)]
    if node.type == "key" and len({each.description for each in found}) > 1:
        return ""  # it does something else in each place
    return max(found, key=lambda each: each.quality).description if found else ""


def _passages(node: Node) -> tuple[str, ...]:
    """The one that explains it best comes first."""
    ranked = sorted(node.evidence, key=lambda each: (-each.quality, not each.description))
    return tuple(dict.fromkeys(each.passage for each in ranked))[:MAX_PASSAGES]

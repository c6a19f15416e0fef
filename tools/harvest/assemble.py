"""Turn stored captures into a pack. This needs no display."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from PIL import Image, ImageDraw

from kg.concepts import Catalog, Concept
from kg.pack import Pack
from kg.runtime.progress import track
from tools.desktop import clean
from tools.harvest.captures import Capture, Store, slug
from tools.harvest.glossary import merge_glossary
from tools.harvest.keys import key_concept, split_tooltip
from tools.harvest.menus import Entry, entries
from tools.harvest.options import Option, read_options
from tools.harvest.painted import PaintedCaptions
from tools.harvest.recipe import Recipe, Surface, matches
from tools.harvest.sample import SAMPLE
from tools.harvest.steps import select

FILE_PATH = re.compile(r"(?<![\w/])/\w+/")


def assemble(recipe: Recipe, menu: list[Entry], surfaces: list[Surface], store: Store) -> Pack:
    painted = PaintedCaptions(recipe.options.painted, store.folder / "painted.json")
    by_name = {entry.name: entry for entry in menu}
    found = [_menu_concept(entry) for entry in menu]
    files: dict[str, bytes] = {}
    for surface in track(surfaces, "Assembling"):
        capture = store.load(surface.name)
        images = dict(_images(surface, capture, recipe, store)) if recipe.images else {}
        files |= images
        openers = [by_name[name] for name in surface.opened_by if name in by_name and surface.item]
        found.append(replace(_surface_concept(surface, capture, openers, recipe), images=tuple(images)))
        for page in capture.pages if surface.ignore else []:
            if foreign := select(page.tree, surface.ignore):
                foreign.children = []
        options = [Option(page, "Tab") for page in surface.pages]
        options += read_options(capture.pages, recipe.options, painted.read) if surface.options else []
        options = [o for o in options if (o.caption, o.widget) != (_subject(surface.name), "Tab")]
        owned = (_option_concept(surface.name, option, recipe) for option in options)
        found += [option for option in owned if not matches(option.name, recipe.options.skip)]
        if capture.popup:
            found += map(_menu_concept, entries(capture.popup, recipe.menus, surface.name))

    concepts = {concept.name: concept for concept in found}
    _add_keys(concepts)
    merge_glossary(concepts, recipe.glossary)
    _add_keys(concepts)
    catalog = Catalog(recipe.app, (_without_echoes(concept) for concept in concepts.values()))
    return Pack(catalog, recipe.title, files)


def sentence(tooltip: str) -> str:
    """A tooltip on one line. Its further lines often have the form "Shift  what that does"."""
    lines = (re.sub(r"^((?:Shift|Ctrl|Alt)\S*)  ", r"With \1: ", line.strip()) for line in tooltip.splitlines())
    return " ".join(" ".join(line.rstrip(".").split()) + "." * (line[-1] not in "?!") for line in lines if line)


def without_paths(capture: Capture) -> Image.Image:
    """The picture, with the labels that show a path of the harvesting machine painted over."""
    picture, tree = capture.picture.copy(), capture.pages[0].tree
    for label in tree.find_all("label"):
        if FILE_PATH.search(label.name):
            x, y = label.box.x - tree.box.x, label.box.y - tree.box.y
            area = (x, y, x + label.box.width, y + label.box.height)
            ImageDraw.Draw(picture).rectangle(area, fill=picture.getpixel((x - 1, y)))
    return picture


def _menu_concept(entry: Entry) -> Concept:
    return Concept(
        entry.name,
        "menu",
        belongs_to=_present([entry.parent]),
        shortcut=_present([entry.keys]),
        description=sentence(entry.tooltip),
        aliases=() if entry.parent else (f"{entry.name} menu",),
    )


def _surface_concept(surface: Surface, capture: Capture, openers: list[Entry], recipe: Recipe) -> Concept:
    tooltip, keys = split_tooltip(capture.tooltip or next((entry.tooltip for entry in openers), ""))
    titles = list(capture.titles)
    if surface.type == "tool" and (named := re.fullmatch(r"([^:]+): (.*)", tooltip, re.DOTALL)):
        titles, tooltip = [*titles, named[1]], named[2]
    if surface.type == "dialog" and recipe.subtitle and (label := select(capture.pages[0].tree, recipe.subtitle)):
        titles.append(label.name)
    titles = [re.sub(recipe.title_noise, "", title) for title in titles]
    return Concept(
        surface.name,
        surface.type,
        aliases=_present(clean(title) for title in titles if SAMPLE not in title),
        description=sentence(tooltip),
        shortcut=_present([keys, *(entry.keys for entry in openers)]),
        opened_by=tuple(surface.opened_by),
    )


def _option_concept(owner: str, option: Option, recipe: Recipe) -> Concept:
    facts = []
    if clean(option.tooltip).rstrip(".") != option.caption:
        facts.append(sentence(option.tooltip))
    if len(choices := [choice for choice in option.choices if SAMPLE not in choice]) > 1:
        facts.append(f"Choices: {', '.join(choices)}.")
    if option.group and option.group not in option.caption and option.group != _subject(owner):
        facts.append(f"Under {option.group}.")
    name = f"{owner}#{option.caption} {option.widget}"
    if name in recipe.options.rename:
        name = f"{owner}#{recipe.options.rename[name]}"
    return Concept(
        name, "option", belongs_to=(owner,), shortcut=_present([option.modifier]), description=" ".join(_present(facts))
    )


def _subject(surface: str) -> str:
    """The name without its last word: Dialog, Panel or Tool."""
    return surface.rpartition(" ")[0]


def _add_keys(concepts: dict[str, Concept]) -> None:
    for keys in {keys for concept in concepts.values() for keys in concept.shortcut}:
        concepts.setdefault(keys, key_concept(keys))


def _without_echoes(concept: Concept) -> Concept:
    """Drop aliases that repeat the name or each other."""
    aliases = {concept.name.casefold(): ""}
    for alias in concept.aliases:
        aliases.setdefault(alias.casefold(), alias)
    return replace(concept, aliases=_present(aliases.values()))


def _images(surface: Surface, capture: Capture, recipe: Recipe, store: Store) -> Iterator[tuple[str, bytes]]:
    if surface.picture:
        encoded = io.BytesIO()
        without_paths(capture).save(encoded, "WEBP", lossless=True)
        yield f"images/{slug(surface.name)}.webp", encoded.getvalue()
    for look in recipe.icon_looks:
        if (icon := store.icon(surface.name, look.icons)).is_file():
            yield f"images/icons/{icon.name}", icon.read_bytes()


def _present(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value for value in values if value))

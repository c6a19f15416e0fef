"""Loading a pack, in one transaction. It changes only what that sheet, or the one that it replaces, said."""

import hashlib
from dataclasses import replace
from pathlib import PurePosixPath

from kg.concepts import RELATIONS, Catalog, Concept
from kg.errors import BadInputError, report_all
from kg.graph import Graph, Transaction
from kg.pack import Pack, image_sums
from kg.pack.rules import concepts_from_rows, implied_keys
from kg.pack.sheets import Row, join_values
from kg.sources.layers import Edit, Kind, Knowledge, Layer, read_knowledge
from kg.sources.merging import edited_names, merge
from kg.sources.offers import offer_behind, with_review
from kg.sources.renames import find_renames
from kg.sources.writing import Changes, Update


class OwnPackError(BadInputError):
    """A bundled pack would take the place of the owner's."""


def load_pack(
    graph: Graph, pack: Pack, *, dry_run: bool = False, drop_questions: bool = False, replace_own: bool = False
) -> Changes:
    """Apply additions, changes and removals. Videos stay, and so does what other sheets added.

    Args:
        drop_questions: also delete the labelled questions whose answer is removed, instead of refusing.
        replace_own: let a bundled pack take the place of one that the owner loaded under its name.
    """
    if not len(pack.catalog) and not pack.adds:
        raise BadInputError(
            f"The sheet has no rows under its header, so it would empty {pack.app}. Nothing was loaded."
        )
    if dry_run:
        return _plan(graph, pack, replace_own)[0].changes()

    def apply(transaction: Transaction) -> Changes:
        stored_title = transaction.write("app_lock", app=pack.app)[0]["title"]
        update, image_files = _plan(transaction, pack, replace_own)
        if not drop_questions:
            report_all(
                "This pack drops concepts that answer labelled questions, so nothing was loaded. Put them back, "
                "give a renamed one its old name as an alias, or add --drop-questions to delete those questions too:",
                [f"{name!r} answers {count}" for name, count in update.dropped_questions.items()],
            )
        update.write(transaction, image_files)
        if update or pack.title not in ("", stored_title):
            title = {"title": pack.title or stored_title}
            transaction.write("app_revise", app=pack.app, properties=title, by_owner=bool(update))
        return update.changes()

    return graph.transaction(apply)


def _plan(graph: Graph | Transaction, pack: Pack, replace_own: bool) -> tuple[Update, dict[str, bytes]]:
    """The update, and the pack's images by the names that they are stored under."""
    before = read_knowledge(graph, pack.app)
    concepts, offer = pack.catalog.as_stated(), offer_behind(pack, before)
    if offer:
        layer_id = f"{Kind.ADDED}-{offer.id}"
    elif pack.adds:
        content = repr((concepts, pack.image_files)).encode()
        layer_id = f"{Kind.ADDED}-{hashlib.sha256(content).hexdigest()[:12]}"
    else:
        layer_id = Kind.PACK
        if pack.bundled and not replace_own and any(not each.bundled for each in before.of_kind(Kind.PACK)):
            raise OwnPackError(
                f"{pack.app} has a pack of your own, which stays. To go back to the bundled one, add --replace."
            )
    replaced = [layer_id, *(pack.includes if layer_id == Kind.PACK else ())]
    old = before.concepts_of(layer_id)
    if len(replaced) > 1:
        old = merge(
            Knowledge(pack.app, {key: before.layers[key] for key in replaced if key in before.layers})
        ).as_stated()
    others = before.without(replaced)
    renames = find_renames(old, concepts)
    others, moves = _following(others, renames)
    if not offer:
        others = _unseen(others, {each.name for each in old} - {each.name for each in concepts} - renames.keys())
    concepts, image_files = _with_own_images(concepts, pack.image_files, others.images)
    if layer_id != Kind.PACK:
        concepts = _joined_to(merge(others), concepts)
    sums = image_sums(image_files)
    layer = Layer(layer_id, Kind.PACK if layer_id == Kind.PACK else Kind.ADDED, concepts, sums, pack.bundled)
    # A reviewed sheet keeps its place among the added ones. Any other comes last, so that its texts count.
    order = [*before.layers, layer_id] if offer or layer_id == Kind.PACK else [*others.layers, layer_id]
    layers = others.with_layer(layer).layers
    after = replace(others, layers={key: layers[key] for key in order if key in layers})
    if offer:
        after = with_review(after, before, offer, pack.suggestions, layer_id)
    was, now = edited_names(old, before.edits), edited_names([*old, *concepts], after.edits)
    moves |= edited_names(merge(before).as_stated(), after.edits[len(before.edits) :]) if offer else {}
    moves |= {was.get(name, name): now.get(to, to) for name, to in renames.items()}
    return Update(graph, before, after, moves), image_files


def _following(others: Knowledge, renames: dict[str, str]) -> tuple[Knowledge, dict[str, str]]:
    """The other layers and the edits with a sheet's new names, and every name that changes in them."""
    moved: dict[str, str] = {}
    for layer in others.of_kind(Kind.PACK, Kind.ADDED, Kind.DECLINED, Kind.MANUAL, Kind.VIDEO) if renames else ():
        names = edited_names(layer.concepts, [Edit("merge", *pair) for pair in renames.items()])
        others, moved = others.with_layer(layer.renamed(names)), moved | names
    edits = tuple(edit._replace(name=(moved | renames).get(edit.name, edit.name)) for edit in others.edits)
    return replace(others, edits=edits), moved


def _unseen(knowledge: Knowledge, removed: set[str]) -> Knowledge:
    """That videos showed a sheet's concept does not keep it. They are learned from again, and may give it anew."""
    for layer in knowledge.of_kind(Kind.VIDEO):
        kept = tuple(each for each in layer.concepts if each.name not in removed)
        knowledge = knowledge.with_layer(replace(layer, concepts=kept))
    return knowledge


def _with_own_images(
    concepts: tuple[Concept, ...], files: dict[str, bytes], taken: dict[str, str]
) -> tuple[tuple[Concept, ...], dict[str, bytes]]:
    """Another sheet may have a different image of the same name."""
    names = {}
    for name, checksum in image_sums(files).items():
        path = PurePosixPath(name)
        names[name] = (
            name if taken.get(name, checksum) == checksum else str(path.with_stem(f"{path.stem}-{checksum[:8]}"))
        )
    concepts = tuple(
        replace(each, images=tuple(map(names.__getitem__, each.images))) if each.images else each for each in concepts
    )
    return concepts, {names[name]: data for name, data in files.items()}


def _joined_to(loaded: Catalog, added: tuple[Concept, ...]) -> tuple[Concept, ...]:
    """Check the links of an added sheet against what is loaded. It takes over what it links to that no sheet has."""
    known = {each.name.casefold(): each for each in loaded.as_stated()}
    stated = {each.name.casefold(): each for each in added}
    for relation, target in [link for each in added for link in each.links()]:
        found = known.get(target.casefold())
        if found and "pack" not in found.sources and not found.hidden:
            stated.setdefault(target.casefold(), Concept(found.name, found.type))
        elif not found and relation == "shortcut":
            stated.setdefault(target.casefold(), implied_keys(target))

    def row(key: str) -> Row:
        both = [each[key] for each in (stated, known) if key in each]
        links = {
            relation: join_values(
                to for each in both if each.source_of(relation) == "pack" for to in getattr(each, relation)
            )
            for relation in RELATIONS
        }
        return Row(0, {"name": both[0].name, "type": both[0].type} | links)

    problems = concepts_from_rows([row(key) for key in stated | known])[2]
    report_all(f"With what {loaded.app} has, this sheet has problems:", [text for _, text in problems])
    return tuple(stated.values())

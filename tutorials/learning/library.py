"""An app's concepts as all of its videos give them: the source `video`."""

import hashlib
from collections.abc import Collection, Iterable
from typing import Any

from kg.concepts import KEY_TYPES, Catalog, Concept, own_part
from kg.graph import Graph, Transaction
from kg.pack import image_sums
from kg.sources.layers import Kind, Knowledge, Layer, read_knowledge
from kg.sources.merging import edited_names
from kg.sources.writing import Update
from kg.text.phrases import Form, phrases_of
from tutorials.learning.draft import OWNED, Draft, Entry, KnownNames
from tutorials.learning.findings import absorb, read_findings
from vision.recognition.examples import LEARNED_IMAGES

PHRASES_PER_QUERY = 200
# In a window or menu that a pack describes, a caption that it lacks is more often a value or a misreading.
LEAST_VIDEOS_TO_ADD_TO_A_PACK = 3


def library_draft(
    graph: Graph | Transaction, known: KnownNames, knowledge: Knowledge
) -> tuple[Draft, dict[str, Entry]]:
    """The draft, and the entry that each concept learned before has become."""
    draft = Draft(known)
    for row in graph.read("video_findings", app=knowledge.app):
        absorb(draft, row["id"], read_findings(bytes(row["findings"])))
    successors: dict[str, Entry] = {}
    for concept in knowledge.concepts_of(Kind.VIDEO):
        owner = concept.belongs_to[0] if concept.belongs_to and concept.type in OWNED else ""
        parent = successors.get(owner) or (draft.known(owner) if draft.knows(owner) else None)
        if draft.knows(concept.name):
            successors[concept.name] = draft.known(concept.name)
        elif (parent or not owner) and (
            found := draft.find(concept.type, own_part(concept.name, owner) or concept.name, parent)
        ):
            successors[concept.name] = found
    # A better spelling must not cut an edit or a sheet that is under review off from its concept.
    referred = {edit.name for edit in knowledge.edits}
    referred |= {each.name for offer in knowledge.of_kind(Kind.OFFERED) for each in offer.concepts}
    for name in sorted(referred & successors.keys()):
        successors[name].kept_name = name
    return draft, successors


def concept_of(entry: Entry, among: Collection[Entry]) -> Concept:
    """With its most frequent link of each relation to the entries `among`."""
    links: dict[str, Any] = {
        relation: tuple(target.name for target, _ in counts.most_common() if target in among)[:1]
        for relation, counts in entry.links.items()
    }
    owners = (entry.owner.name,) if entry.owner and not entry.known else ()
    images = tuple(map(_image_name, entry.icons))
    return Concept(entry.name, entry.type, description=entry.description, belongs_to=owners, images=images, **links)


def _image_name(icon: bytes) -> str:
    return f"{LEARNED_IMAGES}{hashlib.sha256(icon).hexdigest()[:16]}.jpeg"


def worth_keeping(draft: Draft, entries: Iterable[Entry]) -> dict[Entry, None]:
    """In the draft's order, without parts whose owner is left out, and keys that were seen but trigger nothing."""
    wanted = set(entries)
    kept: dict[Entry, None] = {}
    for entry in draft.entries:
        if entry in wanted and (entry.owner is None or entry.owner.known or entry.owner in kept):
            kept[entry] = None
    used = {keys for entry in kept for keys, _ in entry.links["shortcut"].most_common(1)}
    return {each: None for each in kept if each.type not in KEY_TYPES or each in used or each.times["heard"]}


def learn(transaction: Transaction, app: str, known: KnownNames) -> None:
    """Make the source `video` match the videos' findings. The transaction holds the app's lock."""
    before = read_knowledge(transaction, app)
    draft, successors = library_draft(transaction, known, before)
    described = Catalog(app, before.concepts_of(Kind.PACK))
    entries = worth_keeping(draft, (each for each in draft.entries if _is_sure(each, described)))
    learned = {each.name: concept_of(each, entries) for each in entries}
    icons = {_image_name(icon): icon for each in entries for icon in each.icons}
    heirs = {name: entry.name for name, entry in successors.items() if entry in entries or entry.known}
    edited = edited_names([*before.concepts_of(Kind.VIDEO), *learned.values()], before.edits, learned=True)
    moves = {edited.get(name, name): edited.get(heir, heir) for name, heir in heirs.items()}

    def update_to(concepts: dict[str, Concept]) -> Update:
        used = {image for concept in concepts.values() for image in concept.images}
        sums = {name: checksum for name, checksum in (before.images | image_sums(icons)).items() if name in used}
        after = before.with_layer(Layer(Kind.VIDEO, Kind.VIDEO, tuple(concepts.values()), sums))
        return Update(transaction, before, after if concepts else after.without([Kind.VIDEO]), moves)

    update = update_to(learned)
    if update.dropped_questions:
        # No video shows these any more, but they answer the user's questions.
        old = {each.name: each for each in before.concepts_of(Kind.VIDEO)}
        wanted = [name for name in old if edited.get(name, name) in update.dropped_questions]
        for name in wanted:
            wanted += [owner for owner in old[name].belongs_to if owner in old and owner not in (*wanted, *learned)]
        update = update_to(learned | {name: each for name, each in old.items() if name in wanted})
    _mark_touched_videos(transaction, update, {edited.get(each.name, each.name): each for each in entries})
    if icons.keys() - before.images.keys():  # any video may show a new icon
        everything = [row["id"] for row in transaction.read("videos", app=app)]
        transaction.write("videos_unlink", app=app, ids=everything, searches=[], gone=[])
    update.write(transaction, icons)
    transaction.write("app_learned", app=app, changed=bool(update))


def _is_sure(entry: Entry, described: Catalog) -> bool:
    """`described` is the app's pack. Without one, whatever passed for a caption or a name is the best there is."""
    if entry.known or not len(described):
        return bool(entry.times)
    if entry.owner and not entry.icons and entry.owner.name in described and described.children(entry.owner.name):
        return len({each.video for each in entry.occurrences if each.box}) >= LEAST_VIDEOS_TO_ADD_TO_A_PACK
    return bool(entry.times["seen"])


def _mark_touched_videos(transaction: Transaction, update: Update, entries: dict[str, Entry]) -> None:
    """Only the videos that show or name a concept that is new, changed or gone have to be linked again."""
    names = [*update.fresh, *(name for name, what in update.differences.items() if what != ["sources"])]
    videos = {each.video for name in names if name in entries for each in entries[name].occurrences}
    found = (phrases_of(update.new[name], update.new) for name in update.fresh)
    phrases = sorted({" ".join(phrase) for forms in found for phrase, form in forms.items() if form == Form.FULL})
    # Terms hold only letters, digits and apostrophes, so in quotes they are never Lucene's syntax.
    searches = [
        " ".join(f'"{each}"' for each in phrases[at : at + PHRASES_PER_QUERY])
        for at in range(0, len(phrases), PHRASES_PER_QUERY)
    ]
    gone = [each.name for each in update.old if each.name not in update.new]
    if videos or searches or gone:
        transaction.write("videos_unlink", app=update.new.app, ids=sorted(videos), searches=searches, gone=gone)

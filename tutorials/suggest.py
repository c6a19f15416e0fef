"""A sheet of the concepts that only an app's videos give, for the owner to review and take over."""

import hashlib
import io
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from kg.catalog import choose_app
from kg.concepts import TYPES, Concept
from kg.errors import BadInputError, CuegraphError
from kg.export import cells_of
from kg.graph import Graph
from kg.pack import ADDS_TO, COLUMNS, PACK_FORMAT, SUGGESTION
from kg.pack.sheets import write_sheet
from kg.runtime.progress import log, track
from kg.sources.layers import Kind, Knowledge, read_knowledge
from kg.sources.merging import edited_names, merge
from kg.sources.offers import make_offer
from tutorials.ingest.origins import load_origins
from tutorials.learning.draft import WINDOWS, Entry, KnownNames
from tutorials.learning.findings import absorb, find
from tutorials.learning.library import concept_of, library_draft, worth_keeping
from tutorials.linking.mentions import MentionLinker
from tutorials.store import load_video, relink
from vision.frames import frame_at

PACK_COLUMNS = tuple(column for column in COLUMNS if column not in ("label", "mac", "windows"))
REVIEW_COLUMNS = ("found", "times", "video", "time", "said", "frame", SUGGESTION, ADDS_TO)
FRAME_WIDTH = 960


@dataclass(frozen=True)
class Suggested:
    app: str
    sheet: str
    videos: int
    suggestions: list[dict[str, str]]  # the new rows, by column


def suggest(graph: Graph, app: str, target: Path, *, min_times: int = 1, overwrite: bool = False) -> Suggested:
    """`target` is a folder, which becomes a pack, or a CSV file. The pictures go into images/ beside the sheet."""
    sheet, app = _sheet_path(target, overwrite), choose_app(graph, app)
    origins = [each for each in load_origins(graph).values() if each.app == app]
    if not origins:
        raise BadInputError(f"{app} has no videos to suggest from. Add some with 'video add'.")
    relink(graph, app)
    knowledge = read_knowledge(graph, app)
    known = KnownNames(merge(knowledge.without([Kind.VIDEO])))
    draft, _ = library_draft(graph, known, knowledge)
    linker = MentionLinker(known.catalog)
    for origin in track([each for each in origins if not each.path], "Transcripts"):
        absorb(draft, origin.id, find(known, load_video(graph, origin.id), (), None, linker))
    frequent = (each for each in draft.entries if each.known or each.times.total() >= min_times)
    concepts = _reviewable(worth_keeping(draft, frequent), knowledge)
    new = [entry for entry in concepts if not entry.known]
    pictures = _write_pictures(new, {each.id: Path(each.path) for each in origins if each.path}, sheet.parent)
    ids = dict(zip(new, make_offer(graph, app, [concepts[entry] for entry in new]), strict=True))
    rows = [
        _row(entry, concept, pictures.get(entry, "")) | {SUGGESTION: ids.get(entry, ""), ADDS_TO: app}
        for entry, concept in concepts.items()
    ]
    write_sheet(sheet, (*PACK_COLUMNS, *REVIEW_COLUMNS), rows)
    if sheet != target:
        (target / "pack.toml").write_text(f'format = {PACK_FORMAT}\napp = "{app}"\n', encoding="utf-8")
    return Suggested(app, str(sheet), len(origins), [row for row in rows if "video" in row])


def _sheet_path(target: Path, overwrite: bool) -> Path:
    if target.suffix.lower() in (".xlsx", ".xls", ".tsv", ".ods", ".numbers"):
        raise BadInputError(f"Cannot write {target}. Give a folder or a .csv file, which any spreadsheet opens.")
    is_sheet = target.suffix.lower() == ".csv"
    if not overwrite and target.exists() and (target.is_file() or any(target.iterdir())):
        raise BadInputError(f"{target} exists, and may hold your edits. Choose another place, or add --overwrite.")
    return target if is_sheet else target / "concepts.csv"


def _reviewable(entries: dict[Entry, None], knowledge: Knowledge) -> dict[Entry, Concept]:
    """Under their present names, each owner before its parts. A pack's concept is among them only for new keys."""
    catalog, concepts = merge(knowledge), {entry: concept_of(entry, entries) for entry in entries}
    names = edited_names(list(concepts.values()), knowledge.edits, learned=True)
    position = {entry: at for at, entry in enumerate(entries)}

    def place(entry: Entry) -> tuple[int, ...]:
        return (*(place(entry.owner) if entry.owner else [TYPES.index(entry.type)]), position.get(entry, 0))

    def is_hidden(name: str) -> bool:
        return name in catalog and catalog[name].hidden

    chosen: dict[str, tuple[Entry, Concept]] = {}
    for entry in sorted(entries, key=place):
        concept = concepts[entry].renamed(names)
        taken = concept.name in catalog and "pack" in catalog[concept.name].sources
        wanted = bool(concept.shortcut) if entry.known else not taken
        if wanted and not any(map(is_hidden, (concept.name, *concept.belongs_to))):
            chosen.setdefault(concept.name.casefold(), (entry, concept))
    return dict(chosen.values())


def _row(entry: Entry, concept: Concept, picture: str) -> dict[str, str]:
    row = {column: cell for column, cell in cells_of(replace(concept, images=())).items() if column in PACK_COLUMNS}
    if entry.known:
        return row | {"found": "in the pack"}
    return row | {
        "images" if entry.best.box else "frame": picture,
        "found": " and ".join(way for way in ("seen", "heard") if entry.times[way]),
        "times": str(entry.times.total()),
        "video": entry.best.video,
        # In seconds: a spreadsheet would take 1:05 for an hour and five minutes.
        "time": f"{entry.best.t:.1f}",
        "said": next((each.said for each in entry.occurrences if each.said), ""),
    }


def _write_pictures(entries: list[Entry], files: dict[str, Path], folder: Path) -> dict[Entry, str]:
    """A crop of what was seen; for what was only heard, the whole frame."""
    by_frame = defaultdict(list)
    for entry in entries:
        if (best := entry.best).video in files:
            by_frame[best.video, best.t].append(entry)
    pictures, unreadable = {}, set()
    for (video, t), group in track(sorted(by_frame.items()), "Pictures"):
        try:
            frame = frame_at(files[video], t)
        except CuegraphError as error:
            if video not in unreadable:
                log.warning("No pictures from %s. %s", video, error)
            unreadable.add(video)
            continue
        for entry in group:
            box = entry.best.box
            crop = box.crop(frame) if box else frame
            if not crop.size:
                continue
            image, data = Image.fromarray(crop), io.BytesIO()
            if not box:
                image.thumbnail((FRAME_WIDTH, FRAME_WIDTH))
            suffix = "png" if box and entry.type not in (*WINDOWS, "menu") else "jpeg"
            image.save(data, suffix, quality=90)
            # The digest keeps a later sheet's pictures from taking the place of these.
            stem = "-".join(re.findall(r"\w+", entry.name.lower() if box else f"{video} {t:.0f}"))[:50]
            name = f"images/{stem}-{hashlib.sha256(data.getvalue()).hexdigest()[:8]}.{suffix}"
            (folder / "images").mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data.getvalue())
            pictures[entry] = name
    return pictures

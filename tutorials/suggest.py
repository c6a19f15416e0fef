"""A sheet of what an app's videos show and say that its pack lacks, ready to edit and load."""

import hashlib
import io
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from kg.catalog import load_catalog
from kg.concepts import KEY_TYPES, TYPES
from kg.errors import BadInputError, CuegraphError
from kg.graph import Graph
from kg.pack import COLUMNS, PACK_FORMAT
from kg.pack.merging import ADDS_TO
from kg.pack.sheets import join_values, write_sheet
from kg.runtime.progress import log, track
from tutorials.learning.draft import WINDOWS, Draft, Entry, Occurrence
from tutorials.learning.heard import draft_heard
from tutorials.learning.seen import draft_seen
from tutorials.linking.matching import Matcher
from tutorials.sightings import load_sightings
from tutorials.store import list_videos, load_video
from vision.cues import SURE
from vision.frames import frame_at
from vision.recognition.menu_reading import MenuReader

PACK_COLUMNS = tuple(column for column in COLUMNS if column not in ("label", "mac", "windows"))
REVIEW_COLUMNS = ("found", "times", "video", "time", "said", "frame")
FRAME_WIDTH = 960


@dataclass(frozen=True)
class Suggested:
    app: str
    sheet: str
    videos: int
    suggestions: list[dict[str, str]]  # the new rows, by column


def suggest(graph: Graph, app: str, target: Path, *, min_times: int = 1, overwrite: bool = False) -> Suggested:
    """`target` is a folder, which becomes a pack, or a CSV file. The pictures go into images/ beside the sheet."""
    sheet = _sheet_path(target, overwrite)
    catalog = load_catalog(graph, app)
    ids = [row["id"] for row in list_videos(graph, catalog.app)]
    if not ids:
        raise BadInputError(f"{catalog.app} has no videos to suggest from. Add some with 'video add'.")
    draft, matcher, reader = Draft(catalog), Matcher(graph, catalog), MenuReader()
    files, speech = {}, {}
    for video_id in track(ids, "Videos"):
        video = load_video(graph, video_id)
        sightings = load_sightings(graph, [video_id]).get(video_id, [])
        speech[video_id] = video.sentences
        if video.width:
            files[video_id] = Path(video.source)
        menus = [each for each in sightings if each.kind == "menu" and each.confidence >= SURE]
        completed = [reader.complete(each, menus, files.get(video_id)) for each in menus]
        draft_seen(draft, video_id, completed, matcher.name(sightings))
    # Speech comes second, as it leans on the names that the screen gave.
    for video_id, sentences in speech.items():
        draft_heard(draft, video_id, sentences)
    entries = _with_targets([each for each in draft.new if len(each.occurrences) >= min_times], draft)
    pictures = _write_pictures([each for each in entries if not each.known], files, sheet.parent)
    # Two readings may end up under one name.
    rows = {each.name.casefold(): _row(each, pictures.get(each, "")) for each in reversed(entries)}
    ordered = [rows[name] for name in dict.fromkeys(each.name.casefold() for each in entries)]
    extra = {ADDS_TO: catalog.app} if len(catalog) else {}
    write_sheet(sheet, (*PACK_COLUMNS, *REVIEW_COLUMNS, *extra), (row | extra for row in ordered))
    if sheet != target:
        (target / "pack.toml").write_text(f'format = {PACK_FORMAT}\napp = "{catalog.app}"\n', encoding="utf-8")
    return Suggested(catalog.app, str(sheet), len(ids), [row for row in ordered if "video" in row])


def _sheet_path(target: Path, overwrite: bool) -> Path:
    if target.suffix.lower() in (".xlsx", ".xls", ".tsv", ".ods", ".numbers"):
        raise BadInputError(f"Cannot write {target}. Give a folder or a .csv file, which any spreadsheet opens.")
    is_sheet = target.suffix.lower() == ".csv"
    if not overwrite and target.exists() and (target.is_file() or any(target.iterdir())):
        raise BadInputError(f"{target} exists, and may hold your edits. Choose another place, or add --overwrite.")
    return target if is_sheet else target / "concepts.csv"


def _links(entry: Entry) -> dict[str, list[Entry]]:
    return {
        "belongs_to": [entry.owner] if entry.owner and not entry.known else [],
        "shortcut": [each for each, _ in entry.shortcut.most_common(1)],
        "opened_by": [each for each, _ in entry.opened_by.most_common(1)],
    }


def _with_targets(chosen: list[Entry], draft: Draft) -> list[Entry]:
    """The entries and all that they link to, so that the sheet is a valid pack. An owner comes before its parts."""
    # Keys that were only seen come with their menu item, if they are its most frequent reading.
    entries = [each for each in chosen if each.type not in KEY_TYPES or any(one.said for one in each.occurrences)]
    entries += [each for each in draft.known.values() if each.shortcut]
    included = set(entries)
    for entry in entries:
        targets = {target: None for linked in _links(entry).values() for target in linked if target not in included}
        included.update(targets)
        entries += targets
    positions = {entry: position for position, entry in enumerate(entries)}

    def place(entry: Entry) -> tuple[int, ...]:
        owner = _links(entry)["belongs_to"]
        return (*(place(owner[0]) if owner else [TYPES.index(entry.type)]), positions[entry])

    return sorted(entries, key=place)


def _best(entry: Entry) -> Occurrence:
    return max(entry.occurrences, key=lambda each: (each.box is not None, each.seconds))


def _row(entry: Entry, picture: str) -> dict[str, str]:
    row = {"name": entry.name, "type": entry.type}
    row |= {relation: join_values(each.name for each in linked) for relation, linked in _links(entry).items()}
    if entry.known:
        return row | {"found": "in the pack"}
    best = _best(entry)
    ways = Counter("seen" if each.box else "heard" for each in entry.occurrences)
    return row | {
        "images" if best.box else "frame": picture,
        "found": " and ".join(ways),
        "times": str(ways.total()),
        "video": best.video,
        # In seconds: a spreadsheet would take 1:05 for an hour and five minutes.
        "time": f"{best.t:.1f}",
        "said": next((each.said for each in entry.occurrences if each.said), ""),
    }


def _write_pictures(entries: list[Entry], files: dict[str, Path], folder: Path) -> dict[Entry, str]:
    """A crop of what was seen; for what was only heard, the whole frame."""
    by_frame = defaultdict(list)
    for entry in entries:
        if (best := _best(entry)).video in files:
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
            box = _best(entry).box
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

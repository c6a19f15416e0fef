"""What one video shows and says of its app. It is stored with the video, and merged with the others'."""

import gzip
import json
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Sequence
from typing import Any

from kg.graph import Transaction
from tutorials.learning.draft import Draft, Entry, KnownNames, Occurrence
from tutorials.learning.heard import learn_heard
from tutorials.learning.icons import keep_icon, learn_icons
from tutorials.learning.menus import learn_menus
from tutorials.learning.windows import learn_windows
from tutorials.linking.mentions import MentionLinker
from tutorials.video import Video
from vision.boxes import Box
from vision.cues import TOOLTIP, Sighting
from vision.recognition import Reading
from vision.recognition.views import Views

# A video's entries as JSON, each owner before its parts. An entry refers to another by its position.
Findings = list[dict[str, Any]]


def find(
    known: KnownNames, video: Video, sightings: Sequence[Sighting], reading: Reading | None, linker: MentionLinker
) -> Findings:
    """`reading` is the sightings, named with the same concepts as `known` and `linker` have."""
    draft, views = Draft(known), Views(sightings)
    cues, steps = (reading.cues, reading.steps) if reading else ([], [])
    learn_windows(draft, video.id, cues, learn_menus(draft, video.id, sightings, cues), steps)
    # Speech comes second, as it leans on the names that the screen gave.
    learn_heard(draft, video.id, video.sentences)
    if any(each.kind in (TOOLTIP, "tool", "click") for each in sightings):
        learn_icons(draft, video, sightings, cues, linker.link(video))
    needed = {entry.owner for entry in draft.entries}
    needed |= {to for entry in draft.entries for counts in entry.links.values() for to in counts}
    position = {entry: at for at, entry in enumerate(each for each in draft.entries if each.times or each in needed)}

    def finding(entry: Entry) -> dict[str, Any]:
        said = next((each.said for each in entry.occurrences if each.said), "")
        best = entry.best if entry.occurrences else None
        own = {
            "type": entry.type,
            "spellings": entry.spellings,
            "part": entry.part,
            "owner": entry.owner and position[entry.owner],
        }
        return ({"known": entry.known.name} if entry.known else own) | {
            "times": entry.times,
            "best": best and best._replace(said=said, box=best.box and views.box_at(best.box, best.t))[1:],
            "description": entry.description,
            "icons": [b64encode(icon).decode() for icon in entry.icons],
            "links": [
                [relation, position[to], count]
                for relation, to_counts in entry.links.items()
                for to, count in to_counts.items()
            ],
        }

    return list(map(finding, position))


def absorb(draft: Draft, video: str, findings: Findings) -> None:
    """Add a video's findings to the library's draft, where other videos' spellings of the same things meet them."""
    entries: list[Entry | None] = []
    together: dict[int | None, list[str]] = {}
    for each in (each for each in findings if "known" not in each):
        together.setdefault(each["owner"], []).extend(each["spellings"])
    for each in findings:
        if "known" in each:
            entry = draft.known(each["known"]) if draft.knows(each["known"]) else None
        elif each["owner"] is None or entries[each["owner"]]:
            caption = Entry(each["type"], spellings=Counter(each["spellings"])).caption
            owner = None if each["owner"] is None else entries[each["owner"]]
            entry = draft.entry(each["type"], caption, owner, together[each["owner"]])
            entry.spellings.update({} if entry.known else each["spellings"])
            entry.part = entry.part or each["part"]
        else:
            entry = None
        entries.append(entry)
        if entry and each["best"]:
            t, box, said, seconds = each["best"]
            entry.times.update(each["times"])
            entry.description = entry.description or each.get("description", "")
            for icon in each.get("icons", ()):
                keep_icon(entry, b64decode(icon))
            entry.occurrences.append(Occurrence(video, t, box and Box(*box), said, seconds))
    for entry, each in zip(entries, findings, strict=True):
        for relation, to, count in each["links"]:
            if entry and (target := entries[to]) and target is not entry:
                entry.links[relation][target] += count


def write_findings(transaction: Transaction, video_id: str, findings: Findings, version: str) -> None:
    packed = gzip.compress(json.dumps(findings, separators=(",", ":")).encode(), mtime=0)
    transaction.write("video_findings_write", id=video_id, findings=packed, version=version)


def read_findings(data: bytes) -> Findings:
    findings: Findings = json.loads(gzip.decompress(data))
    return findings

"""Telling the user which parts of a video could not be decoded."""

from pathlib import Path

from tutorials.times import format_time
from vision.containers import take_damage

LOSSES = {"audio": ("sound", "A word said"), "video": ("picture", "What was shown")}


def damage_notes(path: Path) -> list[str]:
    """Call it after the file has been read."""
    notes = []
    for kind, damage in sorted(take_damage(path).items()):
        track, loss = LOSSES[kind]
        first, last = format_time(damage.first), format_time(damage.last)
        where = f"at {first}" if first == last else f"in {damage.count:,} places from {first} to {last}"
        notes.append(f"Its {track} is damaged {where}. {loss} there may be missing; the rest was read.")
    return notes

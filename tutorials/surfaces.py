"""A video's windows and bars with their controls, packed. Only some questions need them, so they are unpacked late."""

import gzip
import json
from collections.abc import Sequence

from vision.boxes import Box
from vision.cues import Control, Cue, Word


def pack_surfaces(surfaces: Sequence[Cue]) -> bytes:
    rows = [
        [cue.type, cue.name, cue.begin, cue.end, cue.box, cue.title, cue.level]
        + [[each.to_json() for each in parts] for parts in (cue.words, cue.controls)]
        for cue in surfaces
    ]
    return gzip.compress(json.dumps(rows, separators=(",", ":")).encode(), compresslevel=3, mtime=0) if rows else b""


def unpack_surfaces(packed: bytes) -> list[Cue]:
    return [
        Cue(
            *(kind, name, begin, end, Box(*box)),
            title=title,
            level=level,
            words=tuple(map(Word.from_json, words)),
            controls=tuple(map(Control.from_json, controls)),
        )
        for kind, name, begin, end, box, title, level, words, controls in json.loads(gzip.decompress(packed) or "[]")
    ]

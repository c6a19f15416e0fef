"""Telling whether two files with different bytes hold the same recording, as after remuxing or encoding again."""

from pathlib import Path

import numpy as np

from tutorials.ingest.origins import Origin

SHARES = (0.25, 0.5, 0.75)  # of the length, at which a frame is taken
GRID = (16, 9)
SAME_LENGTH = 0.5  # seconds
SAME_PICTURE = 4  # grey levels, on average


def fingerprint(path: Path, duration: float) -> str:
    """Three tiny grey frames, as hexadecimal text."""
    import cv2

    from vision.frames import frame_at

    frames = (cv2.resize(frame_at(path, share * duration), GRID, interpolation=cv2.INTER_AREA) for share in SHARES)
    return b"".join(frame.mean(axis=2).astype(np.uint8).tobytes() for frame in frames).hex()


def same_recording(stored: Origin, path: Path, duration: float) -> bool:
    """A video that was stored with no fingerprint is known by its length alone."""
    if abs(stored.duration - duration) > SAME_LENGTH:
        return False
    if not stored.fingerprint:
        return True
    before, now = (
        np.frombuffer(bytes.fromhex(each), np.uint8).reshape(len(SHARES), -1).astype(int)
        for each in (stored.fingerprint, fingerprint(path, stored.duration))
    )
    # The median, since one frame may fall on the other side of a cut.
    return bool(np.median(np.abs(before - now).mean(axis=1)) <= SAME_PICTURE)

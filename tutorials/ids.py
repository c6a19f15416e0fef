"""Videos' ids, which go into URLs, terminals and the ids of their sentences."""

import unicodedata

from kg.errors import BadInputError

MAX_ID_LENGTH = 255


def plain_id(name: str) -> str:
    return "".join(c if c.isprintable() and c not in "/\\" else " " for c in unicodedata.normalize("NFC", name)).strip()


def check_id(video_id: str) -> None:
    if not video_id.strip(".") or len(video_id) > MAX_ID_LENGTH or video_id != plain_id(video_id):
        raise BadInputError(f"{video_id!r} cannot be an id. Use up to {MAX_ID_LENGTH} characters, with no slash.")

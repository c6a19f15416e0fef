"""Times as people type and read them."""

import math
import re

from kg.errors import BadInputError

_NUMBER = r"\d+(?:[.,]\d+)?"
_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?)")
_UNITS = re.compile(rf"(?:({_NUMBER})\s*h)?\s*(?:({_NUMBER})\s*m(?:in)?)?\s*(?:({_NUMBER})\s*(?:s|sec)?)?")


def parse_time(value: object) -> float:
    """Seconds from 34, 34.5, 0:34, 1:02:03 or 1m34s."""
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e9:
        return float(value)
    text = value.strip().lower() if isinstance(value, str) and len(value) < 40 else ""
    if text and (match := _CLOCK.fullmatch(text) or _UNITS.fullmatch(text)):
        hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.groups())
        return 3600 * hours + 60 * minutes + seconds
    raise BadInputError(f"{value!r} is not a time. Write it like 34, 34.5, 0:34, 1:02:03 or 1m34s.")


def format_time(seconds: float) -> str:
    minutes, rest = divmod(math.floor(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def stamp(seconds: float) -> str:
    """As WebVTT writes a time."""
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"

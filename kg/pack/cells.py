"""A workbook's value as its cell shows it. Excel stores a typed 100% as 1, and 16:9 as a time of day."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import pairwise

_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_SECTION = re.compile(rf"(?:{_LITERAL}|[^;])+")
_NUMBER_PART = re.compile(
    rf"{_LITERAL}|general|(?:[#0]+ +)?[?#]+/[?#\d]+|\.?[#0?][#0?,.]*(?:e[+-]0+)?|.", re.IGNORECASE
)
_DATE_PART = re.compile(rf"{_LITERAL}|am/pm|a/p|y+|m+|d+|h+|s+|\.0+|.", re.IGNORECASE)
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]")
_DAY_ZERO = datetime(1899, 12, 31)
# Excel's short dates, which follow the settings of whoever opens the file.
_LOCAL = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}


def shown(value: object, number_format: str | None) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return str(value).upper()
    sections = _SECTION.findall((number_format or "")[:255]) or ["General"]
    if isinstance(value, date | time | timedelta):
        return _moment(value, _LOCAL.get(sections[0], sections[0]))
    if not isinstance(value, int | float) or not abs(value) < 1e30:
        return str(value)
    if value < 0 and len(sections) > 1 and sections[1] != "@":
        return _number(-value, sections[1])
    return "-" * (value < 0) + _number(abs(value), sections[2 if value == 0 and len(sections) > 2 else 0])


def _literal(part: str) -> str:
    if part.startswith("[$"):  # a currency, before its locale
        return part[2:-1].partition("-")[0]
    return {'"': part[1:-1], "\\": part[1:], "_": " ", "*": "", "[": ""}.get(part[0], part)


def _number(value: float, pattern: str) -> str:
    parts = _NUMBER_PART.findall(pattern)
    # Excel keeps 15 digits, which hides the error in 0.07 * 100.
    exact = Decimal(f"{value * 100 ** min(2, parts.count('%')):.15g}")
    places = [index for index, part in enumerate(parts) if re.match(r"(?i)\.?[#0?]|general|@", part)]
    if len(places) != 1:  # such as a telephone number's
        return f"{exact:f}"
    return "".join(_digits(exact, part) if index in places else _literal(part) for index, part in enumerate(parts))


def _digits(value: Decimal, pattern: str) -> str:
    if pattern.lower() in ("general", "@"):
        return f"{value:f}"
    if "/" in pattern:
        above, _, below = pattern.partition("/")
        whole = int(value) if " " in above else 0
        rest = Fraction(value - whole)
        fixed = int(below) if below.isdecimal() else 0
        size = fixed or rest.limit_denominator(10 ** len(below) - 1).denominator
        count = round(rest * size)
        return f"{whole or ''} {count}/{size}".strip() if count % size else str(whole + count // size)
    mantissa, scientific, _ = pattern.lower().partition("e")
    before, _, after = mantissa.rstrip(",").partition(".")
    if scientific:
        return f"{float(value):.{len(after)}E}"
    value /= 1000 ** (len(mantissa) - len(mantissa.rstrip(",")))
    rounded = value.quantize(Decimal(10) ** -len(after), ROUND_HALF_UP, Context(prec=300))
    units, _, decimals = f"{rounded:{',' * (',' in before)}f}".partition(".")
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    return units.lstrip("0").zfill(before.count("0")) + f".{decimals}" * bool(decimals)


def _moment(value: date | time | timedelta, pattern: str) -> str:
    if isinstance(value, timedelta):
        if not timedelta(0) <= value < timedelta(days=1_000_000):
            return str(value)
        at = _DAY_ZERO + value
    elif isinstance(value, time):
        at = datetime.combine(_DAY_ZERO, value)
    else:
        at = value if isinstance(value, datetime) else datetime.combine(value, time())
    parts = _DATE_PART.findall(pattern)
    codes = [_ELAPSED.sub(r"\1", part.lower()) for part in parts]
    units = [(index, code[0]) for index, code in enumerate(codes) if re.fullmatch("[ymdhs]+", code)]
    if not units or pattern.lower() == "general":
        return str(value)
    # "m" is the minute after an hour or before a second, and otherwise the month.
    minutes = {b for (_, first), (b, _) in pairwise(units) if first == "h"}
    minutes |= {a for (a, _), (_, second) in pairwise(units) if second == "s"}
    hour = (at.hour % 12 or 12) if {"am/pm", "a/p"} & set(codes) else at.hour
    names = {"mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "yy": "%y", "yyyy": "%Y", "am/pm": "%p", "a/p": "%p"}

    def written(index: int, code: str) -> str:
        if _ELAPSED.fullmatch(parts[index].lower()):
            seconds = int((at - _DAY_ZERO).total_seconds())
            return str(seconds // {"h": 3600, "m": 60, "s": 1}[code[0]]).zfill(len(code))
        if code in names:
            return at.strftime(names[code])
        if code.startswith(".0"):
            return f".{at.microsecond:06}"[: len(code)]
        month = at.minute if index in minutes else at.month
        numbers = {"y": at.year, "m": month, "d": at.day, "h": hour, "s": at.second}
        return str(numbers[code[0]]).zfill(min(2, len(code))) if code[0] in numbers else _literal(parts[index])

    return "".join(written(index, code) for index, code in enumerate(codes))

"""A spreadsheet's numbers and dates as text."""

import math
import re
from datetime import datetime, time, timedelta
from enum import Enum, auto

from . import markup
from .elements import Element, integer

# Built-in formats have a number and no code. Those from 27 to 36 and from 50 on are East Asian and Thai.
_BUILT_IN_DATES = frozenset((*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59), *range(71, 82)))
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\[\]]*\]|general')  # in a format's code; `[h]` is none
_DATE_LETTERS = re.compile("[ymdhs]")
_GENERAL_WIDTH = 11  # characters; Excel rounds a longer number or gives it an exponent
_SECONDS_A_DAY = 86_400
_EPOCH_1900, _EPOCH_1904 = datetime(1899, 12, 30), datetime(1904, 1, 1)
_FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900


class Format(Enum):
    GENERAL = auto()
    DATE = auto()
    OTHER = auto()


def formats_of(styles: Element) -> list[Format]:
    """The number format of each cell style."""
    defined = {}
    for definition in styles.iterfind("numFmts/numFmt"):
        defined[integer(definition.get("numFmtId"), 0)] = _format_of_code(definition.get("formatCode", ""))
    formats = []
    for style in styles.iterfind("cellXfs/xf"):
        identity = integer(style.get("numFmtId"), 0)
        if identity in defined:
            formats.append(defined[identity])
        elif identity in _BUILT_IN_DATES:
            formats.append(Format.DATE)
        elif identity == 0:
            formats.append(Format.GENERAL)
        else:
            formats.append(Format.OTHER)
    return formats


def _format_of_code(code: str) -> Format:
    code = code.lower()
    if code in ("general", ""):
        return Format.GENERAL
    if _DATE_LETTERS.search(_LITERALS.sub("", code)):
        return Format.DATE
    return Format.OTHER


def parse(stored: str) -> float | None:
    try:
        number = float(stored)
    except ValueError:
        return None
    if not math.isfinite(number):
        return None
    return number


def shortest(number: float) -> str:
    """`1.1` for the stored `1.1000000000000001`, and `3` for `3.0`."""
    return repr(number).removesuffix(".0")


def as_content(stored: str, format: Format, *, counts_from_1904: bool) -> str:
    """A cell's number as HTML. It is doubtful unless Excel shows exactly these characters."""
    number = parse(stored)
    if number is None:
        return markup.doubtful(markup.escaped(stored))
    text = shortest(number)
    if format is Format.GENERAL and len(text) <= _GENERAL_WIDTH and "e" not in text:
        return text
    if format is Format.DATE:
        text = _iso(number, counts_from_1904) or text
    return markup.doubtful(text)


def _iso(days: float, counts_from_1904: bool) -> str | None:
    """A date, a time or both. None if the number is outside the calendar."""
    if days < 0:
        return None
    if counts_from_1904:
        epoch = _EPOCH_1904
    elif days < _FALSE_LEAP_DAY:
        epoch = _EPOCH_1900 + timedelta(days=1)
    else:
        epoch = _EPOCH_1900
    try:
        moment = epoch + timedelta(seconds=round(days * _SECONDS_A_DAY))
    except OverflowError:
        return None
    if days < 1:
        return moment.time().isoformat()
    if moment.time() == time.min:
        return moment.date().isoformat()
    return moment.isoformat(sep=" ")

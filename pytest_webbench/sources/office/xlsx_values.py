"""The ways in which a cell's value may rightly be written: as it is stored, or as the sheet shows it."""

import math
from datetime import datetime, time, timedelta
from typing import NamedTuple

from . import number_formats
from .package import Element, integer

Codes = tuple[str, ...]  # the number formats that a cell may be shown in

GENERAL: Codes = ("General",)

_SHORT_DATES = ("m/d/yyyy", "m/d/yy", "mm-dd-yy", "mm/dd/yyyy", "dd/mm/yyyy", "d/m/yyyy", "dd.mm.yyyy", "yyyy/m/d")
_ASIAN_DATES = ("yyyy年m月d日", "yyyy年m月", "m月d日", "h時mm分", "h時mm分ss秒", "m/d/yy")
# Built-in formats have a number and no code. Where there are several, the computer's region decides.
_BUILT_IN: dict[int, Codes] = {
    0: GENERAL,
    1: ("0",),
    2: ("0.00",),
    3: ("#,##0",),
    4: ("#,##0.00",),
    **dict.fromkeys((5, 6), ("$#,##0;($#,##0)",)),
    **dict.fromkeys((7, 8), ("$#,##0.00;($#,##0.00)",)),
    9: ("0%",),
    10: ("0.00%",),
    11: ("0.00E+00",),
    12: ("# ?/?",),
    13: ("# ??/??",),
    14: _SHORT_DATES,
    15: ("d-mmm-yy", "dd-mmm-yy"),
    16: ("d-mmm", "dd-mmm"),
    17: ("mmm-yy",),
    18: ("h:mm AM/PM",),
    19: ("h:mm:ss AM/PM",),
    20: ("h:mm", "hh:mm"),
    21: ("h:mm:ss", "hh:mm:ss"),
    22: ("m/d/yyyy h:mm", "m/d/yy h:mm", "dd/mm/yyyy hh:mm", "dd.mm.yyyy hh:mm", "yyyy/m/d h:mm"),
    **dict.fromkeys((*range(27, 37), *range(50, 59)), _ASIAN_DATES),
    **dict.fromkeys((37, 38), ("#,##0;(#,##0)", "#,##0")),
    **dict.fromkeys((39, 40), ("#,##0.00;(#,##0.00)", "#,##0.00")),
    41: ("#,##0;(#,##0);-",),
    42: ("$#,##0;$(#,##0);$-",),
    43: ("#,##0.00;(#,##0.00);-",),
    44: ("$#,##0.00;$(#,##0.00);$-",),
    45: ("mm:ss",),
    46: ("[h]:mm:ss",),
    47: ("mm:ss.0", "mmss.0"),
    48: ("##0.0E+0",),
    49: ("@",),
    **dict.fromkeys(range(71, 82), ("d/m/yyyy", "h:mm", "h:mm:ss")),  # Thai
}
_DECIMAL_COMMAS = (str.maketrans(",.", ".,"), str.maketrans(",.", " ,"))
_FIRST_DATE = 1000  # a smaller serial number may also be written as a duration


class Value(NamedTuple):
    """A cell's value as text, and the other ways in which it may rightly be written."""

    text: str
    others: list[str]
    is_doubtful: bool = True  # a parser may also rightly write it in a way that is not listed


def formats_of(styles: Element) -> list[Codes]:
    """Return the number formats of each cell style. An unknown built-in one has none."""
    known = dict(_BUILT_IN)
    for definition in styles.iterfind("numFmts/numFmt"):
        known[integer(definition.get("numFmtId"), 0)] = (definition.get("formatCode") or "General",)
    return [known.get(integer(style.get("numFmtId"), 0), ()) for style in styles.iterfind("cellXfs/xf")]


def parse(stored: str) -> float | None:
    try:
        number = float(stored)
    except ValueError:
        return None
    if not math.isfinite(number):
        return None
    return number


def shortest(number: float) -> str:
    """Return `1.1` for the stored `1.1000000000000001`, and `3` for `3.0`."""
    return repr(number).removesuffix(".0")


def number_value(stored: str, codes: Codes, *, counts_from_1904: bool) -> Value:
    """Return a cell's number. It is doubtful unless a wide column shows exactly the characters of its text."""
    number = parse(stored)
    if number is None:
        return Value(stored, [])
    text = shortest(number)
    is_general = [code.lower() for code in codes] == ["general"]
    is_exact = is_general and len(text) <= number_formats.GENERAL_WIDTH and "e" not in text
    if is_exact and number.is_integer():
        return Value(text, [f"{text}.0"], is_doubtful=False)  # as pandas writes it in a column that has a gap
    shown = []
    for code in codes:
        shown += number_formats.show_number(number, code, counts_from_1904=counts_from_1904)
    if any(map(number_formats.is_date, codes)) and (dates := _stored_dates(number, counts_from_1904)):
        return Value(dates[0], [*dates[1:], text, *shown])
    if not is_general:
        shown += [text.translate(commas) for text in shown if "." in text for commas in _DECIMAL_COMMAS]
    roundings = [*number_formats.general(number), *_as_pandas_prints(number)]
    return Value(text, [stored, *roundings, *shown], is_doubtful=not is_exact)


def _as_pandas_prints(number: float) -> list[str]:
    """Return a number with six decimals, plain and with an exponent, unless nothing of it is left."""
    return [text for text in (f"{number:f}", f"{number:e}") if float(text)]


def text_value(text: str, codes: Codes) -> Value:
    return Value(text, [number_formats.show_text(text, code) for code in codes], is_doubtful=False)


def truth_value(is_true: bool, codes: Codes) -> Value:
    """Return TRUE or FALSE, which Excel formats as a text and LibreOffice as a number."""
    text, stored = ("TRUE", "1") if is_true else ("FALSE", "0")
    as_number = number_value(stored, codes, counts_from_1904=False)
    return Value(text, [stored, *text_value(text, codes).others, *as_number.others])


def iso_date_value(stored: str, codes: Codes) -> Value:
    """Return a date or a time that a cell stores in the form of ISO 8601."""
    try:
        if stored[2:3] == ":":
            days = number_formats.serial_of(datetime.fromisoformat(f"2000-01-01T{stored}").replace(tzinfo=None)) % 1
        else:
            days = number_formats.serial_of(datetime.fromisoformat(stored).replace(tzinfo=None))
    except ValueError:
        return Value(stored, [])
    value = number_value(repr(days), codes, counts_from_1904=False)
    return Value(stored, [value.text, *value.others])


def _stored_dates(days: float, counts_from_1904: bool) -> list[str]:
    """Return a serial number as libraries write it, the plainest way first. Nothing if it is outside the calendar."""
    moment = number_formats.moment_of(days, counts_from_1904=counts_from_1904)
    precise = number_formats.moment_of(days, counts_from_1904=counts_from_1904, decimals=number_formats.SECOND_DECIMALS)
    if moment is None or precise is None:
        return []
    texts = [moment.isoformat(sep=" "), moment.isoformat(), precise.isoformat(sep=" ")]
    if days < 1:
        texts = [moment.time().isoformat(), precise.time().isoformat(), *texts]
    elif moment.time() == time.min:
        texts = [moment.date().isoformat(), *texts]
    if days < _FIRST_DATE:
        duration = timedelta(seconds=round(days * number_formats.SECONDS_A_DAY))
        texts += [str(duration), f"{duration.days} days {moment.time()}", moment.time().isoformat()]
    return texts

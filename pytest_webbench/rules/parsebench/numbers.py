"""Reading numbers as charts and their tables write them."""

import re
from functools import lru_cache
from itertools import product

from ..base import EPSILON

Readings = tuple[float, ...]  # the values that one number may have

_SCALES = {"k": 1e3, **dict.fromkeys(("m", "mln", "mill", "million"), 1e6)}
_SCALES |= dict.fromkeys(("b", "g", "bn", "bln", "bill", "billion"), 1e9)
_SCALES |= dict.fromkeys(("t", "trn", "trill", "trillion"), 1e12)
_SYMBOLS = re.compile(r"[$€£¥%]|^[~≈]")
_DIGIT_GROUP_GAP = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_DIGITS = r"(?:\d+(?:[.,]\d+)*|\.\d+)"
_WHOLE = re.compile(rf"(\(?) ?([-+]?) ?({_DIGITS}) ?([a-z]*) ?(-?) ?(\)?) ?([a-z]*)")
_INNER = re.compile(rf"(\(?)((?<!\w)-)?({_DIGITS})(\)|-(?!\w))?")
_WITH_DECIMAL_POINT = re.compile(r"\d*\.?\d+|\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_WITH_DECIMAL_COMMA = re.compile(r"\d+,\d+|\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}")


def _without_symbols(text: str) -> str:
    """Return the text without signs of currency, percent or approximation, or spaces between groups of digits."""
    return _DIGIT_GROUP_GAP.sub("", _SYMBOLS.sub("", text).strip())


def _values(digits: str, factor: float) -> Readings:
    """Read digits the English way and the German way, as far as each fits, and multiply them by the factor."""
    values = []
    if _WITH_DECIMAL_POINT.fullmatch(digits):
        values.append(factor * float(digits.replace(",", "")))
    if _WITH_DECIMAL_COMMA.fullmatch(digits):
        values.append(factor * float(digits.replace(".", "").replace(",", ".")))
    return tuple(values)


@lru_cache(maxsize=65_536)
def readings(text: str) -> Readings:
    """Return the possible values of normalised text that is one number; `4,750` has two, and `(2k)` is -2000."""
    number = _WHOLE.fullmatch(_without_symbols(text))
    if not number:
        return ()
    opening, sign, digits, inner_suffix, trailing_minus, closing, outer_suffix = number.groups()
    suffix = inner_suffix + outer_suffix
    if bool(opening) != bool(closing) or (suffix and suffix not in _SCALES):
        return ()
    factor = _SCALES.get(suffix, 1)
    if opening or trailing_minus or sign == "-":
        factor = -factor
    return _values(digits, factor)


@lru_cache(maxsize=65_536)
def numbers_in(text: str) -> tuple[Readings, ...]:
    """Return the possible values of each number in a text, ignoring units and suffixes."""
    numbers = []
    for opening, minus, digits, after in _INNER.findall(_without_symbols(text)):
        is_negative = minus or after == "-" or (opening and after)
        numbers.append(_values(digits, -1 if is_negative else 1))
    return tuple(numbers)


def agree(wanted: Readings, written: Readings, tolerance: float) -> bool:
    """Whether some reading of the one is within the tolerance of some reading of the other."""
    return any(_is_within(first, second, tolerance) for first, second in product(wanted, written))


def _is_within(first: float, second: float, tolerance: float) -> bool:
    """Whether two numbers differ by no more than the tolerance: a share of the larger, but absolute if either is 0."""
    if first == second:
        return True
    difference = abs(first - second)
    if first == 0 or second == 0:
        return difference < tolerance
    return difference / max(abs(first), abs(second)) <= tolerance + EPSILON

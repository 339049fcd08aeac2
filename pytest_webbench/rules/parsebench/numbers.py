"""Reading numbers as charts and their tables write them."""

import re
from functools import lru_cache

from ..base import EPSILON

_SCALES = {"k": 1e3, **dict.fromkeys(("m", "mln", "mill", "million"), 1e6)}
_SCALES |= dict.fromkeys(("b", "g", "bn", "bln", "bill", "billion"), 1e9)
_SCALES |= dict.fromkeys(("t", "trn", "trill", "trillion"), 1e12)
_SYMBOLS = re.compile(r"[$€£¥%]|^[~≈]")
_DIGIT_GROUP_GAP = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_DIGITS = r"(?:\d+(?:[.,]\d+)*|\.\d+)"
_WHOLE = re.compile(rf"(\(?) ?([-+]?) ?({_DIGITS}) ?([a-z]*) ?(-?) ?(\)?) ?([a-z]*)")
_INNER = re.compile(rf"(\(?)((?<!\w)-)?({_DIGITS})(\)|-(?!\w))?")


def _bare(text: str) -> str:
    return _DIGIT_GROUP_GAP.sub("", _SYMBOLS.sub("", text).strip())


def _magnitudes(digits: str) -> list[float]:
    spellings = []
    if re.fullmatch(r"\d*\.?\d+|\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?", digits):
        spellings.append(digits.replace(",", ""))
    if re.fullmatch(r"\d+,\d+|\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}", digits):
        spellings.append(digits.replace(".", "").replace(",", "."))
    return [float(spelling) for spelling in spellings]


@lru_cache(maxsize=65_536)
def readings(text: str) -> tuple[float, ...]:
    """The values of normalised text that is one number; `4,750` has two."""
    found = _WHOLE.fullmatch(_bare(text))
    if not found:
        return ()
    opening, sign, digits, inner_suffix, trailing, closing, outer_suffix = found.groups()
    suffix = inner_suffix + outer_suffix
    if bool(opening) != bool(closing) or (suffix and suffix not in _SCALES):
        return ()
    factor = _SCALES.get(suffix, 1) * (-1 if opening or trailing or sign == "-" else 1)
    return tuple(factor * magnitude for magnitude in _magnitudes(digits))


@lru_cache(maxsize=65_536)
def numbers_in(text: str) -> tuple[tuple[float, ...], ...]:
    """The readings of each number in a text, without units or suffixes."""
    return tuple(
        tuple(-value if minus or after == "-" or (opening and after) else value for value in _magnitudes(digits))
        for opening, minus, digits, after in _INNER.findall(_bare(text))
    )


def agree(wanted: tuple[float, ...], found: tuple[float, ...], tolerance: float) -> bool:
    return any(
        a == b or (abs(a - b) / max(abs(a), abs(b)) <= tolerance + EPSILON if a and b else abs(a - b) < tolerance)
        for a in wanted
        for b in found
    )

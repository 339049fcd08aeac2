"""The signs that change what a value means, and whether a source's contradict them. All others are spelling."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...diff.characters import WORD
from ...extraction.joining import squeezed
from .numbers import CURRENCY, has_a_minus
from .phrases import letters_of_words

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}
_UNIT = rf"{CURRENCY}|\b(?:{'|'.join(_SYMBOLS)})\b"
# A unit that stands between two numbers may be either's.
_UNIT_BEFORE = re.compile(rf"(?<!\d)((?:{_UNIT})(?=[-−]?\Z)|(?<!\d )(?:{_UNIT}))[-− ]{{0,2}}\Z")
_UNIT_AFTER = re.compile(rf" ?(%|(?:{_UNIT})(?! ?\d))")
_LIMIT_BEFORE = re.compile(r"([<>]=?|[≤≥±≠]) ?[-−]?\Z")
_SIGN_AFTER = re.compile(r"[-−–+#]+(?![^\W_])")  # as in AB+ and C#
_SPELLINGS = _SYMBOLS | {"<=": "≤", ">=": "≥", "−": "-", "–": "-"}
_REACH = 8  # characters before a word in which its signs are looked for


class _Signs(NamedTuple):
    """The signs around a word, each empty if it has none."""

    is_negative: bool
    limit: str
    unit: str
    suffix: str


def has_another_unit(value: str, text: str, stretch: range) -> bool:
    """Whether an amount has one currency, or a percent sign, and the same number in a text has another."""
    digits = [position for position, character in enumerate(value) if character.isdecimal()]
    return _differ(_unit_at(value, range(digits[0], digits[-1] + 1)), _unit_at(text, stretch))


def has_other_signs(value: str, text: str, stretch: range) -> bool:
    """Whether a stretch of a text has a value's letters, but means something else by its signs."""
    if " " not in value and ("@" in value or "://" in value):  # in an address, each sign counts
        return squeezed(text[stretch.start : stretch.stop]).casefold() not in value.casefold()
    in_text = dict(_signs_of_words(text, stretch))
    for letters_before, own in _signs_of_words(value, range(len(value))):
        other = in_text.get(letters_before, own)
        if own.is_negative != other.is_negative or _differ(own.unit, other.unit) or _differ(own.suffix, other.suffix):
            return True
        if own.limit != other.limit and (own.limit or letters_before):  # a value may start after it
            return True
    return False


def _differ(one: str, other: str) -> bool:
    """Whether both are given and differ. Where one is not, a table's header or a field's name may stand for it."""
    return bool(one and other) and one != other


def _signs_of_words(text: str, stretch: range) -> Iterator[tuple[int, _Signs]]:
    """Yield the signs of each word of a stretch, after the number of letters before that word."""
    letters_before = 0
    for word in WORD.finditer(text, stretch.start, stretch.stop):
        span = range(*word.span())
        if word[0][0].isdecimal():
            limit = _LIMIT_BEFORE.search(text, max(0, span.start - _REACH), span.start)
            signs = _Signs(has_a_minus(text, span), _spelled(limit and limit[1]), _unit_at(text, span), "")
        else:
            suffix = _SIGN_AFTER.match(text, span.stop)
            signs = _Signs(False, "", "", _spelled(suffix and suffix[0]))
        yield letters_before, signs
        letters_before += len(letters_of_words(word[0]))


def _unit_at(text: str, number: range) -> str:
    unit = _UNIT_BEFORE.search(text, max(0, number.start - _REACH), number.start)
    unit = unit or _UNIT_AFTER.match(text, number.stop)
    return _spelled(unit and unit[1])


def _spelled(sign: str | None) -> str:
    return _SPELLINGS.get(sign, sign) if sign else ""

"""From a formula's source to the string by which it is compared."""

import re
from functools import lru_cache

from .atoms import GAP, Unreadable
from .reader import TexReader

_UNREADABLE = "} "  # no formula that was read starts so
_IDLE_SPACE = re.compile(r"(?<![\w\\]) |(?<!\\) (?!\w)")
_EQUATION_NUMBER = re.compile(r"\( (?:(?:[\w.-]|\\mathrm\{\w\}) )+\)(?: \\\\| \\end|$)")
_LONGEST_EQUATION_NUMBER = 16  # in symbols; a longer one is taken for part of the formula
_SPACE_IN_NUMBER = re.compile(r"(?<=\d) (?=\d|\. \d)|(?<=\d \.) (?=\d)")


@lru_cache(maxsize=4096)
def canonical_tex(tex: str, *, keep_tags: bool = True, keep_upright: bool = True, keep_columns: bool = True) -> str:
    r"""Return a key that is equal for formulas that render alike. `tex` is a formula without its delimiters.

    The key is symbols, whole numbers and marks of structure with a space between them: `\frac12 x²` gives
    `\frac{ 1 }{ 2 } x ^{ 2 }`. Broken TeX gives a key that equals only that of the same broken TeX. It never raises.

    The options are for benchmarks that overlook more. Without `keep_tags`, `\tag` and `\eqno` are left out. Without
    `keep_upright`, `\mathrm{d}` is `d`. Without `keep_columns`, the cells of a matrix or an alignment run together.
    """
    try:
        words = TexReader(tex, keep_tags=keep_tags, keep_upright=keep_upright, keep_columns=keep_columns).read()
    except Unreadable:
        return _UNREADABLE + _IDLE_SPACE.sub("", " ".join(tex.split()))
    return _SPACE_IN_NUMBER.sub("", " ".join(_without_idle_gaps(words, keep_tags)))


def is_readable(key: str) -> bool:
    """Whether a result of `canonical_tex` comes from TeX that could be read."""
    return not key.startswith(_UNREADABLE)


def _without_idle_gaps(words: list[str], keep_tags: bool) -> list[str]:
    r"""Drop each wide space but those that carry meaning: `2 \quad 3` is not 23, and `f \quad (4)` is not f(4)."""
    kept: list[str] = []
    for index, word in enumerate(words):
        if word != GAP:
            kept.append(word)
        elif kept:
            following = " ".join(words[index + 1 : index + 1 + _LONGEST_EQUATION_NUMBER])
            parts_numbers = kept[-1].isdigit() and following[:1].isdigit()
            if parts_numbers or (keep_tags and _is_equation_number(following)):
                kept.append(GAP)
    return kept


def _is_equation_number(following: str) -> bool:
    number = _EQUATION_NUMBER.match(following)
    return number is not None and any(map(str.isdigit, number[0]))

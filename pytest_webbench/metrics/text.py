"""Scores of one string against another."""

import logging
import warnings
from collections.abc import Callable
from functools import cache

from rapidfuzz.distance import Levenshtein

from ..errors import require
from .shingles import overlap

_EXACT_WORK = 100_000_000_000  # length times distance, about two seconds; past it, the distance is summed over pieces
_PIECE = 16_000  # characters; two texts whose lengths multiply to more than its square are cut again
_PROBE_CHARS = 48  # a cut is made where both texts have the same so many characters
_PROBES = 8  # after so many tries to find such a place, both are cut in the middle
_LIKELY_DISTANCE = 32  # where rapidfuzz starts its search; it changes only the speed
_ROUGE_TOKENS = 5


def edit_similarity(expected: str, actual: str) -> float | None:
    """Return 1 minus the Levenshtein distance over the longer length, or None if both texts are empty."""
    longer = max(len(expected), len(actual))
    if not longer:
        return None
    return 1 - _distance(expected, actual) / longer


def _distance(first: str, second: str) -> int:
    """Return the Levenshtein distance, or an upper bound on it if the exact one would take too long."""
    if len(first) * len(second) <= _EXACT_WORK:
        return Levenshtein.distance(first, second, score_hint=_LIKELY_DISTANCE)
    affordable = _EXACT_WORK // max(len(first), len(second))
    distance = Levenshtein.distance(first, second, score_hint=_LIKELY_DISTANCE, score_cutoff=affordable)
    if distance <= affordable:
        return distance
    return _distance_by_pieces(first, second)


def _distance_by_pieces(first: str, second: str) -> int:
    """Return the sum of the distances between corresponding pieces of two long texts.

    It is never below the true distance, and equals it where the cuts fall on text that both sides share.
    """
    if len(first) * len(second) <= _PIECE**2:
        return Levenshtein.distance(first, second, score_hint=_LIKELY_DISTANCE)
    longer, shorter = sorted((first, second), key=len, reverse=True)
    longer_cut, shorter_cut = _cut_points(longer, shorter)
    before = _distance_by_pieces(longer[:longer_cut], shorter[:shorter_cut])
    after = _distance_by_pieces(longer[longer_cut:], shorter[shorter_cut:])
    return before + after


def _cut_points(longer: str, shorter: str) -> tuple[int, int]:
    """Return where to cut each text: at a stretch of the longer one's third quarter that both have exactly once.

    If none is found, both are cut in the middle.
    """
    middle, quarter = len(longer) // 2, len(longer) // 4
    for start in range(middle, middle + quarter, quarter // _PROBES):
        probe = longer[start : start + _PROBE_CHARS]
        if shorter.count(probe) == 1 and longer.count(probe) == 1:
            return start, shorter.index(probe)
    return middle, len(shorter) // 2


@cache
def _jieba() -> Callable[[str], list[str]]:
    """Load jieba quietly, and return its tokeniser."""
    with warnings.catch_warnings(action="ignore"):  # its source has invalid escapes, fatal under -W error
        jieba = require("jieba", "jieba")
        jieba.setLogLevel(logging.ERROR)
        jieba.initialize()
    return jieba.lcut  # type: ignore[no-any-return]


def rouge5_f1(expected: str, actual: str) -> float:
    """Return WebMainBench's F1 of five-token sequences, with the texts tokenised by jieba."""
    if not expected.strip() and not actual.strip():
        return 1.0
    tokenise = _jieba()
    shared, wanted, written = overlap(tokenise(expected), tokenise(actual), _ROUGE_TOKENS)
    return 2 * shared / (wanted + written)

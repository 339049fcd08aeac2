"""Scores of one string against another."""

import logging
import re
import warnings
from collections import Counter
from collections.abc import Callable
from functools import cache

from rapidfuzz.distance import Levenshtein

from ..errors import require

_WORD = re.compile(r"\w+")
_EXACT_WORK = 100_000_000_000  # length times distance: about two seconds
_PIECE = 16_000


def edit_similarity(expected: str, actual: str) -> float | None:
    longer = max(len(expected), len(actual))
    return 1 - _distance(expected, actual) / longer if longer else None


def _distance(a: str, b: str) -> int:
    if len(a) * len(b) <= _EXACT_WORK:
        return Levenshtein.distance(a, b, score_hint=32)
    most = _EXACT_WORK // max(len(a), len(b))
    distance = Levenshtein.distance(a, b, score_hint=32, score_cutoff=most)
    return distance if distance <= most else _distance_by_pieces(a, b)


def _distance_by_pieces(a: str, b: str) -> int:
    """Never below the true distance, and equal to it where the cuts fall on text that both sides share."""
    if len(a) * len(b) <= _PIECE**2:
        return Levenshtein.distance(a, b, score_hint=32)
    if len(a) < len(b):
        a, b = b, a
    cut_a, cut_b = len(a) // 2, len(b) // 2
    for probe in range(cut_a, cut_a + len(a) // 4, len(a) // 32):
        shared = a[probe : probe + 48]
        if b.count(shared) == 1 == a.count(shared):
            cut_a, cut_b = probe, b.index(shared)
            break
    return _distance_by_pieces(a[:cut_a], b[:cut_b]) + _distance_by_pieces(a[cut_a:], b[cut_b:])


def _shingles(tokens: list[str], size: int) -> Counter[tuple[str, ...]]:
    if 0 < len(tokens) < size:
        return Counter([tuple(tokens)])
    return Counter(zip(*(tokens[start:] for start in range(size)), strict=False))


def _overlap(expected: list[str], actual: list[str], size: int) -> tuple[int, int, int]:
    wanted, found = _shingles(expected, size), _shingles(actual, size)
    both = wanted.keys() & found.keys()
    return sum(map(min, map(wanted.__getitem__, both), map(found.__getitem__, both))), wanted.total(), found.total()


def shingle_scores(expected: str, actual: str) -> dict[str, float]:
    shared, wanted, found = _overlap(_WORD.findall(expected), _WORD.findall(actual), 4)
    parts = {"shingle_precision": (shared, found), "shingle_recall": (shared, wanted)}
    parts["shingle_f1"] = (2 * shared, wanted + found)
    return {name: part / whole for name, (part, whole) in parts.items() if whole}


@cache
def _jieba() -> Callable[[str], list[str]]:
    with warnings.catch_warnings(action="ignore"):  # its source has invalid escapes, fatal under -W error
        jieba = require("jieba", "jieba")
        jieba.setLogLevel(logging.ERROR)
        jieba.initialize()
    return jieba.lcut  # type: ignore[no-any-return]


def rouge5_f1(expected: str, actual: str) -> float:
    if not expected.strip() and not actual.strip():
        return 1.0
    shared, wanted, found = _overlap(_jieba()(expected), _jieba()(actual), 5)
    return 2 * shared / (wanted + found)

"""Counting the runs of tokens that two texts share."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import repeat

from ..document.character_classes import non_ascii_matches

_WORDS = 4  # in one of Zyte's shingles
_EDGE = _WORDS - 1
_HAS_WORD = re.compile(r"\w")
_NO_WORD = re.compile(r"\W")
_SIGNS_AS_SPACES = re.sub(rb"[^\w\n\x80-\xff]", b" ", bytes(range(256)))


def _shingles(tokens: Sequence[Hashable], size: int) -> Counter[tuple[Hashable, ...]]:
    """Count each run of `size` tokens. A text that has fewer is a single shingle."""
    if 0 < len(tokens) < size:
        return Counter([tuple(tokens)])
    shifted = [tokens[start:] for start in range(size)]
    return Counter(zip(*shifted, strict=False))


def overlap(expected: Sequence[Hashable], actual: Sequence[Hashable], size: int) -> tuple[int, int, int]:
    """Return three counts of shingles: those that both sides have, the expected ones and the actual ones."""
    wanted, written = _shingles(expected, size), _shingles(actual, size)
    in_written = map(written.get, wanted, repeat(0))  # quicker than `wanted & written`, which loops in Python
    return sum(map(min, wanted.values(), in_written)), wanted.total(), written.total()


def _lines_of_words(text: str) -> list[bytes]:
    """Return the text's lines as bytes, with a space for each character that is no part of a word.

    Bytes are split far faster than a pattern finds words.
    """
    for sign in non_ascii_matches(_NO_WORD, text):
        text = text.replace(sign, " ")
    return text.encode(errors="replace").translate(_SIGNS_AS_SPACES).split(b"\n")


class _CommonLines:
    """The lines that both texts have. The shingles inside those are shared, so they are counted and never made."""

    def __init__(self, expected: list[bytes], actual: list[bytes]) -> None:
        self._copies: dict[bytes, int] = {}
        self._ends: dict[bytes, tuple[bytes, bytes]] = {}
        self.removed_shingles = self.added_shingles = 0  # from and to each text, by `abridged_words`
        for line, copies in (Counter(expected) & Counter(actual)).items():
            words = line.split()
            if len(words) > 2 * _EDGE:
                self._copies[line] = copies
                self._ends[line] = b" ".join(words[:_EDGE]), b" ".join(words[-_EDGE:])
                self.removed_shingles += copies * (len(words) - _EDGE)
                self.added_shingles += copies * _WORDS

    def abridged_words(self, lines: list[bytes], placeholder: bytes) -> list[bytes]:
        """Return a text's words, with `placeholder` in place of the middle of each common line.

        Each side has its own placeholder, so no shingle that holds one is shared.
        """
        parts: list[bytes] = []
        copies = self._copies.copy()
        for line in lines:
            if copies.get(line):
                copies[line] -= 1
                start, end = self._ends[line]
                parts += start, placeholder, end
            else:
                parts.append(line)
        return b" ".join(parts).split()


def shingle_scores(expected: str, actual: str) -> dict[str, float]:
    """Return Zyte's precision, recall and F1 of four-word shingles. One whose denominator is 0 is left out."""
    if expected == actual and _HAS_WORD.search(expected):
        return dict.fromkeys(("shingle_precision", "shingle_recall", "shingle_f1"), 1.0)
    expected_lines, actual_lines = _lines_of_words(expected), _lines_of_words(actual)
    common = _CommonLines(expected_lines, actual_lines)
    shared, wanted, written = overlap(
        common.abridged_words(expected_lines, b"-"), common.abridged_words(actual_lines, b"+"), _WORDS
    )
    shared += common.removed_shingles
    wanted += common.removed_shingles - common.added_shingles
    written += common.removed_shingles - common.added_shingles
    scores = {}
    if written:
        scores["shingle_precision"] = shared / written
    if wanted:
        scores["shingle_recall"] = shared / wanted
    if wanted or written:
        scores["shingle_f1"] = 2 * shared / (wanted + written)
    return scores

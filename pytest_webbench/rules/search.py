"""Finding a string in a text, give or take some edits."""

from collections.abc import Iterator

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Levenshtein

from ..inputs.quoting import quote

# These shape only the hint in a failure's message, never an outcome.
_SHORT_NEEDLE = 20  # characters; a longer needle is looked for by its two ends alone
_NEEDLE_END = 10  # characters in each of those ends
_LONGEST_HINTED_TEXT = 200_000  # characters; from here on, a short needle gets no hint
_LEAST_PARTIAL_RATIO = 75  # percent; below it, a stretch is no candidate for a short needle
_LEAST_HINT_RATIO = 70  # percent; a candidate that is less alike is not quoted


def find_all(needle: str, text: str, edits: int) -> Iterator[int]:
    """Yield the start of each match within `edits` edits of the needle, in order and without overlap."""
    free_from = 0
    for start in _candidate_starts(needle, text, edits):
        if start >= free_from - edits and _matches_near(needle, text, start, edits):
            yield max(start, 0)
            free_from = start + max(len(needle), edits + 1)


def contains(needle: str, text: str, edits: int) -> bool:
    """Whether some stretch of the text is within this many edits of the needle."""
    if needle in text:
        return True
    return edits > 0 and next(find_all(needle, text, edits), None) is not None


def _candidate_starts(needle: str, text: str, edits: int) -> list[int]:
    """Return the approximate positions where a match could start.

    Cut into one part more than there are edits, the needle keeps some part intact in any match.
    """
    parts = edits + 1
    starts = set()
    for part in range(parts):
        offset = len(needle) * part // parts
        end = len(needle) * (part + 1) // parts
        intact = needle[offset:end]
        position = text.find(intact)
        while position >= 0:
            starts.add(position - offset)
            position = text.find(intact, position + 1)
    return sorted(starts)


def _matches_near(needle: str, text: str, start: int, edits: int) -> bool:
    """Whether a match starts within `edits` characters of `start`. Two quick tests settle most cases."""
    size = len(needle)
    if Levenshtein.distance(needle, text[max(start, 0) : start + size], score_cutoff=edits) <= edits:
        return True
    window = text[max(start - edits, 0) : start + size + edits]
    if LCSseq.similarity(needle, window) < size - edits:
        return False
    for left in range(2 * edits + 1):
        for length in range(size - edits, size + edits + 1):
            if Levenshtein.distance(needle, window[left : left + length], score_cutoff=edits) <= edits:
                return True
    return False


def partial_similarity(needle: str, text: str) -> float:
    """Return the needle's best similarity to a stretch of the text, from 0 to 1.

    A text that is shorter than the needle is compared whole, not looked for in the needle.
    """
    if len(text) < len(needle):
        return fuzz.ratio(needle, text) / 100
    return fuzz.partial_ratio(needle, text) / 100


def closest_hint(needle: str, text: str) -> str:
    """Return a clause for a message that quotes the nearest miss, or an empty string if there is none."""
    for start in _starts_of_near_misses(needle, text):
        stretch = text[max(start, 0) : start + len(needle)]
        if fuzz.ratio(needle, stretch) >= _LEAST_HINT_RATIO:
            return f"; the closest is {quote(stretch)}"
    return ""


def _starts_of_near_misses(needle: str, text: str) -> list[int]:
    starts = []
    if len(needle) > _SHORT_NEEDLE:
        for offset in (0, len(needle) - _NEEDLE_END):
            position = text.find(needle[offset : offset + _NEEDLE_END])
            if position >= 0:
                starts.append(position - offset)
    elif len(text) < _LONGEST_HINTED_TEXT:
        best = fuzz.partial_ratio_alignment(needle, text, score_cutoff=_LEAST_PARTIAL_RATIO)
        if best:
            starts.append(best.dest_start)
    return starts

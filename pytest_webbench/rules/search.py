"""Finding a string in a text, give or take some edits."""

from collections.abc import Iterator

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Levenshtein

from ..inputs.quoting import quote

_HINT_TEXT_LIMIT = 200_000


def find_all(needle: str, text: str, edits: int) -> Iterator[int]:
    """Where matches start, in order and without overlap."""
    free_from = 0
    for start in _candidates(needle, text, edits):
        if start >= free_from - edits and _matches_near(needle, text, start, edits):
            yield max(start, 0)
            free_from = start + max(len(needle), edits + 1)


def contains(needle: str, text: str, edits: int) -> bool:
    return needle in text or (edits > 0 and next(find_all(needle, text, edits), None) is not None)


def _candidates(needle: str, text: str, edits: int) -> list[int]:
    # Cut into one part more than there are edits, a match keeps some part intact.
    starts = set()
    for part in range(edits + 1):
        offset = len(needle) * part // (edits + 1)
        intact = needle[offset : len(needle) * (part + 1) // (edits + 1)]
        position = text.find(intact)
        while position >= 0:
            starts.add(position - offset)
            position = text.find(intact, position + 1)
    return sorted(starts)


def _matches_near(needle: str, text: str, start: int, edits: int) -> bool:
    size = len(needle)
    if Levenshtein.distance(needle, text[max(start, 0) : start + size], score_cutoff=edits) <= edits:
        return True
    window = text[max(start - edits, 0) : start + size + edits]
    if LCSseq.similarity(needle, window) < size - edits:
        return False
    return any(
        Levenshtein.distance(needle, window[left : left + length], score_cutoff=edits) <= edits
        for left in range(2 * edits + 1)
        for length in range(size - edits, size + edits + 1)
    )


def partial(needle: str, text: str) -> float:
    """The best similarity of the needle to a stretch of the text. A short text is not looked for in the needle."""
    return (fuzz.partial_ratio if len(text) >= len(needle) else fuzz.ratio)(needle, text) / 100


def closest(needle: str, text: str) -> str:
    """A clause that quotes the nearest miss, if there is one."""
    size = len(needle)
    ends = ((0, needle[:10]), (size - 10, needle[-10:]))
    starts = [found - offset for offset, part in ends if size > 20 and (found := text.find(part)) >= 0]
    if (
        size <= 20
        and len(text) < _HINT_TEXT_LIMIT
        and (best := fuzz.partial_ratio_alignment(needle, text, score_cutoff=75))
    ):
        starts = [best.dest_start]
    for start in starts:
        stretch = text[max(start, 0) : start + size]
        if fuzz.ratio(needle, stretch) >= 70:
            return f"; the closest is {quote(stretch)}"
    return ""

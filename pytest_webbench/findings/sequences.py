"""Matching two sequences in bounded time and memory."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq, Levenshtein

LARGE = 40_000_000  # pairs of items
_PIECE = 3000
_MOST_COMPARISONS = 100_000


class Match(NamedTuple):
    a: range
    b: range

    @classmethod
    def of(cls, a: int, b: int, size: int = 1) -> "Match":
        return cls(range(a, a + size), range(b, b + size))


def _numbered(a: Sequence[str], b: Sequence[str]) -> tuple[list[int], list[int]]:
    numbers = {item: number for number, item in enumerate(dict.fromkeys([*a, *b]))}
    return list(map(numbers.__getitem__, a)), list(map(numbers.__getitem__, b))


def common_runs(a: Sequence[str], b: Sequence[str], *, keep_in_step: bool = False) -> list[Match]:
    """Equal stretches, in order. `keep_in_step` would rather see an item as replaced than shift the rest."""
    left, right = _numbered(a, b)
    exact = len(a) * len(b) <= (100 * LARGE if keep_in_step else LARGE)
    pieces = 1 if exact else max(len(a), len(b)) // _PIECE + 1
    runs = []
    for piece in range(pieces):
        x, y = (slice(len(side) * piece // pieces, len(side) * (piece + 1) // pieces) for side in (a, b))
        edits = (
            Levenshtein.editops(left[x], right[y], score_hint=32) if keep_in_step else LCSseq.editops(left[x], right[y])
        )
        runs += [Match.of(x.start + it.a, y.start + it.b, it.size) for it in edits.as_matching_blocks() if it.size]
    return runs


def equal_pairs(a: dict[int, str], b: dict[int, str]) -> Iterator[tuple[int, int]]:
    """The keys of equal items, wherever they stand; repeated ones pair in order."""
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for index, item in b.items():
        waiting[item].append(index)
    return ((index, waiting[item].popleft()) for index, item in a.items() if waiting.get(item))


def similar_pairs(a: Sequence[str], b: Sequence[str], cutoff: float) -> list[tuple[int, int]]:
    """Alike items, in order."""
    behind, ahead = max(0, len(a) - len(b)) + 8, max(0, len(b) - len(a)) + 8
    if not b or len(a) * min(behind + ahead, len(b)) > _MOST_COMPARISONS:
        return []
    b = [item[:400] for item in b]
    matches, weights = [], []
    for index, item in enumerate(a):
        first = max(0, index - behind)
        found = process.extract(item[:400], b[first : index + ahead], scorer=fuzz.ratio, score_cutoff=cutoff, limit=3)
        for _, score, offset in sorted(found, key=lambda it: -it[2]):
            matches.append(Match.of(index, first + offset))
            weights.append(score - abs(first + offset - index) / 1000)
    return [(match.a.start, match.b.start) for match in heaviest_chain(matches, weights)]


def heaviest_chain(matches: list[Match], weights: Sequence[float] | None = None) -> list[Match]:
    """Of matches that are sorted on side a, the heaviest subset that is in order on side b too."""
    if all(first.b.start < second.b.start for first, second in pairwise(matches)):
        return matches
    ranks = {start: rank for rank, start in enumerate(sorted({match.b.start for match in matches}), 1)}
    best: list[tuple[float, int]] = [(0.0, -1)] * (len(ranks) + 1)  # a Fenwick tree of (weight, last match)

    def best_up_to(rank: int) -> tuple[float, int]:
        found = best[0]
        while rank:
            found, rank = max(found, best[rank]), rank & (rank - 1)
        return found

    previous = []
    for index, match in enumerate(matches):
        rank = ranks[match.b.start]
        weight, before = best_up_to(rank - 1)
        previous.append(before)
        entry = (weight + (weights[index] if weights else len(match.a)), index)
        while rank < len(best):
            best[rank], rank = max(best[rank], entry), rank + (rank & -rank)
    chain, index = [], best_up_to(len(ranks))[1]
    while index >= 0:
        chain.append(matches[index])
        index = previous[index]
    return chain[::-1]


def gaps_between(chain: list[Match], a: range, b: range) -> Iterator[Match]:
    edges = [Match.of(a.start, b.start, 0), *chain, Match.of(a.stop, b.stop, 0)]
    for before, after in pairwise(edges):
        gap = Match(range(before.a.stop, after.a.start), range(before.b.stop, after.b.start))
        if gap.a or gap.b:
            yield gap

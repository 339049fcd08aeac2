"""Matching two sequences in bounded time and memory. Here a `Match` counts items, not characters."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain, pairwise

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Editops, LCSseq, Levenshtein

from .. import budgets
from ..ranges import Match

_SLACK = 8  # how far a similar item may be from where the lengths of the two sequences would put it
_CANDIDATES = 3
_LIKENESS_CHARS = 400  # two items are as alike as their starts
_PLACES_PER_POINT = 1000  # of likeness, so that distance decides only between equals
_DISTANCE_HINT = 32  # where rapidfuzz starts its search; it changes no result


def common_runs(
    old: Sequence[Hashable], new: Sequence[Hashable], budget: budgets.BudgetStatus, *, keep_in_step: bool = False
) -> list[Match]:
    """Return the runs of items that two sequences share, in order.

    With `keep_in_step`, an item is rather taken as replaced than the rest as shifted. Past a budget the runs may be
    fewer than the best, and `budget` records that.
    """
    numbers = {item: number for number, item in enumerate(dict.fromkeys(chain(old, new)))}
    old_numbers, new_numbers = list(map(numbers.__getitem__, old)), list(map(numbers.__getitem__, new))
    if len(old) * len(new) <= budgets.EXACT_PAIRS and not keep_in_step:
        return _runs(LCSseq.editops(old_numbers, new_numbers))
    most = budgets.EDIT_WORK // max(len(old), len(new), 1)
    distance = Levenshtein.distance(old_numbers, new_numbers, score_cutoff=most, score_hint=_DISTANCE_HINT)
    if distance <= most:
        return _runs(Levenshtein.editops(old_numbers, new_numbers, score_hint=distance))
    budget.was_cut_short = True
    return _runs_by_pieces(old_numbers, new_numbers)


def equal_pairs(old: Mapping[int, Hashable], new: Mapping[int, Hashable]) -> Iterator[tuple[int, int]]:
    """Yield the keys of equal items, wherever they stand. Repeated items pair in order."""
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, item in new.items():
        waiting[item].append(index)
    for index, item in old.items():
        if waiting.get(item):
            yield index, waiting[item].popleft()


def pair_equals(old: Sequence[Hashable], new: Sequence[Hashable], budget: budgets.BudgetStatus) -> dict[int, int]:
    """Map old indexes to those of equal new items: first those that are in step, then the rest wherever they stand."""
    pairs: dict[int, int] = {}
    for run in common_runs(old, new, budget, keep_in_step=True):
        pairs.update(zip(run.old, run.new, strict=True))
    old_rest, new_rest = dict(enumerate(old)), dict(enumerate(new))
    for old_index, new_index in pairs.items():
        del old_rest[old_index], new_rest[new_index]
    pairs.update(equal_pairs(old_rest, new_rest))
    return pairs


def similar_pairs(old: Sequence[str], new: Sequence[str], least_likeness: float) -> list[tuple[int, int]]:
    """Return the indexes of alike items, in order, or nothing past the budget. Likeness runs from 0 to 100."""
    behind, ahead = max(0, len(old) - len(new)) + _SLACK, max(0, len(new) - len(old)) + _SLACK
    if not new or len(old) * min(behind + ahead, len(new)) > budgets.SENTENCE_PAIRS:
        return []
    starts = [item[:_LIKENESS_CHARS] for item in new]
    matches, weights = [], []
    for index, item in enumerate(old):
        first = max(0, index - behind)
        near = starts[first : index + ahead]
        alike = process.extract(
            item[:_LIKENESS_CHARS], near, scorer=fuzz.ratio, score_cutoff=least_likeness, limit=_CANDIDATES
        )
        for _, likeness, offset in sorted(alike, key=lambda candidate: -candidate[2]):
            matches.append(Match.of(index, first + offset))
            weights.append(likeness - abs(first + offset - index) / _PLACES_PER_POINT)  # of equals, the nearest
    return [(match.old.start, match.new.start) for match in heaviest_chain(matches, weights)]


class PrefixMaximum:
    """A Fenwick tree: the greatest of the entries that were added at or below a rank. Ranks count from 1."""

    def __init__(self, size: int) -> None:
        self._best: list[tuple[float, int]] = [(0.0, -1)] * (size + 1)

    def add(self, rank: int, entry: tuple[float, int]) -> None:
        while rank < len(self._best):
            self._best[rank] = max(self._best[rank], entry)
            rank += rank & -rank

    def up_to(self, rank: int) -> tuple[float, int]:
        best = self._best[0]
        while rank:
            best = max(best, self._best[rank])
            rank &= rank - 1
        return best


def ranks_of(values: Sequence[int]) -> dict[int, int]:
    """Map each value to its rank among the distinct values, from 1."""
    return {value: rank for rank, value in enumerate(sorted(set(values)), 1)}


def heaviest_chain(matches: list[Match], weights: Sequence[float] | None = None) -> list[Match]:
    """Return the heaviest subset of matches that is in order on both sides.

    The matches must be sorted on the old side. Without `weights`, each weighs its length.
    """
    if all(first.new.start < second.new.start for first, second in pairwise(matches)):
        return matches
    ranks = ranks_of([match.new.start for match in matches])
    chains = PrefixMaximum(len(ranks))  # each chain's weight and last match
    previous = []
    for index, match in enumerate(matches):
        rank = ranks[match.new.start]
        weight, before = chains.up_to(rank - 1)
        previous.append(before)
        chains.add(rank, (weight + (weights[index] if weights else len(match.old)), index))
    backwards, index = [], chains.up_to(len(ranks))[1]
    while index >= 0:
        backwards.append(matches[index])
        index = previous[index]
    return backwards[::-1]


def _runs(edits: Editops, old_start: int = 0, new_start: int = 0) -> list[Match]:
    blocks = edits.as_matching_blocks()[:-1]
    return [Match.of(old_start + block.a, new_start + block.b, block.size) for block in blocks]


def _runs_by_pieces(old: list[int], new: list[int]) -> list[Match]:
    """Return the common runs of two long sequences, by cutting both into equally many pieces."""
    pieces = max(len(old), len(new)) // budgets.PIECE_TOKENS + 1
    runs = []
    for piece in range(pieces):
        old_start, old_stop = len(old) * piece // pieces, len(old) * (piece + 1) // pieces
        new_start, new_stop = len(new) * piece // pieces, len(new) * (piece + 1) // pieces
        runs += _runs(LCSseq.editops(old[old_start:old_stop], new[new_start:new_stop]), old_start, new_start)
    return runs

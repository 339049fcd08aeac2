"""Pairing the items of two lists by likeness."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from ...metrics.assignment import assign_by_place, similarities
from .values import comparison_key, leaves

MOST_PAIRS = 500_000  # of items whose likeness is measured; past this, `was_cut_short` is set
_SAMPLE_CHARS = 300  # of an item's text, for its likeness; its values count whole
# Two items that reach neither of these are paired only if one stands in the other's place.
_LEAST_SHARE_OF_VALUES = 0.5
_LEAST_SHARE_OF_TEXT = 0.6


class ItemPairing:
    """`pairs` has the new index of each old item that has a partner. `lost` and `added` are the other indexes."""

    def __init__(self, old: Sequence[object], new: Sequence[object]) -> None:
        self._old, self._new = old, new
        self.pairs: dict[int, int] = {}
        self.lost, self.added = list(range(len(old))), list(range(len(new)))
        self._pair_equal_items()
        self.equal = set(self.pairs)  # the old indexes of the items that have not changed
        if self._has_too_many_left():
            self._pair_by_unique_values()
        self.was_cut_short = self._has_too_many_left()
        if self.lost and self.added and not self.was_cut_short:
            self._pair_by_likeness()
        self._pair_by_place()

    @property
    def is_reordered(self) -> bool:
        new_indexes = [self.pairs[index] for index in sorted(self.pairs)]
        return new_indexes != sorted(new_indexes)

    def _has_too_many_left(self) -> bool:
        return len(self.lost) * len(self.added) > MOST_PAIRS

    def _add(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Take these pairs in turn, but for those with an item that has a partner by then."""
        taken = set(self.pairs.values())
        for old_index, new_index in pairs:
            if old_index not in self.pairs and new_index not in taken:
                self.pairs[old_index] = new_index
                taken.add(new_index)
        self.lost = [index for index in self.lost if index not in self.pairs]
        self.added = [index for index in self.added if index not in taken]

    def _pair_equal_items(self) -> None:
        """Pair equal items, first those that keep their order, so that no copy of an item seems to have moved."""
        numbers: dict[Hashable, int] = {}
        old = [numbers.setdefault(comparison_key(item), len(numbers)) for item in self._old]
        new = [numbers.setdefault(comparison_key(item), len(numbers)) for item in self._new]
        in_order: list[tuple[int, int]] = []
        for block in Levenshtein.opcodes(old, new).as_matching_blocks():
            in_order += ((block.a + offset, block.b + offset) for offset in range(block.size))
        self._add(in_order)
        waiting: dict[int, deque[int]] = defaultdict(deque)
        for index in self.added:
            waiting[new[index]].append(index)
        self._add((index, waiting[old[index]].popleft()) for index in self.lost if waiting[old[index]])

    def _pair_by_unique_values(self) -> None:
        """Pair items that share values which no other item has, such as an id. That takes linear time."""
        old_owners = _sole_owners(self._old, self.lost)
        new_owners = _sole_owners(self._new, self.added)
        shared = Counter((index, new_owners[value]) for value, index in old_owners.items() if value in new_owners)
        self._add(pair for pair, _ in shared.most_common())

    def _pair_by_likeness(self) -> None:
        old = [self._old[index] for index in self.lost]
        new = [self._new[index] for index in self.added]
        numbers: dict[Hashable, int] = {}
        old_values = [sorted(numbers.setdefault(value, len(numbers)) for value in _values_of(item)) for item in old]
        new_values = [sorted(numbers.setdefault(value, len(numbers)) for value in _values_of(item)) for item in new]
        by_values = process.cdist(old_values, new_values, scorer=Indel.normalized_similarity, dtype=np.float64)
        by_text = similarities(list(map(_text_of, old)), list(map(_text_of, new)))
        are_alike = (by_values >= _LEAST_SHARE_OF_VALUES) | (by_text >= _LEAST_SHARE_OF_TEXT)
        # Squared, so that one close pair outweighs two loose ones.
        best = assign_by_place(np.where(are_alike, (by_values + by_text) ** 2, 0.0))
        self._add((self.lost[row], self.added[column]) for row, column in best if are_alike[row, column])

    def _pair_by_place(self) -> None:
        """Pair the items that follow the same pair on both sides, where the two sides have as many of them."""
        old_runs = _runs_after(self.lost, {index: index for index in self.pairs})
        new_runs = _runs_after(self.added, {new_index: old_index for old_index, new_index in self.pairs.items()})
        pairs: list[tuple[int, int]] = []
        for before, run in old_runs.items():
            if len(run) == len(new_runs.get(before, ())):
                pairs += zip(run, new_runs[before], strict=True)
        self._add(pairs)


def _values_of(item: object) -> list[Hashable]:
    return [(path, comparison_key(value)) for path, value in leaves(item)]


def _text_of(item: object) -> str:
    """Return the start of an item's values as one text, whatever the order of its keys."""
    in_order = sorted(leaves(item), key=lambda leaf: str(leaf[0]))
    return " ".join(str(value) for _, value in in_order).casefold()[:_SAMPLE_CHARS]


def _sole_owners(items: Sequence[object], indexes: list[int]) -> dict[Hashable, int]:
    """Return for each value that only one of these items has the index of that item."""
    owners = defaultdict(list)
    for index in indexes:
        for value in _values_of(items[index]):
            owners[value].append(index)
    return {value: own[0] for value, own in owners.items() if len(own) == 1}


def _runs_after(unpaired: list[int], pair_at: dict[int, int]) -> dict[int | None, list[int]]:
    """Return the runs of unpaired indexes, each by the pair before it, or by None at the start of the list."""
    runs: dict[int | None, list[int]] = {}
    run: list[int] = []
    for index in unpaired:
        if not run or run[-1] != index - 1:
            run = runs[pair_at.get(index - 1)] = []
        run.append(index)
    return runs

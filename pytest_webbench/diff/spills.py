"""Tables that have spilled some of their text, or have taken in text from around them.

Such a pair is aligned as running text, since by row and column that text would be called lost here and added there.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from .characters import words_in
from .flat import Flat
from .lines import without
from .tables import TableComparison

_TELLING_PAIRS = 3  # of neighbouring words; fewer tell only if they are whole rows

WordPairs = Counter[tuple[str, str]]


class Spills:
    def __init__(self, old: Flat, new: Flat, tables: list[TableComparison]) -> None:
        self._old, self._new = old, new
        self._segments = [segment for table in tables for segment in table.segments]

    @cached_property
    def _outside(self) -> tuple[WordPairs, WordPairs]:
        """What only the old side has outside the tables, and what only the new one has."""
        old = _word_pairs(self._old, without(self._old.whole, (segment.old for segment in self._segments)))
        new = _word_pairs(self._new, without(self._new.whole, (segment.new for segment in self._segments)))
        return old - new, new - old

    def has_spilled(self, table: TableComparison) -> bool:
        for difference in table.differences:
            least = 1 if difference.cause in ("table row lost", "table row added") else _TELLING_PAIRS
            lost, added = _joined_pairs(self._old, difference.lost), _joined_pairs(self._new, difference.added)
            if lost.total() >= least and _is_mostly_in(lost, self._outside[1]):
                return True
            if added.total() >= least and _is_mostly_in(added, self._outside[0]):
                return True
        return False


def _word_pairs(flat: Flat, stretches: Iterable[range]) -> WordPairs:
    pairs: WordPairs = Counter()
    for stretch in stretches:
        pairs.update(pairwise(words_in(flat.key_of(stretch))))
    return pairs


def _joined_pairs(flat: Flat, cells: list[range]) -> WordPairs:
    return Counter(pairwise(words_in(" ".join(map(flat.key_of, cells)))))


def _is_mostly_in(pairs: WordPairs, others: WordPairs) -> bool:
    return 2 * (pairs & others).total() > pairs.total()

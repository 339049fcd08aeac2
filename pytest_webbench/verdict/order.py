"""Which pieces of a judge's text an output has put out of order, that an earlier one had in order."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..diff.align.sequences import PrefixMaximum, ranks_of
from ..diff.flat import Marks
from ..diff.ranges import PositionMap
from ..faults.model import Faults

FixesOrder = Callable[[int, int], bool]  # whether the judge is sure of the order of two of its positions


class _SharedText(NamedTuple):
    """Text that the judge and both outputs have, with its start in each."""

    judge: int
    before: int
    after: int
    size: int


class Disorder:
    """The text that is in order `before` and not `after`. `kept` leads from the one output to the other."""

    def __init__(self, before: Faults, after: Faults, kept: PositionMap) -> None:
        fixes_order = before.judge.is_sure_of_order
        pieces = list(_pieces(before, after, kept))
        mirrored = [piece._replace(before=-piece.before, after=-piece.after) for piece in reversed(pieces)]
        indexes = set(_overtakers(pieces, fixes_order))
        indexes.update(len(pieces) - 1 - index for index in _overtakers(mirrored, fixes_order))
        disordered = [pieces[index] for index in indexes]
        self._in_before = Marks.of([(piece.before, piece.before + piece.size, True) for piece in disordered])
        in_judge = Marks.of([(piece.judge, piece.judge + piece.size, True) for piece in disordered])
        self.faults = [fault for fault in after.comparison.differences if any(map(in_judge.within, fault.moved))]

    def touches(self, stretch: range) -> bool:
        """Whether a stretch of the earlier output has one of them."""
        return bool(self._in_before.within(stretch))


def _pieces(before: Faults, after: Faults, kept: PositionMap) -> Iterator[_SharedText]:
    """In the judge's order. A repeated text is left out where the three alignments disagree on its copies."""
    for earlier in before.to_output.matches:
        for later in after.to_output.within(earlier.old):
            start = earlier.new.start + later.old.start - earlier.old.start
            if kept.position(start) in (later.new.start, None):
                yield _SharedText(later.old.start, start, later.new.start, len(later.old))


def _overtakers(pieces: list[_SharedText], fixes_order: FixesOrder) -> Iterator[int]:
    """The index of each piece that rightly followed some other one before, and now precedes it."""
    ranks = ranks_of([piece.before for piece in pieces])
    ranks_after = ranks_of([piece.after for piece in pieces])
    latest = PrefixMaximum(len(ranks))
    for index, piece in enumerate(pieces):
        latest_of_predecessors, overtaken = latest.up_to(ranks[piece.before] - 1)
        if latest_of_predecessors > ranks_after[piece.after] and fixes_order(pieces[overtaken].judge, piece.judge):
            yield index
        latest.add(ranks[piece.before], (ranks_after[piece.after], index))

"""Weighing text that has moved."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from ..diff.align.sequences import PrefixMaximum, ranks_of
from ..diff.flat import Marks
from ..diff.model import Difference
from ..diff.ranges import Match, PositionMap, at
from ..faults.model import Faults
from ..faults.order import is_a_footnote
from .markup import MarkupWeigher
from .notes import Weight
from .pair import OutputPair, WeighedChange, gravest
from .text import TextWeigher

FixesOrder = Callable[[int, int], bool]  # whether the judge is sure of the order of two of its positions


class MoveWeigher:
    def __init__(self, pair: OutputPair, text: TextWeigher, markup: MarkupWeigher) -> None:
        self._pair, self._text, self._markup = pair, text, markup

    @cached_property
    def _new_disorder(self) -> "Disorder":
        return Disorder(self._pair.old, self._pair.new, self._pair.forward)

    @cached_property
    def _mended_disorder(self) -> "Disorder":
        return Disorder(self._pair.new, self._pair.old, self._pair.backward)

    def weigh(self, change: Difference) -> WeighedChange:
        """Weigh a move, together with any change of markup or of cells that goes with it."""
        judge, outputs = self._pair.judge, self._pair.change
        if is_a_footnote(judge, outputs.old, change.old) or is_a_footnote(judge, outputs.new, change.new):
            return WeighedChange(change, Weight.UNJUDGED)
        if any(map(self._new_disorder.touches, change.moved)):
            return WeighedChange(change, Weight.DAMAGE, None, self._new_disorder.faults)
        in_output = [part.new for stretch in change.moved for part in self._pair.forward.within(stretch)]
        parts = [self._markup.weigh(change)] if change.markup_changes else []
        if change.cell:  # a row that has moved may look like a changed one to the judge
            sides = [Match(stretch, at(0)) for stretch in change.moved]
            sides += [Match(at(0), stretch) for stretch in in_output]
            pieces = self._text.weigh_own_pieces([*sides, *change.holes])
            parts += [self._text.sum_up(change, [piece]) for piece in pieces]
        if any(map(self._mended_disorder.touches, in_output)):
            parts.append(WeighedChange(change, Weight.REPAIR))
        elif not change.cell:
            parts.append(WeighedChange(change, Weight.UNJUDGED))
        weight = gravest(part.weight for part in parts)
        return next((part for part in parts if part.weight == weight), WeighedChange(change, weight))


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
        flows: dict[object, list[_SharedText]] = defaultdict(list)
        for piece in _pieces(before, after, kept):
            flows[before.judge.flow_at(piece.judge)].append(piece)
        disordered = [piece for pieces in flows.values() for piece in _disordered(pieces, fixes_order)]
        self._in_before = Marks.of([(piece.before, piece.before + piece.size, True) for piece in disordered])
        self.in_judge = Marks.of([(piece.judge, piece.judge + piece.size, True) for piece in disordered])
        self.faults = [fault for fault in after.comparison.differences if any(map(self.in_judge.within, fault.moved))]

    def touches(self, stretch: range) -> bool:
        """Whether a stretch of the earlier output has one of them."""
        return bool(self._in_before.within(stretch))


def _disordered(pieces: list[_SharedText], fixes_order: FixesOrder) -> list[_SharedText]:
    mirrored = [piece._replace(before=-piece.before, after=-piece.after) for piece in reversed(pieces)]
    indexes = set(_overtakers(pieces, fixes_order))
    indexes.update(len(pieces) - 1 - index for index in _overtakers(mirrored, fixes_order))
    return [pieces[index] for index in indexes]


def _pieces(before: Faults, after: Faults, kept: PositionMap) -> Iterator[_SharedText]:
    """Yield the shared text in the judge's order, but for repeats on whose copies the three alignments disagree."""
    for earlier in before.to_output.matches:
        for later in after.to_output.within(earlier.old):
            for part in before.judge.parts_by_flow(later.old):
                start = earlier.new.start + part.start - earlier.old.start
                start_after = later.new.start + part.start - later.old.start
                if kept.position(start) in (start_after, None):
                    yield _SharedText(part.start, start, start_after, len(part))


def _overtakers(pieces: list[_SharedText], fixes_order: FixesOrder) -> Iterator[int]:
    """Yield the index of each piece that rightly followed some other one before, and now precedes it."""
    ranks = ranks_of([piece.before for piece in pieces])
    ranks_after = ranks_of([piece.after for piece in pieces])
    latest = PrefixMaximum(len(ranks))
    for index, piece in enumerate(pieces):
        latest_of_predecessors, overtaken = latest.up_to(ranks[piece.before] - 1)
        if latest_of_predecessors > ranks_after[piece.after] and fixes_order(pieces[overtaken].judge, piece.judge):
            yield index
        latest.add(ranks[piece.before], (ranks_after[piece.after], index))

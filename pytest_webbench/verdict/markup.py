"""Weighing changes of markup, of gaps and of a table's shape."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

from msgspec.structs import replace

from ..diff.flat import NO_MARKS, Marks
from ..diff.model import Difference, MarkupChange
from ..diff.ranges import Match
from ..faults.markup import by_block, with_only
from ..faults.model import marked_parts, marks_of
from .notes import Weight
from .own_markup import TABLE, OwnMarkupFault, family_of, own_markup_faults
from .pair import OutputPair, WeighedChange, gravest
from .text import TextWeigher, WeighedPiece


class MarkupWeigher:
    def __init__(self, pair: OutputPair, text: TextWeigher) -> None:
        self._pair, self._text = pair, text

    @cached_property
    def new_faults(self) -> list[OwnMarkupFault]:
        """The faults of markup that only the output has."""
        return list(own_markup_faults(self._pair.new, self._pair.old, self._pair.backward))

    @cached_property
    def _new(self) -> dict[str, Marks]:
        return _by_family(self.new_faults)

    @cached_property
    def _mended(self) -> dict[str, Marks]:
        mended = own_markup_faults(self._pair.old, self._pair.new, self._pair.forward)
        return _by_family(own for own in mended if own.fault.certainty.can_be_mended)

    def weigh(self, change: Difference) -> WeighedChange:
        """Weigh a change: damage if it brings any fault, and a repair if each of its parts mends one."""
        new_faults: list[OwnMarkupFault] = []
        for markup in change.markup_changes:
            new_faults += (own for _, own in marked_parts(self._new[family_of(markup.name)], markup.new))
        if new_faults:
            faults = [own.fault.difference for own in new_faults]
            if any(family_of(markup.name) == TABLE for markup in change.markup_changes):  # the rest of it may be right
                change = replace(change, words=min(change.words, sum(fault.words for fault in faults)))
            return WeighedChange(change, Weight.DAMAGE, new_faults[0].in_judge, faults)
        weights: list[Weight] = []
        in_tables: list[WeighedPiece] = []
        for markup in change.markup_changes:
            if self._mends(markup):
                weights.append(Weight.REPAIR)
            elif family_of(markup.name) == TABLE:  # the judge may see the same as cells that are out of place
                pieces = self._text.weigh_own_pieces([Match(markup.old, markup.new)])
                weights.append(gravest(it.weight for it in pieces))
                in_tables += pieces
            else:
                weights.append(Weight.UNJUDGED)
        if Weight.DAMAGE in weights:
            return self._text.sum_up(change, in_tables)
        return WeighedChange(change, gravest(weights))

    def weigh_in_parts(self, change: Difference) -> list[WeighedChange]:
        """Weigh a change. One that mends some places and is unjudged in others is cut into those parts."""
        whole = self.weigh(change)
        if whole.weight != Weight.UNJUDGED or change.cell or change.moved:
            return [whole]
        parts = (part for markup in change.markup_changes for part in by_block(self._pair.change.old, markup))
        runs = [list(run) for _, run in groupby(parts, self._mends)]
        if len(runs) == 1:
            return [whole]
        return [self.weigh(with_only(self._pair.change, change, run)) for run in runs]

    def _mends(self, markup: MarkupChange) -> bool:
        """Whether the snapshot's markup is wrong, and the output's better, on at least half of a stretch."""
        mended = sum(len(part) for part, _ in marked_parts(self._mended[family_of(markup.name)], markup.old))
        return mended > 0 and 2 * mended >= len(markup.old)


def _by_family(faults: Iterable[OwnMarkupFault]) -> dict[str, Marks]:
    """Return faults as marks on their output, for each family of markup."""
    stretches = defaultdict(list)
    for own in faults:
        stretches[family_of(own.change.name)].append((own.in_output, own))
    return defaultdict(lambda: NO_MARKS, {family: marks_of(parts) for family, parts in stretches.items()})

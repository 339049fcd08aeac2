"""Faults of markup that no change shows, because the text under them or beside them has changed as well.

A mended word may have lost its link, and a removed advert may have taken a break with it.
"""

from collections.abc import Iterator
from itertools import chain

from ..diff import Comparison
from ..diff.characters import BREAK
from ..diff.model import CODE_LAYOUT, Difference, MarkupChange
from ..diff.ranges import Match, PositionMap
from .faults import GAPS, Faults


class Relapses:
    def __init__(self, before: Faults, after: Faults, change: Comparison) -> None:
        self._before, self._after, self._kept = before, after, change.alignment.forward
        self._weighed = Faults(change)  # by position in the snapshot
        self._to_snapshot = PositionMap(map(Match.swapped, before.text_to_judge.matches))

    def find(self) -> Iterator[Difference]:
        """The output's faults at which the snapshot had just what the judge has."""
        for fault in self._after.comparison.differences:
            if any(map(self._is_a_relapse, self._after.evidence(fault))):
                yield fault

    def _is_a_relapse(self, fact: MarkupChange) -> bool:
        if fact.name in (*GAPS, CODE_LAYOUT):
            return self._had_the_gap(fact)
        snapshot, output = self._before.output, self._after.output
        if fact.name not in snapshot.marks and fact.name not in output.marks:
            return False
        # A misspelt word may be known by its likeness to the judge's, or to the output's.
        for part in chain(self._to_snapshot.within(fact.old), self._weighed.text_to_judge.within(fact.new)):
            position = part.new.start
            if snapshot.mark(fact.name, position) == fact.old_value and self._kept.position(position) is None:
                return True
        return False

    def _had_the_gap(self, fact: MarkupChange) -> bool:
        previous = self._to_snapshot.position(fact.old.start - len(fact.old_value) - 1)
        position = self._to_snapshot.position(fact.old.start)
        if previous is None or position is None or self._is_weighed(fact.name, position):
            return False
        snapshot = self._before.output
        between = (
            snapshot.text[previous + 1 : position] if previous < position else snapshot.gap_before(position) or BREAK
        )
        if fact.name == CODE_LAYOUT:
            return BREAK in between and BREAK in fact.old_value and BREAK not in fact.new_value
        gap = GAPS[fact.name]
        return bool(gap.search(between)) == bool(gap.search(fact.old_value)) and self._kept.position(position) in (
            None,
            fact.new.start,
        )

    def _is_weighed(self, name: str, position: int) -> bool:
        return any(self._weighed.located(name, range(position, position + 1)))

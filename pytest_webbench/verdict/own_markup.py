"""The faults of markup and gaps that one output has and another has not."""

from collections.abc import Iterator
from typing import NamedTuple

from ..diff.characters import BREAK, CELL, word_count
from ..diff.classify.marks import BLOCK_STARTS
from ..diff.flat import Flat
from ..diff.model import (
    BREAKS,
    CELLS,
    CODE_LAYOUT,
    CODE_TEXT,
    GAP_PROPERTIES,
    SPACING,
    TABLE_PROPERTIES,
    Difference,
    MarkupChange,
)
from ..diff.ranges import Match, PositionMap, uncovered_parts
from ..faults.model import Fault, Faults, marked_parts

GAP, TABLE = "gap", "table"
_FAMILIES = {**dict.fromkeys(GAP_PROPERTIES, GAP), **dict.fromkeys((*TABLE_PROPERTIES, CELLS), TABLE), **BLOCK_STARTS}


class OwnMarkupFault(NamedTuple):
    """A part of a fault of markup, where the other output is nearer to the judge."""

    change: MarkupChange  # from the judge to the output
    in_output: range
    in_other: range
    in_judge: range
    fault: Fault

    def as_change_from(self, other: Flat) -> Difference:
        """Return it as a difference from the other output, so that its message quotes that and not the judge."""
        change = self.change
        value = other.gap_before(self.in_other.start) if change.name in GAP_PROPERTIES else change.old_value
        markup = MarkupChange(change.name, self.in_other, self.in_output, value, change.new_value)
        words = max(1, word_count(other.key_of(self.in_other)))
        cause = self.fault.difference.cause
        return Difference(cause=cause, old=self.in_other, new=self.in_output, words=words, markup_changes=[markup])


def family_of(name: str) -> str:
    """Return the name of a kind of markup, or of its group where two comparisons may call one thing differently."""
    return _FAMILIES.get(name, name)


def own_markup_faults(own: Faults, other: Faults, to_other: PositionMap) -> Iterator[OwnMarkupFault]:
    """Yield where the `own` output's markup is further from the judge's. `to_other` leads from it to the other output."""
    for change, fault in own.markup_changes:
        for in_other in _better_parts(other, change):
            start, stop = in_other.old.start - change.old.start, in_other.old.stop - change.old.start
            in_output = change.new[start:stop] if len(change.new) == len(change.old) else change.new
            counterparts = [in_other.new.start]
            if change.name in GAP_PROPERTIES and (kept := to_other.position(in_output.start)) is not None:
                counterparts.append(kept)  # a repeated copy has a break before it only by standing apart
            if not any(_is_alike(change.name, own.output, in_output.start, other.output, at) for at in counterparts):
                yield OwnMarkupFault(change, in_output, in_other.new, in_other.old, fault)


def _better_parts(other: Faults, change: MarkupChange) -> Iterator[Match]:
    """Yield the text under some wrong markup that the other output has with better markup, be it misspelt."""
    in_other = marked_parts(other.wrong_markup(change.name), change.old)
    as_wrong = [part for part, theirs in in_other if _degree(theirs) >= _degree(change)]
    if change.name == BREAKS and BREAK not in change.new_value:  # words that run together lack the break too
        as_wrong += (part for part, _ in marked_parts(other.wrong_markup(SPACING), change.old))
    for better in filter(None, map(other.judge.flat.trimmed, uncovered_parts(change.old, as_wrong))):
        yield from other.to_output.within(better)
        yield from other.misspelt.within(better)


def _degree(change: MarkupChange) -> int:
    """Return how wrong some markup is. That of the right kind is better than none, but a link to the wrong place is not."""
    if change.old_value and change.new_value and change.name != "link":
        return 1
    return 2


def _is_alike(name: str, output: Flat, position: int, other: Flat, other_position: int) -> bool:
    """Whether two outputs have the same markup at two positions, so that only their alignments can differ there."""
    if name in (*TABLE_PROPERTIES, CODE_TEXT, "tex", "footnote mark"):
        return False
    if name not in GAP_PROPERTIES:
        return bool(output.mark(name, position) == other.mark(name, other_position))
    gap, other_gap = output.gap_before(position), other.gap_before(other_position)
    if name == CODE_LAYOUT:
        return gap == other_gap
    return other_position > 0 and _kind_of_gap(gap) == _kind_of_gap(other_gap)


def _kind_of_gap(gap: str) -> tuple[bool, bool, bool]:
    return bool(gap), BREAK in gap, CELL in gap

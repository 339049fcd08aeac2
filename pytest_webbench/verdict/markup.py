"""The faults of markup and gaps that one output has and another has not."""

from collections.abc import Iterator
from typing import NamedTuple

from ..diff.characters import BREAK, CELL
from ..diff.classify.marks import BLOCK_STARTS
from ..diff.flat import Flat
from ..diff.model import CELLS, CODE_LAYOUT, CODE_TEXT, GAP_PROPERTIES, TABLE_PROPERTIES, MarkupChange
from ..diff.ranges import PositionMap, uncovered_parts
from ..faults.model import Fault, Faults, marked_parts

GAP, TABLE = "gap", "table"
_FAMILIES = {**dict.fromkeys(GAP_PROPERTIES, GAP), **dict.fromkeys((*TABLE_PROPERTIES, CELLS), TABLE), **BLOCK_STARTS}


class OwnMarkupFault(NamedTuple):
    """A part of a fault of markup, where the other output is nearer to the judge."""

    family: str
    in_output: range
    in_judge: range
    fault: Fault


def family_of(name: str) -> str:
    """Return the name of a kind of markup, or of its group where two comparisons may call one thing differently."""
    return _FAMILIES.get(name, name)


def own_markup_faults(own: Faults, other: Faults, to_other: PositionMap) -> Iterator[OwnMarkupFault]:
    """Yield where the `own` output's markup is further from the judge's. `to_other` leads from it to the other output."""
    for change, fault in own.markup_changes:
        as_wrong = [
            part
            for part, theirs in marked_parts(other.wrong_markup(change.name), change.old)
            if _degree(theirs) >= _degree(change)
        ]
        for in_judge in uncovered_parts(change.old, as_wrong):
            for theirs in (*other.to_output.within(in_judge), *other.misspelt.within(in_judge)):
                part = own.judge.flat.trimmed(theirs.old)
                if not part:
                    continue
                in_output = change.new
                if len(change.new) == len(change.old):
                    in_output = change.new[part.start - change.old.start : part.stop - change.old.start]
                counterparts = (theirs.new.start + part.start - theirs.old.start, to_other.position(in_output.start))
                if not any(
                    _is_alike(change.name, own.output, in_output.start, other.output, position)
                    for position in counterparts
                ):
                    yield OwnMarkupFault(family_of(change.name), in_output, part, fault)


def _degree(change: MarkupChange) -> int:
    """Return how wrong some markup is. That of the right kind is better than none, but a link to the wrong place is not."""
    if change.old_value and change.new_value and change.name != "link":
        return 1
    return 2


def _is_alike(name: str, output: Flat, position: int, other: Flat, other_position: int | None) -> bool:
    """Whether two outputs have the same markup at two positions, so that only their alignments can differ there."""
    if other_position is None or name in (*TABLE_PROPERTIES, CODE_TEXT, "tex", "footnote mark"):
        return False
    if name not in GAP_PROPERTIES:
        return bool(output.mark(name, position) == other.mark(name, other_position))
    gap, other_gap = output.gap_before(position), other.gap_before(other_position)
    if name == CODE_LAYOUT:
        return gap == other_gap
    return other_position > 0 and (bool(gap), BREAK in gap, CELL in gap) == (
        bool(other_gap),
        BREAK in other_gap,
        CELL in other_gap,
    )

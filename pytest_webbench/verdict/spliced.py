"""New faults of text that lie in no change, because the alignment of the two outputs has spliced them from other text.

If a snapshot has a paragraph twice and the output once with a flaw, the output may be aligned with the first half of one
copy and the second half of the other. The changes then only remove a repeat.
"""

from collections.abc import Iterator

from ..diff.characters import word_count
from ..diff.model import Difference
from ..diff.places import Places
from ..diff.ranges import Match, at, extent
from ..faults.model import Fault, Faults, marked_parts
from .notes import Weight
from .pair import OutputPair, WeighedChange

_NEIGHBOURS = 2  # words on each side of a fault that the snapshot must have too, if nothing has changed there


def spliced_faults(pair: OutputPair) -> Iterator[WeighedChange]:
    """Yield each such fault of the output as damage, in the form of a change from the snapshot."""
    old, new = pair.old, pair.new
    places = Places(new.output)
    for fault in new.listed:
        if fault.is_by_count or fault.difference.markup_changes:
            continue
        for hole in fault.difference.holes:
            in_snapshot = _in_snapshot(pair, hole)
            if in_snapshot is None:
                continue
            phrase = new.output.key_of(places.around(hole.new, _NEIGHBOURS, _NEIGHBOURS))
            if new.output.key.count(phrase) > old.output.key.count(phrase):
                change = _as_change(old, new, fault, Match(in_snapshot, hole.new))
                yield WeighedChange(change, Weight.DAMAGE, fault.difference.old, [fault.difference])
                break


def _in_snapshot(pair: OutputPair, hole: Match) -> range | None:
    """Return the snapshot's right text at a hole of the output, if no change shows the hole. Else return None."""
    old, new = pair.old, pair.new
    if hole.old:
        right = [match.new for match in old.to_output.within(hole.old)]
        is_kept = all(any(pair.forward.within(stretch)) for stretch in right)
        if right and is_kept and not _lacks_the_same(old, hole.old):
            return extent(right)
        return None
    counterpart = next(pair.backward.within(hole.new), None)
    if not counterpart or any(new.to_judge.within(hole.new)):
        return None
    if _has_surplus_in_the_same_place(old, new, hole, counterpart.new):
        return None
    place, _ = old.to_output.neighbours(hole.old.start, len(old.output.text))
    return at(place)


def _lacks_the_same(old: Faults, lost: range) -> bool:
    """Whether the snapshot lacks such a text in the same block, of which each alignment may have blamed another copy."""
    judge = old.judge
    text = judge.flat.key_of(lost)
    return any(text in judge.flat.key_of(part) for part, _ in marked_parts(old.missing, judge.block_at(lost.start)))


def _has_surplus_in_the_same_place(old: Faults, new: Faults, hole: Match, counterpart: range) -> bool:
    """Whether the snapshot's copy of a surplus text is unmatched too, with none of the judge's kept text in between."""
    if any(old.to_judge.within(counterpart)):
        return False
    own_place, _ = new.to_judge.neighbours(hole.new.start, 0)
    other_place, _ = old.to_judge.neighbours(counterpart.start, 0)
    between = range(*sorted((own_place, other_place)))
    return not any(any(new.to_output.within(match.old)) for match in old.to_output.within(between))


def _as_change(old: Faults, new: Faults, fault: Fault, hole: Match) -> Difference:
    if hole.old and hole.new:
        cause = "text changed"
    elif hole.old:
        cause = "text lost"
    else:
        cause = "text repeated" if fault.difference.kind == "duplication" else "text added"
    words = max(word_count(old.output.key_of(hole.old)), word_count(new.output.key_of(hole.new)))
    return Difference(cause=cause, old=hole.old, new=hole.new, holes=[hole], words=words)

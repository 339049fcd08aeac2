"""The faults of markup, gaps and order, on text that an output has of its source."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from ..diff import Comparison
from ..diff.causes import DOUBTFUL_CAUSES
from ..diff.characters import BREAK, CELL, word_count
from ..diff.classify.gaps import has_image, is_beside_display
from ..diff.classify.marks import BLOCK_MARKS
from ..diff.flat import Flat
from ..diff.model import BREAKS, SPACING, Difference, MarkupChange
from ..diff.ranges import Match, PositionMap, by_new, extent
from ..sources.model import Role, SourceText
from .model import Certainty, Fault


def markup_faults(source: SourceText, comparison: Comparison, matches: Sequence[Match]) -> Iterator[Fault]:
    """Yield the differences of markup that the source is sure of. `matches` is the text that the output has of it."""
    to_output = PositionMap(matches)
    for difference in comparison.differences:
        if difference.moved or difference.cause in DOUBTFUL_CAUSES:
            continue
        sure = [change for change in difference.markup_changes if _is_wrong(source, difference, change, to_output)]
        if sure:
            yield Fault(_with_only(comparison, difference, sure), _certainty(source, sure[0]))
    for difference in _gaps_lost_with_text(source, comparison.new, matches):
        yield Fault(difference, _certainty(source, difference.markup_changes[0]))


def _is_wrong(source: SourceText, difference: Difference, change: MarkupChange, to_output: PositionMap) -> bool:
    if difference.holes and not change.old_value:  # the source types a sign that the output has made markup of
        return False
    is_on_kept_text = not change.old or any(to_output.within(change.old))
    return is_on_kept_text and source.is_sure_of(change)


def _certainty(source: SourceText, change: MarkupChange) -> Certainty:
    """Return how sure a fault of markup is. Outside the content, only words that run together are listed."""
    if source.role_at(change.old.start) is Role.CONTENT or change.name == SPACING:
        return Certainty.SURE
    return Certainty.MINOR


def _with_only(comparison: Comparison, difference: Difference, changes: list[MarkupChange]) -> Difference:
    """Return a difference cut down to some of its changes of markup."""
    if len(changes) == len(difference.markup_changes) or difference.cell:
        return replace(difference, markup_changes=changes)
    old, new = extent(change.old for change in changes), extent(change.new for change in changes)
    return replace(difference, old=old, new=new, markup_changes=changes, words=word_count(comparison.old.key_of(old)))


def _gaps_lost_with_text(source: SourceText, output: Flat, matches: Sequence[Match]) -> Iterator[Difference]:
    """Yield the places where an output runs two texts together, whose gap it has dropped with what stood between."""
    flat = source.flat
    for previous, following in pairwise(sorted(matches, key=by_new)):
        skipped = range(previous.old.stop, following.old.start)
        gap = range(previous.new.stop, following.new.start)
        if not flat.trimmed(skipped) or output.trimmed(gap) or has_image(output, gap) or is_beside_display(output, gap):
            continue
        old_gap, new_gap = flat.gap_before(following.old.start), output.text_of(gap)
        first = Match.of(following.old.start, following.new.start)
        if (
            old_gap
            and not new_gap
            and _are_letters(output.text[gap.start - 1 : gap.start + 1], flat.gap_after(skipped.start))
        ):
            change, cause = MarkupChange(SPACING, *first, old_gap, new_gap), "words glued together"
        elif BREAK in old_gap and new_gap == " " and _are_plain_lines(flat, output, previous, following):
            change, cause = MarkupChange(BREAKS, *first, old_gap, new_gap), "break lost"
        else:
            continue
        if source.is_sure_of(change):
            yield Difference(cause=cause, old=first.old, new=first.new, words=1, markup_changes=[change])


def _are_letters(joint: str, gap_after_first: str) -> bool:
    """Whether two characters that the output joins must stand apart: the first ends a word in the source."""
    return (
        bool(gap_after_first) and joint.isascii() and joint[-1].isalnum() and (joint[0].isalnum() or joint[0] in ".!?")
    )


def _are_plain_lines(source: Flat, output: Flat, previous: Match, following: Match) -> bool:
    """Whether two texts are lines of their own in the source, and no other markup accounts for their break."""
    if output.is_plain or not source.closes_line(previous.old.stop) or CELL in source.gap_after(previous.old.stop):
        return False
    return not any(
        source.mark(name, position) for name in BLOCK_MARKS for position in (previous.old.start, following.old.start)
    )


def order_faults(source: SourceText, comparison: Comparison, to_source: PositionMap) -> Iterator[Fault]:
    """Yield the passages that are out of an order which the source is sure of."""
    for difference in comparison.differences:
        if not difference.moved or not any(to_source.within(difference.new)):
            continue
        start = difference.moved[0].start
        before, _ = to_source.neighbours(difference.new.start, len(source.flat.text))
        _, after = to_source.neighbours(difference.new.stop, len(source.flat.text))
        passed = [position for position in (before - 1,) if position > start]
        passed += [position for position in (after,) if position < start]
        if difference.cell:
            passed = [difference.moved[-1].stop - 1]
        passed = [position for position in passed if source.is_sure_of_order(*sorted((start, position)))]
        if not passed:
            continue
        is_content = all(source.role_at(position) is Role.CONTENT for position in (start, *passed))
        changes = list(filter(source.is_sure_of, difference.markup_changes))
        yield Fault(replace(difference, markup_changes=changes), Certainty.SURE if is_content else Certainty.MINOR)

"""The faults of markup, gaps and order, on text that an output has of its source."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from ..diff import Comparison
from ..diff.causes import DOUBTFUL_CAUSES
from ..diff.characters import BREAK, CELL, SPACE, word_count
from ..diff.classify.gaps import has_image, is_beside_display
from ..diff.classify.marks import BLOCK_MARKS
from ..diff.flat import TYPED_SCRIPT, Flat
from ..diff.model import BREAKS, GAP_PROPERTIES, SPACING, Difference, MarkupChange
from ..diff.parts import is_a_guessed_gap
from ..diff.ranges import Match, PositionMap, at, by_new, extent
from ..diff.unrendered import number_changes
from ..sources.model import ReferenceText, Role, SourceText
from .model import Certainty, Fault

_NOT_IN_MARKDOWN = ("underline", "mark", "ruby")
_BROKEN_WORD = re.compile(r"[-\u2010]\s+")
_TYPED_MARKER = re.compile(r"(?:[^\w\s]|o|\d[\d.]*|(?:\w+ )?[(\[]?[\w.]{1,8}[.):\]])\s*")  # as in `•`, `2.1` or `(a)`


def markup_faults(source: SourceText, comparison: Comparison, matches: Sequence[Match]) -> Iterator[Fault]:
    """Yield the differences of markup that the source is sure of. `matches` is the text that the output has of it."""
    to_output = PositionMap(matches)
    for difference in comparison.differences:
        if difference.moved or difference.cause in DOUBTFUL_CAUSES:
            continue
        changes = difference.markup_changes
        if source.has_boxes:  # what it is sure of differs from block to block
            changes = [part for change in changes for part in by_block(comparison.old, change)]
        sure = [change for change in changes if _is_wrong(source, difference, change, to_output)]
        if source.has_boxes:
            sure = [change for change in sure if not _is_emphasis_as_a_heading(comparison.new, change)]
        elif not source.has_markup:
            sure = [change for change in sure if not _is_item_in_another_form(comparison, change)]
        if not sure:
            continue
        certainty = _certainty(source, sure[0])
        if source.has_boxes and sure[0].name == "sup" and not sure[0].new_value:
            yield _lowered_mark(comparison, with_only(comparison, difference, sure), certainty)
        else:
            yield Fault(with_only(comparison, difference, sure), certainty)
    if source.has_boxes:
        yield from _items_run_on(comparison, to_output)
    yield from unnamed_gaps(source, comparison, matches)
    yield from wrong_numbers(source, comparison, matches)


def _items_run_on(comparison: Comparison, to_output: PositionMap) -> Iterator[Fault]:
    """Yield the items that an output has inside the one before, with their markers as text, as in `water 2.Mill`."""
    source, output = comparison.old, comparison.new
    to_source = PositionMap(map(Match.swapped, to_output.matches))
    for start, _, item in source.marked("item", source.whole):
        position = to_output.position(start)
        if position is None or output.mark("item", position) or not output.mark("list", position):
            continue
        marker = output.trimmed(to_source.unmatched_around(position, len(output.text)))
        if marker and _TYPED_MARKER.fullmatch(output.text_of(marker)):
            first = Match.of(start, position)
            change, hole = MarkupChange("item", *first, item, None), Match(at(start), marker)
            yield Fault(
                Difference(
                    cause="list items merged",
                    old=first.old,
                    new=first.new,
                    words=1,
                    holes=[hole],
                    markup_changes=[change],
                )
            )


def by_block(flat: Flat, change: MarkupChange) -> list[MarkupChange]:
    """Return a change of markup cut into a part for each block or cell of its old side."""
    lines = flat.lines_in(change.old)
    if len(lines) < 2 or len(change.old) != len(change.new):
        return [change]
    shift = change.new.start - change.old.start
    return [change._replace(old=line, new=range(line.start + shift, line.stop + shift)) for line in lines]


def wrong_numbers(judge: SourceText, comparison: Comparison, matches: Sequence[Match]) -> Iterator[Fault]:
    """Yield the list items whose written number is wrong, although a renderer would count them as the judge does."""
    to_output = PositionMap(matches)
    changes = (change for difference in comparison.differences for change in difference.markup_changes)
    renumbered = {change.old.start for change in changes if change.name == "item"}
    for difference in number_changes(comparison.alignment):
        (change,) = difference.markup_changes
        if change.old.start not in renumbered and any(to_output.within(change.old)) and judge.is_sure_of(change):
            yield Fault(difference, _certainty(judge, change))


def _is_wrong(source: SourceText, difference: Difference, change: MarkupChange, to_output: PositionMap) -> bool:
    if difference.holes and not change.old_value:  # the source types a sign that the output has made markup of
        return False
    is_on_kept_text = not change.old or any(to_output.within(change.old))
    return is_on_kept_text and source.is_sure_of(change)


def _is_emphasis_as_a_heading(output: Flat, change: MarkupChange) -> bool:
    """Return whether italics are lost in a heading of the output, which is then what the page sets apart by them."""
    return change.name == "italic" and not change.new_value and bool(output.mark("heading", change.new.start))


def _is_item_in_another_form(comparison: Comparison, change: MarkupChange) -> bool:
    """Return whether a lost list item is a heading in the output, or has a typed marker before the source's text."""
    if change.name not in ("list", "item") or change.new_value:
        return False
    source, output = comparison.old, comparison.new
    start = comparison.alignment.forward.position(source.marks["list"].around(change.old.start).start)
    if start is None:
        start = change.new.start
    before = output.text[output.line_at(start).start : start]
    return bool(output.mark("heading", start) or _TYPED_MARKER.fullmatch(before))


def _lowered_mark(comparison: Comparison, difference: Difference, certainty: Certainty) -> Fault:
    """Return the fault of a mark that is no longer raised. It is minor, unless its digits have become part of a word."""
    change, output = difference.markup_changes[0], comparison.new
    before = output.text[change.new.start - 1 : change.new.start]
    if change.old_value != TYPED_SCRIPT or not before.strip() or before in "[(^{":
        return Fault(difference, Certainty.MINOR)
    fused = MarkupChange(SPACING, change.old[:1], change.new[:1], SPACE, "")
    return Fault(replace(difference, markup_changes=[*difference.markup_changes, fused]), certainty)


def _certainty(source: SourceText, change: MarkupChange) -> Certainty:
    """Return how sure a fault of markup is. Outside the content, only glued words and a flattened title are listed."""
    if change.name in _NOT_IN_MARKDOWN:
        return Certainty.MINOR
    position = change.old.start
    is_at_a_row = (
        source.has_boxes and change.name == BREAKS and any(map(source.flat.table_at, (position - 2, position)))
    )
    if is_at_a_row or (
        change.name == SPACING and source.touches_a_raised_mark(position)
    ):  # a larger fault goes with it
        return Certainty.MINOR
    role = source.role_at(position)
    is_a_lost_heading = change.name == "heading" and change.old_value and not change.new_value
    is_a_title = is_a_lost_heading and role is Role.OPTIONAL and not source.regions.at(position)
    if role is Role.CONTENT or change.name == SPACING or is_a_title:
        return Certainty.SURE
    return Certainty.MINOR


def with_only(comparison: Comparison, difference: Difference, changes: list[MarkupChange]) -> Difference:
    """Return a difference cut down to some of its changes of markup."""
    if changes == difference.markup_changes or difference.cell:
        return replace(difference, markup_changes=changes)
    old, new = extent(change.old for change in changes), extent(change.new for change in changes)
    return replace(difference, old=old, new=new, markup_changes=changes, words=word_count(comparison.old.key_of(old)))


def unnamed_gaps(judge: SourceText, comparison: Comparison, matches: Sequence[Match]) -> Iterator[Fault]:
    """Yield the wrong gaps that no difference names, since text or markup is lost around them as well."""
    flat, output, to_output = comparison.old, comparison.new, PositionMap(matches)
    named = {
        change.new.start
        for difference in comparison.differences
        for change in difference.markup_changes
        if change.name in GAP_PROPERTIES
    }
    for previous, following in pairwise(sorted(matches, key=by_new)):
        gap = Match(range(previous.old.stop, following.old.start), range(previous.new.stop, following.new.start))
        if is_a_guessed_gap(output, gap.new.stop):
            continue
        if (
            gap.old.start == gap.old.stop
            and judge.breaks_a_word_at(gap.old.start)
            and _BROKEN_WORD.fullmatch(output.text_of(gap.new))
        ):
            yield _broken_word(output, gap)
        if not gap.old or output.trimmed(gap.new) or gap.new.stop in named:
            continue
        if has_image(output, gap.new) or is_beside_display(output, gap.new) or is_beside_display(flat, gap.old):
            continue
        if not (cause := _cause_of_gap(flat, output, gap)):
            continue
        if comparison.alignment.word_breaks.is_respelled(flat, output, gap):
            continue
        first = Match.of(following.old.start, following.new.start)
        name = SPACING if cause == "words glued together" else BREAKS
        change = MarkupChange(name, *first, flat.gap_before(first.old.start), output.text_of(gap.new))
        if judge.is_sure_of(change):
            is_part_of_another = any(
                flat.mark(block, edge) for block in BLOCK_MARKS for edge in (gap.old.start - 1, gap.old.stop)
            )
            is_of_disorder = judge.has_boxes and _skips_its_own_flow(judge, gap.old, to_output)
            is_minor = name == BREAKS and (is_part_of_another or is_of_disorder)
            certainty = Certainty.MINOR if is_minor or isinstance(judge, ReferenceText) else _certainty(judge, change)
            yield Fault(
                Difference(cause=cause, old=first.old, new=first.new, words=1, markup_changes=[change]), certainty
            )


def _skips_its_own_flow(source: SourceText, gap: range, to_output: PositionMap) -> bool:
    """Return whether an output goes on in another flow after a gap, or has some of the gap's text elsewhere in this one."""
    flow = source.flow_at(gap.stop)
    if source.flow_at(gap.start - 1) != flow:
        return True
    return any(source.flow_at(match.old.start) == flow for match in to_output.within(gap))


def _broken_word(output: Flat, gap: Match) -> Fault:
    """Return the fault of a word that is left in two. Whether it has a hyphen of its own may not be known."""
    first = Match.of(gap.old.stop, gap.new.stop)
    change = MarkupChange(SPACING, *first, "", output.text_of(gap.new))
    return Fault(
        Difference(cause="words split", old=first.old, new=first.new, words=1, markup_changes=[change]),
        Certainty.LIKELY,
    )


def _cause_of_gap(judge: Flat, output: Flat, gap: Match) -> str | None:
    """Return what is wrong with the output's white space, given all that the judge has between the same two texts."""
    before, after = judge.gap_after(gap.old.start), judge.gap_before(gap.old.stop)
    written = output.text_of(gap.new)
    if not written:
        joint = output.text[gap.new.start - 1 : gap.new.start + 1]
        must_part = joint.isascii() and joint[-1].isalnum() and (joint[0].isalnum() or joint[0] in ".!?")
        return "words glued together" if before and after and must_part else None
    if output.is_plain or judge.mark("code block", gap.old.stop) or CELL in judge.text_of(gap.old) or CELL in written:
        return None
    if BREAK in written:
        return None if BREAK in judge.text_of(gap.old) else "break added"
    return "break lost" if BREAK in before and BREAK in after else None
